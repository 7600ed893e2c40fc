//! Victim orders: which of a queue's containers a selector considers first.

mod container_priority_first;
mod demand;
mod hadoop;
mod level;
mod priority;
mod rule;
mod submission;
mod youngest;

use std::ops::ControlFlow;

use crate::policy::Victims;
use crate::{AppId, Container, Millis, QueueId, Scheduler};

pub(super) trait VictimOrder {
    /// Shows `picker` each reservation and container of the field that is not spoken for, until it has enough.
    fn offer<'a>(&self, field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()>;
}

impl Victims {
    pub(super) fn order(&self) -> &dyn VictimOrder {
        match self {
            Self::Hadoop => &hadoop::Hadoop,
            Self::Submission => &submission::Submission,
            Self::Priority => &priority::Priority,
            Self::Demand => &demand::Demand,
            Self::Youngest => &youngest::Youngest,
            Self::Level => &level::Level,
            Self::ContainerPriorityFirst => &container_priority_first::ContainerPriorityFirst,
            Self::Rule(rule) => rule,
        }
    }

    /// Whether the same containers may come in another order later.
    pub(super) fn reads_clock(&self) -> bool {
        matches!(self, Self::Rule(_))
    }
}

/// The selector's side.
pub(super) trait Picker<'a> {
    fn is_spoken_for(&self, container: &Container) -> bool;

    /// Tells whether it has taken the container, or else that it has enough.
    fn consider(&mut self, container: &'a Container) -> ControlFlow<(), bool>;
}

/// The apps that victims may come from.
pub(super) struct Field<'a> {
    scheduler: &'a Scheduler,
    now: Millis,
    /// Live ones, the last to be served first.
    apps: Vec<AppId>,
    /// The picker has no use for a container that was granted before this, so an order may leave it out.
    pub earliest: Millis,
}

impl<'a> Field<'a> {
    pub fn new(scheduler: &'a Scheduler, now: Millis, apps: impl Iterator<Item = AppId>) -> Self {
        Self { scheduler, now, apps: apps.filter(|&app| scheduler.app(app).is_some()).collect(), earliest: 0 }
    }

    /// Takes all that one app has before any of the next.
    fn drain_in_turn(&self, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        for container in self.apps.iter().flat_map(|&app| self.scheduler.possessions(app)) {
            if !picker.is_spoken_for(container) {
                picker.consider(container)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Takes every container but the ApplicationMasters', to learn the whole order.
pub(super) struct Ranking<'a, F> {
    pub is_spoken_for: F,
    pub ranked: Vec<&'a Container>,
}

impl<'a, F: Fn(&Container) -> bool> Picker<'a> for Ranking<'a, F> {
    fn is_spoken_for(&self, container: &Container) -> bool {
        (self.is_spoken_for)(container)
    }

    fn consider(&mut self, container: &'a Container) -> ControlFlow<(), bool> {
        self.ranked.extend((!container.is_master).then_some(container));
        ControlFlow::Continue(!container.is_master)
    }
}

impl Scheduler {
    /// What an app has, in the order in which it gives it up: reservations, then the least urgent request's
    /// containers, newest first.
    pub(super) fn possessions(&self, app: AppId) -> impl Iterator<Item = &Container> {
        let slots = self.live_app(app).attempt.reservations().chain(self.containers_of(app).rev());
        slots.map(|slot| self.container(slot))
    }

    /// A leaf's reservations and containers as an order would give them up. ApplicationMasters, which go last, are left out.
    pub fn victims_in_order(&self, now: Millis, leaf: QueueId, victims: &Victims) -> Vec<&Container> {
        let mut ranking = Ranking { is_spoken_for: |it: &Container| self.is_exempt(it), ranked: Vec::new() };
        let _ = victims.order().offer(Field::new(self, now, self.queues[leaf].active_apps().rev()), &mut ranking);
        ranking.ranked
    }
}
