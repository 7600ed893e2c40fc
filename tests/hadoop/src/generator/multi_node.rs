//! Multi-node placement in a random scenario.

use headroom_scenario::catalog::scheduler::SORTING_BY_USAGE;
use headroom_scheduler::Release;
use toml::{Table, Value};

use super::Set;
use crate::dice::Dice;

const STREAM: u64 = 0x6d75_6c74_696e_6f64;
const POLICY: &str = "multi-node-sorting.policy";

pub(super) fn add(root: &mut Table, release: Release, seed: u64) {
    let mut dice = Dice::new(seed ^ STREAM);
    if !dice.chance(18) {
        return;
    }
    let mut settings = toml::toml! { multi-node-placement-enabled = true };
    let names = dice.pick(&[&["usage"][..], &["usage"], &["default"], &["spare", "usage"]]);
    if dice.chance(97) {
        settings.set(&format!("{POLICY}.names"), names.join(","));
    }
    for name in names {
        settings.set(&format!("{POLICY}.{name}.class"), SORTING_BY_USAGE);
        if dice.chance(70) {
            settings.set(&format!("{POLICY}.{name}.sorting-interval.ms"), dice.pick(&[0, 0, 0, 300, 2500, 7000]));
        }
    }
    if dice.chance(90) {
        settings.set(POLICY, names[0]);
    }
    if release >= Release::V3_4 && dice.chance(40) {
        settings.set("skip-allocate-on-nodes-with-reserved-containers", true);
    }
    root["scheduler"].as_table_mut().expect("it is a table").extend(settings);
    let queues = root["queues"].as_table_mut().expect("it is a table");
    for queue in queues.iter_mut().filter_map(|(_, queue)| Value::as_table_mut(queue)) {
        if queue.contains_key("user-limit-factor") && dice.chance(10) {
            queue.set(POLICY, dice.pick(&[names[0], names[0], ""]));
        }
    }
}
