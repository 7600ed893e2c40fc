//! Finding the next step that may have an effect.
//!
//! A heartbeat or a round is a function of the scheduler's state. So one that has come to nothing will again, until
//! [`Scheduler::changes`] grows; and once every node and ApplicationMaster has had its turn since then, the clock can
//! jump to the next thing that is due by itself.

use std::sync::Arc;

use headroom_scenario::Scenario;
#[cfg(doc)]
use headroom_scheduler::Scheduler;
use headroom_scheduler::{AppId, Id, Millis, NodeId, NodeSet};

use super::Simulation;
use crate::master_ring::{MASTER_INTERVAL, MasterRing};
use crate::{Heartbeats, Rounds};

/// Another step may come first and change everything, so only this many nodes are ruled out in one go.
const LOOK_AHEAD: usize = 16;

/// The variants are in the order in which they go at one millisecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    /// A new cycle of heartbeats begins, and nothing else happens.
    Cycle,
    /// Multi-node placement sorts the nodes.
    Sorting,
    /// The ResourceManager ranks the nodes by load.
    Ranking,
    Event(usize),
    /// A timer of the ResourceManager's is due, such as the check of lifetimes.
    Chores,
    Submission(AppId),
    /// One of its task groups may be asked for from now on.
    LateAsk(AppId),
    /// Something may be due on a node that has a queue.
    NodeTimer(NodeId),
    /// The nodes sample their use.
    Sample,
    NodeHeartbeat(NodeId),
    MasterHeartbeat(AppId),
    Round,
}

#[derive(Clone, Debug)]
pub(super) struct Agenda {
    pub skips: bool,
    pub masters: MasterRing,
    pub heartbeats: Heartbeats,
    rounds: Rounds,
    /// The events and submissions in order, and how many have been taken.
    script: Arc<[(Millis, Step)]>,
    taken: usize,
    /// `None` while rounds can have no effect.
    next_round: Option<Millis>,
    /// `None` while a ranking can have no effect before some other step.
    next_ranking: Option<Millis>,
    /// The same for sorting.
    next_sorting: Option<Millis>,
    pub ranked_at: Millis,
    /// `None` while a sample can have no effect. No sample before `samples_from` is still to come.
    next_sample: Option<Millis>,
    samples_from: Millis,
    /// The same for chores.
    next_chore: Option<Millis>,
    chores_from: Millis,
    /// The scheduler's and the nodes' count of changes, and when it last grew.
    changes: u64,
    changed_at: Millis,
}

impl Agenda {
    pub fn new(scenario: &Scenario) -> Self {
        let events = scenario.events.iter().enumerate().map(|(position, event)| (event.at, Step::Event(position)));
        let submissions = scenario.apps.entries().map(|(id, app)| (app.submit, Step::Submission(id)));
        let mut script: Vec<_> = events.chain(submissions).collect();
        for (id, app) in scenario.apps.entries() {
            app.late_asks().for_each(|at| script.push((at, Step::LateAsk(id))));
        }
        headroom_scheduler::sort::by(&mut script, Ord::cmp);
        let rounds = Rounds::of(scenario);
        Self {
            skips: true,
            masters: MasterRing::default(),
            heartbeats: Heartbeats::of(scenario),
            next_round: rounds.next(0),
            rounds,
            script: script.into(),
            taken: 0,
            next_ranking: scenario.settings.placement.enabled.then_some(0),
            next_sorting: scenario.settings.sorting_timer().map(|_| 0),
            ranked_at: 0,
            next_sample: None,
            samples_from: 0,
            next_chore: scenario.settings.admission.has_monitors().then_some(0),
            chores_from: 0,
            changes: 0,
            changed_at: 0,
        }
    }

    /// The next event, chore, submission or round.
    #[inline]
    fn next_appointment(&self) -> (Millis, Step) {
        let scripted = self.script.get(self.taken).copied().unwrap_or((Millis::MAX, Step::Round));
        let scripted = self.next_chore.map_or(scripted, |at| scripted.min((at, Step::Chores)));
        match self.next_round {
            Some(at) if at < scripted.0 => (at, Step::Round),
            _ => scripted,
        }
    }

    /// The first instant by which every heartbeat of this interval has come once since the last change.
    #[inline]
    fn quiet_from(&self, interval: Millis) -> Millis {
        if self.skips { self.changed_at + interval + 1 } else { Millis::MAX }
    }
}

impl Simulation {
    /// Moves the agenda past the next step at or before `limit`, and returns it.
    #[inline]
    pub(super) fn next_step(&mut self, limit: Millis) -> Option<(Millis, Step)> {
        let (mut appointment, beat) = (self.agenda.next_appointment(), self.next_node_heartbeat());
        if let Some(at) = self.agenda.next_sorting {
            appointment = appointment.min((at, Step::Sorting));
        }
        if self.nodes.managers.are_on() {
            let timer = self.nodes.managers.next_timer().map(|(at, node)| (at, Step::NodeTimer(node)));
            let ranking = self.agenda.next_ranking.map(|at| (at, Step::Ranking));
            let sample = self.agenda.next_sample.map(|at| (at, Step::Sample));
            appointment = timer.into_iter().chain(ranking).chain(sample).fold(appointment, Ord::min);
        }
        let (at, step) = if beat.0 == appointment.0 {
            beat.min(appointment)
        } else if beat.0 < appointment.0 {
            beat
        } else {
            appointment
        };

        let end = (at + Millis::from(step == Step::Round)).min(limit + 1).min(self.agenda.quiet_from(MASTER_INTERVAL));
        let (skips, masters, scheduler) = (self.agenda.skips, &self.workload.masters, &self.scheduler);
        let matters = |app: AppId| masters[app].has_news || scheduler.awaits_master_heartbeat(app) || !skips;
        if let Some((at, app)) = self.agenda.masters.next(end, matters) {
            self.nodes.skip_to(at + 1);
            return Some((at, Step::MasterHeartbeat(app)));
        }
        if at > limit {
            return None;
        }
        match step {
            Step::NodeHeartbeat(node) => self.nodes.pass(at, node),
            Step::Cycle => {
                let cycle = self.skip_idle_cycles(at, appointment.0.min(limit));
                self.nodes.begin_cycle(cycle);
                return Some((cycle, step));
            }
            Step::Round => self.nodes.skip_to(at + 1),
            Step::Sorting | Step::Ranking | Step::Chores | Step::Sample => self.nodes.skip_to(at),
            Step::NodeTimer(_) => {
                self.nodes.managers.pass_timer();
                self.nodes.skip_to(at);
            }
            _ => {
                self.agenda.taken += 1;
                self.nodes.skip_to(at);
            }
        }
        Some((at, step))
    }

    /// The next heartbeat of this cycle that may have an effect, or else the start of the next cycle.
    #[inline]
    fn next_node_heartbeat(&self) -> (Millis, Step) {
        let (nodes, scheduler, heartbeats) = (&self.nodes, &self.scheduler, &self.agenda.heartbeats);
        let reserved = scheduler.reserved_nodes();
        let [roomy, slack] = [scheduler.nodes_worth_offering(), scheduler.nodes_with_slack()];
        let sets = [&nodes.reporting, reserved, roomy.unwrap_or(reserved), slack.unwrap_or(reserved)];
        let from = heartbeats.first_founder(nodes.turn);
        let mut founder = if self.agenda.skips { NodeSet::first_of(sets, from) } else { Some(NodeId::at(from)) };
        for _ in 0..if self.agenda.skips && slack.is_none() { LOOK_AHEAD } else { 0 } {
            match founder.filter(|&node| !nodes.reporting.contains(node) && !reserved.contains(node)) {
                Some(node) if scheduler.would_be_refused(node) => founder = NodeSet::first_of(sets, node.index() + 1),
                _ => break,
            }
        }
        let founder =
            founder.filter(|node| node.index() < heartbeats.founders).map(|node| (heartbeats.offset(node), node));

        let earlier =
            heartbeats.latecomers(nodes.turn).iter().take_while(|&&turn| founder.is_none_or(|founder| turn < founder));
        let latecomer =
            earlier.copied().find(|&(_, node)| !self.agenda.skips || sets.iter().any(|set| set.contains(node)));
        match latecomer.or(founder) {
            Some((offset, node)) => (nodes.cycle + offset, Step::NodeHeartbeat(node)),
            None => (nodes.cycle + heartbeats.interval, Step::Cycle),
        }
    }

    /// The cycle to go on with in place of the one that starts at `cycle`. It starts no later than `due`.
    fn skip_idle_cycles(&mut self, cycle: Millis, due: Millis) -> Millis {
        let interval = self.agenda.heartbeats.interval;
        if cycle < self.agenda.quiet_from(interval.max(MASTER_INTERVAL)) || !self.nodes.reporting.is_empty() {
            return cycle;
        }
        let mut cycles = (due.min(self.nodes.next_busy_cycle().unwrap_or(due)) - cycle) / interval;
        while cycles > 0 && !self.scheduler.handle_idle_heartbeats(cycles) {
            cycles /= 2;
        }
        cycle + cycles * interval
    }

    pub(super) fn retime_rounds(&mut self) {
        if self.agenda.rounds.follow(&self.scenario, &self.scheduler) {
            self.agenda.next_round = self.agenda.rounds.next(self.now);
        }
    }

    /// Whether the nodes' reports are of other ages at each ranking, so that ties may fall differently.
    fn ranking_drifts(&self) -> bool {
        !self.scenario.settings.placement.ranking_interval.is_multiple_of(self.agenda.heartbeats.interval)
    }

    /// Makes up for the last of the rankings that were skipped. No load has changed since the one before them.
    #[inline]
    pub(super) fn catch_up_on_ranking(&mut self, step: Step) {
        let placement = &self.scenario.settings.placement;
        if placement.enabled && step > Step::Ranking && self.ranking_drifts() {
            let last = self.now - self.now % placement.ranking_interval;
            if last > self.agenda.ranked_at {
                self.rank_nodes(last);
            }
        }
    }

    fn next_ranking(&self) -> Option<Millis> {
        let is_awaited = self.ranking_drifts() && self.scheduler.has_unplaced_containers();
        let matters = is_awaited || self.scheduler.awaits_ranking() || !self.agenda.skips;
        matters.then(|| (self.now + 1).next_multiple_of(self.scenario.settings.placement.ranking_interval))
    }

    /// Wakes whatever the step that is just over may concern, and tells whether it changed anything.
    #[inline]
    pub(super) fn note_changes(&mut self, step: Step) -> bool {
        if let Some(interval) = self.scenario.settings.sorting_timer() {
            let matters = self.scheduler.awaits_sorting() || !self.agenda.skips;
            self.agenda.next_sorting = matters.then(|| (self.now + 1).next_multiple_of(interval));
        }
        // A ranking may be due at the instant of a sorting.
        if self.scenario.settings.placement.enabled && step != Step::Sorting {
            self.agenda.next_ranking = self.next_ranking();
        }
        let (now, agenda, meters) = (self.now, &mut self.agenda, &self.nodes.managers.meters);
        if let Some(interval) = meters.sample_interval {
            agenda.samples_from = agenda.samples_from.max(now + Millis::from(step >= Step::Sample));
            let matters = meters.await_sample() || !agenda.skips;
            agenda.next_sample = matters.then(|| agenda.samples_from.next_multiple_of(interval));
        }
        agenda.chores_from = agenda.chores_from.max(now + Millis::from(step >= Step::Chores));
        agenda.next_chore = self.scheduler.next_chore(agenda.chores_from, agenda.skips);
        let changes = self.scheduler.changes() + self.nodes.managers.changes;
        let has_changed =
            std::mem::replace(&mut agenda.changes, changes) != changes || matches!(step, Step::LateAsk(_));
        if step == Step::Round {
            let goes_on = has_changed || !agenda.skips || self.scheduler.monitor_is_waiting(now);
            agenda.next_round = agenda.rounds.next(now + 1).filter(|_| goes_on);
        } else if has_changed && agenda.next_round.is_none() {
            agenda.next_round = agenda.rounds.next(now);
        }
        if has_changed {
            if now >= agenda.quiet_from(MASTER_INTERVAL) {
                agenda.masters.skip_to(now + Millis::from(step == Step::Round));
            }
            agenda.changed_at = now;
        }
        has_changed
    }
}
