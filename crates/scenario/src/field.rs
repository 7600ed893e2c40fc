//! The address of a value in a scenario, however the file spells it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub section: Section,
    /// Dotted, as in `am.memory`. Empty for the section itself.
    pub key: String,
}

/// Positions count from 0 in file order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Section {
    Top,
    /// All four tables of Hadoop properties. A key here is a property's full name.
    Hadoop,
    Nodes(usize),
    Label(String),
    App(usize),
    /// An app, and one of its task groups.
    Tasks(usize, usize),
    Event(usize),
    Policy,
    Workload(usize),
    WorkloadTasks(usize, usize),
    Variant(usize),
}

impl Section {
    /// A task group of this app or workload.
    pub(crate) fn tasks(&self, group: usize) -> Self {
        match *self {
            Self::Workload(index) => Self::WorkloadTasks(index, group),
            Self::App(index) => Self::Tasks(index, group),
            ref other => other.clone(),
        }
    }
}

impl Field {
    pub fn new(section: Section, key: impl Into<String>) -> Self {
        Self { section, key: key.into() }
    }

    pub fn property(name: impl Into<String>) -> Self {
        Self::new(Section::Hadoop, name)
    }
}
