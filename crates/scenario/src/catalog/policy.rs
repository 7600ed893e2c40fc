//! The keys of `[policy]`: behaviour that Hadoop has no property for. [`super::positions`] says who argued for each.

use super::Kind::{Flag, Number, Rule, Time, Whole, Word};
use super::{Scope, Setting, Support};

settings! {
    Modelled in Policy {
        PRESET "preset" "Preset": Word(&["hadoop", "headroom"]) => "hadoop",
            "`headroom` turns on the switches that together cut both lost work and starvation. A switch that is written still wins.";
        CLEARING "clearing" "Cheapest node": Word(&["least-memory", "least-work"]) => "least-memory",
            "What the request-aware selector counts when it compares nodes: its victims' memory, or that times their age.";
        REACH "reach" "Victims come from": Word(&["excess", "borrowed"]) => "excess",
            "With `borrowed`, a leaf below its guarantee may take from any queue above its own, not first from those above their ideal shares.";
        WHOLE_DEBT "whole-debt" "Take the whole debt": Flag => "false",
            "The request-aware selector heeds no dead zone, no budget and no lazy mode, and grants the container that takes a leaf past its share.";
        SPARE_AFTER "spare-after" "Spare containers older than": Time => "0s",
            "The request-aware selector chooses no container that would be older than this when it died. 0 spares none.";
        PATIENCE "patience" "But wait at most": Time => "10m",
            "Once a leaf has needed victims for this long, age spares none.";
        AWAIT_TURNOVER "await-turnover" "Count on tasks finishing within": Time => "0s",
            "The request-aware selector warns no one for as much room as finishing tasks have lately given back in this time. A leaf counts on that for at most four times as long.";
        ROUNDS_EVERY "rounds-every" "Rounds at least every": Time => "0s",
            "Shortens `monitoring_interval` to this, so that a need is seen sooner. 0 leaves it.";
        KEEP_FREE "keep-free" "Keep free (%)": Number { min: 0.0, max: 50.0 } => "0",
            "The share of memory that leaves at or above their guarantees must leave free, as far as other guarantees are unused.";
        KEEP_GROWTH "keep-growth" "Expect the growth of the last": Time => "0s",
            "With the request-aware selector, borrowers must leave free, beyond `keep-free`, as much as the claims on guarantees have grown in one to two such times, without the leaf that grew most.";

        SELECTOR "selector" "Selector": Word(&["hadoop", "request-aware"]) => "hadoop",
            "`request-aware` replaces all of Hadoop's selectors. It clears a node for each waiting request, and gives that request the room.";
        VICTIMS "victims" "Victim order":
            Rule(&["hadoop", "submission", "priority", "demand", "youngest", "level", "container-priority-first"]) => "hadoop",
            "Which of a queue's containers are chosen first: one of these orders, or a rule of your own.";
        APP_FAIR "app-fair" "Even out apps": Flag => "false",
            "The apps of a `fair` leaf preempt each other until they hold equal memory. There it replaces Hadoop's preemption inside a queue.";
        BALANCING "balancing" "Balancing": Word(&["shipped", "2.8"]) => "shipped",
            "As in `2.8`, queues above their guarantees preempt each other until they borrow in proportion.";
        RAW_PENDING "raw-pending" "Ignore user limits": Flag => "false",
            "The monitor preempts even for demand that a user limit will refuse.";
        KILL_GATE "kill-gate" "Who may kill": Word(&["under-guarantee", "under-ideal", "always"]) => "under-guarantee",
            "In lazy mode, when a leaf may have killable containers killed for it.";
        KILL_ORDER "kill-order" "First to die": Word(&["longest-killable", "newest"]) => "longest-killable",
            "In lazy mode, which of a node's killable containers dies first.";
        PARENT_TEST "parent-test" "Test parents too": Flag => "false",
            "In lazy mode, nothing counts as killable below a parent that has its guarantee.";
        PARENT_HEADROOM "parent-headroom" "Parent's headroom": Word(&["credit", "no-credit"]) => "credit",
            "In lazy mode, whether killable containers count as room that a parent can hand down.";
        PARENT_MAXIMUM "parent-maximum" "Parent at its maximum": Word(&["refuse", "kill-after"]) => "refuse",
            "With `kill-after`, as in 2.8, a grant may take a parent past its maximum, and killable containers anywhere then die.";
        REPEAT_MARKS "repeat-marks" "Repeat marks": Flag => "false",
            "In lazy mode, every round sends an event for every killable container. Only the count of events changes.";

        REVOKE "revoke" "Withdraw stale marks": Flag => "false",
            "A round withdraws each mark that a fresh selection would not make.";
        MEND_RESERVATION_GATE "mend-reservation-gate" "Let a reservation kill": Flag => "false",
            "A leaf's reservations do not count as use when one of them needs killable containers to die.";
        MEND_RESERVATION_ROOM "mend-reservation-room" "Reserve on a full cluster": Flag => "false",
            "A request may reserve a node with killable containers although the cluster has no free room.";
        MEND_BALANCE_WAIT "mend-balance-wait" "Let balancing kill": Flag => "false",
            "A warning for balance lasts twice the balancing selector's wait, not twice the ordinary one.";
        MEND_SAME_LEAF "mend-same-leaf" "Kill inside a leaf": Flag => "false",
            "A lazy kill takes victims in the asker's own leaf too, so the node is not overfilled.";
        MEND_OVERSHOOT "mend-overshoot" "Count earlier victims": Flag => "false",
            "Each selector takes earlier selectors' victims off its target, however large they are.";
        MEND_LIMITS "mend-limits" "Keep lazy kills within limits": Flag => "false",
            "A lazy kill makes room only under the maxima and user limit that its victim counted against.";
        MEND_OPPORTUNISTIC "mend-opportunistic" "Spare opportunistic containers": Flag => "false",
            "The monitor chooses no opportunistic container, and none that stands in for a promotion.";

        LOCALITY "locality" "Locality rules": Word(&["shipped", "2.7.2", "draft"]) => "shipped",
            "The rules of delay scheduling: as shipped, as before YARN-4287, or as in its draft.";
        DRAFT_CAPS_RACK_DELAY "draft-caps-rack-delay" "Cap the off-switch wait": Flag => "true",
            "In the draft, the wait to go off-switch is at most `rack-locality-delay`.";
        RACK_LOCALITY_DELAY "rack-locality-delay" "Longest off-switch wait": Whole { min: 0, max: i32::MAX as i64 } => "50",
            "That cap, in missed opportunities.";
        DRAFT_CAPS_NODE_DELAY "draft-caps-node-delay" "Cap the rack-local wait": Flag => "true",
            "In the draft, the wait to go rack-local is at most the wait to go off-switch.";
        DRAFT_KEEPS_COUNT "draft-keeps-count" "Keep the count": Flag => "true",
            "In the draft, a rack-local grant does not restart the wait.";
        KEEP_NODE_DELAY "keep-node-delay" "Never skip the node delay": Flag => "false",
            "Under any rules, the wait to go off-switch is at least the wait to go rack-local.";
        MEND_RACK_ONLY "mend-rack-only" "Serve rack-only requests": Flag => "false",
            "A request for a rack and nowhere else counts the opportunities that it misses in that rack.";

        EXECUTOR "executor" "Executor": Word(&["stock", "pausing"]) => "stock",
            "No executor that comes with Hadoop can pause: it kills instead. `pausing` stands for one that can.";
        NODE_RULES "node-rules" "Node's rules": Word(&["shipped", "patch", "before"]) => "shipped",
            "What a node does with a container that arrives: as released, as YARN-6706 first had it, or as before that.";
        OVERSUBSCRIPTION "oversubscription" "Oversubscription": Flag => "false",
            "Lets a node run more than it has while its containers use less than they asked for.";
        MEND_OVERTAKING "mend-overtaking" "Guaranteed go first": Flag => "false",
            "A sample serves a waiting guaranteed container before it starts any opportunistic one.";
        SAMPLE_INTERVAL "sample-interval" "Sample use every": Time => "3s",
            "How often a node that oversubscribes measures what its containers use.";
        ALLOCATION_THRESHOLD "allocation-threshold" "Start more below": Number { min: 0.0, max: 1.0 } => "0.75",
            "While real use is below this share of a node, it starts more. Anything above 0.95 counts as 0.95.";
        PREEMPTION_THRESHOLD "preemption-threshold" "Evict above": Number { min: 0.0, max: 1.0 } => "0.8",
            "Once real use is above this share of an over-allocated node, opportunistic containers give way.";
        MEMORY_ALLOCATION "memory-allocation-threshold" "Start below (memory)": Number { min: 0.0, max: 1.0 },
            "Replaces `allocation-threshold` for memory.";
        MEMORY_PREEMPTION "memory-preemption-threshold" "Evict above (memory)": Number { min: 0.0, max: 1.0 },
            "Replaces `preemption-threshold` for memory.";
        CPU_ALLOCATION "cpu-allocation-threshold" "Start below (CPU)": Number { min: 0.0, max: 1.0 },
            "Replaces `allocation-threshold` for CPU.";
        CPU_PREEMPTION "cpu-preemption-threshold" "Evict above (CPU)": Number { min: 0.0, max: 1.0 },
            "Replaces `preemption-threshold` for CPU.";
        CPU_COUNT "cpu-preemption-count" "CPU samples forgiven": Whole { min: 0, max: 1000 } => "2",
            "For how many samples in a row CPU may be above its threshold. Memory is acted on at once.";
        OVERSUBSCRIPTION_RATIO "oversubscription-ratio" "Opportunistic ratio": Number { min: 0.0, max: 100.0 } => "4",
            "The second round keeps a node's opportunistic containers within this many times its size.";
    }
}

/// What `preset = "headroom"` stands for.
pub static HEADROOM: [(&Setting, &str); 11] = [
    (&SELECTOR, "request-aware"),
    (&REVOKE, "true"),
    (&VICTIMS, "youngest"),
    (&CLEARING, "least-work"),
    (&REACH, "borrowed"),
    (&WHOLE_DEBT, "true"),
    (&SPARE_AFTER, "160s"),
    (&AWAIT_TURNOVER, "3s"),
    (&ROUNDS_EVERY, "1s"),
    (&KEEP_FREE, "4"),
    (&KEEP_GROWTH, "90s"),
];

/// The value that a preset gives a switch, if presets have a say in it.
pub fn preset_value(preset: &str, setting: &Setting) -> Option<&'static str> {
    let &(setting, value) = HEADROOM.iter().find(|(other, _)| std::ptr::eq(*other, setting))?;
    if preset.trim().eq_ignore_ascii_case("headroom") { Some(value) } else { setting.default }
}
