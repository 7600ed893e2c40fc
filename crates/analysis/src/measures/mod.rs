//! What a run cost: work lost to preemption, and time spent below a guarantee.

mod tally;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use headroom_scenario::{Action, MasterKind, Scenario};
use headroom_scheduler::{
    AppEvent, AppId, Container, ContainerEvent, Decision, Id, Millis, NodeEvent, QueueId, ReleaseCause, Table,
};
use headroom_sim::{Entry, Observer, Phase, Rounds, State};
use serde::{Deserialize, Serialize};

use self::tally::Tally;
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
            self.queues.push(Tally::new(guarantee));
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
