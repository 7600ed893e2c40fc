//! Over random scenarios and switches, every wait has a reason, every kill a story, and every fix does what it says.
//!
//! `SCENARIOS=1000 cargo test --profile proof -p headroom-proof --test why -- --nocapture` runs more, and prints
//! the first answer of each kind.

use std::collections::BTreeMap;

use headroom_analysis::Recording;
use headroom_analysis::view::{Moment, Subject};
use headroom_analysis::why::{Aim, Explanation, Goal, Quest, amend};
use headroom_proof::generator;
use headroom_scheduler::{ContainerEvent, ContainerId, Decision, Millis, NodeEvent};
use headroom_sim::{Entry, Simulation};

const MOMENTS: u64 = 6;

fn log_of(text: &str) -> Vec<Entry> {
    let mut log = Vec::new();
    Simulation::new(headroom_scenario::load(text).into_result().unwrap().into()).run(&mut log);
    log
}

/// From the log alone: since when enough tasks have been running or done.
fn served(goal: Goal, text: &str) -> Option<Millis> {
    let Aim::Tasks { group, count } = goal.aim else { return None };
    let has_lines = headroom_scenario::load(text).into_result().unwrap().settings.has_node_queues();
    let (mut under_way, mut since) = (Vec::new(), None);
    for entry in log_of(text) {
        let task =
            entry.task.filter(|task| task.app == goal.app && group.is_none_or(|group| group == task.group as usize));
        let (Some(task), Decision::Container(event, _)) = (task, entry.decision) else { continue };
        if since.is_some() && entry.at > goal.at {
            break;
        }
        match event {
            ContainerEvent::Allocate { .. } if !has_lines => under_way.push(task),
            ContainerEvent::Node(NodeEvent::Start | NodeEvent::Resume) => under_way.push(task),
            ContainerEvent::Node(NodeEvent::Evict(_) | NodeEvent::Pause { is_ignored: false, .. })
            | ContainerEvent::Kill(_)
            | ContainerEvent::Release(_) => under_way.retain(|&other| other != task),
            _ => {}
        }
        since = (under_way.len() >= count as usize).then(|| since.unwrap_or(entry.at));
    }
    since
}

/// From the log alone: the grant of a reservation, of the next task after it, or of the group's last task.
fn reservation_served(goal: Goal, text: &str) -> Option<Millis> {
    let Aim::Reservation { group, attempt, number } = goal.aim else { return served(goal, text) };
    let count = headroom_scenario::load(text).into_result().unwrap().apps[goal.app].tasks[group].count;
    let (mut is_over, mut under_way) = (false, 0);
    log_of(text).into_iter().find_map(|entry| {
        let Decision::Container(event, container) = entry.decision else { return None };
        let is_grant = matches!(event, ContainerEvent::Allocate { .. });
        is_over |= container.id == ContainerId { app: goal.app, attempt, number }
            && (is_grant || event == ContainerEvent::Unreserve);
        entry.task.filter(|task| task.app == goal.app && task.group as usize == group)?;
        under_way = under_way + u32::from(is_grant)
            - u32::from(matches!(event, ContainerEvent::Kill(_) | ContainerEvent::Release(_)));
        (is_grant && (is_over || under_way == count)).then_some(entry.at)
    })
}

fn is_spared(goal: Goal, text: &str) -> bool {
    let Aim::Spared(task) = goal.aim else { return false };
    let events = log_of(text).into_iter().filter_map(|entry| match entry.decision {
        Decision::Container(event, it) if it.id.app == goal.app && (task.is_some() || it.is_master) => {
            (entry.task.map(|it| (it.group, it.index)) == task).then_some(event)
        }
        _ => None,
    });
    let events: Vec<_> = events.collect();
    !events.is_empty()
        && !events.iter().any(|it| {
            matches!(it, ContainerEvent::Kill(_) | ContainerEvent::Node(NodeEvent::Evict(_) | NodeEvent::Refuse(_)))
        })
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<String, u64>,
    faults: Vec<String>,
}

impl Tally {
    fn read(&mut self, seed: u64, at: Millis, told: &Explanation) {
        *self.counts.entry(told.reason.clone()).or_default() += 1;
        if self.counts[&told.reason] == 1 {
            println!("{}", Explanation { tables: Vec::new(), ..told.clone() });
        }
        let text = told.to_string();
        let is_sound = told.answer.to_string().ends_with('.') && !text.contains("NaN") && !text.contains("..");
        if !is_sound || ["", "unknown"].contains(&told.reason.as_str()) {
            self.faults.push(format!("seed {seed} at {at}: {text}"));
        }
    }

    fn prove(&mut self, seed: u64, text: &str, Quest { goal, leads }: &Quest) {
        let before = goal.outcome(text, &[]).unwrap();
        for trial in leads.iter().map(|lead| goal.attempt(text, lead, &before)) {
            *self
                .counts
                .entry(if trial.result.is_ok() { "(fixes offered)" } else { "(changes ruled out)" }.into())
                .or_default() += 1;
            let Ok(effects) = &trial.result else { continue };
            let fixed = amend(text, &trial.change.set).unwrap();
            let holds = match goal.aim {
                aim if aim.is_wait() => reservation_served(*goal, &fixed).is_some_and(|after| {
                    let is_as_told = effects[0].after == headroom_analysis::units::clock(after / 1000 * 1000);
                    is_as_told && reservation_served(*goal, text).is_none_or(|before| after < before)
                }),
                _ => is_spared(*goal, &fixed) && !is_spared(*goal, text),
            };
            if !holds {
                self.faults.push(format!(
                    "seed {seed}: {goal:?} {:?} says {}, but {:?}",
                    trial.change.set,
                    effects[0],
                    served(*goal, &fixed)
                ));
            }
        }
    }

    fn examine(&mut self, seed: u64) {
        let switches = if seed.is_multiple_of(2) { Vec::new() } else { generator::switches::random(seed) };
        let text = amend(&generator::of_any_release(seed), &switches).unwrap();
        let (scenario, log) = (headroom_scenario::load(&text).into_result().unwrap(), log_of(&text));
        let (nodes, apps) = (scenario.nodes.len() as u64, scenario.apps.len() as u32);
        let mut recording = Recording::new(scenario.into());
        while !recording.extend(10_000) {}

        let (mut waits, mut deaths) = (Vec::new(), Vec::new());
        for sample in 0..MOMENTS {
            // Some fall in the middle of a millisecond's decisions.
            let at =
                log.get(log.len() * (2 * sample + 1) as usize / (2 * MOMENTS) as usize).map_or(0, |entry| entry.at);
            let moment = if sample % 2 == 0 { Moment::end_of(at + 700 * sample) } else { Moment { at, decisions: 1 } };
            for (.., told) in recording.explain_waits(moment) {
                self.read(seed, moment.at, &told);
                waits.extend(told.quest);
            }
            let others = [
                None,
                Some(Subject::Node(((seed + sample) % nodes.max(1)) as u32)),
                Some(Subject::Queue(sample as u32)),
            ];
            for subject in others.into_iter().chain((0..apps.min(3)).map(|app| Some(Subject::App(app)))) {
                self.read(seed, moment.at, &recording.explain(moment, subject));
            }
            self.read(seed, moment.at, &recording.explain_decision(moment));
        }
        let mut moment = Moment::default();
        for entry in &log {
            moment = Moment { at: entry.at, decisions: if moment.at == entry.at { moment.decisions + 1 } else { 1 } };
            let Decision::Container(
                event @ (ContainerEvent::Kill(_) | ContainerEvent::Node(NodeEvent::Evict(_))),
                victim,
            ) = entry.decision
            else {
                continue;
            };
            let is_kill = matches!(event, ContainerEvent::Kill(_));
            // An eviction is told from its own moment. To go back there would replay the run, for each of thousands.
            let asked_at = if is_kill { Moment::end_of(entry.at) } else { moment };
            let told = recording.explain(asked_at, Some(victim.id.into()));
            self.read(seed, entry.at, &told);
            let has_story = told.question == "Why was this killed?"
                && told.tables.iter().any(|it| it.title.starts_with("Why this one"));
            *self.counts.entry(if is_kill { "(kills)" } else { "(evictions)" }.into()).or_default() += 1;
            if is_kill && !has_story || told.is_aside {
                self.faults.push(format!("seed {seed} at {}: no story in {told}", entry.at));
            }
            deaths.extend(told.quest);
        }
        let reserved = log.iter().filter_map(|entry| match entry.decision {
            Decision::Container(ContainerEvent::Reserve, reservation) => Some((entry.at, reservation.id)),
            _ => None,
        });
        let mut reservations = Vec::new();
        for (at, id) in reserved.take(MOMENTS as usize) {
            let told = recording.explain(Moment::end_of(at + 1500), Some(id.into()));
            self.read(seed, at, &told);
            reservations.extend(told.quest.filter(|quest| quest.goal.aim.is_wait()));
        }
        for quests in [waits, reservations, deaths] {
            quests
                .get(seed as usize % quests.len().max(1))
                .into_iter()
                .for_each(|quest| self.prove(seed, &text, quest));
        }
    }
}

#[test]
fn every_wait_and_kill_is_explained_and_every_fix_works() {
    let scenarios = std::env::var("SCENARIOS").map_or(12, |number| number.parse().unwrap());
    let mut tally = Tally::default();
    (0..scenarios).for_each(|seed| tally.examine(seed));
    println!("{:#?}", tally.counts);
    assert!(
        tally.faults.is_empty(),
        "{} faults:\n{}",
        tally.faults.len(),
        tally.faults[..tally.faults.len().min(30)].join("\n")
    );
    assert!(tally.counts["(fixes offered)"] > 0 && tally.counts["(kills)"] > 0);
}
