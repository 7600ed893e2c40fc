//! A cluster's own files as one scenario, and [back](export).
//!
//! [`import`] tells each file's format by its content. Each format's reader adds to what has been found: settings,
//! nodes and apps. That is then written as a scenario, and merged with any scenarios among the files.
//!
//! Only settings that concern scheduling are taken, so addresses and passwords stay behind.
//!
//! ```
//! use headroom_import::{Options, import};
//! use headroom_scenario::merge::Source;
//!
//! let settings = "yarn.scheduler.capacity.root.queues=etl\nyarn.scheduler.capacity.root.etl.capacity=100\n";
//! let jobs = "Job,Tasks,Duration (s)\nnightly,40,90\n";
//! let files = [("ambari.txt", settings), ("jobs.csv", jobs)];
//! let imported = import(&files.map(|(name, text)| Source { name: name.into(), text: text.into() }), &Options::default());
//! assert_eq!(imported.files[1].format, "Table of jobs");
//!
//! let scenario = headroom_scenario::load(&imported.merged.text.unwrap()).into_result().unwrap();
//! let app = scenario.apps.iter().next().unwrap();
//! assert_eq!((&*app.name, &*app.queue, app.tasks[0].count), ("nightly", "etl", 40));
//! ```

pub mod export;
mod file;
mod foreign;
mod formats;
mod found;
mod joining;
mod labels;
mod parts;
mod report;
mod rest;
mod rows;
mod settings;
mod tree;
mod workloads;

use std::collections::HashMap;

use headroom_scenario::catalog::own;
use headroom_scenario::edit::{Document, List, privacy};
use headroom_scenario::merge::{Merged, Origin, Source};
use headroom_scenario::{Field, ProblemKind, check_size, limits};
use serde::{Deserialize, Serialize};

use self::file::File;
use self::formats::{Format, Stage};
use self::found::{Found, Given};
pub use self::joining::{Arrivals, Joined};
pub use self::report::{Present, Remark, Report};
pub use self::workloads::{swim, table};

/// What the user may say about files whose content leaves a choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// What columns of a table of jobs mean, each by its header or its number from 1.
    pub columns: Vec<(String, table::Meaning)>,
    /// How many equal nodes take the place of those that have no label.
    pub nodes: Option<usize>,
    /// Whether a trace's jobs replace the apps of any scenario among the files, or join them.
    pub replaces_workload: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The scenario, and the problems of reading it.
    pub merged: Merged,
    /// Each file that was read and is not a scenario already.
    pub files: Vec<FileReport>,
    /// Whether one of them is a capacity-scheduler.xml, in which Hadoop needs a queue tree.
    pub has_scheduler_file: bool,
    /// Whether one of them is a trace of jobs.
    pub has_trace: bool,
    pub previews: Vec<table::Preview>,
    /// When the run reaches the state of the running cluster that the files describe, in ms.
    pub present: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileReport {
    pub name: String,
    /// What it is, as in "Hadoop XML".
    pub format: String,
    /// What was taken from it, in a sentence or two.
    pub read: String,
}

/// Whether a file is a scenario, and so needs no importing.
pub fn is_scenario(source: &Source) -> bool {
    matches!(formats::of(&File::new(source, &Options::default())), Ok(None))
}

/// Later values replace earlier ones, and later lists are appended.
///
/// All files that are not scenarios make one cluster, which takes its turn where the last of them stands.
pub fn import(sources: &[Source], options: &Options) -> Imported {
    let has_old_line_ends = |source: &Source| !source.text.contains('\n') && source.text.contains('\r');
    if sources.iter().any(has_old_line_ends) {
        // Classic Mac files end their lines with a carriage return alone.
        let mut sources = sources.to_vec();
        sources.iter_mut().filter(|it| has_old_line_ends(it)).for_each(|it| it.text = it.text.replace('\r', "\n"));
        return import(&sources, options);
    }
    let mut merged = Merged::of(sources);
    let (mut scenarios, mut foreign) = (Vec::new(), Vec::new());
    for (index, source) in sources.iter().enumerate() {
        let file = File::new(source, options);
        match check_size(file.text).and_then(|()| formats::of(&file)) {
            Ok(Some(format)) => foreign.push((index, file, format)),
            Ok(None) if file.text.trim().is_empty() => {
                merged.report(index, ProblemKind::Doubtful.because("This file is empty."));
                scenarios.push(index);
            }
            Ok(None) => scenarios.push(index),
            Err(problem) => merged.report(index, problem),
        }
    }
    if let ([only], [_], None) = (sources, &scenarios[..], options.nodes) {
        merged.text = Some(only.text.clone());
        return Imported { merged, ..Imported::default() };
    }

    let turn = foreign.last().map(|&(index, ..)| index);
    let (before, mut after) = scenarios.split_at(scenarios.partition_point(|&index| Some(index) < turn));
    let mut document = None;
    before.iter().for_each(|&index| merged.add_scenario(index, &mut document));
    let given =
        if turn.is_some() { given_by(scenarios.iter().map(|&index| &*sources[index].text)) } else { Given::default() };
    let (mut found, files) = read(foreign, given);
    for (index, source) in merged.sources.iter_mut().enumerate().filter(|(index, _)| !scenarios.contains(index)) {
        let spans = found.quotable.iter().filter(|(source, _)| *source == index).map(|(_, span)| span.clone());
        source.text = File::new(source, options).showing_only(spans);
    }
    let empty = || Document::parse(&format!("version = {}\n", limits::VERSION)).unwrap_or_default();
    if turn.is_some() {
        write_settings(&mut found, document.get_or_insert_with(empty), &mut merged);
    }
    if let Some(document) = document.as_mut().filter(|_| turn.is_some()) {
        _ = document.set(&own::IMPORTED_NAMES.field(), privacy::REPLACE);
    }
    let has_trace = found.apps.iter().any(|app| app.is_from_trace);
    if has_trace || options.nodes.is_some() {
        // Its jobs are put on the cluster that all other files make.
        std::mem::take(&mut after).iter().for_each(|&index| merged.add_scenario(index, &mut document));
    }
    let mut lists = String::new();
    if turn.is_some() || options.nodes.is_some() {
        let document = document.get_or_insert_with(empty);
        workloads::fit(&mut found, document, options);
        lists = write_lists(&mut found, document, &mut merged);
    }
    // A long trace is much cheaper to append as text, which is safe while no scenario has lists of its own.
    if let Some(document) = document.as_mut().filter(|_| !scenarios.is_empty()) {
        match Document::parse(&std::mem::take(&mut lists)) {
            Ok(lists) => document.merge(lists),
            Err(problem) => merged.report(turn.unwrap_or_default(), problem.at(None)),
        }
    }
    after.iter().for_each(|&index| merged.add_scenario(index, &mut document));
    merged.finish(document.unwrap_or_default().to_string() + &lists);
    let (has_scheduler_file, previews) = (found.settings.has_scheduler_file, found.traces.previews);
    Imported { merged, files, has_scheduler_file, has_trace, previews, present: found.present }
}

fn given_by<'a>(scenarios: impl Iterator<Item = &'a str>) -> Given {
    scenarios.filter_map(|text| Document::parse(text).ok()).fold(Given::default(), |given, document| Given {
        nodes: given.nodes.saturating_add(document.node_count()),
        queues: given.queues || document.queues().len() > 1,
        apps: given.apps || document.count(List::Apps) + document.count(List::Workloads) > 0,
    })
}

fn read(files: Vec<(usize, File<'_>, &Format)>, mut given: Given) -> (Found, Vec<FileReport>) {
    let (mut found, mut reports) = (Found::default(), Vec::new());
    let mut read_stage = |stage, found: &mut Found| {
        for &(index, file, format) in files.iter().filter(|(.., format)| format.stage == stage) {
            found.source = index;
            match (format.read)(&file, found) {
                Ok(read) => reports.push(FileReport { name: file.name.into(), format: format.name.into(), read }),
                Err(problem) => found.report(problem),
            }
            found.close_file();
        }
    };
    read_stage(Stage::Settings, &mut found);
    found.settle();
    read_stage(Stage::Nodes, &mut found);
    if let Some(source) = (!given.queues).then(|| found.settings.complete_overlay()).flatten() {
        found.source = source;
        found.assume("These settings go on top of Hadoop's own capacity-scheduler.xml, where `root.default` has 100%.");
    }
    given.apps |= files.iter().any(|(.., format)| format.stage == Stage::Apps);
    rest::complete(&mut found, given);
    labels::complete(&mut found, given);
    read_stage(Stage::Apps, &mut found);
    (found, reports)
}

fn write_settings(found: &mut Found, document: &mut Document, merged: &mut Merged) {
    let mut unreadable = Vec::new();
    let (kept, origins) = found.settings.scheduling(&mut unreadable);
    let doubts = document.adopt_settings(&kept);
    merged.add_origins(origins);
    merged.problems.append(&mut found.problems);
    for problem in unreadable.into_iter().chain(doubts) {
        merged.problems.push(merged.place(problem));
    }
}

/// Returns the nodes and apps as TOML.
fn write_lists(found: &mut Found, document: &mut Document, merged: &mut Merged) -> String {
    let (lists, mut origins) = (parts::write(found, document), HashMap::new());
    for (list, places) in [(List::Nodes, &lists.node_places), (List::Apps, &lists.app_places)] {
        let first = document.count(list);
        origins.extend(places.iter().enumerate().map(|(index, &(source, at))| {
            (Field::new(list.section(first + index), ""), Origin { source, key: at..at, value: at..at })
        }));
    }
    merged.add_origins(origins);
    merged.problems.append(&mut found.problems);
    lists.text
}
