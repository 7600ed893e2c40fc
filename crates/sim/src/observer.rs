//! What an onlooker gets to see of a run.

use headroom_scenario::{Scenario, TaskGroup};
use headroom_scheduler::checks::Verdict;
use headroom_scheduler::node_queue::NodeQueue;
use headroom_scheduler::{AppId, Container, Decision, Id, Millis, NodeId, Scheduler, Slot, Subject, Usage, UseReport};

use crate::node_managers::NodeManagers;
use crate::workload::Workload;
use crate::{Progress, Status, Stay};

/// One line of the decision log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub at: Millis,
    pub decision: Decision,
    /// The task in the container; `None` for an ApplicationMaster, a reservation, a promotion's stand-in or an app.
    pub task: Option<TaskId>,
}

/// A task, whatever containers it runs in. A group's lowest waiting index gets its next container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    pub app: AppId,
    pub group: u32,
    pub index: u32,
}

/// An input at which the scheduler decides something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The node has reported its containers already.
    Heartbeat(NodeId),
    Round,
}

pub trait Observer {
    /// `state` already shows the decision.
    fn record(&mut self, state: State<'_>, entry: &Entry);

    /// A step that changed something is over.
    #[inline]
    fn settled(&mut self, _state: State<'_>) {}

    /// The scheduler is about to get an input. A skipped one is not told of.
    #[inline]
    fn before(&mut self, _state: State<'_>, _input: Input) {}

    /// The scheduler made a check. Skipped heartbeats make none.
    #[inline]
    fn checked(&mut self, _subject: Subject, _verdict: Verdict) {}
}

impl Observer for () {
    #[inline]
    fn record(&mut self, _: State<'_>, _: &Entry) {}
}

impl Observer for Vec<Entry> {
    fn record(&mut self, _: State<'_>, entry: &Entry) {
        self.push(*entry);
    }
}

impl<A: Observer, B: Observer> Observer for (A, &mut B) {
    #[inline]
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.0.record(state, entry);
        self.1.record(state, entry);
    }

    #[inline]
    fn settled(&mut self, state: State<'_>) {
        self.0.settled(state);
        self.1.settled(state);
    }

    #[inline]
    fn before(&mut self, state: State<'_>, input: Input) {
        self.0.before(state, input);
        self.1.before(state, input);
    }

    #[inline]
    fn checked(&mut self, subject: Subject, verdict: Verdict) {
        self.0.checked(subject, verdict);
        self.1.checked(subject, verdict);
    }
}

/// The cluster at one moment.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub now: Millis,
    pub scenario: &'a Scenario,
    pub scheduler: &'a Scheduler,
    pub(crate) workload: &'a Workload,
    pub(crate) managers: &'a NodeManagers,
}

impl State<'_> {
    /// The task in a container that is on a node.
    pub fn task_of(&self, container: &Container) -> Option<TaskId> {
        self.workload.task_of(container)
    }

    /// When the task in a container will be done, if it has started and ever ends.
    pub fn end_of(&self, container: &Container) -> Option<Millis> {
        self.stay(container).map_or_else(|| self.workload.end_of(container), |stay| stay.ends_at())
    }

    /// What a granted container does on its node, if nodes have queues.
    pub fn stay(&self, container: &Container) -> Option<&Stay> {
        (self.managers.are_on() && !container.is_reservation).then(|| self.managers.stay(container.slot))
    }

    /// A node's queue, if it has one. In the middle of a step it may be a few decisions ahead of [`Self::stay`].
    pub fn node_queue(&self, node: NodeId) -> Option<&NodeQueue<Slot>> {
        self.managers.queues.get(node.index())
    }

    /// What a node's containers really use, if that is measured.
    pub fn usage(&self, node: NodeId) -> Option<Usage> {
        self.managers.meters.usage(node)
    }

    /// What a node that oversubscribes would report if it heartbeat now.
    pub fn use_report(&self, node: NodeId) -> Option<UseReport> {
        self.managers.use_report(node)
    }

    /// Whether a container holds a reduce that started early, and can do nothing until the maps are done.
    pub fn waits_for_maps(&self, container: &Container) -> bool {
        let spec = &self.scenario.apps[container.id.app];
        let tasks = usize::try_from(container.request.group).ok().and_then(|group| spec.tasks.get(group));
        let stages = tasks.map(|tasks| tasks.stage).zip(self.stage(container.id.app));
        !container.is_reservation && stages.is_some_and(|(own, lowest)| own > lowest)
    }

    pub fn status(&self, app: AppId) -> Status {
        self.workload.masters[app].status
    }

    pub fn progress(&self, app: AppId, group: usize) -> Progress {
        let (master, tasks) = (&self.workload.masters[app], &self.scenario.apps[app].tasks[group]);
        match master.status {
            Status::Finished => Progress { finished: tasks.count, ..Progress::default() },
            _ => master.progress(group),
        }
    }

    /// The MB of a live app's ApplicationMaster and the unfinished tasks of its lowest unfinished stage, whatever its limits.
    ///
    /// Opportunistic tasks ask nothing of their queue, and are left out, as are tasks whose time has not come.
    pub fn demand(&self, app: AppId) -> i64 {
        let (master, spec) = (&self.workload.masters[app], &self.scenario.apps[app]);
        if master.status != Status::Live {
            return 0;
        }
        let stage = master.lowest_unfinished_stage(spec);
        let of_stage = spec.tasks.iter().enumerate().filter(|(_, tasks)| Some(tasks.stage) == stage);
        let left = |(group, tasks): (usize, &TaskGroup)| {
            self.demand_of_task(tasks) * i64::from(tasks.count - master.progress(group).finished)
        };
        spec.master.map_or(0, |size| self.scheduler.container_size(size).memory) + of_stage.map(left).sum::<i64>()
    }

    /// What one unfinished task of the lowest unfinished stage adds to [`Self::demand`].
    #[inline]
    pub fn demand_of_task(&self, tasks: &TaskGroup) -> i64 {
        let counts = tasks.not_before <= self.now && !self.scenario.is_opportunistic(tasks);
        if counts { self.scheduler.container_size(tasks.size).memory } else { 0 }
    }

    /// The lowest stage of a submitted app that has unfinished tasks.
    #[inline]
    pub fn stage(&self, app: AppId) -> Option<i32> {
        self.workload.masters[app].lowest_unfinished_stage(&self.scenario.apps[app])
    }
}
