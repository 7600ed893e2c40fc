//! The numbers and the history of one thing.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use super::{Delay, Moment, Phrase, Subject};
use crate::Tint;

/// About the selection or, without one, about the whole run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub title: String,
    pub subtitle: String,
    pub tint: Option<Tint>,
    /// A word or two, such as `Waiting 1:16`.
    pub status: Option<String>,
    /// One sentence.
    pub headline: Phrase,
    /// The few numbers that matter most.
    pub figures: Vec<Figure>,
    pub delays: Vec<Delay>,
    pub sections: Vec<Section>,
    pub history: Option<Story>,
    /// Its life, as a lane of the timeline.
    pub life: Vec<Stretch>,
    /// The name of its app, while that can be killed.
    pub live_app: Option<String>,
    /// The requests that wait, for stepping through them.
    pub waiting: Vec<Subject>,
    /// What the first of those ask for, in a few words each.
    pub wants: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The operator that joins it to the figure before, if they make a sum.
    pub operator: Option<char>,
    pub value: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub note: String,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub tint: Option<Tint>,
    pub label: Phrase,
    pub value: Phrase,
}

/// What happens to a thing around the current moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Story {
    /// Says so if `happenings` is not all of it.
    pub note: String,
    pub happenings: Vec<Happening>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Happening {
    pub moment: Moment,
    pub is_future: bool,
    pub text: Phrase,
}

/// A part of a life spent in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    pub from: Millis,
    pub to: Millis,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Waiting,
    Reserved,
    Running,
    Marked,
    Killable,
}
