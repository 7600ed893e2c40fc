//! The debates' examples. In each, one switch shows the difference.

pub const LAZY_PREEMPTION: &[&str] = &[
    debate!(
        "Scattered victims, lazy",
        "query needs 4 GB on one node. Hadoop marks 1 GB on each of four, so it waits for ever. Request-aware clears one.",
        "4108-scattered-lazy",
        "policy.selector = hadoop | request-aware"
    ),
    debate!(
        "Scattered victims, eager",
        "Hadoop kills 1 GB on each of four nodes at 0:36, and none can hold query. Request-aware kills four on one node.",
        "4108-scattered-eager",
        "policy.selector = hadoop | request-aware"
    ),
    example!("4108/eight-or-one"),
    debate!(
        "Victims on the wrong rack, eager",
        "query can run only on r2. Hadoop kills on r1 again and again, and batch gets the room back each time.",
        "4108-hard-locality-eager",
        "policy.selector = hadoop | request-aware"
    ),
    debate!(
        "Victims on the wrong rack, lazy",
        "query can run only on r2. Hadoop’s marks are on r1, so nothing dies and query starves.",
        "4108-hard-locality-lazy",
        "policy.selector = hadoop | request-aware"
    ),
    debate!(
        "Too big to preempt",
        "No 8 GB container fits a round’s budget on this cluster, so Hadoop marks nothing. Request-aware takes one.",
        "4108-big-victim",
        "policy.selector = hadoop | request-aware"
    ),
    debate!(
        "Balancing and the gate",
        "Both queues have their guarantee, so the shipped gate lets neither kill. Under the other, each ends with 10 GB.",
        "4108-balance-lazy",
        "policy.kill-gate = under-guarantee | under-ideal"
    ),
    example!("4108/balancing"),
    debate!(
        "Eight victims on one node",
        "One heartbeat kills all eight for query. Unless a parent counts them as room, the search never reaches its queue.",
        "4108-one-node-lazy",
        "policy.parent-headroom = credit | no-credit"
    ),
    debate!(
        "A parent at its maximum",
        "n1 is free, but second must wait for the marks on n2. In 2.8 p passes its maximum, kills for that, and second gets n1.",
        "4108-parent-maximum",
        "policy.parent-maximum = refuse | kill-after"
    ),
    debate!(
        "The draft’s test of parents",
        "The parent has its guarantee. Under the draft’s test, second then gets nothing from its sibling.",
        "4108-parent-maximum",
        "policy.parent-test = false | true"
    ),
    debate!(
        "Starved by a user limit",
        "query’s user is limited to 2 GB, so two containers die. If the monitor ignores that limit, it goes on killing in vain.",
        "4108-user-limit",
        "policy.raw-pending = false | true"
    ),
    debate!(
        "Repeated marks",
        "Four containers stay killable. Hadoop sends 4 events for that, and the draft 196. No decision changes.",
        "4108-scattered-lazy",
        "policy.repeat-marks = false | true"
    ),
    debate!(
        "Clearing a reserved node, lazy",
        "Hadoop’s own answer: a selector that marks on the node that query has reserved. Without it, nothing is marked.",
        "4108-reservation-lazy",
        "preemption.select_based_on_reserved_containers = true | false"
    ),
    example!("4108/app-fair"),
];

pub const QUIRKS: &[&str] = &[
    debate!(
        "Stale marks",
        "first leaves at 1:00. At 4:01 second kills with its marks, unannounced. If they are withdrawn, batch is warned anew.",
        "4108-stale-mark",
        "policy.revoke = false | true"
    ),
    example!("4108/reservation-room"),
    example!("4108/reservation-gate"),
    debate!(
        "Balancing that never kills",
        "Each warning lapses long before the default wait of five minutes is over, and is given again.",
        "4108-balance-default-wait",
        "policy.mend-balance-wait = false | true"
    ),
    debate!(
        "An overfull node",
        "In lazy mode, victims in the asker’s own queue are counted as gone, but live on.",
        "4108-same-leaf-lazy",
        "policy.mend-same-leaf = false | true"
    ),
    example!("selectors-overshoot"),
    example!("4108/opportunistic"),
];

pub const FAIR_VICTIMS: &[&str] = &[
    debate!(
        "Who pays under fair",
        "Apps that hold 50, 30 and 20 GB must give up 30. Hadoop leaves 20, 30 and 20. Levelling leaves 25, 25 and 20.",
        "3510-fair",
        "policy.victims = hadoop | level"
    ),
    debate!(
        "Who pays under fifo",
        "Apps that hold 50, 30 and 20 GB must give up 30. Hadoop spares the oldest, and leaves 50, 19 and 1.",
        "3510-fifo",
        "policy.victims = hadoop | level | demand"
    ),
    example!("3510/container-priorities"),
    example!("3510/least-work"),
];

pub const LOCALITY: &[&str] = &[
    debate!(
        "A trickle onto the rack",
        "80 containers prefer a host that holds 8. Each rack-local grant restarts the wait, so they take 74 s, not 2.",
        "4287-trickle-full-reset",
        "scheduler.rack-locality-full-reset = true | false"
    ),
    debate!(
        "Forty idle nodes",
        "Three containers prefer n30, yet go to the first three nodes that report. If the node delay is kept, they get n30.",
        "4287-forty-nodes-defaults",
        "policy.keep-node-delay = false | true"
    ),
    debate!(
        "Forty idle nodes, with a rack delay",
        "Since 2.9, a rack delay gets all three containers to n30 too. At its default of -1 they go off-switch.",
        "4287-forty-nodes-additional-delay",
        "scheduler.rack-locality-additional-delay = 10 | -1"
    ),
    example!("4287/neighbour"),
    example!("4287/long-wait"),
    debate!(
        "One rack or nothing",
        "pinned will run anywhere on r2, which is idle. Its count of missed opportunities never grows, so it is never served.",
        "4287-rack-only",
        "policy.mend-rack-only = false | true"
    ),
    example!("4287/distance"),
    example!("4287/patience"),
];
