//! Whether claims hold in one run, and the moment that shows it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use headroom_analysis::findings::{Finding, find};
use headroom_analysis::units::{clock, grouped, memory};
use headroom_analysis::view::{Moment, Subject};
use headroom_scenario::Scenario;
use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use super::target::Target;
use super::watch::{Sighting, Watch, Watched};
use super::{Claim, Quantity, Test, When};
use crate::{Unit, wording};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub is_met: bool,
    /// What was compared: a measure in its unit, memory in MB, or a count.
    pub value: Option<f64>,
    /// What the run shows, in a sentence.
    pub found: String,
    /// When it was decided. For a measure, that is when it crossed its limit, if it did.
    pub moment: Moment,
    /// For `next`, the container.
    pub subject: Option<Subject>,
}

/// One verdict for each claim. `progress` hears how much is done, from 0 to 1.
///
/// The error has the position of a claim that makes no sense in this scenario, and the reason for the user.
pub fn judge(
    scenario: &Arc<Scenario>,
    claims: &[Claim],
    progress: &dyn Fn(f64),
) -> Result<Vec<Verdict>, (usize, String)> {
    let mut verdicts = judge_quickly(scenario, claims, progress)?;
    claims.iter().zip(&mut verdicts).for_each(|(claim, verdict)| verdict.locate(claim, scenario, &|| progress(1.0)));
    Ok(verdicts)
}

/// Like [`judge`], but it does not look for when a measure crossed its limit, which takes two more runs.
pub fn judge_quickly(
    scenario: &Arc<Scenario>,
    claims: &[Claim],
    progress: &dyn Fn(f64),
) -> Result<Vec<Verdict>, (usize, String)> {
    let progress = |now: Millis| progress(now as f64 / scenario.duration.max(1) as f64);
    let mut watches = Vec::new();
    for (position, claim) in claims.iter().enumerate() {
        let target = claim.target(scenario).map_err(|cause| (position, cause))?;
        watches.extend((!matches!(claim.test, Test::NoFinding(_))).then(|| Watch::new(claim, target)));
    }
    headroom_sim::runnable(Arc::clone(scenario)).map_err(|problem| (0, problem.to_string()))?;
    let stops: BTreeSet<_> = watches.iter().flat_map(|watch| watch.claim.when.bounds()).collect();
    let mut watched = Watched::new(scenario, watches);
    stops.into_iter().for_each(|stop| watched.go_to(stop, &progress));

    let (mut watches, mut findings) = (watched.watchers.watches.iter(), BTreeMap::new());
    let verdict = |claim: &Claim| {
        let verdict = if let Test::NoFinding(kind) = claim.test {
            let [until, _] = claim.when.bounds();
            let found = findings.entry(until).or_insert_with(|| find(Arc::clone(scenario), until, &progress));
            of_finding(found.iter().find(|finding| finding.kind == kind), until.min(scenario.duration))
        } else {
            let watch = watches.next().expect("each such claim has a watch");
            of_sighting(watch, watch.decided.expect("its last stop decides it"), scenario)
        };
        // What has no figure is not met by denying it either.
        let is_void = matches!(claim.test, Test::Compare(..)) && verdict.value.is_none();
        Verdict { is_met: verdict.is_met != claim.is_negated && !is_void, ..verdict }
    };
    Ok(claims.iter().map(verdict).collect())
}

impl Claim {
    /// Whether its names and times are in a scenario. The error is for the user.
    pub fn check(&self, scenario: &Scenario) -> Result<(), String> {
        self.target(scenario).map(drop)
    }

    fn target(&self, scenario: &Scenario) -> Result<Target, String> {
        if let Some(late) = self.when.bounds().into_iter().find(|&it| it > scenario.duration && it != Millis::MAX) {
            return Err(format!("{} is past the scenario's duration of {}.", clock(late), clock(scenario.duration)));
        }
        match &self.test {
            Test::Compare(_, who, ..) | Test::Next(_, who) => Target::find(who, scenario),
            Test::NoFinding(_) => Ok(Target::Cluster),
        }
    }
}

impl Verdict {
    /// Its value, with the unit.
    pub fn figure(&self, claim: &Claim) -> Option<String> {
        let Test::Compare(quantity, ..) = claim.test else { return None };
        Some(amount(quantity, self.value?))
    }

    /// Moves to when a measure, which starts from nothing, came to stand as it does. It halves the run to find that.
    pub(crate) fn locate(&mut self, claim: &Claim, scenario: &Arc<Scenario>, is_busy: &dyn Fn()) {
        let Test::Compare(Quantity::Measure(_), _, comparison, super::Limit::Amount(limit)) = claim.test else {
            return;
        };
        let (Ok(target), Some(value)) = (claim.target(scenario), self.value) else { return };
        let is_crossed =
            |value: Option<f64>| comparison.holds(value.unwrap_or(0.0), limit) != comparison.holds(0.0, limit);
        if !is_crossed(Some(value)) {
            return;
        }
        let (watch, mut before) = (Watch::new(claim, target), Watched::new(scenario, Vec::new()));
        let (mut earliest, mut latest) = (0, self.moment.at);
        while earliest < latest {
            let (middle, mut probe) = (earliest.midpoint(latest), before.clone());
            probe.go_to(middle, &|_| is_busy());
            match is_crossed(probe.look(&watch, middle).value) {
                true => latest = middle,
                false => (earliest, before) = (middle + 1, probe),
            }
        }
        if latest < self.moment.at {
            self.found += &format!(" It crosses the limit at {}.", clock(latest));
            self.moment = Moment::end_of(latest);
        }
    }
}

fn of_finding(finding: Option<&Finding>, until: Millis) -> Verdict {
    Verdict {
        is_met: finding.is_none(),
        value: None,
        found: finding.map_or("There is none.".into(), |it| format!("At {}: {}", clock(it.moment.at), it.text)),
        moment: finding.map_or(Moment::end_of(until), |finding| finding.moment),
        subject: finding.map(|finding| finding.subject),
    }
}

fn of_sighting(watch: &Watch<'_>, sighting: Sighting, scenario: &Scenario) -> Verdict {
    let Sighting { passes, moment, value, container } = sighting;
    let time = clock(moment.at);
    let found = match (&watch.claim.test, value, container) {
        (_, _, Some(it)) => {
            let (app, node) = (&scenario.apps[it.id.app].name, Subject::Node(it.node.0));
            format!("It is {app} #{} on {node}, at {time}.", it.id.number)
        }
        (&Test::Compare(quantity, ..), Some(value), _) => match (watch.claim.when, passes, amount(quantity, value)) {
            (When::Throughout(..), true, amount) => format!("It is so throughout, and {amount} at {time}."),
            (When::Once(_), false, amount) => format!("It is never so, and {amount} at {time}."),
            (When::At(Millis::MAX), _, amount) => format!("It is {amount}."),
            (_, _, amount) => format!("It is {amount} at {time}."),
        },
        (Test::Compare(..), ..) => format!("There is nothing to measure at {time}."),
        _ => "There is none.".into(),
    };
    let subject = container.map(|container| container.id.into()).or(watch.target.subject());
    Verdict { is_met: passes, value, found, moment, subject }
}

fn amount(quantity: Quantity, value: f64) -> String {
    match quantity {
        Quantity::Level(level) if level.is_memory() => memory(value as i64),
        Quantity::Level(_) => grouped(value as u64),
        Quantity::Measure(measure) => match measure.describe().unit {
            Unit::GbSeconds => wording::figure(value, Unit::GbSeconds) + " GB·s",
            unit => wording::figure(value, unit),
        },
    }
}
