//! `headroom sweep`

use std::io::{self, Write};

use headroom_analysis::why::as_option;
use headroom_review::sweep::{Choice, Run, Sample, Score, Setup, Survey, Sweep};
use headroom_scenario::limits;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::input::{Input, Valid};
use crate::{Failure, cores, terminal};

#[derive(clap::Args)]
pub struct MakeSweep {
    #[command(flatten)]
    input: Input,
    /// Vary this, as in nodes.0.count=4..12, 'KEY=0..1 by 0.25' or KEY=a,b,c. Give it twice for a grid
    #[arg(long = "vary", value_name = "KEY=VALUES")]
    axes: Vec<String>,
    /// Run seeds 1 to N at each point [default: 10]. With 0, run each once as written
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=limits::SEEDS))]
    seeds: Option<u32>,
    /// Measure this, in place of lost-work and starvation. The frontier is that of the first two
    #[arg(long = "measure", value_name = "MEASURE")]
    measures: Vec<String>,
    /// Find the values that meet this claim, as in 'wait-p95 of queue adhoc <= 1m'. May be repeated
    #[arg(long = "goal", value_name = "CLAIM")]
    goals: Vec<String>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl MakeSweep {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { text, problems, .. } = self.input.load(out)?;
        let written = Setup::read(&text).map_err(|problem| self.input.fail_in(out, &text, vec![problem]))?;
        let either = |given: &[String], written| if given.is_empty() { written } else { given.to_vec() };
        let setup = Setup {
            axes: either(&self.axes, written.axes),
            measures: either(&self.measures, written.measures),
            goals: either(&self.goals, written.goals),
            seeds: self.seeds.unwrap_or(written.seeds),
        };
        let (survey, choices) = survey(&text, &setup).map_err(|cause| self.input.fail(out, cause))?;
        let is_ok = setup.goals.is_empty() || choices.iter().any(Choice::holds);
        let printed = if self.input.json {
            let mut object = to_json(&survey, &choices);
            (object["ok"], object["problems"]) = (json!(is_ok), problems);
            writeln!(out, "{object}")
        } else if self.csv {
            write!(out, "{}", survey.csv())
        } else {
            print(&survey, &choices, out)
        };
        if is_ok { Ok(printed?) } else { Err(Failure::CheckFailed) }
    }
}

fn survey(text: &str, setup: &Setup) -> Result<(Survey, Vec<Choice>), String> {
    let sweep = Sweep::new(text, setup)?;
    let survey = Survey::new(sweep.clone(), take(&sweep, &sweep.runs(), "runs"))?;
    let choices = survey.choices(take(&sweep, &survey.checks(), "checks"))?;
    Ok((survey, choices))
}

/// A short run costs no more than writing its scenario, so the seeds of a point share that.
fn take(sweep: &Sweep, runs: &[Run], noun: &str) -> Vec<Result<Sample, String>> {
    let samples = runs.par_chunk_by(|a, b| a.point == b.point).flat_map(|runs| {
        let text = sweep.scenario_at(runs[0].point);
        runs.par_iter().map(move |run| sweep.sample(text.as_ref()?, run.seed, &|_| ()))
    });
    cores::collect(samples, runs.len(), noun)
}

fn print(survey: &Survey, choices: &[Choice], out: &mut impl Write) -> io::Result<()> {
    let (Sweep { axes, metrics, goals, .. }, all) = (&survey.sweep, 0..survey.points.len());
    let mut line = |text: String| writeln!(out, "{}", terminal::lines(&text));
    line(format!("{}\n{}, ± its 95% interval.\n", survey.summary(), survey.basis()))?;
    let headings = axes.iter().map(|axis| axis.title()).chain(metrics.iter().map(|metric| metric.title().to_string()));
    let extras = ["Frontier".to_owned()].into_iter().chain((!goals.is_empty()).then(|| "Goals met".into()));
    let row = |at: usize| {
        let (point, values) = (&survey.points[at], survey.sweep.values(at).into_iter().map(String::from));
        let figures = (0..metrics.len()).map(|metric| survey.figure(at, metric));
        let figures = figures.map(|(mean, margin)| [mean].into_iter().chain(margin).collect::<Vec<_>>().join(" "));
        let frontier = if point.is_on_frontier { "yes" } else { "" };
        values.chain(figures).chain([frontier.into()]).chain((!goals.is_empty()).then(|| point.score.words())).collect()
    };
    line(terminal::table(2, |_| true, [headings.chain(extras).collect()].into_iter().chain(all.clone().map(row))))?;
    for (at, refusal) in all.filter_map(|at| Some((at, survey.points[at].refusal.as_ref()?))) {
        line(format!("{} cannot be run. {refusal}", survey.name(at)))?;
    }
    if !goals.is_empty() {
        line(format!("\n{}\n{}", survey.advice(choices), survey.goal_rule()))?;
    }
    for Choice { point, searched, checked } in choices {
        let options = survey.sweep.overrides(*point).iter().map(|set| as_option(set)).collect::<Vec<_>>().join(" ");
        line(format!("  {} searched, {} fresh: {options}", searched.words(), checked.words()))?;
    }
    Ok(())
}

fn to_json(survey: &Survey, choices: &[Choice]) -> Value {
    let sweep = &survey.sweep;
    let score = |score: &Score| json!({ "runs": score.runs, "met": score.met, "met-each": score.met_each });
    let points = survey.points.iter().enumerate().map(|(at, point)| {
        let estimates = sweep.metrics.iter().zip(&point.estimates);
        let measures: Map<_, _> = estimates.map(|(metric, estimate)| (metric.to_string(), json!(estimate))).collect();
        json!({
            "values": sweep.values(at),
            "set": sweep.overrides(at),
            "measures": measures,
            "frontier": point.is_on_frontier,
            "goals": (!sweep.goals.is_empty()).then(|| score(&point.score)),
            "error": point.refusal,
        })
    });
    let choices = choices.iter().map(|it| {
        let (searched, checked) = (score(&it.searched), score(&it.checked));
        json!({ "set": sweep.overrides(it.point), "holds": it.holds(), "searched": searched, "checked": checked })
    });
    json!({ "axes": sweep.axes, "seeds": sweep.seeds, "points": points.collect::<Value>(), "choices": choices.collect::<Value>() })
}
