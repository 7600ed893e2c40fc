//! What the readers have found so far, in all files.

use headroom_scenario::merge::Placed;
use headroom_scenario::{Problem, ProblemKind, limits};

use crate::parts::{App, Node};
use crate::settings::Configuration;
use crate::workloads::Traces;

#[derive(Default)]
pub(crate) struct Found {
    pub settings: Configuration,
    pub nodes: Vec<Node>,
    pub apps: Vec<App>,
    /// Any other tables of the scenario, as TOML.
    pub extra: String,
    /// How long the run must be, in ms, if the default will not do.
    pub duration: Option<u64>,
    pub traces: Traces,
    pub problems: Vec<Placed>,
    /// The file being read.
    pub source: usize,
    /// The file of each node, and of each app.
    pub node_sources: Vec<usize>,
    pub app_sources: Vec<usize>,
}

impl Found {
    /// Any property of the configuration files, with its variables filled in.
    pub fn setting(&self, name: &str) -> Option<String> {
        self.settings.get(name)
    }

    /// The file does not say, and the import has chosen.
    pub fn assume(&mut self, message: impl Into<String>) {
        self.report(ProblemKind::Supplied.because(message));
    }

    /// The file says something that a run has no place for.
    pub fn leave_out(&mut self, message: impl Into<String>) {
        self.report(ProblemKind::Unmodelled.because(message));
    }

    /// An error stops the import, but not the reader.
    pub fn report(&mut self, problem: Problem) {
        self.keep(Placed { source: Some(self.source), problem });
    }

    fn keep(&mut self, placed: Placed) {
        let alike = self.problems.iter().filter(|other| other.problem.severity() == placed.problem.severity());
        if alike.count() < limits::PROBLEMS {
            self.problems.push(placed);
        }
    }

    pub fn close_file(&mut self) {
        self.node_sources.resize(self.nodes.len(), self.source);
        self.app_sources.resize(self.apps.len(), self.source);
    }

    /// Makes one configuration of the files read so far.
    pub fn settle(&mut self) {
        self.settings.settle().into_iter().for_each(|placed| self.keep(placed));
    }
}
