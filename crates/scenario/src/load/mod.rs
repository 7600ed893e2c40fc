//! From the text of a scenario to its types.

mod apps;
mod arrivals;
mod census;
mod classes;
mod cluster;
mod configuration;
mod destinations;
mod distribution;
mod document;
mod entries;
mod events;
mod ghost;
mod node_policy;
mod opportunistic;
mod policy;
mod properties;
mod resources;
mod submitters;
mod supply;
mod syntax;
mod traces;

use headroom_scheduler::Release;

pub(crate) use self::classes::{PRESETS, WORKLOADS};
pub(crate) use self::cluster::node_number;
pub(crate) use self::ghost::{GHOST, ghost_field};
pub(crate) use self::properties::{TABLES, canonical};
pub use self::supply::Supplied;
pub use self::syntax::check_size;
use self::syntax::parse;
pub(crate) use self::syntax::{check_toml_size, syntax_error};
use crate::hadoop::Properties;
use crate::problem::Problems;
use crate::trace::TRACES;
use crate::{Problem, Scenario};

pub(crate) const VARIANTS: &str = "variants";
/// These two tables are read only by what checks and sweeps a scenario.
pub const EXPECT: &str = "expect";
pub const SWEEP: &str = "sweep";
/// Only `headroom_lessons` reads it.
pub const LESSON: &str = "lesson";
pub(crate) const TOP_TABLES: [&str; 16] = [
    "hadoop",
    "scheduler",
    "preemption",
    "queues",
    "nodes",
    "labels",
    "apps",
    "events",
    "policy",
    WORKLOADS,
    TRACES,
    VARIANTS,
    GHOST,
    LESSON,
    EXPECT,
    SWEEP,
];

/// Tells without parsing it.
pub fn has_lesson(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("[lesson]"))
}

#[derive(Clone, Debug)]
pub struct Loaded {
    /// `None` if any problem is an error.
    pub scenario: Option<Scenario>,
    /// Errors first.
    pub problems: Vec<Problem>,
    pub supplied: Supplied,
}

impl Loaded {
    pub fn into_result(self) -> Result<Scenario, Vec<Problem>> {
        self.scenario.ok_or(self.problems)
    }
}

/// Reads a scenario, supplies what it leaves out, and finds all that is wrong with it.
pub fn load(text: &str) -> Loaded {
    load_with_seed(text, None)
}

/// Like [`load`], but a seed that is given replaces the scenario's own.
pub fn load_with_seed(text: &str, seed: Option<u32>) -> Loaded {
    let (mut supplied, mut problems) = (Supplied::default(), Problems::default());
    let scenario = read(text, seed, &mut supplied, &mut problems);
    Loaded { scenario: scenario.filter(|_| problems.errors() == 0), problems: problems.finish(), supplied }
}

fn read(text: &str, seed: Option<u32>, supplied: &mut Supplied, problems: &mut Problems) -> Option<Scenario> {
    document::read(&parse(text).map_err(|problem| problems.push(problem)).ok()?, seed, supplied, problems)
}

/// The errors of a huge text that no merge or override can make valid. Editing it would take several times as long.
pub(crate) fn beyond_mending(text: &str) -> Option<Vec<Problem>> {
    const HUGE_MARKS: usize = 600_000;
    let mut problems = Problems::default();
    if text.len() > HUGE_MARKS && text.bytes().filter(|byte| b"=[{,".contains(byte)).count() > HUGE_MARKS {
        read(text, None, &mut Supplied::default(), &mut problems);
    }
    problems.are_beyond_mending.then(|| problems.finish().into_iter().filter(Problem::is_error).collect())
}

/// The Hadoop properties that a text sets, each with its place.
pub(crate) fn properties_of(text: &str) -> Properties {
    properties::flatten(&parse(text).unwrap_or_default(), Release::default(), &mut Problems::default())
}

/// Whether the text is TOML at all.
pub fn check_syntax(text: &str) -> Result<(), Problem> {
    parse(text).map(drop)
}
