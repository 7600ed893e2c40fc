//! The tests on the way from a node to a container. Each is a pure function, and its verdict carries its numbers.

use super::locality::LocalityCheck;
use super::{Loan, Mode, Offer};
use crate::calculator::{Counting, by_calculator};
use crate::{App, AppId, Node, NodeId, PartitionId, QueueId, Request, Resources, Scheduler, Slot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    NodeRoom(NodeRoom),
    /// Multi-node placement turns to this node, for the request in hand.
    Considered,
    /// Whether the queue may use the node's label.
    Access(bool),
    QueueLimit(QueueLimit),
    UserRoom(UserRoom),
    /// Whether the request is for the partition on offer.
    Partition(bool),
    /// Whether the node's attributes are those that the request needs.
    Constraints(bool),
    Reservations(ReservationQuota),
    Loan(Loan),
    Headroom(Headroom),
    Borrowing(Borrowing),
    /// Whether the node is clear of the app's blacklist.
    Blacklist(bool),
    Locality(LocalityCheck),
    Fit(Fit),
    /// Whether the search's proposal stands, or the last-minute check that it fails.
    Commit(Result<(), Veto>),
}

/// Does the node have room for the smallest container?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRoom {
    pub room: Resources,
    pub minimum: Resources,
    pub passes: bool,
}

/// Is the queue below its limit, or would it be without some reservation?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueLimit {
    /// Its maximum, or what its parent can give if that is less.
    pub limit: Resources,
    /// A parent's use is net of killable containers.
    pub used: Resources,
    pub tradable: Resources,
    pub passes: bool,
}

/// Is the user at most at its limit, or would it be without the app's reservations? It may go over by one container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UserRoom {
    pub limit: Resources,
    pub used: Resources,
    /// How much the app must unreserve to be granted anything.
    pub to_unreserve: Resources,
    pub passes: bool,
}

/// May the request take or reserve more, given the reservations that it holds?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReservationQuota {
    pub pending: u32,
    pub reserved: u32,
    /// Further reservations earned by long waiting; small containers earn them sooner.
    pub earned: u32,
    pub passes: bool,
}

/// Does the container fit below the leaf's limit? If not, the leaf holds that room against its later siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Headroom {
    pub size: Resources,
    pub headroom: Resources,
    pub tradable: Resources,
    pub passes: bool,
}

/// Has a request for no label waited long enough to borrow a labelled node? An ApplicationMaster never has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Borrowing {
    pub missed: u32,
    pub needed: u32,
    pub passes: bool,
}

/// What the node can do for the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Fit {
    /// The container fits once the node's first `kills` killable ones die, and for the price of a reservation elsewhere.
    Grant {
        kills: usize,
        trade: Option<Slot>,
    },
    Reserve {
        short: Resources,
    },
    NodeTooSmall,
    /// It fits, but the app must give up a reservation of this size for it and has none.
    NothingToTrade(Resources),
    /// It does not fit, and the app is at a limit or has its quota of reservations.
    MayNotReserve,
}

/// Why a proposal is dropped. These checks give no credit for killable containers other than the proposal's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Veto {
    /// A victim was killed earlier in this heartbeat, and its room is spoken for.
    VictimGone,
    /// The node is overdrawn on a resource that the container does not even ask for.
    NodeOverdrawn,
    /// A reservation was moved to a node with the wrong attributes.
    Constraints,
    /// Multi-node placement chose a node that is reserved, or has left since the nodes were sorted.
    NodeTaken,
    UserLimit {
        used: Resources,
        limit: Resources,
    },
    QueueMaximum {
        queue: QueueId,
        would_use: Resources,
        maximum: Resources,
    },
}

/// What a leaf lets an app do with the node on offer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub headroom: Resources,
    pub to_unreserve: Resources,
}

impl QueueLimit {
    #[inline]
    pub fn headroom(&self) -> Resources {
        self.limit - self.used
    }
}

impl Scheduler {
    #[cfg_attr(for_speed, inline(always))]
    pub fn check_node_room(&self, node: NodeId) -> NodeRoom {
        by_calculator!(self.node_room(node))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn node_room<C: Counting>(&self, node: NodeId) -> NodeRoom {
        let (room, minimum) = (self.nodes[node].room(), self.settings.minimum_allocation);
        let holds_one = || self.settings.multi_node.is_some() || C::calculator(self).has_all_asked(minimum, room);
        NodeRoom { room, minimum, passes: self.is_enough::<C>(room, minimum) && holds_one() }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn is_enough<C: Counting>(&self, room: Resources, size: Resources) -> bool {
        match self.settings.release.fits_every_resource() {
            true => C::calculator(self).fits(size, room),
            false => !C::cluster_scale(self).less(room, size),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_queue_limit<C: Counting>(
        &self,
        id: QueueId,
        offer: &Offer,
        given: Resources,
        reserved: Resources,
    ) -> QueueLimit {
        let (queue, scale) = (&self.queues[id], C::cluster_scale(self));
        let holding = &queue.holdings[offer.partition];
        let limit = match offer.mode {
            Mode::Own => scale.min(holding.maximum, given),
            Mode::Borrowed => self.totals.partitions[offer.partition],
        };
        let used =
            if queue.is_leaf() { holding.used } else { holding.used - self.killable_credit(id, offer.partition) };
        let tradable = self.tradable(id, reserved);
        QueueLimit { limit, used, tradable, passes: scale.less(used - tradable, limit) }
    }

    /// What of `reserved` may be given up for a container on another node.
    #[cfg_attr(for_speed, inline(always))]
    fn tradable(&self, queue: QueueId, reserved: Resources) -> Resources {
        if self.continues_looking(queue) { reserved } else { Resources::NONE }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn continues_looking(&self, queue: QueueId) -> bool {
        self.queues[queue].configured_by.continue_looking
    }

    /// It changes nothing but a note of the comparison, which a leaf full of waiting apps would repeat most.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_user_room<C: Counting>(&mut self, app: AppId, offer: &Offer, limit: Resources) -> UserRoom {
        let (scale, (leaf, member)) = (C::cluster_scale(self), self.live_app(app).seat());
        let (partition, limit) = (offer.partition, self.weighted_limit(self.live_app(app), limit));
        let users = &mut self.queues[leaf].leaf.users;
        let is_over = users.is_over_limit(member, (partition, offer.limit_kind()), |used| scale.greater(used, limit));
        let (app, user) = (self.live_app(app), self.queues[leaf].leaf.users.get(member));
        let used = user.holdings[partition].used;
        if !is_over {
            return UserRoom { limit, used, to_unreserve: Resources::NONE, passes: user.is_present };
        }
        // Hadoop looks at the default partition here, whichever is on offer.
        let unreserved = user.holdings[PartitionId::DEFAULT].used - app.attempt.holdings[PartitionId::DEFAULT].reserved;
        let passes = self.continues_looking(app.queue) && unreserved != used && !scale.greater(unreserved, limit);
        UserRoom { limit, used, to_unreserve: used - limit, passes }
    }

    #[inline]
    pub fn check_reservation_quota(&self, leaf: QueueId, request: &Request) -> ReservationQuota {
        self.quota_after(leaf, request, request.renewals)
    }

    #[inline]
    pub(super) fn quota_after(&self, leaf: QueueId, request: &Request, renewals: u64) -> ReservationQuota {
        let (pending, reserved) = (request.pending, request.reservations.len() as u32);
        let mut earned = 0;
        if reserved >= pending && reserved > 0 {
            let (calculator, largest) = (self.settings.calculator, self.queues[leaf].settings.maximum_allocation);
            let cap = calculator.ratio(largest - self.settings.minimum_allocation, largest);
            let smallness = 1.0 - calculator.ratio(request.size, largest).min(cap);
            earned = (renewals as f32 / reserved as f32 * smallness) as u32;
        }
        ReservationQuota { pending, reserved, earned, passes: earned.saturating_add(pending) > reserved }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_headroom<C: Counting>(
        &self,
        app: &App,
        request: &Request,
        offer: &Offer,
        headroom: Resources,
    ) -> Headroom {
        let (size, tradable) = (request.size, self.tradable(app.queue, app.attempt.holdings[offer.partition].reserved));
        Headroom { size, headroom, tradable, passes: self.is_enough::<C>(headroom + tradable, size) }
    }

    /// Counts the present offer as missed.
    pub(super) fn check_borrowing(&self, request: &Request) -> Borrowing {
        let (missed, needed) = (request.missed_anywhere + 1, self.totals.nodes as u32);
        Borrowing { missed, needed, passes: missed >= needed }
    }

    /// How many of a node's killable containers must die for `size` to fit; `None` if no number of them will do.
    #[cfg_attr(for_speed, inline(always))]
    fn kills_to_fit<C: Counting>(
        &self,
        leaf: QueueId,
        node: NodeId,
        size: Resources,
        is_reserved: bool,
    ) -> Option<usize> {
        let node = &self.nodes[node];
        if C::calculator(self).has_all_asked(size, node.free) {
            Some(0)
        } else if node.killables.is_empty() {
            None
        } else {
            self.kills_for_room(leaf, node, size, is_reserved)
        }
    }

    #[inline(never)]
    fn kills_for_room(&self, leaf: QueueId, node: &Node, size: Resources, is_reserved: bool) -> Option<usize> {
        let calculator = self.settings.calculator;
        if calculator.is_overdrawn(node.free, size) || !self.check_gate(leaf, node.spec.partition, is_reserved).passes {
            return None;
        }
        let mut room = node.free;
        let last = node.killables.iter().position(|&slot| {
            room += self.container(slot).size;
            calculator.fits(size, room)
        });
        last.map(|last| last + 1)
    }

    /// `allowance` is `None` when the request retries its own reservation, to which no limit applies.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_fit<C: Counting>(
        &self,
        leaf: QueueId,
        request: &Request,
        node: NodeId,
        allowance: Option<Allowance>,
    ) -> Fit {
        let (calculator, size) = (C::calculator(self), request.size);
        if !calculator.fits(size, self.nodes[node].spec.size) {
            return Fit::NodeTooSmall;
        }
        let price = allowance.and_then(|allowance| self.price_in_reservations::<C>(leaf, request, allowance));
        match (self.kills_to_fit::<C>(leaf, node, size, allowance.is_none()), price) {
            (Some(kills), None) => Fit::Grant { kills, trade: None },
            (Some(kills), Some(price)) => {
                let covers = |&slot: &Slot| calculator.fits(price, self.container(slot).size);
                let trade = request.reservations.iter().copied().find(covers);
                trade.map_or(Fit::NothingToTrade(price), |_| Fit::Grant { kills, trade })
            }
            (None, None) => Fit::Reserve { short: (size - self.nodes[node].free).non_negative() },
            (None, Some(_)) => Fit::MayNotReserve,
        }
    }

    /// How much the request must unreserve before it may have more, if anything.
    #[cfg_attr(for_speed, inline(always))]
    fn price_in_reservations<C: Counting>(
        &self,
        leaf: QueueId,
        request: &Request,
        allowance: Allowance,
    ) -> Option<Resources> {
        if !self.continues_looking(leaf) {
            return None;
        }
        let excess = C::cluster_scale(self).max(request.size - allowance.headroom, allowance.to_unreserve);
        if C::calculator(self).any_positive(excess) {
            return Some(excess);
        }
        (!self.check_reservation_quota(leaf, request).passes).then_some(request.size)
    }
}
