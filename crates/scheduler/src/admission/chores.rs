//! What the ResourceManager does by its own timers, apart from preemption.

use crate::{AppId, Millis, Scheduler};

#[derive(Clone, Debug, Default)]
pub(crate) struct Chores {
    /// Of the live apps that have one, in order.
    deadlines: Vec<(Millis, AppId)>,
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

    /// The first instant, not before `from`, at which a timer may have an effect.
    #[inline]
    pub fn next_chore(&self, from: Millis) -> Option<Millis> {
        let &(deadline, _) = self.chores.deadlines.first()?;
        Some(from.max(deadline + 1).next_multiple_of(self.settings.admission.lifetime_interval))
    }
}
