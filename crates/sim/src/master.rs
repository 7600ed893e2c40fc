//! A simulated ApplicationMaster's books: which of its tasks are done, running and waiting.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headroom_scenario::App;
use headroom_scheduler::{Ask, RequestKey};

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
    /// How often a task has lost its container.
    pub interrupted: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Master {
    pub status: Status,
    /// Something has happened that its next heartbeat must act on.
    pub has_news: bool,
    pub has_sent_blacklist: bool,
    /// The stage that this attempt has asked for.
    stage: Option<i32>,
    groups: Vec<Group>,
}

#[derive(Clone, Debug, Default)]
struct Group {
    progress: Progress,
    /// Tasks that were asked for and have not been seen to get a container.
    waiting: u32,
    /// Tasks to add to those at the next heartbeat.
    to_ask: u32,
    /// Tasks from this index on have never had a container.
    untried: u32,
    to_retry: BinaryHeap<Reverse<u32>>,
}

impl Master {
    pub fn submit(&mut self, spec: &App) {
        self.status = Status::Live;
        self.groups = vec![Group::default(); spec.tasks.len()];
        self.start_attempt();
    }

    /// A new attempt knows only which tasks have finished.
    pub fn start_attempt(&mut self) {
        (self.stage, self.has_sent_blacklist, self.has_news) = (None, false, true);
        self.groups.iter_mut().for_each(|group| (group.waiting, group.to_ask) = (0, 0));
    }

    pub fn progress(&self, group: usize) -> Progress {
        self.groups.get(group).map(|group| group.progress).unwrap_or_default()
    }

    /// Picks the task for a new container.
    #[inline]
    pub fn assign_task(&mut self, group: usize) -> u32 {
        let group = &mut self.groups[group];
        group.progress.running += 1;
        group.to_retry.pop().map(|Reverse(index)| index).unwrap_or_else(|| {
            group.untried += 1;
            group.untried - 1
        })
    }

    #[inline]
    pub fn start_task(&mut self, group: usize) {
        self.groups[group].waiting -= 1;
    }

    #[inline]
    pub fn finish_task(&mut self, group: usize, spec: &App) {
        let progress = &mut self.groups[group].progress;
        progress.running -= 1;
        progress.finished += 1;
        self.has_news |= progress.finished == spec.tasks[group].count;
    }

    /// A task that had not started is still waiting, as far as the ApplicationMaster knows.
    pub fn interrupt_task(&mut self, group: usize, index: u32, had_started: bool) {
        let group = &mut self.groups[group];
        group.progress.running -= 1;
        group.progress.interrupted += 1;
        group.to_retry.push(Reverse(index));
        group.to_ask += u32::from(had_started);
        self.has_news |= had_started;
    }

    pub fn lowest_unfinished_stage(&self, spec: &App) -> Option<i32> {
        let unfinished =
            spec.tasks.iter().zip(&self.groups).filter(|(tasks, group)| group.progress.finished < tasks.count);
        unfinished.map(|(tasks, _)| tasks.stage).min()
    }

    /// The requests to send while `stage` is the lowest unfinished one: those to which tasks have been added.
    pub fn asks<'a>(&mut self, spec: &'a App, stage: i32) -> Vec<Ask<'a>> {
        let is_new_stage = self.stage.replace(stage) != Some(stage);
        let mut asks = Vec::new();
        for (position, (tasks, group)) in spec.tasks.iter().zip(&mut self.groups).enumerate() {
            if is_new_stage && tasks.stage == stage {
                group.to_ask = tasks.count - group.progress.finished;
            }
            if group.to_ask > 0 {
                group.waiting += std::mem::take(&mut group.to_ask);
                asks.push(Ask {
                    key: RequestKey { priority: tasks.priority, group: position as i32 },
                    count: group.waiting,
                    size: tasks.size,
                    hosts: &tasks.hosts,
                    racks: &tasks.racks,
                    relax_locality: tasks.relax_locality,
                    label: tasks.label.as_deref(),
                });
            }
        }
        asks
    }
}
