//! Multi-node placement (YARN-7494): any heartbeat lets each request go through its whole partition, the emptiest node first.

use super::checks::{Fit, Verdict, Veto};
use super::turn::{Next, Turn};
use super::{Offer, Proposal, Sight};
use crate::calculator::AsSet;
use crate::{Millis, NodeId, Observer, PartitionId, QueueId, Resources, Scheduler, Subject, Table};

/// With no limit on a heartbeat, Hadoop repeats a dropped proposal for ever.
const MOST_DROPPED: u32 = 1000;

/// The nodes as they were last sorted.
#[derive(Clone, Debug, Default)]
pub(crate) struct SortedNodes {
    by_partition: Table<PartitionId, Vec<NodeId>>,
    as_of: Option<u64>,
    /// Those of them that have left since.
    departed: Vec<Departed>,
    /// The time of the heartbeat in hand.
    now: Millis,
}

#[derive(Clone, Copy, Debug)]
struct Departed {
    node: NodeId,
    silent_from: Millis,
}

impl Scheduler {
    /// Whether sorting the nodes again might change their order.
    #[inline]
    pub fn awaits_sorting(&self) -> bool {
        self.sorted.as_of != Some(self.changes)
    }

    /// Sorts by what is allocated, memory first, and then by name: n1, n10, n2.
    pub fn handle_sorting(&mut self) {
        let mut nodes: Vec<NodeId> = self.nodes.ids().filter(|&node| self.nodes[node].is_up()).collect();
        let allocated = |node: &NodeId| (self.nodes[*node].spec.size - self.nodes[*node].free).amounts();
        let name = |node: &NodeId| (u64::from(node.0 + 1) * 10_u64.pow(9 - (node.0 + 1).ilog10()), node.0);
        crate::sort::by(&mut nodes, |a, b| allocated(a).cmp(&allocated(b)).then_with(|| name(a).cmp(&name(b))));
        let mut by_partition: Table<_, _> = self.partitions.iter().map(|_| Vec::new()).collect();
        nodes.into_iter().for_each(|node| by_partition[self.nodes[node].spec.partition].push(node));
        // An order that is worked out for each request follows from the rest of the state.
        self.changes += u64::from(!self.sorts_for_each_request() && by_partition != self.sorted.by_partition);
        self.sorted = SortedNodes { by_partition, as_of: Some(self.changes), departed: Vec::new(), ..self.sorted };
    }

    fn sorts_for_each_request(&self) -> bool {
        self.settings.multi_node.is_some_and(|multi_node| multi_node.sorting_interval == Some(0))
    }

    /// A partition's nodes in the order in which multi-node placement last had them.
    pub fn sorted_nodes(&self, partition: PartitionId) -> &[NodeId] {
        self.sorted.by_partition.get(partition.0 as usize).map_or(&[], Vec::as_slice)
    }

    /// A node that is about to be lost stays among the sorted ones, empty, until it counts as silent or they are sorted again.
    pub fn handle_departure(&mut self, id: NodeId, silent_from: Millis) {
        let node = &self.nodes[id];
        if self.settings.sorting_timer().is_some() && node.is_up() {
            let silent_from = if self.settings.release.has_mature_multi_node() { silent_from } else { Millis::MAX };
            self.sorted.departed.push(Departed { node: id, silent_from });
        }
    }

    /// A heartbeat of any node of the partition. Each pass retries every reservation, and then searches.
    pub(super) fn fill_partition(&mut self, now: Millis, partition: PartitionId, observer: &mut impl Observer) {
        let (mut tally, mut dropped, before) = (super::Tally::default(), 0, self.changes);
        self.sorted.now = now;
        for pass in 0.. {
            // A reservation that is dropped now makes room only for the next heartbeat.
            let is_full = self.is_given_up_as_full(partition);
            if self.retries_reservations(partition) {
                for node in self.reserved_in(partition) {
                    self.nodes[node]
                        .reservation
                        .into_iter()
                        .for_each(|slot| self.retry_reservation::<AsSet>(now, slot, observer));
                }
            }
            let proposal = if is_full { None } else { self.place_once(now, partition, &mut dropped, observer) };
            let Some(proposal) = proposal else {
                return self.note_idle_partition(partition, pass == 0 && self.changes == before);
            };
            let is_in_vain = self.changes == before && self.reserved_in(partition).is_empty();
            if !tally.goes_on(proposal, self.settings.per_heartbeat) || is_in_vain || dropped >= MOST_DROPPED {
                return self.note_idle_partition(partition, is_in_vain || pass == 0 && self.changes == before);
            }
        }
    }

    fn place_once(
        &mut self,
        now: Millis,
        partition: PartitionId,
        dropped: &mut u32,
        observer: &mut impl Observer,
    ) -> Option<Proposal> {
        let mut offer = self.offer_of_partition(partition, observer)?;
        let proposal = self.search_tree::<AsSet>(&mut offer, observer)?;
        if let (true, Fit::Grant { trade: Some(traded), .. }) = (self.nodes[offer.node].is_lost, proposal.fit) {
            // The grant comes to nothing, but its price is paid.
            self.drop_reservation(traded, observer);
        }
        let stands = if self.is_taken(offer.node) {
            let key = self.live_app(proposal.app).attempt.requests[proposal.request].key;
            observer.checked(Subject::Request(proposal.app, key), Verdict::Commit(Err(Veto::NodeTaken)));
            false
        } else {
            self.commit(now, &offer, proposal, observer)
        };
        *dropped += u32::from(!stands);
        Some(proposal)
    }

    pub(super) fn is_taken(&self, node: NodeId) -> bool {
        self.nodes[node].is_lost || self.reserved_nodes.contains(node)
    }

    /// It starts at the partition's first node. A node that is alone in it must have room, and no reservation.
    pub(super) fn offer_of_partition(&self, partition: PartitionId, observer: &mut impl Observer) -> Option<Offer> {
        let mut nodes = self.nodes.entries().filter(|(_, node)| node.is_up() && node.spec.partition == partition);
        let (first, has_many_nodes) = (nodes.next()?.0, nodes.next().is_some());
        if !has_many_nodes {
            let room = self.check_node_room(first);
            observer.checked(Subject::Node(first), Verdict::NodeRoom(room));
            (room.passes && !self.is_taken(first)).then_some(())?;
        }
        (!self.is_given_up_as_full(partition)).then(|| Offer { has_many_nodes, ..self.offer(first, Sight::Partition) })
    }

    /// In 3.3 a heartbeat either retries reservations or searches, and never both.
    pub fn retries_reservations(&self, partition: PartitionId) -> bool {
        self.settings.release.has_mature_multi_node() || self.is_given_up_as_full(partition)
    }

    /// Whether a heartbeat does not search, because containers and reservations fill the partition.
    pub fn is_given_up_as_full(&self, partition: PartitionId) -> bool {
        !self.settings.release.has_mature_multi_node()
            && self.utilization(QueueId::ROOT, partition) >= 1.0
            && self.holding(QueueId::ROOT, partition).killable == Resources::NONE
    }

    fn reserved_in(&self, partition: PartitionId) -> Vec<NodeId> {
        self.reserved_nodes.iter().filter(|&node| self.nodes[node].spec.partition == partition).collect()
    }

    /// The first node with room wins. Failing that the last node's answer stands, so only that one can be reserved.
    pub(super) fn try_sorted_nodes(
        &mut self,
        turn: Turn,
        offer: &mut Offer,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        let attempt = &self.live_app(turn.app).attempt;
        let is_constrained = attempt.requests[turn.position].is_constrained();
        if is_constrained && !self.settings.release.has_mature_multi_node() {
            return Err(Next::Request);
        }
        if !attempt.sorts_nodes {
            return self.try_offered_node::<AsSet>(turn, offer, observer);
        }
        if self.sorts_for_each_request() && self.awaits_sorting() {
            self.handle_sorting();
        }
        let (first, skips_reserved) = (offer.node, self.settings.multi_node.is_some_and(|it| it.skips_reserved));
        let departed = self.sorted.departed.clone();
        let is_silent = |node, now| departed.iter().any(|it| it.node == node && it.silent_from <= now);
        let last = self.sorted_nodes(offer.partition).iter().rposition(|&node| !is_silent(node, self.sorted.now));
        let mut answer = Err(Next::Request);
        for place in 0..last.map_or(0, |last| last + 1) {
            let node = self.sorted.by_partition[offer.partition][place];
            let is_reserved = self.nodes[node].reservation.is_some();
            let is_promised = !self.nodes[node].promises.is_empty();
            if is_silent(node, self.sorted.now) || Some(place) != last && (skips_reserved && is_reserved || is_promised)
            {
                continue;
            }
            offer.node = node;
            observer.checked(Subject::Node(node), Verdict::Considered);
            answer = self.try_offered_node::<AsSet>(turn, offer, observer);
            // A lack of headroom would be found on every further node that the request does not rule out.
            match answer {
                Ok(Proposal { fit: Fit::Grant { .. }, .. }) => break,
                Err(Next::Queue) if !is_constrained => break,
                _ => {}
            }
        }
        offer.node = if answer.is_ok() { offer.node } else { first };
        answer
    }

    /// `is_idle` tells that the heartbeat did nothing but renew each reservation once.
    fn note_idle_partition(&mut self, partition: PartitionId, is_idle: bool) {
        // A departed node falls silent without any change to note.
        if is_idle && self.sorted.departed.is_empty() {
            self.note_fruitless_partition(partition);
        }
    }

    /// How many heartbeats a cycle has that renew this node's reservation; `None` unless all are known to do nothing else.
    pub(super) fn renewals_in_cycle(&self, node: NodeId) -> Option<u64> {
        let partition = self.nodes[node].spec.partition;
        if self.settings.multi_node.is_none() {
            return Some(1);
        }
        let nodes = self.nodes.iter().filter(|node| node.is_up() && node.spec.partition == partition);
        self.was_fruitless(partition)
            .then(|| if self.retries_reservations(partition) { nodes.count() as u64 } else { 0 })
    }

    pub(super) fn has_departed_nodes(&self) -> bool {
        !self.sorted.departed.is_empty()
    }

    /// Whether a heartbeat of the partition could do more than renew its reservations, or a renewal could earn another.
    pub(super) fn awaits_partition(&self, partition: PartitionId) -> bool {
        let mut reserved =
            self.reserved_nodes.iter().filter(|&node| self.nodes[node].spec.partition == partition).peekable();
        match self.was_fruitless(partition) {
            true => reserved.any(|node| !self.nodes[node].promises.is_empty() || self.might_earn(node, 1)),
            false => self.is_wanted(partition) || reserved.peek().is_some(),
        }
    }

    /// Stands in for a heartbeat that [is not awaited](Self::awaits_node_heartbeat).
    #[inline]
    pub fn handle_idle_heartbeat(&mut self, node: NodeId) {
        let partition = self.nodes[node].spec.partition;
        if self.settings.multi_node.is_some() && self.nodes[node].is_up() && self.retries_reservations(partition) {
            self.reserved_in(partition).into_iter().for_each(|node| self.renew_on(node, 1));
        }
    }
}
