//! The scenarios in the menu. Each starts with comments: a line for its title, then its description,
//! which ends at an empty one.

use headroom_analysis::view::{self, Moment};

use crate::document::Opened;
use crate::watch::Opening;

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
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/", $file, ".toml"))
    };
}

/// A scenario that the tests replay against Hadoop's log. It gets its title, description and [`Trial`] here.
macro_rules! debate {
    ($title:literal, $line:literal, $file:literal $(, $trial:literal)?) => {
        concat!(
            concat!("# ", $title, "\n# ", $line, "\n#\n"),
            $(concat!("# Try: ", $trial, "\n"),)?
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/hadoop/debates/", $file, ".toml"))
        )
    };
}

mod debates;
mod trial;

pub use trial::Trial;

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
            example!("multi-node"),
            include_str!("../../tests/hadoop/corners/reserved-node-first.toml"),
            example!("fair-ordering"),
            example!("nested-queues"),
            example!("dominant-resource"),
        ],
    },
    Group {
        name: "What operators ask",
        examples: &[
            example!("questions/accepted"),
            example!("questions/fewer-jobs"),
            example!("questions/everything-hangs"),
            example!("questions/zero-limits"),
            example!("questions/hangs-at-five-percent"),
            example!("questions/rejected"),
            example!("questions/idle-cluster"),
            example!("questions/two-users"),
            example!("questions/nothing-preempted"),
            example!("questions/preempted-when-idle"),
            example!("questions/kill-loop"),
            example!("questions/mark-or-kill"),
            example!("questions/big-daemon"),
            example!("questions/host-preference"),
            example!("questions/negative-vcores"),
            example!("questions/labelled-node"),
            example!("questions/opportunistic-killed"),
            example!("questions/will-it-load"),
        ],
    },
    Group {
        name: "Who gets in",
        examples: &[
            example!("admission/mappings"),
            example!("admission/json-rules"),
            example!("admission/acls"),
            example!("admission/flexible-queues"),
            example!("admission/legacy-queues"),
            example!("admission/parallel-apps"),
            example!("admission/lifetimes"),
        ],
    },
    Group {
        name: "Who goes first",
        examples: &[
            example!("app-priorities"),
            example!("queue-priorities"),
            example!("size-based-weight"),
            example!("admission/user-weights"),
            example!("weights"),
            example!("absolute-amounts"),
            example!("mixed-capacities"),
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
            example!("refresh-split-queue"),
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
        name: "Checking and tuning",
        examples: &[example!("checks/promises"), example!("checks/tuning"), example!("reviews/upgrade")],
    },
    Group {
        name: "Reviews of the debates",
        examples: &[
            example!("reviews/4108"),
            example!("reviews/3510"),
            example!("reviews/4287"),
            example!("reviews/6706"),
            example!("reviews/headroom"),
        ],
    },
    Group { name: "The headroom preset", examples: PRESET },
    Group { name: "Hadoop’s quirks", examples: debates::QUIRKS },
    Group { name: "The debate on lazy preemption", examples: debates::LAZY_PREEMPTION },
    Group { name: "The debate on fair victims", examples: debates::FAIR_VICTIMS },
    Group { name: "The debate on locality", examples: debates::LOCALITY },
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
];

const PRESET: &[&str] = &[
    example!("preset/rush"),
    example!("preset/turnover"),
    example!("preset/long-tasks"),
    example!("preset/brief-visitor"),
    example!("preset/only-an-am"),
];

/// The longest first comment that still reads as a title.
pub const LONGEST_TITLE: usize = 60;
pub const UNTITLED: &str = "Untitled cluster";

fn leading_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim)
}

pub fn written_title(text: &str) -> Option<&str> {
    leading_comments(text).next().filter(|title| (1..=LONGEST_TITLE).contains(&title.chars().count()))
}

pub fn title(text: &str) -> &str {
    written_title(text).unwrap_or(UNTITLED)
}

/// The title, as the name of a file without its ending.
pub fn file_stem(text: &str) -> String {
    let words: Vec<_> =
        title(text).split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "scenario".to_owned() } else { words.join("-").to_ascii_lowercase() }
}

pub fn description(text: &str) -> String {
    leading_comments(text).skip(1).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// An example plays from its start, unless it names the moment and the thing that it is about.
pub fn opened(text: &'static str) -> Opened {
    let opening = |(at, subject)| Opening::at(Moment::end_of(at), Some(subject));
    let example = Opened::example(text);
    Opened { opening: view::opening(text).map_or(example.opening, opening), ..example }
}

/// An example's description. After any edit but that of its [`Trial`], it may no longer be true, so there is none.
pub fn hint(text: &str) -> String {
    let is_tried = |example: &str| {
        Trial::of(example).is_some_and(|trial| trial.values.iter().any(|value| trial.tried(example, value) == text))
    };
    let mut namesakes = GROUPS.iter().flat_map(|group| group.examples).filter(|example| title(example) == title(text));
    if namesakes.any(|&example| example == text || is_tried(example)) { description(text) } else { String::new() }
}

#[cfg(test)]
mod tests;
