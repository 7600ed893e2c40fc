//! The crate as its callers see it, in one binary so that it links once.

mod export;
mod forms;
mod joining;
mod limits;
mod replies;
mod secrets;
mod tables;
mod traces;
mod xml;

use headroom_import::{Imported, Options, import};
use headroom_scenario::merge::{Merged, Source};
use headroom_scenario::{Scenario, Severity, load};

/// The files are named `file0`, `file1`…
fn imported(texts: &[&str]) -> Imported {
    let source = |(index, text): (usize, &&str)| Source { name: format!("file{index}"), text: text.to_string() };
    import(&texts.iter().enumerate().map(source).collect::<Vec<_>>(), &Options::default())
}

fn merged(texts: &[&str]) -> Merged {
    imported(texts).merged
}

#[track_caller]
fn valid(text: &str) -> Scenario {
    load(text).into_result().unwrap_or_else(|problems| panic!("{problems:#?}\n{text}"))
}

/// The errors and warnings of merging and then loading, as `FILE:LINE message`.
fn problems(merged: &Merged) -> Vec<String> {
    let loaded = merged.text.iter().flat_map(|text| load(text).problems).map(|problem| merged.place(problem));
    let all = merged.problems.iter().cloned().chain(loaded).filter(|it| it.problem.severity() != Severity::Note);
    all.map(|placed| {
        let source = placed.source.map(|source| &merged.sources[source]);
        let place = source.map(|source| format!("{}:{}", source.name, placed.problem.line(&source.text).unwrap_or(0)));
        format!("{} {}", place.unwrap_or_default(), placed.problem.message)
    })
    .collect()
}
