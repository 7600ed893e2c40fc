//! What each app of a leaf should have, and which of them owe the others.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::preemption::Round;
use crate::preemption::selectors::AppDue;
use crate::queue::LimitKind;
use crate::settings::{AppOrder, IntraQueueOrder};
use crate::tie_order::{self, Heap};
use crate::{AppId, PartitionId, QueueId, Resources, Scheduler, UserId};

#[derive(Default)]
pub(in crate::preemption::selectors) struct LeafShares {
    /// The least deserving first.
    pub(super) apps: Vec<AppShare>,
    users: BTreeMap<UserId, UserShare>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct AppShare {
    pub app: AppId,
    user: UserId,
    priority: i32,
    /// Without its ApplicationMaster.
    used: Resources,
    master: Resources,
    pending: Resources,
    /// What earlier selectors have taken.
    taken: Resources,
    ideal: Resources,
    lacks: Resources,
    /// Whether some other app owes it anything.
    is_owed: bool,
    can_give: Resources,
    /// The part of `can_give` that some other app lacks and may have.
    pub owes: Resources,
}

/// `used` and `limit` leave out the user's ApplicationMasters.
#[derive(Clone, Copy, Default)]
struct UserShare {
    used: Resources,
    masters: Resources,
    limit: Resources,
    taken: Resources,
    ideal: Resources,
    has_given_surplus: bool,
}

impl LeafShares {
    /// The apps that owe or are owed, the most deserving first.
    pub(in crate::preemption::selectors) fn dues(&self) -> Vec<AppDue> {
        let parties = self.apps.iter().rev().filter(|app| app.is_owed || app.owes != Resources::NONE);
        parties.map(|app| AppDue { app: app.app, held: app.used - app.taken, due: app.ideal }).collect()
    }

    pub fn user_limit(&self, user: UserId) -> Option<Resources> {
        self.users.get(&user).map(|user| user.limit + user.masters)
    }
}

impl Scheduler {
    pub(in crate::preemption::selectors) fn share_leaf(
        &mut self,
        round: &Round,
        leaf: QueueId,
        partition: PartitionId,
    ) -> LeafShares {
        let queue = &self.queues[leaf];
        let activated = queue.active_apps().filter(|&app| self.live_app(app).attempt.is_active);
        let apps: Vec<AppId> = queue.held_back_apps().iter().copied().chain(activated).collect();
        if apps.len() < 2 {
            return LeafShares::default();
        }
        apps.iter().for_each(|&app| _ = self.rejoin_leaf(app));
        let limit = self.refresh_user_limit(leaf, partition, LimitKind::Everyone);
        let mut shares = self.list_shares(leaf, &apps, partition, limit);

        let (claim, target) = (&round.ledger.claims[partition][leaf], round.ledger.debts[partition][leaf].target);
        let pool = claim.used - target - shares.users.values().map(|user| user.masters).sum();
        self.hand_out_pool(round, &mut shares, partition, pool);

        let (scale, cap) =
            (self.cluster_scale(), claim.guarantee.scaled(self.settings.preemption.intra_queue.maximum_share));
        let cap = if scale.greater(cap, target) { cap - target } else { Resources::NONE };
        self.assess_offers(&mut shares.apps, scale.min(cap, round.budget));
        self.match_offers(&mut shares);
        shares
    }

    fn list_shares(&self, leaf: QueueId, apps: &[AppId], partition: PartitionId, limit: Resources) -> LeafShares {
        let mut shares = LeafShares::default();
        for app in apps.iter().map(|&app| self.live_app(app)) {
            let has_master = !app.attempt.awaits_master && app.master.partition == partition;
            let master = if has_master { app.master.size } else { Resources::NONE };
            let holding = app.attempt.holdings[partition];
            let (used, pending) = (holding.used - master, app.attempt.wanted(partition));
            shares.apps.push(AppShare {
                app: app.id,
                user: app.user,
                priority: app.priority,
                used,
                master,
                pending,
                ..AppShare::default()
            });

            let used = self.queues[leaf].leaf.users.get(app.member).holdings[partition].used;
            shares
                .users
                .insert(app.user, UserShare { used, limit: self.weighted_limit(app, limit), ..UserShare::default() });
        }
        for app in self.queues[leaf]
            .active_apps()
            .map(|app| self.live_app(app))
            .filter(|app| app.master.partition == partition)
        {
            let (user, size) = (shares.users.entry(app.user).or_default(), app.master.size);
            (user.used, user.limit, user.masters) = (user.used - size, user.limit - size, user.masters + size);
        }
        shares
    }

    /// By priority; or in a fair leaf, the lighter user first. That order is not consistent when users tie.
    fn by_merit(&self, users: &BTreeMap<UserId, UserShare>, a: AppShare, b: AppShare) -> Ordering {
        let is_fair = self.queues[self.live_app(a.app).queue].settings.app_order != AppOrder::Fifo;
        if !is_fair || self.settings.preemption.intra_queue.order == IntraQueueOrder::PriorityFirst {
            return b.priority.cmp(&a.priority).then(a.app.cmp(&b.app));
        }
        let (used_by_a, used_by_b) = (users[&a.user].used, users[&b.user].used);
        if a.user == b.user {
            self.place_of(a.app).cmp(&self.place_of(b.app))
        } else if used_by_a == used_by_b {
            a.app.cmp(&b.app)
        } else {
            self.cluster_scale().compare(used_by_a, used_by_b).then(Ordering::Greater)
        }
    }

    /// Gives each app in turn all that it holds and asks for, as far as the pool and its user's limit go.
    fn hand_out_pool(&self, round: &Round, shares: &mut LeafShares, partition: PartitionId, mut pool: Resources) {
        let scale = self.cluster_scale();
        let by_merit = |a, b| self.by_merit(&shares.users, a, b);
        let mut waiting = Heap::new();
        shares.apps.iter().for_each(|&app| waiting.push(app, by_merit));
        let mut apps: Vec<_> = std::iter::from_fn(|| waiting.pop(by_merit)).collect();

        let mut taken: BTreeMap<AppId, Resources> = BTreeMap::new();
        for victim in round.victims_by_app().map(|victim| victim.container) {
            let is_of_this_attempt = self.app(victim.id.app).is_some_and(|app| app.attempt.number == victim.id.attempt);
            if is_of_this_attempt && self.containers[victim.slot].asked_partition == partition {
                *taken.entry(victim.id.app).or_default() += victim.size;
            }
        }
        for app in &mut apps {
            if !scale.is_positive(pool)
                || self.settings.preemption.intra_queue.conservative_dominant && self.settings.is_any_exhausted(pool)
            {
                break;
            }
            let user = shares.users.entry(app.user).or_default();
            app.taken = taken.get(&app.app).copied().unwrap_or_default();
            user.taken += app.taken;
            if scale.less(user.ideal, user.limit) {
                let kept = app.used - app.taken;
                app.ideal = scale.min(pool, scale.min(kept + app.pending, user.limit - user.ideal));
                app.lacks = if scale.greater(app.ideal, kept) { app.ideal - kept } else { Resources::NONE };
                user.ideal += app.ideal;
                pool = (pool - app.ideal).floored();
            }
        }
        shares.apps = tie_order::tree_order(&apps, |a, b| self.by_merit(&shares.users, b, a));
    }

    fn assess_offers(&self, apps: &mut [AppShare], mut cap: Resources) {
        let scale = self.cluster_scale();
        let margin = match self.settings.preemption.intra_queue.order {
            IntraQueueOrder::UserLimitFirst => self.settings.minimum_allocation,
            IntraQueueOrder::PriorityFirst => Resources::NONE,
        };
        for app in apps {
            if scale.is_positive(cap) && scale.is_positive(app.used + app.master) {
                app.can_give =
                    scale.min(scale.max((app.used - app.ideal - app.taken - margin).floored(), Resources::NONE), cap);
                cap = (cap - app.can_give).floored();
            }
        }
    }

    /// Matches what the most deserving apps lack with what the least deserving can give.
    fn match_offers(&self, shares: &mut LeafShares) {
        let scale = self.cluster_scale();
        let givers: Vec<usize> =
            (0..shares.apps.len()).filter(|&at| scale.is_positive(shares.apps[at].can_give)).collect();
        for taker in (0..shares.apps.len()).rev() {
            if !scale.is_positive(shares.apps[taker].lacks) {
                continue;
            }
            for &giver in &givers {
                let (to, from) = (shares.apps[taker], shares.apps[giver]);
                let amount = self.transfer(&to, &from, shares.users.entry(from.user).or_default());
                shares.apps[taker].lacks -= amount;
                shares.apps[taker].is_owed |= amount != Resources::NONE;
                shares.apps[giver].owes += amount;
            }
        }
    }

    /// How much one app takes from another, whose user is `giver`.
    fn transfer(&self, to: &AppShare, from: &AppShare, giver: &mut UserShare) -> Resources {
        let scale = self.cluster_scale();
        let (is_same_user, is_over_limit) = (to.user == from.user, scale.greater(giver.used, giver.limit));
        let may_take = match is_same_user {
            true => from.priority < to.priority,
            false => is_over_limit || self.settings.preemption.intra_queue.order == IntraQueueOrder::PriorityFirst,
        };
        if !may_take || !scale.greater(from.can_give, from.owes) || to.lacks == Resources::NONE {
            return Resources::NONE;
        }
        let mut available = from.can_give - from.owes;
        if !is_same_user && from.priority == to.priority && is_over_limit {
            // Between equals, a user gives only what it has above its limit.
            let surplus =
                if giver.has_given_surplus { Resources::NONE } else { giver.used - giver.taken - giver.limit };
            if scale.less(surplus, available) {
                (available, giver.has_given_surplus) = (surplus, true);
            }
        }
        if scale.is_positive(available) { scale.min(to.lacks, available) } else { Resources::NONE }
    }
}
