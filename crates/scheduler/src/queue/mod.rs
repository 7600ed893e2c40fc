//! The queue tree and its books.

mod app_order;
mod capacity;
mod child_order;
mod line;
mod master_limit;
mod refresh;
pub(crate) mod sizes;
mod tree;
mod user_limit;
mod users;
mod veto;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use app_order::{ActiveApps, Standing, fair_load};
use child_order::Rank;
use line::Line;
pub use master_limit::{Activation, MasterLimit};
pub(crate) use user_limit::LimitKind;
pub use user_limit::UserLimit;
pub(crate) use users::{Member, Users};
pub use veto::{Objection, Veto};

use crate::admission::Desk;
use crate::calculator::{Counting, by_calculator};
use crate::settings::{CreationKind, QueueSettings, Settings};
use crate::{AppId, Container, ContainerId, Millis, PartitionId, QueueId, Resources, Scheduler, Table, UserId};

#[derive(Clone, Debug)]
pub struct Queue {
    pub path: Arc<str>,
    pub parent: Option<QueueId>,
    pub children: Vec<QueueId>,
    /// Its own settings; their `children` are left out.
    pub settings: Arc<QueueSettings>,
    /// Each queue keeps its own copy of the scheduler's delays and switches, which a refresh may have failed to reach.
    pub(crate) configured_by: Arc<Settings>,
    /// It is outside the tree. Apps that are in it keep what they have, at its old parent's cost, and get no more.
    pub is_removed: bool,
    /// Whether its path leads to it. Only a refresh that goes wrong parts this from being in the tree.
    pub(crate) is_named: bool,
    /// How an app brought it about, unless it is configured.
    pub created: Option<CreationKind>,

    pub holdings: Table<PartitionId, Holding>,
    pub(crate) leaf: Leaf,
    /// Whether another queue has the same short name.
    pub(crate) shares_name: bool,
    pub(crate) desk: Desk,
}

/// What a queue may have, has and wants of one partition.
#[derive(Clone, Debug, Default)]
pub struct Holding {
    pub guarantee: Resources,
    pub maximum: Resources,
    /// Includes what is reserved and what is killable.
    pub used: Resources,
    pub reserved: Resources,
    pub pending: Resources,
    pub killable: Resources,
    /// What a leaf's activated apps are charged for their ApplicationMasters.
    pub masters: Resources,
    /// The guarantee as a fraction of the partition. It is NaN for some queues that have nothing, as in Hadoop.
    pub capacity: f32,
    /// The same for the maximum.
    pub(crate) maximum_fraction: f32,
    /// The guarantee as a fraction of the parent's, unless it is a weight in legacy mode.
    pub(crate) part: f32,
    /// Whether anything was ever asked for or used here.
    pub(crate) is_booked: bool,
    /// Whether a leaf of a legacy parent has its template's guarantee, and the fraction that such a parent has given out.
    pub is_entitled: bool,
    pub(crate) entitled_below: f32,
    /// What it was when such a leaf's guarantee changed. Hadoop goes by that until its use changes.
    pub(crate) stale_utilization: Option<f32>,
    /// Its part of its siblings' weights, when it last had a weight. Hadoop keeps this as a floor under a percentage.
    pub(crate) weighted_share: f32,
    pub(crate) rank: Rank,
    /// What its rank takes its use as a fraction of.
    pub(crate) rank_basis: Resources,
    /// How many higher priorities there are among its siblings.
    pub(crate) priority_place: u32,
    /// Its place among siblings that are equally used.
    pub(crate) tie_break: u32,
    /// A parent's children, in the order in which they are offered a node.
    pub(crate) ranked_children: Vec<Rank>,
    /// When something in this queue first became killable.
    pub(crate) killable_since: Option<Millis>,
    /// A leaf's killable containers, as they were when marked so.
    pub(crate) killables: BTreeMap<ContainerId, Container>,
    /// A leaf's containers that asked for no label, as they were when first placed on this partition.
    pub(crate) borrowers: BTreeMap<ContainerId, Container>,
}

/// The part of a queue that stays empty in a parent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leaf {
    pub active: ActiveApps,
    pub held_back: Line,
    pub users: Users,
    /// The limit that it last got from its parent, from which the ApplicationMaster limit is taken.
    pub last_limit: Resources,
    pub maximum_apps: i32,
}

impl Queue {
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn is_leaf(&self) -> bool {
        self.children.is_empty() && self.settings.admission.creation.is_none()
    }

    /// Whether a legacy parent has created it. Since Hadoop 3.4, no limit on the number of apps applies to it.
    pub fn is_managed_leaf(&self) -> bool {
        matches!(self.created, Some(CreationKind::Legacy { .. }))
    }

    /// A created queue's ACLs and killable containers are unknown to Hadoop until the next refresh.
    pub fn is_registered(&self) -> bool {
        self.desk.registered.is_some()
    }

    /// One figure, summed over all partitions.
    pub fn total(&self, figure: impl Fn(&Holding) -> Resources) -> Resources {
        self.holdings.iter().map(figure).sum()
    }

    /// A leaf's activated apps, in the order in which they were last offered a node. Rarely, one has ended.
    pub fn active_apps(&self) -> impl DoubleEndedIterator<Item = AppId> {
        self.leaf.active.iter()
    }

    pub fn killable_containers(&self) -> usize {
        self.holdings.iter().map(|holding| holding.killables.len()).sum()
    }

    /// A leaf's apps that wait to be activated, the next one first.
    pub fn held_back_apps(&self) -> &[AppId] {
        self.leaf.held_back.apps()
    }

    /// A leaf's apps that a limit on parallel apps keeps from even that, the oldest first.
    pub fn parked_apps(&self) -> &[AppId] {
        &self.desk.turns.parked
    }

    pub(crate) fn app_count(&self) -> usize {
        self.leaf.active.len() + self.held_back_apps().len() + self.parked_apps().len()
    }

    /// Whether a parked app has ended here, which Hadoop takes off its user's count although it never was on it.
    pub fn miscounts_users(&self) -> bool {
        self.leaf.users.are_miscounted
    }

    /// Whether Hadoop has a record of this user in the leaf. It serves no app of one that it has forgotten.
    pub fn knows(&self, user: UserId) -> bool {
        let users = &self.leaf.users;
        users.member(user).is_some_and(|member| !users.shuns(member, PartitionId::DEFAULT, LimitKind::Active))
    }

    /// A leaf's users among whom the user limit is divided.
    pub fn active_users(&self) -> impl Iterator<Item = UserId> {
        self.leaf.users.present().filter(|user| user.shares_limit).map(|user| user.id)
    }

    /// A leaf's users, with what each has of a partition, reservations included.
    pub fn users(&self, partition: PartitionId) -> impl Iterator<Item = (UserId, Resources)> {
        self.leaf.users.present().map(move |user| (user.id, user.holdings[partition].used))
    }
}

impl Scheduler {
    /// A queue, then its parent, and so on to the root.
    pub fn ancestry(&self, queue: QueueId) -> impl Iterator<Item = QueueId> {
        std::iter::successors(Some(queue), |&queue| self.queues[queue].parent)
    }

    /// A queue and all below it, each parent before its children.
    pub fn subtree(&self, top: QueueId) -> Vec<QueueId> {
        let (mut found, mut stack) = (Vec::new(), vec![top]);
        while let Some(queue) = stack.pop() {
            found.push(queue);
            stack.extend(self.queues[queue].children.iter().rev());
        }
        found
    }

    #[inline]
    pub(crate) fn holding(&self, queue: QueueId, partition: PartitionId) -> &Holding {
        &self.queues[queue].holdings[partition]
    }

    /// Changes the books of a leaf and of every queue above it.
    #[inline]
    pub(crate) fn book(&mut self, leaf: QueueId, partition: PartitionId, mut change: impl FnMut(&mut Holding)) {
        let mut next = Some(leaf);
        while let Some(queue) = next {
            let queue = &mut self.queues[queue];
            let holding = &mut queue.holdings[partition];
            holding.is_booked = true;
            change(holding);
            next = queue.parent;
        }
    }

    pub(crate) fn join_leaf(&mut self, leaf: QueueId, user: UserId) -> Member {
        let weight = self.user_weight(leaf, user);
        self.queues[leaf].leaf.users.join(user, weight)
    }

    /// An app's leaf and its user's place there, which is made anew if the leaf has forgotten the user.
    #[inline]
    pub(crate) fn rejoin_leaf(&mut self, app: AppId) -> (QueueId, Member) {
        let (leaf, member) = self.live_app(app).seat();
        if !self.queues[leaf].leaf.users.get(member).is_present {
            self.remember_user(app);
        }
        (leaf, member)
    }

    #[cold]
    fn remember_user(&mut self, app: AppId) {
        self.join_leaf(self.live_app(app).queue, self.live_app(app).user);
        self.changes += 1;
    }

    /// Adds `amount`, which may be negative, to what an app's user and queues use.
    pub(crate) fn charge(&mut self, app: AppId, partition: PartitionId, amount: Resources) {
        by_calculator!(self.charge_user_and_queues(app, partition, amount))
    }

    #[inline]
    fn charge_user_and_queues<C: Counting>(&mut self, app: AppId, partition: PartitionId, amount: Resources) {
        let (leaf, member) = self.rejoin_leaf(app);
        self.add_use::<C>(leaf, partition, amount);
        let (calculator, whole) = (C::calculator(self), self.totals.partitions[partition]);
        self.queues[leaf].leaf.users.charge(member, partition, amount, |used| calculator.ratio(used, whole));
        self.unsettle_app(app);
    }
}
