//! Random positions for the scheduler's `[policy]` switches, as overrides. Hadoop cannot run these.

use headroom_scenario::catalog::positions::{ANY_RULE, DEBATES, Switch};

use crate::dice::Dice;

const RULES: [&str; 3] =
    ["container.age * container.size", "-app.use, -container.age", "min(app.age, 40) / queue.demand"];

fn switches() -> impl Iterator<Item = &'static Switch> {
    DEBATES.iter().flat_map(|debate| debate.switches).filter(|switch| !switch.setting.is_read_at_start())
}

pub fn random(seed: u64) -> Vec<String> {
    let mut dice = Dice::new(!seed);
    let mut overrides = Vec::new();
    for switch in switches() {
        let values: Vec<_> = switch.positions.iter().map(|position| position.value).collect();
        if !values.is_empty() && dice.chance(if values.contains(&"hadoop") { 100 } else { 40 }) {
            let value =
                Some(dice.pick(&values)).filter(|&value| value != ANY_RULE).unwrap_or_else(|| dice.pick(&RULES));
            overrides.push(format!("policy.{}=\"{value}\"", switch.setting.key));
        }
    }
    overrides
}

pub fn all_mends() -> Vec<String> {
    let keys = switches().map(|switch| switch.setting.key).filter(|key| key.starts_with("mend-") || *key == "revoke");
    keys.map(|key| format!("policy.{key}=true")).collect()
}
