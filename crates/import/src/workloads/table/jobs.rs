//! From the rows of a table to jobs.

use headroom_scenario::catalog::own;
use headroom_scenario::{Problem, ProblemKind, quoted};

use super::columns::Role;
use super::rows::Row;
use super::values::Reader;
use crate::found::Found;
use crate::parts::{App, Tasks};
use crate::workloads::Size;

/// In MB.
const DEFAULT_MEMORY: i64 = 1024;
/// If the first job is later than this, the times are those of a clock or a calendar.
const LATEST_START_MS: u64 = 3_600_000;

pub(super) fn read(body: &[Row], readers: &[Reader<'_>], found: &mut Found) -> Result<Vec<App>, Problem> {
    let column = |role| readers.iter().find(|reader| reader.meaning.role == role);
    let (submits, starts) =
        (column(Role::Submit).or(column(Role::Start)), column(Role::Start).or(column(Role::Submit)));
    if column(Role::Duration).or(column(Role::End).and(starts)).is_none() {
        let headers: Vec<_> = readers.iter().take(12).map(|reader| quoted(reader.header)).collect();
        let message = format!("None of the columns {} is known to say how long tasks run.", headers.join(", "));
        let hint = "Choose one in the preview, or with --column 'HEADER=duration:s'.";
        return Err(ProblemKind::BadInput.because(message).with_hint(hint.to_owned()));
    }

    let mut jobs = Vec::<App>::new();
    for row in body {
        let text = |role| {
            let cell = column(role).map_or("", |reader| row.cell(reader.position));
            Some(cell.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
        };
        let value = |reader: Option<&Reader<'_>>| reader.map_or(Ok(None), |reader| reader.read(row));
        let of = |role| value(column(role));
        let span = of(Role::End)?.zip(value(starts)?).map(|(end, start)| end - start);
        let duration =
            of(Role::Duration)?.or(span).ok_or_else(|| row.fault("This row does not say how long its tasks run."))?;
        let tasks = Tasks {
            count: of(Role::Count)?.unwrap_or(1) as u64,
            memory: of(Role::Memory)?.unwrap_or(DEFAULT_MEMORY),
            vcores: of(Role::Vcores)?.unwrap_or(1),
            duration: Some(u64::try_from(duration).map_err(|_| row.fault("This job ends before it starts."))?),
            stage: of(Role::Stage)?.map(|stage| stage as i32),
            label: text(Role::Label),
            ..Tasks::default()
        };
        let (name, queue, user) = (text(Role::Name), text(Role::Queue), text(Role::User));
        let submit = value(submits)?.map(i64::unsigned_abs);
        // A row goes on with the job above if it repeats its name, or leaves out both name and time.
        let continues = |job: &&mut App| {
            let is_named = name
                .as_ref()
                .map_or(column(Role::Name).is_some() && submit.is_none(), |name| name.eq_ignore_ascii_case(&job.name));
            let agrees = |own: &Option<String>, its: &Option<String>| own.is_none() || own == its;
            is_named
                && submit.is_none_or(|it| it == job.submit)
                && agrees(&queue, &job.queue)
                && agrees(&user, &job.user)
        };
        if let Some(job) = jobs.last_mut().filter(continues) {
            job.tasks.push(tasks);
            continue;
        }
        Size { jobs: jobs.len() + 1, ..Size::default() }.check()?;
        jobs.push(App {
            name: name.unwrap_or_default(),
            queue,
            user,
            submit: submit
                .or(submits.is_none().then_some(0))
                .ok_or_else(|| row.fault("This job has no submit time."))?,
            priority: of(Role::Priority)?.map(|priority| priority as i32),
            master: of(Role::MasterMemory)?.map(|memory| (memory, 1)),
            tasks: vec![tasks],
            at: row.span.start,
            ..App::default()
        });
    }

    for reader in [Role::Count, Role::Memory, Role::Vcores].into_iter().filter_map(column) {
        if let Some(row) = body.iter().find(|row| row.cell(reader.position).is_empty()) {
            let default = if reader.meaning.role == Role::Memory { "1 GB" } else { "1" };
            let message = format!("Empty cells under {} count as {default}. This is the first.", quoted(reader.header));
            found.report(ProblemKind::Doubtful.because(message).at(row.span.clone()));
        }
    }
    let first = jobs.iter().map(|job| job.submit).min().unwrap_or_default();
    if first > LATEST_START_MS && (first as f64) < super::EPOCH_MS {
        jobs.iter_mut().for_each(|job| job.submit -= first);
    }
    let assumptions = [
        (submits, "No column says when jobs are submitted, so all are at the start.".to_owned()),
        (column(Role::Duration), "A job's tasks all run from its start to its end, any wait included.".to_owned()),
        (column(Role::Count), "No column counts tasks, so each row is one.".to_owned()),
        (
            column(Role::Memory),
            format!("No column gives memory, so each task has {}.", own::TASK_MEMORY.default.unwrap_or_default()),
        ),
    ];
    assumptions.into_iter().filter(|(column, _)| column.is_none()).for_each(|(_, message)| found.assume(message));
    Ok(jobs)
}
