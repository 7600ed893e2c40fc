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

use headroom_scenario::units::count as counted;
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
    let mut size = Size::default();
    found.apps.iter().chain(&jobs).try_for_each(|job| size.add(job, 1))?;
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

/// How much a trace holds. A few lines can stand for many jobs, so it is checked before they are made.
#[derive(Default)]
struct Size {
    jobs: usize,
    task_groups: usize,
    hosts: usize,
}

impl Size {
    fn add(&mut self, job: &App, copies: usize) -> Result<(), Problem> {
        let grow = |total: &mut usize, each: usize| *total = total.saturating_add(each.saturating_mul(copies));
        grow(&mut self.jobs, 1);
        grow(&mut self.task_groups, job.tasks.len());
        grow(&mut self.hosts, job.tasks.iter().map(|tasks| tasks.hosts.len()).sum());
        self.check()
    }

    fn check(&self) -> Result<(), Problem> {
        let counts = [
            (self.jobs, limits::APPS, "jobs"),
            (self.task_groups, limits::TASK_GROUPS, "task groups"),
            (self.hosts, limits::TRACE_HOSTS, "preferred hosts"),
        ];
        counts.into_iter().find(|(count, most, _)| count > most).map_or(Ok(()), |(_, most, things)| {
            Err(limits::too_many_in("A trace", most, things).with_hint("Import a part of it.".to_owned()))
        })
    }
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
