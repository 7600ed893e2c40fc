//! `headroom why`

use std::io::Write;

use headroom_analysis::Recording;
use headroom_analysis::units::{clock, parse_instant};
use headroom_analysis::view::Moment;
use headroom_analysis::why::{Quest, Report, Trial};
use headroom_scheduler::Millis;
use serde_json::json;

use crate::input::{Input, Valid};
use crate::{Failure, cores, terminal};

const STEPS_BETWEEN_REPORTS: u64 = 100_000;

#[derive(clap::Args)]
pub struct Why {
    #[command(flatten)]
    input: Input,
    /// An app; or a container such as 'etl#12', a node such as n3, or a queue
    #[arg(value_name = "APP")]
    subject: String,
    /// The moment to ask about, as in 90s or 1:30. Without it, the end of the run
    #[arg(long, value_name = "TIME", value_parser = parse_instant)]
    at: Option<Millis>,
    /// Try no fixes, each of which takes a rerun
    #[arg(long)]
    no_fixes: bool,
}

impl Why {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let Valid { scenario, text, problems, .. } = self.input.load(out)?;
        let scenario = self.input.runnable(scenario, out)?;
        let bar = cores::run_bar(scenario.duration);
        let mut recording = Recording::new(scenario);
        while !recording.extend(STEPS_BETWEEN_REPORTS) {
            bar.set_position(recording.computed_until());
        }
        bar.finish_and_clear();
        let subject = recording.subject_named(&self.subject).map_err(|reason| self.input.fail(out, reason))?;
        let at = self.at.unwrap_or(Millis::MAX).min(recording.computed_until());
        let explanation = recording.explain(Moment::end_of(at), Some(subject));
        let quest = explanation.quest.as_ref().filter(|_| !self.no_fixes);
        let report = Report::new(&explanation, &quest.map(|quest| try_leads(&text, quest)).unwrap_or_default());
        if self.input.json {
            let mut object = json!(report);
            (object["ok"], object["problems"], object["at"]) = (json!(true), problems, json!(at));
            writeln!(out, "{object}")?;
        } else {
            let text = format!("{} at {}. {}", self.subject, clock(at), report.text);
            write!(out, "{}", terminal::lines(&text))?;
        }
        Ok(())
    }
}

fn try_leads(text: &str, Quest { goal, leads }: &Quest) -> Vec<Option<Trial>> {
    let Some(before) = goal.outcome(text, &[]) else { return Vec::new() };
    cores::map(leads.iter().collect(), "fixes", |lead| Some(goal.attempt(text, lead, &before)))
}
