//! Allocation: what happens to a node's room at its heartbeat.
//!
//! A search walks down the queue tree to a request that will take the node, and proposes a container or a
//! reservation. A second, stricter look then commits the proposal or drops it.

pub mod checks;
mod commit;
mod gates;
mod idle;
mod lending;
mod locality;
mod multi_node;
mod need;
mod probe;
mod promises;
mod search;
mod second_round;
mod turn;

use checks::{Fit, Verdict};
pub use gates::GateCheck;
pub(crate) use idle::FruitlessOffers;
use idle::Sight;
pub use lending::Loan;
pub use locality::{LocalityCheck, LocalityDelays};
pub(crate) use multi_node::SortedNodes;
pub(crate) use need::{Account, Need};
pub use probe::{Ceilings, Prospect, QueueCeiling, Rehearsal};
pub use promises::Promise;
use search::Outcome;
pub(crate) use second_round::SecondRound;
pub use second_round::UseReport;

use crate::calculator::{Counting, by_calculator};
use crate::settings::PerHeartbeat;
use crate::{AppId, Millis, NodeId, Observer, PartitionId, Proximity, Resources, Scheduler, Slot, Subject};

/// A node on offer, and what the search has made of it so far.
struct Offer {
    node: NodeId,
    partition: PartitionId,
    mode: Mode,
    sight: Sight,
    /// The least of each resource among the requests that found too little room on the node, and could not reserve it.
    least_unfit: Option<Resources>,
    /// Some request's count of missed opportunities has changed, so the same offer may go differently next time.
    moved_a_count: bool,
    /// Each request goes through all the nodes of the partition, and a proposal leaves `node` at the one that it chose.
    has_many_nodes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// To requests for the node's own partition.
    Own,
    /// To requests for no label, when a non-exclusive label has no takers.
    Borrowed,
}

impl Offer {
    /// The partition that a request must be for.
    #[inline]
    fn asked_partition(&self) -> PartitionId {
        if self.mode == Mode::Own { self.partition } else { PartitionId::DEFAULT }
    }
}

#[derive(Clone, Copy, Debug)]
struct Proposal {
    app: AppId,
    /// Its position among the attempt's requests.
    request: usize,
    proximity: Proximity,
    /// Either `Grant` or `Reserve`.
    fit: Fit,
}

/// The grants that one heartbeat has proposed. A dropped proposal counts too.
#[derive(Default)]
struct Tally {
    assignments: i32,
    off_switch: i32,
}

impl Tally {
    /// Counts a proposal, and tells whether the heartbeat may have another.
    #[inline]
    fn goes_on(&mut self, proposal: Proposal, limits: PerHeartbeat) -> bool {
        self.assignments += 1;
        self.off_switch += i32::from(proposal.proximity == Proximity::OffSwitch);
        matches!(proposal.fit, Fit::Grant { .. })
            && limits.multiple_assignments
            && self.off_switch < limits.maximum_off_switch_assignments.max(1)
            && (limits.maximum_assignments == -1 || self.assignments < limits.maximum_assignments)
    }
}

impl Scheduler {
    /// Allocates on a node at its heartbeat, once it has reported its containers.
    #[inline]
    pub fn handle_node_heartbeat(&mut self, now: Millis, node: NodeId, observer: &mut impl Observer) {
        if !self.nodes[node].promises.is_empty() && !self.keep_promises(now, node, observer) {
            return;
        }
        match self.nodes[node].reservation {
            _ if self.settings.multi_node.is_some() => {
                self.fill_partition(now, self.nodes[node].spec.partition, observer)
            }
            Some(slot) => by_calculator!(self.retry_reservation(now, slot, observer)),
            None => by_calculator!(self.fill_node(now, node, observer)),
        }
    }

    fn fill_node<C: Counting>(&mut self, now: Millis, node: NodeId, observer: &mut impl Observer) {
        let mut tally = Tally::default();
        loop {
            let room = self.check_node_room(node);
            observer.checked(Subject::Node(node), Verdict::NodeRoom(room));
            if !room.passes {
                return;
            }
            let mut offer = self.offer(node, Sight::Partition);
            let proposal = self.search_tree::<C>(&mut offer, observer);
            let committed = proposal.is_some_and(|proposal| self.commit(now, &offer, proposal, observer));
            if !committed && !offer.moved_a_count {
                // Hadoop would repeat a dropped proposal until the heartbeat's limit, to no effect.
                return self.note_fruitless(&offer, proposal.is_some());
            }
            if !proposal.is_some_and(|proposal| tally.goes_on(proposal, self.settings.per_heartbeat)) {
                return;
            }
        }
    }

    #[inline]
    fn offer(&self, node: NodeId, sight: Sight) -> Offer {
        Offer {
            node,
            partition: self.nodes[node].spec.partition,
            mode: Mode::Own,
            sight,
            least_unfit: None,
            moved_a_count: false,
            has_many_nodes: false,
        }
    }

    #[inline]
    fn search_tree<C: Counting>(&mut self, offer: &mut Offer, observer: &mut impl Observer) -> Option<Proposal> {
        if let Outcome::Proposed(proposal) = self.offer_to_root::<C>(offer, observer) {
            return Some(proposal);
        }
        if !self.is_shared(offer.partition) {
            return None;
        }
        offer.mode = Mode::Borrowed;
        match self.offer_to_root::<C>(offer, observer) {
            Outcome::Proposed(proposal) => Some(proposal),
            _ => None,
        }
    }

    /// Whether requests for no label may borrow this partition's nodes.
    #[inline]
    pub(crate) fn is_shared(&self, partition: PartitionId) -> bool {
        partition != PartitionId::DEFAULT && !self.partitions[partition].exclusive
    }

    /// A reserved node serves only its reservation: it grants it, renews it, or drops it if it is no longer wanted.
    fn retry_reservation<C: Counting>(&mut self, now: Millis, slot: Slot, observer: &mut impl Observer) {
        let container = self.container(slot);
        let (id, node, key) = (container.id.app, container.node, container.request);
        let app = self.live_app(id);
        let position = app.attempt.position(key);
        if app.attempt.requests[position].pending == 0 {
            return self.drop_reservation(slot, observer);
        }
        let mut offer = self.offer(node, Sight::Node);
        let proposal = self.offer_to_request::<C>(id, position, &mut offer, None, observer).ok();
        self.nodes[node].is_renewing = matches!(proposal, Some(Proposal { fit: Fit::Reserve { .. }, .. }));
        if self.nodes[node].is_renewing {
            self.renew(id, position, 1);
        } else if let Some(proposal) = proposal {
            self.commit(now, &offer, proposal, observer);
        }
    }
}
