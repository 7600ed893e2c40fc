//! Simulated nodes: what runs on each, and which of their heartbeats have something to report.

use std::collections::BTreeMap;

use headroom_scenario::Scenario;
use headroom_scheduler::{ContainerEvent, Millis, NodeId, NodeSet, ReleaseCause, Slot, Table};

use crate::node_managers::{NodeManagers, Phase};
use crate::timetable::Turn;

#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    interval: Millis,
    pub managers: NodeManagers,
    /// In the order in which they were started.
    processes: Table<NodeId, Vec<Process>>,
    /// The nodes with something to report at their next heartbeat.
    pub reporting: NodeSet,
    /// When the first of its tasks ends, as of its last report. Only that one is in the calendar.
    first_ends: Table<NodeId, Millis>,
    /// By the start of a cycle, the nodes that will report a finished task in it.
    calendar: BTreeMap<Millis, Vec<NodeId>>,
    /// The next heartbeat is the first that is not before `turn`, in the cycle that starts at `cycle`.
    pub cycle: Millis,
    pub turn: Turn,
}

#[derive(Clone, Copy, Debug)]
struct Process {
    slot: Slot,
    is_reported: bool,
    ends_at: Millis,
}

/// What a node tells the scheduler about a container.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Report {
    Started(Slot),
    Exited(Slot),
}

impl Nodes {
    pub fn new(scenario: &Scenario) -> Self {
        let count = scenario.nodes.len();
        Self {
            interval: scenario.heartbeat_interval,
            managers: NodeManagers::new(scenario),
            processes: (0..count).map(|_| Vec::new()).collect(),
            reporting: NodeSet::new(count),
            first_ends: (0..count).map(|_| Millis::MAX).collect(),
            calendar: BTreeMap::new(),
            cycle: 0,
            turn: Turn::default(),
        }
    }

    #[inline]
    pub fn start(&mut self, node: NodeId, slot: Slot, ends_at: Option<Millis>) {
        self.processes[node].push(Process { slot, is_reported: false, ends_at: ends_at.unwrap_or(Millis::MAX) });
        self.reporting.set(node, true);
    }

    /// Stops a container that the scheduler has ended. The scheduler waits to hear so only if it has heard of the start.
    pub fn stop(&mut self, node: NodeId, slot: Slot) {
        let processes = &mut self.processes[node];
        match processes.iter().position(|process| process.slot == slot) {
            Some(at) if processes[at].is_reported => processes[at].ends_at = 0,
            Some(at) => drop(processes.remove(at)),
            None => {}
        }
        self.reporting.set(node, true);
    }

    /// Changes when a running task will be done.
    pub fn retime(&mut self, node: NodeId, slot: Slot, ends_at: Millis) {
        for process in self.processes[node].iter_mut().filter(|process| process.slot == slot) {
            process.ends_at = ends_at;
        }
        self.reporting.set(node, true);
    }

    /// The containers that a node has been sent and has not reported gone, in the order of their arrival.
    pub fn slots(&self, node: NodeId) -> impl Iterator<Item = Slot> {
        self.processes[node].iter().map(|process| process.slot)
    }

    /// How a container that a node reports gone has ended, unless the scheduler ended it.
    #[inline]
    pub fn ending(&self, slot: Slot) -> ContainerEvent {
        match self.managers.are_on() && self.managers.stay(slot).phase == Phase::TurnedOut {
            true => ContainerEvent::Release(ReleaseCause::TurnedOut),
            false => ContainerEvent::Finish,
        }
    }

    pub fn lose(&mut self, node: NodeId) {
        self.processes[node].clear();
    }

    /// Appends to `reports` what the node has to say at its heartbeat `now`.
    #[inline]
    pub fn report(&mut self, now: Millis, node: NodeId, reports: &mut Vec<Report>) {
        self.reporting.set(node, false);
        let (processes, mut position, mut first_end) = (&mut self.processes[node], 0, Millis::MAX);
        while let Some(process) = processes.get_mut(position) {
            if process.ends_at <= now {
                reports.push(Report::Exited(processes.remove(position).slot));
                continue;
            }
            if !process.is_reported {
                process.is_reported = true;
                reports.push(Report::Started(process.slot));
            }
            (first_end, position) = (first_end.min(process.ends_at), position + 1);
        }
        if std::mem::replace(&mut self.first_ends[node], first_end) != first_end && first_end != Millis::MAX {
            let cycle = self.cycle + (first_end - now).next_multiple_of(self.interval);
            self.calendar.entry(cycle).or_insert_with(|| Vec::with_capacity(16)).push(node);
        }
    }

    /// The start of the next cycle in which a node will report a finished task.
    pub fn next_busy_cycle(&self) -> Option<Millis> {
        self.calendar.first_key_value().map(|(&cycle, _)| cycle)
    }

    pub fn begin_cycle(&mut self, cycle: Millis) {
        (self.cycle, self.turn) = (cycle, Turn::default());
        for node in self.calendar.remove(&cycle).unwrap_or_default() {
            self.reporting.set(node, true);
        }
    }

    /// Passes the heartbeats of this cycle that fall before `time`.
    #[inline]
    pub fn skip_to(&mut self, time: Millis) {
        self.turn = self.turn.max((time.saturating_sub(self.cycle), NodeId(0)));
    }

    #[inline]
    pub fn pass(&mut self, now: Millis, node: NodeId) {
        self.turn = (now - self.cycle, NodeId(node.0 + 1));
    }
}
