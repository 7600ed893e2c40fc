//! The cluster-wide settings of a random scenario.

use toml::Table;

use super::{Generator, Set};

impl Generator {
    pub(super) fn hadoop(&mut self) -> Table {
        let mut table = self.node_queues();
        table.set("yarn.scheduler.minimum-allocation-mb", self.step);
        table.set("yarn.scheduler.maximum-allocation-mb", self.largest.0);
        table.set("yarn.scheduler.maximum-allocation-vcores", self.largest.1);
        self.maybe(&mut table, 8, "yarn.scheduler.minimum-allocation-vcores", &[2]);
        self.maybe(&mut table, 20, "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", &[300, 700, 1500, 3000]);
        if self.has_priorities {
            table.set("yarn.cluster.max-application-priority", self.dice.pick(&[2, 10]));
        }
        table
    }

    pub(super) fn scheduler(&mut self) -> Table {
        let mut table = self.refreshable_scheduler(100);
        let dominant = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
        self.maybe(&mut table, if self.resources.is_empty() { 30 } else { 100 }, "resource-calculator", &[dominant]);
        self.maybe(&mut table, 4, "maximum-applications", &[4, 10, 20]);
        self.maybe(&mut table, 2, "global-queue-max-application", &[2, 3]);
        table
    }

    /// Each key comes with `weight` percent of its usual chance.
    pub(super) fn refreshable_scheduler(&mut self, weight: u32) -> Table {
        let (mut table, odds) = (Table::new(), |percent: u32| percent * weight / 100);
        self.maybe(&mut table, odds(65), "lazy-preemption-enabled", &[true, true, false]);
        self.maybe(&mut table, odds(70), "maximum-am-resource-percent", &[0.05, 0.2, 0.35, 0.5, 0.5, 1.0]);
        self.maybe(&mut table, odds(55), "node-locality-delay", &[-1, 0, 1, 2, 3, 5, 10]);
        self.maybe(&mut table, odds(30), "rack-locality-additional-delay", &[0, 1, 3, 20]);
        self.maybe(&mut table, odds(30), "rack-locality-full-reset", &[false]);
        self.maybe(&mut table, odds(10), "per-node-heartbeat.multiple-assignments-enabled", &[false]);
        // Never -1, with which Hadoop repeats a dropped local proposal for ever.
        self.maybe(&mut table, odds(20), "per-node-heartbeat.maximum-container-assignments", &[1, 2, 3, 10]);
        self.maybe(&mut table, odds(60), "per-node-heartbeat.maximum-offswitch-assignments", &[0, 2, 4, 100]);
        self.maybe(&mut table, odds(self.advanced(20)), "reservations-continue-look-all-nodes", &[false]);
        if self.has_priorities {
            let key = |key: &str| format!("ordering-policy.priority-utilization.underutilized-preemption.{key}");
            self.maybe(&mut table, odds(70), &key("enabled"), &[true]);
            self.maybe(&mut table, odds(90), &key("reserved-container-delay-ms"), &[0, 2000, 10_000]);
            self.maybe(&mut table, odds(50), &key("allow-move-reservation"), &[true]);
        }
        table
    }

    pub(super) fn preemption(&mut self) -> Table {
        let mut table = self.refreshable_preemption(100);
        table.set("enabled", self.dice.chance(85));
        table
    }

    pub(super) fn refreshable_preemption(&mut self, weight: u32) -> Table {
        let (mut table, odds) = (Table::new(), |percent: u32| percent * weight / 100);
        self.maybe(&mut table, odds(50), "monitoring_interval", &[500, 1000, 1700, 2000, 5000]);
        self.maybe(&mut table, odds(70), "max_wait_before_kill", &[0, 1000, 2500, 4000, 8000]);
        self.maybe(&mut table, odds(75), "total_preemption_per_round", &[0.05, 0.25, 0.5, 1.0, 1.0]);
        self.maybe(&mut table, odds(40), "max_ignored_over_capacity", &[0.0, 0.05, 0.3]);
        self.maybe(&mut table, odds(70), "natural_termination_factor", &[0.1, 0.5, 0.75, 1.0, 1.0]);
        self.maybe(&mut table, odds(10), "conservative-drf", &[true]);

        let percent = self.advanced(weight);
        let odds = |usual: u32| usual * percent / 100;
        self.maybe(&mut table, odds(3), "observe_only", &[true]);
        self.maybe(&mut table, odds(35), "select_based_on_reserved_containers", &[true]);
        self.maybe(&mut table, odds(20), "additional_res_balance_based_on_reserved_containers", &[true]);
        if self.dice.chance(odds(30)) {
            let key = |key: &str| format!("preemption-to-balance-queue-after-satisfied.{key}");
            table.set(&key("enabled"), true);
            self.maybe(&mut table, 85, &key("max-wait-before-kill"), &[0, 1000, 5000, 12_000]);
        }
        if self.dice.chance(odds(45)) {
            let key = |key: &str| format!("intra-queue-preemption.{key}");
            table.set(&key("enabled"), true);
            self.maybe(&mut table, 50, &key("minimum-threshold"), &[0.0, 0.2, 0.9]);
            self.maybe(&mut table, 70, &key("max-allowable-limit"), &[0.1, 0.5, 1.0]);
            self.maybe(&mut table, 45, &key("preemption-order-policy"), &["priority_first"]);
            self.maybe(&mut table, 30, &key("conservative-drf"), &[false]);
        }
        table
    }
}
