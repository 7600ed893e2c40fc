//! Properties of the preemption monitor, under `yarn.resourcemanager.monitor.capacity.preemption.`

use super::Kind::{Flag, Word};
use super::{FRACTION, INTERVAL, MILLIS, Scope, Setting, Support};

settings! {
    Modelled in Preemption {
        ENABLED "enabled" "Preemption": Flag => "false",
            "Runs the preemption monitor. In Hadoop this is `yarn.resourcemanager.scheduler.monitor.enable`.";
        INTERVAL_MS "monitoring_interval" "Time between rounds (ms)": INTERVAL => "3000",
            "How often the monitor looks for containers to take back.";
        WAIT_BEFORE_KILL "max_wait_before_kill" "Wait before kill (ms)": MILLIS => "15000",
            "How long a container stays marked before it may be killed.";
        ROUND_BUDGET "total_preemption_per_round" "Budget for a round": FRACTION => "0.1",
            "The fraction of the cluster that one round may take back.";
        DEAD_ZONE "max_ignored_over_capacity" "Dead zone": FRACTION => "0.1",
            "A queue is left alone until it is over its guarantee by this fraction.";
        TERMINATION_FACTOR "natural_termination_factor" "Termination factor": FRACTION => "0.2",
            "The fraction of a queue's excess that one round takes. The rest is expected to finish by itself.";
        OBSERVE_ONLY "observe_only" "Observe only": Flag => "false", "Works out each round, but marks and kills nothing.";
        CONSERVATIVE_DOMINANT "conservative-drf" "Conservative with several resources": Flag => "false",
            "Stops taking from a queue once it owes nothing of any one resource.";
        SELECT_FOR_RESERVATIONS "select_based_on_reserved_containers" "Preempt for reservations": Flag => "false",
            "Clears room on the very node where a starved queue holds a reservation.";
        RESERVED_AS_PENDING "additional_res_balance_based_on_reserved_containers" "Count reservations as demand":
            Flag => "false", "Counts reserved room as still wanted when ideal shares are worked out.";
        BALANCE "preemption-to-balance-queue-after-satisfied.enabled" "Balance above guarantees": Flag => "false",
            "Also preempts between queues that all have their guarantee, to share the surplus.";
        BALANCE_WAIT "preemption-to-balance-queue-after-satisfied.max-wait-before-kill" "Wait before a balancing kill (ms)":
            MILLIS => "300000", "How long a container marked for balance is spared.";
        INTRA_QUEUE "intra-queue-preemption.enabled" "Preempt inside queues": Flag => "false",
            "Preempts between the apps of one leaf, for user limits and priorities.";
        INTRA_QUEUE_THRESHOLD "intra-queue-preemption.minimum-threshold" "Least use of the queue": FRACTION => "0.5",
            "A leaf that uses less than this fraction of its guarantee is left alone.";
        INTRA_QUEUE_LIMIT "intra-queue-preemption.max-allowable-limit" "Budget inside a queue": FRACTION => "0.2",
            "The fraction of a leaf's guarantee that one round may take from its apps.";
        INTRA_QUEUE_ORDER "intra-queue-preemption.preemption-order-policy" "Order inside a queue":
            Word(&["userlimit_first", "priority_first"]) => "userlimit_first",
            "Whether user limits or app priorities win when they disagree.";
        INTRA_QUEUE_CONSERVATIVE "intra-queue-preemption.conservative-drf" "Conservative inside a queue":
            Flag => "true", "Like `conservative-drf`, between the apps of one leaf.";
    }
}
