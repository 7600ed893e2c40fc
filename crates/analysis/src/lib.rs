//! What a run means.
//!
//! A [`Recording`] computes a run and gives plain, serialisable [`view`]s of any moment in it. [`Measures`] sums up
//! what a run cost.
//!
//! ```
//! use headroom_analysis::Recording;
//! use headroom_analysis::view::{Direction, Query, Stride};
//!
//! let text = "[[apps]]\nname = \"etl\"\nsubmit = \"5s\"";
//! let mut recording = Recording::new(headroom_scenario::load(text).into_result().unwrap().into());
//! while !recording.extend(1000) {}
//! let moment = recording.step(Query::default(), Stride::Decision, Direction::Forward).unwrap();
//! let frame = recording.frame(Query { moment, ..Query::default() });
//! assert_eq!(frame.caption.text.to_string(), "etl is submitted to queue default.");
//! ```

pub mod accounts;
pub mod chart;
mod cluster;
mod details;
pub mod export;
pub mod findings;
pub mod ghost;
mod journal;
mod layout;
mod lines;
mod lives;
mod locality;
mod measures;
mod narration;
mod palette;
mod promises;
mod queues;
mod ranking;
mod real_use;
mod recording;
mod scene;
mod shares;
mod steps;
#[cfg(test)]
mod tests;
mod timeline;
pub mod units;
pub mod view;
mod waste;
pub mod why;
mod wording;

pub use measures::{Measures, Summary};
pub use palette::{Palette, Tint};
pub use recording::Recording;
