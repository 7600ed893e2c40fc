//! The rows of a table as a spreadsheet saves it, whatever separates its cells.

use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};
use headroom_scenario::{Problem, ProblemKind, limits};

const SEPARATORS: [u8; 4] = *b",|;\t";
/// Enough to get past a title and notes.
pub(super) const OPENING_ROWS: usize = 30;

pub(crate) struct Row {
    cells: StringRecord,
    pub span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// Up to its last cell that is filled.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rposition(|column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    pub fn is_total(&self) -> bool {
        let first = self.cells().find(|cell| !cell.is_empty()).unwrap_or_default().trim_end_matches(':');
        ["total", "totals", "grand total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(first))
    }

    pub fn fault(&self, message: impl Into<String>) -> Problem {
        ProblemKind::BadInput.because(message).at(self.span.clone())
    }
}

/// Those that are not empty.
pub(crate) struct Rows<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    pub separator: u8,
}

impl<'a> Rows<'a> {
    /// The separator is the one that gives the most rows the same number of cells, or else the most cells.
    pub fn of(text: &'a str) -> Self {
        let evenness = |&separator: &u8| {
            let opening = Self::with(head(text), separator).take(OPENING_ROWS);
            let widths: Vec<_> = opening.flatten().map(|row| row.cells.len()).filter(|&width| width > 1).collect();
            widths.iter().map(|width| (widths.iter().filter(|other| *other == width).count(), *width)).max()
        };
        Self::with(text, SEPARATORS.into_iter().max_by_key(evenness).unwrap_or(b','))
    }

    /// Enough of them to tell what a file is.
    pub fn opening(text: &'a str) -> impl Iterator<Item = Result<Row, Problem>> {
        Self::of(head(text)).take(OPENING_ROWS)
    }

    fn with(text: &'a str, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self { text, reader: builder.from_reader(text.as_bytes()), separator }
    }
}

fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(1 << 16)]
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut row = Row { cells: StringRecord::new(), span: 0..0 };
        loop {
            let start = self.reader.position().byte() as usize;
            // Text cannot fail to be read, and rows may have any length.
            self.reader.read_record(&mut row.cells).ok().filter(|&has_row| has_row)?;
            let end = self.reader.position().byte() as usize;
            let written = self.text[start..end].trim_start_matches(['\r', '\n']);
            row.span = end - written.len()..end - written.len() + written.trim_end().len();
            if end == self.text.len() && written.trim_end().contains('\n') && written.matches('"').count() % 2 == 1 {
                let unclosed = ProblemKind::BadInput.because("A quote opens in this row and never closes.");
                return Some(Err(unclosed.at(row.span.start..row.span.start)));
            } else if row.cells.len() > limits::TABLE_COLUMNS && row.width() > limits::TABLE_COLUMNS {
                return Some(Err(limits::too_many_in("A table", limits::TABLE_COLUMNS, "columns").at(row.span)));
            } else if row.width() > 0 {
                return Some(Ok(row));
            }
        }
    }
}
