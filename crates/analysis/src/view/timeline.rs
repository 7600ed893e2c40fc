//! A whole run at a glance.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use super::{Axis, Moment, Subject};
use crate::Tint;

/// Its size does not depend on the length of the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// When the run ends or, until that is known, the latest that it can.
    pub end: Millis,
    pub computed_until: Millis,
    /// The time that one sample covers.
    pub step: Millis,
    pub lanes: Vec<Lane>,
    pub events: Vec<Milestone>,
    pub marks: Vec<Burst>,
    pub kills: Vec<Burst>,
    /// What nodes do to opportunistic containers. Shedding counts as eviction.
    pub evictions: Vec<Burst>,
    pub pauses: Vec<Burst>,
}

/// A leaf queue, or all those without a hue of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub name: String,
    pub subject: Option<Subject>,
    pub tint: Tint,
    /// By [`Axis::index`].
    pub by_axis: Vec<Vec<Sample>>,
}

impl Lane {
    pub fn samples(&self, axis: Axis) -> &[Sample] {
        self.by_axis.get(axis.index()).map_or(&[], Vec::as_slice)
    }
}

/// One of the scenario's `[[events]]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub at: Millis,
    /// A word or two, such as `n3 lost`.
    pub name: String,
}

/// Means over one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub used: f32,
    pub killable: f32,
    pub guarantee: f32,
}

/// The decisions of one kind in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Burst {
    pub first: Moment,
    pub last_at: Millis,
    pub count: u32,
}
