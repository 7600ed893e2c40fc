//! How long an app's tasks wait for their first container.

use headroom_scheduler::{AppId, Millis};
use headroom_sim::{State, TaskId};

#[derive(Clone, Debug, Default)]
pub(super) struct Waits {
    /// Each length, and how many tasks waited that long.
    ended: Vec<(Millis, u64)>,
    /// By group, how many tasks are in `ended`.
    counted: Vec<u32>,
    /// The lowest unfinished stage, and since when it has been.
    stage: Option<i32>,
    opened_at: Millis,
}

impl Waits {
    pub fn open(&mut self, state: State<'_>, app: AppId) {
        self.counted = vec![0; state.scenario.apps[app].tasks.len()];
        self.opened_at = state.now;
        self.stage = state.stage(app);
    }

    pub fn note_grant(&mut self, state: State<'_>, task: TaskId) {
        let group = task.group as usize;
        if task.index >= self.counted[group] {
            // A reduce that starts early has not waited at all.
            let tasks = &state.scenario.apps[task.app].tasks[group];
            let due_at = if Some(tasks.stage) == self.stage { self.opened_at.max(tasks.not_before) } else { state.now };
            self.count(group, state.now - due_at, 1);
        }
    }

    pub fn note_finish(&mut self, state: State<'_>, task: TaskId) {
        let group = task.group as usize;
        let count = state.scenario.apps[task.app].tasks[group].count;
        if state.progress(task.app, group).finished == count {
            // A pool can be done before all its executors have started.
            self.count(group, state.now - self.opened_at, count - self.counted[group]);
            let stage = state.stage(task.app);
            if std::mem::replace(&mut self.stage, stage) != stage {
                self.opened_at = state.now;
            }
        }
    }

    fn count(&mut self, group: usize, wait: Millis, tasks: u32) {
        self.counted[group] += tasks;
        match self.ended.last_mut() {
            Some((last, count)) if *last == wait => *count += u64::from(tasks),
            _ => self.ended.push((wait, tasks.into())),
        }
    }

    /// Tasks that never started, whatever their stage, have waited from the opening of the present one until `end`.
    pub fn all(&self, state: State<'_>, app: AppId, end: Millis) -> impl Iterator<Item = (Millis, u64)> {
        let groups = state.scenario.apps[app].tasks.iter().enumerate();
        let unstarted = groups.map(move |(group, tasks)| {
            let count = tasks.count - self.counted.get(group).copied().unwrap_or(0);
            (end.saturating_sub(self.opened_at.max(tasks.not_before)), u64::from(count))
        });
        self.ended.iter().copied().chain(unstarted)
    }
}

/// Lengths of time, each with how often it occurred. Its figures are in seconds, and NaN if there are none.
pub(super) struct Lengths {
    sorted: Vec<(Millis, u64)>,
    count: u64,
}

impl Lengths {
    pub fn of(lengths: impl Iterator<Item = (Millis, u64)>) -> Self {
        let mut sorted: Vec<_> = lengths.collect();
        sorted.sort_unstable();
        Self { count: sorted.iter().map(|(_, count)| count).sum(), sorted }
    }

    pub fn mean(&self) -> f64 {
        let sum: u128 = self.sorted.iter().map(|&(length, count)| u128::from(length) * u128::from(count)).sum();
        sum as f64 / self.count as f64 / 1000.0
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: u64) -> f64 {
        let (rank, mut seen) = ((self.count * percent).div_ceil(100).max(1), 0);
        let reaches_rank = |&&(_, count): &&(Millis, u64)| {
            seen += count;
            seen >= rank
        };
        self.sorted.iter().find(reaches_rank).map_or(f64::NAN, |&(length, _)| length as f64 / 1000.0)
    }
}
