//! The Scheduler Load Simulator's own trace of jobs.

use headroom_scenario::{Problem, ProblemKind, quoted};

use super::groups::Grouper;
use super::json::{self, Object};
use super::sls_nodes::{self, CONTAINER, Implied, MASTER};
use super::{Size, Tally};
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};

pub(crate) const FORMAT: Format = Format {
    name: "SLS jobs",
    stage: Stage::Apps,
    recognises: |file| json::has_any_key(file, &["job.tasks", "job.start.ms", "job.queue.name", "num.nodes"]),
    read,
};

/// The priorities at which SLS's ApplicationMasters ask, whatever a trace says.
pub(crate) const MAP_PRIORITY: i32 = 20;
pub(crate) const REDUCE_PRIORITY: i32 = 10;

/// The ApplicationMasters that come with SLS.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Master {
    /// All maps, and then all reduces.
    MapReduce,
    /// All tasks side by side.
    Dag,
    /// The same, and each is replaced when it ends, until the job's time is up.
    Stream,
}

impl Master {
    pub fn named(name: Option<String>, entry: Object<'_>) -> Result<Self, Problem> {
        match name.map(|name| name.to_ascii_lowercase()).as_deref() {
            None | Some("mapreduce") => Ok(Self::MapReduce),
            Some("dag") => Ok(Self::Dag),
            Some("stream") => Ok(Self::Stream),
            Some(other) => {
                Err(entry.fault(format!("SLS knows `mapreduce`, `dag` and `stream`, not {}.", quoted(other))))
            }
        }
    }

    /// What its tasks of this type and execution type have in common.
    pub fn tasks(self, of_type: Option<String>, execution: Option<String>) -> Tasks {
        let is_reduce = self == Self::MapReduce && of_type.is_some_and(|name| name.eq_ignore_ascii_case("reduce"));
        Tasks {
            stage: is_reduce.then_some(2),
            priority: Some(if is_reduce { REDUCE_PRIORITY } else { MAP_PRIORITY }),
            is_opportunistic: execution.is_some_and(|name| name.eq_ignore_ascii_case("opportunistic")),
            ..Tasks::default()
        }
    }
}

#[derive(Default)]
struct Reader {
    jobs: Vec<App>,
    size: Size,
    /// The custom resources that the configuration declares.
    declared: Vec<String>,
    nodes: Implied,
    grouper: Grouper,
    unrunnable: Tally,
    unsized_jobs: Tally,
    mistyped: Tally,
    labelled: Tally,
}

fn read(file: &crate::file::File<'_>, found: &mut Found) -> Result<String, Problem> {
    let mut reader = Reader { declared: sls_nodes::declared_resources(found), ..Reader::default() };
    json::each(file, |entry| {
        match entry.amount("num.nodes")? {
            Some(nodes) => reader.nodes.generate(nodes, entry.amount("num.racks")?.unwrap_or(1), entry)?,
            None if entry.get("job.tasks").is_none() => reader.unrunnable.count(true, entry.at),
            None => {}
        }
        if entry.get("job.tasks").is_some() { reader.job(entry, found) } else { Ok(()) }
    })?;
    reader.grouper.report(found);
    let unrunnable = "Left out, as SLS would: {} with no task, or with one whose duration is not above 0.";
    reader.unrunnable.report(found, ProblemKind::Doubtful, unrunnable);
    let mistyped = "In {}, a `container.type` is neither `map` nor `reduce`. It runs as a map, where SLS skips it.";
    reader.mistyped.report(found, ProblemKind::Doubtful, mistyped);
    reader.labelled.report(found, ProblemKind::Unmodelled, "The AM's label, in {}: only the tasks ask for the label.");
    if found.setting(CONTAINER[0].0).is_none() {
        let message = "Tasks have no size in {}, so they get SLS's default of 1 GB. Add sls-runner.xml for another.";
        reader.unsized_jobs.report(found, ProblemKind::Supplied, message);
    }
    reader.nodes.keep(found)?;
    super::add(found, reader.jobs)
}

impl Reader {
    fn job(&mut self, job: Object<'_>, found: &Found) -> Result<(), Problem> {
        // The manual has the first key, and the code of Hadoop 3.4 reads the second.
        let master = Master::named(job.text("yarn.sls.am.type").or(job.text("am.type")), job)?;
        let (memory, vcores) = sls_nodes::size(found, CONTAINER)?;
        let (submit, label) = (job.amount("job.start.ms")?.unwrap_or(0), job.text("job.label.expression"));
        let lifetime = job.whole("job.end.ms")?.filter(|_| master == Master::Stream).map(|end| end - submit);
        let (entries, mut tasks) = (job.objects("job.tasks")?, Vec::new());
        for &task in &entries {
            let span = task.whole("container.end.ms")?.zip(task.whole("container.start.ms")?);
            let written = task.whole("container.duration.ms")?.or(task.whole("duration.ms")?);
            let duration = lifetime.or(written).or(span.map(|(end, start)| end - start));
            let delay = task.whole("container.request.delay")?.filter(|&delay| delay > 0 && master == Master::Dag);
            tasks.push(Tasks {
                count: task.whole("count")?.unwrap_or(1).max(1) as u64,
                memory: task.amount("container.memory-mb")?.unwrap_or(memory),
                vcores: task.amount("container.vcores")?.unwrap_or(vcores),
                resources: sls_nodes::custom_resources(&self.declared, task, "container.")?,
                duration: duration.filter(|&duration| duration > 0).map(i64::unsigned_abs),
                hosts: task.text("container.host").iter().map(|path| self.nodes.add(path)).collect(),
                label: label.clone(),
                not_before: delay.map(|delay| (submit + delay) as u64),
                ..master.tasks(task.text("container.type"), task.text("container.execution.type"))
            });
        }
        if tasks.is_empty() || tasks.iter().any(|task| task.duration.is_none()) {
            self.unrunnable.count(true, job.at);
            return Ok(());
        }
        self.unsized_jobs.count(entries.iter().any(|task| task.get("container.memory-mb").is_none()), job.at);
        let is_known = |name: &String| ["map", "reduce"].contains(&&*name.to_ascii_lowercase());
        let is_mistyped = entries.iter().filter_map(|task| task.text("container.type")).any(|name| !is_known(&name));
        self.mistyped.count(master == Master::MapReduce && is_mistyped, job.at);
        self.labelled.count(label.is_some(), job.at);

        let (memory, vcores) = sls_nodes::size(found, MASTER)?;
        let app = App {
            name: job.text("job.id").unwrap_or_default(),
            queue: job.text("job.queue.name"),
            user: job.text("job.user").or(Some("default".into())),
            submit: submit as u64,
            master: Some((job.amount("am.memory-mb")?.unwrap_or(memory), job.amount("am.vcores")?.unwrap_or(vcores))),
            tasks: self.grouper.group(tasks, job.at),
            at: job.at,
            ..App::default()
        };
        let copies = job.whole("job.count")?.unwrap_or(1).max(1) as usize;
        self.size.add(&app, copies)?;
        self.jobs.extend(std::iter::repeat_n(app, copies));
        Ok(())
    }
}
