//! From a path, a link or standard input to its text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use headroom_scenario::link::{self, Link};
use headroom_scenario::merge::Source;
use headroom_scenario::{Problem, ProblemKind, limits};

/// A file's text, the selection if it is a link, and what went wrong in reading it.
pub fn source_of(path: &Path) -> (Source, Option<String>, Vec<Problem>) {
    let mut problems = Vec::new();
    let mut report = |problem| problems.push(problem);
    let content = content_of(path, &mut report).map_err(report).unwrap_or_default();
    (Source { name: name_of(path), text: content.scenario }, content.selection, problems)
}

fn as_link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| link::is_link(text))
}

pub fn name_of(path: &Path) -> String {
    match as_link(path) {
        Some(_) => "the link".into(),
        None if path == "-" => "standard input".into(),
        None => path.display().to_string(),
    }
}

/// A link is only decoded, never fetched. It may also be what a file holds.
fn content_of(path: &Path, warn: &mut impl FnMut(Problem)) -> Result<Link, Problem> {
    let bad_input = |message: String| ProblemKind::BadInput.because(message);
    let text = match as_link(path) {
        Some(link) => link.to_owned(),
        None => {
            let bytes =
                bytes_of(path).map_err(|error| bad_input(format!("Cannot read {}: {error}.", name_of(path))))?;
            if bytes.len() > limits::FILE_BYTES {
                return Err(bad_input(format!("A file may have at most {} MB.", limits::FILE_BYTES >> 20)));
            }
            let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
            if text.contains('\0') {
                return Err(bad_input("This is not text in UTF-8, nor in UTF-16 with a byte order mark.".into()));
            }
            if is_damaged {
                warn(
                    ProblemKind::Doubtful
                        .because("Some bytes of this file are not UTF-8, and were read as `\u{fffd}`."),
                );
            }
            text.into_owned()
        }
    };
    if link::is_link(&text) {
        return link::decode(&text).map_err(|error| bad_input(error.to_string()));
    }
    Ok(Link { scenario: text, ..Link::default() })
}

/// Stops one byte past the limit.
fn bytes_of(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
