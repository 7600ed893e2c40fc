//! Automatic queue creation of both kinds, with templates and the monitors that tend the queues.

use headroom_scheduler::Release;
use toml::{Table, Value};

use super::admission::tables;
use super::{Generator, Set, table_in};
use crate::dice::Dice;

const LEGACY: &str = "auto-create-child-queue.";
const FLEXIBLE: &str = "auto-queue-creation-v2.";
const LEGACY_TEMPLATE: &str = "leaf-queue-template.";
const PREEMPTION: &str =
    "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy";
const HOUSEKEEPERS: [&str; 2] = [
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueManagementDynamicEditPolicy",
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy",
];

fn with_prefix(prefix: &str, settings: Table) -> impl Iterator<Item = (String, Value)> {
    settings.into_iter().map(move |(key, value)| (format!("{prefix}{key}"), value))
}

impl Generator {
    /// Makes parents of a leaf or two, and returns the paths under which queues can now be created.
    pub(super) fn add_creation(&mut self, root: &mut Table) -> Vec<String> {
        let (count, mut creators) = (self.dice.between(1..=2).min(self.leaves.len() as i64 - 1), Vec::new());
        for (path, labels) in self.dice.some(count, &self.leaves) {
            self.leaves.retain(|(leaf, _)| *leaf != path);
            let queue = table_in(table_in(root, "queues"), &path);
            queue.retain(|key, _| !key.starts_with("ordering-policy"));
            let is_legacy = self.dice.chance(50) || self.release == Release::V3_3;
            match is_legacy {
                true => self.manage(queue, &labels),
                false => self.make_flexible(queue, &labels),
            }
            self.send_apps(root, &path, is_legacy);
            if self.dice.chance(25) {
                let (prefix, mut set) =
                    (if is_legacy { LEGACY_TEMPLATE } else { "auto-queue-creation-v2.template." }, Table::new());
                let template = self.template(if is_legacy { &[20.0, 50.0] } else { &[] });
                table_in(table_in(&mut set, "queues"), &path).extend(with_prefix(prefix, template));
                self.add_refresh(root, set);
            }
            if !is_legacy && self.dice.chance(40) {
                self.add_settings_by_path(table_in(root, "scheduler"), &path);
            }
            creators.push(path);
        }
        let (parent, _) = self.dice.pick(&self.parents);
        if self.dice.chance(self.since_3_4(30)) && !creators.iter().any(|path| path.starts_with(&parent)) {
            self.open_up(root, &parent);
            creators.push(parent);
        }
        self.add_housekeepers(root);
        creators
    }

    /// A legacy template has one of `percentages`, and a flexible one perhaps a weight.
    fn template(&mut self, percentages: &[f64]) -> Table {
        let mut template = self.leaf_settings();
        template.retain(|_, _| self.dice.chance(70));
        template.extend(self.shared_settings());
        match percentages {
            [] => self.maybe(&mut template, 60, "capacity", &["1w", "2w", "0.5w", "5w"]),
            _ => self.maybe(&mut template, 97, "capacity", percentages),
        }
        self.maybe(&mut template, 25, "maximum-capacity", &[60, 80, 100]);
        self.maybe(&mut template, 10, "max-parallel-apps", &[1, 2]);
        self.maybe(&mut template, 10, "maximum-application-lifetime", &[20, 50]);
        self.maybe(&mut template, 8, "user-settings.u1.weight", &[0.5]);
        self.maybe(&mut template, 5, "maximum-allocation-mb", &[4096]);
        if self.dice.chance(50) {
            template.set("acl_submit_applications", self.acl());
        }
        template
    }

    fn label_template<T: Clone + Into<Value>>(&mut self, template: &mut Table, labels: &[&str], capacities: &[T]) {
        for label in labels {
            self.maybe(template, 70, &format!("accessible-node-labels.{label}.capacity"), capacities);
        }
        if !labels.is_empty() {
            self.maybe(template, 25, "default-node-label-expression", labels);
        }
    }

    fn manage(&mut self, queue: &mut Table, labels: &[&str]) {
        let percentages = [0.0, 10.0, 25.0, 33.4, 40.0, 50.0, 50.0, 60.0, 100.0];
        let mut template = self.template(&percentages);
        self.label_template(&mut template, labels, &percentages);
        queue.set(&format!("{LEGACY}enabled"), true);
        self.maybe(queue, 10, &format!("{LEGACY}max-queues"), &[1, 2, 3]);
        self.maybe(queue, 15, &format!("{LEGACY}fail-on-exceeding-parent-capacity"), &[true]);
        // Without this, every round of preemption fails until the first leaf is there.
        self.maybe(queue, 15, "disable_preemption", &[true]);
        queue.extend(with_prefix(LEGACY_TEMPLATE, template));
    }

    fn make_flexible(&mut self, queue: &mut Table, labels: &[&str]) {
        let mut own = Table::new();
        own.set("enabled", true);
        self.maybe(&mut own, 10, "max-queues", &[1, 2, 3]);
        self.maybe(&mut own, 25, "maximum-queue-depth", &[1, 3]);
        let mut shared = self.template(&[]);
        shared.retain(|key, _| !key.starts_with("ordering-policy"));
        self.label_template(&mut shared, labels, &["1w", "3w"]);
        self.maybe(&mut shared, 10, "auto-queue-creation-v2.queue-auto-removal.enable", &[false]);
        own.extend(with_prefix("template.", shared));
        if self.dice.chance(50) {
            own.extend(with_prefix("leaf-template.", self.template(&[])));
        }
        self.maybe(&mut own, 30, "parent-template.capacity", &["3w", "0.5w"]);
        self.maybe(&mut own, 20, "parent-template.acl_submit_applications", &["*", "u1,u2"]);
        self.maybe(&mut own, 10, "parent-template.max-parallel-apps", &[1, 2]);
        queue.extend(with_prefix(FLEXIBLE, own));
    }

    /// Templates under wildcards, and settings for one queue that does not exist yet.
    fn add_settings_by_path(&mut self, scheduler: &mut Table, path: &str) {
        let (above, _) = path.rsplit_once('.').expect("it is not root");
        let pattern =
            self.dice.pick(&[format!("{path}.*"), format!("{path}.*"), format!("{above}.*"), format!("{path}.g1")]);
        scheduler.extend(with_prefix(&format!("{pattern}.{FLEXIBLE}leaf-template."), self.template(&[])));
        if self.dice.chance(50) {
            scheduler.extend(with_prefix(&format!("{path}.u1."), self.template(&[])));
        }
    }

    /// Lets a parent with children of its own create more. In legacy mode, that works only if they have weights.
    fn open_up(&mut self, root: &mut Table, parent: &str) {
        let is_child = |path: &str| path.rsplit_once('.').is_some_and(|(above, _)| above == parent);
        let has_weights = self.labels.is_empty() && self.dice.chance(85);
        for (_, child) in table_in(root, "queues").iter_mut().filter(|(path, _)| is_child(path) && has_weights) {
            let child = child.as_table_mut().expect("a queue is a table");
            child.set("capacity", self.dice.pick(&["1w", "2w"]));
        }
        table_in(table_in(root, "queues"), parent).set(&format!("{FLEXIBLE}enabled"), true);
        self.send_apps(root, parent, false);
    }

    /// The apps of a former leaf, and a few more, name a queue under it or leave that to the mappings.
    fn send_apps(&mut self, root: &mut Table, parent: &str, is_legacy: bool) {
        for app in tables(root, "apps") {
            let was_sent = app["queue"].as_str().is_some_and(|queue| parent.ends_with(queue));
            if was_sent || self.dice.chance(30) {
                let name = self.dice.pick(&["u1", "u1", "u2", "u3", "a", "g1.u1", "g1.u2", "g2.u1", "g1", "g1.x.y"]);
                let is_mapped = self.dice.chance(if is_legacy { 92 } else { 25 });
                app.set("queue", if is_mapped { "default".to_owned() } else { format!("{parent}.{name}") });
            }
        }
    }

    fn add_housekeepers(&mut self, root: &mut Table) {
        if self.dice.chance(75) {
            let known = if self.release == Release::V3_3 { 1 } else { 2 };
            let policies =
                [PREEMPTION].into_iter().chain(HOUSEKEEPERS.into_iter().take(known)).filter(|_| self.dice.chance(88));
            let policies = policies.collect::<Vec<_>>().join(", ");
            let hadoop = table_in(root, "hadoop");
            hadoop.set("yarn.resourcemanager.scheduler.monitor.policies", policies);
            self.maybe(
                hadoop,
                40,
                "yarn.resourcemanager.monitor.capacity.queue-management.monitoring-interval",
                &[400, 1000, 7000],
            );
            if self.release >= Release::V3_4 {
                table_in(root, "scheduler")
                    .set(&format!("{FLEXIBLE}queue-expiration-time"), self.dice.pick(&[1, 3, 5, 15]));
            }
            // Queues must empty for the monitors to have work.
            for tasks in tables(root, "apps").filter(|_| self.dice.chance(50)).flat_map(|app| tables(app, "tasks")) {
                tasks.set("duration", 2000);
                tasks.set("count", 2);
            }
        }
    }
}

/// The last word on a scenario that creates queues, once its other queues' capacities are rewritten.
pub(super) fn adapt(seed: u64, scenario: &mut Table) {
    let mut dice = Dice::new(seed ^ 0xC4EA_0000_0000);
    for queue in table_in(scenario, "queues").iter_mut().filter_map(|(_, queue)| queue.as_table_mut()) {
        for key in queue.keys().filter(|key| key.ends_with("capacity")).cloned().collect::<Vec<_>>() {
            let of_parent = key.strip_prefix(LEGACY_TEMPLATE).filter(|key| !key.ends_with("maximum-capacity"));
            if let Some(amounts) = of_parent.and_then(|key| share_of(queue.get(key)?.as_str()?, dice.pick(&[2, 3, 4])))
            {
                queue.set(&key, amounts);
            }
        }
    }
}

/// One of so many parts of a capacity, if that is plain absolute amounts.
fn share_of(capacity: &str, parts: i64) -> Option<String> {
    let part = |entry: &str| {
        let (name, amount) = entry.split_once('=')?;
        Some(format!("{name}={}", amount.parse::<i64>().ok()? / parts))
    };
    let entries: Option<Vec<_>> = capacity.strip_prefix('[')?.strip_suffix(']')?.split(',').map(part).collect();
    Some(format!("[{}]", entries?.join(",")))
}
