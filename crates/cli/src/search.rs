//! `headroom search`

use std::io::{self, Write};

use headroom_review::expect::{Claim, expectations, variant_named};
use headroom_review::search::{Aim, Harm, Search, USUAL_ATTEMPTS};
use headroom_review::{Metric, Variant, View, sides};
use headroom_scenario::limits::ATTEMPTS;
use headroom_scenario::{Problem, ProblemKind};
use rayon::prelude::*;
use serde_json::json;

use crate::input::{Input, Valid};
use crate::{Failure, cores};

#[derive(clap::Args)]
pub struct Hunt {
    #[command(flatten)]
    input: Input,
    /// Break this, as in 'no kill-loop', in place of the scenario's own expectations. May be repeated
    #[arg(long = "expect", value_name = "CLAIM")]
    claims: Vec<Claim>,
    /// Find where B is worse than A by this measure, as in lost-work
    #[arg(long, value_name = "MEASURE", conflicts_with = "claims")]
    worse: Option<Metric>,
    /// By more than this, as in 5m or 1000
    #[arg(long, value_name = "AMOUNT", requires = "worse")]
    by: Option<String>,
    /// The variant that is A, which must meet the claim that B breaks
    #[arg(short, value_name = "VARIANT")]
    a: Option<String>,
    /// The variant that is B
    #[arg(short, value_name = "VARIANT")]
    b: Option<String>,
    /// B is the scenario with this change, and A the scenario without. May be repeated
    #[arg(long = "change", value_name = "KEY=VALUE", conflicts_with_all = ["a", "b"])]
    changes: Vec<String>,
    /// Keep the scenario's nodes, and draw only workloads
    #[arg(long)]
    keep_nodes: bool,
    /// Give up after so many scenarios
    #[arg(long, value_name = "N", default_value_t = USUAL_ATTEMPTS,
        value_parser = clap::value_parser!(u32).range(1..=i64::from(ATTEMPTS)))]
    attempts: u32,
}

impl Hunt {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let mut reading = self.input.read();
        // What is missing is drawn here, and not supplied.
        reading.merged.problems.retain(|placed| placed.problem.kind != ProblemKind::Supplied);
        let Valid { text, problems, .. } = self.input.accept(reading, out)?;
        let search = self.aims(&text).and_then(|aims| Search::new(&text, aims, self.keep_nodes).map_err(|it| vec![it]));
        let search = search.map_err(|problems| self.input.fail_in(out, &text, problems))?;
        let found = cores::find_first(self.attempts, "scenarios", |attempt| search.attempt(attempt)).map(|hit| {
            cores::spin("Shrinking", || search.shrink(&hit, &|texts, test| texts.par_iter().map(test).collect()))
        });
        let printed = match (&found, self.input.json) {
            (_, true) => {
                let attempts = found.as_ref().map_or(self.attempts, |found| found.attempts);
                let found = found.as_ref().map(|it| {
                    let (nodes, apps, at) = (it.size.nodes, it.size.apps, it.moment.at);
                    json!({ "scenario": it.scenario, "text": it.fault, "at": at, "nodes": nodes, "apps": apps })
                });
                let ok = found.is_none();
                writeln!(
                    out,
                    "{}",
                    json!({ "ok": ok, "problems": problems, "attempts": attempts, "counterexample": found })
                )
            }
            (Some(found), false) => {
                _ = writeln!(io::stderr(), "{}", found.origin());
                write!(out, "{}", found.scenario)
            }
            (None, false) => writeln!(out, "{}", Search::no_luck(self.attempts)),
        };
        if found.is_some() { Err(Failure::CheckFailed) } else { Ok(printed?) }
    }

    fn aims(&self, text: &str) -> Result<Vec<Aim>, Vec<Problem>> {
        let refuse = |cause: String| vec![ProblemKind::BadInput.because(cause)];
        let chosen = self.sides(text).map_err(|problem| vec![problem])?;
        if let Some((a, b)) = &chosen {
            a.iter().chain([b]).try_for_each(|side| side.apply(text).map(drop))?;
        }
        let aim = |harm| {
            let (a, b) = chosen.clone().unwrap_or_default();
            Aim { a, b, harm }
        };
        if let Some(metric) = &self.worse {
            return Ok(vec![aim(Harm::worsens(metric.clone(), self.by.as_deref()).map_err(refuse)?)]);
        } else if !self.claims.is_empty() {
            return Ok(self.claims.iter().cloned().map(Harm::Breaks).map(aim).collect());
        }
        match expectations(text)? {
            none if none.is_empty() => {
                Err(refuse("Say what to look for, with --expect or --worse, or under [[expect]].".into()))
            }
            stated if chosen.is_some() => Ok(stated.into_iter().map(|it| aim(Harm::Breaks(it.claim))).collect()),
            stated => stated.iter().map(|it| Aim::against(it, text).map_err(|problem| vec![problem])).collect(),
        }
    }

    /// A and B, if the options choose them.
    fn sides(&self, text: &str) -> Result<Option<(Option<Variant>, Variant)>, Problem> {
        let offered = sides(text)?;
        Ok(match (&self.a, &self.b, &self.worse) {
            _ if !self.changes.is_empty() => {
                let b = Variant { name: "With the change".into(), overrides: self.changes.clone(), spans: Vec::new() };
                Some((Some(Variant { name: "Without the change".into(), ..Variant::default() }), b))
            }
            (None, None, None) => None,
            (None, Some(b), None) => Some((None, variant_named(text, b)?)),
            (a, b, _) => {
                let [a, b] = View::named(text, [a.as_deref(), b.as_deref()])?.sides;
                Some((Some(offered[a].clone()), offered[b].clone()))
            }
        })
    }
}
