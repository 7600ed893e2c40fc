//! A scenario's text, and the engine behind it.

use std::sync::Arc;

use headroom_analysis::Measures;
use headroom_analysis::findings::Findings;
use headroom_scenario::{Problem, Scenario, catalog, load};
use headroom_sim::{Auditor, Simulation};
use toml_writer::ToTomlKey;

use crate::{Target, seeds};

pub(crate) const TARGET: Target = Target { name: "scenario", run, seeds, words };

const STEPS: usize = 400;
/// The audit reads every container after every step, so only small runs are worth their time.
const MOST_NODES_AND_APPS: usize = 150;
const MOST_DECISIONS: usize = 400;

fn run(text: &str) {
    if let Some(scenario) = checked_load(text) {
        simulate(scenario, STEPS);
    }
}

/// Gives a scenario or an error, never both, and each problem has its place in the text.
pub(crate) fn checked_load(text: &str) -> Option<Scenario> {
    let loaded = load(text);
    assert_eq!(loaded.scenario.is_none(), loaded.problems.iter().any(Problem::is_error));
    for span in loaded.problems.iter().filter_map(|problem| problem.span.clone()) {
        assert!(span.start <= span.end && span.end <= text.len(), "a problem lies outside the text");
    }
    loaded.scenario
}

/// As `headroom run` does, under audit.
pub(crate) fn simulate(scenario: Scenario, steps: usize) {
    if scenario.nodes.len() + scenario.apps.len() > MOST_NODES_AND_APPS {
        return;
    }
    let (mut measures, mut findings, mut log) = (Measures::new(&scenario), Findings::new(&scenario), Vec::new());
    let (mut simulation, mut auditor) = (Simulation::new(Arc::new(scenario)), Auditor::default());
    for _ in 0..steps {
        let due = findings.due();
        if !simulation.step_until(due, &mut (((((), &mut auditor), &mut measures), &mut findings), &mut log)) {
            findings.survey(&simulation);
        }
        if simulation.is_over() || log.len() > MOST_DECISIONS {
            break;
        }
    }
    measures.summary(simulation.now());
    findings.finish(&simulation);
}

fn seeds() -> Vec<String> {
    seeds::scenarios(&["web/examples", "tests/hadoop/corners", "tests/hadoop/node-queues", "tests/browser/files"])
}

/// A line for each value that the catalog names, and all that the seeds have.
fn words() -> Vec<String> {
    let lines = catalog::all().flat_map(|setting| {
        let values = setting.choices().iter().copied().chain([setting.default.unwrap_or("1"), "true"]);
        values.map(|value| format!("{} = '{value}'\n", setting.key.to_toml_key()))
    });
    let seeds = seeds();
    lines.chain(seeds::lines_of(&seeds)).chain(seeds::words_of(&seeds)).collect()
}
