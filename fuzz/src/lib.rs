//! What `cargo xtask fuzz` runs. A [`Target`] gives any text to some of Headroom's readers, and panics on a fault.
//!
//! The targets are plain functions, so an ordinary test runs them too, on seeds that [`damage`] has changed.

mod damage;
mod edits;
mod grammars;
mod imports;
mod scenario;
mod seeds;

pub use damage::damage;

pub struct Target {
    pub name: &'static str,
    pub run: fn(&str),
    /// Input that is worth starting from, out of the project's examples and fixtures.
    pub seeds: fn() -> Vec<String>,
    /// Words and lines that mean something to its readers.
    pub words: fn() -> Vec<String>,
}

pub static TARGETS: [Target; 5] =
    [scenario::TARGET, edits::TARGET, grammars::TARGET, imports::CONFIGURATION, imports::TRACES];

/// Stands between the parts of an input that has several, such as the files of one import.
const SEPARATOR: &str = "\n%%\n";
