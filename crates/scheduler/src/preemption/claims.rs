//! The snapshot with which a round starts: what each queue has, wants and is owed.

use crate::queue::{LimitKind, Member};
use crate::{PartitionId, QueueId, Resources, Scheduler, Table};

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
        self.take_claim(QueueId::ROOT, partition, &mut claims, &mut Wishes::default());
        claims
    }

    fn take_claim(
        &mut self,
        id: QueueId,
        partition: PartitionId,
        claims: &mut Table<QueueId, Claim>,
        wishes: &mut Wishes,
    ) {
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
            (claim.pending, claim.unreserved_pending) = self.servable_pending(id, partition, wishes);
            *if self.queues[id].settings.preemption_disabled { &mut claim.protected } else { &mut claim.unprotected } =
                surplus;
        } else {
            let mut unprotected = Resources::NONE;
            for position in 0..self.queues[id].children.len() {
                let child = self.queues[id].children[position];
                self.take_claim(child, partition, claims, wishes);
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
    fn servable_pending(
        &mut self,
        leaf: QueueId,
        partition: PartitionId,
        wishes: &mut Wishes,
    ) -> (Resources, Resources) {
        if self.queues[leaf].leaf.active.len() == 0 {
            return Default::default();
        }
        if self.queues[leaf].miscounts_users() {
            self.queues[leaf].active_apps().collect::<Vec<_>>().into_iter().for_each(|app| _ = self.rejoin_leaf(app));
        }
        let limit = self.refresh_user_limit(leaf, partition, LimitKind::Active);
        let queue = &self.queues[leaf];

        wishes.list.clear();
        for app in queue.active_apps().map(|app| self.live_app(app)) {
            let holding = &app.attempt.holdings[partition];
            if holding.pending != Resources::NONE {
                let wish = wishes.of(app.member);
                wish.asked += holding.pending;
                wish.unreserved += (holding.pending - holding.reserved).non_negative();
            }
        }
        let (mut pending, mut unreserved) = (Resources::NONE, Resources::NONE);
        for wish in &wishes.list {
            let user = queue.leaf.users.get(wish.member);
            let room = (self.weigh(limit, user.weight) - user.holdings[partition].used).non_negative();
            let servable =
                |asked: Resources| if self.settings.policy.raw_pending { asked } else { room.each_min(asked) };
            pending += servable(wish.asked);
            unreserved += servable(wish.unreserved);
        }
        (pending, unreserved)
    }
}

/// What each user of one leaf asks for.
#[derive(Default)]
struct Wishes {
    list: Vec<Wish>,
    /// By member. An entry counts only if that position in the list has the member.
    positions: Vec<usize>,
}

struct Wish {
    member: Member,
    asked: Resources,
    unreserved: Resources,
}

impl Wishes {
    #[inline]
    fn of(&mut self, member: Member) -> &mut Wish {
        if self.positions.len() <= member.index() {
            self.positions.resize(member.index() + 1, 0);
        }
        let position = &mut self.positions[member.index()];
        if self.list.get(*position).is_none_or(|wish| wish.member != member) {
            *position = self.list.len();
            self.list.push(Wish { member, asked: Resources::NONE, unreserved: Resources::NONE });
        }
        &mut self.list[*position]
    }
}
