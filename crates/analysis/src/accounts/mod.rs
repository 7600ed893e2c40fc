//! Every [`Measure`] of a run, for the cluster, a leaf or any set of apps.
//!
//! What lost work and starvation are is left to [`Measures`]. This shares them out among the apps, and adds the rest.

mod figures;
mod measure;
mod waits;

use headroom_scheduler::{
    AppEvent, AppId, Container, ContainerEvent, Decision, Id, Millis, NodeEvent, Proximity, QueueId, Slot, Table,
};
use headroom_sim::{Entry, Observer, Phase, State, TaskId};
pub use measure::{Better, Description, Figures, Measure, Unit};
use waits::Waits;

use crate::Measures;
use crate::waste::Waste;

/// It watches a run, and can be asked at any time.
#[derive(Clone, Debug)]
pub struct Accounts {
    measures: Measures,
    apps: Table<AppId, Account>,
    leaves: Table<QueueId, Leaf>,
    containers: Table<Slot, Kept>,
    waste: Waste<AppId>,
    cluster_memory: Integral,
}

/// A level, and its sum over time.
#[derive(Clone, Copy, Debug, Default)]
struct Integral {
    level: i64,
    since: Millis,
    before: i128,
}

impl Integral {
    fn until(&self, now: Millis) -> i128 {
        self.before + i128::from(self.level) * i128::from(now - self.since)
    }

    fn set(&mut self, now: Millis, level: i64) {
        *self = Self { level, since: now, before: self.until(now) };
    }
}

/// Memory is in MB, and its integrals in MB·ms.
#[derive(Clone, Debug, Default)]
struct Account {
    leaf: Option<QueueId>,
    first_task_at: Option<Millis>,
    guaranteed_at: Option<Millis>,
    /// When it finished or was killed. One that was rejected or failed never gets its work done.
    ended_at: Option<Millis>,
    waits: Waits,
    guaranteed: Integral,
    opportunistic: Integral,
    demand: Integral,
    /// What it lacks of its demand.
    unmet: Integral,
    /// Its share of its leaf's, up to when [`Leaf::starved_share`] was `share_counted`.
    starvation: f64,
    share_counted: f64,
    lost_work: i128,
    other_lost_work: i128,
    allocations: u64,
    marks: u64,
    kills: u64,
    master_kills: u64,
    wasted_kills: u64,
    never_killed: u64,
    evictions: u64,
    finished_tasks: u64,
    /// The containers of tasks that name places: all, those at home, and those off the switch.
    placed: u64,
    local: u64,
    off_switch: u64,
}

#[derive(Clone, Debug, Default)]
struct Leaf {
    lack: i64,
    /// The sum over its apps.
    unmet: i64,
    /// Over time, `lack` as a share of `unmet`.
    starved_share: f64,
    counted_until: Millis,
    starving_since: Option<Millis>,
    longest_starvation: Millis,
    /// The apps submitted since it last had what it is due.
    awaiting_guarantee: Vec<AppId>,
}

impl Leaf {
    fn starved_share(&self, now: Millis) -> f64 {
        self.starved_share + self.lack as f64 / self.unmet.max(1) as f64 * (now - self.counted_until) as f64
    }

    fn longest_starvation(&self, now: Millis) -> Millis {
        self.longest_starvation.max(self.starving_since.map_or(0, |since| now - since))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Kept {
    was_killable: bool,
    opportunistic_memory: i64,
}

impl Accounts {
    /// `start` is the state of a new simulation.
    pub fn new(start: State<'_>) -> Self {
        Self {
            measures: Measures::new(start.scenario),
            apps: start.scenario.apps.iter().map(|_| Account::default()).collect(),
            leaves: Table::default(),
            containers: Table::default(),
            waste: Waste::new(start.scenario),
            cluster_memory: Integral { level: start.scheduler.cluster_size().memory, ..Integral::default() },
        }
    }

    /// The leaf that took an app in.
    pub fn leaf_of(&self, app: AppId) -> Option<QueueId> {
        self.apps[app].leaf
    }

    /// The same, or else the one that it names.
    pub fn leaf_named(&self, state: State<'_>, app: AppId) -> Option<QueueId> {
        self.leaf_of(app).or_else(|| state.scheduler.find_queue(&state.scenario.apps[app].queue).ok())
    }

    /// Brings an app and its leaf up to what [`Measures`] now says of them.
    fn rebalance(&mut self, now: Millis, app: AppId) {
        let account = &mut self.apps[app];
        let Some(queue) = account.leaf else { return };
        let leaf = &mut self.leaves[queue];
        (leaf.starved_share, leaf.counted_until) = (leaf.starved_share(now), now);
        account.starvation += account.unmet.level as f64 * (leaf.starved_share - account.share_counted);
        account.share_counted = leaf.starved_share;

        account.demand.set(now, self.measures.demand(app));
        let unmet = (account.demand.level - account.guaranteed.level).max(0);
        leaf.unmet += unmet - account.unmet.level;
        account.unmet.set(now, unmet);

        leaf.lack = self.measures.standing(queue).lack;
        leaf.longest_starvation = leaf.longest_starvation(now);
        leaf.starving_since = (leaf.lack > 0).then(|| leaf.starving_since.unwrap_or(now));
        if leaf.lack == 0 {
            leaf.awaiting_guarantee.drain(..).for_each(|app| _ = self.apps[app].guaranteed_at.get_or_insert(now));
        }
    }

    fn follow_app(&mut self, state: State<'_>, event: AppEvent, app: AppId) {
        let account = &mut self.apps[app];
        match event {
            AppEvent::Submit(_) | AppEvent::Reject(_) => account.waits.open(state, app),
            AppEvent::Finish | AppEvent::Kill | AppEvent::TimeOut(_) => {
                account.ended_at = Some(state.now);
                account.guaranteed_at.get_or_insert(state.now);
            }
            AppEvent::Fail(_) => {}
        }
        if let AppEvent::Submit(admitted) = event {
            account.leaf = Some(admitted.queue);
            grown(&mut self.leaves, admitted.queue).awaiting_guarantee.push(app);
        }
    }

    fn follow_container(&mut self, state: State<'_>, event: ContainerEvent, container: &Container) {
        let (account, kept) = (&mut self.apps[container.id.app], grown(&mut self.containers, container.slot));
        let is_gone = matches!(event, ContainerEvent::Finish | ContainerEvent::Kill(_) | ContainerEvent::Release(_));
        let runs = || state.stay(container).is_some_and(|stay| stay.phase == Phase::Running);
        let memory = if container.is_opportunistic() && !is_gone && runs() { container.size.memory } else { 0 };
        let change = memory - std::mem::replace(&mut kept.opportunistic_memory, memory);
        account.opportunistic.set(state.now, account.opportunistic.level + change);
        match event {
            ContainerEvent::Allocate { .. } => {
                (account.allocations, kept.was_killable) = (account.allocations + 1, false);
                for victim in self.waste.note_grant(state.now, container) {
                    self.apps[victim].wasted_kills += 1;
                }
            }
            ContainerEvent::Mark { .. } => account.marks += 1,
            ContainerEvent::Killable if !container.is_reservation => {
                account.never_killed += u64::from(!std::mem::replace(&mut kept.was_killable, true));
            }
            ContainerEvent::Kill(cause) => {
                account.kills += 1;
                account.master_kills += u64::from(container.is_master);
                account.never_killed -= u64::from(kept.was_killable);
                self.waste.note_kill(state, container, cause, container.id.app);
            }
            ContainerEvent::Finish => account.finished_tasks += 1,
            ContainerEvent::Node(NodeEvent::Evict(_)) => account.evictions += 1,
            _ => {}
        }
    }

    fn follow_task(&mut self, state: State<'_>, event: ContainerEvent, container: &Container, task: TaskId) {
        let account = &mut self.apps[task.app];
        if event == ContainerEvent::Finish {
            account.waits.note_finish(state, task);
        } else if matches!(event, ContainerEvent::Allocate { .. }) {
            account.first_task_at.get_or_insert(state.now);
            account.waits.note_grant(state, task);
            let tasks = &state.scenario.apps[task.app].tasks[task.group as usize];
            if let Some(proximity) = state.scenario.proximity(tasks, container.node) {
                let home = if tasks.hosts.is_empty() { Proximity::RackLocal } else { Proximity::NodeLocal };
                account.placed += 1;
                account.local += u64::from(proximity == home);
                account.off_switch += u64::from(proximity == Proximity::OffSwitch);
            }
        }
    }
}

impl Observer for Accounts {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let app = match &entry.decision {
            &Decision::App(event, app) => {
                self.measures.record(state, entry);
                self.follow_app(state, event, app);
                app
            }
            Decision::Container(event, container) => {
                let before = self.measures.standing(container.queue);
                self.measures.record(state, entry);
                let (after, account) = (self.measures.standing(container.queue), &mut self.apps[container.id.app]);
                account.lost_work += after.lost_work - before.lost_work;
                account.other_lost_work += after.other_lost_work - before.other_lost_work;
                account.guaranteed.set(state.now, account.guaranteed.level + after.used - before.used);
                self.follow_container(state, *event, container);
                entry.task.into_iter().for_each(|task| self.follow_task(state, *event, container, task));
                container.id.app
            }
        };
        self.rebalance(state.now, app);
    }

    fn settled(&mut self, state: State<'_>) {
        while let Some(app) = self.measures.count_late_ask(state) {
            self.rebalance(state.now, app);
        }
        let is_outdated = self.measures.is_outdated(state);
        self.measures.settled(state);
        if is_outdated {
            self.cluster_memory.set(state.now, state.scheduler.cluster_size().memory);
            self.apps.ids().for_each(|app| self.rebalance(state.now, app));
        }
    }
}

fn grown<I: Id, T: Default>(table: &mut Table<I, T>, id: I) -> &mut T {
    while table.len() <= id.index() {
        table.push(T::default());
    }
    &mut table[id]
}
