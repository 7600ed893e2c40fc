//! Whole runs in which nodes measure what their containers use. `node_positions.rs` has the rules of one node.

use headroom_proof::load;
use headroom_scheduler::{ContainerEvent, Decision, Eviction, Millis, NodeEvent};
use headroom_sim::log::event_name;
use headroom_sim::{Entry, Simulation};

/// One node of 8 GB, which `owner` fills at 1 s, using a quarter of it.
fn full_node(policy: &str, apps: &str) -> String {
    format!(
        r#"version = 1
        duration = "1m"
        nodes = [{{ memory = "8GB", vcores = 64 }}]
        queues."root.a" = {{ capacity = 50, user-limit-factor = 2 }}
        queues."root.b" = {{ capacity = 50, user-limit-factor = 2 }}
        scheduler = {{ maximum-am-resource-percent = 1, per-node-heartbeat.maximum-offswitch-assignments = 100 }}
        policy = {{ {policy} }}
        apps = [
            {{ name = "owner", queue = "a", am = false, tasks = [{{ memory = "8GB", memory-use = "25%" }}] }},
            {apps}
        ]
        [hadoop]
        "yarn.nodemanager.opportunistic-containers-max-queue-length" = 10
        "#
    )
}

const ON: &str = "oversubscription = true";

fn guest(name: &str, queue: &str, keys: &str) -> String {
    let tasks = r#"tasks = [{ count = 20, memory-use = "50%" }]"#;
    format!(r#"{{ name = "{name}", queue = "{queue}", submit = "9500ms", {keys}, {tasks} }},"#)
}

fn run(text: &str) -> Vec<Entry> {
    let mut log = Vec::new();
    Simulation::new(load(text).unwrap()).run(&mut log);
    log
}

/// When the app at this position has such an event.
fn times(log: &[Entry], app: u32, event: &str) -> Vec<Millis> {
    let is_its = |entry: &&Entry| matches!(entry.decision, Decision::Container(_, it) if it.id.app.0 == app);
    log.iter().filter(is_its).filter(|entry| event_name(&entry.decision) == event).map(|entry| entry.at).collect()
}

const TAKES: &str = "am = false, oversubscribes = true";

#[test]
fn the_second_round_grants_up_to_the_threshold_less_use_and_what_is_unlaunched() {
    let log = run(&full_node(ON, &guest("guest", "b", TAKES)));
    // 6 GB less 2 GB is room for four. Those use 2 GB, which leaves room for two more, and then for one.
    assert_eq!(times(&log, 1, "allocate")[..4], [10_000; 4]);
    assert_eq!(times(&log, 1, "start")[..4], [12_000; 4]);
    assert_eq!(times(&log, 1, "start")[4..], [15_000, 15_000, 18_000]);
}

#[test]
fn the_second_round_keeps_to_the_ratio_and_to_the_line() {
    let text = full_node(&format!("{ON}, oversubscription-ratio = 0.25"), &guest("guest", "b", TAKES));
    assert_eq!(times(&run(&text), 1, "allocate"), [10_000; 2]);
    let log = run(&full_node(ON, &guest("guest", "b", TAKES)).replace("length\" = 10", "length\" = 1"));
    assert_eq!(times(&log, 1, "allocate")[..3], [10_000, 12_000, 15_000]);
    assert_eq!(times(&log, 1, "refuse"), [0; 0]);
}

#[test]
fn the_second_round_serves_only_the_tasks_of_apps_that_opt_in() {
    for (policy, keys) in [("", TAKES), (ON, "am = false"), (ON, "oversubscribes = true")] {
        assert_eq!(
            times(&run(&full_node(policy, &guest("guest", "b", keys))), 1, "allocate"),
            [0; 0],
            "{policy} {keys}"
        );
    }
}

#[test]
fn the_second_round_goes_in_the_order_of_queues_and_charges_none() {
    let apps = [guest("rich", "a", TAKES), guest("first", "b", TAKES), guest("second", "b", TAKES)].concat();
    let (mut simulation, mut log) = (Simulation::new(load(&full_node(ON, &apps)).unwrap()), Vec::new());
    simulation.run(&mut log);
    assert_eq!([1, 2, 3].map(|app| !times(&log, app, "allocate").is_empty()), [false, true, false]);
    let used = simulation.state().scheduler.queues().iter().map(|queue| queue.total(|holding| holding.used).memory);
    assert_eq!(used.collect::<Vec<_>>(), [8192, 8192, 0]);
}

#[test]
fn a_node_with_free_room_downgrades_nobody() {
    let text = full_node(ON, &guest("guest", "b", TAKES).replace("count = 20", "count = 4"))
        .replace("assignments = 100", "assignments = 1")
        .replace(r#"[{ memory = "8GB", memory-use"#, r#"[{ memory = "1GB", memory-use"#);
    assert_eq!(times(&run(&text), 1, "allocate"), [10_000, 11_000, 12_000, 13_000]);
}

#[test]
fn a_node_out_of_memory_kills_opportunistic_then_greedy_then_late_containers() {
    let text = r#"version = 1
        duration = "31s"
        nodes = [{ memory = "8GB" }]
        queues."root.default".capacity = 100
        scheduler = { maximum-am-resource-percent = 1, per-node-heartbeat.maximum-offswitch-assignments = 100 }
        [hadoop]
        "yarn.resourcemanager.opportunistic-container-allocation.enabled" = true
        "yarn.nodemanager.opportunistic-containers-max-queue-length" = 10
        "yarn.nodemanager.elastic-memory-control.enabled" = true"#;
    let app = |submit: u32, execution: &str, used: &str| {
        format!(
            "\n[[apps]]\nname = \"{submit}\"\nsubmit = \"{submit}s\"\nam = false\n\
             tasks = [{{ execution = \"{execution}\", memory-use = \"{used}\" }}]"
        )
    };
    let apps = [
        app(0, "guaranteed", "100%, 1000% from 29500ms"),
        app(3, "opportunistic", "110%"),
        app(6, "opportunistic", "100%"),
        app(9, "opportunistic", "100%"),
        app(12, "guaranteed", "110%"),
        app(15, "guaranteed", "100%"),
    ];
    let text = text.to_owned() + &apps.concat();
    let victims = |text: &str| -> Vec<_> {
        let victim = |entry: Entry| match entry.decision {
            Decision::Container(ContainerEvent::Node(NodeEvent::Evict(Eviction::OutOfMemory(_))), it) => {
                Some((entry.at, it.id.app.0))
            }
            _ => None,
        };
        run(text).into_iter().filter_map(victim).collect()
    };
    assert_eq!(victims(&text), [1, 3, 2, 4, 0].map(|app| (30_500, app)));
    assert_eq!(victims(&text.replace("control.enabled\" = true", "control.enabled\" = false")), []);
}

#[test]
fn ten_years_of_steady_use_take_few_steps() {
    for cpu in ["0%", "1000%"] {
        let text = full_node(ON, &guest("guest", "b", TAKES))
            .replace("\"1m\"", "\"87600h\"")
            .replace("vcores = 64", "vcores = 8")
            .replace("memory-use = \"25%\"", &format!("memory-use = \"25%\", cpu-use = \"{cpu}\""));
        let mut simulation = Simulation::new(load(&text).unwrap());
        assert!(std::iter::from_fn(|| simulation.step(&mut ()).then_some(())).take(1000).count() < 1000, "{cpu}");
    }
}
