use headroom_sim::Simulation;

use super::*;

/// `a` fills a node of 8 GB at 1 s. From 10 s `b` wants its half; its victims are warned at 12 s and die at 27 s.
const CONTEST: &str = r#"
    version = 1
    duration = "1m"
    scheduler.per-node-heartbeat.maximum-offswitch-assignments = 100
    preemption = { enabled = true, natural_termination_factor = 1.0, total_preemption_per_round = 1.0 }
    nodes = [{ memory = "8GB" }]
    queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
    apps = [
        { name = "first", queue = "a", am = false, tasks = [{ count = 8 }] },
        { name = "second", queue = "b", am = false, submit = "10s", tasks = [{ count = 6 }] },
    ]"#;

#[test]
fn a_contest_costs_what_the_definitions_say() {
    let scenario = headroom_scenario::load(CONTEST).into_result().unwrap();
    let mut measures = Measures::new(&scenario);
    let mut simulation = Simulation::new(scenario.into());
    simulation.run(&mut measures);

    let summary = measures.summary(simulation.now());
    assert_eq!((summary.allocations, summary.marks, summary.kills), (12, 4, 4));
    assert_eq!(summary.lost_work, 4.0 * 26.0);
    // `a` lacks 4 GB for its first second, and `b` from 10 s until the node's heartbeat at 28 s.
    assert_eq!(summary.starvation, 4.0 + 4.0 * 18.0);
    assert_eq!(measures.of_leaf(QueueId(2), simulation.now()).starvation, 72.0);
}

/// One container of 1 GB is granted each second, from 1 s.
const STAGGERED: &str = r#"
    nodes = [{ memory = "8GB" }]
    [[apps]]
    name = "etl"
    am = false
    tasks = [
        { duration = "5s" },
        { duration = "20s" },
        { duration = "5s", not-before = "10s 500ms" },
        { duration = "5s", stage = 2 },
    ]"#;

#[test]
fn demand_follows_finishes_late_asks_and_stages() {
    let scenario = headroom_scenario::load(STAGGERED).into_result().unwrap();
    let (mut measures, mut demands) = (Measures::new(&scenario), Vec::new());
    let mut simulation = Simulation::new(scenario.into());
    while simulation.step(&mut measures) {
        demands.push(measures.demand(AppId(0)) / 1024);
    }
    demands.dedup();
    assert_eq!(demands, [2, 1, 2, 1, 0]);
}

/// `filler` runs in all 4 GB from 1 s, and `owner`'s 2 GB arrive at 12 s.
const RECLAIM: &str = r#"
    version = 1
    duration = "1m"
    nodes = [{ memory = "4GB" }]
    apps = [
        { name = "filler", am = false, submit = "1s", tasks = [{ count = 4, execution = "opportunistic" }] },
        { name = "owner", am = false, submit = "11s", tasks = [{ memory = "2GB" }] },
    ]
    [hadoop]
    "yarn.resourcemanager.opportunistic-container-allocation.enabled" = true
    "yarn.nodemanager.opportunistic-containers-max-queue-length" = 4
    "yarn.scheduler.capacity.maximum-am-resource-percent" = 1"#;

#[test]
fn evicted_work_is_other_lost_work() {
    let scenario = headroom_scenario::load(RECLAIM).into_result().unwrap();
    let mut measures = Measures::new(&scenario);
    let mut simulation = Simulation::new(scenario.into());
    simulation.run(&mut measures);

    let summary = measures.summary(simulation.now());
    assert_eq!((summary.kills, summary.evictions, summary.lost_work), (0, 2, 0.0));
    assert_eq!(summary.other_lost_work, 2.0 * 11.0);
    // Only `owner` starves, from 11 s until the node's next heartbeat.
    assert_eq!(summary.starvation, 2.0);
}
