//! What a run cost: work lost to preemption, and time spent below a guarantee.

use std::ops::Range;
use std::sync::Arc;

use headroom_scenario::{Action, MasterKind, Scenario};
use headroom_scheduler::{
    AppEvent, AppId, Container, ContainerEvent, Decision, Id, Millis, NodeEvent, QueueId, ReleaseCause, Table,
};
use headroom_sim::{Entry, Observer, Phase, Rounds, State};
use serde::{Deserialize, Serialize};

use crate::waste::Waste;

/// A run's figures so far. Work and starvation are in GB·s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Summary {
    pub allocations: u64,
    pub marks: u64,
    /// The events by which the monitor made containers killable, with those that `repeat-marks` sends again.
    pub killable_events: u64,
    pub kills: u64,
    /// Kills after which, by their node's second heartbeat, no app that they were to serve got a container there.
    pub wasted_kills: u64,
    /// Containers that their node killed or shed, paused, or did not let in.
    pub evictions: u64,
    pub pauses: u64,
    pub refusals: u64,
    pub finished_tasks: u64,
    /// Over preempted containers, memory times the time since allocation; for an opportunistic one, the time it ran.
    pub lost_work: f64,
    /// The same over containers that were evicted, handed back, or released with a preempted ApplicationMaster.
    pub other_lost_work: f64,
    /// Over leaves and time, what use lacks of the smaller of demand and guarantee.
    pub starvation: f64,
}

/// Keeps a [`Summary`] of each leaf as it watches a run.
#[derive(Clone, Debug)]
pub struct Measures {
    queues: Table<QueueId, Tally>,
    apps: Table<AppId, AppTally>,
    /// Sorted. A refresh may change guarantees and container sizes.
    refresh_times: Arc<[Millis]>,
    /// When a task group adds to its app's demand, in order, and how many of these have been counted.
    late_asks: Arc<[(Millis, AppId)]>,
    counted_asks: usize,
    /// The scheduler's count, when the guarantees were last taken.
    resizes: u64,
    rounds: Rounds,
    waste: Waste<QueueId>,
}

/// Memory is in MB, and its integrals in MB·ms.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    allocations: u64,
    marks: u64,
    killable_events: u64,
    /// How many events each round sends again, and up to when those are counted.
    repeats: u64,
    repeats_counted_until: Millis,
    kills: u64,
    wasted_kills: u64,
    evictions: u64,
    pauses: u64,
    refusals: u64,
    finished_tasks: u64,
    lost_work: i128,
    other_lost_work: i128,
    starvation: i128,
    starvation_counted_until: Millis,
    used: i64,
    demand: i64,
    guarantee: i64,
}

#[derive(Clone, Copy, Debug, Default)]
struct AppTally {
    demand: i64,
    /// The stage that `demand` is of.
    stage: Option<i32>,
    /// The last attempt whose ApplicationMaster was preempted or evicted.
    preempted_attempt: u32,
}

/// Where a leaf stands, in the units of a [`Tally`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub used: i64,
    pub lack: i64,
    pub lost_work: i128,
    pub other_lost_work: i128,
}

impl Tally {
    #[inline]
    fn lack(&self) -> i64 {
        (self.demand.min(self.guarantee) - self.used).max(0)
    }

    #[inline]
    fn advance(&mut self, now: Millis) {
        self.starvation += i128::from(self.lack()) * i128::from(now.saturating_sub(self.starvation_counted_until));
        self.starvation_counted_until = now;
    }

    /// Rounds that change nothing are skipped, so repeats are counted from the timetable.
    fn count_repeats(&mut self, rounds: &Rounds, until: Millis) {
        self.killable_events += self.repeats * rounds.count(self.repeats_counted_until, until);
        self.repeats_counted_until = self.repeats_counted_until.max(until);
    }
}

impl Measures {
    pub fn new(scenario: &Scenario) -> Self {
        let refreshes = scenario.events.iter().filter(|event| matches!(event.action, Action::Refresh(_)));
        let mut refresh_times: Vec<_> = refreshes.map(|event| event.at).collect();
        headroom_scheduler::sort::by(&mut refresh_times, Ord::cmp);
        let mut late_asks = Vec::new();
        scenario.apps.entries().for_each(|(id, app)| late_asks.extend(app.late_asks().map(|at| (at, id))));
        headroom_scheduler::sort::by(&mut late_asks, Ord::cmp);
        late_asks.dedup();
        Self {
            queues: Table::default(),
            apps: scenario.apps.iter().map(|_| AppTally::default()).collect(),
            refresh_times: refresh_times.into(),
            late_asks: late_asks.into(),
            counted_asks: 0,
            resizes: 0,
            rounds: Rounds::of(scenario),
            waste: Waste::new(scenario),
        }
    }

    /// The whole cluster's figures up to `now`, which is no earlier than the last decision.
    pub fn summary(&self, now: Millis) -> Summary {
        self.summarize(0..self.queues.len(), now)
    }

    /// The same for one leaf.
    pub fn of_leaf(&self, leaf: QueueId, now: Millis) -> Summary {
        self.summarize(leaf.index()..leaf.index() + 1, now)
    }

    pub(crate) fn standing(&self, leaf: QueueId) -> Standing {
        let tally = self.queues.get(leaf.index());
        tally.map_or_else(Standing::default, |tally @ &Tally { used, lost_work, other_lost_work, .. }| Standing {
            used,
            lack: tally.lack(),
            lost_work,
            other_lost_work,
        })
    }

    pub(crate) fn demand(&self, app: AppId) -> i64 {
        self.apps[app].demand
    }

    /// Whether guarantees and demands may have changed without a decision.
    #[inline]
    pub(crate) fn is_outdated(&self, state: State<'_>) -> bool {
        self.resizes != state.scheduler.resizes() || self.refresh_times.binary_search(&state.now).is_ok()
    }

    /// Counts the next task group whose time has come, and gives its app.
    #[inline]
    pub(crate) fn count_late_ask(&mut self, state: State<'_>) -> Option<AppId> {
        let &(_, app) = self.late_asks.get(self.counted_asks).filter(|&&(at, _)| at <= state.now)?;
        self.counted_asks += 1;
        self.recount_demand(state, app);
        Some(app)
    }

    /// A leaf's tally, with its starvation counted up to now.
    #[inline]
    fn tally(&mut self, state: State<'_>, leaf: QueueId) -> &mut Tally {
        while self.queues.len() <= leaf.index() {
            let guarantee = guarantee(state, QueueId::at(self.queues.len()));
            self.queues.push(Tally { guarantee, ..Tally::default() });
        }
        self.queues[leaf].advance(state.now);
        &mut self.queues[leaf]
    }

    fn recount_demand(&mut self, state: State<'_>, app: AppId) {
        if let Some(leaf) = state.scheduler.app(app).map(|app| app.queue) {
            let demand = state.demand(app);
            self.tally(state, leaf).demand += demand - std::mem::replace(&mut self.apps[app].demand, demand);
            self.apps[app].stage = state.stage(app);
        }
    }

    /// Within a stage only that task's part goes, which spares an app of many groups a sum over them all.
    #[inline]
    fn count_finish(&mut self, state: State<'_>, container: &Container) {
        let (app, spec) = (container.id.app, &state.scenario.apps[container.id.app]);
        let stage = state.stage(app).filter(|_| spec.master_kind != MasterKind::Pool);
        let tasks = spec.tasks.get(container.request.group as usize).filter(|tasks| Some(tasks.stage) == stage);
        let Some(tasks) = tasks.filter(|_| stage == self.apps[app].stage) else {
            return self.recount_demand(state, app);
        };
        let part = state.demand_of_task(tasks);
        self.apps[app].demand -= part;
        self.queues[container.queue].demand -= part;
        debug_assert_eq!(self.apps[app].demand, state.demand(app));
    }

    #[inline]
    fn follow(&mut self, state: State<'_>, event: ContainerEvent, container: &Container) {
        let (app, memory) = (container.id.app, if container.is_opportunistic() { 0 } else { container.size.memory });
        let work = || i128::from(container.size.memory) * i128::from(time_lost(state, event, container));
        let follows_master = self.apps[app].preempted_attempt == container.id.attempt;
        let tally = self.tally(state, container.queue);
        match event {
            ContainerEvent::Allocate { .. } => {
                (tally.allocations, tally.used) = (tally.allocations + 1, tally.used + memory);
                for leaf in self.waste.note_grant(state.now, container) {
                    self.queues[leaf].wasted_kills += 1;
                }
            }
            ContainerEvent::Mark { .. } => tally.marks += 1,
            ContainerEvent::Killable => tally.killable_events += 1,
            ContainerEvent::Finish => {
                (tally.finished_tasks, tally.used) = (tally.finished_tasks + 1, tally.used - memory);
                self.count_finish(state, container);
            }
            ContainerEvent::Kill(cause) => {
                (tally.kills, tally.used) = (tally.kills + 1, tally.used - memory);
                tally.lost_work += work();
                self.waste.note_kill(state, container, cause, container.queue);
                if container.is_master {
                    self.apps[app].preempted_attempt = container.id.attempt;
                }
            }
            ContainerEvent::Release(cause) => {
                tally.used -= memory;
                if cause == ReleaseCause::HandedBack || follows_master && cause == ReleaseCause::AttemptEnded {
                    tally.other_lost_work += work();
                }
            }
            ContainerEvent::Node(NodeEvent::Evict(_)) => {
                tally.evictions += 1;
                tally.other_lost_work += work();
                if container.is_master {
                    self.apps[app].preempted_attempt = container.id.attempt;
                }
            }
            ContainerEvent::Node(NodeEvent::Pause { is_ignored, .. }) => tally.pauses += u64::from(!is_ignored),
            ContainerEvent::Node(NodeEvent::Refuse(_)) => tally.refusals += 1,
            // A promoted container takes over the use of its stand-in.
            ContainerEvent::Promote | ContainerEvent::Node(_) => {}
            ContainerEvent::Reserve | ContainerEvent::Unreserve | ContainerEvent::Unmark => {}
        }
        if container.killable_at.is_some() || event == ContainerEvent::Unmark {
            // A round comes last in its millisecond, and does not repeat what it has just said.
            let is_by_round = matches!(event, ContainerEvent::Killable | ContainerEvent::Unmark);
            self.recount_repeats(state, container.queue, state.now.saturating_sub(u64::from(!is_by_round)));
        }
    }

    fn recount_repeats(&mut self, state: State<'_>, leaf: QueueId, until: Millis) {
        let (tally, repeats) = (&mut self.queues[leaf], state.scheduler.settings().policy.repeat_marks);
        tally.count_repeats(&self.rounds, until);
        tally.repeats = if repeats { state.scheduler.queues()[leaf].killable_containers() as u64 } else { 0 };
    }

    fn summarize(&self, leaves: Range<usize>, now: Millis) -> Summary {
        let mut tallies = self.queues.get(leaves.clone()).unwrap_or_default().to_vec();
        for tally in &mut tallies {
            tally.advance(now);
            tally.count_repeats(&self.rounds, now);
        }
        let count = |figure: fn(&Tally) -> u64| tallies.iter().map(figure).sum::<u64>();
        let gb_seconds = |figure: fn(&Tally) -> i128| tallies.iter().map(figure).sum::<i128>() as f64 / 1_024_000.0;
        let overdue = self.waste.overdue(now).filter(|leaf| leaves.contains(&leaf.index())).count() as u64;
        Summary {
            allocations: count(|tally| tally.allocations),
            marks: count(|tally| tally.marks),
            killable_events: count(|tally| tally.killable_events),
            kills: count(|tally| tally.kills),
            wasted_kills: count(|tally| tally.wasted_kills) + overdue,
            evictions: count(|tally| tally.evictions),
            pauses: count(|tally| tally.pauses),
            refusals: count(|tally| tally.refusals),
            finished_tasks: count(|tally| tally.finished_tasks),
            lost_work: gb_seconds(|tally| tally.lost_work),
            other_lost_work: gb_seconds(|tally| tally.other_lost_work),
            starvation: gb_seconds(|tally| tally.starvation),
        }
    }
}

impl Observer for Measures {
    #[inline]
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        match &entry.decision {
            Decision::Container(event, container) => self.follow(state, *event, container),
            Decision::App(AppEvent::Reject(_), _) => {}
            Decision::App(_, app) => self.recount_demand(state, *app),
        }
    }

    #[inline]
    fn settled(&mut self, state: State<'_>) {
        while self.count_late_ask(state).is_some() {}
        if self.is_outdated(state) {
            self.resizes = state.scheduler.resizes();
            self.rounds.follow(state.scenario, state.scheduler);
            self.apps.ids().for_each(|app| self.recount_demand(state, app));
            for queue in self.queues.ids() {
                self.tally(state, queue).guarantee = guarantee(state, queue);
                self.recount_repeats(state, queue, state.now.saturating_sub(1));
            }
        }
    }
}

/// The work of a container that its node has turned out is counted then, and not again when the scheduler ends it.
#[inline]
fn time_lost(state: State<'_>, event: ContainerEvent, container: &Container) -> Millis {
    match state.stay(container) {
        Some(stay) if stay.phase == Phase::TurnedOut && !matches!(event, ContainerEvent::Node(_)) => 0,
        Some(stay) if container.is_opportunistic() || container.is_promoted => stay.ran(state.now),
        _ => state.now - container.since,
    }
}

fn guarantee(state: State<'_>, queue: QueueId) -> i64 {
    state.scheduler.queues()[queue].total(|holding| holding.guarantee).memory
}

#[cfg(test)]
mod tests {
    use headroom_sim::Simulation;

    use super::*;

    /// `a` fills a node of 8 GB at 1 s. From 10 s `b` wants its half; its victims are warned at 12 s and die at 27 s.
    const CONTEST: &str = r#"
        version = 1
        duration = "1m"
        scheduler.per-node-heartbeat.maximum-offswitch-assignments = 100
        preemption = { enabled = true, natural_termination_factor = 1.0, total_preemption_per_round = 1.0 }
        nodes = [{ memory = "8GB" }]
        queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
        apps = [
            { name = "first", queue = "a", am = false, tasks = [{ count = 8 }] },
            { name = "second", queue = "b", am = false, submit = "10s", tasks = [{ count = 6 }] },
        ]"#;

    #[test]
    fn a_contest_costs_what_the_definitions_say() {
        let scenario = headroom_scenario::load(CONTEST).into_result().unwrap();
        let mut measures = Measures::new(&scenario);
        let mut simulation = Simulation::new(scenario.into());
        simulation.run(&mut measures);

        let summary = measures.summary(simulation.now());
        assert_eq!((summary.allocations, summary.marks, summary.kills), (12, 4, 4));
        assert_eq!(summary.lost_work, 4.0 * 26.0);
        // `a` lacks 4 GB for its first second, and `b` from 10 s until the node's heartbeat at 28 s.
        assert_eq!(summary.starvation, 4.0 + 4.0 * 18.0);
        assert_eq!(measures.of_leaf(QueueId(2), simulation.now()).starvation, 72.0);
    }

    /// One container of 1 GB is granted each second, from 1 s.
    const STAGGERED: &str = r#"
        nodes = [{ memory = "8GB" }]
        [[apps]]
        name = "etl"
        am = false
        tasks = [
            { duration = "5s" },
            { duration = "20s" },
            { duration = "5s", not-before = "10s 500ms" },
            { duration = "5s", stage = 2 },
        ]"#;

    #[test]
    fn demand_follows_finishes_late_asks_and_stages() {
        let scenario = headroom_scenario::load(STAGGERED).into_result().unwrap();
        let (mut measures, mut demands) = (Measures::new(&scenario), Vec::new());
        let mut simulation = Simulation::new(scenario.into());
        while simulation.step(&mut measures) {
            demands.push(measures.demand(AppId(0)) / 1024);
        }
        demands.dedup();
        assert_eq!(demands, [2, 1, 2, 1, 0]);
    }

    /// `filler` runs in all 4 GB from 1 s, and `owner`'s 2 GB arrive at 12 s.
    const RECLAIM: &str = r#"
        version = 1
        duration = "1m"
        nodes = [{ memory = "4GB" }]
        apps = [
            { name = "filler", am = false, submit = "1s", tasks = [{ count = 4, execution = "opportunistic" }] },
            { name = "owner", am = false, submit = "11s", tasks = [{ memory = "2GB" }] },
        ]
        [hadoop]
        "yarn.resourcemanager.opportunistic-container-allocation.enabled" = true
        "yarn.nodemanager.opportunistic-containers-max-queue-length" = 4
        "yarn.scheduler.capacity.maximum-am-resource-percent" = 1"#;

    #[test]
    fn evicted_work_is_other_lost_work() {
        let scenario = headroom_scenario::load(RECLAIM).into_result().unwrap();
        let mut measures = Measures::new(&scenario);
        let mut simulation = Simulation::new(scenario.into());
        simulation.run(&mut measures);

        let summary = measures.summary(simulation.now());
        assert_eq!((summary.kills, summary.evictions, summary.lost_work), (0, 2, 0.0));
        assert_eq!(summary.other_lost_work, 2.0 * 11.0);
        // Only `owner` starves, from 11 s until the node's next heartbeat.
        assert_eq!(summary.starvation, 2.0);
    }
}
