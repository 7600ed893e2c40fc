//! The rules of a node's queue. Each is a pure function, and its verdict carries its numbers.

use super::{Load, NodeQueue, Tenant, TenantState};
use crate::settings::QueuePolicy;
use crate::{Execution, Resources};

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
    /// The guaranteed container that has just joined the line.
    pub claimant: K,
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

    pub fn check_room(&self, size: Resources) -> Room {
        let (asked, free) = (self.load(size), self.capacity - self.allocated);
        let mut short = asked - free;
        if !self.settings.checks_virtual_memory {
            short.virtual_memory = 0;
        }
        Room { asked, free, short }
    }

    /// For the head of the line. A node without a queue starts a guaranteed container unchecked (YARN-7185).
    pub(super) fn may_start(&self, tenant: &Tenant<K>) -> bool {
        tenant.execution == Execution::Guaranteed && !self.settings.has_queue() || self.check_room(tenant.size).passes()
    }

    pub fn check_admission(&self, size: Resources) -> Admission {
        match self.settings.policy {
            QueuePolicy::ByLength(limit) => Admission::ByLength { waiting: self.opportunistic.len() as u32, limit },
            QueuePolicy::ByResources => {
                Admission::ByResources(self.check_room(size + self.waiting().map(|tenant| tenant.size).sum()))
            }
        }
    }

    /// What the waiting guaranteed containers will lack once all that is being stopped has gone.
    ///
    /// Virtual memory counts here even if the node does not check it.
    pub fn shortfall(&self) -> Load {
        let wanted = self.guaranteed.iter().map(|tenant| self.load(tenant.size)).sum();
        let leaving = self.running.iter().filter(|tenant| tenant.state != TenantState::Running);
        self.allocated + wanted - leaving.map(|tenant| self.load(tenant.size)).sum() - self.capacity
    }

    /// Places in `running`, the last to start first. They go even if all of them are not enough.
    pub(super) fn choose_victims(&self) -> Vec<(usize, Reclaim<K>)> {
        let Some(claimant) = self.guaranteed.back().map(|tenant| tenant.key) else { return Vec::new() };
        let (mut short, mut victims) = (self.shortfall(), Vec::new());
        for (place, tenant) in self.running.iter().enumerate().rev() {
            let is_fair_game = tenant.execution == Execution::Opportunistic && tenant.state == TenantState::Running;
            if is_fair_game && short.any_positive() {
                victims.push((place, Reclaim { claimant, short }));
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
