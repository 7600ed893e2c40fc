//! Properties of the whole Capacity Scheduler, under `yarn.scheduler.capacity.`

use super::Kind::{Choice, Flag, List, Text, Whole};
use super::{FACTOR, FRACTION, INT, MILLIS, Scope, Setting, Support};
use crate::{Field, limits};

pub const MEMORY_CALCULATOR: &str = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator";
pub const DOMINANT_CALCULATOR: &str = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
pub const SORTING_BY_USAGE: &str =
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy";

/// The three properties that give every leaf Hadoop's one sorting policy.
pub fn stock_sorting_policy() -> [(Field, &'static str); 3] {
    let name = "resource-based";
    [
        (SORTING_POLICIES.field(), name),
        (SORTING_POLICY.field(), name),
        (SORTING_CLASS.of_policy(name), SORTING_BY_USAGE),
    ]
}

settings! {
    Modelled in Scheduler {
        CALCULATOR "resource-calculator" "Resource calculator": Choice(&[MEMORY_CALCULATOR, DOMINANT_CALCULATOR])
            => "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator",
            "Whether only memory counts, or whichever resource takes the largest share of the cluster.";
        LAZY_PREEMPTION "lazy-preemption-enabled" "Lazy preemption": Flag => "false",
            "Kills a marked container only when a waiting request can take its place.";
        MAXIMUM_AM_SHARE "maximum-am-resource-percent" "AM share": FACTOR => "0.1",
            "The fraction of a queue that ApplicationMasters may hold, where the queue sets none. 0.1 is 10%.";
        MAXIMUM_APPLICATIONS "maximum-applications" "Most apps": INT => "10000",
            "Pending and running apps in the cluster, shared among leaves by capacity. Any more are rejected.";
        QUEUE_MAXIMUM_APPLICATIONS "global-queue-max-application" "Most apps in a queue": INT => "-1",
            "If positive, replaces each leaf's share of `maximum-applications`.";
        USER_LIMIT_FACTOR "user-limit-factor" "User limit factor": FACTOR => "1", "For leaves that set none.";
        MINIMUM_USER_LIMIT "minimum-user-limit-percent" "Minimum user limit (%)": FRACTION => "100",
            "For leaves that set none.";
        NODE_LOCALITY_DELAY "node-locality-delay" "Node locality delay": INT => "40",
            "Offers that a request passes up before it accepts another node in the rack of its hosts.";
        RACK_LOCALITY_DELAY "rack-locality-additional-delay" "Rack locality delay": INT => "-1",
            "Further offers that it passes up before it accepts any node. -1 works it out from the request.";
        RACK_FULL_RESET "rack-locality-full-reset" "Reset after a rack-local container": Flag => "true",
            "Whether a rack-local container starts the count of missed offers afresh, as a node-local one does.";
        MULTIPLE_ASSIGNMENTS "per-node-heartbeat.multiple-assignments-enabled" "Several containers a heartbeat":
            Flag => "true", "Whether one heartbeat may be given more than one container.";
        MAXIMUM_ASSIGNMENTS "per-node-heartbeat.maximum-container-assignments" "Most containers a heartbeat":
            INT => "100", "Containers that one heartbeat may be given. -1 means no limit.";
        MAXIMUM_OFF_SWITCH "per-node-heartbeat.maximum-offswitch-assignments" "Most off-switch containers a heartbeat":
            INT => "1", "How many of those may be local to neither host nor rack, which includes all that name none.";
        CONTINUE_LOOKING "reservations-continue-look-all-nodes" "Trade reservations": Flag => "true",
            "Lets an app at a limit give up a reservation for a container on another node.";
        MULTI_NODE "multi-node-placement-enabled" "Multi-node placement": Flag => "false",
            "Each heartbeat lets requests go through all the nodes of its partition, in the order of a sorting policy.";
        SORTING_POLICIES "multi-node-sorting.policy.names" "Sorting policies": List,
            "Names for the sorting policies that run. Each needs a `class`.";
        SORTING_POLICY "multi-node-sorting.policy" "Sorting policy": Text,
            "One of those names, for leaves that set none. Without one, a request sees only the first node.";
        SORTING_CLASS "multi-node-sorting.policy.*.class" "Sorting class": Text,
            "Hadoop has one, `ResourceUsageMultiNodeLookupPolicy`: the node with the least allocated goes first.";
        SORTING_INTERVAL "multi-node-sorting.policy.*.sorting-interval.ms" "Sort nodes every (ms)": MILLIS => "1000",
            "In between, the order stands however nodes fill. 0 sorts afresh for each request.";
        SKIP_RESERVED_NODES "skip-allocate-on-nodes-with-reserved-containers" "Skip reserved nodes":
            Flag => "false", "Makes multi-node placement pass over nodes that hold a reservation.";
        PRIORITY_PREEMPTION "ordering-policy.priority-utilization.underutilized-preemption.enabled"
            "Preempt by queue priority": Flag => "false",
            "Preempts queues of lower priority for the reservations of those with a higher one.";
        PRIORITY_PREEMPTION_DELAY
            "ordering-policy.priority-utilization.underutilized-preemption.reserved-container-delay-ms"
            "Reservation age (ms)": MILLIS => "60000", "How old a reservation must be before that happens.";
        MOVE_RESERVATIONS "ordering-policy.priority-utilization.underutilized-preemption.allow-move-reservation"
            "Move reservations": Flag => "false", "Lets it move the reservation to a node that is cheaper to clear.";
        LEGACY_MODE "legacy-queue-mode.enabled" "Legacy queue mode": Flag => "true",
            "If false, siblings and the resources of one queue may mix percentages, weights and absolute amounts.";
        MAPPINGS "queue-mappings" "Queue mappings": List,
            "Places apps by user or group, as in `u:ann:etl, g:dev:%user`. The first that matches counts.";
        MAPPINGS_OVERRIDE "queue-mappings-override.enable" "Mappings overrule apps": Flag => "false",
            "Applies the mappings to all apps, not only to those that name `default` or no queue.";
        MAPPINGS_FORMAT "mapping-rule-format" "Kind of mappings": Choice(&["legacy", "json"]) => "legacy",
            "Whether `queue-mappings` or `mapping-rule-json` counts.";
        JSON_MAPPINGS "mapping-rule-json" "Mapping rules in JSON": Text, "An object with a list of `rules`.";
        PARALLEL_APPS "max-parallel-apps" "Most apps at once in a queue": INT => "2147483647",
            "For queues that set none, parents and the root among them.";
        USER_PARALLEL_APPS "user.max-parallel-apps" "Most apps at once for a user": INT => "2147483647",
            "Counted across all queues. Further apps wait, without an AM.";
        NAMED_USER_PARALLEL_APPS "user.*.max-parallel-apps" "Most apps at once for the user": INT,
            "The same for one user.";
        CREATION_DEPTH "auto-queue-creation-v2.maximum-queue-depth" "Levels of created queues": INT => "2",
            "How far below a configured parent a queue may be created.";
        QUEUE_EXPIRY "auto-queue-creation-v2.queue-expiration-time" "Remove idle queues after (s)":
            Whole { min: 1, max: limits::TIME_MS / 1000 } => "300",
            "How often `AutoCreatedQueueDeletionPolicy` looks. A queue goes if it is empty twice, with no app between.";
    }
    Unmodelled in Scheduler {
        ASYNCHRONOUS "schedule-asynchronously.enable" "Asynchronous scheduling": Flag => "false",
            "Allocates on threads of its own. Headroom allocates at node heartbeats.";
        JSON_MAPPINGS_FILE "mapping-rule-json-file" "Mapping rules in a file": Text,
            "Names a file on the ResourceManager. Put its text in `mapping-rule-json` instead.";
        WORKFLOW_PRIORITIES "workflow-priority-mappings" "Workflow priorities": List,
            "Gives apps a priority by their workflow.";
    }
    Irrelevant in Scheduler {
        ASYNCHRONOUS_TUNING "schedule-asynchronously.*" "Asynchronous tuning": Text, "Tunes asynchronous scheduling.";
        WORKFLOW_OVERRIDE "workflow-priority-mappings-override.enable" "Workflow override": Flag,
            "Tunes workflow priorities.";
        AUTO_REFRESH "queue.auto.refresh.monitoring-interval" "Automatic refresh": Text,
            "How often the file is checked for changes.";
        FAIL_FAST "application.fail-fast" "Fail fast": Flag, "What a restart does with apps whose queue is gone.";
        USER_METRICS "user-metrics.enable" "User metrics": Flag, "Publishes metrics for each user.";
    }
}
