//! From configured shares to each queue's guarantee and maximum.

mod legacy;
mod vectors;

use crate::calculator::Scale;
use crate::settings::Share;
use crate::{PartitionId, QueueId, Resources, Scheduler};

impl Scheduler {
    pub(crate) fn divide_partition(&mut self, partition: PartitionId) {
        let (share, whole) = (*self.share(QueueId::ROOT, partition), self.totals.partitions[partition]);
        let root = &mut self.queues[QueueId::ROOT].holdings[partition];
        // A label for which no queue has a key is not even the root's.
        if share.is_written {
            (root.guarantee, root.maximum, root.capacity) = (whole, whole, 1.0);
        }
        root.maximum_fraction = share.maximum_percent.max(0.0) / 100.0;
        self.divide_under(QueueId::ROOT, partition);
    }

    pub(super) fn divide_under(&mut self, parent: QueueId, partition: PartitionId) {
        match self.settings.queue_mode.is_legacy {
            true => self.divide_by_kind(parent, partition, None),
            false => self.divide_by_vectors(parent, partition),
        }
    }

    /// In legacy mode a parent works out its own size again too, which tells after a refresh that went wrong.
    pub(super) fn divide_again(&mut self, top: QueueId, partition: PartitionId) {
        match self.queues[top].parent.filter(|_| self.settings.queue_mode.is_legacy && !self.queues[top].is_removed) {
            Some(parent) => self.divide_by_kind(parent, partition, Some(top)),
            None => self.divide_under(top, partition),
        }
    }

    #[inline]
    pub(crate) fn share(&self, queue: QueueId, partition: PartitionId) -> &Share {
        &self.queues[queue].settings.shares[partition]
    }
}

/// A fraction of a fraction. Nothing of NaN is nothing.
pub(crate) fn part_of(own: f32, of_parent: f32) -> f32 {
    if own > 0.0 { own * of_parent } else { 0.0 }
}

/// A child's amount as a fraction of its parent's. Under the dominant calculator, nothing of nothing is NaN.
fn fraction(scale: Scale, own: Resources, of_parent: Resources) -> f32 {
    let fraction = scale.divide(own, of_parent);
    if fraction.is_infinite() { 0.0 } else { fraction }
}
