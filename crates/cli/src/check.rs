//! `headroom check`

use std::io::{self, Write};

use headroom_scenario::import::Placed;
use headroom_scenario::{Field, ProblemKind, Section};
use serde_json::json;

use crate::input::{Input, Reading};
use crate::{Failure, problems};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    input: Input,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut reading = self.input.read();
        require_queues(&mut reading);
        let printed = self.print(&reading, out);
        let kinds = reading.merged.problems.iter().map(|placed| placed.problem.kind);
        match kinds.min() {
            Some(ProblemKind::BadInput) => Err(Failure::BadInput),
            Some(ProblemKind::Refused) => Err(Failure::CheckFailed),
            _ => Ok(printed?),
        }
    }

    fn print(&self, Reading { merged, scenario, .. }: &Reading, out: &mut impl Write) -> io::Result<()> {
        if self.input.json {
            return writeln!(out, "{}", json!({ "ok": scenario.is_some(), "problems": problems::to_json(merged) }));
        }
        problems::print(merged);
        Ok(())
    }
}

/// A run would supply queues to a capacity-scheduler.xml that has none, but a ResourceManager would not.
fn require_queues(Reading { merged, scenario, supplied }: &mut Reading) {
    if merged.has_scheduler_file && supplied.queues.is_some() {
        *scenario = None;
        merged.problems.retain(|placed| placed.problem.kind != ProblemKind::Supplied);
        let mut problem =
            ProblemKind::Refused.because("`yarn.scheduler.capacity.root.queues` is not set, so there are no queues.");
        problem.field = Some(Field::new(Section::Top, "queues"));
        merged.problems.insert(0, Placed { source: Some(0).filter(|_| merged.sources.len() == 1), problem });
    }
}
