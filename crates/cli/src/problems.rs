//! Problems for a terminal and as JSON.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use headroom_scenario::merge::{Merged, Placed, Source};
use headroom_scenario::{Problem, Severity};
use serde_json::{Value, json};

/// A longer line, such as a whole file without breaks, is named but not shown.
const LONGEST_LINE: usize = 2000;

/// On standard error, in colour if that is a terminal.
pub fn print(merged: &Merged) {
    for placed in &merged.problems {
        let rendered = render(&placed.problem, source_of(merged, placed));
        let gap = if rendered.contains('\n') { "\n" } else { "" };
        _ = writeln!(anstream::stderr(), "{rendered}{gap}");
    }
}

pub fn to_json(merged: &Merged) -> Value {
    let problems = merged.problems.iter().map(|placed| {
        let (problem, source) = (&placed.problem, source_of(merged, placed));
        json!({
            "severity": problem.severity(),
            "message": problem.to_string(),
            "file": source.map(|source| &source.name),
            "line": source.and_then(|source| problem.line(&source.text)),
            "key": problem.field.as_ref().map(|field| &field.key),
        })
    });
    problems.collect()
}

fn source_of<'a>(merged: &'a Merged, placed: &Placed) -> Option<&'a Source> {
    merged.sources.get(placed.source?)
}

fn render(problem: &Problem, source: Option<&Source>) -> String {
    let level = match problem.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(&problem.message));
    if let Some(source) = source {
        group = match (snippet(problem, source), problem.line(&source.text)) {
            (Some(snippet), _) => group.element(snippet),
            (None, Some(line)) => group.element(Origin::path(&source.name).line(line)),
            (None, None) => group.element(Origin::path(&source.name)),
        };
    }
    if let Some(hint) = &problem.hint {
        group = group.element(Level::HELP.message(hint));
    }
    Renderer::styled().render(&[group])
}

/// Only the line on which the problem starts.
fn snippet<'a>(problem: &Problem, source: &'a Source) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let (text, span) = (&source.text, problem.span.clone()?);
    let start = text.get(..span.start)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().filter(|line| line.len() <= LONGEST_LINE && !line.trim().is_empty())?;
    let within = |offset: usize| line.floor_char_boundary(offset - start);
    let snippet = Snippet::source(line).line_start(problem.line(text)?).path(&source.name);
    Some(snippet.annotation(AnnotationKind::Primary.span(within(span.start)..within(span.end))))
}
