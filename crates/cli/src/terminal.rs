//! Text and tables for a person at a terminal.

use comfy_table::{CellAlignment, Table, presets};

/// A name comes from a file, and must neither steer the terminal nor break the line.
pub fn line(text: &str) -> String {
    text.replace(char::is_control, " ").trim_end().into()
}

/// The same for each line of a text.
pub fn lines(text: &str) -> String {
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// The first row has the headings. `has_figures` says which columns, counted from 0, stand to the right.
pub fn table(indent: u16, has_figures: impl Fn(usize) -> bool, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| line(&cell))));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { indent } else { 2 }, 0));
        column.set_cell_alignment(if has_figures(index) { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.trim_fmt()
}

/// Names to the left, and figures to the right.
pub fn figures(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let headings = headings.iter().map(|&heading| heading.into()).collect();
    table(0, |column| column > 0, [headings].into_iter().chain(rows))
}
