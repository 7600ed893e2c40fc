//! The events of a random scenario.

use toml::Table;

use super::{Generator, Set};

impl Generator {
    pub(super) fn events(&mut self) -> Vec<Table> {
        let count = self.dice.pick(&[0, 0, 1, 1, 2, 4]);
        (0..count).map(|_| self.event()).collect()
    }

    fn event(&mut self) -> Table {
        let mut event = Table::new();
        event.set("at", self.time(80));
        match self.dice.between(1..=if self.is_advanced { 12 } else { 3 }) {
            ..=3 => event.set("kill-app", self.dice.pick(&self.apps)),
            4 | 5 => event.set("remove-node", self.dice.pick(&self.hosts)),
            6 | 7 => {
                let label = self.labels.first().copied().filter(|_| self.dice.chance(30));
                event.set("add-node", self.node_group(2, label));
                self.hosts.push(format!("n{}", self.hosts.len() + 1));
            }
            _ => event.set("set", self.refresh()),
        }
        event
    }

    fn refresh(&mut self) -> Table {
        let (mut set, mut queues) = (Table::new(), Table::new());
        let mut preemption = self.refreshable_preemption(20);
        self.maybe(&mut preemption, 40, "enabled", &[true, true, false]);
        set.set("preemption", preemption);
        set.set("scheduler", self.refreshable_scheduler(20));
        match self.dice.between(1..=10) {
            ..=4 => {
                let mut settings = self.leaf_settings();
                settings.extend(self.shared_settings());
                self.maybe(&mut settings, 15, "state", &["STOPPED", "RUNNING"]);
                self.maybe(&mut settings, 12, "maximum-allocation-mb", &[4096, 6000]);
                queues.set(&self.dice.pick(&self.leaves).0, settings);
            }
            5..=8 => {
                let (parent, mut children) = self.dice.pick(&self.parents);
                if self.dice.chance(25) {
                    children.push("added".to_owned());
                    queues.set(&parent, toml::toml! { queues = (children.clone()) });
                }
                let capacities = self.percentages(&vec![true; children.len()]);
                // Leaving one out seldom sums to 100, and Hadoop then refuses the refresh.
                for (child, capacity) in children.iter().zip(capacities).skip(usize::from(self.dice.chance(15))) {
                    queues.set(&format!("{parent}.{child}"), toml::toml! { capacity = capacity });
                }
            }
            _ => {}
        }
        set.set("queues", queues);
        set
    }
}
