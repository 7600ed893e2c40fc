//! The things that can be selected.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Named by positions alone, so that a link carries no names through its selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// A container or a reservation.
    Container {
        app: u32,
        attempt: u32,
        number: u32,
    },
    Task {
        app: u32,
        group: u32,
        index: u32,
    },
    App(u32),
    Node(u32),
    /// The rack of this node or, if that is too large for one tile, the part around it.
    Rack(u32),
    Queue(u32),
}

impl Subject {
    /// Reads what `Display` writes. Links hold that form, so it can only ever be added to.
    pub fn parse(text: &str) -> Option<Self> {
        let (kind, numbers) = text.split_at_checked(1)?;
        let numbers: Vec<u32> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        match (kind, numbers.as_slice()) {
            ("c", &[app, attempt, number]) => Some(Self::Container { app, attempt, number }),
            ("t", &[app, group, index]) => Some(Self::Task { app, group, index }),
            ("a", &[app]) => Some(Self::App(app)),
            ("n", &[number]) => number.checked_sub(1).map(Self::Node),
            ("r", &[number]) => number.checked_sub(1).map(Self::Rack),
            ("q", &[queue]) => Some(Self::Queue(queue)),
            _ => None,
        }
    }

    /// The app that it is, or is part of.
    pub fn app(self) -> Option<u32> {
        match self {
            Self::Container { app, .. } | Self::Task { app, .. } | Self::App(app) => Some(app),
            Self::Node(_) | Self::Rack(_) | Self::Queue(_) => None,
        }
    }
}

/// Reads a line such as `# Opens at 30s on a2` among an example's leading comments.
pub fn opening(scenario: &str) -> Option<(headroom_scheduler::Millis, Subject)> {
    let mut comments = scenario.lines().take_while(|line| line.starts_with('#'));
    let (at, subject) = comments.find_map(|line| line.strip_prefix("# Opens at "))?.split_once(" on ")?;
    Some((headroom_scenario::units::parse_time(at).ok()?.unsigned_abs(), Subject::parse(subject.trim())?))
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Container { app, attempt, number } => write!(out, "c{app}.{attempt}.{number}"),
            Self::Task { app, group, index } => write!(out, "t{app}.{group}.{index}"),
            Self::App(app) => write!(out, "a{app}"),
            Self::Node(node) => write!(out, "n{}", u64::from(node) + 1),
            Self::Rack(node) => write!(out, "r{}", u64::from(node) + 1),
            Self::Queue(queue) => write!(out, "q{queue}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_selections_keep_their_meaning() {
        let stored = [
            ("c3.1.4", Subject::Container { app: 3, attempt: 1, number: 4 }),
            ("t3.0.2", Subject::Task { app: 3, group: 0, index: 2 }),
            ("a3", Subject::App(3)),
            ("n9", Subject::Node(8)),
            ("r41", Subject::Rack(40)),
            ("q2", Subject::Queue(2)),
        ];
        for (text, subject) in stored {
            assert_eq!(Subject::parse(text), Some(subject));
            assert_eq!(subject.to_string(), text);
        }
    }

    #[test]
    fn nonsense_selects_nothing() {
        for text in ["", "n0", "c1.2", "é1", "a-1", "q99999999999", "x1"] {
            assert_eq!(Subject::parse(text), None, "{text}");
        }
    }
}
