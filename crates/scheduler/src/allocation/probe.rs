//! Every check between one request and each node, without stopping at a refusal.
//!
//! A search ends at the first refusal, and on a full cluster never reaches the app. A probe goes straight to it.

use super::checks::{Allowance, Borrowing, Fit, Headroom, QueueLimit, ReservationQuota, UserRoom, Verdict, Veto};
use super::{Loan, LocalityCheck, Mode, Offer, Proposal, Sight};
use crate::calculator::AsSet;
use crate::{AppId, Decision, NodeId, Observer, PartitionId, Proximity, QueueId, RequestKey, Resources};
use crate::{Scheduler, Subject};

/// The checks that go the same way on every node of a partition.
#[derive(Clone, Debug)]
pub struct Ceilings {
    pub partition: PartitionId,
    /// The highest queue that may not use the partition's label.
    pub barred: Option<QueueId>,
    /// From the root to the leaf.
    pub queues: Vec<QueueCeiling>,
    pub user: UserRoom,
    /// `None` if reservations can be traded, when the quota is no check of its own.
    pub quota: Option<ReservationQuota>,
    /// `None` unless `keep-free` or `keep-growth` holds room back from the leaf.
    pub loan: Option<Loan>,
    pub headroom: Headroom,
    /// `None` in the request's own partition.
    pub borrowing: Option<Borrowing>,
}

#[derive(Clone, Copy, Debug)]
pub struct QueueCeiling {
    pub queue: QueueId,
    pub check: QueueLimit,
    /// The queue whose maximum the limit comes from. For the root, that is the size of the partition.
    pub set_by: QueueId,
}

/// The checks that depend on the node.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub node: NodeId,
    pub meets_constraints: bool,
    pub is_blacklisted: bool,
    pub locality: LocalityCheck,
    /// How near the request would be once it had waited, if it would ever take the node.
    pub eventually: Option<Proximity>,
    pub fit: Fit,
    /// `Ok` too if there would be nothing to commit.
    pub commit: Result<(), Veto>,
}

/// What an offer of a node would come to, with everyone taking part.
#[derive(Clone, Debug, Default)]
pub struct Rehearsal {
    pub checks: Vec<(Subject, Verdict)>,
    /// The request that would be proposed, and whether that would stand.
    pub taker: Option<(AppId, RequestKey, Result<(), Veto>)>,
}

impl Observer for Rehearsal {
    fn decided(&mut self, _: &Scheduler, _: Decision) {}

    fn checked(&mut self, subject: Subject, verdict: Verdict) {
        self.checks.push((subject, verdict));
    }
}

impl Scheduler {
    /// For the request's own partition, and then each that it could borrow: the ceilings, and every node that is up.
    ///
    /// It fills caches whose age can change a decision, so it is for a clone.
    pub fn probe(&mut self, app: AppId, key: RequestKey) -> Vec<(Ceilings, Vec<Prospect>)> {
        let attempt = &self.live_app(app).attempt;
        let position = attempt.position(key);
        let own = attempt.requests[position].partition;
        let may_borrow = own == PartitionId::DEFAULT && !attempt.awaits_master;
        let borrowed = self.partitions.ids().filter(|&partition| may_borrow && self.is_shared(partition));
        let ways: Vec<_> = [(own, Mode::Own)].into_iter().chain(borrowed.map(|it| (it, Mode::Borrowed))).collect();
        let probe = |(partition, mode)| {
            let offer = |node| Offer {
                node,
                partition,
                mode,
                sight: Sight::Node,
                least_unfit: None,
                moved_a_count: false,
                has_many_nodes: false,
            };
            let ceilings = self.probe_ceilings(app, position, &offer(NodeId::default()));
            let nodes = self.nodes.entries().filter(|(_, node)| node.is_up() && node.spec.partition == partition);
            let prospects = nodes.map(|(node, _)| self.probe_node(app, position, &offer(node), &ceilings)).collect();
            (ceilings, prospects)
        };
        ways.into_iter().map(probe).collect()
    }

    fn probe_ceilings(&mut self, id: AppId, position: usize, offer: &Offer) -> Ceilings {
        let (leaf, partition) = (self.live_app(id).queue, offer.partition);
        let user_limit = self.refresh_user_limit(leaf, partition, offer.limit_kind());
        let user = self.check_user_room::<AsSet>(id, offer, user_limit);
        let app = self.live_app(id);
        let request = &app.attempt.requests[position];
        let mut path: Vec<QueueId> = self.ancestry(leaf).collect();
        path.reverse();

        let (mut queues, mut set_by) = (Vec::new(), QueueId::ROOT);
        let mut given = self.totals.partitions[offer.asked_partition()];
        for (depth, &queue) in path.iter().enumerate() {
            let reserved = match queue == leaf {
                true => app.attempt.holdings[PartitionId::DEFAULT].reserved,
                false => self.reserved_below(queue),
            };
            let check = self.check_queue_limit::<AsSet>(queue, offer, given, reserved);
            if offer.mode == Mode::Own && check.limit != given && !self.is_bounded_by_nodes(queue, partition) {
                set_by = queue;
            }
            queues.push(QueueCeiling { queue, check, set_by });
            if let Some(&child) = path.get(depth + 1) {
                given = self.child_limit::<AsSet>(
                    child,
                    partition,
                    self.spare_for_children::<AsSet>(queue, partition, given),
                );
            }
        }
        let room = queues.last().map_or(Resources::NONE, |leaf| leaf.check.headroom());
        Ceilings {
            partition,
            barred: path.into_iter().find(|&queue| !self.has_access(queue, offer)),
            queues,
            user,
            quota: (!self.continues_looking(leaf)).then(|| self.check_reservation_quota(leaf, request)),
            loan: self.check_loan(leaf, partition, request.size),
            headroom: self.check_headroom::<AsSet>(app, request, offer, room),
            borrowing: (offer.mode == Mode::Borrowed).then(|| self.check_borrowing(request)),
        }
    }

    fn probe_node(&self, id: AppId, position: usize, offer: &Offer, ceilings: &Ceilings) -> Prospect {
        let (app, node) = (self.live_app(id), offer.node);
        let request = &app.attempt.requests[position];
        let is_own = self.nodes[node].reservation.is_some_and(|slot| request.reservations.contains(&slot));
        let allowance = Allowance { headroom: ceilings.headroom.headroom, to_unreserve: ceilings.user.to_unreserve };
        let fit = self.check_fit::<AsSet>(app.queue, request, node, (!is_own).then_some(allowance));
        let proposal = Proposal { app: id, request: position, proximity: Proximity::OffSwitch, fit };
        let is_proposed = matches!(fit, Fit::Grant { .. } | Fit::Reserve { .. });
        Prospect {
            node,
            meets_constraints: self.meets_constraints(request, node),
            is_blacklisted: app.attempt.blacklist.bars(node, &self.nodes[node].spec),
            locality: self.check_locality(request, node, is_own),
            eventually: self.eventual_proximity(request, node),
            fit,
            commit: if is_proposed { self.check_commit(offer, proposal) } else { Ok(()) },
        }
    }

    /// Offers an unreserved node once, and grants nothing. It counts missed opportunities, so it is for a clone.
    pub fn rehearse(&mut self, node: NodeId) -> Rehearsal {
        let (mut rehearsal, mut offer) = (Rehearsal::default(), self.offer(node, Sight::Node));
        if self.settings.multi_node.is_some() {
            let Some(whole) = self.offer_of_partition(offer.partition, &mut rehearsal) else { return rehearsal };
            offer = whole;
        }
        rehearsal.taker = self.search_tree::<AsSet>(&mut offer, &mut rehearsal).map(|proposal| {
            let key = self.live_app(proposal.app).attempt.requests[proposal.request].key;
            let is_taken = offer.has_many_nodes && self.is_taken(offer.node);
            (proposal.app, key, if is_taken { Err(Veto::NodeTaken) } else { self.check_commit(&offer, proposal) })
        });
        rehearsal
    }
}
