//! An answer as plain data. `Display` gives it as text.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Quest;
use crate::Tint;
use crate::view::{Amount, Figure, Moment, Phase, Phrase};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub question: String,
    /// Names the kind of answer for programs, such as `user-limit`.
    pub reason: String,
    /// Its subject is in no trouble, so the answer is not the first thing to say of it.
    pub is_aside: bool,
    /// One sentence.
    pub answer: Phrase,
    /// Its arithmetic.
    pub figures: Vec<Figure>,
    /// A victim's life, in order.
    pub life: Vec<Milestone>,
    pub notes: Vec<Phrase>,
    /// The properties that bind.
    pub keys: Vec<Key>,
    /// The changes that are worth a rerun.
    pub quest: Option<Quest>,
    pub tables: Vec<Table>,
}

/// A Hadoop property by its full name, with its value in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    pub prefix: String,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub label: String,
    pub moment: Moment,
    /// What follows it; `None` for an end.
    pub phase: Option<Phase>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub title: String,
    /// Stands beside the title.
    pub aside: Phrase,
    /// Stands above the rows.
    pub lead: Phrase,
    /// Empty unless the rows are figures.
    pub columns: Vec<String>,
    pub rows: Vec<Line>,
    pub foot: Phrase,
    /// It belongs with the answer, before any fix.
    pub is_foremost: bool,
    /// Detail that a page shows only when asked.
    pub is_folded: bool,
    /// The rows as a picture, with a step for each.
    pub filling: Option<Filling>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub mark: Mark,
    pub depth: u8,
    pub cells: Vec<Phrase>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    #[default]
    Plain,
    Passes,
    Refuses,
    /// The refusal that the answer is about.
    Binds,
    /// The thing asked about, or a result.
    Stressed,
    Faint,
    /// A rule across the table, with words on it.
    Divider,
}

/// Ideal shares as they fill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filling {
    pub whole: Amount,
    pub vessels: Vec<Vessel>,
    /// After each row: every vessel's level, and that in words.
    pub steps: Vec<Vec<(Amount, String)>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vessel {
    pub name: String,
    pub tint: Tint,
    pub guarantee: Amount,
    pub used: Amount,
}

impl Explanation {
    pub(super) fn new(reason: &str, answer: Phrase) -> Self {
        Self { reason: reason.into(), answer, ..Self::default() }
    }

    pub(super) fn asking(self, question: impl Into<String>) -> Self {
        Self { question: question.into(), ..self }
    }

    pub(super) fn aside(self) -> Self {
        Self { is_aside: true, ..self }
    }

    pub(super) fn with_figures(self, figures: Vec<Figure>) -> Self {
        Self { figures, ..self }
    }

    pub(super) fn note(mut self, note: impl Into<Phrase>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(super) fn key(mut self, key: Key) -> Self {
        self.keys.extend((!self.keys.contains(&key)).then_some(key));
        self
    }

    pub(super) fn tables(mut self, tables: impl IntoIterator<Item = Table>) -> Self {
        self.tables.extend(tables.into_iter().filter(|table| !table.rows.is_empty() || !table.lead.0.is_empty()));
        self
    }
}

impl Key {
    pub fn property(&self) -> String {
        [self.prefix.as_str(), &self.name].concat()
    }
}

impl Table {
    pub(super) fn new(title: impl Into<String>, rows: Vec<Line>) -> Self {
        Self { title: title.into(), rows, ..Self::default() }
    }
}

/// A row with two cells.
pub(super) fn line(mark: Mark, label: impl Into<Phrase>, value: impl Into<Phrase>) -> Line {
    Line { mark, depth: 0, cells: vec![label.into(), value.into()] }
}

impl Mark {
    pub(super) fn of(passes: bool) -> Self {
        if passes { Self::Passes } else { Self::Refuses }
    }

    fn sign(self) -> &'static str {
        match self {
            Self::Passes => "✓",
            Self::Refuses | Self::Binds => "✗",
            Self::Stressed => "›",
            Self::Plain | Self::Faint | Self::Divider => " ",
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n{}", self.question, self.answer)?;
        let term = |it: &Figure| {
            format!("{}{} ({})", it.operator.map(|sign| format!(" {sign} ")).unwrap_or_default(), it.value, it.label)
        };
        if !self.figures.is_empty() {
            writeln!(out, "\n  {}", self.figures.iter().map(term).collect::<String>())?;
        }
        let life: Vec<_> =
            self.life.iter().map(|it| format!("{} {}", it.label, crate::units::clock(it.moment.at))).collect();
        if !life.is_empty() {
            writeln!(out, "\n  {}", life.join(" → "))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "\n{note}"))?;
        if !self.keys.is_empty() {
            writeln!(out, "\n{}", self.keys_title())?;
        }
        self.keys.iter().try_for_each(|key| writeln!(out, "  {} = {}", key.property(), key.value))?;
        self.tables.iter().try_for_each(|table| write!(out, "\n{table}"))
    }
}

impl Explanation {
    pub fn keys_title(&self) -> &'static str {
        if self.keys.len() == 1 { "The key that binds" } else { "The keys that bind" }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.aside.0.is_empty() {
            true => writeln!(out, "{}", self.title)?,
            false => writeln!(out, "{} ({})", self.title, self.aside)?,
        }
        let paragraph = |out: &mut fmt::Formatter<'_>, text: &Phrase| match text.0.is_empty() {
            true => Ok(()),
            false => writeln!(out, "  {text}"),
        };
        paragraph(out, &self.lead)?;
        let texts = |line: &Line| {
            let mut cells: Vec<String> = line.cells.iter().map(Phrase::to_string).collect();
            cells[0].insert_str(0, &"  ".repeat(line.depth.into()));
            (line.mark, cells)
        };
        let heading = (!self.columns.is_empty()).then(|| (Mark::Plain, self.columns.clone()));
        let rows: Vec<_> = heading.into_iter().chain(self.rows.iter().map(texts)).collect();
        let width = |column: usize| {
            let cells = rows.iter().filter(|(_, cells)| cells.len() > 1).filter_map(|(_, cells)| cells.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or_default()
        };
        for (mark, cells) in &rows {
            let padded = |(column, cell): (usize, &String)| match column > 0 && !self.columns.is_empty() {
                true => format!("{cell:>0$}", width(column)),
                false => format!("{cell:<0$}", width(column)),
            };
            let text = cells.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ");
            match mark {
                Mark::Divider => writeln!(out, "    -- {} --", text.trim_end())?,
                Mark::Binds => writeln!(out, "  {} {}  (binds)", mark.sign(), text.trim_end())?,
                _ => writeln!(out, "  {} {}", mark.sign(), text.trim_end())?,
            }
        }
        paragraph(out, &self.foot)
    }
}
