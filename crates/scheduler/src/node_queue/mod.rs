//! A NodeManager's own queue (`ContainerScheduler`, YARN-6706): which of the containers sent to a node run, wait or go.
//!
//! Guaranteed and opportunistic containers wait in two lines. Nobody overtakes, and no opportunistic container starts
//! while a guaranteed one waits.

mod checks;
mod load;

use std::collections::VecDeque;

pub use checks::{Admission, Reclaim, Room};
pub use load::Load;

use crate::settings::NodeManager;
use crate::{Execution, Resources};

/// One node's containers, each known by a key of the caller's choosing.
///
/// The `handle_*` methods are its inputs, and append what the node then does to `orders`. A container that is told to
/// die or to pause keeps its room until the caller says that it has.
#[derive(Clone, Debug)]
pub struct NodeQueue<K> {
    settings: NodeManager,
    capacity: Load,
    allocated: Load,
    /// In the order in which they started or resumed.
    running: Vec<Tenant<K>>,
    guaranteed: VecDeque<Tenant<K>>,
    opportunistic: VecDeque<Tenant<K>>,
}

/// A container as its node sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tenant<K> {
    pub key: K,
    pub size: Resources,
    pub execution: Execution,
    pub state: TenantState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TenantState {
    Waiting,
    Running,
    Dying,
    Pausing,
    /// It waits in line again.
    Paused,
}

/// What a node does with a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order<K> {
    Start,
    Resume,
    /// It has just arrived, and must wait.
    Enqueue,
    /// It has just arrived, and is gone at once.
    Refuse(Admission),
    Kill(Reclaim<K>),
    Pause(Reclaim<K>),
    /// It waited beyond the ResourceManager's limit, and is gone at once.
    Shed {
        limit: u32,
    },
}

pub type Orders<K> = Vec<(K, Order<K>)>;

impl<K: Copy + PartialEq> NodeQueue<K> {
    pub fn new(settings: NodeManager, size: Resources) -> Self {
        Self {
            settings,
            capacity: Load::of(size, &settings),
            allocated: Load::default(),
            running: Vec::new(),
            guaranteed: VecDeque::new(),
            opportunistic: VecDeque::new(),
        }
    }

    /// The containers that hold room, in the order in which they started or resumed.
    pub fn running(&self) -> &[Tenant<K>] {
        &self.running
    }

    /// The containers that wait, in the order in which they will start.
    pub fn waiting(&self) -> impl Iterator<Item = &Tenant<K>> {
        self.guaranteed.iter().chain(&self.opportunistic)
    }

    /// The length of both lines together, which the node reports as its load.
    pub fn length(&self) -> usize {
        self.guaranteed.len() + self.opportunistic.len()
    }

    pub fn handle_arrival(&mut self, key: K, size: Resources, execution: Execution, orders: &mut Orders<K>) {
        let tenant = Tenant { key, size, execution, state: TenantState::Waiting };
        if execution == Execution::Opportunistic {
            self.start_what_fits(orders);
            let admission = self.check_admission(size);
            if !admission.passes() {
                return orders.push((key, Order::Refuse(admission)));
            }
        }
        self.line(execution).push_back(tenant);
        self.start_what_fits(orders);
        // It joined last, so it still waits if anything in its line does.
        if !self.line(execution).is_empty() {
            if execution == Execution::Guaranteed {
                self.reclaim_for_line(orders);
            }
            orders.push((key, Order::Enqueue));
        }
    }

    /// A container has ended. If it only waited, those behind it stay where they are even if they now fit.
    pub fn handle_exit(&mut self, key: K, orders: &mut Orders<K>) {
        if self.vacate(key).is_some() {
            self.start_what_fits(orders);
        } else {
            self.guaranteed.retain(|tenant| tenant.key != key);
            self.opportunistic.retain(|tenant| tenant.key != key);
        }
    }

    /// A pause is complete. The container goes to the back of its line, however long that is.
    pub fn handle_pause(&mut self, key: K, orders: &mut Orders<K>) {
        let is_pausing = self.running.iter().any(|tenant| tenant.key == key && tenant.state == TenantState::Pausing);
        if is_pausing && let Some(tenant) = self.vacate(key) {
            self.line(tenant.execution).push_back(Tenant { state: TenantState::Paused, ..tenant });
            self.start_what_fits(orders);
        }
    }

    /// An opportunistic container becomes guaranteed. One that has been told to pause still does.
    pub fn handle_promotion(&mut self, key: K, orders: &mut Orders<K>) {
        let may_rise = |tenant: &Tenant<K>| {
            tenant.key == key && tenant.execution == Execution::Opportunistic && tenant.state != TenantState::Dying
        };
        let place = self.opportunistic.iter().position(may_rise);
        if let Some(tenant) = place.and_then(|place| self.opportunistic.remove(place)) {
            self.guaranteed.push_back(Tenant { execution: Execution::Guaranteed, ..tenant });
            self.reclaim_for_line(orders);
        } else if let Some(tenant) = self.running.iter_mut().find(|tenant| may_rise(tenant)) {
            tenant.execution = Execution::Guaranteed;
        } else {
            return;
        }
        self.start_what_fits(orders);
    }

    /// The ResourceManager's limit arrives. It bars no later arrival.
    pub fn handle_limit(&mut self, limit: u32, orders: &mut Orders<K>) {
        for key in self.beyond(limit).collect::<Vec<_>>() {
            self.opportunistic.retain(|tenant| tenant.key != key);
            orders.push((key, Order::Shed { limit }));
        }
    }

    fn line(&mut self, execution: Execution) -> &mut VecDeque<Tenant<K>> {
        match execution {
            Execution::Guaranteed => &mut self.guaranteed,
            Execution::Opportunistic => &mut self.opportunistic,
        }
    }

    fn start_what_fits(&mut self, orders: &mut Orders<K>) {
        loop {
            let Some(next) = self.waiting().next().copied().filter(|next| self.may_start(next)) else { return };
            self.line(next.execution).pop_front();
            self.allocated = self.allocated + self.load(next.size);
            self.running.push(Tenant { state: TenantState::Running, ..next });
            orders.push((next.key, if next.state == TenantState::Paused { Order::Resume } else { Order::Start }));
        }
    }

    fn vacate(&mut self, key: K) -> Option<Tenant<K>> {
        let tenant = self.running.remove(self.running.iter().position(|tenant| tenant.key == key)?);
        self.allocated = self.allocated - self.load(tenant.size);
        Some(tenant)
    }

    /// Makes room for every guaranteed container that waits, on behalf of the last to join them.
    fn reclaim_for_line(&mut self, orders: &mut Orders<K>) {
        let pauses = self.settings.pauses;
        for (place, reclaim) in self.choose_victims() {
            let victim = &mut self.running[place];
            victim.state = if pauses { TenantState::Pausing } else { TenantState::Dying };
            orders.push((victim.key, if pauses { Order::Pause(reclaim) } else { Order::Kill(reclaim) }));
        }
    }
}
