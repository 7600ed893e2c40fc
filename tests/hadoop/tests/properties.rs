//! What holds in every run, whatever Hadoop would say.

use std::sync::Arc;

use headroom_proof::{amended, generator, load};
use headroom_scenario::Scenario;
use headroom_sim::{Auditor, Entry, History, Moment, Observer, Simulation, State};

/// Every third has random `[policy]` switches.
fn scenarios(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, Arc<Scenario>)> {
    generated(generator::of_any_release, seeds)
}

fn generated(generate: fn(u64) -> String, seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, Arc<Scenario>)> {
    seeds.map(move |seed| {
        let switches = if seed % 3 == 0 { generator::switches::random(seed) } else { Vec::new() };
        (seed, load(&amended(&generate(seed), &switches).unwrap()).unwrap())
    })
}

/// The same scenarios under the positions of YARN-6706.
fn with_node_policy(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, Arc<Scenario>)> {
    generated(generator::with_node_policy, seeds)
}

fn simulation(scenario: &Arc<Scenario>, skips: bool) -> Simulation {
    let mut simulation = Simulation::new(scenario.clone());
    if !skips {
        simulation.stop_skipping();
    }
    simulation
}

fn log(scenario: &Arc<Scenario>, skips: bool) -> Vec<Entry> {
    let mut log = Vec::new();
    simulation(scenario, skips).run(&mut log);
    log
}

/// Hidden counts included, since they decide what comes next.
fn picture(state: State<'_>) -> String {
    let scheduler = state.scheduler;
    let nodes = scheduler
        .nodes()
        .entries()
        .map(|(id, node)| format!("{:?} {:?}", node.free, scheduler.containers_on(id).collect::<Vec<_>>()));
    let apps = state.scenario.apps.ids().filter_map(|app| scheduler.app(app));
    let requests =
        apps.flat_map(|app| &app.attempt.requests).map(|it| format!("{} {} {}", it.pending, it.missed, it.renewals));
    let queues = scheduler.nodes().ids().map(|id| format!("{:?} {:?}", state.node_queue(id), scheduler.node_load(id)));
    nodes.chain(requests).chain(queues).collect::<Vec<_>>().join("\n")
}

#[test]
fn skipping_changes_nothing() {
    // In 1893, a round grants an ApplicationMaster its container.
    let count = std::env::var("HEADROOM_SEEDS").map_or(300, |count| count.parse().unwrap());
    for (seed, scenario) in
        scenarios(1000..1000 + count).chain(scenarios(1893..1894)).chain(with_node_policy(500_000..500_000 + count / 3))
    {
        let [skipping, plodding] = [true, false].map(|skips| {
            let (mut simulation, mut log) = (simulation(&scenario, skips), Vec::new());
            simulation.run(&mut log);
            (log, simulation.now(), picture(simulation.state()))
        });
        assert!(skipping == plodding, "seed {seed}");
    }
}

#[test]
fn ten_idle_years_take_few_steps() {
    let text = r#"
        version = 1
        duration = "87600h"
        preemption.enabled = true
        nodes = [{ count = 100, memory = "8GB" }]
        queues = { "root.default" = { capacity = 100 } }
        apps = [{ name = "full", am = false, tasks = [{ count = 110, memory = "6GB" }] }]"#;
    let mut simulation = Simulation::new(load(text).unwrap());
    let steps = std::iter::from_fn(|| simulation.step(&mut ()).then_some(())).take(100_000).count();
    assert!(steps < 100_000 && !simulation.state().scheduler.reserved_nodes().is_empty(), "{steps} steps");
}

/// Every moment of a run, with what it looked like at the time.
#[derive(Default)]
struct Album(Vec<(Moment, String)>);

impl Observer for Album {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let earlier = self.0.last().filter(|(last, _)| last.at == entry.at).map_or(0, |(last, _)| last.decisions);
        self.0.push((Moment { at: entry.at, decisions: earlier + 1 }, picture(state)));
    }
}

#[test]
fn a_checkpoint_goes_on_as_its_run_does() {
    for (seed, scenario) in scenarios(0..12).chain(with_node_policy(12..16)) {
        let (mut earlier, mut running, mut hopped) = (simulation(&scenario, true), simulation(&scenario, true), vec![]);
        while (0..23).all(|_| running.step(&mut hopped)) {
            let restored = running.through_checkpoint(&mut earlier);
            assert!(picture(restored.state()) == picture(running.state()), "seed {seed} at {}", running.now());
            earlier = std::mem::replace(&mut running, restored);
        }
        assert!(hopped == log(&scenario, true), "seed {seed}");
    }
}

#[test]
fn history_returns_to_any_moment() {
    let long = generator::scenario(3).replacen("count = ", "count = 40", 1).replace("\nduration = ", "\nduration = 1");
    for (seed, scenario) in scenarios(0..12).chain(with_node_policy(12..16)).chain([(3, load(&long).unwrap())]) {
        let (mut history, mut album) = (History::new(scenario), Album::default());
        while !history.extend(100, &mut album) {}
        for turn in 0..25 {
            let (moment, expected) = &album.0[turn * 7919 % album.0.len()];
            assert!(history.inspect(*moment, picture) == *expected, "seed {seed} at {moment:?}");
        }
    }
}

#[test]
fn the_books_agree() {
    for (seed, scenario) in scenarios(2000..2150).chain(with_node_policy(2150..2200)) {
        println!("seed {seed}");
        simulation(&scenario, seed % 2 == 0).run(&mut Auditor::default());
    }
}

#[test]
fn a_task_keeps_its_identity_across_a_retry() {
    let text = std::fs::read_to_string(headroom_proof::home().join("debates/4108-hard-locality-eager.toml")).unwrap();
    let log = log(&load(&text).unwrap(), true);
    let is = |entry: &Entry, name| headroom_sim::log::event_name(&entry.decision) == name;
    let kills =
        log.iter().filter(|entry| is(entry, "kill") && entry.at == log.iter().find(|it| is(it, "kill")).unwrap().at);
    let lowest = kills.min_by_key(|entry| entry.task).unwrap();
    let retry = log.iter().find(|entry| is(entry, "allocate") && entry.at > lowest.at).unwrap();
    assert_eq!(retry.task, lowest.task);
    assert!(retry.task.is_some());
}
