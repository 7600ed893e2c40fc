//! What the readers have found so far, in all files.

use std::collections::BTreeSet;
use std::ops::Range;

use headroom_scenario::merge::Placed;
use headroom_scenario::{Problem, ProblemKind, limits};

use crate::parts::{App, Node};
use crate::rest::Seen;
use crate::settings::Configuration;
use crate::workloads::Traces;

/// The parts that the other files bring, so that the replies need not supply them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Given {
    pub nodes: usize,
    pub queues: bool,
    pub apps: bool,
}

#[derive(Default)]
pub(crate) struct Found {
    pub settings: Configuration,
    pub nodes: Vec<Node>,
    pub apps: Vec<App>,
    /// The labels that are not exclusive.
    pub shared_labels: BTreeSet<String>,
    /// How long the run must be, in ms, if the default will not do.
    pub duration: Option<u64>,
    pub traces: Traces,
    /// When the run reaches the state that the files describe, if they describe a running cluster.
    pub present: Option<u64>,
    pub seen: Seen,
    /// What a message may show of each file.
    pub quotable: Vec<(usize, Range<usize>)>,
    pub problems: Vec<Placed>,
    /// Of each severity.
    counts: [usize; 3],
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
        let count = &mut self.counts[placed.problem.severity() as usize];
        *count += 1;
        if *count <= limits::PROBLEMS {
            self.problems.push(placed);
        }
    }

    /// Lets messages show this part of the file. The rest of it may hold secrets.
    pub fn quote(&mut self, span: Range<usize>) {
        self.quotable.push((self.source, span));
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
