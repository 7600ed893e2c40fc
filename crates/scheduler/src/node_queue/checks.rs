//! The rules of a node's queue. Each is a pure function, and its verdict carries its numbers.

use super::{Load, NodeQueue, Tenant, TenantState, rules};
use crate::settings::QueuePolicy;
use crate::{Execution, Reason, Resources};

/// Does so much fit beside what runs?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    pub asked: Load,
    pub free: Load,
    /// What is lacking, where positive. No virtual memory is, if the node does not check it.
    pub short: Load,
}

/// May an opportunistic container join the line? It must, even to start at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    /// Paused containers count as waiting.
    ByLength { waiting: u32, limit: u32 },
    /// It is asked for together with all that waits (YARN-11015).
    ByResources(Room),
}

/// Why a running opportunistic container must give way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reclaim<K> {
    pub reason: Reason<K>,
    /// What was lacking when this victim was chosen.
    pub short: Load,
}

impl Room {
    pub fn passes(&self) -> bool {
        !self.short.any_positive()
    }
}

impl Admission {
    pub fn passes(&self) -> bool {
        match self {
            Self::ByLength { waiting, limit } => waiting < limit,
            Self::ByResources(room) => room.passes(),
        }
    }
}

impl<K: Copy + PartialEq> NodeQueue<K> {
    pub(super) fn load(&self, size: Resources) -> Load {
        Load::of(size, &self.settings)
    }

    /// Whether a pass over the lines would start such a container.
    pub fn check_room(&self, size: Resources, execution: Execution) -> Room {
        self.room(size, self.slack_for(execution))
    }

    /// Outside a sample, only a guaranteed container may start in what is allocated but unused.
    pub(super) fn slack_for(&self, execution: Execution) -> Option<Load> {
        self.gauge.as_ref().filter(|_| execution == Execution::Guaranteed).map(|gauge| gauge.slack())
    }

    fn available(&self, slack: Option<Load>) -> Load {
        let unallocated = self.capacity - self.allocated;
        slack.map_or(unallocated, |slack| slack.each_max(unallocated))
    }

    fn room(&self, size: Resources, slack: Option<Load>) -> Room {
        let (asked, free) = (self.load(size), self.available(slack));
        let mut short = asked - free;
        if !self.settings.checks_virtual_memory || self.gauge.is_some() {
            short.virtual_memory = 0;
        }
        Room { asked, free, short }
    }

    /// For the head of the line.
    pub(super) fn may_start(&self, tenant: &Tenant<K>, slack: Option<Load>) -> bool {
        !self.settings.has_queue() && rules::of::<K>(self.settings.rules).starts_unchecked(tenant.execution)
            || self.room(tenant.size, slack).passes()
    }

    /// How many opportunistic containers may wait in a line of so many places.
    pub fn holds(&self, places: u32) -> u32 {
        rules::of::<K>(self.settings.rules).holds(places)
    }

    pub fn check_admission(&self, size: Resources) -> Admission {
        match self.settings.policy {
            QueuePolicy::ByLength(places) => {
                Admission::ByLength { waiting: self.opportunistic.len() as u32, limit: self.holds(places) }
            }
            QueuePolicy::ByResources => {
                Admission::ByResources(self.room(size + self.waiting().map(|tenant| tenant.size).sum(), None))
            }
        }
    }

    /// What the waiting guaranteed containers will lack once all that is being stopped has gone.
    ///
    /// Virtual memory counts here even if the node does not check it. A node that oversubscribes ignores it, and
    /// counts on what is available only if it has some of both memory and vcores.
    pub fn shortfall(&self) -> Load {
        let wanted: Load = self.guaranteed.iter().map(|tenant| self.load(tenant.size)).sum();
        let leaving = self.running.iter().filter(|tenant| tenant.state != TenantState::Running);
        let short = wanted - leaving.map(|tenant| self.load(tenant.size)).sum();
        let available = self.available(self.slack_for(Execution::Guaranteed));
        match self.gauge {
            None => short - available,
            Some(_) if available.memory > 0 && available.vcores > 0 => Load { virtual_memory: 0, ..short - available },
            Some(_) => Load { virtual_memory: 0, ..short },
        }
    }

    /// Places in `running`, the last to start first. They go even if all of them are not enough, and each counts for
    /// its request, whatever it uses.
    pub(super) fn choose_victims(&self, mut short: Load, reason: Reason<K>) -> Vec<(usize, Reclaim<K>)> {
        let mut victims = Vec::new();
        for (place, tenant) in self.running.iter().enumerate().rev() {
            if tenant.is_fair_game() && short.any_positive() {
                victims.push((place, Reclaim { reason, short }));
                short = short - self.load(tenant.size);
            }
        }
        victims
    }

    /// The opportunistic containers that a limit would shed. Paused ones neither count nor go.
    pub fn beyond(&self, limit: u32) -> impl Iterator<Item = K> {
        let unstarted = self.opportunistic.iter().filter(|tenant| tenant.state == TenantState::Waiting);
        unstarted.skip(limit as usize).map(|tenant| tenant.key)
    }
}
