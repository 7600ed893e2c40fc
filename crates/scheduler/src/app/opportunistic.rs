//! Placing opportunistic containers (`CentralizedOpportunisticContainerAllocator`).
//!
//! It happens at an ApplicationMaster's heartbeat, and heeds no queue, limit or label: only how loaded nodes seem.

use super::{Ask, Places, Request};
use crate::settings::Calculator;
use crate::store::Stage;
use crate::{
    AppId, ContainerEvent, Execution, Millis, NodeId, Observer, Proximity, RackId, RequestKey, Resources, Scheduler,
    Slot,
};

/// Opportunistic containers that have yet to be placed.
#[derive(Clone, Debug)]
pub struct Unplaced {
    pub key: RequestKey,
    pub count: u32,
    /// As asked for. Load is reckoned by this, not by the container's rounded size.
    pub size: Resources,
    hosts: Vec<NodeId>,
    /// Those named, then those of the hosts.
    racks: Vec<RackId>,
}

/// One request's turn at one heartbeat.
struct Turn<'a, O> {
    now: Millis,
    app: AppId,
    request: &'a Unplaced,
    left: u32,
    placed: &'a mut Vec<Slot>,
    observer: &'a mut O,
}

impl Scheduler {
    /// Replaces the last such request with its key. Hadoop validates nothing, and cuts down one that is too large.
    pub fn handle_opportunistic_ask(&mut self, app: AppId, ask: &Ask<'_>) {
        let mut racks = ask.racks.to_vec();
        for rack in ask.hosts.iter().map(|&host| self.nodes[host].spec.rack) {
            racks.extend((!racks.contains(&rack)).then_some(rack));
        }
        let (leaf, attempt) = (self.live_app(app).queue, &mut self.live_app_mut(app).attempt);
        if let Err(at) = attempt.search(ask.key) {
            // It keeps the request's containers, and is never offered a node.
            attempt.requests.insert(at, Request::new(ask.key, leaf, Places::new(&[], &[], false), Vec::new()));
        }
        let mut unplaced = self.take_unplaced(app);
        unplaced.retain(|other| other.key != ask.key);
        let request = Unplaced { key: ask.key, count: ask.count, size: ask.size, hosts: ask.hosts.to_vec(), racks };
        unplaced.insert(unplaced.partition_point(|other| other.key < ask.key), request);
        self.keep_unplaced(app, unplaced);
        self.changes += 1;
    }

    /// Places what it can of an app's opportunistic containers, the least urgent first, and appends them to `placed`.
    pub fn handle_placement(&mut self, now: Millis, app: AppId, placed: &mut Vec<Slot>, observer: &mut impl Observer) {
        let largest = self.maximum_container();
        self.live_app_mut(app).attempt.largest_opportunistic.get_or_insert(largest);
        let limit = self.settings.placement.per_master_heartbeat;
        let mut allowance = if limit > 0 { limit as u32 } else { u32::MAX };
        for position in (0..self.live_app(app).attempt.unplaced.len()).rev() {
            let request = &self.live_app(app).attempt.unplaced[position].clone();
            let wanted = request.count.min(allowance);
            let mut turn = Turn { now, app, request, left: wanted, placed, observer };
            self.take_turn(&mut turn);
            allowance -= wanted - turn.left;
        }
        let unplaced = self.take_unplaced(app);
        self.keep_unplaced(app, unplaced);
    }

    pub(super) fn take_unplaced(&mut self, app: AppId) -> Vec<Unplaced> {
        let unplaced = std::mem::take(&mut self.live_app_mut(app).attempt.unplaced);
        self.loads.asking_attempts -= u32::from(!unplaced.is_empty());
        unplaced
    }

    fn keep_unplaced(&mut self, app: AppId, mut unplaced: Vec<Unplaced>) {
        unplaced.retain(|request| request.count > 0);
        self.loads.asking_attempts += u32::from(!unplaced.is_empty());
        self.live_app_mut(app).attempt.unplaced = unplaced;
    }

    /// Fills each host that it names, then each node of its racks, and spreads the rest over the least loaded nodes.
    fn take_turn(&mut self, turn: &mut Turn<'_, impl Observer>) {
        for &host in &turn.request.hosts {
            while self.try_node(turn, host, Proximity::NodeLocal) {}
        }
        for &rack in &turn.request.racks {
            for node in self.nodes.ids() {
                while self.nodes[node].spec.rack == rack && self.try_node(turn, node, Proximity::RackLocal) {}
            }
        }
        let count = self.loads.least_loaded.len() as u64;
        // Hadoop starts each search at a random one of them. Here they take turns.
        while (self.loads.placed..self.loads.placed + count)
            .any(|at| self.try_node(turn, self.loads.least_loaded[(at % count) as usize], Proximity::OffSwitch))
        {
        }
    }

    fn try_node(&mut self, turn: &mut Turn<'_, impl Observer>, node: NodeId, locality: Proximity) -> bool {
        let is_blacklisted = self.live_app(turn.app).attempt.blacklist.hosts.binary_search(&node).is_ok();
        let vacancy = self.check_vacancy(node, turn.request.size, is_blacklisted);
        if turn.left == 0 || !vacancy.passes() {
            return false;
        }
        self.fill_vacancy(node, turn.request.size, vacancy);
        let (key, size, minimum) = (turn.request.key, turn.request.size, self.settings.minimum_allocation);
        let attempt = &mut self.live_app_mut(turn.app).attempt;
        attempt.unplaced.iter_mut().filter(|other| other.key == key).for_each(|other| other.count -= 1);
        // Whatever the scheduler's calculator, so vcores count.
        let size = Calculator::Dominant.container_size(size, minimum, attempt.largest_opportunistic.unwrap_or(size));
        let slot = self.create_opportunistic(turn.now, turn.app, key, size, node);
        turn.left -= 1;
        turn.placed.push(slot);
        self.announce(
            ContainerEvent::Allocate { locality, was_reserved: false, promised: None },
            *self.container(slot),
            turn.observer,
        );
        true
    }

    pub(crate) fn create_opportunistic(
        &mut self,
        now: Millis,
        id: AppId,
        request: RequestKey,
        size: Resources,
        node: NodeId,
    ) -> Slot {
        let mut record = self.new_record(now, id, request, size, node);
        (record.container.execution, record.stage, record.is_announced) =
            (Execution::Opportunistic, Stage::Collected, true);
        let slot = self.containers.insert(record);
        self.live_app_mut(id).attempt.request_mut(request).add_container(record.container.id, slot);
        self.put_on_node(slot);
        slot
    }
}
