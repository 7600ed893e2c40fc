//! How far the reader has come in each lesson. The browser keeps it.

use gloo::utils::window;
use headroom_scenario::dice::Seed;
use web_sys::Storage;

use super::course;
use crate::examples::title;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    /// A bit for each step that is done.
    done: u32,
    steps: u32,
    /// The best score of a puzzle, or 0.
    pub points: u32,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// A lesson from elsewhere goes by its whole text, so it cannot pass for another with the same title.
fn key(text: &str) -> String {
    match course::standing(text) {
        Some(_) => format!("headroom.lesson.{}", title(text)),
        None => format!("headroom.shared-lesson.{:x}", Seed(0).of(text).0),
    }
}

impl Progress {
    pub fn of(text: &str) -> Self {
        let stored = storage().and_then(|storage| storage.get_item(&key(text)).ok().flatten()).unwrap_or_default();
        match stored.split(' ').filter_map(|number| number.parse().ok()).collect::<Vec<_>>()[..] {
            [done, steps, points] => Self { done, steps, points },
            _ => Self::default(),
        }
    }

    /// With one more of `steps` done. It adds to what is stored, so two tabs lose nothing of each other's.
    pub fn advance(self, text: &str, step: usize, steps: usize, points: u32) -> Self {
        let stored = Self::of(text);
        let done = self.done | stored.done | 1 << step;
        let (steps, points) = (steps as u32, points.max(self.points).max(stored.points));
        storage().map(|storage| storage.set_item(&key(text), &format!("{done} {steps} {points}")));
        Self { done, steps, points }
    }

    pub fn forget(text: &str) {
        storage().map(|storage| storage.remove_item(&key(text)));
    }

    pub fn has_done(self, step: usize) -> bool {
        self.done & 1 << step != 0
    }

    pub fn is_begun(self) -> bool {
        self.done != 0
    }

    pub fn is_finished(self) -> bool {
        self.is_begun() && self.done.trailing_ones() >= self.steps
    }
}
