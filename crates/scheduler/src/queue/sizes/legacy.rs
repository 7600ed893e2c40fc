//! Legacy queue mode, in which a queue has a percentage, a weight or absolute amounts.

use super::part_of;
use crate::settings::Capacity;
use crate::{PartitionId, QueueId, Resources, Scheduler};

impl Scheduler {
    /// Sizes all below a parent, or `only` one child and all below that.
    ///
    /// Fractions are multiplied down the tree as `f32`, and only then applied to the partition.
    pub(super) fn divide_by_kind(&mut self, parent: QueueId, partition: PartitionId, only: Option<QueueId>) {
        let (children, whole) = (self.queues[parent].children.clone(), self.totals.partitions[partition]);
        let shares = || children.iter().map(|&child| self.share(child, partition));
        let weights: f32 = shares().filter_map(|share| share.weight()).sum();
        let asked: Resources = shares().map(|share| share.absolute).sum();
        let above = self.holding(parent, partition);
        let (guarantee, maximum) = (above.guarantee, above.maximum);
        let (of_capacity, of_maximum) = (above.capacity, above.maximum_fraction);
        let has_no_nodes = parent == QueueId::ROOT && whole == Resources::NONE;
        let is_short = !has_no_nodes && self.cluster_scale().less(guarantee, asked);
        let ceiling = Some(self.share(parent, partition).absolute_maximum).filter(|&it| it != Resources::NONE);
        // Before, a parent without an absolute maximum handed down its own parent's maximum.
        let is_own = self.settings.release.sizes_own_amounts();
        let above = self.queues[parent].parent.filter(|_| !is_own).map(|above| self.holding(above, partition).maximum);
        let ceiling = ceiling.filter(|_| is_own || parent != QueueId::ROOT).or(above).unwrap_or(maximum);

        for &child in children.iter().filter(|&&child| only.is_none_or(|only| only == child)) {
            let share = *self.share(child, partition);
            let mut weighted_share = self.holding(child, partition).weighted_share;
            if weights > 1e-6 && only.is_none() {
                weighted_share = share.weight().map_or(0.0, |weight| weight / weights);
            }
            let mut part = share.fraction();
            let (amounts, fractions);
            if !is_own && !self.share(parent, partition).is_written {
                (amounts, fractions) = Default::default();
            } else if !is_own && self.queues[child].is_managed_leaf() {
                // It keeps the fractions that it was given.
                let holding = self.holding(child, partition);
                fractions = (holding.capacity, holding.maximum_fraction);
                amounts = (whole.scaled(fractions.0), whole.scaled(fractions.1));
            } else if share.capacity == Capacity::Absolute {
                let least = if is_short { scale_to_fit(share.absolute, asked, guarantee) } else { share.absolute };
                let most = match share.absolute_maximum {
                    Resources::NONE => ceiling,
                    own => self.partition_scale(partition).min(own, ceiling),
                };
                let fraction = |own, of_parent| match is_own {
                    true => super::fraction(self.cluster_scale(), own, of_parent),
                    false => self.cluster_scale().divide(own, of_parent),
                };
                (amounts, part) = ((least, most), fraction(least, guarantee));
                fractions = (part * of_capacity, fraction(most, maximum) * of_maximum);
            } else {
                let own = weighted_share.max(part);
                fractions = (part_of(own, of_capacity), part_of(share.maximum_percent / 100.0, of_maximum));
                amounts = (whole.scaled(if share.is_written { fractions.0 } else { 0.0 }), whole.scaled(fractions.1));
            }
            let holding = &mut self.queues[child].holdings[partition];
            (holding.guarantee, holding.maximum) = amounts;
            (holding.capacity, holding.part, holding.weighted_share) = (fractions.0, part, weighted_share);
            (holding.maximum_fraction, holding.stale_utilization) = (fractions.1, None);
            self.divide_by_kind(child, partition, None);
        }
        self.rank_children(parent, partition);
    }
}

/// Scales each resource by what there is over what the siblings ask for, which for some may be more than one.
fn scale_to_fit(own: Resources, asked: Resources, there: Resources) -> Resources {
    Resources::from_fn(|kind| match asked.amounts()[kind] {
        0 => 0,
        asked => (own.amounts()[kind] as f32 * (there.amounts()[kind] as f32 / asked as f32)) as i64,
    })
}
