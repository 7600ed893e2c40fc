//! Plain data for drawing a run. Nothing here refers to the engine, so a page that uses it does not carry one.

mod axis;
mod cluster;
mod details;
mod phrase;
mod policy;
mod subject;
mod timeline;

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

pub use self::axis::*;
pub use self::cluster::*;
pub use self::details::*;
pub use self::phrase::*;
pub use self::policy::*;
pub use self::subject::*;
pub use self::timeline::*;
use crate::Tint;

/// A time, and how many of that millisecond's decisions have been made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub at: Millis,
    pub decisions: u32,
}

impl Moment {
    /// After everything that happens at `at`.
    pub const fn end_of(at: Millis) -> Self {
        Self { at, decisions: u32::MAX }
    }
}

/// What a [`Frame`] should show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    pub moment: Moment,
    pub selection: Option<Subject>,
    pub axis: Axis,
    /// For how long a decision stays in the picture. In play, one that showed for an instant would be missed.
    pub linger: Millis,
}

/// A kind of moment to jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stride {
    Decision,
    Heartbeat,
    Round,
    Kill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Forward,
    Back,
}

/// All that is on screen at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The one asked for, unless the run does not reach it.
    pub moment: Moment,
    /// The one asked for, if this run has such a thing.
    pub selection: Option<Subject>,
    /// The one asked for, if this run has such a resource.
    pub axis: Axis,
    /// Every resource of the run.
    pub axes: Vec<Axis>,
    /// The scheduler does not go by the resource that is drawn.
    pub is_axis_ignored: bool,
    pub caption: Caption,
    pub cluster: Cluster,
    pub partitions: Vec<PartitionBars>,
    pub details: Details,
}

/// The latest thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    pub at: Millis,
    pub text: Phrase,
}

/// How the queues share the nodes with one label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionBars {
    /// Empty for the default partition.
    pub label: String,
    pub total: Amount,
    /// Parents come before their children. The root is left out.
    pub bars: Vec<QueueBar>,
    /// How many queues there was no room for: the least busy ones.
    pub left_out: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueBar {
    pub subject: Subject,
    pub name: String,
    /// 0 for a child of the root.
    pub depth: u32,
    pub tint: Tint,
    /// Includes `reserved` and `killable`.
    pub used: Amount,
    pub reserved: Amount,
    pub killable: Amount,
    pub pending: Amount,
    pub guarantee: Amount,
    /// By the last preemption round, if there was one.
    pub ideal: Option<Amount>,
    pub maximum: Amount,
}
