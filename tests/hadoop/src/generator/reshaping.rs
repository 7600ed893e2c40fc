//! Gives a random scenario's queues a largest container of their own, and refreshes that remove or convert a queue.

use toml::{Table, Value};

use super::amounts::number;
use super::{Set, add_refresh, table_in};
use crate::dice::Dice;

pub(super) fn limit_containers(seed: u64, scenario: &mut Table) {
    let mut dice = Dice::new(seed ^ 0xA110_0000_0000);
    if !dice.chance(18) {
        return;
    }
    let of_cluster = |key| number(scenario["hadoop"].get(format!("yarn.scheduler.maximum-allocation-{key}"))) as i64;
    let (memory, vcores) = (of_cluster("mb"), of_cluster("vcores"));
    let paths = paths(scenario);
    for path in &paths {
        let (memory, vcores) = (memory * dice.pick(&[30, 50, 65, 90, 100]) / 100, vcores - dice.between(0..=2));
        let queue = table_in(table_in(scenario, "queues"), path);
        match dice.between(1..=10) {
            ..=3 => queue.set("maximum-allocation-mb", memory),
            4 => queue.set("maximum-allocation-vcores", vcores),
            5 => queue.set("maximum-allocation", format!("memory-mb={memory},vcores={vcores}")),
            6 => queue.set("maximum-allocation", format!("vcores={vcores}, memory={}G", memory / 1024)),
            _ => {}
        }
    }
    if dice.chance(40) {
        let memory = memory * dice.pick(&[40, 80, 100, 100, 101]) / 100;
        let change = of_queues([(dice.pick(&paths), toml::toml! { maximum-allocation-mb = memory })]);
        add_refresh(scenario, dice.between(0..=60_000), change);
    }
}

/// One queue is stopped, more often than not, and later removed or converted. Its apps may still be running then.
pub(super) fn reshape(seed: u64, scenario: &mut Table) {
    let mut dice = Dice::new(seed ^ 0x5A9E_0000_0000);
    if !dice.chance(14) {
        return;
    }
    let (paths, duration) = (paths(scenario), number(scenario.get("duration")) as i64);
    let path = dice.pick(&paths[1..]);
    let (parent, name) = path.rsplit_once('.').expect("it is not root");
    let below = |top: &str| -> Vec<String> {
        paths.iter().filter(|path| path.starts_with(&format!("{top}."))).cloned().collect()
    };
    let stopped = match dice.between(1..=10) {
        1 => Vec::new(),
        2 if parent != "root" => vec![parent.to_owned()],
        ..=5 => vec![path.clone()],
        _ => [vec![path.clone()], below(&path)].concat(),
    };
    let stop = duration * dice.between(0..=50) / 100;
    let at = stop + duration * dice.between(0..=40) / 100;
    add_refresh(scenario, stop, of_queues(stopped.into_iter().map(|path| (path, toml::toml! { state = "STOPPED" }))));

    let is_capacity = |key: &&String| *key == "capacity" || key.ends_with(".capacity");
    let queues = &scenario["queues"];
    let own = queues[&path].as_table().expect("a queue is a table");
    let siblings: Vec<String> = below(parent)
        .iter()
        .map(|it| it[parent.len() + 1..].to_owned())
        .filter(|it| !it.contains('.') && it != name)
        .collect();
    let mut changed = Table::new();
    if dice.chance(75) {
        changed.set("state", "RUNNING");
    }
    let (changes, newcomer) = if !siblings.is_empty() && dice.chance(50) {
        let heir = format!("{parent}.{}", siblings[0]);
        let inherited = own.keys().filter(is_capacity).filter(|&key| !own[key].is_str());
        let sum = |key: &String| (key.clone(), Value::from(number(own.get(key)) + number(queues[&heir].get(key))));
        let shares = inherited.map(sum).collect();
        (vec![(parent.to_owned(), toml::toml! { queues = siblings }), (heir, shares)], path.clone())
    } else if below(&path).is_empty() {
        changed.set("queues", "new");
        let whole = |key: &String| (key.clone(), Value::from(if own[key].as_float() == Some(0.0) { 0 } else { 100 }));
        let mut child: Table = own.keys().filter(is_capacity).map(whole).collect();
        child.set("user-limit-factor", 3);
        (vec![(path.clone(), changed), (format!("{path}.new"), child)], format!("{path}.new"))
    } else {
        changed.set("queues", "");
        (vec![(path.clone(), changed)], path.clone())
    };
    add_refresh(scenario, at, of_queues(changes));
    let (submit, count) = (at + dice.between(0..=10_000), dice.between(1..=20));
    let app = toml::toml! { name = "newcomer" queue = newcomer submit = submit tasks = [{ count = count, duration = 20000 }] };
    scenario["apps"].as_array_mut().expect("there are apps").push(app.into());
}

/// Root first.
fn paths(scenario: &Table) -> Vec<String> {
    scenario["queues"].as_table().expect("there are queues").keys().cloned().collect()
}

fn of_queues(changes: impl IntoIterator<Item = (String, Table)>) -> Table {
    let mut set = Table::new();
    set.set("queues", changes.into_iter().map(|(path, queue)| (path, queue.into())).collect::<Table>());
    set
}
