//! Properties outside the scheduler's and the monitor's prefixes, mostly from yarn-site.xml.

use super::Kind::{Flag, List, Text, Whole};
use super::{INT, INTERVAL, Scope, Setting, Support};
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
        NODE_MEMORY "yarn.nodemanager.resource.memory-mb" "Supplied nodes' memory (MB)":
            Whole { min: -1, max: limits::MEMORY_MB }, "Sizes the nodes supplied to a scenario that has none.";
        NODE_VCORES "yarn.nodemanager.resource.cpu-vcores" "Supplied nodes' vcores":
            Whole { min: -1, max: limits::VCORES }, "Sizes the nodes supplied to a scenario that has none.";
    }
    Unmodelled in Hadoop {
        SCHEDULER_CLASS "yarn.resourcemanager.scheduler.class" "Other schedulers":
            Text => "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
            "Chooses the scheduler. Headroom always runs the Capacity Scheduler.";
        MONITOR_POLICIES "yarn.resourcemanager.scheduler.monitor.policies" "Other monitor policies":
            List => "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy",
            "Chooses what the monitor runs. Headroom always runs the proportional preemption policy.";
        CONFIGURATION_STORE "yarn.scheduler.configuration.store.class" "Configuration stores": Text => "file",
            "Keeps the queues in a store, so that capacity-scheduler.xml may be out of date.";
        RESOURCE_TYPES "yarn.resource-types" "Custom resources": List, "Adds resources such as GPUs.";
        RESOURCE_TYPE "yarn.resource-types.*" "Custom resources": Text, "Gives a resource its unit and bounds.";
        NODE_RESOURCE "yarn.nodemanager.resource-type.*" "Custom resources": Text, "Gives nodes a custom resource.";
        PLACEMENT_RULES "yarn.scheduler.queue-placement-rules" "Queue mappings": List => "user-group",
            "Chooses the rules that place apps in queues.";
        APP_NAME_MAPPINGS "yarn.scheduler.queue-placement-rules.app-name" "Queue mappings": List,
            "Places apps in queues by their names.";
        OPPORTUNISTIC "yarn.resourcemanager.opportunistic-container-allocation.enabled" "Opportunistic containers":
            Flag => "false", "Grants containers that wait on a node until it has room.";
        DISTRIBUTED "yarn.nodemanager.distributed-scheduling.enabled" "Opportunistic containers": Flag => "false",
            "Lets nodes place opportunistic containers themselves.";
        CONSTRAINTS "yarn.resourcemanager.placement-constraints.handler" "Placement constraints": Text => "disabled",
            "Honours affinity and anti-affinity between containers.";
        RESERVATION_SYSTEM "yarn.resourcemanager.reservation-system.enable" "Advance reservations": Flag => "false",
            "Lets users book capacity ahead of time.";
        HEARTBEAT_SCALING "yarn.resourcemanager.nodemanagers.heartbeat-interval-scaling-enable" "Scaled heartbeats":
            Flag => "false", "Makes idle nodes report more often than busy ones.";
        ENFORCED_PARTITIONS "yarn.node-labels.exclusive-enforced-partitions" "Enforced partitions": List,
            "Keeps all of an app's requests inside or outside these partitions.";
        MASTER_LABEL "yarn.resourcemanager.node-labels.am.default-node-label-expression" "A label for all AMs": Text,
            "Sends ApplicationMasters that name no label to this partition.";
    }
}
