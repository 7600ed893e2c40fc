//! Running a scenario: what each kind of step does.

mod agenda;
mod checkpoint;
mod masters;
mod node_queues;
mod node_use;

use std::sync::Arc;

use agenda::{Agenda, Step};
pub(crate) use checkpoint::Checkpoint;
use headroom_scenario::{Action, Scenario};
use headroom_scheduler::node_queue::Orders;
use headroom_scheduler::{AppEvent, AppId, Lineup, Millis, NodeId, Scheduler, Slot};

use crate::nodes::{Nodes, Report};
use crate::workload::{Relay, Workload};
use crate::{Input, Observer, State, Status};

/// A run of a scenario. A clone goes on exactly as the original does.
#[derive(Clone, Debug)]
pub struct Simulation {
    scenario: Arc<Scenario>,
    scheduler: Scheduler,
    workload: Workload,
    nodes: Nodes,
    agenda: Agenda,
    now: Millis,
    is_over: bool,
    /// Empty between steps; kept for their capacity.
    reports: Vec<Report>,
    collected: Vec<Slot>,
    orders: Orders<Slot>,
}

impl Simulation {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self::with_lineup(scenario, Lineup::ALL)
    }

    /// See [`Scenario::can_run_with`].
    pub fn with_lineup(scenario: Arc<Scenario>, lineup: Lineup) -> Self {
        Self {
            scheduler: scenario.scheduler_with(lineup),
            workload: Workload::new(&scenario),
            nodes: Nodes::new(&scenario),
            agenda: Agenda::new(&scenario),
            now: 0,
            is_over: scenario.apps.is_empty(),
            reports: Vec::new(),
            collected: Vec::new(),
            orders: Vec::new(),
            scenario,
        }
    }

    /// From now on takes every heartbeat and round, even those that can have no effect. The log stays the same.
    pub fn stop_skipping(&mut self) {
        self.agenda.skips = false;
    }

    /// The time of the last step; once the run is over, its end.
    pub fn now(&self) -> Millis {
        self.now
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn state(&self) -> State<'_> {
        let Self { now, scenario, scheduler, workload, nodes, .. } = self;
        State { now: *now, scenario, scheduler, workload, managers: &nodes.managers }
    }

    /// Runs to the end.
    pub fn run(&mut self, observer: &mut impl Observer) {
        while self.step(observer) {}
    }

    /// Takes the next event, submission, heartbeat or round that may have an effect. False if the run is over.
    #[inline]
    pub fn step(&mut self, observer: &mut impl Observer) -> bool {
        self.step_until(Millis::MAX, observer)
    }

    /// Like [`Self::step`], but false as well if nothing more is due at or before `limit`.
    pub fn step_until(&mut self, limit: Millis, observer: &mut impl Observer) -> bool {
        if self.is_over {
            return false;
        }
        let Some((now, step)) = self.next_step(limit.min(self.scenario.duration)) else {
            if limit >= self.scenario.duration {
                (self.now, self.is_over) = (self.scenario.duration, true);
            }
            return false;
        };
        self.now = now;
        self.catch_up_on_ranking(step);
        match step {
            Step::Sorting => self.scheduler.handle_sorting(),
            Step::Ranking => self.rank_nodes(now),
            Step::NodeTimer(node) => self.run_timers(node, observer),
            Step::Sample => self.sample_nodes(observer),
            Step::Event(position) => self.apply_event(position, observer),
            Step::Chores => self.do_chores(observer),
            Step::Submission(app) => self.submit(app, observer),
            Step::LateAsk(app) => self.workload.masters[app].has_news = true,
            Step::NodeHeartbeat(node) => self.beat_node(node, observer),
            Step::MasterHeartbeat(app) => self.beat_master(app, observer),
            Step::Round => {
                observer.before(self.state(), Input::Round);
                self.with_relay(observer, |scheduler, relay| scheduler.handle_round(now, relay));
            }
            Step::Cycle => return true,
        }
        self.settle_masters(step == Step::Round, observer);
        if self.nodes.managers.are_on() {
            self.flush_ended(observer);
            if let Step::NodeHeartbeat(node) = step {
                self.shed(node, observer);
            }
            self.relieve_memory(observer);
        }
        if self.note_changes(step) {
            observer.settled(self.state());
        }
        self.is_over = self.workload.unfinished_apps == 0;
        true
    }

    #[inline]
    fn with_relay<O: Observer>(&mut self, observer: &mut O, input: impl FnOnce(&mut Scheduler, &mut Relay<'_, O>)) {
        let Self { scenario, scheduler, workload, nodes, now, .. } = self;
        input(scheduler, &mut Relay { now: *now, scenario, workload, nodes, observer });
    }

    fn apply_event(&mut self, position: usize, observer: &mut impl Observer) {
        match &Arc::clone(&self.scenario).events[position].action {
            &Action::KillApp(app) if self.workload.masters[app].status == Status::Live => {
                self.end_app(app, AppEvent::Kill, observer)
            }
            &Action::RemoveNode(node) => {
                self.scheduler.handle_departure(node, self.agenda.heartbeats.silent_from(node, self.now));
                self.with_relay(observer, |scheduler, relay| scheduler.handle_node_loss(node, relay));
                self.nodes.lose(node);
            }
            Action::AddNodes(nodes) => {
                for &node in nodes {
                    self.scheduler.handle_node_arrival(node);
                    self.nodes.reporting.set(node, true);
                }
            }
            action @ Action::Refresh(verdict) => {
                match action.file() {
                    Some(file) => self.scheduler.handle_refresh(file),
                    None => self.scheduler.handle_bad_refresh(verdict.as_ref().is_err_and(|it| it.reloads)),
                }
                self.retime_rounds();
            }
            Action::KillApp(_) => {}
        }
        self.scheduler.handle_monitor_settings(self.now);
    }

    fn do_chores(&mut self, observer: &mut impl Observer) {
        for app in self.scheduler.overdue_apps(self.now) {
            let lifetime = self.scheduler.app(app).and_then(|app| Some(app.deadline? - app.submitted));
            self.end_app(app, AppEvent::TimeOut(lifetime.unwrap_or_default() / 1000), observer);
        }
        self.scheduler.handle_monitors(self.now);
    }

    fn submit(&mut self, app: AppId, observer: &mut impl Observer) {
        self.with_relay(observer, |scheduler, relay| {
            let spec = &relay.scenario.apps[app];
            scheduler.handle_submission(relay.now, relay.scenario.submission(app), relay);
            for (group, tasks) in spec.tasks.iter().enumerate() {
                if spec.oversubscribes && !relay.scenario.is_opportunistic(tasks) {
                    scheduler.handle_opt_in(app, group as i32);
                }
            }
        });
        if self.workload.masters[app].status == Status::Live && self.scenario.apps[app].master.is_none() {
            self.agenda.masters.start(self.now, app);
        }
    }

    #[inline]
    fn beat_node(&mut self, node: NodeId, observer: &mut impl Observer) {
        let mut reports = std::mem::take(&mut self.reports);
        if self.nodes.reporting.contains(node) || !self.agenda.skips {
            self.nodes.report(self.now, node, &mut reports);
            if self.nodes.managers.are_on() && self.scheduler.nodes()[node].is_up() {
                self.scheduler.handle_node_load(node, Some(self.nodes.managers.load(node)));
            }
        }
        self.with_relay(observer, |scheduler, relay| {
            for report in reports.drain(..) {
                match report {
                    Report::Started(slot) => scheduler.handle_container_start(slot),
                    Report::Exited(slot) => scheduler.handle_container_exit(slot, relay.nodes.ending(slot), relay),
                }
            }
        });
        self.reports = reports;
        if self.scheduler.awaits_node_heartbeat(node) || !self.agenda.skips && self.scheduler.nodes()[node].is_up() {
            observer.before(self.state(), Input::Heartbeat(node));
            self.with_relay(observer, |scheduler, relay| scheduler.handle_node_heartbeat(relay.now, node, relay));
        } else {
            self.scheduler.handle_idle_heartbeat(node);
        }
        if self.nodes.managers.meters.sample_interval.is_some() {
            self.hold_second_round(node, observer);
        }
    }
}
