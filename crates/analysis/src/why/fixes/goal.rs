//! What a fix must achieve, and the observer that tells whether a run does.

use headroom_scenario::Scenario;
use headroom_scheduler::{AppEvent, AppId, ContainerEvent, Decision, Millis, NodeEvent, RequestKey, Table};
use headroom_sim::{Entry, Observer, Phase, State};
use serde::{Deserialize, Serialize};

use super::trial::{Career, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    pub app: AppId,
    /// When the question was asked. Tasks that ran and were killed before this do not count.
    pub at: Millis,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aim {
    /// So many of a group's tasks, or of all the app's, are running or done.
    Tasks { group: Option<usize>, count: u32 },
    /// The reservation of this attempt and number is granted; or it is given up, and the group's next task is.
    Reservation { group: usize, attempt: u32, number: u32 },
    /// The task of this group and index, or else the AM, runs and is never killed or turned out.
    Spared(Option<(u32, u32)>),
    /// The app runs, and is not killed for its age.
    InTime,
    /// No node hands out more vcores than it has.
    WithinVcores,
}

impl Aim {
    pub fn is_wait(self) -> bool {
        matches!(self, Self::Tasks { .. } | Self::Reservation { .. })
    }

    pub(super) fn group(self) -> Option<usize> {
        match self {
            Self::Tasks { group, .. } => group,
            Self::Reservation { group, .. } => Some(group),
            Self::Spared(_) | Self::InTime | Self::WithinVcores => None,
        }
    }
}

/// How many tasks are running or done. Below `enough`, it may count some that only wait on their nodes.
pub(in crate::why) fn under_way(state: State<'_>, app: AppId, group: Option<usize>, enough: u32) -> u32 {
    let tasks = &state.scenario.apps[app].tasks;
    let groups = || (0..tasks.len()).filter(|&it| group.is_none_or(|group| group == it));
    let granted: u32 = groups().map(|it| state.progress(app, it)).map(|it| it.running + it.finished).sum();
    if granted < enough || !state.scenario.settings.has_node_queues() {
        return granted;
    }
    let key = |group: usize| RequestKey { priority: tasks[group].priority, group: group as i32, promotes: None };
    let containers = groups()
        .flat_map(|it| state.scheduler.containers_of_request(app, key(it)))
        .map(|slot| state.scheduler.container(slot));
    let is_idle = |it: &&_| {
        state.task_of(it).is_some()
            && state.stay(it).is_some_and(|stay| !matches!(stay.phase, Phase::Running | Phase::Done))
    };
    granted.saturating_sub(containers.filter(is_idle).count() as u32)
}

pub(super) struct Judge {
    goal: Goal,
    pub outcome: Outcome,
    /// How the goal's app ended, if it has.
    pub end: Option<AppEvent>,
    /// The reservation in question is one no more.
    is_given_up: bool,
}

impl Judge {
    pub fn new(goal: Goal, scenario: &Scenario) -> Self {
        let careers: Table<AppId, Career> = scenario.apps.iter().map(|_| Career::default()).collect();
        Self {
            goal,
            outcome: Outcome { served: None, harm: 0, duration: scenario.duration, careers },
            end: None,
            is_given_up: false,
        }
    }

    fn follow(&mut self, state: State<'_>, entry: &Entry) {
        let (Goal { app, at, aim }, outcome) = (self.goal, &mut self.outcome);
        match (aim, entry.decision) {
            (Aim::WithinVcores, Decision::Container(ContainerEvent::Allocate { .. }, granted)) => {
                outcome.served.get_or_insert(entry.at);
                outcome.harm = outcome.harm.max((-state.scheduler.nodes()[granted.node].free.vcores).max(0) as u64);
            }
            (_, Decision::Container(_, container)) if container.id.app != app => {}
            (Aim::InTime, Decision::Container(..)) => _ = outcome.served.get_or_insert(entry.at),
            (Aim::InTime, Decision::App(AppEvent::TimeOut(_), late)) => outcome.harm += u64::from(late == app),
            (Aim::Tasks { .. }, Decision::Container(..)) if outcome.served.is_some() && entry.at > at => {}
            (Aim::Tasks { group, count }, Decision::Container(_, container)) => {
                let has_no_tasks = state.scenario.apps[app].tasks.iter().all(|tasks| tasks.count == 0);
                let is_met = has_no_tasks && !container.is_reservation || under_way(state, app, group, count) >= count;
                outcome.served = is_met.then(|| outcome.served.unwrap_or(entry.at));
            }
            (Aim::Reservation { group, attempt, number }, Decision::Container(event, container)) => {
                let is_it = (container.id.attempt, container.id.number) == (attempt, number);
                let is_grant = matches!(event, ContainerEvent::Allocate { .. });
                self.is_given_up |= is_it && (is_grant || event == ContainerEvent::Unreserve);
                // After a change, the group may have all its tasks before any container gets that number.
                let progress = state.progress(app, group);
                let is_last = progress.running + progress.finished == state.scenario.apps[app].tasks[group].count;
                if is_grant
                    && entry.task.is_some_and(|task| task.group as usize == group)
                    && (self.is_given_up || is_last)
                {
                    outcome.served.get_or_insert(entry.at);
                }
            }
            (Aim::Spared(task), Decision::Container(event, container)) => {
                let is_it = if task.is_some() {
                    entry.task.map(|it| (it.group, it.index)) == task
                } else {
                    container.is_master
                };
                match event {
                    _ if !is_it => {}
                    ContainerEvent::Allocate { .. } => drop(outcome.served.get_or_insert(entry.at)),
                    ContainerEvent::Kill(_) | ContainerEvent::Node(NodeEvent::Evict(_) | NodeEvent::Refuse(_)) => {
                        outcome.harm += 1
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

impl Observer for Judge {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let careers = &mut self.outcome.careers;
        match entry.decision {
            Decision::App(AppEvent::Submit(_), _) => {}
            Decision::App(event, app) => {
                careers[app].end = (event == AppEvent::Finish).then_some(entry.at);
                self.end = if app == self.goal.app { Some(event) } else { self.end };
            }
            Decision::Container(ContainerEvent::Allocate { .. }, granted) if entry.task.is_some() => {
                careers[granted.id.app].start.get_or_insert(entry.at);
            }
            Decision::Container(ContainerEvent::Kill(_) | ContainerEvent::Node(NodeEvent::Evict(_)), victim) => {
                careers[victim.id.app].kills += 1;
            }
            Decision::Container(..) => {}
        }
        self.follow(state, entry);
    }
}
