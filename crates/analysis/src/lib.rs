//! What a run means.
//!
//! [`view`] holds plain, serialisable pictures of a run, and [`units`] the way in which they write numbers.

mod measures;
mod palette;
pub mod units;
pub mod view;

pub use measures::{Measures, Summary};
pub use palette::{Palette, Tint};
