//! Lessons and puzzles. docs/lessons.md describes the format.
//!
//! A [`Lesson`] is a scenario with a `[lesson]` table. [`Lesson::sheet`] runs one of its steps and gives all that a
//! reader sees of it, and [`Lesson::prove`] checks all that the author says. Nothing here knows a browser.
//!
//! ```
//! use headroom_lessons::{Lesson, Span};
//!
//! let text = r#"
//! apps = [{ name = "etl", am = false, tasks = [{ count = 3 }] }]
//! [lesson]
//! steps = [{ at = "0:30", say = "It has {at 0:30, containers}.", claims = ["kills = 0"] }]
//! "#;
//! let lesson = Lesson::read(text)?.expect("it is a lesson");
//! let step = &lesson.steps[0];
//! let sheet = lesson.sheet(step, &step.start, &|_| ())?;
//! assert_eq!(sheet.say[0][1], Span::Figure("3".into()));
//! assert!(lesson.prove()?.iter().all(|checked| checked.verdict.is_met));
//! # Ok::<_, headroom_scenario::Problem>(())
//! ```

mod lesson;
mod proof;
mod prose;
mod reading;
mod sheet;
mod table;

pub use lesson::{Choice, Control, Goal, Lesson, Positions, Question, Step, Task};
pub use prose::{Prose, Span};
pub use sheet::{Answer, Check, Score, Sheet};
