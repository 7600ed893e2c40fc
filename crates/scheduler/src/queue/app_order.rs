//! The order in which a leaf offers a node to its apps.
//!
//! Fair order goes by a snapshot of each app's use. It is retaken only when the order is next needed, and only for
//! apps that gained or lost a container; a reservation turning into one does not count.

use std::cmp::Reverse;

use crate::settings::AppOrder;
use crate::{App, AppId, Millis, QueueId, Scheduler};

/// The figures by which fair order last placed an app, in MB.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    used: i64,
    demand: i64,
    is_outdated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    priority: Reverse<i32>,
    /// The bits of a float, negated if it is negative, as it is after a false refund.
    load: i64,
    started: Millis,
    wants_nothing: bool,
    app: AppId,
}

impl Place {
    pub fn of(app: &App, order: AppOrder) -> Self {
        let first_come = Self { priority: Reverse(0), load: 0, started: 0, wants_nothing: false, app: app.id };
        let AppOrder::Fair { size_based_weight } = order else {
            return Self { priority: Reverse(app.priority), ..first_come };
        };
        let Standing { used, demand, .. } = app.attempt.standing;
        let load = fair_load(used, demand, size_based_weight);
        let load = load.abs().to_bits() as i64 * if load < 0.0 { -1 } else { 1 };
        Self { load, started: app.attempt.started, wants_nothing: demand == 0, ..first_come }
    }
}

/// What fair order goes by. A size-based weight lets an app with more demand hold more.
#[inline]
pub(crate) fn fair_load(used: i64, demand: i64, size_based_weight: bool) -> f64 {
    match size_based_weight && used != 0 {
        true => used as f64 / (libm::log1p(demand as f64) / std::f64::consts::LN_2),
        false => used as f64,
    }
}

/// Among so many, looking at each is quicker than bisecting.
const FEW_APPS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct ActiveApps {
    places: Vec<Place>,
    outdated: Vec<AppId>,
}

impl ActiveApps {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = AppId> {
        self.places.iter().map(|place| place.app)
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<AppId> {
        self.places.get(position).map(|place| place.app)
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn insert(&mut self, place: Place) {
        if let Err(at) = self.places.binary_search(&place) {
            self.places.insert(at, place);
        }
    }

    /// Tells whether `old` was there.
    #[inline]
    fn replace(&mut self, old: Place, new: Place) -> bool {
        let Some(at) = self.places.iter().take(FEW_APPS).position(|&place| place == old) else {
            let was_there = self.remove(old);
            self.insert(new);
            return was_there;
        };
        let keeps_place =
            (at == 0 || self.places[at - 1] < new) && self.places.get(at + 1).is_none_or(|&next| new < next);
        if keeps_place {
            self.places[at] = new;
        } else {
            self.places.remove(at);
            self.insert(new);
        }
        true
    }

    fn remove(&mut self, place: Place) -> bool {
        self.places.binary_search(&place).map(|at| self.places.remove(at)).is_ok()
    }
}

impl Scheduler {
    /// An app's sort key in its leaf.
    #[inline]
    pub(crate) fn place_of(&self, app: AppId) -> Place {
        let app = self.live_app(app);
        Place::of(app, self.queues[app.queue].settings.app_order)
    }

    /// Tells whether the app was among those that are served.
    pub(crate) fn remove_active_app(&mut self, leaf: QueueId, app: AppId) -> bool {
        let place = self.place_of(app);
        let active = &mut self.queues[leaf].leaf.active;
        active.outdated.retain(|&other| other != app);
        active.remove(place)
    }

    /// Notes that an app's place in a fair order may have changed.
    #[inline]
    pub(crate) fn unsettle_app(&mut self, id: AppId) {
        let app = self.apps[id].as_deref_mut().expect("the app is live");
        let queue = &mut self.queues[app.queue];
        if queue.settings.app_order != AppOrder::Fifo && !app.attempt.standing.is_outdated {
            app.attempt.standing.is_outdated = true;
            queue.leaf.active.outdated.push(id);
        }
    }

    #[inline]
    pub(crate) fn settle_app_order(&mut self, leaf: QueueId) {
        while let Some(id) = self.queues[leaf].leaf.active.outdated.pop() {
            let old = self.place_of(id);
            let attempt = &mut self.live_app_mut(id).attempt;
            let (used, demand) = (attempt.total(|holding| holding.used).memory, attempt.demand().memory);
            attempt.standing = Standing { used, demand, is_outdated: false };
            let new = self.place_of(id);
            let active = &mut self.queues[leaf].leaf.active;
            // An app that was held back is served from now on.
            self.changes += u64::from(!active.replace(old, new));
        }
    }

    /// A refresh sorts by the snapshots as they are, and forgets which of them are outdated.
    pub(crate) fn reorder_all_apps(&mut self, leaf: QueueId) {
        let active = std::mem::take(&mut self.queues[leaf].leaf.active);
        for &app in &active.outdated {
            self.live_app_mut(app).attempt.standing.is_outdated = false;
        }
        for app in active.iter() {
            let place = self.place_of(app);
            self.queues[leaf].leaf.active.insert(place);
        }
    }
}
