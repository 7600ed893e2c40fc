//! The scenarios in the menu. Each starts with comments: a line for its title, then its description.

pub struct Group {
    pub name: &'static str,
    pub examples: &'static [&'static str],
}

/// What a first visit shows.
pub const OPENING: &str = include_str!("../examples/scattered-marks.toml");

/// The least that runs, to build on.
pub const BLANK: &str = include_str!("../examples/blank.toml");

/// A scenario that the tests replay against Hadoop's log. It describes itself, and gets its title here.
macro_rules! debate {
    ($title:literal, $file:literal) => {
        concat!("# ", $title, "\n", include_str!(concat!("../../tests/hadoop/debates/", $file, ".toml")))
    };
}

pub const GROUPS: &[Group] = &[
    Group {
        name: "How the scheduler works",
        examples: &[
            OPENING,
            include_str!("../examples/eager-or-lazy.toml"),
            include_str!("../examples/user-limits.toml"),
            include_str!("../examples/am-limits.toml"),
            include_str!("../examples/reservations.toml"),
            include_str!("../examples/locality.toml"),
            include_str!("../examples/fair-ordering.toml"),
            include_str!("../examples/nested-queues.toml"),
            include_str!("../examples/dominant-resource.toml"),
        ],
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
            debate!("Preemption inside one leaf", "4108-same-leaf-lazy"),
            debate!("Clearing a reserved node, eager", "4108-reservation-eager"),
            debate!("Clearing a reserved node, lazy", "4108-reservation-lazy"),
            debate!("Balancing above guarantee, eager", "4108-balance-eager"),
            debate!("Balancing above guarantee, lazy", "4108-balance-lazy"),
            debate!("Balancing, with the default wait", "4108-balance-default-wait"),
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
    leading_comments(text).skip(1).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_valid_and_describes_itself() {
        for &text in GROUPS.iter().flat_map(|group| group.examples) {
            assert!(headroom_scenario::load(text).scenario.is_some(), "{text}");
            assert_ne!(title(text), title(""), "{text}");
            assert!(description(text).ends_with('.'), "{text}");
        }
        assert_eq!(headroom_scenario::load(BLANK).problems, []);
    }
}
