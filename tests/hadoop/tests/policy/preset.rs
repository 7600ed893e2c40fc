//! `preset = "headroom"`: what each of its switches does, and the rules of fair play that it keeps.

use std::collections::BTreeMap;

use headroom_proof::{amended, generator, load};
use headroom_scheduler::{ContainerEvent, ContainerId, Decision, Millis};
use headroom_sim::{Entry, Observer, Simulation, State};

use crate::run;

const PRESET: &str = "policy.preset=headroom";

/// `old` has n2 and `young` has n1 when `owner` comes for half of one. Both borrow.
const AGES: &str = r#"
    version = 1
    duration = "20m"
    preemption.enabled = true
    scheduler = { per-node-heartbeat.maximum-offswitch-assignments = 100, user-limit-factor = 10 }
    policy.keep-free = 0
    nodes = [{ count = 2, memory = "8GB" }]
    queues = { "root.a".capacity = 25, "root.b".capacity = 25, "root.c".capacity = 50 }
    apps = [
        { name = "old", queue = "a", am = false, tasks = [{ count = 2, memory = "4GB" }] },
        { name = "young", queue = "b", am = false, submit = "100s", tasks = [{ count = 8 }] },
        { name = "owner", queue = "c", am = false, submit = "2m", tasks = [{ memory = "4GB" }] },
    ]"#;

#[test]
fn the_cheapest_node_is_the_one_with_least_work() {
    assert_eq!(run(AGES, &[PRESET]).held(["old", "young", "owner"]), [8, 4, 4]);
    assert_eq!(run(AGES, &[PRESET, "policy.clearing=least-memory"]).held(["old", "young", "owner"]), [4, 8, 4]);
}

#[test]
fn old_containers_are_spared_until_patience_ends() {
    let served = |more: &str| run(AGES, &[PRESET, "apps.owner.submit=10m", more]).times("allocate", "owner");
    assert_eq!(served("policy.spare-after=0s"), [615]);
    assert_eq!(served("policy.patience=1m"), [675]);
    assert_eq!(served("policy.patience=5m"), [915]);
}

#[test]
fn room_is_kept_from_borrowers_only_while_a_guarantee_is_unused() {
    let held =
        |more: &[&str]| run(AGES, &[&["policy.keep-free=25", "duration=119s"], more].concat()).held(["old", "young"]);
    assert_eq!(held(&[]), [8, 4]);
    assert_eq!(held(&["queues.\"root.b\".capacity=75", "queues.\"root.c\".capacity=0"]), [8, 8]);
}

#[test]
fn a_leaf_whose_am_fills_its_guarantee_can_still_start_a_task() {
    let shares = ["queues.\"root.a\".capacity=12.5", "queues.\"root.b\".capacity=37.5", "nodes.0.count=1"];
    let whole_node = ["policy.keep-free=50", "apps.old.am=true", "apps.old.tasks.0.memory=7GB", "duration=10s"];
    assert_eq!(run(AGES, &[&shares[..], &whole_node].concat()).held(["old"]), [8]);
}

#[test]
fn an_event_can_take_the_preset_back() {
    let text = amended(AGES, &[PRESET]).unwrap() + "\n[[events]]\nat = \"1s\"\nset.policy.preset = \"hadoop\"";
    assert_eq!(run(&text, &[]).end.state().scheduler.settings(), run(AGES, &[]).end.state().scheduler.settings());
}

#[derive(Default)]
struct Referee {
    seed: u64,
    warned_at: BTreeMap<ContainerId, Millis>,
    kills: u32,
}

impl Observer for Referee {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let (scheduler, place) = (state.scheduler, format!("seed {} at {}", self.seed, entry.at));
        match entry.decision {
            Decision::Container(ContainerEvent::Mark { .. }, victim) => _ = self.warned_at.insert(victim.id, entry.at),
            Decision::Container(ContainerEvent::Unmark, victim) => _ = self.warned_at.remove(&victim.id),
            Decision::Container(ContainerEvent::Kill(_), victim) => {
                let (settings, warning) = (scheduler.settings().preemption, entry.at - self.warned_at[&victim.id]);
                let longest = 2 * settings.wait_before_kill + settings.interval;
                assert!((settings.wait_before_kill..=longest).contains(&warning) && !victim.is_master, "{place}");
                let holding = &scheduler.queues()[victim.queue].holdings[victim.partition];
                assert!(holding.used.memory - holding.reserved.memory >= holding.guarantee.memory, "{place}");
                self.kills += 1;
            }
            _ => {}
        }
    }
}

#[test]
fn every_victim_has_its_full_warning_and_its_queue_keeps_its_guarantee() {
    let plain = [
        PRESET,
        "preemption.enabled=true",
        "preemption.intra-queue-preemption.enabled=false",
        "scheduler.lazy-preemption-enabled=false",
    ];
    let mut referee = Referee::default();
    for seed in 9000..9300 {
        // A refresh may change the wait, and under the dominant calculator a guarantee is not one of memory.
        let scenario = load(&amended(&generator::scenario(seed), &plain).unwrap()).unwrap();
        if scenario.events.is_empty()
            && scenario.settings.calculator == headroom_scheduler::settings::Calculator::Memory
        {
            (referee.seed, referee.warned_at) = (seed, BTreeMap::new());
            Simulation::new(scenario).run(&mut referee);
        }
    }
    assert!(referee.kills > 20, "{}", referee.kills);
}
