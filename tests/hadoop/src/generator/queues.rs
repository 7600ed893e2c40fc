//! The queue tree of a random scenario.

use headroom_scheduler::Release;
use toml::{Table, Value};

use super::{Generator, Set};

/// A label that a parent hands down, and whether it has a guarantee of it to divide.
type Grant = (&'static str, bool);

impl Generator {
    pub(super) fn queues(&mut self) -> Table {
        let mut root = Table::new();
        for label in &self.labels {
            root.set(&format!("accessible-node-labels.{label}.capacity"), 100);
        }
        let grants: Vec<Grant> = self.labels.iter().map(|&label| (label, true)).collect();
        let mut queues = Table::new();
        self.add_parent(&mut queues, "root", root, true, &grants);
        queues
    }

    fn add_parent(&mut self, queues: &mut Table, path: &str, mut own: Table, has_guarantee: bool, grants: &[Grant]) {
        if self.has_priorities {
            self.maybe(&mut own, 70, "ordering-policy", &["priority-utilization"]);
        }
        queues.set(path, own);
        let count = self.dice.pick(if path == "root" { &[1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5] } else { &[1, 2, 2, 3] });
        // Now and then two leaves share a short name.
        let stem =
            if self.dice.chance(2) { "" } else { path.rsplit('.').next().filter(|&name| name != "root").unwrap_or("") };
        let names: Vec<String> =
            ["a", "b", "c", "d", "e"][..count].iter().map(|letter| format!("{stem}{letter}")).collect();
        self.parents.push((path.to_owned(), names.clone()));

        let by_weight = has_guarantee && grants.is_empty() && self.dice.chance(self.since_3_4(self.advanced(15)));
        let capacities = self.percentages(&vec![has_guarantee; count]);
        let label_capacities: Vec<Vec<f64>> = (grants.iter())
            .map(|&(_, has_guarantee)| {
                let takers: Vec<bool> =
                    (0..count).map(|child| has_guarantee && (child == 0 || self.dice.chance(65))).collect();
                self.percentages(&takers)
            })
            .collect();

        for (child, name) in names.iter().enumerate() {
            let (mut own, capacity) = (self.shared_settings(), capacities[child]);
            let weight = self.dice.pick(&[1.0, 2.0, 3.0, 0.5, 7.0]);
            own.set("capacity", if by_weight { Value::from(format!("{weight}w")) } else { capacity.into() });
            if self.dice.chance(25) {
                own.set(
                    "maximum-capacity",
                    self.dice.between(if by_weight { 100 } else { capacity.ceil().max(1.0) as i64 }..=100),
                );
            }
            let shares =
                grants.iter().zip(&label_capacities).map(|(&(label, _), capacities)| (label, capacities[child]));
            let grants = self.grant_labels(&mut own, shares.collect());
            let path = format!("{path}.{name}");
            if path.matches('.').count() < 3 && self.dice.chance(22) {
                self.add_parent(queues, &path, own, by_weight || capacity > 0.0, &grants);
            } else {
                own.extend(self.leaf_settings());
                let labels: Vec<_> = grants.iter().map(|&(label, _)| label).collect();
                if !labels.is_empty() {
                    self.maybe(&mut own, 25, "default-node-label-expression", &labels);
                }
                queues.set(&path, own);
                self.leaves.push((path, labels));
            }
        }
    }

    /// Percentages with up to two decimals that sum to 100 over the takers, a few of which get nothing all the same.
    pub(super) fn percentages(&mut self, takers: &[bool]) -> Vec<f64> {
        let unit = self.dice.pick(&[100, 100, 500, 1]);
        let weight = |(child, &takes): (usize, &bool)| match takes && (child == 0 || !self.dice.chance(5)) {
            true => self.dice.pick(&[1, 2, 2, 3, 3, 5, 9]),
            false => 0,
        };
        let weights: Vec<i64> = takers.iter().enumerate().map(weight).collect();
        let total: i64 = weights.iter().sum();
        let mut parts: Vec<i64> = weights.iter().map(|weight| weight * 10_000 / total.max(1) / unit * unit).collect();
        if total > 0 {
            parts[0] += 10_000 - parts.iter().sum::<i64>();
        }
        parts.into_iter().map(|part| part as f64 / 100.0).collect()
    }

    fn grant_labels(&mut self, own: &mut Table, shares: Vec<(&'static str, f64)>) -> Vec<Grant> {
        let mut grants = Vec::new();
        for (label, capacity) in shares {
            if capacity > 0.0 || self.dice.chance(40) {
                let key = |key: &str| format!("accessible-node-labels.{label}.{key}");
                own.set(&key("capacity"), capacity);
                self.maybe(own, 25, &key("maximum-capacity"), &[capacity.max(50.0), capacity.max(80.0)]);
                self.maybe(own, 15, &key("maximum-am-resource-percent"), &[0.3, 1.0]);
                grants.push((label, capacity > 0.0));
            }
        }
        if !self.labels.is_empty() {
            let labels: Vec<_> = grants.iter().map(|&(label, _)| label).collect();
            own.set("accessible-node-labels", if labels.is_empty() { " ".to_owned() } else { labels.join(",") });
        }
        grants
    }

    /// The settings that parents and leaves both have.
    pub(super) fn shared_settings(&mut self) -> Table {
        let mut table = Table::new();
        self.maybe(&mut table, 10, "disable_preemption", &[true, true, false]);
        self.maybe(&mut table, self.advanced(6), "intra-queue-preemption.disable_preemption", &[true]);
        self.maybe(&mut table, 2, "state", &["STOPPED"]);
        if self.has_priorities {
            self.maybe(&mut table, 70, "priority", &[-1, 1, 2, 3]);
        }
        table
    }

    pub(super) fn leaf_settings(&mut self) -> Table {
        let mut table = Table::new();
        let unlimited = if self.release.has_unlimited_users() || self.dice.chance(10) { -1.0 } else { 50.0 };
        self.maybe(
            &mut table,
            92,
            "user-limit-factor",
            &[0.5, 1.4, 2.0, 3.0, 10.0, 10.0, 10.0, 100.0, 100.0, unlimited],
        );
        match self.release {
            Release::V3_3 => self.maybe(&mut table, 45, "minimum-user-limit-percent", &[10, 25, 33, 50]),
            _ => self.maybe(&mut table, 45, "minimum-user-limit-percent", &[10.0, 25.0, 33.3, 50.0]),
        }
        self.maybe(&mut table, 20, "maximum-am-resource-percent", &[0.01, 0.3, 0.6, 1.0]);
        self.maybe(&mut table, 2, "maximum-applications", &[1, 2, 3]);
        if self.dice.chance(40) {
            table.set("ordering-policy", self.dice.pick(&["fair", "fair", "fair", "fifo"]));
            self.maybe(&mut table, self.advanced(35), "ordering-policy.fair.enable-size-based-weight", &[true]);
        }
        table
    }
}
