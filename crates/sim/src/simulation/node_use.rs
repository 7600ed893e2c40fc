//! What containers really use, and what their nodes do about it.

use headroom_scheduler::{Container, Millis, NodeId, Usage};

use super::Simulation;
use crate::{Observer, Phase};

impl Simulation {
    /// Sets a running container's use by how long it has run. An ApplicationMaster uses all that it has.
    pub(super) fn follow_profile(&mut self, container: &Container) {
        let ran = self.nodes.managers.stay(container.slot).ran(self.now);
        let group = usize::try_from(container.request.group).ok();
        let (usage, next) = match group.map(|group| &self.scenario.apps[container.id.app].tasks[group]) {
            Some(tasks) => {
                let ((memory, memory_until), (cpu, cpu_until)) = (tasks.memory_use.at(ran), tasks.cpu_use.at(ran));
                (Usage::of(container.size, memory, cpu), memory_until.min(cpu_until))
            }
            None => (Usage::of(container.size, 100, 100), Millis::MAX),
        };
        self.nodes.managers.set_usage(container, usage, (next != Millis::MAX).then(|| self.now + next - ran));
    }

    /// Every node samples at the same instants. One on which nothing has changed would only find the same again.
    pub(super) fn sample_nodes(&mut self, observer: &mut impl Observer) {
        let meters = &mut self.nodes.managers.meters;
        if !self.agenda.skips {
            self.scenario.nodes.ids().for_each(|node| meters.want_sample(node));
        }
        let number = meters.sample_interval.map_or(0, |interval| self.now / interval);
        for node in meters.take_awaiting() {
            let (managers, mut orders) = (&mut self.nodes.managers, Vec::new());
            let (usage, queue) = (managers.meters.usage(node).unwrap_or_default(), &mut managers.queues[node]);
            let last = queue.gauge().map(|gauge| gauge.sample);
            queue.handle_sample(number, usage, &mut orders);
            if queue.gauge().map(|gauge| gauge.sample) != last {
                self.nodes.reporting.set(node, true);
            }
            if !orders.is_empty() {
                self.carry_out(node, &mut orders, observer);
            } else if queue.awaits_sample() {
                managers.meters.want_sample(node);
            }
        }
    }

    /// Elastic memory control acts at once, not at a sample. A kill that is not enough puts its node back on the list.
    pub(super) fn relieve_memory(&mut self, observer: &mut impl Observer) {
        while let Some(node) = self.nodes.managers.meters.short_of_memory.pop() {
            let (managers, mut orders) = (&mut self.nodes.managers, Vec::new());
            let mut queues = std::mem::take(&mut managers.queues);
            let running = |slot| Some(managers.stay(slot)).filter(|stay| stay.phase == Phase::Running);
            queues[node].handle_memory_use(&|slot| running(slot).map(|stay| stay.usage.memory), &mut orders);
            managers.queues = queues;
            if !orders.is_empty() {
                self.carry_out(node, &mut orders, observer);
            }
        }
    }

    pub(super) fn hold_second_round(&mut self, node: NodeId, observer: &mut impl Observer) {
        // A lazy kill of the first round is no news to the node yet, so the report is the one that it came with.
        if let Some(report) = self.nodes.managers.use_report(node) {
            self.with_relay(observer, |scheduler, relay| scheduler.handle_second_round(relay.now, node, report, relay));
        }
    }
}
