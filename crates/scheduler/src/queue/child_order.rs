//! The order in which a parent offers a node to its children. It is kept up as use changes, not sorted per offer.

use std::cmp::Reverse;

use crate::settings::ChildOrder;
use crate::{KINDS, PartitionId, QueueId, Resources, Scheduler};

/// A child's sort key, packed so that one integer comparison orders two siblings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u128);

impl Rank {
    /// Appends a less significant criterion of `bits` bits.
    #[inline]
    fn then(self, bits: u32, value: impl Into<u128>) -> Self {
        Self(self.0 << bits | value.into())
    }
}

impl Scheduler {
    /// A queue's priority, if its parent heeds it.
    #[inline]
    pub(crate) fn priority_among_siblings(&self, queue: QueueId) -> i32 {
        match self.queues[queue].parent.map(|parent| self.queues[parent].settings.child_order) {
            Some(ChildOrder::PriorityUtilization) => self.queues[queue].settings.priority,
            _ => 0,
        }
    }

    #[inline]
    fn rank(&self, queue: QueueId, partition: PartitionId) -> Rank {
        let capacity = self.holding(queue, partition).capacity;
        let unguaranteed = capacity == 0.0;
        let used =
            if unguaranteed { self.absolute_utilization(queue, partition) } else { self.utilization(queue, partition) };
        // The bits of floats that are not negative sort as the floats do. Use is negative after a false refund.
        let used_bits = if used < 0.0 { !used.to_bits() } else { used.abs().to_bits() | 1 << 31 };
        Rank::default()
            .then(1, !self.queues[queue].settings.shares[partition].accessible)
            .then(1, unguaranteed)
            .then(1, used >= 1.0)
            .then(32, i32::MAX.abs_diff(self.priority_among_siblings(queue)))
            .then(32, used_bits)
            .then(32, self.holding(queue, partition).tie_break)
    }

    /// Absolute amounts count as written, and come before any fraction. In 3.3 they count only against each other.
    fn size_in_a_tie(&self, queue: QueueId, partition: PartitionId, by_amounts: bool) -> ([i64; KINDS], u32) {
        let absolute = if by_amounts { self.share(queue, partition).absolute } else { Resources::NONE };
        let fraction = if absolute == Resources::NONE { self.holding(queue, partition).capacity } else { 0.0 };
        // The sign and the bits of a NaN depend on the processor.
        (absolute.amounts(), if fraction.is_nan() { u32::MAX } else { fraction.abs().to_bits() })
    }

    pub(crate) fn rank_children(&mut self, parent: QueueId, partition: PartitionId) {
        let mut by_size = self.queues[parent].children.clone();
        let by_amounts = self.settings.release.sizes_own_amounts()
            || by_size.iter().all(|&child| self.share(child, partition).fraction() == 0.0);
        crate::sort::by_key(&mut by_size, |&child| Reverse(self.size_in_a_tie(child, partition, by_amounts)));
        for (place, child) in by_size.into_iter().enumerate() {
            self.queues[child].holdings[partition].tie_break = place as u32;
        }
        let mut ranked: Vec<_> =
            self.queues[parent].children.iter().map(|&child| (self.rank(child, partition), child)).collect();
        crate::sort::by(&mut ranked, Ord::cmp);
        for &(rank, child) in &ranked {
            self.queues[child].holdings[partition].rank = rank;
        }
        self.queues[parent].holdings[partition].ranked_children = ranked;
    }

    /// Moves a child whose use has changed to its new place.
    #[inline]
    pub(super) fn rerank(&mut self, parent: QueueId, child: QueueId, partition: PartitionId) {
        let rank = self.rank(child, partition);
        let old = std::mem::replace(&mut self.queues[child].holdings[partition].rank, rank);
        let ranked = &mut self.queues[parent].holdings[partition].ranked_children;
        let mut at = ranked.partition_point(|&(rank, _)| rank < old);
        while at > 0 && ranked[at - 1].0 > rank {
            ranked[at] = ranked[at - 1];
            at -= 1;
        }
        while at + 1 < ranked.len() && ranked[at + 1].0 < rank {
            ranked[at] = ranked[at + 1];
            at += 1;
        }
        ranked[at] = (rank, child);
    }
}
