//! Opportunistic containers and the nodes' queues in a random scenario.

use toml::Table;

use super::{Generator, Set};

impl Generator {
    /// The properties for `[hadoop]`.
    pub(super) fn node_queues(&mut self) -> Table {
        let mut table = Table::new();
        if self.opportunistic == 0 {
            return table;
        }
        let (manager, node) = (|key| format!("yarn.resourcemanager.{key}"), |key| format!("yarn.nodemanager.{key}"));
        self.maybe(&mut table, 92, &manager("opportunistic-container-allocation.enabled"), &[true]);
        self.maybe(&mut table, 40, &manager("opportunistic-container-allocation.nodes-used"), &[-1, 0, 1, 2, 2, 3, 4]);
        self.maybe(&mut table, 25, &manager("opportunistic.max.container-allocation.per.am.heartbeat"), &[0, 1, 3, 8]);
        self.maybe(&mut table, 25, &manager("nm-container-queuing.sorting-nodes-interval-ms"), &[400, 1300, 3000]);
        self.maybe(&mut table, 30, &manager("nm-container-queuing.queue-limit-stdev"), &[0.0, 0.5, 2.5]);
        self.maybe(&mut table, 35, &manager("nm-container-queuing.min-queue-length"), &[-1, 0, 1, 2, 3]);
        self.maybe(&mut table, 15, &manager("nm-container-queuing.max-queue-length"), &[-1, 2, 4]);
        self.maybe(&mut table, 92, &node("opportunistic-containers-max-queue-length"), &[-1, 1, 2, 3, 4, 5, 7, 10]);
        self.maybe(&mut table, 50, &node("opportunistic-containers-use-pause-for-preemption"), &[true]);
        self.maybe(&mut table, 25, &node("vmem-check-enabled"), &[false]);
        self.maybe(&mut table, 20, &node("vmem-pmem-ratio"), &[1.0, 2.7, 3.3]);
        let by_resources = self.dice.chance(self.since_3_4(20));
        if by_resources {
            table.set(&node("opportunistic-containers-queue-policy"), "BY_RESOURCES");
        }
        let (key, percent) = (manager("nm-container-queuing.load-comparator"), if by_resources { 90 } else { 30 });
        self.maybe(&mut table, self.since_3_4(percent), &key, &["QUEUE_LENGTH_THEN_RESOURCES"]);
        self.maybe(&mut table, 4, &key, &["QUEUE_WAIT_TIME"]);
        table
    }

    pub(super) fn policy(&mut self) -> Table {
        let mut table = Table::new();
        self.maybe(&mut table, if self.opportunistic == 0 { 0 } else { 70 }, "executor", &["pausing"]);
        table
    }

    pub(super) fn choose_execution(&mut self, tasks: &mut Table) {
        if self.dice.chance(self.opportunistic) && !tasks.contains_key("constraints") {
            tasks.set("execution", "opportunistic");
            self.maybe(tasks, 35, "promote-after", &[0, 1500, 5000, 20_000]);
        }
    }
}
