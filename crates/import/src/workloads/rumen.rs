//! Rumen's trace of MapReduce jobs, which is made from the job history.

use headroom_scenario::{Problem, ProblemKind};

use super::Tally;
use super::groups::Grouper;
use super::json::{self, Object};
use super::sls_jobs::Master;
use super::sls_nodes::{self, CONTAINER, Implied, MASTER};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};

pub(crate) const FORMAT: Format = Format {
    name: "Rumen",
    stage: Stage::Apps,
    recognises: |file| json::has_any_key(file, &["mapTasks", "reduceTasks", "computonsPerMapInputByte"]),
    read,
};

/// The type of task, its list, and the job's key for its memory.
const PHASES: [(&str, &str, &str); 2] = [("map", "mapTasks", "jobMapMB"), ("reduce", "reduceTasks", "jobReduceMB")];

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let (mut jobs, mut nodes, mut grouper) = (Vec::new(), Implied::default(), Grouper::default());
    let [mut empty, mut partial, mut retried, mut prioritised, mut sizeless] = <[Tally; 5]>::default();
    let (container, master) = (sls_nodes::size(found, CONTAINER)?, sls_nodes::size(found, MASTER)?);
    json::each(file, |job| {
        let (mut tasks, mut listed, mut attempts, mut is_sized) = (Vec::new(), 0, 0, true);
        for (kind, list, size_key) in PHASES {
            let memory = known(job, size_key)?.or(property(job, &format!("mapreduce.{kind}.memory.mb"))?);
            let vcores = property(job, &format!("mapreduce.{kind}.cpu.vcores"))?.unwrap_or(container.1);
            for task in job.objects(list)? {
                (listed, attempts) = (listed + 1, attempts + task.list("attempts")?.len());
                is_sized &= memory.is_some();
                let Some(duration) = run_time(task, &mut nodes)? else { continue };
                tasks.push(Tasks {
                    count: 1,
                    memory: memory.unwrap_or(container.0),
                    vcores,
                    duration: Some(duration),
                    hosts: preferred_hosts(task, &mut nodes)?,
                    ..Master::MapReduce.tasks(Some(kind.into()), None)
                });
            }
        }
        let submit = known(job, "submitTime")?.filter(|_| !tasks.is_empty());
        empty.count(submit.is_none(), job.at);
        let Some(submit) = submit else { return Ok(()) };
        partial.count(tasks.len() < listed, job.at);
        retried.count(attempts > listed, job.at);
        sizeless.count(!is_sized, job.at);
        prioritised.count(job.text("priority").is_some_and(|it| !it.eq_ignore_ascii_case("normal")), job.at);
        jobs.push(App {
            name: job.text("jobID").unwrap_or_default(),
            queue: job.text("queue"),
            user: job.text("user"),
            submit: submit as u64,
            master: Some((property(job, "yarn.app.mapreduce.am.resource.mb")?.unwrap_or(master.0), master.1)),
            tasks: grouper.group(tasks, job.at),
            at: job.at,
            ..App::default()
        });
        Ok(())
    })?;
    found.assume("Reduces start once all maps have finished, and run as long as they did, shuffle included.");
    grouper.report(found);
    sizeless.report(found, ProblemKind::Supplied, "Tasks have no size in {}, so they get that of SLS's containers.");
    empty.report(found, ProblemKind::Doubtful, "Left out: {} with no `submitTime`, or with no task that ran.");
    partial.report(found, ProblemKind::Doubtful, "In {}, tasks that never ran are left out.");
    retried.report(found, ProblemKind::Unmodelled, "Failed and speculative attempts, in {}: each task runs once.");
    prioritised.report(found, ProblemKind::Unmodelled, "A priority other than `NORMAL`, in {}.");
    nodes.keep(found)?;
    super::add(found, jobs)
}

/// Rumen writes -1 for what it does not know.
fn known(entry: Object<'_>, key: &str) -> Result<Option<i64>, Problem> {
    Ok(entry.whole(key)?.filter(|&value| value >= 0))
}

fn property(job: Object<'_>, name: &str) -> Result<Option<i64>, Problem> {
    Ok(job.object("jobProperties")?.and_then(|properties| known(properties, name).ok()?))
}

/// That of the attempt which succeeded, or else of the last that ran.
fn run_time(task: Object<'_>, nodes: &mut Implied) -> Result<Option<u64>, Problem> {
    let (mut successful, mut last) = (None, None);
    for attempt in task.objects("attempts")? {
        attempt.text("hostName").iter().for_each(|path| _ = nodes.add(path));
        let span = known(attempt, "startTime")?.zip(known(attempt, "finishTime")?);
        let time = span.filter(|&(start, end)| start > 0 && end > start).map(|(start, end)| (end - start) as u64);
        last = time.or(last);
        if attempt.text("result").is_some_and(|result| result.eq_ignore_ascii_case("success")) {
            successful = time.or(successful);
        }
    }
    Ok(successful.or(last))
}

fn preferred_hosts(task: Object<'_>, nodes: &mut Implied) -> Result<Vec<String>, Problem> {
    let mut hosts = Vec::new();
    for location in task.objects("preferredLocations")? {
        let layers: Vec<_> = location.list("layers")?.iter().filter_map(|layer| layer.as_str()).collect();
        hosts.extend((!layers.is_empty()).then(|| nodes.add(&layers.join("/"))));
    }
    Ok(hosts)
}
