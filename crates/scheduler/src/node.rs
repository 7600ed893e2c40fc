//! Nodes and partitions as the ResourceManager sees them.

use serde::{Deserialize, Serialize};

use crate::store::Stage;
use crate::{AttributesId, Millis, NodeId, PartitionId, Promise, RackId, Resources, Scheduler, Slot};

/// What a node registers with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeSpec {
    pub rack: RackId,
    pub size: Resources,
    pub partition: PartitionId,
    pub attributes: AttributesId,
    /// `None` for a node that is there from the start.
    pub joins_at: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Partition {
    /// Empty for the default partition.
    pub label: String,
    /// Whether requests for no label are kept off its nodes.
    pub exclusive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub spec: NodeSpec,
    pub has_joined: bool,
    pub is_lost: bool,
    /// Negative until the node reports that lazily killed containers have stopped.
    pub free: Resources,
    pub killable: Resources,
    pub reservation: Option<Slot>,
    /// While it has any, it serves nothing else.
    pub promises: Vec<Promise>,
    /// The room that it will report free at its next heartbeat.
    pub(crate) stopping: Resources,
    /// Oldest first, with those that were ended but are not yet reported stopped.
    pub(crate) containers: Vec<Slot>,
    /// In the order in which they became killable.
    pub(crate) killables: Vec<Slot>,
    /// Whether its last heartbeat renewed its reservation.
    pub(crate) is_renewing: bool,
}

impl Node {
    pub(crate) fn new(spec: NodeSpec) -> Self {
        Self {
            spec,
            has_joined: spec.joins_at.is_none(),
            is_lost: false,
            free: spec.size,
            killable: Resources::NONE,
            reservation: None,
            promises: Vec::new(),
            stopping: Resources::NONE,
            containers: Vec::new(),
            killables: Vec::new(),
            is_renewing: false,
        }
    }

    #[inline]
    pub fn is_up(&self) -> bool {
        self.has_joined && !self.is_lost
    }

    /// What a container could have, if every killable one died.
    #[inline]
    pub fn room(&self) -> Resources {
        self.free + self.killable
    }

    /// The room that no live container holds.
    #[inline]
    pub fn vacant(&self) -> Resources {
        self.free + self.stopping
    }
}

impl Scheduler {
    /// A node that was not there from the start registers.
    pub fn handle_node_arrival(&mut self, node: NodeId) {
        self.nodes[node].has_joined = true;
        self.totals.add(self.nodes[node].spec);
        self.index_room(node);
        self.resize_queues();
    }

    pub(crate) fn put_on_node(&mut self, slot: Slot) {
        let container = &self.containers[slot].container;
        let (id, node) = (container.node, &mut self.nodes[container.node]);
        if !container.is_opportunistic() {
            node.free -= container.size;
        }
        node.containers.push(slot);
        self.index_room(id);
    }

    /// Gives the node its room back, and forgets the container.
    pub(crate) fn take_off_node(&mut self, slot: Slot) {
        let container = &self.containers[slot].container;
        let (id, node) = (container.node, &mut self.nodes[container.node]);
        if !container.is_opportunistic() {
            node.free += container.size;
            if self.containers[slot].stage == Stage::Stopping {
                node.stopping -= container.size;
            }
        }
        remove(&mut node.containers, slot);
        if remove(&mut node.killables, slot) {
            node.killable -= container.size;
        }
        self.containers.free(slot);
        self.index_room(id);
        self.changes += 1;
    }

    pub(crate) fn set_reservation(&mut self, node: NodeId, reservation: Option<Slot>) {
        self.nodes[node].reservation = reservation;
        self.index_claims(node);
    }

    pub(crate) fn set_promises(&mut self, node: NodeId, promises: Vec<Promise>) {
        if self.nodes[node].promises != promises {
            self.nodes[node].promises = promises;
            self.index_claims(node);
            self.changes += 1;
        }
    }

    fn index_claims(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        node.is_renewing = false;
        self.reserved_nodes.set(id, node.reservation.is_some() || !node.promises.is_empty());
    }

    #[inline]
    pub(crate) fn index_room(&mut self, node: NodeId) {
        let has_room = self.settings.multi_node.is_some() || self.check_node_room(node).passes;
        self.roomy_nodes.set(node, has_room && self.nodes[node].is_up());
    }
}

/// Removes `item`, keeping the order of the rest, and tells whether it was there.
#[inline]
pub(crate) fn remove<T: PartialEq>(items: &mut Vec<T>, item: T) -> bool {
    items.iter().position(|other| *other == item).map(|at| items.remove(at)).is_some()
}
