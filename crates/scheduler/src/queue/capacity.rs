//! From configured shares to amounts: guarantees, maxima and the limit that a parent hands down.

use super::LimitKind;
use crate::settings::Capacity;
use crate::{PartitionId, QueueId, Resources, Scheduler};

impl Scheduler {
    /// Recomputes all that depends on the settings or on the size of the cluster.
    pub(crate) fn resize_queues(&mut self) {
        for partition in self.partitions.ids() {
            self.resize(QueueId::ROOT, partition, 1.0, 1.0, 0.0);
        }
        self.hand_down_limit(QueueId::ROOT, self.totals.cluster);
        self.changes += 1;
    }

    /// Fractions are multiplied down the tree as `f32`, and only then applied to the partition.
    fn resize(&mut self, id: QueueId, partition: PartitionId, of_capacity: f32, of_maximum: f32, weights: f32) {
        let whole = self.totals.partitions[partition];
        let share = self.queues[id].settings.shares[partition];
        let holding = &mut self.queues[id].holdings[partition];
        let percent = match share.capacity {
            Capacity::Percent(percent) => percent,
            Capacity::Weight(weight) => {
                let weights = if id == QueueId::ROOT { weight } else { weights };
                holding.weighted_share = if weights > 1e-6 { weight / weights } else { holding.weighted_share };
                0.0
            }
        };
        let capacity = holding.weighted_share.max(percent / 100.0) * of_capacity;
        let maximum = share.maximum_percent / 100.0 * of_maximum;
        holding.capacity = capacity;
        (holding.guarantee, holding.maximum) = match id {
            QueueId::ROOT if capacity > 0.0 => (whole, whole),
            _ => (whole.scaled(capacity), whole.scaled(maximum)),
        };

        let children = self.queues[id].children.clone();
        let weight = |&child: &QueueId| match self.queues[child].settings.shares[partition].capacity {
            Capacity::Weight(weight) => weight,
            Capacity::Percent(_) => 0.0,
        };
        let weights = children.iter().map(weight).sum();
        for child in children {
            self.resize(child, partition, capacity, maximum, weights);
        }
        self.rank_children(id, partition);
    }

    fn hand_down_limit(&mut self, id: QueueId, limit: Resources) {
        if self.queues[id].is_leaf() {
            return self.resize_leaf(id, limit);
        }
        let spare = self.spare_for_children(id, PartitionId::DEFAULT, limit);
        for child in self.queues[id].children.clone() {
            self.hand_down_limit(child, self.child_limit(child, PartitionId::DEFAULT, spare));
        }
    }

    /// What a parent can still give. Killable containers count as room, so that the search reaches a leaf that kills.
    #[inline]
    pub(crate) fn spare_for_children(&self, parent: QueueId, partition: PartitionId, limit: Resources) -> Resources {
        let holding = self.holding(parent, partition);
        self.cluster_scale().min(limit, holding.maximum) - holding.used + self.killable_credit(parent, partition)
    }

    #[inline]
    pub(crate) fn child_limit(&self, child: QueueId, partition: PartitionId, spare: Resources) -> Resources {
        self.round_down(spare + self.holding(child, partition).used)
    }

    #[inline]
    pub(crate) fn round_down(&self, amount: Resources) -> Resources {
        self.settings.calculator.round_down(amount, self.settings.minimum_allocation)
    }

    fn resize_leaf(&mut self, id: QueueId, limit: Resources) {
        self.queues[id].leaf.maximum_apps = self.maximum_apps(id);
        self.remember_limit(id, limit);
        let calculator = self.settings.calculator;
        for (partition, &whole) in self.totals.partitions.entries() {
            self.queues[id].leaf.users.recount_ratio(partition, |used| calculator.ratio(used, whole));
        }
        self.activate_apps(id);
        self.queues[id].leaf.users.outdate_limits();
        for app in self.queues[id].active_apps().collect::<Vec<_>>() {
            self.refresh_user_limit(id, PartitionId::DEFAULT, LimitKind::Active);
            self.live_app_mut(app).attempt.hears_headroom = true;
        }
    }

    fn maximum_apps(&self, id: QueueId) -> i32 {
        let queue = &self.queues[id];
        let (system, global) = (self.settings.maximum_applications, self.settings.global_queue_maximum_applications);
        match queue.settings.maximum_applications {
            Some(own) if own >= 0 => own,
            _ if global > 0 => global.min(system),
            _ => queue.holdings.iter().map(|holding| (system as f32 * holding.capacity) as i32).fold(-1, i32::max),
        }
    }

    /// Use as a fraction of the guarantee, or of one minimum allocation if that is more.
    #[inline]
    pub(crate) fn utilization(&self, queue: QueueId, partition: PartitionId) -> f32 {
        let (holding, scale) = (self.holding(queue, partition), self.partition_scale(partition));
        self.fraction_used(queue, partition, scale.max(holding.guarantee, self.settings.minimum_allocation))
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
