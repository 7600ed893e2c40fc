//! Properties of one queue, under `yarn.scheduler.capacity.` and its path.

use super::Kind::{Capacity, Choice, Flag, List, Number, Text, Word};
use super::{FACTOR, FRACTION, INT, LONG, Scope, Setting, Support};
use crate::limits::FACTOR as FACTOR_BOUND;

settings! {
    Modelled in Queue {
        CAPACITY "capacity" "Capacity (%)": Capacity => "0",
            "Its guarantee, in percent of its parent's; siblings add up to 100. Or a weight, such as `2w`, or amounts, \
             such as `[memory=64Gi,vcores=16]`.";
        MAXIMUM_CAPACITY "maximum-capacity" "Maximum (%)": Capacity => "100",
            "The most that it may use, in percent of its parent's maximum. -1 means 100. Or amounts, as for `capacity`.";
        MAXIMUM_MEMORY "maximum-allocation-mb" "Largest container (MB)": INT => "-1",
            "The most memory that one container may ask for, up to the cluster's. -1 means as its parent.";
        MAXIMUM_VCORES "maximum-allocation-vcores" "Largest container (vcores)": INT => "-1", "The same, for vcores.";
        MAXIMUM_ALLOCATION "maximum-allocation" "Largest container, as a list": Text,
            "Replaces those two, as in `memory-mb=4096,vcores=2`. No container may have a resource that it leaves out.";
        STATE "state" "State": Word(&["RUNNING", "STOPPED"]),
            "A stopped queue rejects new apps. Without it, as its parent.";
        PRIORITY "priority" "Priority": INT => "0", "Higher goes first, under a parent with `priority-utilization`.";
        DISABLE_PREEMPTION "disable_preemption" "Never preempt it": Flag,
            "Keeps its containers from being preempted. Without it, as its parent.";
        DISABLE_INTRA_QUEUE "intra-queue-preemption.disable_preemption" "Never preempt inside it": Flag,
            "Keeps its apps from preempting each other. Without it, as its parent.";
        LABELS "accessible-node-labels" "Labels": List,
            "The partitions that it may use besides the default one, or `*` for all. Without it, as its parent.";
        DEFAULT_LABEL "default-node-label-expression" "Default label": Text,
            "The partition for requests that name none. Inherited if it may use all of its parent's labels.";
        LABEL_CAPACITY "accessible-node-labels.*.capacity" "Capacity of the label (%)": Capacity => "0",
            "Its guarantee in this partition.";
        LABEL_MAXIMUM "accessible-node-labels.*.maximum-capacity" "Maximum of the label (%)": Capacity => "100",
            "Its maximum in this partition.";
        LABEL_AM_SHARE "accessible-node-labels.*.maximum-am-resource-percent" "AM share of the label": FACTOR,
            "Its AM share in this partition. Without it, the queue's.";
    }
    Modelled in Parent {
        CHILDREN "queues" "Children": List, "The names of its children. Without it, their tables in file order.";
        CHILD_ORDER "ordering-policy" "Order of children": Choice(&["utilization", "priority-utilization"]),
            "Offers a node to the least used child first, or heeds priorities too. Without it, as its parent.";
        ALLOW_ZERO_SUM "allow-zero-capacity-sum" "Allow a sum of zero": Flag => "false",
            "Lets the capacities of its children add up to 0.";
    }
    Modelled in Leaf {
        USER_LIMIT_FACTOR "user-limit-factor" "User limit factor": FACTOR => "1",
            "One user may hold this many times the queue's guarantee. -1 means no limit.";
        MINIMUM_USER_LIMIT "minimum-user-limit-percent" "Minimum user limit (%)": FRACTION => "100",
            "Active users share the queue equally, but no one's limit falls below this percentage.";
        APP_ORDER "ordering-policy" "Order of apps": Choice(&["fifo", "fair"]) => "fifo",
            "Offers a node to apps by priority and age, or to the one that holds least.";
        SORTING_POLICY "multi-node-sorting.policy" "Sorting policy": Text,
            "Its policy under multi-node placement. Without it, the scheduler's.";
        SIZE_BASED_WEIGHT "ordering-policy.fair.enable-size-based-weight" "Favour large apps": Flag => "false",
            "Under `fair`, gives more to apps that want more.";
        MAXIMUM_AM_SHARE "maximum-am-resource-percent" "AM share": FACTOR => "0.1",
            "The fraction of it that ApplicationMasters may hold. Further apps wait. 0.1 is 10%.";
        MAXIMUM_APPLICATIONS "maximum-applications" "Most apps": INT,
            "Pending and running apps in it. Without it, its share of the scheduler's.";
    }
    Modelled in Queue {
        SUBMIT_ACL "acl_submit_applications" "May submit": Text,
            "Users, a space, then groups, as in `ann,bo dev`. It opens all below it too. Root's is `*` without it.";
        ADMINISTER_ACL "acl_administer_queue" "May administer": Text, "The same. Whoever is on it may submit too.";
        PARALLEL_APPS "max-parallel-apps" "Most apps at once": INT,
            "Further apps in it or below it wait, without an AM. Without it, the scheduler's.";
        MAXIMUM_LIFETIME "maximum-application-lifetime" "Longest lifetime (s)": LONG => "-1",
            "Kills an app this long after its submission. 0 means never, and -1 as its parent.";
        DEFAULT_LIFETIME "default-application-lifetime" "Default lifetime (s)": LONG => "-1",
            "For apps that ask for none. -1 means the lesser of its parent's and its own maximum.";
        USER_WEIGHT "user-settings.*.weight" "Weight of the user": Number { min: -FACTOR_BOUND, max: FACTOR_BOUND } => "1",
            "Multiplies this user's limit, here and below. At most 100 over `minimum-user-limit-percent`.";
    }
    Modelled in Leaf {
        PRIORITY_ACL "acl_application_max_priority" "May use priorities": Text => "*",
            "Who may ask for which, as in `[user=ann group=dev max_priority=5]`. All others are rejected.";
    }
    Modelled in Queue {
        AUTO_CREATE_FLEXIBLE "auto-queue-creation-v2.enabled" "Create queues as apps name them": Flag => "false",
            "Makes it a parent that creates the leaves and parents that apps name or are mapped to, with weights.";
        MOST_FLEXIBLE_QUEUES "auto-queue-creation-v2.max-queues" "Most children": INT => "1000", "It creates no more.";
        CREATION_DEPTH "auto-queue-creation-v2.maximum-queue-depth" "Levels it may create": INT,
            "Without it, the scheduler's.";
        EXPIRES "auto-queue-creation-v2.queue-auto-removal.enable" "Remove it when idle": Flag => "true",
            "For a template. The monitor's policies must include `AutoCreatedQueueDeletionPolicy`.";
        TEMPLATE "auto-queue-creation-v2.template.*" "Template": Text,
            "Any key of a queue, for those that it creates. The last parts of the path may be `*`.";
        LEAF_TEMPLATE "auto-queue-creation-v2.leaf-template.*" "Template for leaves": Text, "Goes before `template`.";
        PARENT_TEMPLATE "auto-queue-creation-v2.parent-template.*" "Template for parents": Text, "Goes before `template`.";
        AUTO_CREATE "auto-create-child-queue.enabled" "Create leaves for mapped apps": Flag => "false",
            "The legacy way. Each leaf has the template's guarantee while the parent's lasts, and else none.";
        MOST_CREATED_QUEUES "auto-create-child-queue.max-queues" "Most leaves": INT => "1000", "It creates no more.";
        MUST_FIT "auto-create-child-queue.fail-on-exceeding-parent-capacity" "Only leaves that fit": Flag => "false",
            "Rejects an app whose new leaf would have no guarantee.";
        LEGACY_TEMPLATE "leaf-queue-template.*" "Template": Text, "Any key of a leaf, for those that it creates.";
    }
    Unmodelled in Queue {
        MANAGEMENT_POLICY "auto-create-child-queue.management-policy" "Other ways to manage created leaves":
            Text => "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy",
            "Chooses which created leaves have a guarantee.";
        RESERVABLE "reservable" "Advance reservations": Flag => "false", "Lets users book its capacity ahead of time.";
    }
    Irrelevant in Queue {
        OTHER_ACLS "acl_*" "Other access control lists": Text, "Who may administer its bookings.";
        DEFAULT_PRIORITY "default-application-priority" "Default app priority": INT,
            "Never applies, since an app in a scenario always states its priority.";
        RESERVATION_TUNING "reservation-*" "Booking tuning": Text, "Tunes advance reservations.";
        SHOW_RESERVATIONS "show-reservations-as-queues" "Show bookings": Flag, "Tunes advance reservations.";
        AVERAGE_CAPACITY "average-capacity" "Average booking": Text, "Tunes advance reservations.";
        PEAK_CAPACITY "instantaneous-max-capacity" "Peak booking": Text, "Tunes advance reservations.";
    }
}
