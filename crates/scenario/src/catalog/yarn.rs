//! Properties outside the scheduler's and the monitor's prefixes, mostly from yarn-site.xml.

use super::Kind::{Choice, Flag, List, Number, Text, Whole};
use super::{FRACTION, INT, INTERVAL, Scope, Setting, Support};
use crate::limits;

settings! {
    Modelled in Hadoop {
        MINIMUM_MEMORY "yarn.scheduler.minimum-allocation-mb" "Smallest container (MB)": INT => "1024",
            "Requests for memory are rounded up to a multiple of this.";
        MAXIMUM_MEMORY "yarn.scheduler.maximum-allocation-mb" "Largest container (MB)": INT => "8192",
            "A request for more memory than this, or than the largest node has, is invalid.";
        MINIMUM_VCORES "yarn.scheduler.minimum-allocation-vcores" "Smallest container (vcores)": INT => "1",
            "Requests for vcores are rounded up to a multiple of this.";
        MAXIMUM_VCORES "yarn.scheduler.maximum-allocation-vcores" "Largest container (vcores)": INT => "4",
            "A request for more vcores than this, or than the largest node has, is invalid.";
        HEARTBEAT_INTERVAL "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms" "Node heartbeat (ms)":
            INTERVAL => "1000", "How often each node reports. Containers are allocated only then.";
        MAXIMUM_APP_PRIORITY "yarn.cluster.max-application-priority" "Highest app priority": INT => "0",
            "An app that asks for a higher priority gets this one.";
        LABELS_ENABLED "yarn.node-labels.enabled" "Node labels": Flag => "false",
            "Lets requests name a label. A node with a label turns it on.";
        RESOURCE_TYPES "yarn.resource-types" "Custom resources": List,
            "Resources beyond memory and vcores, such as GPUs. Without it, those that the nodes have.";
        CONSTRAINTS "yarn.resourcemanager.placement-constraints.handler" "Placement constraints":
            Choice(&["disabled", "scheduler", "placement-processor"]) => "disabled",
            "Who honours a request's constraints. A task with constraints needs `scheduler`, and sets it.";
        NODE_MEMORY "yarn.nodemanager.resource.memory-mb" "Supplied nodes' memory (MB)":
            Whole { min: -1, max: limits::MEMORY_MB }, "Sizes the nodes supplied to a scenario that has none.";
        NODE_VCORES "yarn.nodemanager.resource.cpu-vcores" "Supplied nodes' vcores":
            Whole { min: -1, max: limits::VCORES }, "Sizes the nodes supplied to a scenario that has none.";
        OPPORTUNISTIC "yarn.resourcemanager.opportunistic-container-allocation.enabled" "Opportunistic containers":
            Flag => "false", "Places opportunistic containers on nodes at once, outside all queues and their limits.";
        NODES_USED "yarn.resourcemanager.opportunistic-container-allocation.nodes-used" "Least loaded nodes used":
            INT => "10", "Opportunistic containers that get no host or rack of their choice go to this many nodes.";
        PLACEMENTS "yarn.resourcemanager.opportunistic.max.container-allocation.per.am.heartbeat"
            "Placed per AM heartbeat": INT => "-1",
            "The most opportunistic containers that an app gets at one heartbeat. -1 means no limit.";
        RANKING_INTERVAL "yarn.resourcemanager.nm-container-queuing.sorting-nodes-interval-ms" "Rank nodes every (ms)":
            INTERVAL => "1000", "How often nodes are ranked by load, and the shedding limit is worked out.";
        LOAD_MEASURE "yarn.resourcemanager.nm-container-queuing.load-comparator" "Measure of load":
            Choice(&["QUEUE_LENGTH", "QUEUE_LENGTH_THEN_RESOURCES", "QUEUE_WAIT_TIME"]) => "QUEUE_LENGTH",
            "What ranks nodes for opportunistic containers. By wait time, which no node estimates, all seem idle.";
        LIMIT_DEVIATIONS "yarn.resourcemanager.nm-container-queuing.queue-limit-stdev" "Shedding limit (deviations)":
            FRACTION => "1.0",
            "Nodes shed what waits beyond the mean length of line plus this many standard deviations.";
        LOWEST_LIMIT "yarn.resourcemanager.nm-container-queuing.min-queue-length" "Lowest shedding limit": INT => "5",
            "No node sheds its line to fewer opportunistic containers than this.";
        HIGHEST_LIMIT "yarn.resourcemanager.nm-container-queuing.max-queue-length" "Highest shedding limit":
            INT => "15", "Every node sheds the opportunistic containers that wait beyond this many.";
        NODE_QUEUE_LENGTH "yarn.nodemanager.opportunistic-containers-max-queue-length" "Places in a node's line":
            INT => "0",
            "How many opportunistic containers may wait on a node. Above 0, a guaranteed one too waits until it fits.";
        NODE_QUEUE_POLICY "yarn.nodemanager.opportunistic-containers-queue-policy" "A node admits":
            Choice(&["BY_QUEUE_LEN", "BY_RESOURCES"]) => "BY_QUEUE_LEN",
            "By resources, a node takes an opportunistic container only if it fits beside all that runs and waits.";
        PAUSE "yarn.nodemanager.opportunistic-containers-use-pause-for-preemption" "Pause, not evict": Flag => "false",
            "A node pauses an opportunistic container that must give way, if its `executor` can.";
        VIRTUAL_MEMORY_CHECK "yarn.nodemanager.vmem-check-enabled" "Check virtual memory": Flag => "true",
            "A node with a queue starts a container only if its virtual memory fits too.";
        VIRTUAL_MEMORY_RATIO "yarn.nodemanager.vmem-pmem-ratio" "Virtual memory per MB":
            Number { min: 1.0, max: 1000.0 } => "2.1", "Gives a container's virtual memory, and a node's.";
        ELASTIC_MEMORY "yarn.nodemanager.elastic-memory-control.enabled" "Elastic memory": Flag => "false",
            "Kills containers, opportunistic ones first, when their `memory-use` exceeds what their node has.";
        ACLS_ENABLED "yarn.acl.enable" "Enforce ACLs": Flag => "false", "Without it, everyone may submit everywhere.";
        GROUPS "hadoop.user.group.static.mapping.overrides" "Users' groups": Text,
            "For mappings and ACLs, as in `ann=dev,ops;bo=qa`. A user's first group is its primary one.";
        PLACEMENT_RULES "yarn.scheduler.queue-placement-rules" "Placement rules": List => "user-group",
            "`user-group` and `app-name` both mean the queue mappings. A class of your own is not modelled.";
        APP_NAME_MAPPINGS "yarn.scheduler.queue-placement-rules.app-name" "Mappings by app name": List,
            "Tried after `queue-mappings`, as in `nightly:etl`.";
        LIFETIME_INTERVAL "yarn.resourcemanager.application-timeouts.monitor.interval-ms" "Check lifetimes every (ms)":
            Whole { min: i64::MIN, max: limits::TIME_MS } => "3000", "How often apps past their lifetime are killed.";
        MONITOR_POLICIES "yarn.resourcemanager.scheduler.monitor.policies" "What the monitor runs":
            List => "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy",
            "Preemption, and the two classes that manage and remove created queues. No other is modelled.";
        MANAGEMENT_INTERVAL "yarn.resourcemanager.monitor.capacity.queue-management.monitoring-interval"
            "Manage created leaves every (ms)": INTERVAL => "1500",
            "How often `QueueManagementDynamicEditPolicy` moves guarantees from empty leaves to busy ones.";
    }
    Unmodelled in Hadoop {
        PLACEMENT_BY_TAG "yarn.resourcemanager.application-tag-based-placement.enable" "Placement by tags":
            Flag => "false", "Maps an app as the user that its tag names.";
        AUTHORIZER "yarn.authorization-provider" "Other authorizers":
            Text => "org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer",
            "Replaces the queues' ACLs, as Ranger does.";
        SCHEDULER_CLASS "yarn.resourcemanager.scheduler.class" "Other schedulers":
            Text => "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
            "Chooses the scheduler. Headroom always runs the Capacity Scheduler.";
        CONFIGURATION_STORE "yarn.scheduler.configuration.store.class" "Configuration stores": Text => "file",
            "Keeps the queues in a store, so that capacity-scheduler.xml may be out of date.";
        RESOURCE_TYPE "yarn.resource-types.*" "Units and bounds of resources": Text,
            "Gives a resource a unit, or memory and vcores other bounds.";
        NODE_RESOURCE "yarn.nodemanager.resource-type.*" "Supplied nodes' custom resources": Text,
            "Gives a node a custom resource. Use `resources` in `[[nodes]]` instead.";
        DISTRIBUTED "yarn.nodemanager.distributed-scheduling.enabled" "Distributed scheduling": Flag => "false",
            "Lets nodes place opportunistic containers themselves.";
        AUTO_UPDATE "yarn.resourcemanager.auto-update.containers" "Promotion without the AM": Flag => "false",
            "Sends a promotion to the node with its next heartbeat, not by way of the ApplicationMaster.";
        RESERVATION_SYSTEM "yarn.resourcemanager.reservation-system.enable" "Advance reservations": Flag => "false",
            "Lets users book capacity ahead of time.";
        HEARTBEAT_SCALING "yarn.resourcemanager.nodemanagers.heartbeat-interval-scaling-enable" "Scaled heartbeats":
            Flag => "false", "Makes idle nodes report more often than busy ones.";
        ENFORCED_PARTITIONS "yarn.node-labels.exclusive-enforced-partitions" "Enforced partitions": List,
            "Keeps all of an app's requests inside or outside these partitions.";
        BORROWING_MASTERS "yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation" "AMs that borrow nodes":
            Flag => "false", "Lets an ApplicationMaster that names no label run on a node with a non-exclusive one.";
        MASTER_LABEL "yarn.resourcemanager.node-labels.am.default-node-label-expression" "A label for all AMs": Text,
            "Sends ApplicationMasters that name no label to this partition.";
    }
    Irrelevant in Hadoop {
        AUTOCORRECT "yarn.resourcemanager.scheduler.autocorrect.container.allocation" "Correct requests": Flag => "false",
            "Takes uncollected containers off a request. An AM here always collects before it asks.";
        LOWEST_WAIT "yarn.resourcemanager.nm-container-queuing.min-queue-wait-time-ms" "Lowest limit on waiting":
            INT => "10", "Bounds a limit on waiting time, which nodes ignore.";
        HIGHEST_WAIT "yarn.resourcemanager.nm-container-queuing.max-queue-wait-time-ms" "Highest limit on waiting":
            INT => "100", "Bounds a limit on waiting time, which nodes ignore.";
    }
}
