//! Searches of all nodes that have found nothing. Most requests are alike, so most searches need not be repeated.

use super::Reach;
use crate::settings::Calculator;
use crate::{Millis, QueueId, Resources};

/// All that a search goes by, but for the request's size and where it may run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    FreeRoom,
    Victims { reach: Reach, oldest: Option<Millis>, parent: Option<QueueId> },
}

/// They hold until the next promise.
#[derive(Default)]
pub(super) struct DeadEnds(Vec<(Search, Resources)>);

impl DeadEnds {
    /// A request of this size that could run on any node has found none.
    pub fn note(&mut self, search: Search, size: Resources) {
        if !self.0.contains(&(search, size)) {
            self.0.push((search, size));
        }
    }

    /// Whether the search can find no node for this size, but those that the request has reserved.
    pub fn rule_out(&self, calculator: Calculator, search: Search, size: Resources) -> bool {
        self.0.iter().any(|&(failed, smaller)| failed == search && calculator.fits(smaller, size))
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }
}
