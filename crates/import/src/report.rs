//! An import as plain data: the scenario, and all that there is to say about it, by file and line.

use headroom_scenario::edit::Document;
use headroom_scenario::merge::{Placed, Source};
use headroom_scenario::{ProblemKind, Scenario, Severity, advise, load};
use serde::{Deserialize, Serialize};

use crate::{FileReport, Imported, Options, import, table};

/// The waiting apps and requests need some heartbeats to be heard.
const SETTLING_MS: u64 = 3000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// `None` if a file could not be read. One with mistakes is still given, to be mended.
    pub scenario: Option<String>,
    pub files: Vec<FileReport>,
    pub problems: Vec<Remark>,
    pub present: Option<Present>,
    pub has_trace: bool,
    pub previews: Vec<table::Preview>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub kind: ProblemKind,
    pub severity: Severity,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
}

/// The moment of the run that shows the cluster as its replies do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Present {
    pub at: u64,
    /// The apps that wait for something then, each with its position. Those that have not started come first.
    pub waiting: Vec<(u32, String)>,
}

impl Report {
    pub fn of(sources: &[Source], options: &Options) -> Self {
        let Imported { merged, files, present, has_trace, previews, .. } = import(sources, options);
        let (scenario, mut found) =
            merged.text.as_deref().map(load).map(|it| (it.scenario, it.problems)).unwrap_or_default();
        if let Some((text, scenario)) = merged.text.as_ref().zip(scenario.as_ref()) {
            found.extend(
                Document::parse(text).iter().flat_map(|document| advise(text, document, &scenario.scheduler())),
            );
        }
        let placed = merged.problems.iter().cloned().chain(found.into_iter().map(|problem| merged.place(problem)));
        let remark = |Placed { source, problem }| {
            let source = source.and_then(|index| merged.sources.get(index));
            Remark {
                kind: problem.kind,
                severity: problem.severity(),
                message: problem.to_string(),
                file: source.map(|source| source.name.clone()),
                line: source.and_then(|source| problem.line(&source.text)),
            }
        };
        let mut problems: Vec<_> = placed.map(remark).collect();
        problems.sort_by(|one, other| (one.kind, &one.file, one.line).cmp(&(other.kind, &other.file, other.line)));
        let present = present.zip(scenario).map(|(now, scenario)| Present::of(&scenario, now));
        Self { scenario: merged.text, files, problems, present, has_trace, previews }
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|remark| remark.severity == Severity::Error)
    }
}

impl Present {
    fn of(scenario: &Scenario, now: u64) -> Self {
        let apps = || (0..).zip(scenario.apps.iter());
        let unstarted = apps().filter(|(_, app)| app.submit == now);
        let asking = apps().filter(|(_, app)| app.late_asks().any(|at| at == now));
        Self {
            at: now + SETTLING_MS,
            waiting: unstarted.chain(asking).map(|(at, app)| (at, app.name.clone())).collect(),
        }
    }
}
