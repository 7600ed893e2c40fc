//! Design review: is a change better, for whom, and how sure are we?
//!
//! A [`trial`] runs one scenario with one seed, and gives an [`Outcome`]: every measure, by name. [`Paired`] says what
//! the outcomes of two scenarios on the same seeds amount to. Nothing here starts a thread or a worker.
//!
//! A whole comparison starts as a [`Plan`]. Its seeds are run in any order, and their [`Pair`]s make a [`Review`], from
//! which a [`report`] is written. [`parting`] finds where the two runs of one seed go their own ways.
//!
//! [`expect`] checks what a scenario says must hold, [`search`] looks for a scenario in which it does not, and [`sweep`]
//! takes settings over a range.
//!
//! ```
//! use headroom_review::{Metric, Paired, trial, with_overrides};
//!
//! let a = "duration = \"5m\"\nnodes = [{ count = 4 }]\nworkloads = [{ preset = \"interactive\", jobs = 10 }]";
//! let b = with_overrides(a, &["nodes.0.count=12".into()]).unwrap();
//! let wait: Metric = "wait of queue default".parse().unwrap();
//! let measure = |text, seed| trial(text, Some(seed)).unwrap().get(&wait).unwrap();
//! let paired = Paired::of((1..=10).map(|seed| [measure(a, seed), measure(&b, seed)])).unwrap();
//! assert!(paired.is_clear() && paired.difference.mean < 0.0);
//! ```

pub mod expect;
mod keys;
mod metric;
pub mod parting;
mod plan;
pub mod report;
mod review;
pub mod search;
mod statistics;
mod strip;
pub mod sweep;
pub mod tables;
pub mod text;
mod trial;
pub mod wording;

pub use headroom_analysis::accounts::{Better, Figures, Measure, Unit};
pub use headroom_scenario::edit::{Variant, variants, with_overrides};
pub use metric::{Metric, Scope};
pub use plan::{Pair, Plan, Side, View, sides, stated_metrics};
pub use review::{Judgement, Review, Row};
pub use statistics::{Estimate, Paired};
pub use strip::{Scale, Strip};
pub use trial::{Outcome, Trial, app_scope, trial};
