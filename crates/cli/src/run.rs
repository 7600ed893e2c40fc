//! `headroom run`

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use comfy_table::{CellAlignment, Table, presets};
use headroom_analysis::findings::{Finding, Findings};
use headroom_analysis::ghost::{self, Contrast};
use headroom_analysis::units::{clock, count, grouped};
use headroom_analysis::{Measures, Recording, Summary};
use headroom_scenario::{Scenario, edit};
use headroom_scheduler::{Millis, QueueId};
use headroom_sim::{Entry, Observer, Simulation, State, Status};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::Failure;
use crate::exports::{Destinations, Exports, Unwritten};
use crate::input::{Input, Valid};

/// Steps between two looks at the progress bar and the log's buffer.
const SLICE: usize = 2048;
/// A run that is over by then shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    exports: Destinations,
}

/// All that is said of a run.
struct Report {
    simulation: Simulation,
    measures: Measures,
    findings: Vec<Finding>,
    /// When the run was forked, and what came of it.
    ghost: Option<(Millis, Vec<Contrast>)>,
}

impl Run {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { scenario, problems, text, .. } = self.input.load(out)?;
        let scenario = Arc::new(scenario);
        let exports = self.exports.open(&scenario, &self.input.files).map_err(|reason| self.input.fail(out, reason))?;
        let is_silent = exports.has_standard_output();
        let mut observers = (Measures::new(&scenario), &mut Findings::new(&scenario));
        let simulation = match simulate(Arc::clone(&scenario), exports, (!is_silent).then_some(&mut observers), out) {
            Ok(_) if is_silent => return Ok(()),
            Ok(simulation) => simulation,
            Err(Unwritten::File(reason)) => return Err(self.input.fail(out, reason)),
            Err(Unwritten::StandardOutput(error)) => return Err(error.into()),
        };
        let (measures, findings) = observers;
        let report =
            Report { findings: findings.finish(&simulation), simulation, measures, ghost: haunt(&text, scenario) };
        match self.input.json {
            true => print_json(&report, problems, out)?,
            false => {
                print_summary(&report.simulation, &report.measures, out)?;
                print_findings(&report.findings, out)?;
                report.ghost.iter().try_for_each(|(at, rows)| print_ghost(*at, rows, out))?;
            }
        }
        Ok(())
    }
}

type Reviewers<'a> = (Measures, &'a mut Findings);

struct Onlookers<'a, 'b> {
    exports: Exports,
    reviewers: Option<&'a mut Reviewers<'b>>,
}

impl Observer for Onlookers<'_, '_> {
    #[inline]
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.exports.record(state, entry);
        self.reviewers.iter_mut().for_each(|reviewers| reviewers.record(state, entry));
    }

    #[inline]
    fn settled(&mut self, state: State<'_>) {
        self.reviewers.iter_mut().for_each(|reviewers| reviewers.settled(state));
    }
}

impl Onlookers<'_, '_> {
    /// False if the run is over.
    #[inline]
    fn step(&mut self, simulation: &mut Simulation) -> bool {
        let limit = self.reviewers.as_ref().map_or(Millis::MAX, |(_, findings)| findings.due());
        if !simulation.step_until(limit, self) {
            self.reviewers.iter_mut().for_each(|(_, findings)| findings.survey(simulation));
        }
        !simulation.is_over()
    }
}

fn simulate(
    scenario: Arc<Scenario>,
    exports: Exports,
    reviewers: Option<&mut Reviewers<'_>>,
    out: &mut impl Write,
) -> Result<Simulation, Unwritten> {
    let (duration, started, mut bar) = (scenario.duration, Instant::now(), None);
    let (mut simulation, mut onlookers) = (Simulation::new(scenario), Onlookers { exports, reviewers });
    while (0..SLICE).all(|_| onlookers.step(&mut simulation)) {
        onlookers.exports.flush(out)?;
        if started.elapsed() > PATIENCE {
            let bar = bar.get_or_insert_with(|| progress_bar(duration));
            bar.set_position(simulation.now());
        }
    }
    bar.inspect(ProgressBar::finish_and_clear);
    onlookers.exports.finish(simulation.state(), out)?;
    Ok(simulation)
}

fn haunt(text: &str, scenario: Arc<Scenario>) -> Option<(Millis, Vec<Contrast>)> {
    let ghost = edit::ghost(text)?;
    let Some(before) = headroom_scenario::load(&ghost.text).scenario else {
        _ = writeln!(io::stderr(), "warning: {}", ghost::NOT_VALID);
        return None;
    };
    let [before, after] = [Arc::new(before), scenario].map(|scenario| {
        let mut recording = Recording::new(scenario);
        while !recording.extend(u64::MAX) {}
        recording
    });
    Some((ghost.at, ghost::contrast(&before, &after)))
}

/// It draws on standard error, and only if that is a terminal.
pub fn progress_bar(duration: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% of the duration, {eta} left");
    ProgressBar::new(duration).with_style(style.expect("the template is valid"))
}

fn leaves(simulation: &Simulation, measures: &Measures) -> Vec<(String, Summary)> {
    let scheduler = simulation.state().scheduler;
    let leaves = scheduler.subtree(QueueId::ROOT).into_iter().filter(|&id| scheduler.queues()[id].is_leaf());
    leaves.map(|id| (scheduler.queues()[id].path.to_string(), measures.of_leaf(id, simulation.now()))).collect()
}

/// How many apps ended in each way, leaving out the ways in which none did.
fn outcomes(simulation: &Simulation) -> Vec<(&'static str, u64)> {
    let state = simulation.state();
    let words = [
        (Status::Finished, "finished"),
        (Status::Live, "unfinished"),
        (Status::Rejected, "rejected"),
        (Status::Failed, "failed"),
        (Status::Killed, "killed"),
        (Status::Unsubmitted, "unsubmitted"),
    ];
    let apps = |status| state.scenario.apps.ids().filter(|&app| state.status(app) == status).count() as u64;
    words.into_iter().map(|(status, word)| (word, apps(status))).filter(|&(_, apps)| apps > 0).collect()
}

fn print_json(report: &Report, problems: serde_json::Value, out: &mut impl Write) -> io::Result<()> {
    let Report { simulation, measures, findings, ghost } = report;
    let with = |summary: Summary, fields: Vec<(&str, serde_json::Value)>| {
        let mut object = json!(summary);
        fields.into_iter().for_each(|(key, value)| object[key] = value);
        object
    };
    let queues =
        leaves(simulation, measures).into_iter().map(|(path, summary)| with(summary, vec![("path", json!(path))]));
    let fields = vec![
        ("ok", json!(true)),
        ("problems", problems),
        ("end", json!(simulation.now())),
        ("apps", outcomes(simulation).into_iter().collect()),
        ("queues", queues.collect()),
        ("findings", findings.iter().map(|finding| json!(finding.plain())).collect()),
        ("ghost", ghost.iter().map(|(at, rows)| json!({ "at": at, "contrasts": rows })).next().into()),
    ];
    writeln!(out, "{}", with(measures.summary(simulation.now()), fields))
}

fn print_summary(simulation: &Simulation, measures: &Measures, out: &mut impl Write) -> io::Result<()> {
    let apps = count(simulation.state().scenario.apps.len() as u64, "app");
    let outcomes: Vec<_> =
        outcomes(simulation).iter().map(|(word, apps)| format!("{} {word}", grouped(*apps))).collect();
    let outcomes = if outcomes.is_empty() { String::new() } else { format!(": {}", outcomes.join(", ")) };
    writeln!(out, "The run ends at {}, with {apps}{outcomes}.\n", clock(simulation.now()))?;

    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    let on_nodes = if simulation.state().scenario.settings.has_node_queues() { 3 } else { 0 };
    let counts =
        &["Allocations", "Marks", "Killable", "Kills", "Wasted", "Evictions", "Pauses", "Refusals"][..5 + on_nodes];
    table.set_header([&["Queue"], counts, &["Lost work", "Other lost work", "Starvation"]].concat());
    for (name, it) in
        leaves(simulation, measures).into_iter().chain([("all".into(), measures.summary(simulation.now()))])
    {
        let counted = [
            it.allocations,
            it.marks,
            it.killable_events,
            it.kills,
            it.wasted_kills,
            it.evictions,
            it.pauses,
            it.refusals,
        ];
        let costs = [it.lost_work, it.other_lost_work, it.starvation].map(|cost| cost.round() as u64);
        table.add_row([name].into_iter().chain(counted.into_iter().take(counts.len()).chain(costs).map(grouped)));
    }
    writeln!(
        out,
        "{}\n\nKillable is a count of events, and Wasted of kills that served no one.\nWork and starvation are in GB·s.",
        aligned(table)
    )
}

fn print_findings(findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
    if !findings.is_empty() {
        writeln!(out, "\n{}:", count(findings.len() as u64, "finding"))?;
    }
    for Finding { kind, text, moment, cases, .. } in findings {
        let cases = if *cases > 1 { format!(", the first of {}", grouped(*cases)) } else { String::new() };
        writeln!(out, "\n{} (at {}{cases})\n  {text}", kind.title(), clock(moment.at))?;
        if let Some(mend) = kind.mend_override() {
            writeln!(out, "  Hadoop has no setting for this. To see it mended: --set {mend}")?;
        }
    }
    Ok(())
}

fn print_ghost(at: Millis, rows: &[Contrast], out: &mut impl Write) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header([&format!("Forked at {}", clock(at)), "Ghost", "Now"]);
    table.add_rows(rows.iter().map(|row| [&row.name, &row.ghost, &row.now]));
    writeln!(out, "\n{}", aligned(table))
}

/// Names to the left, and figures to the right.
fn aligned(mut table: Table) -> String {
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}
