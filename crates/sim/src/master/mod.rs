//! A simulated ApplicationMaster's books: which of its tasks are done, running and waiting.

mod map_reduce;
mod pool;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headroom_scenario::{App, MasterKind, TaskGroup};
use headroom_scheduler::{Ask, Millis, RequestKey, Slot};
use pool::Pool;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Unsubmitted,
    Live,
    Rejected,
    Finished,
    Failed,
    Killed,
}

/// How far a task group has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Tasks that have a container.
    pub running: u32,
    pub finished: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Master {
    pub status: Status,
    /// Something has happened that its next heartbeat must act on.
    pub has_news: bool,
    pub has_sent_blacklist: bool,
    /// Opportunistic containers whose promotion it will ask for at its next heartbeat.
    pub to_promote: Vec<Slot>,
    groups: Vec<Group>,
    /// The lowest unfinished stage and its number of unfinished groups, when a group last finished.
    stage: Option<(i32, u32)>,
}

#[derive(Clone, Debug, Default)]
struct Group {
    progress: Progress,
    /// Tasks that were asked for and have not been seen to get a container.
    waiting: u32,
    /// Tasks that it has seen get a container, and has not seen end.
    started: u32,
    /// Tasks from this index on have never had a container.
    untried: u32,
    to_retry: BinaryHeap<Reverse<u32>>,
    /// Whether its tasks' clocks run. Those of early reduces do not.
    is_under_way: bool,
    pool: Pool,
}

/// What an ApplicationMaster does at a heartbeat, in this order.
#[derive(Debug, Default)]
pub(crate) struct Plan<'a> {
    /// Groups whose running tasks will all be done at a new time; `Millis::MAX` means never.
    pub retimed: Vec<(usize, Millis)>,
    pub asks: Vec<Ask<'a>>,
    /// A group whose newest container it hands back.
    pub sheds: Option<usize>,
}

impl Master {
    pub fn submit(&mut self, spec: &App) {
        self.status = Status::Live;
        self.groups = vec![Group::default(); spec.tasks.len()];
        self.stage = self.find_stage(spec);
        self.start_attempt(spec);
    }

    /// A new attempt knows only which tasks have finished.
    pub fn start_attempt(&mut self, spec: &App) {
        (self.has_sent_blacklist, self.has_news) = (false, true);
        for (group, tasks) in self.groups.iter_mut().zip(&spec.tasks) {
            (group.waiting, group.is_under_way) = (0, false);
            group.pool.restart();
            group.settle_pool(tasks);
        }
    }

    pub fn progress(&self, group: usize) -> Progress {
        self.groups.get(group).map(|group| group.progress).unwrap_or_default()
    }

    /// Picks the task for a new container.
    #[inline]
    pub fn assign_task(&mut self, position: usize, spec: &App) -> u32 {
        let group = &mut self.groups[position];
        group.progress.running += 1;
        group.settle_pool(&spec.tasks[position]);
        group.to_retry.pop().map(|Reverse(index)| index).unwrap_or_else(|| {
            group.untried += 1;
            group.untried - 1
        })
    }

    /// Returns how long the task takes beside its data, if its clock runs.
    #[inline]
    pub fn start_task(&mut self, position: usize, spec: &App) -> Option<Millis> {
        let group = &mut self.groups[position];
        (group.waiting, group.started) = (group.waiting - 1, group.started + 1);
        self.has_news |= spec.master_kind != MasterKind::Stages;
        spec.tasks[position].duration.filter(|_| group.is_under_way)
    }

    #[inline]
    pub fn finish_task(&mut self, position: usize, spec: &App) {
        let (group, tasks) = (&mut self.groups[position], &spec.tasks[position]);
        (group.progress.running, group.started) = (group.progress.running - 1, group.started - 1);
        group.progress.finished += 1;
        group.pool.is_done = spec.master_kind == MasterKind::Pool;
        group.settle_pool(tasks);
        let is_done = group.progress.finished == tasks.count;
        self.has_news |= is_done || spec.master_kind != MasterKind::Stages;
        if is_done {
            self.stage = match self.stage {
                Some((stage, groups @ 2..)) if stage == tasks.stage => Some((stage, groups - 1)),
                _ => self.find_stage(spec),
            };
        }
    }

    /// A task that had not started is still waiting, as far as the ApplicationMaster knows.
    pub fn interrupt_task(&mut self, position: usize, spec: &App, index: u32, had_started: bool) {
        let group = &mut self.groups[position];
        group.progress.running -= 1;
        group.started -= u32::from(had_started);
        group.to_retry.push(Reverse(index));
        group.settle_pool(&spec.tasks[position]);
        self.has_news = true;
    }

    pub fn want_promotion(&mut self, slot: Slot) {
        self.to_promote.push(slot);
        self.has_news = true;
    }

    #[inline]
    pub fn forget_promotion(&mut self, slot: Slot) {
        self.to_promote.retain(|&other| other != slot);
    }

    #[inline]
    pub fn lowest_unfinished_stage(&self, spec: &App) -> Option<i32> {
        // A pool's executors also finish, or cease to have, as containers come and go.
        let found = if spec.master_kind == MasterKind::Pool { self.find_stage(spec) } else { self.stage };
        debug_assert_eq!(found, self.find_stage(spec));
        found.map(|(stage, _)| stage)
    }

    fn find_stage(&self, spec: &App) -> Option<(i32, u32)> {
        let stages = || self.unfinished(spec).map(|(tasks, _)| tasks.stage);
        stages().min().map(|lowest| (lowest, stages().filter(|&stage| stage == lowest).count() as u32))
    }

    fn unfinished<'a>(&self, spec: &'a App) -> impl Iterator<Item = (&'a TaskGroup, &Group)> {
        spec.tasks.iter().zip(&self.groups).filter(|(tasks, group)| group.progress.finished < tasks.count)
    }

    /// `None` once every task has finished. `at_work` tells how many of a group's containers run, if some may not.
    pub fn plan<'a>(&mut self, now: Millis, spec: &'a App, at_work: &dyn Fn(usize) -> Option<u32>) -> Option<Plan<'a>> {
        let stage = self.lowest_unfinished_stage(spec)?;
        let ramp = self.ramp(spec, stage);
        let mut plan = Plan { sheds: ramp.and_then(|ramp| self.reduce_to_shed(spec, ramp)), ..Plan::default() };
        for (position, (tasks, group)) in spec.tasks.iter().zip(&mut self.groups).enumerate() {
            let wanted = match ramp {
                _ if now < tasks.not_before => 0,
                _ if tasks.stage == stage => tasks.count - group.progress.finished,
                Some(ramp) if tasks.stage == ramp.stage => ramp.share_of(tasks.count),
                _ => 0,
            };
            if let Some(duration) = tasks.duration.filter(|_| tasks.stage == stage) {
                let end = match spec.master_kind {
                    MasterKind::Pool => {
                        Some(group.pool.end(now, tasks.count, duration, at_work(position).unwrap_or(group.started)))
                    }
                    _ => (!std::mem::replace(&mut group.is_under_way, true)).then_some(now + duration),
                };
                plan.retimed.extend(end.filter(|_| group.started > 0).map(|end| (position, end)));
            }
            let count = wanted.saturating_sub(group.started);
            if std::mem::replace(&mut group.waiting, count) != count {
                plan.asks.push(ask(position, tasks, count));
            }
        }
        Some(plan)
    }
}

pub(crate) fn request_key(position: usize, tasks: &TaskGroup) -> RequestKey {
    RequestKey { priority: tasks.priority, group: position as i32, promotes: None }
}

fn ask(position: usize, tasks: &TaskGroup, count: u32) -> Ask<'_> {
    Ask {
        key: request_key(position, tasks),
        count,
        size: tasks.size,
        hosts: &tasks.hosts,
        racks: &tasks.racks,
        relax_locality: tasks.relax_locality,
        label: tasks.label.as_deref(),
        constraints: &tasks.constraints,
    }
}
