//! The NodeManagers of a run in which nodes have queues: each node's line, and each container's stay on its node.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headroom_scenario::Scenario;
use headroom_scheduler::node_queue::NodeQueue;
use headroom_scheduler::{Container, Id, Millis, NodeId, NodeLoad, Slot, Table, Usage, UseReport};

use crate::meters::Meters;

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeManagers {
    /// Empty if nodes have no queues.
    pub queues: Table<NodeId, NodeQueue<Slot>>,
    stays: Table<Slot, Stay>,
    pub meters: Meters,
    /// When something may be due on a node. A timer that has lost its purpose is left to run out.
    timers: BinaryHeap<Reverse<(Millis, NodeId)>>,
    /// Containers that the ResourceManager has ended during the present step, and whether each was waiting.
    pub ended: Vec<(NodeId, Slot, bool)>,
    /// Grows with every input to a queue.
    pub changes: u64,
    tickets: u64,
}

/// What a container does on its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// Its ApplicationMaster has not sent it there, or its node has not yet said what becomes of it.
    #[default]
    Absent,
    Waiting,
    Running,
    Paused,
    /// In this and the next, it has gone from its node, which has yet to report that.
    Done,
    /// Refused, evicted or shed.
    TurnedOut,
}

/// A container's time on its node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stay {
    pub phase: Phase,
    /// When the phase began.
    pub since: Millis,
    /// Within a line, lower goes first.
    pub ticket: u64,
    /// A node can pause a container only once.
    pub has_paused: bool,
    /// What it really uses, if that is measured, and when that changes next.
    pub usage: Usage,
    pub(crate) usage_changes_at: Option<Millis>,
    ran_before: Millis,
    pub(crate) end: End,
    /// When its ApplicationMaster asks for its promotion; for an ApplicationMaster's own, when that first beats.
    pub(crate) reminder: Option<Millis>,
}

/// When a container's task is done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum End {
    #[default]
    Unknown,
    /// Once it has run for this long in all.
    After(Millis),
    /// Whether or not it runs.
    At(Millis),
}

impl Stay {
    pub fn waits(&self) -> bool {
        matches!(self.phase, Phase::Waiting | Phase::Paused)
    }

    pub fn is_on_node(&self) -> bool {
        self.waits() || self.phase == Phase::Running
    }

    /// How long it has run, without its waits and pauses.
    pub fn ran(&self, now: Millis) -> Millis {
        self.ran_before + if self.phase == Phase::Running { now - self.since } else { 0 }
    }

    /// When its task will be done, if nothing more happens to it.
    pub fn ends_at(&self) -> Option<Millis> {
        match self.end {
            End::After(total) if self.phase == Phase::Running => Some(self.since + total - self.ran_before),
            End::At(at) if self.is_on_node() => Some(at),
            _ => None,
        }
    }
}

impl NodeManagers {
    pub fn new(scenario: &Scenario) -> Self {
        let nodes = scenario.nodes.iter().filter(|_| scenario.settings.has_node_queues());
        let queues = nodes.map(|node| NodeQueue::new(scenario.settings.node_manager, node.size)).collect();
        Self { queues, meters: Meters::new(scenario), ..Self::default() }
    }

    #[inline]
    pub fn are_on(&self) -> bool {
        !self.queues.is_empty()
    }

    /// Starts the record of a container that has just been granted.
    pub fn expect(&mut self, slot: Slot) {
        while self.stays.len() <= slot.index() {
            self.stays.push(Stay::default());
        }
        self.stays[slot] = Stay::default();
    }

    pub fn stay(&self, slot: Slot) -> &Stay {
        &self.stays[slot]
    }

    pub fn enter(&mut self, now: Millis, container: &Container, phase: Phase) {
        let stay = &mut self.stays[container.slot];
        (stay.ran_before, stay.phase, stay.since) = (stay.ran(now), phase, now);
        stay.has_paused |= phase == Phase::Paused;
        if phase != Phase::Running && self.meters.are_on() {
            self.set_usage(container, Usage::default(), None);
        }
        self.send_to_back(container.slot);
        self.time_end(container);
    }

    pub fn set_usage(&mut self, container: &Container, usage: Usage, changes_at: Option<Millis>) {
        let stay = &mut self.stays[container.slot];
        self.meters.add(container.node, usage - std::mem::replace(&mut stay.usage, usage));
        stay.usage_changes_at = changes_at;
        self.time_usage(container);
    }

    /// A change that the task will not live to see needs no timer.
    fn time_usage(&mut self, container: &Container) {
        let stay = &self.stays[container.slot];
        let changes_at = stay.usage_changes_at.filter(|&at| stay.ends_at().is_none_or(|end| at < end));
        self.timers.extend(changes_at.map(|at| Reverse((at, container.node))));
    }

    pub fn send_to_back(&mut self, slot: Slot) {
        self.tickets += 1;
        self.stays[slot].ticket = self.tickets;
    }

    pub fn set_end(&mut self, container: &Container, end: End) {
        let before = self.stays[container.slot].ends_at();
        self.stays[container.slot].end = end;
        if self.stays[container.slot].ends_at() != before {
            self.time_end(container);
            self.time_usage(container);
        }
    }

    fn time_end(&mut self, container: &Container) {
        self.timers.extend(self.stays[container.slot].ends_at().map(|at| Reverse((at, container.node))));
    }

    pub fn set_reminder(&mut self, container: &Container, at: Option<Millis>) {
        self.stays[container.slot].reminder = at;
        self.timers.extend(at.map(|at| Reverse((at, container.node))));
    }

    #[inline]
    pub fn next_timer(&self) -> Option<(Millis, NodeId)> {
        self.timers.peek().map(|timer| timer.0)
    }

    /// Takes off the next timer, and any that are the same.
    pub fn pass_timer(&mut self) {
        let first = self.timers.pop();
        while first.is_some() && self.timers.peek() == first.as_ref() {
            self.timers.pop();
        }
    }

    /// The ResourceManager has ended a container. It leaves its node's queue once the present step is over.
    pub fn note_end(&mut self, now: Millis, container: &Container) {
        let stay = self.stays[container.slot];
        if stay.is_on_node() {
            self.ended.push((container.node, container.slot, stay.waits()));
            self.enter(now, container, Phase::Done);
        }
    }

    pub fn load(&self, node: NodeId) -> NodeLoad {
        let queue = &self.queues[node];
        let allocated = queue.running().iter().chain(queue.waiting()).map(|tenant| tenant.size).sum();
        NodeLoad { length: queue.length() as u32, allocated }
    }

    /// `None` unless the node oversubscribes.
    pub fn use_report(&self, node: NodeId) -> Option<UseReport> {
        let queue = self.queues.get(node.index())?;
        let waiting = queue.waiting().map(|tenant| tenant.size).sum();
        Some(UseReport { sample: queue.gauge()?.sample, waiting, free_places: queue.free_places() })
    }

    /// Roughly the bytes that a clone takes.
    pub fn footprint(&self) -> usize {
        450 * self.queues.len() + 170 * self.stays.len() + 16 * self.timers.len()
    }
}
