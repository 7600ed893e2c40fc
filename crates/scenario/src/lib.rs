//! Scenarios, from text to types and back.
//!
//! [`load`] turns TOML into a [`Scenario`] and reports every [`Problem`] in it. The [`catalog`] describes each key.
//! [`edit`] changes the text and keeps its comments, [`link`] packs it into a URL, and [`merge`] makes one of
//! several. Nothing else depends on those three, so a program pays only for the ones that it calls.
//!
//! ```
//! let loaded = headroom_scenario::load("[[nodes]]\ncount = 4\nmemroy = \"8GB\"");
//! assert!(loaded.scenario.is_none());
//! assert_eq!(loaded.problems[0].hint.as_deref(), Some("Did you mean `memory`?"));
//! ```

mod advice;
pub mod catalog;
pub mod dice;
pub mod edit;
mod field;
mod hadoop;
pub mod limits;
pub mod link;
mod load;
pub mod merge;
mod model;
mod order;
mod problem;
mod profile;
pub mod rule;
mod spelling;
pub mod trace;
pub mod units;
mod verdict;

pub use advice::advise;
pub use field::{Field, Section};
pub use hadoop::monitors::{DELETION_POLICY, MANAGEMENT_POLICY};
pub use hadoop::refusal_reason;
pub use load::{EXPECT, LESSON, Loaded, SWEEP, Supplied, check_size, check_syntax, has_lesson, load, load_with_seed};
pub use model::*;
pub use order::sort_by_rank;
pub use problem::{Problem, ProblemKind, Severity, did_you_mean, quoted};
pub use profile::Profile;
pub use verdict::QueueSize;
