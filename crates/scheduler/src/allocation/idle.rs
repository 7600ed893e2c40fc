//! Which heartbeats can have no effect, so that a caller may skip them.

use super::Offer;
use crate::{AppId, NodeId, NodeSet, PartitionId, QueueId, Resources, Scheduler};

/// How closely a search has looked at the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    /// It would have gone the same way on any node of the partition.
    Partition,
    /// Or on any of the same size and with as much free.
    Shape,
    Node,
}

/// Kinds of node whose offer has come to nothing since the last change.
#[derive(Clone, Debug, Default)]
pub(crate) struct FruitlessOffers {
    as_of: u64,
    kinds: Vec<(PartitionId, Option<Shape>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    size: Resources,
    free: Resources,
}

/// Looking through more kinds than this would cost about as much as a search.
const MOST_KINDS: usize = 32;

impl Scheduler {
    pub(super) fn note_fruitless(&mut self, offer: &Offer) {
        let shape = match offer.sight {
            Sight::Partition => None,
            Sight::Shape => self.shape(offer.node),
            Sight::Node => return,
        };
        self.note_fruitless_kind(offer.partition, shape);
    }

    pub(super) fn note_fruitless_kind(&mut self, partition: PartitionId, shape: Option<Shape>) {
        if std::mem::replace(&mut self.fruitless.as_of, self.changes) != self.changes {
            self.fruitless.kinds.clear();
        }
        if self.fruitless.kinds.len() < MOST_KINDS && !self.fruitless.kinds.contains(&(partition, shape)) {
            self.fruitless.kinds.push((partition, shape));
        }
    }

    #[inline]
    fn shape(&self, node: NodeId) -> Option<Shape> {
        let node = &self.nodes[node];
        node.killables.is_empty().then_some(Shape { size: node.spec.size, free: node.free })
    }

    #[inline]
    pub(super) fn is_wanted(&self, partition: PartitionId) -> bool {
        let pending = |partition| self.holding(QueueId::ROOT, partition).pending.memory > 0;
        pending(partition) || self.is_shared(partition) && pending(PartitionId::DEFAULT)
    }

    #[inline]
    pub(super) fn was_fruitless(&self, partition: PartitionId, shape: Option<Shape>) -> bool {
        let matches = |&(of, seen): &(PartitionId, Option<Shape>)| of == partition && (seen.is_none() || seen == shape);
        self.fruitless.as_of == self.changes && self.fruitless.kinds.iter().any(matches)
    }

    #[inline]
    fn is_fruitless(&self, partition: PartitionId, shape: Option<Shape>) -> bool {
        !self.is_wanted(partition) || self.was_fruitless(partition, shape)
    }

    /// Whether the heartbeat of this node could change anything, if it has nothing to report.
    #[inline]
    pub fn awaits_node_heartbeat(&self, node: NodeId) -> bool {
        let partition = self.nodes[node].spec.partition;
        if self.settings.multi_node.is_some() {
            return self.nodes[node].is_up() && self.awaits_partition(partition);
        }
        self.reserved_nodes.contains(node)
            || self.roomy_nodes.contains(node) && !self.is_fruitless(partition, self.shape(node))
    }

    /// The nodes with room, unless no offer of any node could come to anything.
    ///
    /// Under multi-node placement that is every node, and each renews all the reservations of its partition.
    #[inline]
    pub fn nodes_worth_offering(&self) -> Option<&NodeSet> {
        let all_renew = self.settings.multi_node.is_some() && !self.reserved_nodes.is_empty();
        (all_renew || self.partitions.ids().any(|partition| !self.is_fruitless(partition, None)))
            .then_some(&self.roomy_nodes)
    }

    /// The nodes that hold a reservation or a promise. Their every heartbeat counts, as a renewal.
    #[inline]
    pub fn reserved_nodes(&self) -> &NodeSet {
        &self.reserved_nodes
    }

    /// A renewal is a change only when it earns the request another reservation.
    #[inline]
    pub(super) fn renew(&mut self, app: AppId, position: usize, times: u64) {
        self.changes += u64::from(self.would_earn_reservation(app, position, times));
        self.live_app_mut(app).attempt.requests[position].renewals += times;
    }

    #[inline]
    fn would_earn_reservation(&self, app: AppId, position: usize, renewals: u64) -> bool {
        let (leaf, request) = (self.live_app(app).queue, &self.live_app(app).attempt.requests[position]);
        !self.check_reservation_quota(leaf, request).passes
            && self.quota_after(leaf, request, request.renewals + renewals).passes
    }

    /// The request whose reservation on this node was renewed when it was last retried.
    fn renewing_on(&self, node: NodeId) -> Option<(AppId, usize)> {
        let container = self.container(self.nodes[node].reservation.filter(|_| self.nodes[node].is_renewing)?);
        Some((container.id.app, self.live_app(container.id.app).attempt.position(container.request)))
    }

    /// Whether the node's request would earn a reservation if each of those that it holds were renewed so many times.
    pub(super) fn might_earn(&self, node: NodeId, times: u64) -> bool {
        self.renewing_on(node).is_some_and(|(app, position)| {
            let reservations = self.live_app(app).attempt.requests[position].reservations.len() as u64;
            self.would_earn_reservation(app, position, times * reservations)
        })
    }

    pub(super) fn renew_on(&mut self, node: NodeId, times: u64) {
        self.renewing_on(node).into_iter().for_each(|(app, position)| self.renew(app, position, times));
    }

    /// Stands in for `beats` more heartbeats of every node, after one of each that changed nothing.
    ///
    /// Does nothing, and returns false, if the renewals among them might change something.
    pub fn handle_idle_heartbeats(&mut self, beats: u64) -> bool {
        let harmless = |node| {
            let times = beats * self.renewals_in_cycle(node)?;
            (!self.might_earn(node, times)).then_some((node, times))
        };
        let renewals: Option<Vec<_>> = self.reserved_nodes.iter().map(harmless).collect();
        let Some(renewals) = renewals.filter(|_| !self.has_departed_nodes()) else { return false };
        renewals.into_iter().for_each(|(node, times)| self.renew_on(node, times));
        true
    }
}
