//! What the ResourceManager does by its own timers, apart from preemption.

use crate::{AppId, Millis, QueueId, Scheduler};

#[derive(Clone, Debug, Default)]
pub(crate) struct Chores {
    /// Of the live apps that have one, in order.
    deadlines: Vec<(Millis, AppId)>,
    management: Option<Timer>,
    expiry: Option<Timer>,
    /// The queues that the last look found empty, in order.
    pub(super) marked_queues: Vec<QueueId>,
    pub(super) last_expiry: Option<(Millis, QueueId)>,
}

/// A monitor keeps the interval with which it was started.
#[derive(Clone, Copy, Debug)]
struct Timer {
    first: Millis,
    interval: Millis,
    /// `Scheduler::changes` at its last round, if that came to nothing.
    idle_at: Option<u64>,
}

impl Timer {
    fn next(self, from: Millis) -> Millis {
        self.first + from.saturating_sub(self.first).next_multiple_of(self.interval)
    }
}

impl Scheduler {
    /// In seconds. It is settled before a queue is created, so the app that creates one gets what it asks for.
    pub(crate) fn lifetime(&self, path: &str, asked: Option<i64>) -> Option<i64> {
        let leaf = self.find_queue(path).ok().map(|queue| &self.queues[queue]).filter(|queue| queue.is_leaf());
        let lifetime = match (leaf.map(|leaf| &leaf.settings.admission), asked) {
            (Some(limits), Some(asked)) if limits.maximum_lifetime > 0 => asked.min(limits.maximum_lifetime),
            (Some(limits), None) => limits.default_lifetime,
            _ => asked?,
        };
        (lifetime > 0).then_some(lifetime)
    }

    /// Starts or stops watching an app's deadline.
    pub(crate) fn watch_deadline(&mut self, app: AppId, is_live: bool) {
        let Some(deadline) = self.live_app(app).deadline else { return };
        let at = self.chores.deadlines.partition_point(|&other| other < (deadline, app));
        match is_live {
            true => self.chores.deadlines.insert(at, (deadline, app)),
            false => _ = self.chores.deadlines.remove(at),
        }
    }

    /// The apps that the check of lifetimes finds overdue, if one falls on `now`. The caller ends them.
    pub fn overdue_apps(&self, now: Millis) -> Vec<AppId> {
        let is_check = now.is_multiple_of(self.settings.admission.lifetime_interval);
        let overdue = self.chores.deadlines.iter().take_while(|&&(deadline, _)| is_check && deadline < now);
        let mut apps = overdue.map(|&(_, app)| app).collect();
        crate::sort::by(&mut apps, Ord::cmp);
        apps
    }

    /// The created queue that was last removed for being idle, and when.
    pub fn last_expiry(&self) -> Option<(Millis, QueueId)> {
        self.chores.last_expiry
    }

    /// Starts and stops the monitors of created queues, as the settings now say.
    pub fn handle_monitor_settings(&mut self, now: Millis) {
        let (settings, was_expiring) = (&self.settings.admission, self.chores.expiry.is_some());
        let timer = |old: Option<Timer>, interval| old.unwrap_or(Timer { first: now, interval, idle_at: None });
        self.chores.management = settings.management_interval.map(|interval| timer(self.chores.management, interval));
        self.chores.expiry = settings.removes_queues.then(|| timer(self.chores.expiry, settings.idle_seconds * 1000));
        if !was_expiring && settings.removes_queues {
            // It takes a first look as it starts.
            self.chores.marked_queues.clear();
            self.expire_queues(now);
        }
    }

    /// The rounds of those monitors that fall on `now`.
    pub fn handle_monitors(&mut self, now: Millis) {
        if let Some(timer) = self.chores.management.filter(|timer| timer.next(now) == now) {
            self.chores.management = Some(Timer { idle_at: Some(self.changes), ..timer });
            self.manage_queues();
        }
        if let Some(timer) = self.chores.expiry.filter(|timer| timer.next(now) == now) {
            let idle_at = (!self.expire_queues(now)).then_some(self.changes);
            self.chores.expiry = Some(Timer { idle_at, ..timer });
        }
    }

    /// The first instant, not before `from`, at which a timer may have an effect. Without `skips`, every round may.
    #[inline]
    pub fn next_chore(&self, from: Millis, skips: bool) -> Option<Millis> {
        let Chores { deadlines, management, expiry, .. } = &self.chores;
        if deadlines.is_empty() && management.is_none() && expiry.is_none() {
            return None;
        }
        let interval = self.settings.admission.lifetime_interval;
        let check = deadlines.first().map(|&(deadline, _)| from.max(deadline + 1).next_multiple_of(interval));
        let timers = [management, expiry].into_iter().flatten().filter(|it| !skips || it.idle_at != Some(self.changes));
        timers.map(|timer| timer.next(from)).chain(check).min()
    }
}
