//! Lessons and puzzles. docs/lessons.md describes the format.
//!
//! A [`Lesson`] is a scenario with a `[lesson]` table. [`Lesson::sheet`] runs one of its steps and gives all that a
//! reader sees of it, and [`Lesson::prove`] checks all that the author says. Nothing here knows a browser.

mod lesson;
mod proof;
mod prose;
mod reading;
mod sheet;
mod table;

pub use lesson::{Choice, Control, Goal, Lesson, Positions, Question, Step, Task};
pub use prose::{Prose, Span};
pub use sheet::{Answer, Check, Score, Sheet};
