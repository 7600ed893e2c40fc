//! Legacy queue creation: each leaf has its template's whole guarantee or none, while the parent's lasts.

use std::sync::Arc;

use crate::settings::{Capacity, CreationKind, Share};
use crate::{PartitionId, QueueId, Resources, Scheduler};

impl Scheduler {
    /// Whether a queue creates its leaves in the legacy way.
    pub fn is_managed_parent(&self, queue: QueueId) -> bool {
        self.creation(queue).is_some_and(|creation| creation.kind != CreationKind::Flexible)
    }

    /// By how much of a partition the leaves' guarantees may top their parent's.
    fn slack(&self) -> f32 {
        if self.settings.release.creates_ordinary_leaves() { 0.0001 } else { 0.001 }
    }

    fn template(&self, parent: QueueId, partition: PartitionId) -> Share {
        let blueprint = self.creation(parent).and_then(|creation| creation.blueprint("", true));
        blueprint.map_or(Share::NONE, |blueprint| blueprint.shares[partition])
    }

    /// The template's guarantee and maximum, as fractions of the partition.
    fn template_fractions(&self, parent: QueueId, partition: PartitionId) -> (f32, f32) {
        let ((capacity, maximum), holding) = (self.template_parts(parent, partition), self.holding(parent, partition));
        (capacity * holding.capacity, maximum * holding.maximum_fraction)
    }

    /// The same as fractions of the parent's.
    fn template_parts(&self, parent: QueueId, partition: PartitionId) -> (f32, f32) {
        let (own, above) = (self.template(parent, partition), self.share(parent, partition));
        match above.is_absolute(self.settings.queue_mode) {
            true => {
                let (scale, ceiling) = (self.cluster_scale(), above.absolute_maximum);
                let most = if own.absolute_maximum == Resources::NONE {
                    ceiling
                } else {
                    scale.min(own.absolute_maximum, ceiling)
                };
                (scale.divide(own.absolute, above.absolute), scale.divide(most, ceiling))
            }
            false => (own.fraction(), own.maximum_percent / 100.0),
        }
    }

    /// The fraction of the partition that a legacy parent's leaf has while it is entitled.
    pub(crate) fn template_capacity(&self, leaf: QueueId, partition: PartitionId) -> Option<f32> {
        let parent = self.queues[leaf].parent.filter(|_| self.queues[leaf].is_managed_leaf())?;
        Some(self.template_fractions(parent, partition).0)
    }

    /// The first leaf always fits, since Hadoop has not sized the template by then.
    pub(super) fn has_room_for(&self, parent: QueueId) -> bool {
        let (children, partition) = (&self.queues[parent].children, PartitionId::DEFAULT);
        let taken: f32 = children.iter().map(|&child| self.holding(child, partition).capacity).sum();
        // A parent that has nothing may have a share of NaN, which nothing exceeds.
        let exceeds = self.template_fractions(parent, partition).0 + taken > self.holding(parent, partition).capacity;
        children.is_empty() || !exceeds
    }

    pub(super) fn entitle_newcomer(&mut self, leaf: QueueId, parent: QueueId) {
        for partition in self.partitions.ids() {
            let (each, holding) = (self.template_fractions(parent, partition).0, self.holding(parent, partition));
            if holding.capacity - holding.entitled_below + self.slack() >= each {
                self.queues[leaf].holdings[partition].is_entitled = true;
                self.queues[parent].holdings[partition].entitled_below += each;
            } else {
                self.change_share(leaf, partition, withhold);
            }
        }
    }

    fn change_share(&mut self, leaf: QueueId, partition: PartitionId, change: impl FnOnce(&mut Share)) {
        change(&mut Arc::make_mut(&mut self.queues[leaf].settings).shares[partition]);
    }

    fn created_children(&self, parent: QueueId) -> Vec<QueueId> {
        self.queues[parent].children.iter().copied().filter(|&child| self.queues[child].created.is_some()).collect()
    }

    /// A refresh takes every leaf's guarantee, and hands them out again to those with apps.
    pub(crate) fn entitle_afresh(&mut self) {
        for parent in self.subtree(QueueId::ROOT) {
            if !self.is_managed_parent(parent) || self.created_children(parent).is_empty() {
                continue;
            }
            for partition in self.partitions.ids() {
                self.queues[parent].holdings[partition].entitled_below = 0.0;
                let most = Share::of(Capacity::Percent(self.template_parts(parent, partition).1 * 100.0)).vector;
                for leaf in self.created_children(parent) {
                    self.queues[leaf].holdings[partition].is_entitled = false;
                    self.change_share(leaf, partition, |share| {
                        share.vector = share.vector.and(Share::of(Capacity::Percent(0.0)).vector);
                        share.maximum_vector = most;
                        if let Capacity::Percent(percent) = &mut share.capacity {
                            *percent = 0.0;
                        }
                    });
                }
                self.divide_partition(partition);
                // This comes before the queues are sized, when only percentages and legacy mode's weights count.
                let is_legacy = self.settings.queue_mode.is_legacy;
                let is_known = |share: &Share| share.fraction() > 0.0 || is_legacy && share.weight().is_some();
                if self.ancestry(parent).all(|it| it == QueueId::ROOT || is_known(self.share(it, partition))) {
                    self.move_entitlements(parent, partition);
                }
            }
        }
    }

    /// A round of `QueueManagementDynamicEditPolicy`.
    pub(super) fn manage_queues(&mut self) {
        for parent in self.subtree(QueueId::ROOT) {
            if self.creation(parent).is_some_and(|it| it.kind == CreationKind::Legacy { must_fit: false }) {
                self.partitions.ids().for_each(|partition| self.move_entitlements(parent, partition));
            }
        }
    }

    /// Empty leaves lose their guarantee, and the leaves with the oldest apps get one.
    fn move_entitlements(&mut self, parent: QueueId, partition: PartitionId) {
        let (leaves, each) = (self.created_children(parent), self.template_fractions(parent, partition).0);
        let is_entitled = |leaf: QueueId| self.holding(leaf, partition).is_entitled;
        let idle: Vec<_> =
            leaves.iter().copied().filter(|&it| is_entitled(it) && self.queues[it].app_count() == 0).collect();
        let oldest_app = |&leaf: &QueueId| {
            let apps = self.queues[leaf].active_apps().chain(self.queues[leaf].held_back_apps().iter().copied());
            Some((apps.map(|app| self.live_app(app).submitted).min()?, leaf))
        };
        let mut waiting: Vec<_> = leaves.iter().filter(|&&leaf| !is_entitled(leaf)).filter_map(oldest_app).collect();
        crate::sort::by(&mut waiting, Ord::cmp);
        let (holding, freed) = (self.holding(parent, partition), idle.iter().map(|_| each).sum::<f32>());
        let spare = holding.capacity - holding.entitled_below + freed + self.slack();
        waiting.truncate(if each > 0.0 { (spare / each) as usize } else { 0 });

        if !idle.is_empty() || !waiting.is_empty() {
            idle.into_iter().for_each(|leaf| self.entitle(leaf, parent, partition, false));
            waiting.into_iter().for_each(|(_, leaf)| self.entitle(leaf, parent, partition, true));
            self.rank_children(parent, partition);
            (self.changes, self.resizes) = (self.changes + 1, self.resizes + 1);
        }
    }

    /// Since Hadoop 3.4 only the leaf's amounts change, and no limit that follows from them. Its maximum goes with its
    /// guarantee, until the queues are next sized.
    fn entitle(&mut self, leaf: QueueId, parent: QueueId, partition: PartitionId, is_entitled: bool) {
        let (template, fractions) = (self.template(parent, partition), self.template_fractions(parent, partition));
        self.queues[parent].holdings[partition].entitled_below += if is_entitled { fractions.0 } else { -fractions.0 };
        let share = &mut Arc::make_mut(&mut self.queues[leaf].settings).shares[partition];
        *share = Share { absolute: share.absolute, ..template };
        if !is_entitled {
            withhold(share);
        }
        let (whole, utilization) = (self.totals.partitions[partition], self.utilization(leaf, partition));
        let (capacity, maximum) = if is_entitled { fractions } else { (0.0, 0.0) };
        let is_absolute = template.is_absolute(self.settings.queue_mode) && capacity > 0.0;
        let holding = &mut self.queues[leaf].holdings[partition];
        holding.guarantee = if is_absolute { template.absolute } else { whole.scaled(capacity) };
        (holding.capacity, holding.maximum) = (capacity, whole.scaled(maximum));
        (holding.is_entitled, holding.stale_utilization) = (is_entitled, Some(utilization));
        if self.settings.release.creates_ordinary_leaves() {
            (holding.maximum, holding.stale_utilization) = (whole.scaled(fractions.1), None);
            self.activate_apps(leaf);
        }
    }
}

/// Outside legacy mode, a leaf keeps its vector, and gets nothing only if that does not fit.
fn withhold(share: &mut Share) {
    share.absolute = Resources::NONE;
    if let Capacity::Percent(percent) = &mut share.capacity {
        *percent = 0.0;
    }
}
