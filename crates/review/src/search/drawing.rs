//! Random clusters and workloads: small enough to read, and crowded enough for queues to contend.

use std::fmt::Write;

use headroom_scenario::Scenario;
use headroom_scenario::dice::{Dice, Seed};
use headroom_scheduler::QueueId;
use serde::{Deserialize, Serialize};
use toml_edit::Value;

use super::Aim;

/// Each queue's path and percentage.
const TREES: [&[(&str, u32)]; 8] = [
    &[("a", 50), ("b", 50)],
    &[("a", 50), ("b", 50)],
    &[("a", 25), ("b", 75)],
    &[("a", 75), ("b", 25)],
    &[("a", 10), ("b", 90)],
    &[("a", 40), ("b", 30), ("c", 30)],
    &[("a", 20), ("b", 60), ("c", 20)],
    &[("p", 60), ("p.a", 50), ("p.b", 50), ("c", 40)],
];
const NAMES: [&str; 6] = ["etl", "query", "train", "index", "report", "backup"];
const USERS: [&str; 3] = ["ana", "bo", "cy"];
const SIZES_GB: [i64; 9] = [1, 1, 2, 2, 3, 4, 4, 6, 8];
/// After so many attempts, clusters and workloads may be larger.
const EARLY: u32 = 200;

/// What every drawn scenario has in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ground {
    /// The text that the rest is appended to.
    settings: String,
    /// Empty if queues are drawn too.
    leaves: Vec<String>,
    /// Those that the aims are about.
    favourites: Vec<String>,
    /// `None` if they are drawn.
    nodes: Option<Nodes>,
    largest_container_gb: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Nodes {
    count: i64,
    largest_gb: i64,
    total_gb: i64,
}

impl Ground {
    pub fn new(settings: String, scenario: &Scenario, keeps_queues: bool, keeps_nodes: bool, aims: &[Aim]) -> Self {
        let scheduler = scenario.scheduler();
        let leaves_of = |top| {
            let queues = scheduler.subtree(top).into_iter().map(|queue| &scheduler.queues()[queue]);
            queues.filter(|queue| keeps_queues && queue.is_leaf()).map(|queue| queue.path.to_string())
        };
        let wanted: Vec<_> = aims.iter().filter_map(Aim::queue).collect();
        let named = scheduler
            .queues()
            .entries()
            .filter(|(_, it)| wanted.iter().any(|name| *name == *it.path || name == it.name()));
        let nodes = Nodes {
            count: scenario.nodes.len() as i64,
            largest_gb: scenario.nodes.iter().map(|node| node.size.memory >> 10).max().unwrap_or(0),
            total_gb: scheduler.cluster_size().memory >> 10,
        };
        Self {
            settings,
            leaves: leaves_of(QueueId::ROOT).collect(),
            favourites: named.flat_map(|(queue, _)| leaves_of(queue)).collect(),
            nodes: keeps_nodes.then_some(nodes),
            largest_container_gb: scenario.settings.maximum_allocation.memory >> 10,
        }
    }

    pub fn keeps_nodes(&self) -> bool {
        self.nodes.is_some()
    }

    pub fn draws_queues(&self) -> bool {
        self.leaves.is_empty()
    }

    pub fn draw(&self, attempt: u32) -> String {
        let dice = Seed(attempt.into()).of("counterexample").dice();
        let mut pen = Pen { dice, text: self.settings.trim_end().to_owned() + "\n" };
        let is_large = attempt >= EARLY && pen.chance(0.4);
        let nodes = self.nodes.unwrap_or_else(|| pen.nodes(if is_large { 8 } else { 4 }));
        let drawn = self.draws_queues().then(|| pen.queues());
        let leaves = drawn.as_ref().unwrap_or(&self.leaves);
        // However many queues there are, apps must also meet in one.
        let mut chosen: Vec<_> = (0..3).map(|_| pen.pick(leaves)).collect();
        if !self.favourites.is_empty() {
            chosen[1] = pen.pick(&self.favourites);
        }
        let largest_gb = nodes.largest_gb.min(self.largest_container_gb).max(1);
        for (position, name) in NAMES.iter().enumerate().take(pen.between(2, if is_large { 6 } else { 4 }) as usize) {
            let leaf = if position < 2 { chosen[position].clone() } else { pen.pick(&chosen) };
            pen.app(name, &leaf, position == 0, Nodes { largest_gb, ..nodes });
        }
        pen.text
    }
}

struct Pen {
    dice: Dice,
    text: String,
}

impl Pen {
    fn nodes(&mut self, most: i64) -> Nodes {
        let (count, size) = (self.between(1, most), self.pick(&[4, 8, 8, 8, 12, 16]));
        let elsewhere = if count > 1 && self.chance(0.2) { count / 2 } else { 0 };
        for (count, rack) in [(count - elsewhere, None), (elsewhere, Some("r2"))].into_iter().filter(|it| it.0 > 0) {
            self.text += "\n[[nodes]]\n";
            self.set("count", count);
            self.set("memory", format!("{size}GB"));
            rack.into_iter().for_each(|rack| self.set("rack", rack));
        }
        Nodes { count, largest_gb: size, total_gb: count * size }
    }

    /// Returns the leaves.
    fn queues(&mut self) -> Vec<String> {
        let (tree, mut leaves) = (self.pick(&TREES), Vec::new());
        for &(path, percent) in tree {
            _ = writeln!(self.text, "\n[queues.\"root.{path}\"]");
            self.set("capacity", i64::from(percent));
            self.maybe(0.15, "maximum-capacity", &[i64::from(percent), i64::from(percent.midpoint(100))]);
            if !tree.iter().any(|(other, _)| other.starts_with(&format!("{path}."))) {
                self.maybe(0.9, "user-limit-factor", &[10]);
                self.maybe(0.2, "minimum-user-limit-percent", &[25, 50]);
                self.maybe(0.25, "ordering-policy", &["fair"]);
                self.maybe(0.6, "maximum-am-resource-percent", &[0.5]);
                leaves.push(format!("root.{path}"));
            }
        }
        leaves
    }

    /// The first app comes to an empty cluster and wants most of it, so that the others must contend.
    fn app(&mut self, name: &str, leaf: &str, is_first: bool, nodes: Nodes) {
        self.text += "\n[[apps]]\n";
        self.set("name", name);
        self.set("queue", leaf);
        self.maybe(0.5, "user", &USERS);
        self.maybe(if is_first { 0.0 } else { 0.9 }, "submit", &["5s", "10s", "20s", "30s", "1m", "2m"]);
        self.maybe(0.1, "priority", &[1, 2]);
        self.maybe(0.15, "am", &[false]);
        let groups = self.pick(&[1, 1, 1, 2]);
        for group in 0..groups {
            let size = self.pick(&SIZES_GB).min(nodes.largest_gb);
            let percent = if is_first { self.between(60, 200) } else { self.between(5, 100) };
            self.text += "\n[[apps.tasks]]\n";
            self.set("count", (nodes.total_gb * percent / 100 / size / groups).max(1));
            self.set("memory", format!("{size}GB"));
            let durations = if is_first { ["2m", "5m", "10m", "10m"] } else { ["20s", "1m", "2m", "5m"] };
            self.maybe(1.0, "duration", &durations);
            self.maybe(0.15, "vcores", &[2, 4]);
            self.maybe(0.5 * group as f64, "stage", &[2]);
            self.maybe(0.3 * group as f64, "priority", &[2]);
            if self.chance(0.1) {
                let host = format!("n{}", self.between(1, nodes.count.max(1)));
                self.set("hosts", Value::from_iter([host]));
            }
        }
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        _ = writeln!(self.text, "{key} = {}", value.into());
    }

    fn maybe<T: Clone + Into<Value>>(&mut self, chance: f64, key: &str, choices: &[T]) {
        if self.chance(chance) {
            let value = self.pick(choices);
            self.set(key, value);
        }
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.dice.fraction() < chance
    }

    fn between(&mut self, least: i64, most: i64) -> i64 {
        least + (self.dice.fraction() * (most - least + 1) as f64) as i64
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.dice.pick(choices).expect("there is a choice").clone()
    }
}
