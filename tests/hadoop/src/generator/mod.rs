//! Random scenarios, small enough to read and crowded enough for the features to meet.

mod admission;
mod amounts;
mod apps;
mod configuration;
mod creation;
mod events;
mod multi_node;
mod node_policy;
mod node_queues;
mod nodes;
mod queues;
mod reshaping;
mod settings;
pub mod switches;

pub use configuration::configuration;
use headroom_scheduler::Release;
pub use node_policy::with_node_policy;
use toml::{Table, Value};

use crate::dice::Dice;

/// The text of the scenario with this seed.
pub fn scenario(seed: u64) -> String {
    scenario_for(Release::default(), seed)
}

/// The same, with the releases taking turns.
pub fn of_any_release(seed: u64) -> String {
    scenario_for(Release::ALL[(seed / 3) as usize % Release::ALL.len()], seed)
}

/// The same for one release, with only what that has.
pub fn scenario_for(release: Release, seed: u64) -> String {
    // Maxima, mappings and templates are drawn by the rules of 3.4, and 3.3 starts with fewer of them.
    let mut drawn = (0..).map(|attempt: u64| draw(release, seed ^ attempt << 48));
    drawn.find(|text| release > Release::V3_3 || crate::load(text).is_ok()).expect("the search is endless")
}

fn draw(release: Release, seed: u64) -> String {
    let mut root = plain_scenario(release, seed);
    for feature in [reshaping::limit_containers, reshaping::reshape, amounts::rewrite, creation::adapt] {
        let mut changed = root.clone();
        feature(seed, &mut changed);
        // A feature may write what Hadoop would not start with. `compare-queues` checks those verdicts.
        if changed != root && crate::load(&toml::to_string(&changed).expect("a table is TOML")).is_ok() {
            root = changed;
        }
    }
    toml::to_string(&root).expect("a table is TOML")
}

/// Its capacities are percentages and weights, and its queues stay.
fn plain_scenario(release: Release, seed: u64) -> Table {
    let mut generator = Generator::new(release, seed);
    let mut root = Table::new();
    root.set("version", 1);
    if release != Release::default() {
        root.set("release", release.name());
    }
    root.set("duration", generator.duration);
    root.set("hadoop", generator.hadoop());
    root.set("policy", generator.policy());
    root.set("scheduler", generator.scheduler());
    root.set("preemption", generator.preemption());
    root.set("nodes", generator.nodes());
    root.set("labels", generator.labels());
    root.set("queues", generator.queues());
    root.set("apps", generator.apps());
    root.set("events", generator.events());
    generator.add_admission(seed, &mut root);
    multi_node::add(&mut root, release, seed);
    root.retain(|_, value| {
        !value.as_table().is_some_and(Table::is_empty) && !value.as_array().is_some_and(Vec::is_empty)
    });
    root
}

/// What the parts of a scenario must agree on.
struct Generator {
    dice: Dice,
    release: Release,
    duration: i64,
    /// The minimum allocation in MB, and the largest container that is valid.
    step: i64,
    largest: (i64, i64),
    /// Whether the scenario goes beyond plain queues and the default selector.
    is_advanced: bool,
    has_priorities: bool,
    labels: Vec<&'static str>,
    resources: &'static [&'static str],
    has_attributes: bool,
    /// The chance that a task group is opportunistic; 0 if nodes have no queues.
    opportunistic: u32,
    hosts: Vec<String>,
    racks: Vec<String>,
    cluster_memory: i64,
    /// Each leaf's path, and the labels that it may use.
    leaves: Vec<(String, Vec<&'static str>)>,
    /// Each parent's path, and its children's names.
    parents: Vec<(String, Vec<String>)>,
    apps: Vec<String>,
}

trait Set {
    fn set(&mut self, key: &str, value: impl Into<Value>);
}

impl Set for Table {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.insert(key.to_owned(), value.into());
    }
}

/// The table under `key`, made if need be.
fn table_in<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    table.entry(key).or_insert_with(|| Table::new().into()).as_table_mut().expect("it is a table")
}

fn add_refresh(scenario: &mut Table, at: i64, set: Table) {
    let events = scenario.entry("events").or_insert_with(|| Value::Array(Vec::new()));
    events.as_array_mut().expect("it is a list").push(toml::toml! { at = at set = set }.into());
}

impl Generator {
    fn new(release: Release, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let is_advanced = dice.chance(60);
        let labels = if is_advanced && dice.chance(40) {
            dice.pick(&[&["x"][..], &["x"], &["x", "y"]]).to_vec()
        } else {
            Vec::new()
        };
        Self {
            duration: dice.between(60..=300) * 1000,
            step: dice.pick(&[1024, 1024, 1024, 512, 700, 2048]),
            largest: (dice.pick(&[8192, 8192, 6000, 16384]), dice.pick(&[4, 4, 8])),
            has_priorities: is_advanced && dice.chance(50),
            resources: if is_advanced && dice.chance(22) {
                dice.pick(&[&["gpu"][..], &["gpu"], &["gpu", "fpga"]])
            } else {
                &[]
            },
            opportunistic: dice.pick(&[0, 0, 0, 0, 25, 50]),
            has_attributes: is_advanced && dice.chance(20),
            release,
            is_advanced,
            labels,
            dice,
            hosts: Vec::new(),
            racks: Vec::new(),
            cluster_memory: 0,
            leaves: Vec::new(),
            parents: Vec::new(),
            apps: Vec::new(),
        }
    }

    /// Sets `key` to one of `choices`, `percent` times in a hundred.
    fn maybe<T: Clone + Into<Value>>(&mut self, table: &mut Table, percent: u32, key: &str, choices: &[T]) {
        if self.dice.chance(percent) {
            table.set(key, self.dice.pick(choices));
        }
    }

    /// `percent` in an advanced scenario, else never.
    fn advanced(&self, percent: u32) -> u32 {
        if self.is_advanced { percent } else { 0 }
    }

    /// `percent` since Hadoop 3.4, else never.
    fn since_3_4(&self, percent: u32) -> u32 {
        if self.release >= Release::V3_4 { percent } else { 0 }
    }

    /// A time in the first `percent` of the run. Half are on a whole second, where many things fall together.
    fn time(&mut self, percent: i64) -> i64 {
        let time = self.dice.between(0..=self.duration * percent / 100);
        if self.dice.chance(50) { time / 1000 * 1000 } else { time }
    }

    fn labels(&mut self) -> Table {
        let exclusive = |dice: &mut Dice| toml::toml! { exclusive = (dice.chance(40)) };
        self.labels.iter().map(|&label| (label.to_owned(), exclusive(&mut self.dice).into())).collect()
    }
}
