//! Asking a copy of the scheduler what it would do, with or without a mend.

use headroom_scheduler::checks::Verdict;
use headroom_scheduler::settings::Settings;
use headroom_scheduler::{Container, ContainerEvent, Decision, Millis, NodeId, Observer, Scheduler, Subject};

use super::found::Found;

/// So many suspicions of one kind are always looked into.
const FREE_PROBES: u32 = 4;
/// After those, the run must make a decision for every so many bytes that a probe copies.
const BYTES_PER_DECISION: u64 = 4;

pub(super) struct Probe(pub Scheduler);

#[derive(Default)]
pub(super) struct Answer {
    pub decisions: Vec<(ContainerEvent, Container)>,
    pub verdicts: Vec<(Subject, Verdict)>,
}

impl Probe {
    pub fn of(scheduler: &Scheduler) -> Self {
        Self(scheduler.clone())
    }

    /// A refresh has effects of its own, so two probes that are compared should both have one.
    pub fn refreshed(scheduler: &Scheduler, change: fn(&mut Settings)) -> Self {
        let (mut probe, mut settings) = (Self::of(scheduler), scheduler.settings().clone());
        change(&mut settings);
        probe.0.handle_refresh(&settings);
        probe
    }

    pub fn heartbeat(&mut self, now: Millis, node: NodeId) -> Answer {
        let mut answer = Answer::default();
        self.0.handle_node_heartbeat(now, node, &mut answer);
        answer
    }

    pub fn round(&mut self, now: Millis) -> Answer {
        let mut answer = Answer::default();
        self.0.handle_round(now, &mut answer);
        answer
    }
}

impl Answer {
    pub fn containers(&self, is_wanted: fn(ContainerEvent) -> bool) -> impl Iterator<Item = &Container> {
        self.decisions.iter().filter(move |(event, _)| is_wanted(*event)).map(|(_, container)| container)
    }

    pub fn victims(&self) -> impl Iterator<Item = &Container> {
        self.containers(|event| matches!(event, ContainerEvent::Mark { .. } | ContainerEvent::Killable))
    }
}

impl Observer for Answer {
    fn decided(&mut self, _: &Scheduler, decision: Decision) {
        if let Decision::Container(event, container) = decision {
            self.decisions.push((event, container));
        }
    }

    fn checked(&mut self, subject: Subject, verdict: Verdict) {
        self.verdicts.push((subject, verdict));
    }
}

/// Keeps a suspicion that never comes true from slowing the run.
#[derive(Default)]
pub(super) struct Ration {
    suspicions: u32,
    decisions: u64,
}

impl Ration {
    pub fn allows(&mut self, scheduler: &Scheduler, found: &Found) -> bool {
        self.suspicions += 1;
        let is_earned = (found.decisions - self.decisions) * BYTES_PER_DECISION >= scheduler.footprint() as u64;
        let allows = is_earned || self.suspicions <= FREE_PROBES || self.suspicions.is_power_of_two();
        if allows {
            self.decisions = found.decisions;
        }
        allows
    }
}
