//! Rewrites a random scenario's percentages as absolute amounts, or as a mix of all kinds outside legacy mode.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::{Set, table_in};
use crate::dice::Dice;

/// Memory, vcores, and the generator's custom resources.
const RESOURCES: [&str; 4] = ["memory", "vcores", "gpu", "fpga"];
const LEGACY_MODE: &str = "legacy-queue-mode.enabled";

type Amounts = [f64; 4];

pub(super) fn rewrite(seed: u64, scenario: &mut Table) {
    let mut dice = Dice::new(seed ^ 0xAB50_0000_0000);
    let style = dice.between(1..=100);
    let has_modes = scenario.get("release").and_then(Value::as_str) != Some("3.3");
    let (is_rewritten, is_mixed) = (style <= 38, has_modes && (17..=38).contains(&style));
    if has_modes && dice.chance(if is_rewritten { 12 } else { 3 }) {
        let mut change = Table::new();
        table_in(&mut change, "scheduler").set(LEGACY_MODE, is_mixed);
        super::add_refresh(scenario, dice.between(0..=60) * 1000, change);
    }
    if is_mixed {
        table_in(scenario, "scheduler").set(LEGACY_MODE, false);
    }
    if !is_rewritten {
        return;
    }
    let mut writer = Writer { dice, is_mixed, sizes: BTreeMap::new(), ceilings: BTreeMap::new(), spared: None };
    writer.measure_partitions(scenario);
    if writer.dice.chance(12) {
        // Hadoop lets percentages pass that come before an absolute sibling.
        writer.spared = scenario["queues"].get("root.b").map(|_| "root.a");
    }
    writer.rewrite_queues(table_in(scenario, "queues"));
    for event in scenario.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(queues) = event.get_mut("set").and_then(|set| set.get_mut("queues")?.as_table_mut())
            && writer.dice.chance(90)
        {
            writer.rewrite_queues(queues);
        }
    }
}

struct Writer {
    dice: Dice,
    is_mixed: bool,
    /// What each queue is meant to have, and its absolute maximum, by path and label.
    sizes: BTreeMap<(String, String), Amounts>,
    ceilings: BTreeMap<(String, String), Amounts>,
    /// A queue that keeps its percentage, like all below it.
    spared: Option<&'static str>,
}

impl Writer {
    /// The queues together may ask for less than there is, or for more.
    fn measure_partitions(&mut self, scenario: &Table) {
        let (memory, others) = (self.dice.pick(&[0.6, 0.9, 1.0, 1.0, 1.5, 4.0]), self.dice.pick(&[0.5, 1.0, 1.0, 2.0]));
        for group in scenario["nodes"].as_array().into_iter().flatten() {
            let label = group.get("label").and_then(Value::as_str).unwrap_or_default();
            let size = self.sizes.entry(("root".into(), label.into())).or_default();
            for (kind, name) in RESOURCES.into_iter().enumerate() {
                let each = group.get(name).or_else(|| group.get("resources")?.get(name));
                size[kind] += number(each) * number(group.get("count")) * if kind == 0 { memory } else { others };
            }
        }
    }

    fn rewrite_queues(&mut self, queues: &mut Table) {
        let paths: Vec<String> = queues.keys().cloned().collect();
        for (path, queue) in queues.iter_mut() {
            let (Some((parent, _)), Some(queue)) = (path.rsplit_once('.'), queue.as_table_mut()) else { continue };
            if self.spared.is_some_and(|spared| path.starts_with(spared)) {
                continue;
            }
            let is_sibling = |other: &&String| other.rsplit_once('.').is_some_and(|(above, _)| above == parent);
            let even = 1.0 / paths.iter().filter(is_sibling).count() as f64;
            for key in queue.keys().cloned().collect::<Vec<_>>() {
                let label = match key.strip_prefix("accessible-node-labels.") {
                    Some(rest) => rest.strip_suffix(".capacity").filter(|label| !label.contains('.')),
                    None => (key == "capacity").then_some(""),
                };
                if let Some(label) = label {
                    let fraction = if queue[&key].is_str() { even } else { number(queue.get(&key)) / 100.0 };
                    self.rewrite_share(queue, &key, (path, parent, label), fraction);
                }
            }
        }
    }

    fn rewrite_share(
        &mut self,
        queue: &mut Table,
        key: &str,
        (path, parent, label): (&str, &str, &str),
        fraction: f64,
    ) {
        let place = |path: &str| (path.to_owned(), label.to_owned());
        let Some(&above) = self.sizes.get(&place(parent)) else { return };
        let size = above.map(|amount| (amount * fraction).floor());
        self.sizes.insert(place(path), size);
        let capacity = match if self.is_mixed { self.dice.between(1..=100) } else { 1 } {
            ..=25 => self.absolute(size),
            26..=45 => queue[key].clone(),
            46..=52 => self.dice.pick(&[10, 35, 50, 100]).into(),
            53..=67 => self.dice.pick(&["1w", "2w", "0.5w", "7w", "0w"]).into(),
            68..=69 => "[vcores=2]".into(),
            _ => self.mixed(size, fraction * 100.0, &["", "%", "w"]),
        };
        queue.set(key, capacity);

        let (key, ceiling) = (key.replace("capacity", "maximum-capacity"), self.ceilings.get(&place(parent)).copied());
        let room = ceiling.or(self.sizes.get(&place("root")).copied()).unwrap_or(size);
        let reach = self.dice.pick(&[0.0, 0.3, 0.6, 1.0]);
        let most: Amounts = std::array::from_fn(|kind| (size[kind] + (room[kind] - size[kind]) * reach).ceil());
        if self.dice.chance(30) {
            queue.set(&key, self.absolute(most));
            self.ceilings.insert(place(path), most);
        } else if self.is_mixed && self.dice.chance(20) {
            let percent = self.dice.between(30..=100) as f64;
            queue.set(&key, self.mixed(most, percent, &["%", "%", ""]));
        } else {
            self.ceilings.extend(ceiling.map(|ceiling| (place(path), ceiling)));
        }
    }

    fn absolute(&mut self, size: Amounts) -> Value {
        let memory = match self.dice.between(1..=10) {
            1 | 2 if size[0] % 1024.0 == 0.0 => format!("memory={}Gi", size[0] / 1024.0),
            3 => format!("memory={}Mi", size[0]),
            4 => format!("memory-mb={}", size[0]),
            _ => format!("memory={}", size[0]),
        };
        let others = (1..4).filter(|&kind| (kind == 1 || size[kind] > 0.0) && self.dice.chance(94));
        let others: String = others.map(|kind| format!(",{}={}", RESOURCES[kind], size[kind])).collect();
        format!("[{memory}{others}]").into()
    }

    fn mixed(&mut self, size: Amounts, percent: f64, suffixes: &[&str]) -> Value {
        let part = |kind: usize| match self.dice.pick(suffixes) {
            "" => format!("{}={}", RESOURCES[kind], size[kind]),
            "%" => format!("{}={percent:.2}%", RESOURCES[kind]),
            _ => format!("{}={}w", RESOURCES[kind], self.dice.between(1..=4)),
        };
        let parts: Vec<String> = (0..4).filter(|&kind| kind < 2 || size[kind] > 0.0).map(part).collect();
        format!("[{}]", parts.join(", ")).into()
    }
}

pub(super) fn number(value: Option<&Value>) -> f64 {
    value.and_then(|value| value.as_float().or(value.as_integer().map(|whole| whole as f64))).unwrap_or_default()
}
