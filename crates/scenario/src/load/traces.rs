//! `[[traces]]`: apps that are written as [rows](crate::trace).

use std::collections::HashMap;

use headroom_scheduler::{Millis, Resources};
use toml::de::DeTable;

use super::apps::{Identity, Workload};
use super::cluster::Cluster;
use super::entries::{Entries, Value, checked_name};
use crate::catalog::{Scope, Setting, own, workload};
use crate::problem::{Problems, quoted};
use crate::trace::{self, Cells, JOB_COLUMNS};
use crate::{App, Problem, ProblemKind, Section, TaskGroup, limits};

struct Reader<'a> {
    workload: &'a mut Workload,
    cluster: &'a Cluster,
    /// With all defaults.
    blank: (App, TaskGroup),
    /// The place in `workload.apps` of each of `[[apps]]` that no row has named yet.
    written: HashMap<String, usize>,
    jobs: usize,
    /// The job that takes the next group. `None` if one of `[[apps]]` stands in for it.
    open: Option<usize>,
}

impl Workload {
    pub fn read_traces(&mut self, traces: &[Value<'_>], cluster: &mut Cluster, problems: &mut Problems) {
        let (nothing, mut scratch) = (DeTable::default(), Self::default());
        let mut defaults = Entries::new(&nothing, 0..0, Section::Top, problems);
        let app = scratch.app(&mut defaults, Identity::default(), cluster);
        let blank = (app, scratch.task_group(&mut defaults, cluster));
        let written = self.apps.iter().zip(0..).map(|((_, app), index)| (app.name.clone(), index)).collect();
        let mut reader = Reader { workload: self, cluster, blank, written, jobs: 0, open: None };
        for value in traces {
            let Some(mut entries) = Entries::of(value, Section::Top, problems) else { continue };
            entries.allow_only(Scope::Trace, &[]);
            let Some(jobs) = entries.get(workload::TRACE_JOBS.key) else { continue };
            let (text, span) = (jobs.get_ref().as_str().unwrap_or("?"), jobs.span());
            if let Err(problem) = trace::read(text, &mut |cells| reader.row(cells)) {
                // Between triple quotes and without escapes, the text stands in the file as it is.
                let start = (span.len() - text.len().min(span.len())).checked_sub(3).filter(|it| (3..=5).contains(it));
                let row = problem.span.clone().zip(start.map(|start| span.start + start));
                problems.push(problem.at(row.map_or(span, |(row, start)| start + row.start..start + row.end)));
            }
        }
        // Those that stand in for a job take its place, which decides the order of queues that are supplied.
        if !self.apps.is_sorted_by_key(|(position, _)| *position) {
            crate::sort_by_rank(&mut self.apps, |&(position, _)| (0, position));
        }
    }
}

impl Reader<'_> {
    fn row(&mut self, cells: &Cells<&str>) -> Result<(), Problem> {
        let (of_job, of_tasks) = cells.split_at(JOB_COLUMNS);
        let is_filled = |cells: &[&str]| cells.iter().any(|cell| !cell.is_empty());
        if !of_job[0].is_empty() {
            self.job(cells)?;
        } else if is_filled(of_job) || self.jobs == 0 {
            return Err(ProblemKind::BadInput.because("This job needs a `name`."));
        }
        if let Some(open) = self.open.filter(|_| is_filled(of_tasks)) {
            let tasks = self.tasks(cells)?;
            self.workload.count_group(tasks.count);
            let groups = &mut self.workload.apps[open].1.tasks;
            groups.reserve_exact(usize::from(groups.len() < 2));
            groups.push(tasks);
        }
        self.workload.check_size()
    }

    fn job(&mut self, &[name, queue, user, submit, priority, memory, vcores, ..]: &Cells<&str>) -> Result<(), Problem> {
        let position = limits::APPS + self.jobs;
        (self.jobs, self.open) = (self.jobs + 1, None);
        if let Some(index) = self.written.remove(name) {
            self.workload.apps[index].0 = position;
            return Ok(());
        }
        if !self.workload.names.insert(name.into()) {
            return Err(ProblemKind::BadInput.because(format!("Two apps are named {}.", quoted(name))));
        }
        let (blank, master) = (&self.blank.0, self.blank.0.master.unwrap_or_default());
        let app = App {
            name: text(&own::APP_NAME, name)?.into(),
            queue: text(&own::APP_QUEUE, queue)?.into(),
            user: self.workload.users.intern(text(&own::APP_USER, user)?),
            submit: whole(&own::APP_SUBMIT, submit, 0)? as Millis,
            priority: whole(&own::APP_PRIORITY, priority, blank.priority.into())? as i32,
            master: Some(Resources::new(
                whole(&own::MASTER_MEMORY, memory, master.memory)?,
                whole(&own::MASTER_VCORES, vcores, master.vcores)?,
            )),
            ..blank.clone()
        };
        self.open = Some(self.workload.apps.len());
        self.workload.apps.push((position, app));
        Ok(())
    }

    fn tasks(&self, cells: &Cells<&str>) -> Result<TaskGroup, Problem> {
        let (&[.., count, memory, vcores, duration, priority, stage, label, hosts], blank) = (cells, &self.blank.1);
        let mut nodes = Vec::new();
        for host in hosts.split_ascii_whitespace() {
            nodes.push(self.cluster.node(host)?);
        }
        Ok(TaskGroup {
            count: whole(&own::TASK_COUNT, count, blank.count.into())? as u32,
            size: Resources::new(
                whole(&own::TASK_MEMORY, memory, blank.size.memory)?,
                whole(&own::TASK_VCORES, vcores, blank.size.vcores)?,
            ),
            duration: u64::try_from(whole(&own::TASK_DURATION, duration, -1)?).ok(),
            priority: whole(&own::TASK_PRIORITY, priority, blank.priority.into())? as i32,
            stage: whole(&own::TASK_STAGE, stage, blank.stage.into())? as i32,
            label: (!label.is_empty()).then(|| label.into()),
            hosts: super::apps::without_repeats(nodes),
            ..blank.clone()
        })
    }
}

fn whole(setting: &Setting, cell: &str, default: i64) -> Result<i64, Problem> {
    if cell.is_empty() { Ok(default) } else { setting.whole(cell) }
}

fn text<'a>(setting: &Setting, cell: &'a str) -> Result<&'a str, Problem> {
    let text = if cell.is_empty() { setting.default.unwrap_or_default() } else { cell };
    checked_name(setting, text.into()).map(|_| text)
}
