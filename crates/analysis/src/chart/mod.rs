//! The large timeline: every decision of a run in a few bytes, sorted into lanes by queue, app and node.
//!
//! A [`Chronicle`] answers with no more than a screen holds, in a time that hardly depends on the length of the run.

mod drawing;
mod scribe;
mod search;
mod view;

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{ContainerId, Millis, NodeId, QueueId, Table};

pub use self::view::*;
use crate::Palette;
use crate::view::{Axis, Moment, Phase};
use crate::wording::Wording;

/// Keeps the memory within what a browser gives a worker.
pub const MOST_DECISIONS: usize = 8_000_000;

/// A decision's place in the log.
type Serial = u32;

pub struct Chronicle {
    scenario: Arc<Scenario>,
    palette: Palette,
    queue_paths: Table<QueueId, String>,
    leaves: Vec<QueueId>,
    /// The log's words for the kinds of decision that there have been.
    words: Vec<&'static str>,
    events: Vec<Event>,
    lives: Vec<Life>,
    /// By [`Grouping`], and then by id.
    lanes: [Vec<Lane>; 3],
    end: Millis,
    is_cut: bool,
    /// The last search, and what it found.
    matches: Option<(String, Vec<Serial>)>,
}

struct Event {
    at: Millis,
    /// A life or, for an app's own event, the app.
    owner: u32,
    /// The life's next change of phase, or 0.
    next: Serial,
    word: u8,
    /// What the life goes on as; `None` for an app's own event.
    phase: Option<Phase>,
}

struct Life {
    id: ContainerId,
    node: NodeId,
    queue: QueueId,
    memory: u32,
    first: Serial,
    /// The decision that ends it; [`Serial::MAX`] if none does.
    last: Serial,
    is_master: bool,
}

#[derive(Default)]
struct Lane {
    /// Lives, in order within each row.
    rows: Vec<Vec<u32>>,
    /// The MB in use from each decision on.
    used: Vec<(Serial, f32)>,
    peak: f32,
    /// A queue's guarantee from each time on.
    guarantees: Vec<(Millis, f32)>,
    marks: Vec<Serial>,
    kills: Vec<Serial>,
}

impl Chronicle {
    pub fn outline(&self) -> Outline {
        Outline { end: self.end, is_cut: self.is_cut }
    }

    fn wording(&self) -> Wording<'_> {
        Wording { scenario: &self.scenario, palette: &self.palette, queue_paths: &self.queue_paths, axis: Axis::Memory }
    }

    /// How many decisions come before this time.
    fn serial_at(&self, at: Millis) -> Serial {
        self.events.partition_point(|event| event.at < at) as Serial
    }

    fn time_of(&self, serial: Serial) -> Millis {
        self.events.get(serial as usize).map_or(self.end, |event| event.at)
    }

    fn moment_of(&self, serial: Serial) -> Moment {
        let at = self.time_of(serial);
        Moment { at, decisions: serial + 1 - self.serial_at(at) }
    }
}
