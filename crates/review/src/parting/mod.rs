//! Where the two runs of one seed go their own ways.

mod fates;
mod lockstep;

use std::sync::Arc;

use headroom_analysis::Recording;
use headroom_analysis::view::{Moment, Phrase, Query, Subject};
use headroom_scenario::Scenario;
use headroom_scheduler::{ContainerEvent, Decision, KillCause, Millis};
use headroom_sim::Entry;
use serde::{Deserialize, Serialize};

use self::fates::Fates;
pub use self::fates::{Death, Setback};
use self::lockstep::{Instant, Lockstep};

/// Once two runs have parted, nearly every instant differs, so the later ones say little.
const MOST_DIFFERENCES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parting {
    /// The first decision that differs, and then, if that is another, the first grant or kill that does.
    pub forks: Vec<Fork>,
    /// The first times at which the decisions differ.
    pub differences: Vec<Millis>,
    /// Tasks that were killed or evicted on one side only: how many on each, and the first of them.
    pub death_counts: [usize; 2],
    pub deaths: Vec<Death>,
    /// Of the app that was asked about, if it ends later under B.
    pub setback: Option<Setback>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub at: Millis,
    pub is_first: bool,
    pub sides: [Course; 2],
}

/// What one side does at a fork.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub moment: Moment,
    pub caption: Phrase,
    /// Why. For a side that decides nothing, it is about what the other side acts on.
    pub reason: Phrase,
}

/// When the logs first differ. It runs no further than that.
pub fn first_difference(scenarios: [Arc<Scenario>; 2]) -> Option<Millis> {
    let mut runs = Lockstep::new(scenarios.clone());
    std::iter::from_fn(|| runs.next_instant()).find(|it| it.difference(&scenarios, |_| true).is_some()).map(|it| it.at)
}

impl Parting {
    /// `focus` names a written app or a class. `progress` hears how much is done, from 0 to 1.
    pub fn of(scenarios: [Arc<Scenario>; 2], focus: Option<&str>, progress: &dyn Fn(f64)) -> Self {
        let (mut runs, mut fates) = (Lockstep::new(scenarios.clone()), Fates::new(&scenarios));
        let (mut differences, mut first, mut placement) = (Vec::new(), None, None);
        let end = scenarios[0].duration.max(scenarios[1].duration).max(1);
        while let Some(instant) = runs.next_instant() {
            fates.follow(&instant);
            progress(instant.at as f64 / end as f64);
            let Some(positions) = instant.difference(&scenarios, |_| true) else { continue };
            if differences.len() < MOST_DIFFERENCES {
                differences.push(instant.at);
            }
            first.get_or_insert_with(|| (instant.clone(), positions));
            if placement.is_none() {
                placement = instant.difference(&scenarios, moves_a_container).map(|positions| (instant, positions));
            }
        }
        let placement = placement.filter(|(later, _)| first.as_ref().is_some_and(|(first, _)| first.at < later.at));
        let mut recordings = scenarios.clone().map(Recording::new);
        let forks = [(first, true), (placement, false)].into_iter().filter_map(|(found, is_first)| {
            let (instant, positions) = found?;
            let sides = [0, 1].map(|side| course(&mut recordings[side], &scenarios, &instant, positions, side));
            Some(Fork { at: instant.at, is_first, sides })
        });
        let (death_counts, deaths) = fates.deaths();
        Self {
            forks: forks.collect(),
            differences,
            death_counts,
            deaths,
            setback: focus.and_then(|it| fates.setback(it)),
        }
    }
}

impl Setback {
    /// As [`Parting::of`] finds it, without the rest.
    pub fn of(scenarios: [Arc<Scenario>; 2], focus: &str) -> Option<Self> {
        let (mut fates, mut runs) = (Fates::new(&scenarios), Lockstep::new(scenarios));
        std::iter::from_fn(|| runs.next_instant()).for_each(|instant| fates.follow(&instant));
        fates.setback(focus)
    }
}

impl Fork {
    pub fn title(&self) -> &'static str {
        if self.is_first { "first differing decision" } else { "first differing grant or kill" }
    }
}

fn moves_a_container(entry: &Entry) -> bool {
    matches!(entry.decision, Decision::Container(ContainerEvent::Allocate { .. } | ContainerEvent::Kill(_), _))
}

fn course(
    recording: &mut Recording,
    scenarios: &[Arc<Scenario>; 2],
    instant: &Instant,
    positions: [Option<usize>; 2],
    side: usize,
) -> Course {
    while recording.computed_until() <= instant.at && !recording.extend(256) {}
    let Some(position) = positions[side] else {
        let (other, moment) = (1 - side, Moment::end_of(instant.at));
        let acted_on = positions[other]
            .and_then(|it| counterpart(&instant.entries[other][it], &scenarios[other], &scenarios[side]));
        let caption =
            if instant.entries[side].is_empty() { "Nothing happens then." } else { "No such thing happens then." };
        return Course { moment, caption: caption.into(), reason: recording.explain(moment, acted_on).answer };
    };
    // A grant is told with the kills that make room for it.
    let makes_room =
        |it: &&Entry| matches!(it.decision, Decision::Container(ContainerEvent::Kill(KillCause::MakeRoom(_)), _));
    let kills = instant.entries[side][position + 1..].iter().take_while(makes_room).count();
    let moment = Moment { at: instant.at, decisions: (position + kills) as u32 + 1 };
    let caption = recording.bare_frame(Query { moment, ..Query::default() }).caption.text;
    // The answer about a victim is for a container that runs. Of a marked reservation, the caption says all.
    let is_explained = !matches!(
        instant.entries[side][position].decision,
        Decision::Container(ContainerEvent::Mark { .. } | ContainerEvent::Killable, it) if it.is_reservation
    );
    let reason = is_explained.then(|| recording.explain_decision(moment).answer);
    let reason = reason.filter(|reason| *reason != caption).unwrap_or_default();
    Course { moment, caption, reason }
}

/// What a decision in one run is about, as the other run knows it.
fn counterpart(entry: &Entry, own: &Scenario, other: &Scenario) -> Option<Subject> {
    let name = &own.apps[lockstep::app_of(entry)].name;
    let app = other.apps.iter().position(|app| app.name == *name)?;
    let has_task = |task: &headroom_sim::TaskId| {
        other.apps.get(app).and_then(|it| it.tasks.get(task.group as usize)).is_some_and(|it| task.index < it.count)
    };
    Some(match entry.task.filter(has_task) {
        Some(task) => Subject::Task { app: app as u32, group: task.group, index: task.index },
        None => Subject::App(app as u32),
    })
}
