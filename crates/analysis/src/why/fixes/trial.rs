//! Rerunning a scenario with a change, and weighing what comes of it.

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scenario::merge::Merged;
use headroom_scheduler::{AppEvent, AppId, Millis, RequestKey, Table};
use headroom_sim::{Simulation, State};
use serde::{Deserialize, Serialize};

use super::goal::Judge;
use super::{Aim, Change, Effect, Goal, Lead, Trial};
use crate::Palette;
use crate::units::{clock, grouped};
use crate::view::Axis;
use crate::why::case::Case;
use crate::why::waiting::{Cause, open_requests};
use crate::wording::Wording;

/// A change that only moves the wait to another limit is joined by that limit's own, up to this many times.
const MOST_FOLLOW_UPS: usize = 3;

/// What a run comes to, as far as a goal and its price go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// When the waiting thing is served or, for a victim, first runs.
    pub served: Option<Millis>,
    /// How often a victim dies, or by how many vcores a node is overdrawn.
    pub harm: u64,
    pub(super) duration: Millis,
    pub(super) careers: Table<AppId, Career>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Career {
    /// Of its first task.
    pub start: Option<Millis>,
    /// Only if it finishes.
    pub end: Option<Millis>,
    pub kills: u64,
}

struct Rerun {
    scenario: Arc<Scenario>,
    outcome: Outcome,
    /// What holds the goal's app up.
    obstacle: Option<Cause>,
}

/// The scenario's text with overrides applied, exactly as `--set` would.
pub fn amend(text: &str, set: &[String]) -> Result<String, String> {
    let mut merged = Merged::of_scenario(text);
    merged.apply_overrides(set);
    merged.text.ok_or_else(|| merged.problems.iter().map(|placed| placed.problem.to_string()).collect())
}

impl Goal {
    /// Runs the scenario with these overrides. `None` if it does not load.
    pub fn outcome(self, text: &str, set: &[String]) -> Option<Outcome> {
        self.rerun(text, set).map(|rerun| rerun.outcome)
    }

    /// Whether `after` is a fix for `before`. A wait must end, or shrink by a tenth and by more than two seconds.
    pub fn is_met(self, before: &Outcome, after: &Outcome) -> bool {
        match (self.aim, before.served, after.served) {
            (aim, Some(before), Some(after)) if aim.is_wait() => {
                after + (before.saturating_sub(self.at) / 10).max(2000) < before
            }
            (_, _, served) => served.is_some() && after.harm == 0,
        }
    }

    /// Tries each rung of a lead until one works. `before` is the outcome without any change.
    pub fn attempt(self, text: &str, lead: &Lead, before: &Outcome) -> Trial {
        self.climb(text, None, lead, before, MOST_FOLLOW_UPS)
    }

    fn climb(self, text: &str, base: Option<&Change>, lead: &Lead, before: &Outcome, follow_ups: usize) -> Trial {
        let (mut failure, mut next) = (None, None);
        let has_same_apps = |rerun: &Rerun| rerun.outcome.careers.len() == before.careers.len();
        for rung in &lead.rungs {
            let change = base.cloned().map_or_else(|| rung.clone(), |base| base.and(rung.clone()));
            let Some(Rerun { scenario, outcome, obstacle }) = self.rerun(text, &change.set).filter(has_same_apps)
            else {
                continue;
            };
            if self.is_met(before, &outcome) {
                return Trial { change, result: Ok(self.effects(&scenario, before, &outcome)) };
            }
            // Only a limit that this change has uncovered is followed up: the others have leads of their own.
            let bound = |cause: &Cause| cause.told.keys.iter().map(crate::why::Key::property).collect::<Vec<_>>();
            let is_new = |cause: &Cause| lead.is_aimed && bound(cause).iter().all(|key| !change.keys.contains(key));
            let is_fresh =
                |other: &Lead| other.is_aimed && other.rungs[0].keys.iter().all(|key| !change.keys.contains(key));
            let further = obstacle.filter(is_new).and_then(|cause| cause.aimed_leads().into_iter().find(is_fresh));
            next = next.or(further.map(|further| (change.clone(), further)));
            failure = Some(Trial { change, result: Err(self.shortfall(before, &outcome)) });
        }
        let further = next
            .filter(|_| follow_ups > 0)
            .map(|(base, further)| self.climb(text, Some(&base), &further, before, follow_ups - 1));
        let refused = || Trial { change: lead.rungs[0].clone(), result: Err("it cannot be applied".into()) };
        further.filter(|trial| trial.result.is_ok()).or(failure).unwrap_or_else(refused)
    }

    fn rerun(self, text: &str, set: &[String]) -> Option<Rerun> {
        let scenario = Arc::new(headroom_scenario::load(&amend(text, set).ok()?).scenario?);
        scenario.apps.get(self.app.0 as usize)?;
        let (mut simulation, mut judge) = (Simulation::new(Arc::clone(&scenario)), Judge::new(self, &scenario));
        let mut run_until = |simulation: &mut Simulation, time| {
            while simulation.step_relayed(time, &mut judge) {}
            let is_open = judge.outcome.served.is_none() && self.aim.is_wait();
            is_open.then(|| self.obstacle(simulation.state(), judge.end)).flatten()
        };
        let then = run_until(&mut simulation, self.at);
        let obstacle = run_until(&mut simulation, Millis::MAX).or(then);
        Some(Rerun { scenario, outcome: judge.outcome, obstacle })
    }

    fn obstacle(self, state: State<'_>, end: Option<AppEvent>) -> Option<Cause> {
        let queue_paths = &state.scheduler.queues().iter().map(|queue| queue.path.to_string()).collect();
        let words = Wording {
            scenario: state.scenario,
            palette: &Palette::of(state.scenario),
            queue_paths,
            axis: Axis::Memory,
        };
        let case = Case::of(state, words);
        if let Some(event @ (AppEvent::Reject(_) | AppEvent::Fail(_))) = end {
            return Some(case.refusal(self.app, event));
        }
        let app = state.scheduler.app(self.app)?;
        let is_wanted = |key: &RequestKey| self.aim.group().is_some_and(|group| group as i32 == key.group);
        let key = open_requests(app).find(is_wanted).or(open_requests(app).next())?;
        Some(case.cause(&mut state.scheduler.clone(), app, key, None, true))
    }

    fn shortfall(self, before: &Outcome, after: &Outcome) -> String {
        match (self.aim, after.served) {
            (_, None) if before.served.is_none() => "still does not start".into(),
            (_, None) => "it does not start".into(),
            (Aim::Spared(_) | Aim::InTime, _) => "it is still killed".into(),
            (Aim::WithinVcores, _) => "still overdrawn".into(),
            (_, Some(at)) if before.served.map(second) == Some(second(at)) => {
                format!("still starts at {}", second(at))
            }
            (_, Some(at)) => format!("starts at {}", second(at)),
        }
    }

    fn effects(self, scenario: &Scenario, before: &Outcome, after: &Outcome) -> Vec<Effect> {
        let name = |app: AppId| &scenario.apps[app].name;
        let (own, timing) = (name(self.app), |label, was, is| timing(label, was, is, after.duration));
        let first = match self.aim {
            Aim::Tasks { count: 1, .. } => timing("Its first task starts".into(), before.served, after.served),
            Aim::Tasks { .. } => timing("Its next task starts".into(), before.served, after.served),
            Aim::Reservation { number, .. } => timing(format!("{own} #{number} starts"), before.served, after.served),
            Aim::Spared(task) => {
                tally(format!("Kills of this {}", if task.is_some() { "task" } else { "AM" }), before.harm, after.harm)
            }
            Aim::InTime => tally("Kills for its age".into(), before.harm, after.harm),
            Aim::WithinVcores => tally("Most vcores overdrawn".into(), before.harm, after.harm),
        };
        // Of each app, its end; or its start, if it finishes in neither run.
        let shift = |app: AppId| {
            let (was, is) = (before.careers[app], after.careers[app]);
            let (verb, was, is) = if was.end.or(is.end).is_some() {
                ("finishes", was.end, is.end)
            } else {
                ("starts", was.start, is.start)
            };
            let delay = is.unwrap_or(2 * scenario.duration) as i64 - was.unwrap_or(2 * scenario.duration) as i64;
            (delay.abs() > 2000 && (app != self.app || verb == "finishes")).then_some((app, delay, verb, was, is))
        };
        let others = || scenario.apps.ids().filter(|&app| app != self.app).filter_map(shift);
        let payer = others().filter(|it| it.1 > 0).max_by_key(|it| it.1);
        let gainer = others().filter(|it| it.1 < 0).min_by_key(|it| it.1).filter(|_| payer.is_none());
        let shifts = [shift(self.app), gainer, payer].into_iter().flatten();
        let mut effects: Vec<Effect> = [first]
            .into_iter()
            .chain(shifts.map(|(app, _, verb, was, is)| timing(format!("{} {verb}", name(app)), was, is)))
            .collect();
        let count = |outcome: &Outcome, figure: fn(&Career) -> u64| outcome.careers.iter().map(figure).sum::<u64>();
        let payers = others().filter(|it| it.1 > 0).count() as u64;
        effects.extend((payers > 1).then(|| tally("Apps that are delayed".into(), 0, payers)));
        let (was, is) = (count(before, |it| it.kills), count(after, |it| it.kills));
        effects.extend(
            (was != is && (was, is) != (before.harm, after.harm)).then(|| tally("Kills in all".into(), was, is)),
        );
        effects
    }
}

fn second(at: Millis) -> String {
    clock(at / 1000 * 1000)
}

fn timing(label: String, before: Option<Millis>, after: Option<Millis>, end: Millis) -> Effect {
    let is_gain = after.unwrap_or(Millis::MAX) < before.unwrap_or(Millis::MAX);
    let apart = before.zip(after).map(|(before, after)| clock((before / 1000).abs_diff(after / 1000) * 1000));
    let difference =
        apart.map(|apart| format!("{apart} {}", if is_gain { "sooner" } else { "later" })).unwrap_or_default();
    let [before, after] = [before, after].map(|at| at.map_or_else(|| format!("not by {}", second(end)), second));
    Effect { label, before, after, difference, is_gain }
}

fn tally(label: String, before: u64, after: u64) -> Effect {
    let difference = format!("{} {}", grouped(before.abs_diff(after)), if after < before { "fewer" } else { "more" });
    Effect { label, before: grouped(before), after: grouped(after), difference, is_gain: after < before }
}
