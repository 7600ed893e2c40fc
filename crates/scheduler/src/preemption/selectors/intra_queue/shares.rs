//! What each app of a leaf should have, and which of them owe the others.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use crate::preemption::Round;
use crate::preemption::selectors::AppDue;
use crate::queue::LimitKind;
use crate::settings::{AppOrder, IntraQueueOrder};
use crate::tie_order::{self, Heap};
use crate::{App, AppId, Attempt, PartitionId, QueueId, Resources, Scheduler, UserId};

#[derive(Default)]
pub(in crate::preemption::selectors) struct LeafShares {
    /// The least deserving first.
    pub(super) apps: Vec<AppShare>,
    users: Vec<UserShare>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct AppShare {
    pub app: AppId,
    /// Its user's position in `users`.
    user: usize,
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
    id: UserId,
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
        self.users.iter().find(|it| it.id == user).map(|user| user.limit + user.masters)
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
        // Under size-based weight, an app can be served although it is held back or parked.
        let is_held_back = |attempt: &Attempt| !attempt.is_active && !attempt.is_parked;
        let served = queue.active_apps().filter(|&app| !is_held_back(&self.live_app(app).attempt));
        let apps: Vec<AppId> = queue.held_back_apps().iter().copied().chain(served).collect();
        if apps.len() < 2 {
            return LeafShares::default();
        }
        apps.iter().for_each(|&app| _ = self.rejoin_leaf(app));
        let limit = self.refresh_user_limit(leaf, partition, LimitKind::Everyone);
        let mut shares = self.list_shares(leaf, &apps, partition, limit);

        let (claim, target) = (&round.ledger.claims[partition][leaf], round.ledger.debts[partition][leaf].target);
        let pool = claim.used - target - shares.users.iter().map(|user| user.masters).sum();
        self.hand_out_pool(round, &mut shares, (leaf, partition), pool);

        let (scale, cap) =
            (self.cluster_scale(), claim.guarantee.scaled(self.settings.preemption.intra_queue.maximum_share));
        let cap = if scale.greater(cap, target) { cap - target } else { Resources::NONE };
        self.assess_offers(&mut shares.apps, scale.min(cap, round.budget));
        self.match_offers(&mut shares);
        shares
    }

    fn list_shares(&self, leaf: QueueId, apps: &[AppId], partition: PartitionId, limit: Resources) -> LeafShares {
        let mut shares = LeafShares { apps: Vec::with_capacity(apps.len()), users: Vec::new() };
        let (users, mut positions) = (&self.queues[leaf].leaf.users, BTreeMap::new());
        let mut position = |app: &App, listed: &mut Vec<UserShare>, is_counted: bool| {
            *positions.entry(app.user).or_insert_with(|| {
                let mut share = UserShare { id: app.user, ..UserShare::default() };
                if is_counted {
                    share.used = users.get(app.member).holdings[partition].used;
                    share.limit = self.weighted_limit(app, limit);
                }
                listed.push(share);
                listed.len() - 1
            })
        };
        for app in apps.iter().map(|&app| self.live_app(app)) {
            let has_master = !app.attempt.awaits_master && app.master.partition == partition;
            let master = if has_master { app.master.size } else { Resources::NONE };
            shares.apps.push(AppShare {
                app: app.id,
                user: position(app, &mut shares.users, true),
                priority: app.priority,
                used: app.attempt.holdings[partition].used - master,
                master,
                pending: app.attempt.wanted(partition),
                ..AppShare::default()
            });
        }
        let served = self.queues[leaf].active_apps().map(|app| self.live_app(app));
        for app in served.filter(|app| app.master.partition == partition) {
            let position = position(app, &mut shares.users, false);
            let (user, size) = (&mut shares.users[position], app.master.size);
            (user.used, user.limit, user.masters) = (user.used - size, user.limit - size, user.masters + size);
        }
        shares
    }

    /// The positions of the apps in the order in which they are served, and in that in which they pay.
    ///
    /// That is by priority; or in a fair leaf, the lighter user first, which is not consistent when users tie.
    fn by_merit(&self, leaf: QueueId, LeafShares { apps, users }: &LeafShares) -> (Vec<usize>, Vec<usize>) {
        let by_user = self.queues[leaf].settings.app_order != AppOrder::Fifo
            && self.settings.preemption.intra_queue.order != IntraQueueOrder::PriorityFirst;
        let mut listed: Vec<usize> = (0..apps.len()).collect();
        if !by_user {
            listed.sort_unstable_by_key(|&at| (Reverse(apps[at].priority), apps[at].app));
            let reversed = listed.iter().rev().copied().collect();
            return (listed, reversed);
        }
        let places: Vec<_> = apps.iter().map(|app| self.place_of(app.app)).collect();
        let compare = |a: usize, b: usize| {
            let (used_by_a, used_by_b) = (users[apps[a].user].used, users[apps[b].user].used);
            if apps[a].user == apps[b].user {
                places[a].cmp(&places[b])
            } else if used_by_a == used_by_b {
                apps[a].app.cmp(&apps[b].app)
            } else {
                self.cluster_scale().compare(used_by_a, used_by_b).then(Ordering::Greater)
            }
        };
        let mut waiting = Heap::new();
        listed.drain(..).for_each(|at| waiting.push(at, compare));
        listed.extend(std::iter::from_fn(|| waiting.pop(compare)));
        let paying = tie_order::tree_order(&listed, |a, b| compare(b, a));
        (listed, paying)
    }

    /// Gives each app in turn all that it holds and asks for, as far as the pool and its user's limit go.
    fn hand_out_pool(
        &self,
        round: &Round,
        shares: &mut LeafShares,
        (leaf, partition): (QueueId, PartitionId),
        mut pool: Resources,
    ) {
        let (scale, (served, paying)) = (self.cluster_scale(), self.by_merit(leaf, shares));
        let mut taken: BTreeMap<AppId, Resources> = BTreeMap::new();
        for victim in round.victims().filter(|victim| victim.queue == leaf) {
            let is_of_this_attempt = self.app(victim.id.app).is_some_and(|app| app.attempt.number == victim.id.attempt);
            if is_of_this_attempt && self.containers[victim.slot].asked_partition == partition {
                *taken.entry(victim.id.app).or_default() += victim.size;
            }
        }
        for at in served {
            if !scale.is_positive(pool)
                || self.settings.preemption.intra_queue.conservative_dominant && self.settings.is_any_exhausted(pool)
            {
                break;
            }
            let app = &mut shares.apps[at];
            let user = &mut shares.users[app.user];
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
        shares.apps = paying.into_iter().map(|at| shares.apps[at]).collect();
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
                let (to, from) = (&shares.apps[taker], &shares.apps[giver]);
                let amount = self.transfer(to, from, &mut shares.users[from.user]);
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
