//! What holds on every node that has a queue, whatever Hadoop would say.

use std::collections::BTreeMap;

use headroom_proof::{generator, load};
use headroom_scenario::MasterKind;
use headroom_scheduler::node_queue::TenantState;
use headroom_scheduler::settings::NodeRules;
use headroom_scheduler::{
    ContainerEvent, ContainerId, Decision, Eviction, NodeEvent, Overuse, ReleaseCause, Resources, Slot, Usage,
};
use headroom_sim::log::event_name;
use headroom_sim::{Entry, Observer, Phase, Simulation, State};

/// Follows each container's phase by the log alone, and checks the nodes' books against that after every step.
#[derive(Default)]
struct Auditor {
    phases: BTreeMap<ContainerId, Phase>,
    seen: BTreeMap<&'static str, u32>,
}

impl Observer for Auditor {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        use Phase::{Absent, Paused, Running, TurnedOut, Waiting};
        let Decision::Container(event, container) = entry.decision else { return };
        *self.seen.entry(event_name(&entry.decision)).or_default() += 1;
        let cause = match event {
            ContainerEvent::Allocate { .. } if container.is_of_second_round => "second round",
            ContainerEvent::Node(NodeEvent::Evict(Eviction::Overuse(Overuse::Memory { .. }))) => "memory use",
            ContainerEvent::Node(NodeEvent::Evict(Eviction::Overuse(Overuse::Cpu { .. }))) => "CPU use",
            ContainerEvent::Node(NodeEvent::Evict(Eviction::OutOfMemory(_))) => "shortage",
            _ => "other",
        };
        *self.seen.entry(cause).or_default() += 1;
        let phase = self.phases.entry(container.id).or_default();
        let may_give_way = container.is_opportunistic() || container.is_promoted;
        match event {
            ContainerEvent::Node(event) => {
                *phase = match (*phase, event) {
                    (Absent, NodeEvent::Enqueue) => Waiting,
                    (Absent | Waiting, NodeEvent::Start) | (Paused, NodeEvent::Resume) => Running,
                    (Absent, NodeEvent::Refuse(_)) | (Waiting, NodeEvent::Evict(Eviction::Shed { .. }))
                        if may_give_way =>
                    {
                        TurnedOut
                    }
                    (
                        Running,
                        NodeEvent::Evict(Eviction::MakeRoom(_) | Eviction::CannotPause(_) | Eviction::Overuse(_)),
                    ) if may_give_way => TurnedOut,
                    (Running, NodeEvent::Evict(Eviction::OutOfMemory(shortage))) if shortage.percent > 100 => TurnedOut,
                    (Running, NodeEvent::Pause { is_ignored, .. }) if may_give_way => {
                        if is_ignored {
                            Running
                        } else {
                            Paused
                        }
                    }
                    (phase, event) => panic!("{event:?} while {phase:?}"),
                }
            }
            ContainerEvent::Release(ReleaseCause::TurnedOut) => assert_eq!(*phase, TurnedOut),
            ContainerEvent::Finish => {
                let (app, stay) = (&state.scenario.apps[container.id.app], state.stay(&container).unwrap());
                if app.master_kind == MasterKind::Stages {
                    let duration = app.tasks[container.request.group as usize].duration;
                    assert_eq!(
                        (*phase, Some(stay.ran(state.now))),
                        (Running, duration),
                        "waits and pauses are no work"
                    );
                }
            }
            _ => {}
        }
    }

    fn settled(&mut self, state: State<'_>) {
        for (id, node) in state.scheduler.nodes().entries() {
            let queue = state.node_queue(id).unwrap();
            let running: Resources = queue.running().iter().map(|tenant| tenant.size).sum();
            let fits = running.memory <= node.spec.size.memory && running.vcores <= node.spec.size.vcores;
            let settings = state.scenario.settings.node_manager;
            assert!(
                fits || !settings.has_queue() && settings.rules != NodeRules::Patch
                    || settings.oversubscription.is_some()
            );
            if let Some(usage) = state.usage(id) {
                let uses = queue.running().iter().map(|tenant| by_profile(state, tenant.key));
                assert_eq!(usage, uses.fold(Usage::default(), |sum, usage| sum + usage));
                assert!(usage.memory <= node.spec.size.memory || !settings.elastic_memory);
            }

            let present = state.scheduler.containers_on(id).filter(|it| state.stay(it).unwrap().is_on_node());
            assert_eq!(present.count(), queue.running().len() + queue.length());
            for tenant in queue.running().iter().chain(queue.waiting()) {
                let container = state.scheduler.container(tenant.key);
                let phase = match tenant.state {
                    TenantState::Waiting => Phase::Waiting,
                    TenantState::Paused => Phase::Paused,
                    TenantState::Running | TenantState::Pausing => Phase::Running,
                    TenantState::Dying => panic!("dying takes no time"),
                };
                assert_eq!((container.node, container.size, container.execution), (id, tenant.size, tenant.execution));
                assert_eq!([self.phases[&container.id], state.stay(container).unwrap().phase], [phase; 2]);
            }
            let stay = |slot| state.stay(state.scheduler.container(slot)).unwrap();
            assert!(queue.waiting().is_sorted_by_key(|tenant| (tenant.execution as u8, stay(tenant.key).ticket)));
        }
    }
}

/// What a running container should use. A step that is due in this very millisecond may still be to come.
fn by_profile(state: State<'_>, slot: Slot) -> Usage {
    let container = state.scheduler.container(slot);
    let (stay, groups) = (state.stay(container).unwrap(), &state.scenario.apps[container.id.app].tasks);
    let at = |ran| match groups.get(container.request.group as usize) {
        Some(tasks) => Usage::of(container.size, tasks.memory_use.at(ran).0, tasks.cpu_use.at(ran).0),
        None => Usage::of(container.size, 100, 100),
    };
    let ran = stay.ran(state.now);
    assert!([at(ran), at(ran.saturating_sub(1))].contains(&stay.usage));
    stay.usage
}

#[test]
fn the_nodes_books_agree() {
    audit(generator::scenario, 400, &["enqueue", "start", "refuse", "evict", "pause", "resume", "promote"]);
}

#[test]
fn the_nodes_books_agree_under_every_position() {
    audit(generator::with_node_policy, 100, &["second round", "memory use", "CPU use", "shortage", "pause", "promote"]);
}

fn audit(generate: fn(u64) -> String, count: u64, must_happen: &[&str]) {
    let mut auditor = Auditor::default();
    for seed in 3000..3000 + count {
        let scenario = load(&generate(seed)).unwrap();
        if scenario.settings.has_node_queues() {
            println!("seed {seed}");
            let mut simulation = Simulation::new(scenario);
            if seed % 2 == 0 {
                simulation.stop_skipping();
            }
            auditor.phases.clear();
            simulation.run(&mut auditor);
        }
    }
    for event in must_happen {
        assert!(auditor.seen[event] > 20, "hardly any {event}");
    }
}

#[test]
fn ten_years_in_line_take_few_steps() {
    let text = r#"
        version = 1
        duration = "87600h"
        nodes = [{ count = 100, memory = "8GB" }]
        queues = { "root.default" = { capacity = 100 } }
        apps = [{ name = "full", am = false, tasks = [{ count = 2000, execution = "opportunistic" }] }]
        [hadoop]
        "yarn.resourcemanager.opportunistic-container-allocation.enabled" = true
        "yarn.resourcemanager.nm-container-queuing.sorting-nodes-interval-ms" = 2000
        "yarn.nodemanager.opportunistic-containers-max-queue-length" = 4"#;
    let mut simulation = Simulation::new(load(text).unwrap());
    let steps = std::iter::from_fn(|| simulation.step(&mut ()).then_some(())).take(100_000).count();
    let state = simulation.state();
    let waiting: usize = state.scenario.nodes.ids().map(|node| state.node_queue(node).unwrap().length()).sum();
    assert!(
        steps < 100_000 && waiting == 400 && state.scheduler.has_unplaced_containers(),
        "{steps} steps, {waiting} wait"
    );
}
