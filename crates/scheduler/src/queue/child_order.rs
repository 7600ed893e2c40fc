//! The order in which a parent offers a node to its children. It is kept up as use changes, not sorted per offer.

use std::cmp::Reverse;

use crate::calculator::{Counting, Scale};
use crate::settings::ChildOrder;
use crate::{Holding, KINDS, PartitionId, Queue, QueueId, Resources, Scheduler};

/// A child's sort key, packed so that one integer comparison orders two siblings.
///
/// From the top: four flags, 28 bits for its priority, and 32 each for its use, its tie-break and its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u128);

impl Rank {
    /// Hadoop passes over a child that wants nothing. Here it goes last, so that a search need not look at it.
    const WANTS_NOTHING: u128 = 1 << 127;
    const IS_SATISFIED: u32 = 124;
    const USE: u32 = 64;

    /// Appends a less significant criterion of `bits` bits.
    fn then(self, bits: u32, value: impl Into<u128>) -> Self {
        Self(self.0 << bits | value.into())
    }

    #[inline]
    fn with_use(self, used: f32) -> Self {
        let rest = self.0 & !(1 << Self::IS_SATISFIED | u128::from(u32::MAX) << Self::USE);
        // The bits of floats that are not negative sort as the floats do. Use is negative after a false refund.
        let used_bits = if used < 0.0 { !used.to_bits() } else { used.to_bits() | 1 << 31 };
        Self(rest | u128::from(used >= 1.0) << Self::IS_SATISFIED | u128::from(used_bits) << Self::USE)
    }

    #[inline]
    pub fn wants_anything(self) -> bool {
        self.0 & Self::WANTS_NOTHING == 0
    }

    #[inline]
    pub fn queue(self) -> QueueId {
        QueueId(self.0 as u32)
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

    fn rank(&self, queue: QueueId, partition: PartitionId) -> Rank {
        let holding = self.holding(queue, partition);
        let unguaranteed = holding.capacity == 0.0;
        let stale = holding.stale_utilization.filter(|_| !unguaranteed);
        let used = stale.unwrap_or_else(|| holding.ranked_use(self.partition_scale(partition)));
        Rank::default()
            .then(1, self.queues[queue].wants_nothing())
            .then(1, !self.queues[queue].settings.shares[partition].accessible)
            .then(1, unguaranteed)
            .then(1, false)
            .then(28, holding.priority_place)
            .then(32, 0_u32)
            .then(32, holding.tie_break)
            .then(32, queue.0)
            .with_use(used)
    }

    fn rank_basis(&self, queue: QueueId, partition: PartitionId) -> Resources {
        let whole = self.totals.partitions[partition];
        let is_of_whole = self.holding(queue, partition).capacity == 0.0 || whole == Resources::NONE;
        if is_of_whole { whole } else { self.full_use(queue, partition) }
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
        let mut priorities: Vec<_> = self.queues[parent]
            .children
            .iter()
            .map(|&child| (Reverse(self.priority_among_siblings(child)), child))
            .collect();
        crate::sort::by(&mut priorities, Ord::cmp);
        for (place, equals) in priorities.chunk_by(|a, b| a.0 == b.0).enumerate() {
            equals.iter().for_each(|&(_, child)| self.queues[child].holdings[partition].priority_place = place as u32);
        }
        let mut ranked = Vec::new();
        for (_, child) in priorities {
            self.queues[child].holdings[partition].rank_basis = self.rank_basis(child, partition);
            let rank = self.rank(child, partition);
            self.queues[child].holdings[partition].rank = rank;
            ranked.push(rank);
        }
        crate::sort::by(&mut ranked, Ord::cmp);
        self.queues[parent].holdings[partition].ranked_children = ranked;
    }

    /// Adds `amount` to what a leaf and every queue above it want.
    #[inline]
    pub(crate) fn add_demand(&mut self, leaf: QueueId, partition: PartitionId, amount: Resources) {
        let mut has_turned = false;
        self.book(leaf, partition, |holding| {
            has_turned |= (holding.pending.memory > 0) != (holding.pending.memory + amount.memory > 0);
            holding.pending += amount;
        });
        if has_turned {
            self.rerank_by_demand(leaf);
        }
    }

    #[inline(never)]
    fn rerank_by_demand(&mut self, mut id: QueueId) {
        while let Some(parent) = self.queues[id].parent {
            let queue = &self.queues[id];
            if !queue.is_removed && queue.wants_nothing() == queue.holdings[PartitionId::DEFAULT].rank.wants_anything()
            {
                for partition in self.partitions.ids() {
                    let rank = &mut self.queues[id].holdings[partition].rank;
                    let (old, new) = (*rank, Rank(rank.0 ^ Rank::WANTS_NOTHING));
                    *rank = new;
                    replace_in_order(&mut self.queues[parent].holdings[partition].ranked_children, old, new);
                }
            }
            id = parent;
        }
    }

    /// Adds `amount` to the use of a leaf and of every queue above it, and moves each to its new place.
    #[inline]
    pub(super) fn add_use<C: Counting>(&mut self, leaf: QueueId, partition: PartitionId, amount: Resources) {
        let scale = C::partition_scale(self, partition);
        let (mut next, mut moved) = (Some(leaf), None);
        while let Some(id) = next {
            let queue = &mut self.queues[id];
            let holding = &mut queue.holdings[partition];
            if let Some((old, new)) = moved {
                replace_in_order(&mut holding.ranked_children, old, new);
            }
            holding.used += amount;
            (holding.stale_utilization, holding.is_booked) = (None, true);
            next = queue.parent;
            moved = (next.is_some() && !queue.is_removed).then(|| {
                let rank = holding.rank.with_use(holding.ranked_use(scale));
                (std::mem::replace(&mut holding.rank, rank), rank)
            });
            debug_assert!(moved.is_none() || self.holding(id, partition).rank_basis == self.rank_basis(id, partition));
            debug_assert!(moved.is_none_or(|(_, rank)| rank == self.rank(id, partition)));
        }
    }
}

impl Holding {
    #[cfg_attr(for_speed, inline(always))]
    fn ranked_use(&self, scale: Scale) -> f32 {
        if self.rank_basis == Resources::NONE { 0.0 } else { scale.divide(self.used, self.rank_basis) }
    }
}

impl Queue {
    fn wants_nothing(&self) -> bool {
        self.holdings.iter().all(|holding| holding.pending.memory <= 0)
    }
}

/// Up to so many children, looking at each is quicker than bisecting.
const FEW_CHILDREN: usize = 16;

#[cfg_attr(for_speed, inline(always))]
fn replace_in_order(ranked: &mut [Rank], old: Rank, new: Rank) {
    if ranked.len() > FEW_CHILDREN {
        return replace_among_many(ranked, old, new);
    }
    let mut at = ranked.iter().position(|rank| rank.queue() == old.queue()).expect("the child is ranked");
    if new < old {
        while at > 0 && ranked[at - 1] > new {
            ranked[at] = ranked[at - 1];
            at -= 1;
        }
    } else {
        while at + 1 < ranked.len() && ranked[at + 1] < new {
            ranked[at] = ranked[at + 1];
            at += 1;
        }
    }
    ranked[at] = new;
}

#[inline(never)]
fn replace_among_many(ranked: &mut [Rank], old: Rank, new: Rank) {
    let [at, place] = [old, new].map(|sought| ranked.partition_point(|&rank| rank < sought));
    let to = place - usize::from(place > at);
    match to < at {
        true => ranked.copy_within(to..at, to + 1),
        false => ranked.copy_within(at + 1..to + 1, at),
    }
    ranked[to] = new;
}
