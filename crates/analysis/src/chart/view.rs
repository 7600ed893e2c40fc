//! What the page asks of a [`super::Chronicle`], and what it gets. Heights are in pixels.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use crate::Tint;
use crate::view::{Moment, Phrase, Stretch, Subject};

pub const HEAD_HEIGHT: u32 = 36;
pub const ROW_HEIGHT: u32 = 14;
/// A curve has a value for every so many pixels.
pub const GRAIN: u32 = 2;
pub const EVENTS_PER_PAGE: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    pub end: Millis,
    /// The run has more than [`super::MOST_DECISIONS`].
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    Queues,
    Apps,
    #[default]
    Nodes,
}

/// Which lanes there are, and which of them show their containers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lanes {
    pub grouping: Grouping,
    /// Part of the name of each.
    pub filter: String,
    /// A node's lane starts open and any other shut, unless it is listed here.
    pub toggled: Vec<Subject>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub lanes: Lanes,
    pub from: Millis,
    pub to: Millis,
    pub width: u32,
    pub top: u32,
    pub height: u32,
}

/// The part of the chart that is in a viewport.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// Of all lanes together.
    pub height: u32,
    pub lanes: Vec<DrawnLane>,
    pub bars: Vec<Bar>,
}

/// Its curves divide the viewport's time evenly, and are shares of the lane's height, from 0 to 255.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawnLane {
    pub subject: Subject,
    pub name: String,
    /// What its full height stands for.
    pub scale: String,
    pub tint: Tint,
    pub top: u32,
    pub height: u32,
    pub is_open: bool,
    pub used: Vec<u8>,
    pub guarantee: Vec<u8>,
    pub ghost: Vec<u8>,
    pub marks: Vec<Millis>,
    pub kills: Vec<Millis>,
}

/// A container's life, or a crowd of lives that are each too short to see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub top: u32,
    pub from: Millis,
    pub to: Millis,
    pub tint: Tint,
    /// `None` for a crowd.
    pub subject: Option<Subject>,
    pub label: String,
    pub is_master: bool,
    pub is_killed: bool,
    /// The parts in which it is not just running.
    pub stretches: Vec<Stretch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// Each word must fit the decision's kind, app, queue, node or container number.
    pub words: String,
    pub page: Page,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Page {
    /// The one with the last match that is past at this moment.
    Around(Moment),
    Number(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub matches: u32,
    pub page: u32,
    pub events: Vec<ListedEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedEvent {
    pub moment: Moment,
    pub subject: Subject,
    /// As in the log.
    pub word: String,
    pub text: Phrase,
}
