//! Scenarios, from text to types and back.

mod model;

pub use model::*;
