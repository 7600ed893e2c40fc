//! What is wrong with an input, or worth knowing about it.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::order::sort_by_rank;
pub use crate::spelling::did_you_mean;
use crate::{Field, limits};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// In bytes of the text that was read.
    pub span: Option<Range<usize>>,
    pub field: Option<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ProblemKind {
    /// Headroom cannot read or run it.
    BadInput,
    /// A ResourceManager would not start with it.
    Refused,
    /// It would change a real cluster's decisions, and the run leaves it out.
    Unmodelled,
    /// It runs, but is probably not what was meant.
    Doubtful,
    /// Something was missing, and Headroom filled it in.
    Supplied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl ProblemKind {
    pub fn because(self, message: impl Into<String>) -> Problem {
        Problem { kind: self, message: message.into(), hint: None, span: None, field: None }
    }
}

impl Problem {
    pub fn severity(&self) -> Severity {
        match self.kind {
            ProblemKind::BadInput | ProblemKind::Refused => Severity::Error,
            ProblemKind::Unmodelled | ProblemKind::Doubtful => Severity::Warning,
            ProblemKind::Supplied => Severity::Note,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// The line on which it starts in the text that was read, from 1.
    pub fn line(&self, text: &str) -> Option<usize> {
        let start = self.span.as_ref()?.start;
        Some(1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count())
    }

    pub fn with_hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub fn at(self, span: impl Into<Option<Range<usize>>>) -> Self {
        Self { span: span.into(), ..self }
    }

    pub fn about(self, field: Field) -> Self {
        Self { field: Some(field), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl std::error::Error for Problem {}

/// Collects problems, up to a limit for errors and another for the rest.
#[derive(Default)]
pub(crate) struct Problems {
    kept: Vec<Problem>,
    errors: usize,
    others: usize,
    /// The names that have been searched for spelling hints.
    searched: Cell<usize>,
    /// One is an unknown key, or a list that is too long, which another file or an override would not take away.
    pub are_beyond_mending: bool,
}

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        let count = if problem.is_error() { &mut self.errors } else { &mut self.others };
        *count += 1;
        if *count <= limits::PROBLEMS || problem.kind == ProblemKind::Supplied {
            self.kept.push(problem);
        }
    }

    /// Counts an error if no more are kept, which spares wording it. Tells whether it did.
    pub fn skip_error(&mut self) -> bool {
        let is_full = self.errors >= limits::PROBLEMS;
        self.errors += usize::from(is_full);
        is_full
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has_one_at(&self, span: &Option<Range<usize>>) -> bool {
        span.is_some() && self.kept.iter().any(|problem| problem.span == *span)
    }

    /// A spelling hint. Searching costs, so a flood of problems goes without.
    pub fn suggest<'a>(&self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        const MOST_SEARCHED: usize = 200_000;
        let is_affordable = self.errors + self.others < limits::PROBLEMS && self.searched.get() < MOST_SEARCHED;
        let counted = known.into_iter().inspect(|_| self.searched.update(|searched| searched + 1));
        is_affordable.then(|| did_you_mean(written, counted)).flatten()
    }

    /// Errors first, each severity in file order.
    pub fn finish(mut self) -> Vec<Problem> {
        sort_by_rank(&mut self.kept, |problem| {
            (problem.severity() as u64, problem.span.as_ref().map_or(0, |span| span.start + 1))
        });
        let left_out = self.errors.saturating_sub(limits::PROBLEMS) + self.others.saturating_sub(limits::PROBLEMS);
        if left_out > 0 {
            self.kept.push(ProblemKind::Doubtful.because(format!("{left_out} more problems are not shown.")));
        }
        self.kept
    }
}

/// A user's text for a message: in backticks, on one line, and cut if long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 160;
    let mut shown = String::from("`");
    for character in text.chars().take(LONGEST) {
        match character.is_control() {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown + if text.chars().nth(LONGEST).is_some() { "…`" } else { "`" }
}
