//! Traces of jobs. Each reader adds jobs as its file has them, and [`fit`] then puts them on the cluster.

pub(crate) mod dynoyarn;
mod fit;
mod groups;
mod json;
pub(crate) mod rumen;
pub(crate) mod sls_jobs;
pub(crate) mod sls_nodes;
pub mod swim;
pub(crate) mod synth;
pub mod table;

use headroom_scenario::{Problem, ProblemKind, limits};

pub(crate) use self::fit::fit;
use crate::found::Found;
use crate::parts::{App, Node};

const LONGEST_NAME: usize = 100;

/// What traces say beside their jobs.
#[derive(Default)]
pub(crate) struct Traces {
    /// The nodes that they ran on, which are used only if no file gives others.
    pub nodes: Vec<Node>,
    pub previews: Vec<table::Preview>,
}

/// Adds a file's jobs, and says what they are.
fn add(found: &mut Found, jobs: Vec<App>) -> Result<String, Problem> {
    if jobs.is_empty() {
        return Err(ProblemKind::BadInput.because("This file holds no job that can run."));
    }
    check_count(found.apps.len() + jobs.len())?;
    let tasks = jobs.iter().flat_map(|job| &job.tasks).fold(0_u64, |sum, tasks| sum.saturating_add(tasks.count));
    let read = format!("{} with {}.", counted(jobs.len() as u64, "job"), counted(tasks, "task"));
    found.apps.extend(jobs.into_iter().zip(1..).map(|(job, number)| App {
        name: name(&job, number),
        is_from_trace: true,
        ..job
    }));
    Ok(read)
}

/// A job may be named by the whole text of its query, or not at all.
fn name(job: &App, number: usize) -> String {
    let words: Vec<_> =
        job.name.split(|next: char| next.is_whitespace() || next.is_control()).filter(|it| !it.is_empty()).collect();
    let name = if words.is_empty() { format!("job{number}") } else { words.join(" ") };
    name[..name.floor_char_boundary(LONGEST_NAME)].trim_end().into()
}

fn check_count(jobs: usize) -> Result<(), Problem> {
    if jobs > limits::APPS {
        let message = format!("A scenario may have at most {}.", counted(limits::APPS as u64, "job"));
        return Err(ProblemKind::BadInput.because(message).with_hint("Import a part of the trace.".to_owned()));
    }
    Ok(())
}

/// As in "24,442 jobs".
fn counted(count: u64, noun: &str) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Counts the jobs of which one thing is to be said, so that it is said once.
#[derive(Default)]
struct Tally {
    jobs: u64,
    first: Option<usize>,
}

impl Tally {
    fn count(&mut self, is_so: bool, at: usize) {
        self.jobs += u64::from(is_so);
        self.first = self.first.or(is_so.then_some(at));
    }

    /// `{}` in the message stands for the jobs.
    fn report(&self, found: &mut Found, kind: ProblemKind, message: &str) {
        if let Some(at) = self.first {
            found.report(kind.because(message.replace("{}", &counted(self.jobs, "job"))).at(at..at));
        }
    }
}
