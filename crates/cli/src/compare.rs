//! `headroom compare`

use std::io::{self, Write};
use std::path::PathBuf;

use headroom_review::parting::first_difference;
use headroom_review::report::{self, Block, Evidence, Material, Report, Table};
use headroom_review::text::{Span, Text};
use headroom_review::{Metric, Plan, Review, Side, View};
use headroom_scenario::{Problem, limits};
use serde_json::{Value, json};

use crate::input::{Input, Valid, name_of};
use crate::link::Base;
use crate::{Failure, cores, terminal};

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help("Two scenarios, A and B, or one that has variants").num_args(1..=2)))]
pub struct Compare {
    #[command(flatten)]
    input: Input,
    /// Run seeds 1 to N on all cores, and give intervals
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=limits::SEEDS))]
    seeds: Option<u32>,
    /// The variant that is A
    #[arg(short, value_name = "VARIANT")]
    a: Option<String>,
    /// The variant that is B
    #[arg(short, value_name = "VARIANT")]
    b: Option<String>,
    /// Judge by this, as in lost-work or 'wait-p95 of queue adhoc'. May be repeated
    #[arg(long = "measure", value_name = "MEASURE")]
    metrics: Vec<Metric>,
    /// Print a report in this format
    #[arg(long, value_enum, conflicts_with = "json")]
    report: Option<Format>,
    #[command(flatten)]
    base: Base,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "md")]
    Markdown,
    Html,
    Csv,
}

/// A plan, with the scenario whose variants it compares, and the input's warnings.
type Planned = (Plan, Option<(String, View)>, Vec<Value>);

impl Compare {
    pub fn run(self, out: &mut impl Write) -> Result<(), Failure> {
        let (mut plan, source, problems) = match &self.input.files[..] {
            [a, b] => self.plan_files([a, b], out)?,
            _ => self.plan_variants(out)?,
        };
        plan.seeds = self.seeds.unwrap_or(plan.seeds);
        if !self.metrics.is_empty() {
            plan.metrics.clone_from(&self.metrics);
        }
        let pairs = cores::map(plan.runs(), "seeds", |seed| {
            plan.run_by(seed, |[a, b]| rayon::join(|| a.finish(), || b.finish()).into())
        });
        let pairs = pairs.into_iter().collect::<Result<_, _>>().map_err(|cause| self.input.fail(out, cause))?;
        let (text, view) = source.unzip();
        let mut material = Material { plan, pairs, source: text };
        if self.report.is_some() && !self.base.keep_names {
            material = material.for_sharing();
        }
        let review = Review::new(material.plan, material.pairs);
        if self.input.json {
            let scenarios = review.plan.scenarios(None).map_err(|cause| self.input.fail(out, cause))?;
            let mut object = report::json(&review, first_difference(scenarios));
            (object["ok"], object["problems"]) = (json!(true), json!(problems));
            return Ok(writeln!(out, "{object}")?);
        } else if let Some(Format::Csv) = self.report {
            return Ok(write!(out, "{}", report::csv(&review))?);
        }
        let gather = if let Some(Format::Html) = self.report { Evidence::gather } else { Evidence::for_text };
        let evidence = gather(&review.plan, review.suspect()).map_err(|cause| self.input.fail(out, cause))?;
        let source = material.source.as_deref().zip(view);
        let report = Report { review: &review, evidence: &evidence, base: &self.base.base, source };
        Ok(match self.report {
            Some(Format::Html) => write!(out, "{}", report.html()),
            Some(_) => write!(out, "{}", report.markdown()),
            None => report.blocks().iter().try_for_each(|block| print(block, out)),
        }?)
    }

    fn plan_files(&self, files: [&PathBuf; 2], out: &mut impl Write) -> Result<Planned, Failure> {
        if self.a.is_some() || self.b.is_some() {
            return Err(self
                .input
                .fail(out, "-a and -b choose among the variants of one file, but two are given.".into()));
        }
        let mut warnings = Vec::new();
        let mut side = |path: &PathBuf| {
            let Valid { text, problems, .. } = self.input.of_file(path).load(out)?;
            warnings.extend(problems.as_array().into_iter().flatten().cloned());
            Ok::<_, Failure>(Side { name: name_of(path), text })
        };
        let sides = [side(files[0])?, side(files[1])?];
        Ok((Plan::of(sides).map_err(|problem| self.input.fail(out, problem.to_string()))?, None, warnings))
    }

    fn plan_variants(&self, out: &mut impl Write) -> Result<Planned, Failure> {
        let Valid { text, problems, selection, .. } = self.input.load(out)?;
        let names = [self.a.as_deref(), self.b.as_deref()];
        let linked = selection.as_deref().and_then(View::parse).filter(|_| names == [None, None]);
        let plan = || -> Result<_, Vec<Problem>> {
            let view = linked.map_or_else(|| View::named(&text, names), Ok).map_err(|problem| vec![problem])?;
            Ok((Plan::of_variants(&text, view.sides)?, view))
        };
        let (plan, view) = plan().map_err(|problems| self.input.fail_in(out, &text, problems))?;
        Ok((plan, Some((text, view)), problems.as_array().cloned().unwrap_or_default()))
    }
}

fn print(block: &Block<'_>, out: &mut impl Write) -> io::Result<()> {
    // A link is a thousand characters, and a report has them.
    let plain = |text: &Text| {
        let spans = text.0.iter().filter(|span| !matches!(span, Span::Link { .. }));
        terminal::line(&spans.map(Span::words).collect::<String>())
    };
    match block {
        Block::Title(text) | Block::Lead(text) => writeln!(out, "{}\n", plain(text)),
        Block::Heading(words) => writeln!(out, "\n{words}"),
        Block::Paragraph(text) => writeln!(out, "{}", plain(text)),
        Block::List(items) => items.iter().try_for_each(|item| writeln!(out, "  {}", plain(item))),
        Block::Table(Table { columns, rows }) | Block::Measures(Table { columns, rows }, ..) => {
            let headings = columns.iter().map(|(heading, _)| heading.clone()).collect();
            let rows = [headings].into_iter().chain(rows.iter().map(|row| row.iter().map(plain).collect()));
            writeln!(out, "{}", terminal::table(2, |column| columns[column].1, rows))
        }
        Block::Timelines(_) | Block::Folded(..) => Ok(()),
    }
}
