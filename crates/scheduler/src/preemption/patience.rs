//! Sparing old containers: they have the most work to lose, and the room of those that finish comes for nothing.

use crate::{Millis, QueueId, Scheduler};

impl Scheduler {
    /// `leaves` are those that have needed victims in the round.
    pub(super) fn note_waiting(&mut self, now: Millis, leaves: &[QueueId]) {
        let waiting = &mut self.monitor.waiting_since;
        waiting.retain(|leaf, _| leaves.contains(leaf));
        leaves.iter().for_each(|&leaf| _ = waiting.entry(leaf).or_insert(now));
    }

    /// When age will no longer spare a container from a leaf that needs victims now.
    pub fn end_of_patience(&self, now: Millis, leaf: QueueId) -> Millis {
        self.waiting_since(now, leaf) + self.settings.policy.clearing.patience
    }

    /// When such a leaf will no longer be left to wait for turnover, which may be of no use to it.
    pub fn end_of_hope(&self, now: Millis, leaf: QueueId) -> Millis {
        self.waiting_since(now, leaf) + 4 * self.settings.policy.clearing.awaits_turnover
    }

    fn waiting_since(&self, now: Millis, leaf: QueueId) -> Millis {
        self.monitor.waiting_since.get(&leaf).copied().unwrap_or(now)
    }

    /// The age beyond which no container dies for a leaf.
    pub(super) fn oldest_victim(&self, now: Millis, leaf: QueueId) -> Option<Millis> {
        Some(self.settings.policy.clearing.spare_after).filter(|&age| age > 0 && now < self.end_of_patience(now, leaf))
    }
}
