//! The text of a `[[traces]]` table: jobs as rows, which are read many times faster than as many `[[apps]]`.
//!
//! The first row names the columns. Each later row is a task group, and starts a new job if it has a name.

use std::ops::Range;

use crate::catalog::{Setting, own};
use crate::problem::{did_you_mean, quoted};
use crate::{Problem, ProblemKind};

pub const TRACES: &str = "traces";
pub const SEPARATOR: char = '|';

/// The columns of a job, then those of a task group.
pub static COLUMNS: [(&str, &Setting); 15] = [
    ("name", &own::APP_NAME),
    ("queue", &own::APP_QUEUE),
    ("user", &own::APP_USER),
    ("submit", &own::APP_SUBMIT),
    ("priority", &own::APP_PRIORITY),
    ("am.memory", &own::MASTER_MEMORY),
    ("am.vcores", &own::MASTER_VCORES),
    ("count", &own::TASK_COUNT),
    ("memory", &own::TASK_MEMORY),
    ("vcores", &own::TASK_VCORES),
    ("duration", &own::TASK_DURATION),
    ("tasks.priority", &own::TASK_PRIORITY),
    ("stage", &own::TASK_STAGE),
    ("label", &own::TASK_LABEL),
    ("hosts", &own::TASK_HOSTS),
];
pub const JOB_COLUMNS: usize = 7;

/// In the order of [`COLUMNS`], whatever the text's. A cell that is left out is empty.
pub type Cells<T> = [T; COLUMNS.len()];

/// Calls `visit` with each row after the header. A problem is given the place of its row in the text.
pub(crate) fn read<'a>(
    text: &'a str,
    visit: &mut dyn FnMut(&Cells<&'a str>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let (mut header, mut start) = (None, 0);
    for line in text.split_inclusive('\n') {
        let span: Range<usize> = start..start + line.trim_end().len();
        start += line.len();
        let outcome = match &header {
            _ if span.is_empty() => Ok(()),
            None => columns(line).map(|columns| header = Some(columns)),
            Some(header) => cells(line, header).and_then(|cells| visit(&cells)),
        };
        outcome.map_err(|problem| problem.at(span))?;
    }
    Ok(())
}

fn columns(line: &str) -> Result<Vec<usize>, Problem> {
    let mut found = Vec::new();
    for name in line.split(SEPARATOR).map(str::trim) {
        match COLUMNS.iter().position(|(known, _)| *known == name).filter(|column| !found.contains(column)) {
            Some(column) => found.push(column),
            None => {
                let message = format!("The first row names each column once, and {} is not one.", quoted(name));
                let hint = did_you_mean(name, COLUMNS.iter().map(|(known, _)| *known).filter(|known| *known != name));
                return Err(ProblemKind::BadInput.because(message).with_hint(hint));
            }
        }
    }
    Ok(found)
}

fn cells<'a>(line: &'a str, header: &[usize]) -> Result<Cells<&'a str>, Problem> {
    let (mut cells, mut columns, mut start) = (Cells::default(), header.iter(), 0);
    // By bytes, since `split` and `trim` are most of the time of reading in a build that is made for size.
    for (end, byte) in line.bytes().chain([SEPARATOR as u8]).enumerate() {
        if byte == SEPARATOR as u8 {
            let column = columns.next().ok_or_else(|| ProblemKind::BadInput.because("This row has too many cells."))?;
            cells[*column] = line[start..end].trim_ascii();
            start = end + 1;
        }
    }
    Ok(cells)
}

/// Whether a cell can hold this text as it is.
pub fn fits(text: &str) -> bool {
    text.trim_ascii() == text && !text.contains([SEPARATOR]) && !text.contains("''") && !text.contains(char::is_control)
}

/// The text of these rows, with only the columns that some row uses.
pub fn write(rows: &[Cells<String>]) -> String {
    let used: Vec<_> = (0..COLUMNS.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    let header = COLUMNS.map(|(name, _)| name.to_owned());
    let mut text = String::new();
    for row in [&header].into_iter().chain(rows) {
        for &column in &used {
            text += &row[column];
            text.push(SEPARATOR);
        }
        text.truncate(text.trim_end_matches(SEPARATOR).len());
        text.push('\n');
    }
    text
}
