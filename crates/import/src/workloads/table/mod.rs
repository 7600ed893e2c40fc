//! A table of jobs as a spreadsheet saves it: a row for each job, or for each group of its tasks.

mod columns;
mod jobs;
pub(super) mod numbers;
pub(super) mod rows;
mod times;
mod values;

use headroom_scenario::{Problem, ProblemKind, did_you_mean, limits, quoted};
use serde::{Deserialize, Serialize};

pub use self::columns::{Meaning, Role, Unit};
use self::numbers::Numbers;
use self::rows::{OPENING_ROWS, Row, Rows};
pub(super) use self::values::EPOCH_MS;
use self::values::Reader;
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;

pub(crate) const FORMAT: Format = Format { name: "Table of jobs", stage: Stage::Apps, recognises, read };

const SAMPLES: usize = 4;

/// How a table was understood, even if it could not be read to its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub file: String,
    pub rows: usize,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its number, from 1, if it has no header of its own.
    pub header: String,
    pub meaning: Meaning,
    /// Its first cells.
    pub samples: Vec<String>,
}

/// Among the opening rows, the first that names the most columns, if it names two.
fn find_header(rows: &[Row]) -> Option<usize> {
    let named = rows
        .iter()
        .take(OPENING_ROWS)
        .map(|row| row.cells().take(limits::TABLE_COLUMNS).flat_map(columns::guess).count());
    let (position, named) = named.enumerate().max_by_key(|&(position, named)| (named, usize::MAX - position))?;
    (named >= 2).then_some(position)
}

fn opening(file: &File<'_>) -> Vec<Row> {
    Rows::opening(file.text).flatten().collect()
}

/// Whether it has a header that says how long tasks run, as no SWIM trace has.
pub(super) fn names_durations(file: &File<'_>) -> bool {
    let rows = opening(file);
    let mut meanings = find_header(&rows).into_iter().flat_map(|header| rows[header].cells().flat_map(columns::guess));
    meanings.any(|(meaning, _)| matches!(meaning.role, Role::Duration | Role::End))
}

fn recognises(file: &File<'_>) -> bool {
    if file.is_json() || file.is_xml() {
        return false;
    }
    let rows = opening(file);
    let is_even = rows.len() > 1 && rows.iter().all(|row| row.width() > 2 && !row.cell(0).contains('='));
    let is_described = !file.options.columns.is_empty() && rows.first().is_some_and(|row| row.width() > 1);
    is_even || is_described || find_header(&rows).is_some() || file.has_extension("csv") || file.has_extension("tsv")
}

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let reader = Rows::of(file.text);
    let separator = reader.separator;
    let rows = reader.take(limits::TABLE_ROWS + 1).collect::<Result<Vec<_>, _>>()?;
    if let Some(row) = rows.get(limits::TABLE_ROWS) {
        return Err(limits::too_many_in("A table", limits::TABLE_ROWS, "rows").at(row.span.clone()));
    }
    // Any text may be taken for a table, and only one that looks like jobs is safe to show.
    if find_header(&rows).is_some() {
        found.quote(0..file.text.len());
    }
    let (headers, body) = split_header(rows, found)?;
    let mut meanings = meanings(&headers, &file.options.columns, found);

    let numeric = || meanings.iter().enumerate().filter(|(_, meaning)| meaning.role.is_numeric());
    let shown = Numbers::shown_by(body.iter().flat_map(|row| numeric().map(|(position, _)| row.cell(position))));
    // Where commas separate cells, they do not mark decimals.
    let numbers = Numbers { decimal_mark: shown.decimal_mark.or((separator == b',').then_some('.')) };
    let ambiguity = settle_units(&headers, &mut meanings, numbers, &body, found);

    let columns = headers.iter().zip(&meanings).enumerate().map(|(position, (header, &meaning))| {
        let samples = body.iter().take(SAMPLES).map(|row| row.cell(position).chars().take(40).collect()).collect();
        Column { header: header.clone(), meaning, samples }
    });
    found.traces.previews.push(Preview { file: file.name.into(), rows: body.len(), columns: columns.collect() });
    ambiguity?;

    let readers = meanings.iter().zip(&headers).enumerate();
    let readers: Vec<_> =
        readers.map(|(position, (&meaning, header))| Reader { position, header, meaning, numbers }).collect();
    let jobs = jobs::read(&body, &readers, found)?;
    let described = |is_used: bool| {
        let readers = readers.iter().filter(|reader| (reader.meaning.role != Role::Ignored) == is_used);
        let words = |reader: &Reader<'_>| match is_used {
            true => format!("{} as {}", quoted(reader.header), reader.meaning),
            false => quoted(reader.header),
        };
        readers.map(words).collect::<Vec<_>>().join(", ")
    };
    if readers.iter().any(|reader| reader.meaning.role == Role::Ignored) {
        found.leave_out(format!("Columns that are not used: {}.", described(false)));
    }
    Ok(format!("{} Read {}.", super::add(found, jobs)?, described(true)))
}

/// The headers, and the rows of jobs: without titles, repeated headers, totals and footnotes.
fn split_header(mut rows: Vec<Row>, found: &mut Found) -> Result<(Vec<String>, Vec<Row>), Problem> {
    let widest = rows.iter().take(OPENING_ROWS).map(Row::width).max().unwrap_or_default();
    let first_full = rows.iter().position(|row| 2 * row.width() > widest).unwrap_or_default();
    let has_no_digits =
        |&row: &usize| rows.get(row).is_some_and(|row| !row.cells().any(|cell| cell.starts_with(char::is_numeric)));
    let header = find_header(&rows).or(Some(first_full).filter(has_no_digits));
    let mut body = rows.split_off(header.map_or(first_full, |header| header + 1));
    let header = header.and(rows.pop());

    let mut headers = Vec::<String>::new();
    for position in 0..header.as_ref().map_or(widest, Row::width) {
        let own = header.as_ref().map(|header| header.cell(position));
        let own = own.filter(|own| !own.is_empty() && !headers.iter().any(|other| other.eq_ignore_ascii_case(own)));
        headers.push(own.map_or_else(|| (position + 1).to_string(), String::from));
    }
    body.retain(|row| header.as_ref().is_none_or(|header| !row.cells().eq(header.cells())));
    let is_footer =
        |row: &mut Row| row.is_total() || headers.len() > 2 && row.cells().filter(|it| !it.is_empty()).count() == 1;
    while let Some(footer) = body.pop_if(is_footer) {
        found.report(
            ProblemKind::Doubtful.because("This row is taken for a total or a note, and left out.").at(footer.span),
        );
    }
    match body.iter().find(|row| row.width() > headers.len()) {
        Some(row) => Err(row
            .fault(format!("This row has {} cells, but the table has {} columns.", row.width(), headers.len()))
            .with_hint("A value that holds the separator needs quotes.".to_owned())),
        None => Ok((headers, body)),
    }
}

/// Each role goes to one column: that which the user chose, or else that whose header is surest.
fn meanings(headers: &[String], chosen: &[(String, Meaning)], found: &mut Found) -> Vec<Meaning> {
    let mut ranked: Vec<_> = headers.iter().map(|header| columns::guess(header).unwrap_or_default()).collect();
    ranked.iter_mut().for_each(|(_, rank)| *rank += chosen.len());
    for ((header, meaning), rank) in chosen.iter().zip((0..chosen.len()).rev()) {
        let by_number = header.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let position = headers.iter().position(|its| its.eq_ignore_ascii_case(header.trim())).or(by_number);
        match position.and_then(|position| ranked.get_mut(position)) {
            Some(column) => *column = (*meaning, rank),
            // It may be meant for another table.
            None => {
                let problem = ProblemKind::Doubtful.because(format!("This table has no column {}.", quoted(header)));
                found.report(problem.with_hint(did_you_mean(header, headers.iter().map(String::as_str))));
            }
        }
    }
    let winner =
        |role| (0..ranked.len()).filter(|&other| ranked[other].0.role == role).min_by_key(|&other| ranked[other].1);
    let kept = ranked
        .iter()
        .zip(0..)
        .map(|(&(meaning, _), position)| Some(meaning).filter(|it| winner(it.role) == Some(position)));
    kept.map(Option::unwrap_or_default).collect()
}

/// Gives a unit to each column that needs one and has none. Fails on dates that could be either way round.
fn settle_units(
    headers: &[String],
    meanings: &mut [Meaning],
    numbers: Numbers,
    body: &[Row],
    found: &mut Found,
) -> Result<(), Problem> {
    let mut dated = Vec::new();
    for (position, header) in headers.iter().enumerate() {
        let meaning = meanings[position];
        if meaning.unit.is_none() {
            meanings[position].unit = Reader { position, header, meaning, numbers }.likely_unit(body);
            match meanings[position].unit {
                Some(unit) => found.assume(format!("The numbers under {} are {}.", quoted(header), unit.title())),
                None => dated.extend(meaning.role.is_moment().then_some(position)),
            }
        }
    }
    let chosen =
        meanings.iter().find_map(|it| it.unit.filter(|unit| matches!(unit, Unit::DayFirst | Unit::MonthFirst)));
    let cells = || {
        let all = body.iter().flat_map(|row| dated.iter().map(|&position| row.cell(position)));
        all.filter(|cell| cell.starts_with(char::is_numeric) && !times::is_year_first(cell))
    };
    let Some(order) = chosen.or_else(|| times::order(cells())) else {
        let header = &headers[dated[0]];
        let message = format!("The dates under {} could have the day or the month first.", quoted(header));
        let hint =
            format!("Choose in the preview, or with --column '{header}={}:day-first'.", meanings[dated[0]].role.key());
        return Err(body[0].fault(message).with_hint(hint));
    };
    let has_order = |cell| times::date(cell, Unit::DayFirst) != times::date(cell, Unit::MonthFirst);
    if cells().any(has_order) {
        dated.iter().for_each(|&position| meanings[position].unit = Some(order));
    }
    Ok(())
}
