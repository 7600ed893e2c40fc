//! The positions of YARN-6706, laid over a random scenario. Hadoop can run none of them.

use toml::{Table, Value};

use super::{Generator, Set};

/// The scenario with this seed, on nodes with other rules, whose tasks use more or less than they ask for.
pub fn with_node_policy(seed: u64) -> String {
    let mut root: Table = super::scenario(seed).parse().expect("a scenario is TOML");
    let mut generator = Generator::new(Default::default(), !seed);
    let policy = table(&mut root, "policy");
    generator.maybe(policy, 50, "node-rules", &["before", "patch"]);
    generator.maybe(policy, 85, "oversubscription", &[true]);
    generator.maybe(policy, 50, "mend-overtaking", &[true]);
    generator.maybe(policy, 50, "sample-interval", &[700, 1000, 5000]);
    generator.maybe(policy, 40, "allocation-threshold", &[0.5, 0.7]);
    generator.maybe(policy, 40, "memory-preemption-threshold", &[0.9, 1.0]);
    generator.maybe(policy, 50, "cpu-preemption-count", &[0, 1, 5]);
    generator.maybe(policy, 30, "oversubscription-ratio", &[0.25, 1.0]);
    generator.maybe(policy, 40, "executor", &["pausing"]);
    let hadoop = table(&mut root, "hadoop");
    generator.maybe(hadoop, 85, "yarn.nodemanager.opportunistic-containers-max-queue-length", &[1, 3, 10]);
    generator.maybe(hadoop, 50, "yarn.nodemanager.elastic-memory-control.enabled", &[true]);
    for app in tables(&mut root, "apps") {
        generator.maybe(app, 60, "oversubscribes", &[true]);
        for tasks in tables(app, "tasks") {
            let memory = ["10%", "40%", "20%, 100% from 9s", "30%, 160% from 12s, 10% from 14500ms"];
            generator.maybe(tasks, 90, "memory-use", &memory);
            generator.maybe(tasks, 90, "cpu-use", &["0%", "20%", "10%, 200% from 6s", "5%, 100% from 4s, 5% from 20s"]);
        }
    }
    toml::to_string(&root).expect("a table is TOML")
}

fn table<'a>(root: &'a mut Table, key: &str) -> &'a mut Table {
    if !root.contains_key(key) {
        root.set(key, Table::new());
    }
    root[key].as_table_mut().expect("it is a table")
}

fn tables<'a>(parent: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_table_mut)
}
