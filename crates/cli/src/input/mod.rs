//! What every command takes: files or links, overrides, and `--json`.

mod sources;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use headroom_import::table::Meaning;
use headroom_import::{FileReport, Imported, Options, import};
use headroom_review::{View, sides};
use headroom_scenario::merge::{Merged, Placed, Source};
use headroom_scenario::{Loaded, Problem, ProblemKind, Scenario, Supplied, limits, load};
use serde_json::json;

pub use self::sources::{name_of, source_of};
use crate::{Failure, problems};

#[derive(Clone, clap::Args)]
pub struct Input {
    /// A scenario, a link, any file that can be imported, or - for standard input. Several are merged
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Override a value, as in 'queues."root.a".capacity=60' or nodes.0.count=12
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Apply this one of the scenario's variants, after the overrides
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Say what a column of a table of jobs means, as in 'Runtime=duration:min' or 3=ignore
    #[arg(long = "column", value_name = "HEADER=MEANING", value_parser = column)]
    columns: Vec<(String, Meaning)>,
    /// Replace the nodes that have no label by this many equal ones, in racks of 40
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::NODES as i64))]
    nodes: Option<u32>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn column(text: &str) -> Result<(String, Meaning), String> {
    let (header, meaning) = text.rsplit_once('=').ok_or("write it as HEADER=MEANING")?;
    Ok((header.into(), meaning.parse()?))
}

/// All that came of reading the input.
pub struct Reading {
    /// Its `problems` are all of them, errors first.
    pub merged: Merged,
    pub files: Vec<FileReport>,
    pub has_scheduler_file: bool,
    /// The files that are not scenarios, whole. Those in `merged` have only what a message may show.
    pub originals: Vec<Source>,
    pub scenario: Option<Scenario>,
    pub supplied: Supplied,
    /// That of the last link among the files.
    pub selection: Option<String>,
}

/// Input without errors.
pub struct Valid {
    pub scenario: Scenario,
    /// The files and overrides as one scenario.
    pub text: String,
    /// What was imported.
    pub files: Vec<FileReport>,
    pub supplied: Supplied,
    pub selection: Option<String>,
    /// The warnings and notes, for a command's JSON.
    pub problems: serde_json::Value,
}

impl Input {
    /// The same options, for one of the files alone.
    pub fn of_file(&self, path: &Path) -> Self {
        Self { files: vec![path.into()], ..self.clone() }
    }

    /// Prints nothing.
    pub fn read(&self) -> Reading {
        let (mut sources, mut problems, mut selection) = (Vec::new(), Vec::new(), None);
        for (index, path) in self.files.iter().enumerate() {
            let (source, selected, found) = source_of(path);
            problems.extend(found.into_iter().map(|problem| Placed { source: Some(index), problem }));
            selection = selected.or(selection);
            sources.push(source);
        }
        let reading = self.read_sources(&sources, problems);
        sources.retain(|source| reading.files.iter().any(|file| file.name == source.name));
        Reading { selection, originals: sources, ..reading }
    }

    /// Takes these in place of its files. `problems` are those of getting them.
    pub fn read_sources(&self, sources: &[Source], mut problems: Vec<Placed>) -> Reading {
        let nodes = self.nodes.map(|nodes| nodes as usize);
        let options = Options { columns: self.columns.clone(), nodes, ..Options::default() };
        let Imported { mut merged, files, has_scheduler_file, .. } = import(sources, &options);
        for unreadable in problems.iter().filter(|placed| placed.problem.is_error()) {
            merged.text = None;
            merged.problems.retain(|placed| placed.source != unreadable.source);
        }
        merged.apply_overrides(&self.overrides);
        problems.append(&mut merged.problems);
        let (mut scenario, mut supplied) = (None, Supplied::default());
        if let Some(loaded) = merged.text.as_deref().map(load) {
            problems.extend(loaded.problems.into_iter().map(|problem| merged.place(problem)));
            (scenario, supplied) = (loaded.scenario, loaded.supplied);
        }
        if let Some(text) = merged.text.clone().filter(|_| scenario.is_some()) {
            match self.chosen_variant(&text) {
                Ok(None) => {}
                Ok(Some(applied)) => {
                    Loaded { scenario, supplied, .. } = load(&applied);
                    merged.text = Some(applied);
                }
                Err(errors) => {
                    scenario = None;
                    problems.extend(placed_in(&mut merged, &text, errors));
                }
            }
        }
        problems.sort_by_key(|Placed { source, problem }| {
            (problem.severity(), *source, problem.span.as_ref().map(|span| span.start))
        });
        merged.problems = problems;
        Reading { merged, files, has_scheduler_file, originals: Vec::new(), scenario, supplied, selection: None }
    }

    fn chosen_variant(&self, text: &str) -> Result<Option<String>, Vec<Problem>> {
        let Some(name) = &self.variant else { return Ok(None) };
        let chosen = View::named(text, [Some(name), None]).and_then(|view| Ok(sides(text)?.swap_remove(view.sides[0])));
        chosen.map_err(|problem| vec![problem])?.apply(text).map(Some)
    }

    /// Prints the problems on standard error. With `--json`, errors go to `out` as well.
    pub fn load(&self, out: &mut impl Write) -> Result<Valid, Failure> {
        self.accept(self.read(), out)
    }

    /// Refuses a scenario whose run would never end.
    pub fn runnable(&self, scenario: Scenario, out: &mut impl Write) -> Result<Arc<Scenario>, Failure> {
        headroom_sim::runnable(scenario.into()).map_err(|problem| self.fail(out, problem.to_string()))
    }

    /// As [`Self::load`], for what has been read.
    pub fn accept(&self, reading: Reading, out: &mut impl Write) -> Result<Valid, Failure> {
        let Reading { mut merged, files, scenario, supplied, selection, .. } = reading;
        problems::print(&merged);
        let problems = problems::to_json(&merged);
        match scenario.zip(merged.text.take()) {
            Some((scenario, text)) => Ok(Valid { scenario, text, files, supplied, selection, problems }),
            None => Err(self.refuse(out, problems)),
        }
    }

    /// Ends a command for a reason of its own.
    pub fn fail(&self, out: &mut impl Write, message: String) -> Failure {
        let mut merged = Merged::default();
        merged.problems.push(Placed { source: None, problem: ProblemKind::BadInput.because(message) });
        problems::print(&merged);
        self.refuse(out, problems::to_json(&merged))
    }

    /// Ends a command for errors that point into the merged `text`.
    pub fn fail_in(&self, out: &mut impl Write, text: &str, errors: Vec<Problem>) -> Failure {
        let mut merged = Merged::default();
        if let ([only], []) = (&self.files[..], &self.overrides[..]) {
            merged.sources.push(Source { name: name_of(only), text: text.into() });
        }
        merged.problems = placed_in(&mut merged, text, errors);
        problems::print(&merged);
        self.refuse(out, problems::to_json(&merged))
    }

    fn refuse(&self, out: &mut impl Write, problems: serde_json::Value) -> Failure {
        if self.json {
            // The status must tell of the input even if no one reads the output.
            _ = writeln!(out, "{}", json!({ "ok": false, "problems": problems }));
        }
        Failure::BadInput
    }
}

/// `text` is that of the only file, or else becomes a source of its own.
pub fn placed_in(merged: &mut Merged, text: &str, errors: Vec<Problem>) -> Vec<Placed> {
    let source = merged.sources.iter().position(|source| source.text == text).unwrap_or_else(|| {
        merged.sources.push(Source { name: "the merged scenario".into(), text: text.into() });
        merged.sources.len() - 1
    });
    errors.into_iter().map(|problem| Placed { source: problem.span.as_ref().map(|_| source), problem }).collect()
}
