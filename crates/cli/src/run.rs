//! `headroom run`

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use comfy_table::{CellAlignment, Table, presets};
use headroom_analysis::units::{clock, count, grouped};
use headroom_analysis::{Measures, Summary};
use headroom_scenario::Scenario;
use headroom_scheduler::QueueId;
use headroom_sim::log::Log;
use headroom_sim::{Observer, Simulation, Status};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::Failure;
use crate::input::{Input, Valid};

/// Steps between two looks at the progress bar and the log's buffer.
const SLICE: usize = 2048;
/// A run that is over by then shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    input: Input,
    /// Write the decision log to PATH, or with - print only that
    #[arg(long, value_name = "PATH")]
    log: Option<PathBuf>,
}

impl Run {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { scenario, problems, .. } = self.input.load(out)?;
        let scenario = Arc::new(scenario);
        let mut measures = Measures::new(&scenario);
        let simulation = match self.log.as_deref() {
            None => simulate(scenario, &mut measures, |_| Ok(()))?,
            Some(path) if path == Path::new("-") => return Ok(simulate_with_log(scenario, &mut (), out).map(drop)?),
            Some(path) => {
                let written =
                    self.create_log(path).and_then(|mut file| simulate_with_log(scenario, &mut measures, &mut file));
                written.map_err(|error| {
                    self.input.fail(out, format!("cannot write the log to {}: {error}", path.display()))
                })?
            }
        };
        match self.input.json {
            true => print_json(&simulation, &measures, problems, out)?,
            false => print_summary(&simulation, &measures, out)?,
        }
        Ok(())
    }

    fn create_log(&self, path: &Path) -> io::Result<File> {
        if self.input.files.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false)) {
            return Err(io::Error::other("it is one of the input files"));
        }
        File::create(path)
    }
}

fn simulate<O: Observer>(
    scenario: Arc<Scenario>,
    observer: &mut O,
    mut between_slices: impl FnMut(&mut O) -> io::Result<()>,
) -> io::Result<Simulation> {
    let (duration, started, mut bar) = (scenario.duration, Instant::now(), None);
    let mut simulation = Simulation::new(scenario);
    while !simulation.is_over() {
        _ = (0..SLICE).all(|_| simulation.step(observer));
        between_slices(observer)?;
        if started.elapsed() > PATIENCE {
            let bar = bar.get_or_insert_with(|| progress_bar(duration));
            bar.set_position(simulation.now());
        }
    }
    bar.inspect(ProgressBar::finish_and_clear);
    Ok(simulation)
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(duration: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% of the duration, {eta} left");
    ProgressBar::new(duration).with_style(style.expect("the template is valid"))
}

fn simulate_with_log(
    scenario: Arc<Scenario>,
    observer: &mut impl Observer,
    out: &mut impl Write,
) -> io::Result<Simulation> {
    let mut observers = (Log::new(&scenario), observer);
    simulate(scenario, &mut observers, |(log, _)| out.write_all(log.text.drain(..).as_str().as_bytes()))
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

fn print_json(
    simulation: &Simulation,
    measures: &Measures,
    problems: serde_json::Value,
    out: &mut impl Write,
) -> io::Result<()> {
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
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.column_iter_mut().skip(1).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    writeln!(
        out,
        "{}\n\nKillable is a count of events, and Wasted of kills that served no one.\nWork and starvation are in GB·s.",
        table.trim_fmt()
    )
}
