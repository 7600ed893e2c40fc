//! What holds in every run, whatever Hadoop would say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use headroom_proof::{amended, generator, load};
use headroom_scenario::Scenario;
use headroom_scheduler::{Container, ContainerEvent, ContainerId, Decision, KillCause, QueueId, Resources, Scheduler};
use headroom_sim::{Entry, History, Moment, Observer, Simulation, State, TaskId};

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

/// Checks after every step that the nodes', queues', users' and apps' books agree.
#[derive(Default)]
struct Auditor {
    live: BTreeMap<ContainerId, Option<TaskId>>,
    finished: BTreeSet<TaskId>,
    /// A grant counted on the room of its own leaf's killable containers, which Hadoop then spares.
    has_spared_victims: bool,
    /// Hadoop has refunded, or will refund, a container that it never charged for: an opportunistic one that was killed
    /// lazily, or one that was promoted although its stand-in was gone.
    has_false_refund: bool,
    /// The containers whose promotion has a live stand-in.
    stand_ins: BTreeSet<ContainerId>,
}

impl Observer for Auditor {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let Decision::Container(event, container) = entry.decision else { return };
        match event {
            ContainerEvent::Allocate { .. } => {
                assert!(entry.task.is_none_or(
                    |task| !self.finished.contains(&task) && !self.live.values().any(|&other| other == Some(task))
                ));
                assert_eq!(self.live.insert(container.id, entry.task), None);
                self.stand_ins.extend(
                    container.request.promotes.map(|number| ContainerId { number: number.get(), ..container.id }),
                );
                let is_spared = |other: &Container| other.queue == container.queue && other.killable_at.is_some();
                self.has_spared_victims |= state.scheduler.containers_on(container.node).any(is_spared);
            }
            ContainerEvent::Kill(_) | ContainerEvent::Finish | ContainerEvent::Release(_) => {
                assert_eq!(self.live.remove(&container.id), Some(entry.task), "it ends twice, or with another task");
                self.finished.extend(entry.task.filter(|_| event == ContainerEvent::Finish));
                let is_lazy = matches!(event, ContainerEvent::Kill(cause) if cause != KillCause::Eager);
                self.has_false_refund |= is_lazy && container.is_opportunistic();
                if let Some(number) = container.request.promotes {
                    self.stand_ins.remove(&ContainerId { number: number.get(), ..container.id });
                }
            }
            ContainerEvent::Promote => self.has_false_refund |= !self.stand_ins.contains(&container.id),
            _ => {}
        }
    }

    fn settled(&mut self, state: State<'_>) {
        let scheduler = state.scheduler;
        let live = scheduler.nodes().ids().flat_map(|node| scheduler.containers_on(node));
        assert_eq!(live.count(), self.live.len());
        if self.has_false_refund {
            return;
        }
        let mut placed: Vec<&Container> = Vec::new();
        for (id, node) in scheduler.nodes().entries() {
            let running = total(scheduler.containers_on(id));
            assert_eq!(running + total(scheduler.stopping_on(id)) + node.free, node.spec.size);
            assert!(scheduler.settings().calculator.fits(running, node.spec.size) || self.has_spared_victims);
            placed.extend(scheduler.containers_on(id).chain(node.reservation.map(|slot| scheduler.container(slot))));
        }
        for queue in scheduler.subtree(QueueId::ROOT) {
            audit_queue(state, scheduler, queue, &placed);
        }
    }
}

/// Opportunistic containers are in none of the scheduler's books.
fn total<'a>(containers: impl Iterator<Item = &'a Container>) -> Resources {
    containers.filter(|container| !container.is_opportunistic()).map(|container| container.size).sum()
}

fn audit_queue(state: State<'_>, scheduler: &Scheduler, id: QueueId, placed: &[&Container]) {
    let is_below = |leaf| scheduler.ancestry(leaf).any(|above| above == id);
    let apps = || state.scenario.apps.ids().filter_map(|app| scheduler.app(app)).filter(|app| is_below(app.queue));
    for (partition, holding) in scheduler.queues()[id].holdings.entries() {
        let own = || placed.iter().copied().filter(|it| it.partition == partition && is_below(it.queue));
        let of_apps = || apps().map(|app| app.attempt.holdings[partition]);
        assert_eq!(holding.used, total(own()));
        assert_eq!(holding.used, of_apps().map(|app| app.used + app.reserved).sum());
        assert_eq!(holding.reserved, total(own().filter(|it| it.is_reservation)));
        let requests = apps().flat_map(|app| &app.attempt.requests).filter(|request| request.partition == partition);
        let wanted: Resources = requests.map(|request| request.size * request.pending).sum();
        let has_constraints =
            state.scenario.apps.iter().flat_map(|app| &app.tasks).any(|tasks| !tasks.constraints.is_empty());
        assert!(holding.pending == wanted || has_constraints && wanted.is_within(holding.pending));
        for (user, used) in
            scheduler.queues()[id].users(partition).filter(|_| !scheduler.queues()[id].miscounts_users())
        {
            assert_eq!(used, total(own().filter(|it| state.scenario.apps[it.id.app].user == user)));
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
