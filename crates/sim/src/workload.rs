//! The apps' side of a run: it follows the scheduler's decisions and keeps each task's identity.

use headroom_scenario::{MasterKind, Scenario};
use headroom_scheduler::checks::Verdict;
use headroom_scheduler::{
    AppEvent, AppId, Container, ContainerEvent, Decision, Id, Millis, Scheduler, Slot, Subject, Table,
};

use crate::master::Master;
use crate::nodes::Nodes;
use crate::{Entry, Observer, State, Status, TaskId};

#[derive(Clone, Debug)]
pub(crate) struct Workload {
    pub masters: Table<AppId, Master>,
    pub unfinished_apps: usize,
    pub work: Table<Slot, Work>,
    /// Apps that lost, or were granted, the container of their ApplicationMaster during the present step.
    pub lost_master: Vec<AppId>,
    pub granted_master: Vec<AppId>,
}

/// What is done in a container.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// `None` unless a task runs in it.
    task: Option<u32>,
    has_started: bool,
    ends_at: Option<Millis>,
}

impl Workload {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            masters: scenario.apps.iter().map(|_| Master::default()).collect(),
            unfinished_apps: scenario.apps.len(),
            work: Table::default(),
            lost_master: Vec::new(),
            granted_master: Vec::new(),
        }
    }

    #[inline]
    pub fn task_of(&self, container: &Container) -> Option<TaskId> {
        let group = u32::try_from(container.request.group).ok().filter(|_| !container.is_reservation)?;
        Some(TaskId { app: container.id.app, group, index: self.work[container.slot].task? })
    }

    pub fn end_of(&self, container: &Container) -> Option<Millis> {
        self.task_of(container).and_then(|_| self.work[container.slot].ends_at)
    }

    pub fn retime(&mut self, slot: Slot, ends_at: Millis) {
        self.work[slot].ends_at = Some(ends_at);
    }

    /// Starts what a newly collected container is for, and returns when that will end.
    #[inline]
    pub fn start(&mut self, now: Millis, container: &Container, scenario: &Scenario) -> Option<Millis> {
        let (app, work) = (container.id.app, &mut self.work[container.slot]);
        work.has_started = true;
        let group = usize::try_from(container.request.group).ok()?;
        let (spec, node) = (&scenario.apps[app], container.node);
        let duration = self.masters[app].start_task(group, spec);
        work.ends_at = duration.map(|duration| now + scenario.duration_on(&spec.tasks[group], node, duration));
        work.ends_at
    }

    /// A container's phase on its node has changed. Only a pool goes by that.
    pub fn note_phase(&mut self, container: &Container, scenario: &Scenario) {
        self.masters[container.id.app].has_news |= scenario.apps[container.id.app].master_kind == MasterKind::Pool;
    }

    #[inline]
    fn follow_container(
        &mut self,
        now: Millis,
        event: ContainerEvent,
        container: &Container,
        scenario: &Scenario,
        nodes: &mut Nodes,
    ) {
        let (app, slot) = (container.id.app, container.slot);
        let (master, group) = (&mut self.masters[app], usize::try_from(container.request.group).ok());
        match (event, group) {
            (ContainerEvent::Allocate { .. }, _) => {
                while self.work.len() <= slot.index() {
                    self.work.push(Work::default());
                }
                // A guaranteed container for opportunistic tasks is a promotion's stand-in, or what is left of one.
                let spec = &scenario.apps[app];
                let has_task =
                    |&group: &usize| container.is_opportunistic() || !scenario.is_opportunistic(&spec.tasks[group]);
                let task = group.filter(has_task).map(|group| master.assign_task(group, spec));
                self.work[slot] = Work { task, ..Work::default() };
                if nodes.managers.are_on() {
                    nodes.managers.expect(slot);
                }
                if container.is_master {
                    self.granted_master.push(app);
                }
            }
            (ContainerEvent::Mark { .. }, _) => master.has_news = true,
            (ContainerEvent::Finish, Some(group)) => {
                master.forget_promotion(slot);
                master.finish_task(group, &scenario.apps[app]);
            }
            (ContainerEvent::Kill(_) | ContainerEvent::Release(_), _) => {
                let work = self.work[slot];
                nodes.stop(container.node, slot);
                if nodes.managers.are_on() {
                    nodes.managers.note_end(now, container);
                    master.forget_promotion(slot);
                }
                match (group, work.task) {
                    (Some(group), Some(task)) => {
                        master.interrupt_task(group, &scenario.apps[app], task, work.has_started)
                    }
                    (Some(_), None) => {}
                    (None, _) if work.has_started && master.status == Status::Live => self.lost_master.push(app),
                    (None, _) => self.granted_master.retain(|&other| other != app),
                }
            }
            _ => {}
        }
    }

    fn follow_app(&mut self, event: AppEvent, app: AppId, scenario: &Scenario) {
        self.masters[app].status = match event {
            AppEvent::Submit(_) => return self.masters[app].submit(&scenario.apps[app]),
            AppEvent::Reject(_) => Status::Rejected,
            AppEvent::Finish => Status::Finished,
            AppEvent::Fail(_) => Status::Failed,
            AppEvent::Kill | AppEvent::TimeOut(_) => Status::Killed,
        };
        self.unfinished_apps -= 1;
    }
}

/// Passes the scheduler's decisions to the workload, and then to an onlooker.
pub(crate) struct Relay<'a, O> {
    pub now: Millis,
    pub scenario: &'a Scenario,
    pub workload: &'a mut Workload,
    pub nodes: &'a mut Nodes,
    pub observer: &'a mut O,
}

impl<O: Observer> headroom_scheduler::Observer for Relay<'_, O> {
    #[inline]
    fn decided(&mut self, scheduler: &Scheduler, decision: Decision) {
        let task = match &decision {
            Decision::Container(event, container) => {
                self.workload.follow_container(self.now, *event, container, self.scenario, self.nodes);
                self.workload.task_of(container)
            }
            Decision::App(event, app) => {
                self.workload.follow_app(*event, *app, self.scenario);
                None
            }
        };
        let (workload, managers) = (&*self.workload, &self.nodes.managers);
        let state = State { now: self.now, scenario: self.scenario, scheduler, workload, managers };
        self.observer.record(state, &Entry { at: self.now, decision, task });
    }

    #[inline]
    fn checked(&mut self, subject: Subject, verdict: Verdict) {
        self.observer.checked(subject, verdict);
    }
}
