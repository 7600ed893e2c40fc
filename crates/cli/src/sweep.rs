//! `headroom sweep`

use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};
use headroom_review::sweep::{Choice, Run, Score, Setup, Survey, Sweep};
use headroom_scenario::limits;
use serde_json::{Map, Value, json};

use crate::input::{Input, Valid};
use crate::{Failure, cores};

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
    let take = |runs: Vec<Run>, noun| cores::map(runs, noun, |run| sweep.run(run, &|_| ()));
    let survey = Survey::new(sweep.clone(), take(sweep.runs(), "runs"))?;
    let choices = survey.choices(take(survey.checks(), "checks"))?;
    Ok((survey, choices))
}

fn print(survey: &Survey, choices: &[Choice], out: &mut impl Write) -> io::Result<()> {
    let (Sweep { axes, metrics, goals, .. }, all) = (&survey.sweep, 0..survey.points.len());
    let mut line = |text: String| writeln!(out, "{}", text.replace(|it: char| it.is_control() && it != '\n', " "));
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
    line(table(headings.chain(extras).collect(), all.clone().map(row).collect()))?;
    for (at, refusal) in all.filter_map(|at| Some((at, survey.points[at].refusal.as_ref()?))) {
        line(format!("{} cannot be run. {refusal}", survey.name(at)))?;
    }
    if !goals.is_empty() {
        line(format!("\n{}\n{}", survey.advice(choices), survey.goal_rule()))?;
    }
    for Choice { point, searched, checked } in choices {
        let options =
            survey.sweep.overrides(*point).into_iter().map(|it| format!("--set '{}'", it.replace('\'', r"'\''")));
        let options = options.collect::<Vec<_>>().join(" ");
        line(format!("  {} searched, {} fresh: {options}", searched.words(), checked.words()))?;
    }
    Ok(())
}

fn table(headings: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((2, 0)).set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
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
