//! A sentence that is true or false of a run.

use std::fmt;

use headroom_analysis::findings::Kind;
use headroom_scheduler::{ContainerEvent, Millis, NodeEvent};
use serde::{Deserialize, Serialize};

use super::Level;
use crate::{Measure, Metric, Scope};

/// `FromStr` reads one, and `Display` gives it back as it was written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub(super) text: String,
    pub is_negated: bool,
    pub when: When,
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum When {
    /// After all that happens then. `Millis::MAX` is the end of the run.
    At(Millis),
    Throughout(Millis, Millis),
    /// At least once, by this time.
    Once(Millis),
    After(Millis),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    Compare(Quantity, Who, Comparison, Limit),
    /// The next such decision is about them.
    Next(Event, Who),
    NoFinding(Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quantity {
    /// Of the run so far.
    Measure(Measure),
    Level(Level),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    Scope(Scope),
    Node(String),
    /// An app's name, and the container's number.
    Container(String, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Below,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Above,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    /// In the quantity's unit.
    Amount(f64),
    /// Of the cluster's memory.
    Percent(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Allocation,
    Reservation,
    Mark,
    Killable,
    Kill,
    Eviction,
    Pause,
}

impl Claim {
    /// A claim whose verdict has this figure as its value.
    pub(crate) fn measuring(metric: &Metric) -> Self {
        let (quantity, who) = (Quantity::Measure(metric.measure), Who::Scope(metric.scope.clone()));
        let test = Test::Compare(quantity, who, Comparison::AtLeast, Limit::Amount(0.0));
        Self { text: format!("{metric} >= 0"), is_negated: false, when: When::At(Millis::MAX), test }
    }

    /// What it bounds, if that is a measure of the whole run.
    pub fn metric(&self) -> Option<Metric> {
        match (&self.test, self.when) {
            (Test::Compare(Quantity::Measure(measure), Who::Scope(scope), ..), When::At(Millis::MAX)) => {
                Some(Metric { measure: *measure, scope: scope.clone() })
            }
            _ => None,
        }
    }
}

impl When {
    pub(super) fn bounds(self) -> [Millis; 2] {
        match self {
            Self::At(at) => [at, at],
            Self::Throughout(from, to) => [from, to],
            Self::Once(by) => [0, by],
            Self::After(from) => [from, Millis::MAX],
        }
    }
}

impl Comparison {
    pub(super) fn holds(self, value: f64, limit: f64) -> bool {
        match self {
            Self::Below => value < limit,
            Self::AtMost => value <= limit,
            Self::Equal => value == limit,
            Self::Unequal => value != limit,
            Self::AtLeast => value >= limit,
            Self::Above => value > limit,
        }
    }
}

impl Event {
    pub(super) const ALL: [Self; 7] =
        [Self::Allocation, Self::Reservation, Self::Mark, Self::Killable, Self::Kill, Self::Eviction, Self::Pause];

    pub fn key(self) -> &'static str {
        ["allocation", "reservation", "mark", "killable", "kill", "eviction", "pause"][self as usize]
    }

    pub(super) fn of(event: ContainerEvent) -> Option<Self> {
        match event {
            ContainerEvent::Allocate { .. } => Some(Self::Allocation),
            ContainerEvent::Reserve => Some(Self::Reservation),
            ContainerEvent::Mark { .. } => Some(Self::Mark),
            ContainerEvent::Killable => Some(Self::Killable),
            ContainerEvent::Kill(_) => Some(Self::Kill),
            ContainerEvent::Node(NodeEvent::Evict(_)) => Some(Self::Eviction),
            ContainerEvent::Node(NodeEvent::Pause { .. }) => Some(Self::Pause),
            _ => None,
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
