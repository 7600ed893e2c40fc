//! How much someone has at one moment.

use std::collections::BTreeMap;

use headroom_scheduler::{Container, ContainerEvent, ContainerId, Holding, Id, QueueId, Resources, Slot};
use headroom_sim::State;
use serde::{Deserialize, Serialize};

use super::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Containers,
    Memory,
    Vcores,
    Reservations,
    Marked,
    Killable,
    Pending,
    Guarantee,
    Maximum,
    Ideal,
}

impl Level {
    pub const ALL: [Self; 10] = [
        Self::Containers,
        Self::Memory,
        Self::Vcores,
        Self::Reservations,
        Self::Marked,
        Self::Killable,
        Self::Pending,
        Self::Guarantee,
        Self::Maximum,
        Self::Ideal,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Self::Containers => "containers",
            Self::Memory => "memory",
            Self::Vcores => "vcores",
            Self::Reservations => "reservations",
            Self::Marked => "marked",
            Self::Killable => "killable",
            Self::Pending => "pending",
            Self::Guarantee => "guarantee",
            Self::Maximum => "maximum",
            Self::Ideal => "ideal",
        }
    }

    /// Whether only queues have it.
    pub(super) fn is_of_queues(self) -> bool {
        matches!(self, Self::Pending | Self::Guarantee | Self::Maximum | Self::Ideal)
    }

    /// Whether it is in MB.
    pub fn is_memory(self) -> bool {
        self == Self::Memory || self.is_of_queues()
    }
}

/// Follows one level, so that reading it after every step costs little.
#[derive(Clone, Debug)]
pub(super) struct Gauge {
    level: Level,
    held: BTreeMap<ContainerId, (Slot, i64)>,
    sum: i64,
}

impl Gauge {
    pub fn new(level: Level) -> Self {
        Self { level, held: BTreeMap::new(), sum: 0 }
    }

    /// `container` is the target's.
    pub fn follow(&mut self, event: ContainerEvent, container: &Container) {
        let amount = match (self.level, event) {
            (Level::Containers, ContainerEvent::Allocate { .. })
            | (Level::Reservations, ContainerEvent::Reserve)
            | (Level::Marked, ContainerEvent::Mark { .. })
            | (Level::Killable, ContainerEvent::Killable) => Some(1),
            (Level::Memory, ContainerEvent::Allocate { .. }) => Some(container.size.memory),
            (Level::Vcores, ContainerEvent::Allocate { .. }) => Some(container.size.vcores),
            (Level::Reservations, ContainerEvent::Allocate { .. })
            | (_, ContainerEvent::Finish | ContainerEvent::Kill(_) | ContainerEvent::Release(_))
            | (Level::Reservations | Level::Marked | Level::Killable, ContainerEvent::Unreserve) => None,
            _ => return,
        };
        let before = match amount {
            Some(amount) => self.held.insert(container.id, (container.slot, amount)),
            None => self.held.remove(&container.id),
        };
        self.sum += amount.unwrap_or(0) - before.map_or(0, |(_, amount)| amount);
    }

    /// `None` for a queue that is yet to be added, or an ideal share before any round.
    pub fn read(&self, state: State<'_>, target: &Target) -> Option<i64> {
        let queue = if let Target::Queue(queue) = target { *queue } else { QueueId::ROOT };
        let total =
            |figure: fn(&Holding) -> Resources| Some(state.scheduler.queues().get(queue.index())?.total(figure));
        // A mark can lapse without a decision.
        let count = |is_so: fn(&Container) -> bool| {
            let held = self.held.iter().map(|(&id, &(slot, _))| (id, state.scheduler.container(slot)));
            Some(held.filter(|(id, container)| container.id == *id && is_so(container)).count() as i64)
        };
        match self.level {
            Level::Containers | Level::Memory | Level::Vcores | Level::Reservations => Some(self.sum),
            Level::Marked => count(|it| it.marked_at.is_some() && it.killable_at.is_none()),
            Level::Killable => count(|it| it.killable_at.is_some()),
            Level::Pending => total(|it| it.pending).map(|it| it.memory),
            Level::Guarantee => total(|it| it.guarantee).map(|it| it.memory),
            Level::Maximum => total(|it| it.maximum).map(|it| it.memory),
            Level::Ideal => {
                let partitions = state.scheduler.ledger()?.debts.iter();
                partitions.filter_map(|debts| debts.get(queue.index())).map(|it| it.ideal.memory).reduce(|a, b| a + b)
            }
        }
    }
}
