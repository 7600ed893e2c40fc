//! What a run means.
//!
//! [`view`] holds plain, serialisable pictures of a run, and [`units`] the way in which they write numbers.

mod palette;
pub mod units;
pub mod view;

pub use palette::{Palette, Tint};
