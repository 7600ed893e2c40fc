//! A cluster's files and job traces. An input is one or more files.

use headroom_import::export::{Form, export};
use headroom_import::{Options, import};
use headroom_scenario::merge::{Merged, Source};
use headroom_scenario::{check_syntax, load};

use crate::{SEPARATOR, Target, seeds};

pub(crate) const CONFIGURATION: Target =
    Target { name: "configuration", run: configuration, seeds: settings, words: || words(&settings()) };
pub(crate) const TRACES: Target = Target { name: "traces", run: trace, seeds: traces, words: || words(&traces()) };

const FIXTURES: &[&str] = &["crates/import/tests/files"];
const CLUSTER: &str = "nodes = [{ count = 3 }]\n[queues.\"root.prod\"]\ncapacity = 100\n";
const FORMS: [Form; 4] = [Form::Patch, Form::Xml, Form::Rest, Form::Properties];

fn sources(input: &str) -> Vec<Source> {
    let source = |(index, text): (usize, &str)| Source { name: format!("file{index}"), text: text.into() };
    input.split(SEPARATOR).take(4).enumerate().map(source).collect()
}

fn configuration(input: &str) {
    let sources = sources(input);
    let merged = import(&sources, &Options::default()).merged;
    check(&merged);
    // The length stands in for a choice, which keeps each run short.
    if let Some((text, &form)) = merged.text.zip(FORMS.get(input.len() % (2 * FORMS.len()))) {
        _ = export(if input.len().is_multiple_of(3) { CLUSTER } else { &text }, &sources, form);
    }
}

fn trace(input: &str) {
    let options = Options { nodes: input.len().is_multiple_of(5).then_some(7), ..Options::default() };
    let merged = import(&sources(input), &options).merged;
    check(&merged);
    if let Some(text) = merged.text.filter(|_| input.len().is_multiple_of(8)) {
        _ = export(&text, &[], Form::Sls);
    }
}

/// There is TOML or a reason, and every problem has its place in its file.
pub(crate) fn check(merged: &Merged) {
    let Some(text) = &merged.text else {
        return assert!(merged.problems.iter().any(|placed| placed.problem.is_error()), "no scenario, and no reason");
    };
    let loaded = load(text);
    let is_written = merged.sources.iter().any(|source| source.text == *text);
    assert!(loaded.scenario.is_some() || is_written || check_syntax(text).is_ok(), "this is not TOML:\n{text}");
    for placed in loaded.problems.into_iter().map(|problem| merged.place(problem)) {
        placed.source.map(|source| placed.problem.line(&merged.sources[source].text));
    }
}

fn settings() -> Vec<String> {
    let mut files = seeds::files(FIXTURES, &[".xml", "apps.json", "scheduler.json"]);
    files.extend(seeds::files(FIXTURES, &["nodes.json"]).into_iter().take(1));
    let pairs = files.iter().flat_map(|one| files.iter().map(move |other| [one.as_str(), other].join(SEPARATOR)));
    let replies = seeds::files(FIXTURES, &["apps.json", "scheduler.json"]).join(SEPARATOR) + SEPARATOR + CLUSTER;
    let forms = seeds::files(&["crates/import/tests/forms"], &[""]);
    pairs.step_by(2).chain(files.clone()).chain(forms).chain([replies]).collect()
}

fn traces() -> Vec<String> {
    let files =
        seeds::files(FIXTURES, &[".csv", ".tsv", ".jsonl", "jobs.json", "-nodes.json", "rumen.json", "synth.json"]);
    let on_cluster = files.iter().map(|file| [CLUSTER, file].join(SEPARATOR));
    on_cluster
        .chain(files.clone())
        .chain([seeds::files(FIXTURES, &["jobs.json", "-nodes.json"]).join(SEPARATOR)])
        .collect()
}

fn words(seeds: &[String]) -> Vec<String> {
    [seeds::words_of(seeds), seeds::lines_of(seeds)].concat()
}
