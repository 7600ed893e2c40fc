//! SWIM's traces, which give each job's submit time and the bytes that it moves, and nothing else.

use std::ops::RangeInclusive;

use headroom_scenario::dice::Seed;
use headroom_scenario::{Problem, quoted};

use super::table::numbers::Numbers;
use super::table::rows::{Row, Rows};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};

pub(crate) const FORMAT: Format = Format { name: "SWIM", stage: Stage::Apps, recognises, read };

const COLUMNS: [&str; 6] = ["name", "submit time", "gap", "input bytes", "shuffle bytes", "output bytes"];
const MB: i64 = 1 << 20;
const USERS: f64 = 5.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub name: String,
    pub submit_seconds: i64,
    /// Since the job before.
    gap_seconds: i64,
    input_bytes: i64,
    shuffle_bytes: i64,
    at: usize,
}

/// A job's maps, or its reduces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub count: i64,
    pub gigabytes: i64,
    pub seconds: i64,
    pub stage: i32,
}

impl Job {
    /// A map per 256 MB read, and a reduce per 1 GB shuffled. The trace has no durations, so they are drawn.
    pub fn phases(&self, mut draw: impl FnMut(RangeInclusive<i64>) -> i64) -> Vec<Phase> {
        let (maps, reduces) = (self.input_bytes / (256 * MB) + 1, self.shuffle_bytes / (1024 * MB) + 1);
        let mut phases = vec![Phase { count: maps.min(20_000), gigabytes: 2, seconds: draw(20..=90), stage: 1 }];
        if self.shuffle_bytes > 0 {
            phases.push(Phase { count: reduces.min(2000), gigabytes: 4, seconds: draw(60..=300), stage: 2 });
        }
        phases
    }

    fn of(row: &Row) -> Result<Self, Problem> {
        let amount = |column: usize| {
            let cell = row.cell(column);
            let amount = Numbers::WHOLE.read(cell).filter(|amount| (0.0..1e18).contains(amount));
            amount.map(|amount| amount as i64).ok_or_else(|| {
                let fault = if cell.is_empty() { "is missing".into() } else { format!("is {}", quoted(cell)) };
                row.fault(format!("A job of a SWIM trace has five numbers, but its {} {fault}.", COLUMNS[column]))
            })
        };
        let [submit, gap, input, shuffle, output] = [1, 2, 3, 4, 5].map(amount);
        Ok(Self {
            name: row.cell(0).into(),
            submit_seconds: submit?,
            gap_seconds: gap?,
            input_bytes: input?,
            shuffle_bytes: shuffle.and_then(|bytes| output.map(|_| bytes))?,
            at: row.span.start,
        })
    }
}

/// Any title or header above the first job is passed over, and any total.
pub fn jobs(text: &str) -> Result<Vec<Job>, Problem> {
    let rows = Rows::of(text).skip_while(is_heading).filter(|row| !row.as_ref().is_ok_and(Row::is_total));
    let jobs =
        rows.map(|row| Job::of(&row?)).take(headroom_scenario::limits::APPS + 1).collect::<Result<Vec<_>, _>>()?;
    super::Size { jobs: jobs.len(), ..Default::default() }.check().map(|()| jobs)
}

fn is_heading(row: &Result<Row, Problem>) -> bool {
    row.as_ref()
        .is_ok_and(|row| Numbers::WHOLE.read(row.cell(1)).is_none() && Numbers::WHOLE.read(row.cell(3)).is_none())
}

/// By its third column, which repeats the gaps between the times in the second.
fn recognises(file: &File<'_>) -> bool {
    if file.is_json() || file.is_xml() {
        return false;
    }
    let first: Vec<_> =
        Rows::opening(file.text).take(20).skip_while(is_heading).flatten().flat_map(|it| Job::of(&it)).collect();
    let follow = |pair: &&[Job]| (pair[1].submit_seconds - pair[0].submit_seconds - pair[1].gap_seconds).abs() <= 1;
    let has_gaps = match &first[..] {
        [only] => only.submit_seconds == only.gap_seconds,
        _ => !first.is_empty() && 2 * first.windows(2).filter(follow).count() >= first.len(),
    };
    has_gaps && !super::table::names_durations(file)
}

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    found.quote(0..file.text.len());
    let app = |(job, number): (Job, usize)| {
        let mut dice = Seed(0).at(number).dice();
        let phases =
            job.phases(|range| range.start() + (dice.fraction() * (range.end() - range.start() + 1) as f64) as i64);
        let tasks = phases.iter().map(|phase| Tasks {
            count: phase.count as u64,
            memory: phase.gigabytes << 10,
            vcores: 1,
            duration: Some(phase.seconds as u64 * 1000),
            stage: Some(phase.stage).filter(|&stage| stage > 1),
            ..Tasks::default()
        });
        App {
            name: job.name,
            user: Some(format!("user{}", (dice.fraction() * USERS) as u32 + 1)),
            submit: (job.submit_seconds as u64).saturating_mul(1000),
            tasks: tasks.collect(),
            at: job.at,
            ..App::default()
        }
    };
    let apps = jobs(file.text)?.into_iter().zip(0..).map(app).collect();
    found.assume(
        "SWIM gives only bytes. A job has a 2 GB map for each 256 MB read, up to 20,000, and then a 4 GB reduce for each \
         GB shuffled, up to 2,000. Its maps take 20 to 90 s, its reduces 1 to 5 minutes, and it has one of five users.",
    );
    super::add(found, apps)
}
