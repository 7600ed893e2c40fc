//! Random `capacity-scheduler.xml` files: the settings of a random scenario, with the slips that people make.

use toml::{Table, Value};

use super::{Set, amounts, reshaping};
use crate::dice::Dice;

const PREFIX: &str = "yarn.scheduler.capacity.";

#[rustfmt::skip]
const CAPACITIES: &[&str] = &[
    "0", "100", "100.01", "-1", "-5", "50%", "half", "33,3", "1e1", " 50 ", "50f", "\n  100\n", "2w", "2W", "2 w", "0w",
    "-1w", "-2w", "10001w", "w", "[memory=4096,vcores=2]", "[memory=4Gi]", "[memory=4GB,vcores=1]", "[memory=100G]",
    "[memory=1.5Gi,vcores=1]", "[memory= 4096]", "[memory=4096 ,vcores=1]", " [memory=4096,vcores=1]", "[memory=0]",
    "[memory=4096, vcores=2]", "[memory=4096;vcores=2]", "[memory=50%,vcores=2w]", "[memory=1w,vcores=1w]", "[vcores=4]",
    "[memory=1.5Gi,vcores=10%]", "[memory=lots]", "[memory=4G2]", "[]", "[memory]", "[memory=]", "memory=4096",
    "[memory=4096,gpu=1]", "[memory-mb=8192,vcores=4]", "[memory=1Ti,vcores=900]", "[memory=200Gi,vcores=1]",
    "[memory=1024,vcores=150]", "[Memory=4096,vcores=2]", "[memory=150%,vcores=100%]",
];
const NUMBERS: &[&str] = &["0", "1", "2", "0.5", "25", "150", "1.5f", " 3 ", "many", "10%", "0,5"];
const WHOLE_NUMBERS: &[&str] = &["0", "1", "-1", "4", "2048", "100000", "0x10", " 3 ", "1.0", "4g", "many"];
const FLAGS: &[&str] = &["true", "false", "TRUE", " false ", "yes"];

#[rustfmt::skip]
const OF_A_QUEUE: &[(&str, &[&str])] = &[
    ("capacity", CAPACITIES), ("capacity", CAPACITIES), ("capacity", CAPACITIES), ("capacity", CAPACITIES),
    ("maximum-capacity", CAPACITIES), ("maximum-capacity", CAPACITIES), ("maximum-capacity", CAPACITIES),
    ("accessible-node-labels.x.capacity", CAPACITIES), ("accessible-node-labels.x.maximum-capacity", CAPACITIES),
    ("accessible-node-labels.x.maximum-am-resource-percent", NUMBERS), ("accessible-node-labels.capacity", NUMBERS),
    ("accessible-node-labels", &["*", "x", "x, y", "*,x", " ", "z"]),
    ("default-node-label-expression", &["x", "z", " ", "x && y"]),
    ("queues", &["extra", "a", "a,b", " a , b ,", ","]),
    ("state", &["STOPPED", "RUNNING", "stopped", "DRAINING", " RUNNING", "off"]),
    ("ordering-policy", &["fifo", "fair", " fair ", "FAIR", "utilization", "priority-utilization", "drf", "fifo-for-pending-apps"]),
    ("maximum-allocation", &[
        "memory-mb=4096,vcores=2", "memory=4G,vcores=2", "memory=4096", "memory=4Gi,vcores=1", "memory-mb=64G,vcores=1",
        "memory-mb=1024, vcores=64", "[memory=4096,vcores=2]", "memory-mb=2048 m", "gpu=1", "memory-mb = 2048", "4096",
    ]),
    ("maximum-allocation-mb", WHOLE_NUMBERS), ("maximum-allocation-vcores", WHOLE_NUMBERS), ("priority", WHOLE_NUMBERS),
    ("maximum-applications", WHOLE_NUMBERS), ("default-application-priority", WHOLE_NUMBERS),
    ("user-limit-factor", NUMBERS), ("minimum-user-limit-percent", NUMBERS), ("maximum-am-resource-percent", NUMBERS),
    ("allow-zero-capacity-sum", FLAGS), ("disable_preemption", FLAGS), ("capacty", NUMBERS), ("ghost.capacity", CAPACITIES),
    ("ghost.accessible-node-labels.z.capacity", NUMBERS), ("max-parallel-apps", WHOLE_NUMBERS),
    ("maximum-application-lifetime", WHOLE_NUMBERS), ("default-application-lifetime", WHOLE_NUMBERS),
    ("user-settings.u1.weight", NUMBERS), ("acl_submit_applications", &["*", " ", "u1,u2 g1", "u1 g1 g2"]),
    ("acl_application_max_priority", &["*", "[user=u1 max_priority=2]", "[user=u1 max_priority=high]", "user=u1"]),
    ("auto-create-child-queue.enabled", FLAGS), ("auto-queue-creation-v2.enabled", FLAGS),
    ("leaf-queue-template.capacity", CAPACITIES), ("auto-queue-creation-v2.template.capacity", CAPACITIES),
];

#[rustfmt::skip]
const OF_THE_SCHEDULER: &[(&str, &[&str])] = &[
    ("legacy-queue-mode.enabled", FLAGS), ("legacy-queue-mode.enabled", FLAGS), ("maximum-applications", WHOLE_NUMBERS),
    ("node-locality-delay", WHOLE_NUMBERS), ("maximum-am-resource-percent", NUMBERS), ("user-limit-factor", NUMBERS),
    ("queue-mappings", &[
        "u:u1:a", "u:%user:%user", "g:g1:root.a,u:u2:b", "u:u1:nowhere", "u:u1", "x:u1:a", "u:%user:a.%user", "u:u1:root",
        "u:%user:%primary_group.%user", "u:u1:a b", "u::a", "u:u1:root.a.%user,",
    ]),
    ("mapping-rule-format", &["json", "legacy", "JSON", "yaml"]), ("max-parallel-apps", WHOLE_NUMBERS),
    ("resource-calculator", &["org.apache.hadoop.yarn.util.resource.DominantResourceCalculator", "DominantResourceCalculator"]),
];

/// The text of the file with this seed. Hadoop refuses about two in five.
pub fn configuration(seed: u64) -> String {
    let mut scenario = super::plain_scenario(Default::default(), seed);
    // Absolute amounts are drawn to suit the nodes, which are to be those that `run --queues` has.
    let nodes = scenario["nodes"].as_array_mut().expect("there are nodes");
    nodes.retain(|group| group.get("label").is_some());
    nodes.push(toml::toml! { count = 10 memory = 65536 vcores = 16 }.into());
    reshaping::limit_containers(seed, &mut scenario);
    amounts::rewrite(seed, &mut scenario);

    let (mut properties, mut dice) = (properties(&scenario), Dice::new(seed ^ 0xC0F1_0000_0000));
    let paths: Vec<&String> = scenario["queues"].as_table().expect("there are queues").keys().collect();
    for _ in 0..dice.pick(&[0, 1, 1, 1, 1, 2, 2, 3]) {
        match dice.between(1..=12) {
            1 => _ = properties.remove(&dice.pick(&properties.keys().cloned().collect::<Vec<_>>())),
            2 => {
                let (key, values) = dice.pick(OF_THE_SCHEDULER);
                properties.set(&format!("{PREFIX}{key}"), dice.pick(values));
            }
            _ => {
                let (key, values) = dice.pick(OF_A_QUEUE);
                properties.set(&format!("{PREFIX}{}.{key}", dice.pick(&paths)), dice.pick(values));
            }
        }
    }
    let element = |(name, value): (&String, &Value)| {
        let value = text_of(value).replace('&', "&amp;").replace('<', "&lt;");
        format!("<property><name>{name}</name><value>{value}</value></property>\n")
    };
    format!("<configuration>\n{}</configuration>\n", properties.iter().map(element).collect::<String>())
}

fn properties(scenario: &Table) -> Table {
    let entries = |name: &str| scenario.get(name).and_then(Value::as_table).into_iter().flatten();
    let mut properties: Table = entries("hadoop").map(|(key, value)| (key.clone(), value.clone())).collect();
    properties.extend(entries("scheduler").map(|(key, value)| (format!("{PREFIX}{key}"), value.clone())));
    for (path, queue) in entries("queues") {
        if let Some((parent, name)) = path.rsplit_once('.') {
            let list = properties.entry(format!("{PREFIX}{parent}.queues")).or_insert(Value::Array(Vec::new()));
            list.as_array_mut().into_iter().for_each(|list| list.push(name.into()));
        }
        let own = queue.as_table().into_iter().flatten();
        properties.extend(own.map(|(key, value)| (format!("{PREFIX}{path}.{key}"), value.clone())));
    }
    properties
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
