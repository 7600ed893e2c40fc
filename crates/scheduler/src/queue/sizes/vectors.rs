//! Outside legacy mode, each resource is divided by itself: absolute amounts first, then percentages, then weights.

use crate::resources::KINDS;
use crate::settings::{Basis, Part};
use crate::{PartitionId, QueueId, Resources, Scheduler};

/// A child that takes part in a division, and what it has come to so far.
struct Taker {
    queue: QueueId,
    parts: [Part; KINDS],
    maximum_parts: Option<[Part; KINDS]>,
    guarantee: [i64; KINDS],
    maximum: [i64; KINDS],
}

/// One resource: how much the partition has, and the parent's guarantee and maximum.
#[derive(Clone, Copy)]
struct Stock {
    whole: f64,
    guarantee: f64,
    maximum: f64,
    /// A legacy creating parent gives a child all that it asks for, or nothing.
    is_managed: bool,
}

impl Scheduler {
    /// Sizes all below a parent. A child without a guarantee keeps whatever size it had.
    pub(super) fn divide_by_vectors(&mut self, parent: QueueId, partition: PartitionId) {
        let (children, whole) = (self.queues[parent].children.clone(), self.totals.partitions[partition]);
        let above = self.holding(parent, partition);
        let (guarantee, maximum, of_capacity) = (above.guarantee, above.maximum, above.capacity);
        let (of_maximum, is_managed) = (above.maximum_fraction, self.is_managed_parent(parent));
        let taker = |&queue: &QueueId| {
            let share = self.share(queue, partition);
            let (parts, maximum_parts) = (share.vector?, share.maximum_vector);
            Some(Taker { queue, parts, maximum_parts, guarantee: [0; KINDS], maximum: [0; KINDS] })
        };
        let mut takers: Vec<Taker> = children.iter().filter_map(taker).collect();
        let own = self.share(parent, partition);
        let scales_down = own.vector.is_some() && !is_managed;
        if own.is_written {
            for kind in 0..2 + self.settings.custom_resources.len() {
                let [whole, guarantee, maximum] = [whole, guarantee, maximum].map(|all| all.amounts()[kind] as f64);
                Stock { whole, guarantee, maximum, is_managed }.divide(kind, &mut takers, scales_down);
            }
            // Leaves that are entitled to a template's amounts hold one guarantee in common, so the last one's stands.
            let mut common = None;
            for taker in takers.iter().rev() {
                let is_absolute = self.share(taker.queue, partition).is_absolute(self.settings.queue_mode);
                let holding = &mut self.queues[taker.queue].holdings[partition];
                holding.guarantee = Resources::from_fn(|kind| taker.guarantee[kind]);
                if is_absolute && holding.is_entitled {
                    holding.guarantee = *common.get_or_insert(holding.guarantee);
                }
                holding.maximum = Resources::from_fn(|kind| taker.maximum[kind]);
            }
        }
        for &child in &children {
            let share = self.share(child, partition);
            let has_amounts = share.vector.iter().flatten().any(|part| part.basis == Basis::Absolute);
            let fraction = match share.is_written && (has_amounts || !self.settings.queue_mode.was_legacy) {
                true => {
                    let own = self.holding(child, partition).guarantee;
                    super::fraction(self.partition_scale(partition), own, guarantee)
                }
                false => share.fraction(),
            };
            self.queues[child].holdings[partition].capacity =
                if share.is_written { fraction * of_capacity } else { 0.0 };
            let most =
                super::fraction(self.partition_scale(partition), self.holding(child, partition).maximum, maximum);
            let holding = &mut self.queues[child].holdings[partition];
            (holding.part, holding.maximum_fraction, holding.stale_utilization) = (fraction, most * of_maximum, None);
            self.divide_by_vectors(child, partition);
        }
        self.rank_children(parent, partition);
    }
}

impl Stock {
    /// A parent that has nothing makes every figure NaN, which ends as 0.
    fn divide(self, kind: usize, takers: &mut [Taker], scales_down: bool) {
        let values = |basis| {
            takers
                .iter()
                .map(move |it| it.parts[kind])
                .filter(move |it| it.basis == basis)
                .map(|it| f64::from(it.value))
        };
        let weights: f64 = values(Basis::Weight).sum();
        let asked: f64 = values(Basis::Absolute).map(f64::floor).sum();
        let is_short = scales_down && self.guarantee < asked;
        let fit = if is_short { f64::from(self.guarantee as f32 / asked as f32) } else { 1.0 };
        let mut left = self.guarantee;
        for basis in [Basis::Absolute, Basis::Percent, Basis::Weight] {
            let (on_offer, rest) = (left, left / self.guarantee);
            let of_whole = self.guarantee / self.whole * rest;
            for taker in takers.iter_mut().filter(|taker| taker.parts[kind].basis == basis) {
                let value = f64::from(taker.parts[kind].value);
                let wanted = match basis {
                    Basis::Absolute => (fit * rest * value).floor(),
                    Basis::Percent => (self.whole * (of_whole * value / 100.0)).floor(),
                    Basis::Weight if value / weights == 1.0 => round(on_offer),
                    Basis::Weight => round(self.whole * (of_whole * (value / weights))),
                };
                let most = self.maximum_of(taker.maximum_parts.map(|parts| parts[kind]));
                let wanted = if kind > 0 && taker.guarantee[0] == 0 { 0.0 } else { wanted };
                let wanted = if self.is_managed && wanted.min(most) > left { 0.0 } else { wanted };
                let least = [most, left].into_iter().fold(wanted, |it, bound| if it > bound { bound } else { it });
                (taker.guarantee[kind], taker.maximum[kind]) = (least as i64, most as i64);
                left -= least;
            }
        }
    }

    /// A maximum that comes to nothing is no maximum, but one of NaN ends as 0.
    fn maximum_of(self, part: Option<Part>) -> f64 {
        let own = match part {
            Some(Part { value, basis: Basis::Percent }) => {
                self.whole * (self.maximum / self.whole * f64::from(value) / 100.0)
            }
            Some(Part { value, .. }) => f64::from(value),
            None => 0.0,
        };
        if own.floor() == 0.0 || own > self.maximum { self.maximum } else { own.floor() }
    }
}

/// Halves go up, and NaN is 0.
fn round(amount: f64) -> f64 {
    (amount + 0.5).floor() as i64 as f64
}
