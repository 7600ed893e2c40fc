//! A NodeManager's own queue (`ContainerScheduler`, YARN-6706): which of the containers sent to a node run, wait or go.
//!
//! Guaranteed and opportunistic containers wait in two lines. Nobody overtakes, and no opportunistic container starts
//! while a guaranteed one waits, unless a sample of its use finds slack.

mod checks;
mod elastic;
mod load;
mod rules;
mod sampling;

use std::collections::VecDeque;

pub use checks::{Admission, Reclaim, Room};
pub use load::Load;
pub use sampling::Gauge;

use crate::settings::NodeManager;
use crate::{Execution, MemoryShortage, Reason, Resources};

/// One node's containers, each known by a key of the caller's choosing.
///
/// The `handle_*` methods are its inputs, and append what the node then does to `orders`. A container that is told to
/// die or to pause keeps its room until the caller says that it has.
#[derive(Clone, Debug)]
pub struct NodeQueue<K> {
    settings: NodeManager,
    capacity: Load,
    allocated: Load,
    gauge: Option<Gauge>,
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
    KillForMemory(MemoryShortage),
}

pub type Orders<K> = Vec<(K, Order<K>)>;

impl<K> Tenant<K> {
    fn is_fair_game(&self) -> bool {
        self.execution == Execution::Opportunistic && self.state == TenantState::Running
    }
}

impl<K: Copy + PartialEq> NodeQueue<K> {
    pub fn new(settings: NodeManager, size: Resources) -> Self {
        Self {
            settings,
            capacity: Load::of(size, &settings),
            allocated: Load::default(),
            gauge: settings.oversubscription.map(|settings| Gauge::new(settings, size)),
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

    /// How many more opportunistic containers may join the line, by its length alone.
    pub fn free_places(&self) -> u32 {
        self.settings.places().saturating_sub(self.opportunistic.len() as u32)
    }

    pub fn handle_arrival(&mut self, key: K, size: Resources, execution: Execution, orders: &mut Orders<K>) {
        let tenant = Tenant { key, size, execution, state: TenantState::Waiting };
        rules::of(self.settings.rules).receive(self, tenant, orders);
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

    /// Puts an arrival at the back of its line, or refuses it. Tells whether it joined.
    fn admit(&mut self, tenant: Tenant<K>, orders: &mut Orders<K>) -> bool {
        let admission = (tenant.execution == Execution::Opportunistic).then(|| self.check_admission(tenant.size));
        let refusal = admission.filter(|admission| !admission.passes());
        match refusal {
            Some(admission) => orders.push((tenant.key, Order::Refuse(admission))),
            None => self.line(tenant.execution).push_back(tenant),
        }
        refusal.is_none()
    }

    /// An arrival stays in line.
    fn leave_waiting(&mut self, tenant: Tenant<K>, orders: &mut Orders<K>) {
        if tenant.execution == Execution::Guaranteed {
            self.reclaim_for_line(orders);
        }
        orders.push((tenant.key, Order::Enqueue));
    }

    #[inline]
    fn start_what_fits(&mut self, orders: &mut Orders<K>) {
        if !self.guaranteed.is_empty() {
            self.start_line(Execution::Guaranteed, self.slack_for(Execution::Guaranteed), orders);
        }
        if self.guaranteed.is_empty() && !self.opportunistic.is_empty() {
            self.start_line(Execution::Opportunistic, None, orders);
        }
    }

    /// Each start takes its whole request off the slack, but only for this pass.
    fn start_line(&mut self, execution: Execution, mut slack: Option<Load>, orders: &mut Orders<K>) {
        while let Some(next) = self.line(execution).front().copied().filter(|next| self.may_start(next, slack)) {
            self.line(execution).pop_front();
            self.start(next, orders);
            slack = slack.map(|slack| slack - self.load(next.size));
        }
    }

    fn start(&mut self, tenant: Tenant<K>, orders: &mut Orders<K>) {
        self.allocated = self.allocated + self.load(tenant.size);
        self.running.push(Tenant { state: TenantState::Running, ..tenant });
        orders.push((tenant.key, if tenant.state == TenantState::Paused { Order::Resume } else { Order::Start }));
    }

    fn vacate(&mut self, key: K) -> Option<Tenant<K>> {
        let tenant = self.running.remove(self.running.iter().position(|tenant| tenant.key == key)?);
        self.allocated = self.allocated - self.load(tenant.size);
        Some(tenant)
    }

    /// Makes room for every guaranteed container that waits, on behalf of the last to join them.
    fn reclaim_for_line(&mut self, orders: &mut Orders<K>) {
        if let Some(claimant) = self.guaranteed.back() {
            self.reclaim(self.shortfall(), Reason::Claimant(claimant.key), orders);
        }
    }

    fn reclaim(&mut self, short: Load, reason: Reason<K>, orders: &mut Orders<K>) {
        let pauses = self.settings.pauses;
        for (place, reclaim) in self.choose_victims(short, reason) {
            let victim = &mut self.running[place];
            victim.state = if pauses { TenantState::Pausing } else { TenantState::Dying };
            orders.push((victim.key, if pauses { Order::Pause(reclaim) } else { Order::Kill(reclaim) }));
        }
    }
}
