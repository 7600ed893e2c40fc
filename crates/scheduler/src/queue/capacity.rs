//! What follows from a queue's size: the limit that a parent hands down, and how much of it is in use.

use super::LimitKind;
use crate::calculator::{AsSet, Counting};
use crate::{PartitionId, QueueId, Resources, Scheduler};

impl Scheduler {
    /// Recomputes all that depends on the settings or on the size of the cluster.
    pub(crate) fn resize_queues(&mut self) {
        for partition in self.partitions.ids() {
            self.divide_partition(partition);
        }
        self.hand_down_limit(QueueId::ROOT, self.totals.cluster);
        (self.changes, self.resizes) = (self.changes + 1, self.resizes + 1);
    }

    /// The same for a parent whose children have changed. No limit from further up reaches it then.
    pub(crate) fn resize_under(&mut self, parent: QueueId) {
        let reaches_up = !self.settings.queue_mode.is_legacy && !self.queues[parent].is_removed;
        let top = self.queues[parent].parent.filter(|_| reaches_up).unwrap_or(parent);
        self.partitions.ids().for_each(|partition| self.divide_again(top, partition));
        self.hand_down_limit(top, self.totals.cluster);
        (self.changes, self.resizes) = (self.changes + 1, self.resizes + 1);
    }

    /// Hadoop 3.3 leaves the limits of a new leaf's siblings as they are.
    pub(crate) fn size_newcomer(&mut self, leaf: QueueId, parent: QueueId) {
        self.partitions.ids().for_each(|partition| self.divide_under(parent, partition));
        self.resize_leaf(leaf, self.totals.cluster);
        self.queues[leaf].leaf.last_limit = self.totals.cluster;
        (self.changes, self.resizes) = (self.changes + 1, self.resizes + 1);
    }

    fn hand_down_limit(&mut self, id: QueueId, limit: Resources) {
        if self.queues[id].is_leaf() {
            return self.resize_leaf(id, limit);
        }
        let spare = self.spare_for_children::<AsSet>(id, PartitionId::DEFAULT, limit);
        for child in self.queues[id].children.clone() {
            self.hand_down_limit(child, self.child_limit::<AsSet>(child, PartitionId::DEFAULT, spare));
        }
    }

    /// What a parent can still give. Killable containers count as room, so that the search reaches a leaf that kills.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn spare_for_children<C: Counting>(
        &self,
        parent: QueueId,
        partition: PartitionId,
        limit: Resources,
    ) -> Resources {
        let holding = self.holding(parent, partition);
        let is_cut = self.settings.release.limits_child_by_its_maximum();
        let limit = if is_cut { limit } else { C::cluster_scale(self).min(limit, holding.maximum) };
        limit - holding.used + self.killable_credit(parent, partition)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn child_limit<C: Counting>(
        &self,
        child: QueueId,
        partition: PartitionId,
        spare: Resources,
    ) -> Resources {
        let holding = self.holding(child, partition);
        let mut limit = spare + holding.used;
        if self.settings.release.limits_child_by_its_maximum() {
            limit = C::cluster_scale(self).min(limit, self.round_down::<C>(holding.maximum));
        }
        self.round_down::<C>(limit)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn round_down<C: Counting>(&self, amount: Resources) -> Resources {
        C::calculator(self).round_down(amount, self.settings.minimum_allocation)
    }

    fn resize_leaf(&mut self, id: QueueId, limit: Resources) {
        self.queues[id].leaf.maximum_apps = self.maximum_apps(id);
        self.remember_limit::<AsSet>(id, limit);
        let calculator = self.settings.calculator;
        for (partition, &whole) in self.totals.partitions.entries() {
            self.queues[id].leaf.users.recount_ratio(partition, |used| calculator.ratio(used, whole));
        }
        self.activate_apps(id);
        self.queues[id].leaf.users.outdate_limits();
        for app in self.queues[id].active_apps().collect::<Vec<_>>() {
            if !self.queues[id].leaf.users.get(self.live_app(app).member).is_present {
                continue;
            }
            self.refresh_user_limit(id, PartitionId::DEFAULT, LimitKind::Active);
            self.live_app_mut(app).attempt.hears_headroom = true;
        }
    }

    /// Since Hadoop 3.4 a leaf's share of the apps is worked out only as it is sized. Until then it takes none.
    pub(super) fn maximum_apps_before_sizing(&self, id: QueueId) -> i32 {
        let (settings, capacity) = (&self.settings, self.holding(id, PartitionId::DEFAULT).capacity);
        match self.queues[id].settings.maximum_applications {
            Some(own) if own >= 0 => own,
            _ if settings.global_queue_maximum_applications > 0 => settings.global_queue_maximum_applications,
            _ if settings.release.shares_apps_by_any_label() => 0,
            _ => (settings.maximum_applications as f32 * capacity) as i32,
        }
    }

    fn maximum_apps(&self, id: QueueId) -> i32 {
        let queue = &self.queues[id];
        let (system, global) = (self.settings.maximum_applications, self.settings.global_queue_maximum_applications);
        let (mode, base) = (self.settings.queue_mode, if global > 0 { global.min(system) } else { system });
        let is_plain = !self.settings.release.shares_apps_by_any_label();
        match queue.settings.maximum_applications {
            Some(own) if own >= 0 => own,
            _ if is_plain && self.share(id, PartitionId::DEFAULT).is_absolute(mode) => {
                let base = if global > 0 { global } else { system };
                (base as f32 * queue.holdings[self.last_label_above(id)].capacity) as i32
            }
            _ if is_plain => queue.leaf.maximum_apps,
            _ if !mode.is_legacy && self.totals.cluster == Resources::NONE => base,
            _ if global > 0 && !self.share(id, PartitionId::DEFAULT).is_absolute(mode) => base,
            _ => {
                let written =
                    queue.holdings.iter().zip(queue.settings.shares.iter()).filter(|(_, share)| share.is_written);
                written.map(|(holding, _)| (base as f32 * holding.capacity) as i32).fold(-1, i32::max)
            }
        }
    }

    /// Hadoop 3.3 sets the limit of an absolute leaf once for each label of its parent, so the last stands.
    fn last_label_above(&self, leaf: QueueId) -> PartitionId {
        let parent = self.queues[leaf].parent.unwrap_or(leaf);
        let written = self.partitions.ids().filter(|&partition| self.share(parent, partition).is_written);
        written.max_by_key(|&partition| &self.partitions[partition].label).unwrap_or_default()
    }

    /// Use as a fraction of the guarantee, or of one minimum allocation if that is more.
    pub(crate) fn utilization(&self, queue: QueueId, partition: PartitionId) -> f32 {
        let fresh = || self.fraction_used(queue, partition, self.full_use(queue, partition));
        self.holding(queue, partition).stale_utilization.unwrap_or_else(fresh)
    }

    /// The use at which [`Self::utilization`] is 1.
    pub(super) fn full_use(&self, queue: QueueId, partition: PartitionId) -> Resources {
        let holding = self.holding(queue, partition);
        let mut guarantee = holding.guarantee;
        if self.settings.release.creates_ordinary_leaves() && holding.capacity == 0.0 {
            let of_template = self.template_capacity(queue, partition);
            guarantee = of_template.map_or(guarantee, |fraction| self.totals.partitions[partition].scaled(fraction));
        }
        self.partition_scale(partition).max(guarantee, self.settings.minimum_allocation)
    }

    /// Use as a fraction of the whole partition.
    pub(crate) fn absolute_utilization(&self, queue: QueueId, partition: PartitionId) -> f32 {
        self.fraction_used(queue, partition, self.totals.partitions[partition])
    }

    #[inline]
    fn fraction_used(&self, queue: QueueId, partition: PartitionId, of: Resources) -> f32 {
        if self.totals.partitions[partition] == Resources::NONE {
            return 0.0;
        }
        self.partition_scale(partition).divide(self.holding(queue, partition).used, of)
    }
}
