//! What makes a scenario a counterexample.

use std::sync::Arc;

use headroom_scenario::{App, Loaded, Problem, ProblemKind, Scenario, load, quoted};
use headroom_scheduler::{AppId, Resources};
use headroom_sim::Status;
use serde::{Deserialize, Serialize};

use crate::expect::{Claim, Expectation, Test, Verdict, Who, judge_quickly, variant_named};
use crate::keys::check_keys;
use crate::{Better, Metric, Scope, Trial, Variant, with_overrides};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// What B is held against. It must come to no harm itself.
    pub a: Option<Variant>,
    pub b: Variant,
    pub harm: Harm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Harm {
    Breaks(Claim),
    /// B's figure is worse than A's by more than a margin, in the measure's unit.
    Worsens(Metric, f64),
}

impl Harm {
    /// Without a margin, any difference counts. The error is for the user.
    pub fn worsens(metric: Metric, margin: Option<&str>) -> Result<Self, String> {
        if metric.measure.describe().better == Better::Neither {
            return Err(format!("{} is neither better nor worse for being high.", quoted(metric.measure.key())));
        }
        match margin.map_or(Ok(0.0), |margin| crate::expect::read_amount(margin.trim(), metric.measure))? {
            margin if margin < 0.0 => Err("A margin cannot be negative.".into()),
            margin => Ok(Self::Worsens(metric, margin)),
        }
    }

    pub(super) fn claim(&self) -> Claim {
        match self {
            Self::Breaks(claim) => claim.clone(),
            Self::Worsens(metric, _) => Claim::measuring(metric),
        }
    }
}

impl Aim {
    /// To break an expectation of the scenario `text`.
    pub fn against(expectation: &Expectation, text: &str) -> Result<Self, Problem> {
        let variant = expectation.variant.as_ref().map(|name| variant_named(text, name)).transpose();
        let b = variant.map_err(|problem| Problem { span: expectation.span.clone(), ..problem })?;
        Ok(Self { a: None, b: b.unwrap_or_default(), harm: Harm::Breaks(expectation.claim.clone()) })
    }

    /// The queue that it is about.
    pub(super) fn queue(&self) -> Option<String> {
        match self.harm.claim().test {
            Test::Compare(_, Who::Scope(Scope::Queue(name)), ..) | Test::Next(_, Who::Scope(Scope::Queue(name))) => {
                Some(name)
            }
            _ => None,
        }
    }

    /// If it can be put to none of these scenarios, a search would find nothing for the wrong reason.
    pub(super) fn check(&self, samples: &[String]) -> Result<(), Problem> {
        if self.a.as_ref().is_some_and(|a| a.name == self.b.name) {
            return Err(ProblemKind::BadInput.because("A and B are the same variant."));
        }
        self.a.iter().chain([&self.b]).try_for_each(|side| check_keys(&side.overrides))?;
        let fault = |text: &String| {
            let sides = self.a.iter().chain([&self.b]);
            sides.map(|side| self.harm.claim().check(&*scenario_of(text, side)?)).find_map(Result::err)
        };
        match samples.iter().map(fault).collect::<Option<Vec<_>>>().and_then(|mut faults| faults.pop()) {
            Some(fault) => Err(ProblemKind::BadInput.because(fault)),
            None => Ok(()),
        }
    }

    pub(super) fn is_hit(&self, text: &str) -> bool {
        let shown = || {
            let (scenario, b) = self.judge(text, &self.b).filter(|(_, b)| b.value.is_some() || !self.compares())?;
            let a = || Some(self.judge(text, self.a.as_ref()?)?.1);
            let is_harmed = match &self.harm {
                Harm::Breaks(_) => !b.is_met && (self.a.is_none() || a()?.is_met),
                Harm::Worsens(metric, margin) => {
                    let rise = b.value? - a()?.value?;
                    *margin < if metric.measure.describe().better == Better::Higher { -rise } else { rise }
                }
            };
            Some(is_harmed && is_fair(scenario))
        };
        shown() == Some(true)
    }

    fn compares(&self) -> bool {
        matches!(self.harm.claim().test, Test::Compare(..))
    }

    pub(super) fn judge(&self, text: &str, side: &Variant) -> Option<(Arc<Scenario>, Verdict)> {
        let scenario = scenario_of(text, side).ok()?;
        let verdict = judge_quickly(&scenario, &[self.harm.claim()], &|_| ()).ok()?.pop()?;
        Some((scenario, verdict))
    }
}

/// Nothing may be left to be supplied, or a cut would make it larger.
fn scenario_of(text: &str, side: &Variant) -> Result<Arc<Scenario>, String> {
    let first = |problems: Vec<Problem>| problems[0].to_string();
    let applied = (!side.overrides.is_empty()).then(|| with_overrides(text, &side.overrides).map_err(first));
    let Loaded { scenario, problems, supplied } = load(applied.transpose()?.as_deref().unwrap_or(text));
    let is_whole = supplied.nodes.is_none() && supplied.queues.is_none() && supplied.apps.is_none();
    let scenario = scenario.ok_or_else(|| first(problems))?;
    is_whole.then(|| Arc::new(scenario)).ok_or_else(|| "The scenario is not whole.".into())
}

/// Whether every app is let in, has work, and could do it on an empty cluster. No scheduler could do well otherwise.
fn is_fair(scenario: Arc<Scenario>) -> bool {
    let homes =
        |size: Resources| scenario.nodes.entries().filter(move |(_, it)| size.is_within(it.size)).map(|it| it.0);
    let fit_together = |task: Resources, master: Resources| {
        let fit_apart = || homes(task).take(2).any(|first| homes(master).any(|second| first != second));
        homes(task + master).next().is_some() || fit_apart()
    };
    let can_run = |app: &App| {
        app.tasks.iter().any(|tasks| tasks.count > 0)
            && app.tasks.iter().all(|tasks| fit_together(tasks.size, app.master.unwrap_or_default()))
    };
    if scenario.apps.is_empty() || !scenario.apps.iter().all(can_run) {
        return false;
    }
    let mut trial = Trial::new(Arc::clone(&scenario));
    while !trial.advance(usize::MAX) {}
    scenario.apps.ids().all(|app: AppId| !matches!(trial.state().status(app), Status::Rejected | Status::Failed))
}
