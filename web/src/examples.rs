//! The scenarios in the menu. Each starts with comments: a line for its title, then its description,
//! which ends at an empty one.

pub struct Group {
    pub name: &'static str,
    pub examples: &'static [&'static str],
}

/// What a first visit shows.
pub const OPENING: &str = include_str!("../examples/scattered-marks.toml");

/// The least that runs, to build on.
pub const BLANK: &str = include_str!("../examples/blank.toml");

macro_rules! example {
    ($file:literal) => {
        include_str!(concat!("../examples/", $file, ".toml"))
    };
}

/// A scenario that the tests replay against Hadoop's log. It describes itself, and gets its title here,
/// with a line on what to watch if it stands outside its debate.
macro_rules! debate {
    ($title:literal, $line:literal, $file:literal) => {
        concat!(
            "# ",
            $title,
            "\n# ",
            $line,
            "\n#\n",
            include_str!(concat!("../../tests/hadoop/debates/", $file, ".toml"))
        )
    };
    ($title:literal, $file:literal) => {
        concat!("# ", $title, "\n", include_str!(concat!("../../tests/hadoop/debates/", $file, ".toml")))
    };
}

pub const GROUPS: &[Group] = &[
    Group {
        name: "How the scheduler works",
        examples: &[
            OPENING,
            example!("eager-or-lazy"),
            example!("user-limits"),
            example!("am-limits"),
            example!("reservations"),
            example!("locality"),
            example!("fair-ordering"),
            example!("nested-queues"),
            example!("dominant-resource"),
        ],
    },
    Group {
        name: "Who goes first",
        examples: &[
            example!("app-priorities"),
            example!("queue-priorities"),
            example!("size-based-weight"),
            example!("weights"),
            example!("continue-looking"),
        ],
    },
    Group {
        name: "Who is preempted",
        examples: &[
            example!("selector-queue-priority"),
            example!("moved-reservation"),
            debate!(
                "Clearing a reserved node, eager",
                "query needs a whole node. At 0:21 the marks all go to the one that it has reserved.",
                "4108-reservation-eager"
            ),
            debate!(
                "Balancing above guarantee, eager",
                "Both queues have their guarantee, yet early is preempted until they hold the same.",
                "4108-balance-eager"
            ),
            example!("selector-user-limit"),
            example!("selector-app-priority"),
            example!("observe-only"),
        ],
    },
    Group {
        name: "GPUs, labels and attributes",
        examples: &[example!("gpus"), example!("exclusive-label"), example!("borrowed-label"), example!("attributes")],
    },
    Group {
        name: "When the cluster changes",
        examples: &[
            example!("node-lost"),
            example!("node-added"),
            example!("refresh-preemption"),
            example!("refresh-new-queue"),
            example!("refresh-refused"),
        ],
    },
    Group {
        name: "Kinds of app",
        examples: &[example!("mapreduce"), example!("executor-pool"), example!("hand-back")],
    },
    Group {
        name: "Opportunistic containers",
        examples: &[
            include_str!("../../tests/hadoop/node-queues/waiting.toml"),
            include_str!("../../tests/hadoop/node-queues/reclaiming.toml"),
            include_str!("../../tests/hadoop/node-queues/promotion.toml"),
            include_str!("../../tests/hadoop/node-queues/pausing.toml"),
            include_str!("../../tests/hadoop/node-queues/shedding.toml"),
            include_str!("../../tests/hadoop/node-queues/by-resources.toml"),
        ],
    },
    Group {
        name: "Hadoop’s quirks",
        examples: &[
            debate!(
                "Balancing that never kills",
                "Each warning lapses long before the default wait of five minutes is over, and is given again.",
                "4108-balance-default-wait"
            ),
            debate!(
                "An overfull node",
                "In lazy mode, victims in the asker’s own queue are counted as gone, but live on.",
                "4108-same-leaf-lazy"
            ),
            example!("selectors-overshoot"),
        ],
    },
    Group {
        name: "The debate on lazy preemption",
        examples: &[
            debate!("Scattered victims, eager", "4108-scattered-eager"),
            debate!("Scattered victims, lazy", "4108-scattered-lazy"),
            debate!("Victims on the wrong rack, eager", "4108-hard-locality-eager"),
            debate!("Victims on the wrong rack, lazy", "4108-hard-locality-lazy"),
            debate!("Eight victims on one node", "4108-one-node-lazy"),
            debate!("Too big to preempt", "4108-big-victim"),
            debate!("Starved by a user limit", "4108-user-limit"),
            debate!("A parent at its maximum", "4108-parent-maximum"),
            debate!("Stale marks", "4108-stale-mark"),
            debate!("Clearing a reserved node, lazy", "4108-reservation-lazy"),
            debate!("Balancing above guarantee, lazy", "4108-balance-lazy"),
        ],
    },
    Group {
        name: "The debate on the node’s queue",
        examples: &[
            example!("6706/stuck-behind"),
            example!("6706/eleventh"),
            example!("6706/no-line"),
            example!("6706/full-but-idle"),
            example!("6706/owner-wakes"),
            example!("6706/cpu-burst"),
            example!("6706/out-of-memory"),
            example!("6706/overtaken"),
        ],
    },
    Group {
        name: "The debate on fair victims",
        examples: &[debate!("Who pays under fifo", "3510-fifo"), debate!("Who pays under fair", "3510-fair")],
    },
    Group {
        name: "The debate on locality",
        examples: &[
            debate!("Forty idle nodes", "4287-forty-nodes-defaults"),
            debate!("Forty idle nodes, with a rack delay", "4287-forty-nodes-additional-delay"),
            debate!("One rack or nothing", "4287-rack-only"),
            debate!("A trickle onto the rack", "4287-trickle-full-reset"),
            debate!("The trickle, without the reset", "4287-trickle-no-reset"),
        ],
    },
];

/// The longest first comment that still reads as a title.
const LONGEST_TITLE: usize = 60;

fn leading_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim)
}

pub fn title(text: &str) -> &str {
    let first = leading_comments(text).next();
    first.filter(|title| (1..=LONGEST_TITLE).contains(&title.chars().count())).unwrap_or("Untitled cluster")
}

pub fn description(text: &str) -> String {
    leading_comments(text).skip(1).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// An example's description. After an edit it may no longer be true, so any other text has none.
pub fn hint(text: &str) -> String {
    if GROUPS.iter().any(|group| group.examples.contains(&text)) { description(text) } else { String::new() }
}

#[cfg(test)]
mod tests;
