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
struct Shape {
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
        if std::mem::replace(&mut self.fruitless.as_of, self.changes) != self.changes {
            self.fruitless.kinds.clear();
        }
        if self.fruitless.kinds.len() < MOST_KINDS && !self.fruitless.kinds.contains(&(offer.partition, shape)) {
            self.fruitless.kinds.push((offer.partition, shape));
        }
    }

    #[inline]
    fn shape(&self, node: NodeId) -> Option<Shape> {
        let node = &self.nodes[node];
        node.killables.is_empty().then_some(Shape { size: node.spec.size, free: node.free })
    }

    #[inline]
    fn is_fruitless(&self, partition: PartitionId, shape: Option<Shape>) -> bool {
        let pending = |partition| self.holding(QueueId::ROOT, partition).pending.memory > 0;
        let is_wanted = pending(partition) || self.is_shared(partition) && pending(PartitionId::DEFAULT);
        let matches = |&(of, seen): &(PartitionId, Option<Shape>)| of == partition && (seen.is_none() || seen == shape);
        !is_wanted || self.fruitless.as_of == self.changes && self.fruitless.kinds.iter().any(matches)
    }

    /// Whether the heartbeat of this node could change anything, if it has nothing to report.
    #[inline]
    pub fn awaits_node_heartbeat(&self, node: NodeId) -> bool {
        self.reserved_nodes.contains(node)
            || self.roomy_nodes.contains(node) && !self.is_fruitless(self.nodes[node].spec.partition, self.shape(node))
    }

    /// The nodes with room, unless no offer of any node could come to anything.
    #[inline]
    pub fn nodes_worth_offering(&self) -> Option<&NodeSet> {
        self.partitions.ids().any(|partition| !self.is_fruitless(partition, None)).then_some(&self.roomy_nodes)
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

    /// Stands in for `beats` more heartbeats of every node, after one of each that changed nothing.
    ///
    /// Does nothing, and returns false, if the renewals among them might change something.
    pub fn handle_idle_heartbeats(&mut self, beats: u64) -> bool {
        let renewing: Vec<(AppId, usize)> = (self.reserved_nodes.iter())
            .filter_map(|node| self.nodes[node].reservation.filter(|_| self.nodes[node].is_renewing))
            .map(|slot| self.container(slot))
            .map(|container| (container.id.app, self.live_app(container.id.app).attempt.position(container.request)))
            .collect();
        let might_earn = |&(app, position): &(AppId, usize)| {
            let reservations = self.live_app(app).attempt.requests[position].reservations.len() as u64;
            self.would_earn_reservation(app, position, beats * reservations)
        };
        if renewing.iter().any(might_earn) {
            return false;
        }
        renewing.into_iter().for_each(|(app, position)| self.renew(app, position, beats));
        true
    }
}
