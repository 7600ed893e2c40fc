//! The snapshot with which a round starts: what each queue has, wants and is owed.

use crate::queue::LimitKind;
use crate::{App, PartitionId, QueueId, Resources, Scheduler, Table};

/// One queue's case for one partition.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Claim {
    pub guarantee: Resources,
    pub maximum: Resources,
    pub used: Resources,
    pub reserved: Resources,
    pub killable: Resources,
    /// Only what its users' limits would let them have (YARN-3769).
    pub pending: Resources,
    /// The same, less what is reserved for it already.
    pub unreserved_pending: Resources,
    /// Use above the guarantee that `disable_preemption` protects.
    pub protected: Resources,
    /// Use above the guarantee that it does not.
    unprotected: Resources,
    pub(super) capacity: f32,
    pub(super) priority: i32,
}

impl Scheduler {
    pub(super) fn take_claims(&mut self, partition: PartitionId) -> Table<QueueId, Claim> {
        let mut claims = self.queues.iter().map(|_| Claim::default()).collect();
        self.take_claim(QueueId::ROOT, partition, &mut claims);
        claims
    }

    fn take_claim(&mut self, id: QueueId, partition: PartitionId, claims: &mut Table<QueueId, Claim>) {
        let (holding, whole) = (self.holding(id, partition), self.totals.partitions[partition]);
        let knows_killables = holding.killable_since.is_some_and(|since| since < self.monitor.saw_killables_at);
        let mut claim = Claim {
            // The two part only after a refresh has left legacy mode.
            guarantee: if holding.guarantee == Resources::NONE {
                whole.scaled(holding.capacity)
            } else {
                holding.guarantee
            },
            maximum: if holding.maximum == Resources::NONE && self.is_shared(partition) {
                whole
            } else {
                holding.maximum
            },
            used: holding.used,
            reserved: holding.reserved,
            killable: if knows_killables { holding.killable } else { Resources::NONE },
            capacity: holding.capacity,
            priority: self.priority_among_siblings(id),
            ..Claim::default()
        };
        let scale = self.partition_scale(partition);
        let surplus = scale.max(claim.used - claim.guarantee, Resources::NONE);
        if self.queues[id].is_leaf() {
            (claim.pending, claim.unreserved_pending) = self.servable_pending(id, partition);
            *if self.queues[id].settings.preemption_disabled { &mut claim.protected } else { &mut claim.unprotected } =
                surplus;
        } else {
            let mut unprotected = Resources::NONE;
            for position in 0..self.queues[id].children.len() {
                let child = self.queues[id].children[position];
                self.take_claim(child, partition, claims);
                claim.pending += claims[child].pending;
                claim.unreserved_pending += claims[child].unreserved_pending;
                unprotected += claims[child].unprotected;
            }
            if scale.less(unprotected, surplus) {
                claim.protected = surplus - unprotected;
            }
            claim.unprotected = scale.min(unprotected, surplus);
        }
        claims[id] = claim;
    }

    /// What a leaf's activated apps ask for within their users' limits: all of it, and the part not yet reserved.
    fn servable_pending(&mut self, leaf: QueueId, partition: PartitionId) -> (Resources, Resources) {
        if self.queues[leaf].leaf.active.len() == 0 {
            return Default::default();
        }
        if self.queues[leaf].miscounts_users() {
            self.queues[leaf].active_apps().collect::<Vec<_>>().into_iter().for_each(|app| _ = self.rejoin_leaf(app));
        }
        let limit = self.refresh_user_limit(leaf, partition, LimitKind::Active);
        let queue = &self.queues[leaf];

        let mut wishes: Vec<&App> = Vec::with_capacity(queue.leaf.active.len());
        let apps = queue.active_apps().map(|app| self.live_app(app));
        wishes.extend(apps.filter(|app| app.attempt.holdings[partition].pending != Resources::NONE));
        wishes.sort_unstable_by_key(|app| app.member);
        let (mut pending, mut unreserved) = (Resources::NONE, Resources::NONE);
        for apps in wishes.chunk_by(|a, b| a.member == b.member) {
            let (mut asked, mut not_reserved) = (Resources::NONE, Resources::NONE);
            for holding in apps.iter().map(|app| &app.attempt.holdings[partition]) {
                asked += holding.pending;
                not_reserved += (holding.pending - holding.reserved).non_negative();
            }
            let limit = self.weighted_limit(apps[0], limit);
            let room = (limit - queue.leaf.users.get(apps[0].member).holdings[partition].used).non_negative();
            let servable =
                |asked: Resources| if self.settings.policy.raw_pending { asked } else { room.each_min(asked) };
            pending += servable(asked);
            unreserved += servable(not_reserved);
        }
        (pending, unreserved)
    }
}
