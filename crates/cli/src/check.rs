//! `headroom check`

use std::io::{self, Write};

use headroom_review::{stated_metrics, variants};
use headroom_scenario::edit::Document;
use headroom_scenario::merge::Placed;
use headroom_scenario::{ProblemKind, QueueSize, Scenario, Severity, advise};
use serde_json::json;

use crate::input::{Input, Reading, placed_in};
use crate::{Failure, problems, terminal};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    input: Input,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut reading = self.input.read();
        require_queues(&mut reading);
        check_variants(&mut reading);
        add_advice(&mut reading);
        let printed = self.print(&reading, out);
        let kinds = reading.merged.problems.iter().map(|placed| placed.problem.kind);
        match kinds.min() {
            Some(ProblemKind::BadInput) => Err(Failure::BadInput),
            Some(ProblemKind::Refused) => Err(Failure::CheckFailed),
            _ => Ok(printed?),
        }
    }

    fn print(&self, Reading { merged, scenario, .. }: &Reading, out: &mut impl Write) -> io::Result<()> {
        let queues = scenario.as_ref().map(Scenario::queue_sizes).unwrap_or_default();
        if self.input.json {
            let problems = problems::to_json(merged);
            return writeln!(out, "{}", json!({ "ok": scenario.is_some(), "problems": problems, "queues": queues }));
        }
        problems::print(merged);
        if queues.is_empty() { Ok(()) } else { writeln!(out, "{}", table(&queues)) }
    }
}

/// A run applies no variant unless it is asked to, so only this finds the mistakes in all of them.
fn check_variants(Reading { merged, scenario, .. }: &mut Reading) {
    let Some(text) = merged.text.clone().filter(|_| scenario.is_some()) else { return };
    let errors = match stated_metrics(&text).and(variants(&text)) {
        Ok(all) => all.iter().filter_map(|variant| variant.apply(&text).err()).flatten().collect(),
        Err(problem) => vec![problem],
    };
    if !errors.is_empty() {
        let placed = placed_in(merged, &text, errors);
        merged.problems.splice(0..0, placed);
        *scenario = None;
    }
}

fn add_advice(Reading { merged, scenario, .. }: &mut Reading) {
    let Some((text, scenario)) = merged.text.as_ref().zip(scenario.as_ref()) else { return };
    let advice = advise(text, &Document::parse(text).unwrap_or_default(), &scenario.scheduler());
    let placed: Vec<_> = advice.into_iter().map(|problem| merged.place(problem)).collect();
    let notes = merged.problems.partition_point(|placed| placed.problem.severity() < Severity::Note);
    merged.problems.splice(notes..notes, placed);
}

fn table(queues: &[QueueSize]) -> String {
    let cluster = queues[0].guaranteed_mb.max(1) as f64;
    let share = |megabytes: i64| format!("{:.1}%", 100.0 * megabytes as f64 / cluster);
    let row = |&QueueSize { ref path, guaranteed_mb, maximum_mb }| {
        vec![path.clone(), guaranteed_mb.to_string(), share(guaranteed_mb), maximum_mb.to_string(), share(maximum_mb)]
    };
    terminal::figures(&["Queue", "Guaranteed MB", "of cluster", "Maximum MB", "of cluster"], queues.iter().map(row))
}

/// A run would supply queues to a capacity-scheduler.xml that has none, but a ResourceManager would not.
fn require_queues(Reading { merged, has_scheduler_file, scenario, supplied, .. }: &mut Reading) {
    if *has_scheduler_file && let Err(problem) = supplied.refuse_queues() {
        *scenario = None;
        merged.problems.retain(|placed| placed.problem.kind != ProblemKind::Supplied);
        merged.problems.insert(0, Placed { source: Some(0).filter(|_| merged.sources.len() == 1), problem });
    }
}
