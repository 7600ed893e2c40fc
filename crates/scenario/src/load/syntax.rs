//! From text to a TOML table, and what to say when that fails.

use std::ops::Range;

use toml::Spanned;
use toml::de::DeTable;

use crate::{Problem, ProblemKind, limits, units};

pub(super) fn parse(text: &str) -> Result<DeTable<'_>, Problem> {
    check_toml_size(text)?;
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| syntax_error(text, error.message(), error.span()))
}

pub fn check_size(text: &str) -> Result<(), Problem> {
    if text.len() > limits::FILE_BYTES {
        return Err(limits::too_many_in("A file", limits::FILE_BYTES >> 20, "MB"));
    }
    if text.len() > limits::FILE_VALUES && text.bytes().filter(|&byte| byte == b'\n').count() > limits::FILE_VALUES {
        return Err(limits::too_many_in("A file", limits::FILE_VALUES, "lines"));
    }
    Ok(())
}

pub(crate) fn check_toml_size(text: &str) -> Result<(), Problem> {
    check_size(text)?;
    // The parser needs hundreds of bytes for each of these, so they are counted before it starts.
    let kinds = [
        (&b"[{."[..], limits::TABLE_MARKS, "of `[`, `{` and `.`, which open tables"),
        (b",\n", limits::FILE_VALUES, "commas and line breaks"),
    ];
    for (marks, most, things) in kinds {
        let count = |mark: &u8| text.bytes().filter(|byte| byte == mark).count();
        if text.len() > most && marks.iter().map(count).sum::<usize>() > most {
            return Err(limits::too_many(most, things));
        }
    }
    Ok(())
}

pub(crate) fn syntax_error(text: &str, message: &str, span: Option<Range<usize>>) -> Problem {
    if is_json(text) {
        let hint = "Import it as a file that ends in .json, without any comments or lines of backticks.";
        return ProblemKind::BadInput
            .because("This is JSON, and a scenario is TOML.")
            .with_hint(hint.to_owned())
            .at(span);
    }
    let problem = ProblemKind::BadInput.because(format!("This is not valid TOML: {}.", message.trim_end()));
    problem.with_hint(span.clone().and_then(|span| likely_cause(text, span))).at(span)
}

/// Whether it opens as JSON does, after any comments and Markdown fence.
fn is_json(text: &str) -> bool {
    let is_aside = |line: &&str| ["```", "#", "//", "/*", "*"].iter().any(|mark| line.starts_with(mark));
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start).filter(|line| !is_aside(line));
    lines.flat_map(str::chars).find(|&next| !next.is_whitespace() && next != '[') == Some('{')
}

fn likely_cause(text: &str, span: Range<usize>) -> Option<String> {
    let line_start = text.get(..span.start)?.rfind('\n').map_or(0, |end| end + 1);
    let (line, culprit) = (text[line_start..].lines().next()?, text.get(span)?);
    let opening = text.trim_start_matches(|next: char| next.is_whitespace() || matches!(next, '[' | '\u{feff}'));
    let is_quantity = units::parse_size(culprit).is_ok() || units::parse_time(culprit).is_ok();
    if opening.starts_with("yarn.") {
        Some("It looks like a list of properties. In a scenario, those go under [hadoop], with text in quotes.".into())
    } else if line.trim_start().starts_with("```") {
        Some("Remove the lines of backticks, which belong to Markdown.".into())
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{3000}', '\u{200b}']) {
        Some("This line holds a no-break or other special space. Retype its spaces.".into())
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("Use straight quotes.".into())
    } else if is_quantity && culprit.ends_with(char::is_alphabetic) {
        Some(format!("A size or time needs quotes: \"{culprit}\"."))
    } else {
        None
    }
}
