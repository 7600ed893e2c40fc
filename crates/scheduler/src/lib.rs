//! The rules of Hadoop YARN's Capacity Scheduler: inputs in, decisions out.

mod decision;
mod ids;
mod resources;
pub mod settings;

pub use decision::*;
pub use ids::*;
pub use resources::Resources;

/// Milliseconds: an instant counted from the start of a run, or a span.
pub type Millis = u64;
