//! Design review: is a change better, for whom, and how sure are we?
//!
//! A [`trial`] runs one scenario with one seed, and gives an [`Outcome`]: every measure, by name. [`Paired`] says what
//! the outcomes of two scenarios on the same seeds amount to. Nothing here starts a thread or a worker.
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

mod metric;
mod statistics;
mod trial;

pub use headroom_analysis::accounts::{Better, Figures, Measure, Unit};
pub use headroom_scenario::edit::{Variant, variants, with_overrides};
pub use metric::{Metric, Scope};
pub use statistics::{Estimate, Paired};
pub use trial::{Outcome, Trial, trial};
