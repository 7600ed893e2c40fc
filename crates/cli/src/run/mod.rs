//! `headroom run`

mod exports;
mod report;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use headroom_analysis::findings::Findings;
use headroom_analysis::ghost::{self, Contrast};
use headroom_analysis::{Measures, Recording};
use headroom_scenario::{Scenario, edit};
use headroom_scheduler::Millis;
use headroom_sim::{Entry, Observer, Simulation, State};
use indicatif::ProgressBar;

use self::exports::{Destinations, Exports, Unwritten};
use self::report::Report;
use crate::input::{Input, Valid};
use crate::{Failure, cores};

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

impl Run {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { scenario, problems, text, .. } = self.input.load(out)?;
        let scenario = self.input.runnable(scenario, out)?;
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
            true => report::print_json(&report, problems, out)?,
            false => report::print(&report, out)?,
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
        if let Some(reviewers) = &mut self.reviewers {
            reviewers.record(state, entry);
        }
    }

    #[inline]
    fn settled(&mut self, state: State<'_>) {
        if let Some(reviewers) = &mut self.reviewers {
            reviewers.settled(state);
        }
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
            let bar = bar.get_or_insert_with(|| cores::run_bar(duration));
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
