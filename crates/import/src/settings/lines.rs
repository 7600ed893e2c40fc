//! `key=value` lines, as Ambari shows them, and the environment files of Hadoop's Docker images.

use headroom_scenario::{Problem, ProblemKind, limits};

use super::Entry;
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;

pub(crate) const DOCKER: Format = Format {
    name: "Docker environment",
    stage: Stage::Settings,
    recognises: |file| file.text.split(['\n', '\r']).filter_map(split).any(|(key, _)| from_docker(key).is_some()),
    read: |file, found| {
        found.settings.overlay = Some(found.source);
        read(file, found)
    },
};

pub(crate) const PROPERTIES: Format = Format {
    name: "Lines of key=value",
    stage: Stage::Settings,
    recognises: |file| {
        let is_property = |(key, _): (&str, &str)| key.matches('.').count() >= 2 && !key.contains('"');
        file.text.split(['\n', '\r']).filter_map(split).any(is_property) && !file.has_table_of_scenario()
    },
    read,
};

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let (entries, strays) = entries(file.text);
    if let Some(&first) = strays.first() {
        let message = match strays.len() {
            1 => "This line is not `key=value`, and was skipped.".into(),
            count => format!("This line and {} more are not `key=value`, and were skipped.", count - 1),
        };
        found.report(ProblemKind::Doubtful.because(message).at(first..first));
    }
    super::add(file, entries, found)
}

/// The properties, and where each line starts that is none.
pub(super) fn entries(text: &str) -> (Vec<Entry>, Vec<usize>) {
    let (mut entries, mut strays) = (Vec::new(), Vec::new());
    let span = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let mut lines =
        text.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '!']));
    // One past the limit is enough to have the file refused.
    while let Some(line) = lines.next().filter(|_| entries.len() <= limits::PROPERTIES) {
        let Some((key, written)) = split(line) else {
            strays.push(span(line).start);
            continue;
        };
        let mut value = written.to_owned();
        while value.ends_with('\\') {
            value.pop();
            value += lines.next().unwrap_or_default().trim_start();
        }
        entries.push(Entry {
            name: from_docker(key).unwrap_or_else(|| key.into()),
            value: Some(value.replace("\\:", ":").replace("\\=", "=")).filter(|value| !value.is_empty()),
            is_final: false,
            name_span: span(key),
            value_span: span(written),
        });
    }
    (entries, strays)
}

/// Spaces in a value are kept, since one alone is an access list that admits no one.
fn split(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let line = ["export ", "ENV "].iter().find_map(|word| line.strip_prefix(word)).unwrap_or(line);
    let (key, value) = line.split_once('=')?;
    let value = if key.ends_with([' ', '\t']) { value.strip_prefix([' ', '\t']).unwrap_or(value) } else { value };
    let unquoted = ['"', '\''].iter().find_map(|&quote| value.trim().strip_prefix(quote)?.strip_suffix(quote));
    let key = key.trim();
    (!key.is_empty() && !key.contains([' ', '\t', '#', '<', '{'])).then_some((key, unquoted.unwrap_or(value)))
}

/// The property of `YARN-SITE.XML_yarn.a.b-c`, or of `YARN_CONF_yarn_a_b___c`.
pub(super) fn from_docker(key: &str) -> Option<String> {
    let (file, name) = key.split_once(".XML_").or_else(|| key.split_once("_CONF_"))?;
    if file.contains(|letter: char| letter.is_ascii_lowercase())
        || !name.starts_with(|it: char| it.is_ascii_lowercase())
    {
        return None;
    }
    Some(match name.contains('.') {
        true => name.into(),
        false => name.replace("___", "-").split("__").map(|part| part.replace('_', ".")).collect::<Vec<_>>().join("_"),
    })
}
