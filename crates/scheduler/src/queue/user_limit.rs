//! How much one user may hold in a leaf.

use crate::calculator::{AsSet, Counting, by_calculator};
use crate::{App, PartitionId, QueueId, Resources, Scheduler};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LimitKind {
    /// Shared among the users that ask for containers.
    Active,
    /// The same, for requests that borrow a labelled node.
    Borrowing,
    /// Shared among all users; preemption inside a queue goes by it.
    Everyone,
}

/// A user limit with its arithmetic: the larger of the two parts, at most the ceiling, in whole minimum allocations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UserLimit {
    pub users: u32,
    /// The sum of their weights. Each user's own limit is its weight times `limit`.
    pub weights: f32,
    /// What those users hold and one more container, split evenly.
    pub even_part: Resources,
    /// `minimum-user-limit-percent` of the guarantee, or of the queue's use once that is more.
    pub minimum_part: Resources,
    /// The guarantee times `user-limit-factor`.
    pub ceiling: Resources,
    pub limit: Resources,
}

impl Scheduler {
    /// The limit on each user of a leaf, worked out afresh.
    pub fn user_limit(&self, leaf: QueueId, partition: PartitionId) -> UserLimit {
        self.work_out_user_limit::<AsSet>(leaf, partition, LimitKind::Active)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn work_out_user_limit<C: Counting>(
        &self,
        leaf: QueueId,
        partition: PartitionId,
        kind: LimitKind,
    ) -> UserLimit {
        let (calculator, step) = (C::calculator(self), self.settings.minimum_allocation);
        let (whole, scale) = (self.totals.partitions[partition], C::partition_scale(self, partition));
        let queue = &self.queues[leaf];
        let (holding, users) = (&queue.holdings[partition], &queue.leaf.users);

        let guarantee = scale.max(holding.guarantee, step);
        let consumed = calculator.scale_up(whole, users.usage[partition].ratio, step);
        let capacity = if scale.less(consumed, guarantee) { guarantee } else { consumed + step };
        let (shared, sharers) = match kind {
            LimitKind::Everyone => (capacity, users.present().len() as u32),
            _ => (users.usage[partition].by_sharers + step, users.sharers),
        };
        let counted = users.present().filter(|user| user.shares_limit || kind == LimitKind::Everyone);
        let weights =
            if queue.settings.admission.has_weights { counted.map(|it| it.weight).sum() } else { sharers as f32 };
        let even_part = calculator.split(shared, weights);
        let minimum_part = calculator.percent(capacity, queue.settings.minimum_user_limit_percent);

        let factor = queue.settings.user_limit_factor;
        let is_unlimited = factor == -1.0 || holding.guarantee == Resources::NONE;
        let ceiling = match kind {
            LimitKind::Borrowing => whole,
            _ if is_unlimited && self.settings.release.has_unlimited_users() => self.round_down::<C>(holding.maximum),
            _ => guarantee.scaled(factor),
        };
        let limit = calculator.round_up(scale.min(scale.max(even_part, minimum_part), ceiling), step);
        UserLimit { users: sharers, weights, even_part, minimum_part, ceiling, limit }
    }

    /// A leaf's user limit as it applies to the user of this app. A weight takes it past the ceiling, too.
    #[inline]
    pub fn weighted_limit(&self, app: &App, limit: Resources) -> Resources {
        self.weigh(limit, self.queues[app.queue].leaf.users.get(app.member).weight)
    }

    #[inline]
    pub fn weigh(&self, limit: Resources, weight: f32) -> Resources {
        match weight {
            1.0 => limit,
            weight => self.settings.calculator.scale_down(limit, weight, self.settings.minimum_allocation),
        }
    }

    /// The limit that Hadoop goes by. When it is computed matters, so every use that Hadoop makes of it comes here.
    #[inline]
    pub(crate) fn refresh_user_limit(&mut self, leaf: QueueId, partition: PartitionId, kind: LimitKind) -> Resources {
        let current = self.queues[leaf].leaf.users.current_limit(partition, kind);
        current.unwrap_or_else(|| by_calculator!(self.renew_user_limit(leaf, partition, kind)))
    }

    #[inline(never)]
    fn renew_user_limit<C: Counting>(&mut self, leaf: QueueId, partition: PartitionId, kind: LimitKind) -> Resources {
        let limit = self.work_out_user_limit::<C>(leaf, partition, kind).limit;
        self.queues[leaf].leaf.users.store_limit(partition, kind, limit);
        limit
    }
}
