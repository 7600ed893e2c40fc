//! The rules that `preset = "headroom"` keeps to, in random contended clusters.

use std::collections::BTreeMap;
use std::sync::Arc;

use headroom_analysis::{Measures, Summary};
use headroom_proof::{amended, generator, load};
use headroom_scenario::Scenario;
use headroom_scheduler::settings::Calculator;
use headroom_scheduler::{Container, ContainerEvent, ContainerId, Decision, Millis, QueueId, Resources};
use headroom_sim::{Entry, Observer, Simulation, State};

const CONTENDED: &str = include_str!("../../../../web/examples/reviews/headroom.toml");
const PRESET: &str = "policy.preset=headroom";
const SHORT_TASKS: [&str; 2] = ["workloads.0.tasks.0.duration=\"5s..40s\"", "workloads.0.jobs=120"];

/// The review's cluster, made small.
fn contended(seed: u64, more: &[&str]) -> Arc<Scenario> {
    let small = ["nodes.0.count=12", "duration=8m", "workloads.0.until=6m", "workloads.0.jobs=20"];
    let (seed, tasks) = (format!("seed={seed}"), "workloads.0.tasks.0.count=\"1..36\"");
    load(&amended(CONTENDED, &[&small[..], &[&seed, tasks], more].concat()).unwrap()).unwrap()
}

/// The same under the preset, with limits, modes and waits that vary by seed.
fn varied(seed: u64) -> Arc<Scenario> {
    let choices: [&[&str]; 5] = [
        &["scheduler.lazy-preemption-enabled=true", "policy.keep-growth=0s", "policy.keep-free=0"],
        &["scheduler.user-limit-factor=1.5", "scheduler.minimum-user-limit-percent=50"],
        &["queues.\"root.p0\".maximum-capacity=55", "queues.\"root.p1.q4\".maximum-capacity=30"],
        &["preemption.max_wait_before_kill=4000"],
        &SHORT_TASKS,
    ];
    let chosen = (0..).zip(choices).filter(|(bit, _)| seed >> bit & 1 == 1).flat_map(|(_, overrides)| overrides);
    contended(seed, &chosen.copied().chain([PRESET]).collect::<Vec<_>>())
}

/// Those, and the generator's, which have labels, constraints and odd trees.
fn scenarios() -> impl Iterator<Item = (u64, Arc<Scenario>)> {
    let plain = [PRESET, "preemption.enabled=true", "preemption.intra-queue-preemption.enabled=false"];
    let generated =
        (7000..7150).map(move |seed| (seed, load(&amended(&generator::scenario(seed), &plain).unwrap()).unwrap()));
    // A refresh may change the wait, and under the dominant calculator a guarantee is not one of memory.
    let generated = generated.filter(|(_, it)| it.events.is_empty() && it.settings.calculator == Calculator::Memory);
    (0..32).map(|seed| (seed, varied(seed))).chain(generated)
}

fn log(mut simulation: Simulation, until: Millis) -> Vec<Entry> {
    let mut log = Vec::new();
    while simulation.step_until(until, &mut log) {}
    log
}

#[test]
fn nothing_that_has_yet_to_happen_changes_a_decision() {
    let (now, mut marks) = (200_000, 0);
    for seed in 0..12 {
        let scenario = varied(seed);
        let past = log(Simulation::new(scenario.clone()), now);
        let mut other = Scenario::clone(&scenario);
        for (id, app) in scenario.apps.entries() {
            let ends =
                |it: &Entry| matches!(it.decision, Decision::Container(ContainerEvent::Finish, it) if it.id.app == id);
            if !past.iter().any(ends) {
                other.apps[id].tasks[0].duration = None;
                other.apps[id].submit += if app.submit > now { 60_000 } else { 0 };
            }
        }
        assert!(other != *scenario && log(Simulation::new(other.into()), now) == past, "seed {seed}");
        marks +=
            past.iter().filter(|it| matches!(it.decision, Decision::Container(ContainerEvent::Mark { .. }, _))).count();
    }
    assert!(marks > 50, "{marks}");
}

#[test]
fn skipping_idle_rounds_changes_no_decision() {
    for (seed, scenario) in scenarios().step_by(5) {
        let mut thorough = Simulation::new(scenario.clone());
        thorough.stop_skipping();
        assert!(log(thorough, Millis::MAX) == log(Simulation::new(scenario), Millis::MAX), "seed {seed}");
    }
}

#[derive(Default)]
struct Referee {
    seed: u64,
    warned_at: BTreeMap<ContainerId, Millis>,
    /// Of this step.
    promised: Vec<Container>,
    kills: u32,
    kills_across_parents: u32,
}

fn held(state: State<'_>, queue: QueueId, container: &Container) -> (Resources, Resources, Resources) {
    let holding = &state.scheduler.queues()[queue].holdings[container.partition];
    (holding.used - holding.reserved, holding.guarantee, holding.maximum)
}

impl Referee {
    fn judge_kill(&mut self, state: State<'_>, victim: &Container) {
        let (scheduler, place) = (state.scheduler, format!("seed {} at {}", self.seed, state.now));
        let (settings, warning) = (scheduler.settings().preemption, state.now - self.warned_at[&victim.id]);
        // A wait that is shorter than the time between rounds can only be rounded up.
        let slack = if 2 * settings.interval > settings.wait_before_kill { settings.interval } else { 0 };
        assert!(warning >= settings.wait_before_kill, "a short warning, {place}");
        assert!(warning <= 2 * settings.wait_before_kill + slack, "a lapsed warning, {place}");
        assert!(!victim.is_master, "an AM, {place}");

        let winners: Vec<_> =
            scheduler.ancestry(self.promised.last().expect("a kill follows its grant").queue).collect();
        let losers: Vec<_> = scheduler.ancestry(victim.queue).filter(|queue| !winners.contains(queue)).collect();
        for &queue in &losers {
            let (used, guarantee, _) = held(state, queue, victim);
            assert!(used.memory >= guarantee.memory, "a guarantee, {place}");
        }
        self.kills += 1;
        self.kills_across_parents += u32::from(losers.len() > 1);
    }

    fn judge_grant(&self, state: State<'_>, granted: &Container) {
        let (scheduler, place) = (state.scheduler, format!("seed {} at {}", self.seed, state.now));
        for queue in scheduler.ancestry(granted.queue) {
            let (used, _, maximum) = held(state, queue, granted);
            assert!(used.memory <= maximum.memory, "a maximum, {place}");
        }
        let user = |container: &Container| state.scenario.apps[container.id.app].user;
        let running = scheduler.nodes().ids().flat_map(|node| scheduler.containers_on(node));
        let is_own = |it: &&Container| {
            (it.queue, it.partition, user(it)) == (granted.queue, granted.partition, user(granted))
                && !it.is_opportunistic()
        };
        let used: i64 = running.filter(is_own).map(|it| it.size.memory).sum();
        let (factor, step) = (
            scheduler.queues()[granted.queue].settings.user_limit_factor,
            scheduler.settings().minimum_allocation.memory,
        );
        // Hadoop rounds both the guarantee and the limit up.
        let limit = f64::from(factor) * (held(state, granted.queue, granted).1.memory + step) as f64 + step as f64;
        assert!(factor < 0.0 || used as f64 <= limit, "a user limit, {place}");
    }
}

impl Observer for Referee {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let Decision::Container(event, container) = entry.decision else { return };
        match event {
            ContainerEvent::Mark { .. } => _ = self.warned_at.insert(container.id, entry.at),
            ContainerEvent::Unmark => _ = self.warned_at.remove(&container.id),
            ContainerEvent::Allocate { promised: Some(_), .. } => self.promised.push(container),
            ContainerEvent::Kill(_) => self.judge_kill(state, &container),
            _ => {}
        }
    }

    fn settled(&mut self, state: State<'_>) {
        std::mem::take(&mut self.promised).iter().for_each(|granted| self.judge_grant(state, granted));
    }
}

#[test]
fn victims_have_a_full_and_fresh_warning_and_no_guarantee_or_limit_is_broken() {
    let mut referee = Referee::default();
    for (seed, scenario) in scenarios() {
        (referee.seed, referee.warned_at) = (seed, BTreeMap::new());
        Simulation::new(scenario).run(&mut referee);
    }
    assert!(
        referee.kills > 200 && referee.kills_across_parents > 50,
        "{} {}",
        referee.kills,
        referee.kills_across_parents
    );
}

/// Under eager defaults and under the preset, over some seeds.
fn totals(more: &[&str], figure: fn(&Summary) -> f64) -> [f64; 2] {
    let run = |scenario: Arc<Scenario>| {
        let (mut measures, mut simulation) = (Measures::new(&scenario), Simulation::new(scenario));
        simulation.run(&mut measures);
        figure(&measures.summary(simulation.now()))
    };
    ["policy.preset=hadoop", PRESET]
        .map(|preset| (0..5).map(|seed| run(contended(seed, &[more, &[preset]].concat()))).sum())
}

#[test]
fn it_sends_at_most_twice_the_warnings() {
    for more in [&[][..], &SHORT_TASKS] {
        let [hadoop, preset] = totals(more, |summary| summary.marks as f64);
        assert!(0.0 < preset && preset <= 2.0 * hadoop, "{preset} against {hadoop}");
    }
}

#[test]
fn apps_that_hand_back_when_warned_lose_no_more() {
    let [hadoop, preset] = totals(&["workloads.0.hands-back=true"], |summary| summary.other_lost_work);
    assert!(0.0 < preset && preset <= hadoop, "{preset} against {hadoop}");
}
