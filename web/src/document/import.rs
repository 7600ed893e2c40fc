//! Hands Hadoop's files to the importer, and words its report.

use headroom_scenario::ProblemKind;
use headroom_scenario::merge::Source;
use headroom_wasm::{Order, Pool};
use yew::Callback;

use super::workspace::Revision;
use super::{Action, Opened, Original};
use crate::importer::{Report, Request};
use crate::notice::Notice;

pub const NOT_OPENED: &str = "Nothing was opened";

const HEADINGS: [(&[ProblemKind], &str); 4] = [
    (&[ProblemKind::BadInput, ProblemKind::Refused], "Mistakes"),
    (&[ProblemKind::Unmodelled], "Not modelled"),
    (&[ProblemKind::Doubtful], "Worth a look"),
    (&[ProblemKind::Supplied], "Supplied"),
];

pub fn start(files: Vec<Source>, originals: Vec<Original>, current: &Revision, dispatch: &Callback<Action>) {
    let names = files.iter().map(|file| file.name.replace(char::is_control, " ")).collect::<Vec<_>>().join(", ");
    let reading = Notice {
        is_failure: false,
        title: format!("Reading {names}…"),
        text: String::new(),
        lists: Vec::new(),
        offer: None,
    };
    dispatch.emit(Action::Notify(Some(reading)));

    let earlier_originals = current.origin.originals.clone();
    let earlier = (!earlier_originals.is_empty()).then(|| current.text.to_string());
    let (pool, dispatch) = (Pool::default(), dispatch.clone());
    pool.clone().run(Order::new(&Request { files, earlier }, move |report| {
        drop(pool);
        dispatch.emit(match report {
            Ok(report) => {
                let kept = earlier_originals.iter().filter(|_| report.joins_earlier).chain(&originals);
                outcome(&names, &report, kept.cloned().collect())
            }
            Err(cause) => Action::fail(NOT_OPENED, cause),
        });
    }));
}

fn outcome(names: &str, report: &Report, originals: Vec<Original>) -> Action {
    let lists = HEADINGS.iter().map(|(kinds, heading)| {
        let problems = report.problems.iter().filter(|(_, problem)| kinds.contains(&problem.kind));
        let lines = problems.map(|(place, problem)| match place {
            Some(place) => format!("{place}: {problem}"),
            None => problem.to_string(),
        });
        (heading.to_string(), lines.collect::<Vec<_>>())
    });
    let lists = lists.filter(|(_, lines)| !lines.is_empty()).collect();
    let Some(text) = &report.text else {
        return Action::Notify(Some(Notice { lists, ..Notice::failure(NOT_OPENED, "Your scenario is as it was.") }));
    };

    let is_failure = report.problems.iter().any(|(_, problem)| problem.is_error());
    let sentences = [
        report.summary.clone(),
        report.joins_earlier.then(|| "It was added to your earlier import.".to_owned()),
        is_failure.then(|| "It cannot run until its mistakes are mended, so the picture is not of it yet.".to_owned()),
    ];
    let summary = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let notice = Notice { is_failure, title: format!("Imported {names}"), text: summary, lists, offer: None };
    let titled = if text.starts_with('#') { text.clone() } else { format!("# {names}\n{text}") };
    Action::open(Opened { originals, notice: Some(notice), ..Opened::playing(titled) })
}
