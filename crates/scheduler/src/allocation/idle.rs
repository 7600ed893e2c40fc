//! Which heartbeats can have no effect, so that a caller may skip them.

use super::Offer;
use crate::{AppId, Node, NodeId, NodeSet, PartitionId, QueueId, Resources, Scheduler};

/// How closely a search has looked at the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    /// It would have gone the same way on any node of the partition.
    Partition,
    /// Or on any of the same size and with as much free.
    Shape,
    Node,
}

/// The offers that have come to nothing since the last change.
#[derive(Clone, Debug, Default)]
pub(crate) struct FruitlessOffers {
    as_of: u64,
    /// Those in which no node would have done better.
    partitions: Vec<PartitionId>,
    shapes: Vec<Shape>,
}

/// Nodes of one size and without killable containers. Amounts leave out what the calculator ignores.
#[derive(Clone, Copy, Debug)]
struct Shape {
    partition: PartitionId,
    size: Resources,
    free: Resources,
    /// A node with other room fares no better, unless this fits in it.
    least_to_help: Option<Resources>,
}

/// Looking through more shapes than this would cost about as much as a search.
const MOST_SHAPES: usize = 32;

impl Scheduler {
    pub(super) fn note_fruitless(&mut self, offer: &Offer, was_vetoed: bool) {
        let (node, calculator) = (&self.nodes[offer.node], self.settings.calculator);
        match offer.sight {
            Sight::Partition => self.note_fruitless_partition(offer.partition),
            Sight::Shape if node.killables.is_empty() => {
                let (size, free) = (calculator.counted(node.spec.size), calculator.counted(node.free));
                let least_to_help = offer.least_unfit.filter(|_| !was_vetoed);
                let shapes = &mut self.fruitless_now().shapes;
                if shapes.len() < MOST_SHAPES {
                    shapes.push(Shape { partition: offer.partition, size, free, least_to_help });
                }
            }
            _ => {}
        }
    }

    pub(super) fn note_fruitless_partition(&mut self, partition: PartitionId) {
        if !self.was_fruitless(partition) {
            self.fruitless_now().partitions.push(partition);
        }
    }

    fn fruitless_now(&mut self) -> &mut FruitlessOffers {
        if std::mem::replace(&mut self.fruitless.as_of, self.changes) != self.changes {
            self.fruitless.partitions.clear();
            self.fruitless.shapes.clear();
        }
        &mut self.fruitless
    }

    #[inline]
    pub(super) fn is_wanted(&self, partition: PartitionId) -> bool {
        let pending = |partition| self.holding(QueueId::ROOT, partition).pending.memory > 0;
        pending(partition) || self.is_shared(partition) && pending(PartitionId::DEFAULT)
    }

    #[inline]
    pub(super) fn was_fruitless(&self, partition: PartitionId) -> bool {
        self.fruitless.as_of == self.changes && self.fruitless.partitions.contains(&partition)
    }

    #[inline]
    fn is_fruitless(&self, partition: PartitionId) -> bool {
        !self.is_wanted(partition) || self.was_fruitless(partition)
    }

    #[inline]
    fn has_fruitless_shape(&self, node: &Node) -> bool {
        let calculator = self.settings.calculator;
        let matches = |seen: &Shape| {
            let is_too_full = seen.least_to_help.is_some_and(|least| !calculator.has_all_asked(least, node.free));
            (is_too_full || seen.free == calculator.counted(node.free))
                && seen.partition == node.spec.partition
                && seen.size == calculator.counted(node.spec.size)
        };
        self.fruitless.as_of == self.changes && node.killables.is_empty() && self.fruitless.shapes.iter().any(matches)
    }

    /// Whether a node with room, and without a reservation, has no more to expect of its heartbeat than the last had.
    #[inline]
    pub fn would_be_refused(&self, node: NodeId) -> bool {
        let node = &self.nodes[node];
        self.settings.multi_node.is_none() && (self.has_fruitless_shape(node) || self.is_fruitless(node.spec.partition))
    }

    /// Whether the heartbeat of this node could change anything, if it has nothing to report.
    #[inline]
    pub fn awaits_node_heartbeat(&self, node: NodeId) -> bool {
        let partition = self.nodes[node].spec.partition;
        if self.settings.multi_node.is_some() {
            return self.nodes[node].is_up() && self.awaits_partition(partition);
        }
        self.reserved_nodes.contains(node) || self.roomy_nodes.contains(node) && !self.would_be_refused(node)
    }

    /// The nodes with room, unless no offer of any node could come to anything.
    ///
    /// Under multi-node placement that is every node, and each renews all the reservations of its partition.
    #[inline]
    pub fn nodes_worth_offering(&self) -> Option<&NodeSet> {
        let all_renew = self.settings.multi_node.is_some() && !self.reserved_nodes.is_empty();
        (all_renew || self.partitions.ids().any(|partition| !self.is_fruitless(partition))).then_some(&self.roomy_nodes)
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
