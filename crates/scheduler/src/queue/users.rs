//! A leaf's users: who counts as active, and what each holds.

use std::collections::BTreeMap;

use super::LimitKind;
use crate::{PartitionId, Resources, Table, UserId};

/// A user's position in one leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member(usize);

impl Member {
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct User {
    pub id: UserId,
    pub weight: f32,
    pub is_present: bool,
    pub holdings: Table<PartitionId, UserHolding>,
    pub active_apps: i32,
    pub held_back_apps: i32,
    asking_apps: u32,
    /// Whether it takes a part of the user limit. A user whose only app restarts loses this while it still asks.
    pub(super) shares_limit: bool,
    /// The `version` at which it last came.
    joined: u64,
}

impl User {
    pub fn is_asking(&self) -> bool {
        self.asking_apps > 0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UserHolding {
    pub used: Resources,
    pub masters: Resources,
    ratio: f32,
    /// For each [`LimitKind`], the `version` at which the user was last turned down.
    refused_at: [u64; 3],
    /// Likewise, whether it was above its limit, and at which `version`.
    is_over: [(u64, bool); 3],
}

/// What all users hold of one partition.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub by_sharers: Resources,
    /// The sum of the users' shares of the partition. It is kept by differences, so rounding errors add up.
    pub ratio: f32,
    /// For each [`LimitKind`], the last limit and the `version` it was computed at.
    limits: [(u64, Resources); 3],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Users {
    members: Vec<User>,
    by_id: BTreeMap<UserId, Member>,
    /// Those with an app in the leaf, in order of arrival.
    present: Vec<Member>,
    pub(super) usage: Table<PartitionId, Usage>,
    pub(super) sharers: u32,
    askers: u32,
    only_held_back: u32,
    /// `only_held_back` as it was when a user limit was last computed, which is all that Hadoop knows of it.
    only_held_back_seen: u32,
    /// Grows with use and with activity, but not when a user comes or goes: limits can be stale.
    version: u64,
    pub(super) are_miscounted: bool,
}

impl Users {
    pub fn new(partitions: usize) -> Self {
        Self { usage: (0..partitions).map(|_| Usage::default()).collect(), version: 1, ..Self::default() }
    }

    #[inline]
    pub fn get(&self, member: Member) -> &User {
        &self.members[member.0]
    }

    pub fn member(&self, user: UserId) -> Option<Member> {
        self.by_id.get(&user).copied()
    }

    pub fn present(&self) -> impl ExactSizeIterator<Item = &User> {
        self.present.iter().map(|&member| self.get(member))
    }

    /// The number of users among whom the ApplicationMaster limit is divided.
    pub fn contenders(&self) -> u32 {
        self.askers + self.only_held_back_seen
    }

    pub fn join(&mut self, id: UserId, weight: f32) -> Member {
        let member = *self.by_id.entry(id).or_insert_with(|| {
            let holdings = self.usage.iter().map(|_| UserHolding::default()).collect();
            self.members.push(User {
                id,
                weight,
                is_present: false,
                holdings,
                active_apps: 0,
                held_back_apps: 0,
                asking_apps: 0,
                shares_limit: false,
                joined: 0,
            });
            Member(self.members.len() - 1)
        });
        self.members[member.0].weight = weight;
        self.members[member.0].holdings.iter_mut().for_each(|holding| holding.is_over = Default::default());
        if !std::mem::replace(&mut self.members[member.0].is_present, true) {
            self.present.push(member);
            self.members[member.0].joined = self.version;
        }
        member
    }

    /// Hadoop keeps a refusal until the limits are outdated. That shows only if it forgets the user meanwhile.
    #[inline]
    pub fn note_refusal(&mut self, member: Member, partition: PartitionId, kind: LimitKind) {
        self.members[member.0].holdings[partition].refused_at[kind as usize] = self.version;
    }

    /// What `is_over` says of a user, which stays so until the limits are outdated.
    #[cfg_attr(for_speed, inline(always))]
    pub fn is_over_limit(
        &mut self,
        member: Member,
        (partition, kind): (PartitionId, LimitKind),
        is_over: impl Fn(Resources) -> bool,
    ) -> bool {
        let holding = &mut self.members[member.0].holdings[partition];
        let known = &mut holding.is_over[kind as usize];
        if known.0 != self.version {
            *known = (self.version, is_over(holding.used));
        }
        debug_assert_eq!(known.1, is_over(holding.used));
        known.1
    }

    /// Whether a user is forgotten, or has come back to a refusal of such an offer.
    pub fn shuns(&self, member: Member, partition: PartitionId, kind: LimitKind) -> bool {
        let user = self.get(member);
        !user.is_present || [user.joined, user.holdings[partition].refused_at[kind as usize]] == [self.version; 2]
    }

    /// Changes a user's numbers of activated and held-back apps.
    pub fn count_apps(&mut self, member: Member, active: i32, held_back: i32) {
        let user = &mut self.members[member.0];
        let waits = |user: &User| u32::from(user.active_apps <= 0 && user.held_back_apps > 0);
        self.only_held_back -= waits(user);
        user.active_apps += active;
        user.held_back_apps += held_back;
        self.only_held_back += waits(user);
    }

    /// What false refunds or a miscount have left on its books goes with the user, but stays in the leaf's sums.
    pub fn leave_if_idle(&mut self, member: Member) {
        let &User { active_apps, held_back_apps, .. } = self.get(member);
        if active_apps + held_back_apps == 0 {
            self.count_apps(member, -active_apps, -held_back_apps);
            for holding in self.members[member.0].holdings.iter_mut() {
                *holding = UserHolding { refused_at: holding.refused_at, ..UserHolding::default() };
            }
            self.members[member.0].is_present = false;
            self.set_sharing(member, false);
            self.present.retain(|&other| other != member);
        }
    }

    pub fn charge_master(&mut self, member: Member, partition: PartitionId, amount: Resources) {
        self.members[member.0].holdings[partition].masters += amount;
    }

    /// One more of the user's apps has requests, or one fewer.
    pub fn count_asking_app(&mut self, member: Member, asks: bool) {
        let asking = &mut self.members[member.0].asking_apps;
        let change = if asks { 1 } else { -1 };
        *asking = asking.strict_add_signed(change);
        if *asking == u32::from(asks) {
            self.askers = self.askers.strict_add_signed(change);
            self.set_sharing(member, asks);
            self.outdate_limits();
        }
    }

    fn set_sharing(&mut self, member: Member, shares: bool) {
        let user = &mut self.members[member.0];
        if std::mem::replace(&mut user.shares_limit, shares) != shares {
            self.sharers = if shares { self.sharers + 1 } else { self.sharers - 1 };
            for (usage, holding) in self.usage.iter_mut().zip(user.holdings.iter()) {
                usage.by_sharers += if shares { holding.used } else { Resources::NONE - holding.used };
            }
        }
    }

    #[inline]
    pub fn charge(
        &mut self,
        member: Member,
        partition: PartitionId,
        amount: Resources,
        ratio: impl Fn(Resources) -> f32,
    ) {
        let (user, usage) = (&mut self.members[member.0], &mut self.usage[partition]);
        if user.shares_limit {
            usage.by_sharers += amount;
        }
        let holding = &mut user.holdings[partition];
        holding.used += amount;
        let ratio = ratio(holding.used);
        usage.ratio += ratio - std::mem::replace(&mut holding.ratio, ratio);
        self.outdate_limits();
    }

    pub fn recount_ratio(&mut self, partition: PartitionId, ratio: impl Fn(Resources) -> f32) {
        self.usage[partition].ratio = 0.0;
        for member in &self.present {
            let holding = &mut self.members[member.0].holdings[partition];
            holding.ratio = ratio(holding.used);
            self.usage[partition].ratio += holding.ratio;
        }
    }

    #[inline]
    pub fn outdate_limits(&mut self) {
        self.version += 1;
    }

    #[inline]
    pub fn current_limit(&self, partition: PartitionId, kind: LimitKind) -> Option<Resources> {
        let (version, limit) = self.usage[partition].limits[kind as usize];
        (version == self.version).then_some(limit)
    }

    #[inline]
    pub fn store_limit(&mut self, partition: PartitionId, kind: LimitKind, limit: Resources) {
        self.usage[partition].limits[kind as usize] = (self.version, limit);
        self.only_held_back_seen = self.only_held_back;
    }
}
