//! `max-parallel-apps`: an attempt over a limit is parked, and reaches its leaf's line only when another ends.

use crate::node::remove;
use crate::tie_order::Heap;
use crate::{AppId, Millis, QueueId, Scheduler};

/// A limit on parallel apps that has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParallelLimit {
    /// `None` for the user's.
    pub queue: Option<QueueId>,
    pub limit: i32,
}

impl Scheduler {
    /// What keeps one more attempt of this app from running.
    pub fn parallel_limit(&self, app: AppId) -> Option<ParallelLimit> {
        let app = self.live_app(app);
        let (account, settings) = (&self.accounts[app.user], &self.settings.admission);
        let limit = settings.parallel_apps_of(&account.name);
        if account.turns.running >= limit {
            return Some(ParallelLimit { queue: None, limit });
        }
        let queue = self.ancestry(app.queue).find(|&queue| self.spare_turns(queue) <= 0)?;
        Some(ParallelLimit { queue: Some(queue), limit: self.queues[queue].settings.admission.parallel_apps })
    }

    fn spare_turns(&self, queue: QueueId) -> i32 {
        self.queues[queue].settings.admission.parallel_apps.saturating_sub(self.queues[queue].desk.turns.running)
    }

    /// A new attempt runs, or is parked.
    pub(crate) fn run_or_park(&mut self, id: AppId) {
        let (leaf, user) = (self.live_app(id).queue, self.live_app(id).user);
        if !self.try_to_run(id) {
            self.join_leaf(leaf, user);
            self.live_app_mut(id).attempt.is_parked = true;
            self.queues[leaf].desk.turns.parked.push(id);
            self.accounts[user].turns.parked.push(id);
        }
    }

    fn try_to_run(&mut self, id: AppId) -> bool {
        let may_run = self.parallel_limit(id).is_none();
        self.live_app_mut(id).attempt.has_turn = may_run;
        if may_run {
            self.count_turn(id, 1);
            self.queues[self.apps[id].as_ref().expect("the app is live").queue].desk.turns.running += 1;
            self.join_line(id);
        }
        may_run
    }

    /// For its user, and the queues above its leaf.
    fn count_turn(&mut self, id: AppId, change: i32) {
        let (mut queue, user) = (self.live_app(id).queue, self.live_app(id).user);
        self.accounts[user].turns.running += change;
        while let Some(parent) = self.queues[queue].parent {
            self.queues[parent].desk.turns.running += change;
            queue = parent;
        }
    }

    fn unpark(&mut self, id: AppId) {
        let app = self.live_app_mut(id);
        app.attempt.is_parked = false;
        let (leaf, user) = (app.queue, app.user);
        remove(&mut self.queues[leaf].desk.turns.parked, id);
        remove(&mut self.accounts[user].turns.parked, id);
    }

    /// An attempt has ended. Hadoop looks for a successor only under limits that it had just filled.
    pub(crate) fn pass_turn(&mut self, id: AppId) {
        let app = self.live_app(id);
        let (leaf, user, has_turn) = (app.queue, app.user, app.attempt.has_turn);
        match app.attempt.is_parked {
            true => self.unpark(id),
            false => self.queues[leaf].desk.turns.running -= 1,
        }
        if !has_turn {
            return;
        }
        self.count_turn(id, -1);
        let mut lines = Vec::new();
        if let Some(top) = self.ancestry(leaf).filter(|&queue| self.spare_turns(queue) == 1).last() {
            self.gather_parked(top, &mut lines);
        }
        let account = &self.accounts[user];
        if account.turns.running + 1 == self.settings.admission.parallel_apps_of(&account.name) {
            lines.push(account.turns.parked.clone());
        }
        self.run_parked(&lines, lines.len());
    }

    /// After a refresh, which may have raised a limit.
    pub(crate) fn run_all_parked(&mut self) {
        let mut lines = Vec::new();
        self.gather_parked(QueueId::ROOT, &mut lines);
        self.run_parked(&lines, usize::MAX);
    }

    fn gather_parked(&self, id: QueueId, lines: &mut Vec<Vec<AppId>>) {
        let queue = &self.queues[id];
        if self.spare_turns(id) > 0 {
            lines.extend(queue.is_leaf().then(|| queue.desk.turns.parked.clone()));
            queue.children.iter().for_each(|&child| self.gather_parked(child, lines));
        }
    }

    /// Tries the oldest attempts first, until `most` of them run.
    ///
    /// An attempt can be in two lines. If ties part its two turns, the second takes back the count of the first.
    fn run_parked(&mut self, lines: &[Vec<AppId>], most: usize) {
        let start = |line: usize, place: usize| lines[line].get(place).map(|&app| self.live_app(app).attempt.started);
        let head = |line, place| Head { since: start(line, place).unwrap_or(Millis::MAX), line, place };
        let (mut heads, mut order) = (Heap::new(), Vec::new());
        let by_age = |a: Head, b: Head| a.since.cmp(&b.since);
        (0..lines.len()).for_each(|line| heads.push(head(line, 0), by_age));
        while let Some(Head { line, place, .. }) = heads.pop(by_age).filter(|head| head.since < Millis::MAX) {
            order.push(lines[line][place]);
            heads.push(head(line, place + 1), by_age);
        }
        order.dedup();
        let started: Vec<AppId> = order.into_iter().filter(|&app| self.try_to_run(app)).take(most).collect();
        started.into_iter().for_each(|app| self.unpark(app));
    }
}

/// The next attempt of one line.
#[derive(Clone, Copy)]
struct Head {
    since: Millis,
    line: usize,
    place: usize,
}
