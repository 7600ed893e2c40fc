//! What happens on nodes that have queues. Starting, killing and pausing take no time.

use std::collections::VecDeque;

use headroom_scenario::Executor;
use headroom_scheduler::node_queue::{Admission, NodeQueue, Order, Orders};
use headroom_scheduler::{
    Container, ContainerEvent, Decision, Eviction, Millis, NodeEvent, NodeId, Observer as _, Reason, Refusal, Slot,
};

use super::Simulation;
use crate::node_managers::End;
use crate::{Observer, Phase};

impl Simulation {
    /// Sends a collected container to its node. Its task's clock runs only while it does.
    pub(super) fn send_to_node(&mut self, slot: Slot, ends_at: Option<Millis>, observer: &mut impl Observer) {
        let (now, container) = (self.now, *self.scheduler.container(slot));
        self.nodes.start(container.node, slot, None);
        self.nodes.managers.set_end(&container, ends_at.map_or(End::Unknown, |at| End::After(at - now)));
        self.tell_node(container.node, observer, &|queue, orders| {
            queue.handle_arrival(slot, container.size, container.execution, orders);
            // That it waits is the reason for any victims, so it is told first.
            let is_victim = |(_, order): &(Slot, Order<Slot>)| matches!(order, Order::Kill(_) | Order::Pause(_));
            if let Some(first) = orders.iter().position(is_victim) {
                orders[first..].rotate_right(1);
            }
        });
    }

    pub(super) fn promote_on_node(&mut self, slot: Slot, observer: &mut impl Observer) {
        self.nodes.managers.send_to_back(slot);
        self.tell_node(self.scheduler.container(slot).node, observer, &|queue, orders| {
            queue.handle_promotion(slot, orders)
        });
    }

    /// Takes what the ResourceManager has ended off the nodes; those that wait go first, so that none of them starts.
    pub(super) fn flush_ended(&mut self, observer: &mut impl Observer) {
        let ended = std::mem::take(&mut self.nodes.managers.ended);
        for waiting in [true, false] {
            for &(node, slot, _) in ended.iter().filter(|&&(.., waits)| waits == waiting) {
                self.tell_node(node, observer, &|queue, orders| queue.handle_exit(slot, orders));
            }
        }
    }

    /// Ends the tasks that are done on a node, in the order of their arrival, and then acts on its other timers.
    pub(super) fn run_timers(&mut self, node: NodeId, observer: &mut impl Observer) {
        let now = self.now;
        let is_due = |at: Option<Millis>| at.is_some_and(|at| at <= now);
        loop {
            let managers = &self.nodes.managers;
            let Some(slot) = self.nodes.slots(node).find(|&slot| is_due(managers.stay(slot).ends_at())) else { break };
            self.enter(&self.scheduler.container(slot).clone(), Phase::Done);
            self.tell_node(node, observer, &|queue, orders| queue.handle_exit(slot, orders));
        }
        let managers = &self.nodes.managers;
        let has_timer =
            |&slot: &Slot| is_due(managers.stay(slot).reminder) || is_due(managers.stay(slot).usage_changes_at);
        for slot in self.nodes.slots(node).filter(has_timer).collect::<Vec<_>>() {
            if is_due(self.nodes.managers.stay(slot).usage_changes_at) {
                self.follow_profile(&self.scheduler.container(slot).clone());
            }
            let (stay, container) = (self.nodes.managers.stay(slot), self.scheduler.container(slot));
            if stay.is_on_node() && is_due(stay.reminder) {
                self.nodes.managers.set_reminder(container, None);
                self.nodes.managers.changes += 1;
                match container.is_master {
                    true => self.agenda.masters.start(now, container.id.app),
                    false => self.workload.masters[container.id.app].want_promotion(slot),
                }
            }
        }
    }

    /// The limit that a heartbeat brings back.
    pub(super) fn shed(&mut self, node: NodeId, observer: &mut impl Observer) {
        if let Some(limit) = self.exceeded_limit(node) {
            self.tell_node(node, observer, &|queue, orders| queue.handle_limit(limit, orders));
        }
    }

    fn exceeded_limit(&self, node: NodeId) -> Option<u32> {
        self.scheduler.line_limit().filter(|&limit| self.nodes.managers.queues[node].beyond(limit).next().is_some())
    }

    /// Ranks the nodes as the ResourceManager does at `time`, before any of that millisecond's heartbeats.
    pub(super) fn rank_nodes(&mut self, time: Millis) {
        let (heartbeats, limit) = (&self.agenda.heartbeats, self.scheduler.line_limit());
        self.scheduler.handle_ranking(&|node| time + heartbeats.interval - heartbeats.next_of(node, time));
        self.agenda.ranked_at = time;
        if self.scheduler.line_limit() != limit {
            for node in self.scenario.nodes.ids() {
                if self.exceeded_limit(node).is_some() {
                    self.nodes.reporting.set(node, true);
                }
            }
        }
    }

    fn tell_node(
        &mut self,
        node: NodeId,
        observer: &mut impl Observer,
        input: &dyn Fn(&mut NodeQueue<Slot>, &mut Orders<Slot>),
    ) {
        let mut orders = std::mem::take(&mut self.orders);
        input(&mut self.nodes.managers.queues[node], &mut orders);
        self.carry_out(node, &mut orders, observer);
        self.orders = orders;
    }

    /// Carries out a node's orders, and gives its queue the news of each victim that has died or paused in consequence.
    pub(super) fn carry_out(&mut self, node: NodeId, orders: &mut Orders<Slot>, observer: &mut impl Observer) {
        let mut victims = VecDeque::new();
        self.nodes.managers.meters.want_sample(node);
        self.nodes.managers.changes += 1;
        self.nodes.reporting.set(node, true);
        loop {
            for (slot, order) in orders.drain(..) {
                let (container, (event, phase)) = (*self.scheduler.container(slot), self.outcome(slot, order));
                if phase != Phase::Running
                    && matches!(order, Order::Kill(_) | Order::Pause(_) | Order::KillForMemory(_))
                {
                    victims.push_back((slot, phase));
                }
                self.enter(&container, phase);
                let decision = Decision::Container(ContainerEvent::Node(event), container);
                self.with_relay(observer, |scheduler, relay| relay.decided(scheduler, decision));
            }
            match victims.pop_front() {
                Some((slot, Phase::Paused)) => self.nodes.managers.queues[node].handle_pause(slot, orders),
                Some((slot, _)) => self.nodes.managers.queues[node].handle_exit(slot, orders),
                None => return,
            }
        }
    }

    /// What the node's executor makes of an order.
    fn outcome(&self, slot: Slot, order: Order<Slot>) -> (NodeEvent, Phase) {
        let id = |slot| self.scheduler.container(slot).id;
        let evict = |eviction| (NodeEvent::Evict(eviction), Phase::TurnedOut);
        match order {
            Order::Start => (NodeEvent::Start, Phase::Running),
            Order::Resume => (NodeEvent::Resume, Phase::Running),
            Order::Enqueue => (NodeEvent::Enqueue, Phase::Waiting),
            Order::Refuse(Admission::ByLength { limit, .. }) => {
                (NodeEvent::Refuse(Refusal::LineFull { places: limit }), Phase::TurnedOut)
            }
            Order::Refuse(Admission::ByResources(_)) => (NodeEvent::Refuse(Refusal::NoRoom), Phase::TurnedOut),
            Order::Shed { limit } => evict(Eviction::Shed { limit }),
            Order::KillForMemory(shortage) => evict(Eviction::OutOfMemory(shortage)),
            Order::Pause(reclaim) if self.scenario.policy.executor == Executor::Pausing => {
                let is_ignored = self.nodes.managers.stay(slot).has_paused;
                let reason = match reclaim.reason {
                    Reason::Claimant(claimant) => Reason::Claimant(id(claimant)),
                    Reason::Overuse(overuse) => Reason::Overuse(overuse),
                };
                (NodeEvent::Pause { reason, is_ignored }, if is_ignored { Phase::Running } else { Phase::Paused })
            }
            Order::Kill(reclaim) | Order::Pause(reclaim) => evict(match (reclaim.reason, order) {
                (Reason::Overuse(overuse), _) => Eviction::Overuse(overuse),
                (Reason::Claimant(claimant), Order::Pause(_)) => Eviction::CannotPause(id(claimant)),
                (Reason::Claimant(claimant), _) => Eviction::MakeRoom(id(claimant)),
            }),
        }
    }

    fn enter(&mut self, container: &Container, phase: Phase) {
        let before = self.nodes.managers.stay(container.slot).phase;
        self.nodes.managers.enter(self.now, container, phase);
        match phase {
            Phase::Done | Phase::TurnedOut => self.nodes.retime(container.node, container.slot, 0),
            Phase::Running if container.is_master && before == Phase::Waiting => {
                self.nodes.managers.set_reminder(container, Some(self.now + 1));
            }
            _ => {}
        }
        if phase == Phase::Running && self.nodes.managers.meters.are_on() {
            self.follow_profile(container);
        }
        self.workload.note_phase(container, &self.scenario);
    }
}
