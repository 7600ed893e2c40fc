//! The scenario's own keys: the cluster, the workload and what happens to them.

use super::Kind::{Choice, Flag, List, Number, Size, Text, Time, Whole, Word};
use super::{INT, Scope, Setting, Support};
use crate::limits;

settings! {
    Modelled in Top {
        VERSION "version" "Format version": Whole { min: 1, max: i64::MAX } => "1",
            "The version of the file format.";
        RELEASE "release" "Hadoop release": Choice(&["3.3", "3.4", "3.5"]) => "3.4",
            "Whose rules and defaults hold: those of 3.3.6, 3.4.3 or 3.5.0.";
        VENDOR "vendor" "Vendor's defaults": Word(&["apache", "ambari", "cloudera"]) => "apache",
            "Whose values hold for the properties that are not written.";
        DURATION "duration" "Duration": Time => "1h",
            "The run ends at this time, or sooner if every app has ended.";
        IMPORTED_NAMES "imported-names" "Imported names": Choice(&["replace", "keep"]),
            "Set by an import: whether links and reports replace the names of users, groups, racks and apps.";
    }
    Modelled in Nodes {
        NODE_COUNT "count" "Nodes": Whole { min: 0, max: limits::NODES as i64 } => "1",
            "How many nodes of this kind there are. They are named n1, n2… through the file.";
        NODE_RACK "rack" "Rack": Text => "r1", "The rack that holds them.";
        NODE_MEMORY "memory" "Memory": Size { min: 1 } => "8GB", "The memory that each offers to containers.";
        NODE_VCORES "vcores" "Vcores": Whole { min: 1, max: limits::VCORES } => "8",
            "The virtual cores that each offers to containers.";
        NODE_RESOURCES "resources" "Other resources": List, "What else each offers, as in `gpu=2`.";
        NODE_ATTRIBUTES "attributes" "Attributes": List, "Facts that constraints can test, as in `os=linux`.";
        NODE_LABEL "label" "Label": Text, "Puts them in a partition of their own, and turns node labels on.";
    }
    Modelled in Label {
        EXCLUSIVE "exclusive" "Exclusive": Flag => "true",
            "If false, idle nodes with this label also take requests that name no label.";
    }
    Modelled in App {
        APP_NAME "name" "Name": Text, "Required, and different for each app.";
        APP_QUEUE "queue" "Queue": Text => "default", "The leaf that it is submitted to, by short name or path.";
        APP_USER "user" "User": Text => "user", "Who submits it.";
        APP_GROUPS "groups" "Groups": List, "Its user's groups, unless Hadoop's static mapping or an earlier app gives them.";
        APP_LIFETIME "lifetime" "Lifetime": Time,
            "It is killed this long after submission, in whole seconds. Without it, as its queue says.";
        APP_SUBMIT "submit" "Submitted at": Time => "0s", "When it is submitted.";
        APP_PRIORITY "priority" "Priority": INT => "0",
            "Higher goes first in a fifo queue. Capped by `yarn.cluster.max-application-priority`.";
        APP_BLACKLIST "blacklist" "Blacklist": List, "Hosts and racks on which it takes no task.";
        APP_KIND "kind" "Kind": Choice(&["stages", "mapreduce", "pool"]) => "stages",
            "How it runs its tasks: a stage at a time, with reduces that start early, or in executors that share the work.";
        APP_SLOW_START "slow-start" "Slow start": Number { min: 0.0, max: 1.0 } => "0.05",
            "The share of its maps that a `mapreduce` app finishes before it asks for reduces.";
        APP_HANDS_BACK "hands-back" "Hands back": Flag => "false",
            "If true, it releases a container as soon as it hears that the container is marked.";
        APP_OVERSUBSCRIBES "oversubscribes" "Takes unused room": Flag => "false",
            "If true, its tasks take opportunistic containers out of what nodes leave unused. Needs `oversubscription`.";
        APP_MASTER "am" "Managed AM": Flag => "true",
            "If false, its ApplicationMaster runs outside the cluster and needs no container.";
        MASTER_MEMORY "am.memory" "AM memory": Size { min: 0 } => "1GB", "The memory of its ApplicationMaster.";
        MASTER_VCORES "am.vcores" "AM vcores": Whole { min: 0, max: limits::VCORES } => "1",
            "The virtual cores of its ApplicationMaster.";
        APP_FORKED "forked" "Added by a fork": Flag => "false", "If true, the ghost that the run is compared with does not have this app.";
    }
    Modelled in Tasks {
        TASK_COUNT "count" "Tasks": Whole { min: 0, max: limits::TASKS_IN_GROUP } => "1",
            "How many tasks of this kind there are. Each needs one container.";
        TASK_MEMORY "memory" "Memory": Size { min: 0 } => "1GB", "The memory that each asks for.";
        TASK_VCORES "vcores" "Vcores": Whole { min: 0, max: limits::VCORES } => "1",
            "The virtual cores that each asks for.";
        TASK_RESOURCES "resources" "Other resources": List, "What else each asks for, as in `gpu=1`.";
        TASK_DURATION "duration" "Duration": Time, "How long each runs. Without it, they never end.";
        TASK_PRIORITY "priority" "Priority": INT => "1", "Within an app, lower numbers are served first.";
        TASK_STAGE "stage" "Stage": INT => "1", "The app asks for a stage once all lower stages have finished.";
        TASK_NOT_BEFORE "not-before" "Not before": Time => "0s", "The app does not ask for them before this time of the run.";
        TASK_HOSTS "hosts" "Hosts": List, "The nodes that they prefer.";
        TASK_RACKS "racks" "Racks": List, "The racks that they prefer.";
        TASK_RELAX_LOCALITY "relax-locality" "May run elsewhere": Flag => "true",
            "If false, they run only on the hosts and racks named.";
        TASK_RACK_SLOWDOWN "rack-local-slowdown" "Slowdown in the rack": Number { min: 1.0, max: limits::SLOWDOWN } => "1",
            "How many times as long each runs on another node of a rack that holds one of its hosts.";
        TASK_REMOTE_SLOWDOWN "off-switch-slowdown" "Slowdown elsewhere": Number { min: 1.0, max: limits::SLOWDOWN } => "1",
            "How many times as long each runs outside its racks and those of its hosts. A `pool` ignores both.";
        TASK_CONSTRAINTS "constraints" "Constraints": List,
            "The attributes that their node must have or lack, as in `os=linux` or `disk!=hdd`.";
        TASK_LABEL "label" "Label": Text, "The partition that they ask for. Without it, the queue's default.";
        TASK_EXECUTION "execution" "Execution": Word(&["guaranteed", "opportunistic"]) => "guaranteed",
            "An opportunistic container counts against no queue, waits on its node, and gives way to guaranteed ones.";
        TASK_PROMOTE_AFTER "promote-after" "Promote after": Time,
            "This long after an opportunistic container is placed, its app asks for it to become guaranteed.";
        TASK_MEMORY_USE "memory-use" "Memory used": List,
            "How much of its memory each really uses as it runs, as in `20%, 90% from 30s`. Without it, all.";
        TASK_CPU_USE "cpu-use" "CPU used": List,
            "How much of its vcores each really uses as it runs, as in `100%, 10% from 1m`. Without it, all.";
    }
    Modelled in Event {
        EVENT_AT "at" "At": Time => "0s", "When it happens.";
        EVENT_FORKED "forked" "Added by a fork": Flag => "false", "If true, the ghost that the run is compared with does not have this event.";
        KILL_APP "kill-app" "Kill app": Text, "Kills the app of this name, if it has been submitted and has not ended.";
        REMOVE_NODE "remove-node" "Remove node": Text, "Takes this node out of the cluster, with its containers.";
        ADD_NODE "add-node" "Add nodes": Text, "Adds nodes to the cluster. Holds the keys of a `[[nodes]]` table.";
        SET "set" "Set": Text, "Changes settings and refreshes the queues. Holds any of the four tables of properties, and `policy`.";
    }
}
