//! What an onlooker gets to see of a run.

use headroom_scenario::Scenario;
use headroom_scheduler::checks::Verdict;
use headroom_scheduler::{AppId, Container, Decision, Millis, Resources, Scheduler, Subject};

use crate::workload::Workload;
use crate::{Progress, Status};

/// One line of the decision log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub at: Millis,
    pub decision: Decision,
    /// The task in the container; `None` for an ApplicationMaster, a reservation or an app.
    pub task: Option<TaskId>,
}

/// A task, whatever containers it runs in. A group's lowest waiting index gets its next container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    pub app: AppId,
    pub group: u32,
    pub index: u32,
}

pub trait Observer {
    /// `state` already shows the decision.
    fn record(&mut self, state: State<'_>, entry: &Entry);

    /// A step that changed something is over.
    #[inline]
    fn settled(&mut self, _state: State<'_>) {}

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
}

impl State<'_> {
    /// The task in a container that is on a node.
    pub fn task_of(&self, container: &Container) -> Option<TaskId> {
        self.workload.task_of(container)
    }

    /// When the task in a container will be done, if it has started and ever ends.
    pub fn end_of(&self, container: &Container) -> Option<Millis> {
        self.workload.end_of(container)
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

    /// A live app's ApplicationMaster and the unfinished tasks of its lowest unfinished stage, whatever its limits.
    pub fn demand(&self, app: AppId) -> Resources {
        let (master, spec) = (&self.workload.masters[app], &self.scenario.apps[app]);
        if master.status != Status::Live {
            return Resources::NONE;
        }
        let stage = master.lowest_unfinished_stage(spec);
        let groups = spec.tasks.iter().enumerate().filter(|(_, tasks)| Some(tasks.stage) == stage);
        let tasks = groups.map(|(group, tasks)| (tasks.size, tasks.count - master.progress(group).finished));
        let sizes = spec.master.map(|size| (size, 1)).into_iter().chain(tasks);
        sizes.map(|(size, count)| self.scheduler.container_size(size) * count).sum()
    }
}
