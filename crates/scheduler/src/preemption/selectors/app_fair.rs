//! The selector that evens out the apps of a fair leaf: each is due an equal part of its memory, or less if it wants less.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::{AppDue, Select};
use crate::calculator::AsSet;
use crate::policy::Victims;
use crate::preemption::orders::{Field, Picker};
use crate::preemption::round::{Quota, Round};
use crate::queue::LimitKind;
use crate::{App, AppId, Container, PartitionId, QueueId, Resources, Scheduler, Selector, UserId};

pub(super) struct AppFair;

impl Select for AppFair {
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round) {
        let contested = scheduler.contested_leaves(round).into_iter();
        for (leaf, partition) in contested.filter(|&(leaf, _)| scheduler.is_evened_out(leaf)) {
            let dues = scheduler.fair_dues(round, leaf, partition);
            round.note_dues(partition, || dues.clone());
            let lack: i64 = dues.iter().map(|app| (app.due.memory - app.held.memory).max(0)).sum();
            let guarantee = scheduler.holding(leaf, partition).guarantee;
            let owed = lack.min(guarantee.scaled(scheduler.settings.preemption.intra_queue.maximum_share).memory);
            if owed == 0 {
                continue;
            }
            let givers = dues.iter().filter(|app| app.held.memory > app.due.memory);
            let surplus = givers.clone().map(|app| (app.app, app.held.memory - app.due.memory)).collect();
            let field = Field::new(scheduler, round.now, givers.map(|app| app.app));
            let quota = Quota::new(Selector::AppFair, false, vec![(partition, Resources::new(owed, 0))]);
            let _ = Victims::Level.order().offer(field, &mut Leveller { scheduler, round, quota, surplus });
        }
    }
}

/// Takes no app below its due.
struct Leveller<'a, 'r> {
    scheduler: &'a Scheduler,
    round: &'r mut Round,
    quota: Quota,
    surplus: BTreeMap<AppId, i64>,
}

impl<'a> Picker<'a> for Leveller<'a, '_> {
    fn is_spoken_for(&self, container: &Container) -> bool {
        container.is_reservation || container.is_opportunistic() || self.round.has_chosen(container)
    }

    fn consider(&mut self, container: &'a Container) -> ControlFlow<(), bool> {
        let surplus = self.surplus.entry(container.id.app).or_default();
        let is_taken = !container.is_master
            && container.size.memory <= *surplus
            && self.scheduler.try_victim(self.round, &mut self.quota, container);
        *surplus -= if is_taken { container.size.memory } else { 0 };
        if self.quota.is_met() { ControlFlow::Break(()) } else { ControlFlow::Continue(is_taken) }
    }
}

impl Scheduler {
    /// In the order in which the apps are served. Only memory counts, as in fair ordering.
    pub(super) fn fair_dues(&self, round: &Round, leaf: QueueId, partition: PartitionId) -> Vec<AppDue> {
        let apps = self.queues[leaf].active_apps().filter_map(|app| self.app(app));
        let apps: Vec<&App> = apps.filter(|app| app.attempt.is_active).collect();
        let master = |app: &App| {
            let has_one = app.master.is_managed && !app.attempt.awaits_master && app.master.partition == partition;
            if has_one { app.master.size.memory } else { 0 }
        };
        let taken = round.taken_by_app(partition);
        let held = |app: &App| {
            let taken = taken.get(&app.id).map_or(0, |taken| taken.memory);
            (app.attempt.holdings[partition].used.memory - master(app) - taken).max(0)
        };

        let mut dues: Vec<i64> = apps.iter().map(|app| held(app) + app.attempt.wanted(partition).memory).collect();
        let mut by_user: BTreeMap<UserId, Vec<usize>> = BTreeMap::new();
        apps.iter().enumerate().for_each(|(at, app)| by_user.entry(app.user).or_default().push(at));
        let limit = self.work_out_user_limit::<AsSet>(leaf, partition, LimitKind::Everyone).limit;
        for own in by_user.into_values() {
            let limit = self.weighted_limit(apps[own[0]], limit).memory;
            share_evenly(limit - own.iter().map(|&at| master(apps[at])).sum::<i64>(), own, &mut dues);
        }
        share_evenly(apps.iter().map(|app| held(app)).sum(), (0..apps.len()).collect(), &mut dues);

        let due = |(app, due): (&&App, i64)| {
            let (held, due) = (held(app), self.round_down::<AsSet>(Resources::new(due, 0)).memory);
            // A lack in which none of its containers would fit is no reason to kill.
            let can_use = app.attempt.requests.iter().any(|it| it.pending > 0 && held + it.size.memory <= due);
            let due = if can_use { due } else { due.min(held) };
            AppDue { app: app.id, held: Resources::new(held, 0), due: Resources::new(due, 0) }
        };
        apps.iter().zip(dues).map(due).collect()
    }
}

/// Lowers the `wishes` at these positions to a common level, at which they add up to at most `pool`.
fn share_evenly(mut pool: i64, mut positions: Vec<usize>, wishes: &mut [i64]) {
    crate::sort::by_key(&mut positions, |&at| wishes[at]);
    for (served, &at) in positions.iter().enumerate() {
        wishes[at] = wishes[at].min(pool.max(0) / (positions.len() - served) as i64);
        pool -= wishes[at];
    }
}
