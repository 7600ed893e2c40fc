//! An answer with its fixes, as the command line prints it and the JavaScript API returns it.

use std::fmt::Write;

use headroom_scenario::{Scenario, did_you_mean, quoted};
use headroom_scheduler::AppId;
use serde::Serialize;

use super::{Explanation, Fixes, Key, Quest, Trial};
use crate::palette::short_name;
use crate::view::Subject;

const MOST_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    /// All of it, fixes included.
    pub text: String,
    pub reason: String,
    /// Its one sentence.
    pub answer: String,
    /// The full name of each Hadoop property that binds, or that a fix changes.
    pub keys: Vec<String>,
    pub fixes: Vec<ReportedFix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ReportedFix {
    pub text: String,
    pub set: Vec<String>,
}

impl Report {
    /// Tries each lead in turn on the scenario's text.
    pub fn proven(explanation: &Explanation, text: &str) -> Self {
        let trials = explanation.quest.as_ref().and_then(|Quest { goal, leads }| {
            let before = goal.outcome(text, &[])?;
            Some(leads.iter().map(|lead| Some(goal.attempt(text, lead, &before))).collect::<Vec<_>>())
        });
        Self::new(explanation, &trials.unwrap_or_default())
    }

    /// `trials` has one for each lead of the explanation's quest, or is empty if none was tried.
    pub fn new(explanation: &Explanation, trials: &[Option<Trial>]) -> Self {
        let fixes = if trials.is_empty() { Fixes::default() } else { Fixes::of(trials) };
        let mut text = Explanation { tables: Vec::new(), ..explanation.clone() }.to_string();
        fixes.remark.iter().for_each(|remark| _ = writeln!(text, "\n{remark}"));
        let mut keys: Vec<String> = explanation.keys.iter().map(Key::property).collect();
        let mut reported = Vec::new();
        for (change, effects) in &fixes.proven {
            let lines: Vec<String> =
                effects.iter().map(ToString::to_string).chain(change.remedy.caveat().map(String::from)).collect();
            _ = writeln!(text, "\nFix: {}\n  {}", change.title, lines.join("\n  "));
            change.set.iter().for_each(|set| _ = writeln!(text, "  {}", as_option(set)));
            reported
                .push(ReportedFix { text: format!("{}. {}", change.title, lines.join("; ")), set: change.set.clone() });
            change.keys.iter().for_each(|key| keys.extend((!keys.contains(key)).then(|| key.clone())));
        }
        if !fixes.ruled_out.is_empty() {
            text += "\nRuled out by a rerun\n";
        }
        fixes.ruled_out.iter().for_each(|(change, shortfall)| _ = writeln!(text, "  {}: {shortfall}", change.title));
        explanation.tables.iter().for_each(|table| _ = write!(text, "\n{table}"));
        Self { text, reason: explanation.reason.clone(), answer: explanation.answer.to_string(), keys, fixes: reported }
    }
}

/// An override as it is typed in a shell.
pub fn as_option(set: &str) -> String {
    format!("--set '{}'", set.replace('\'', r"'\''"))
}

/// Reads the name of an app, a container (`etl#12`, or `etl#2.12` in its second attempt), a node or a queue's path.
///
/// A container's attempt is 0 if none is given, which an explanation takes for the latest that has such a container.
pub fn subject_named(scenario: &Scenario, queue_paths: &[String], name: &str) -> Result<Subject, String> {
    let app = |name: &str| scenario.apps.entries().find(|(_, app)| app.name == name).map(|(AppId(id), _)| id);
    let container = || {
        let (owner, number) = name.rsplit_once('#')?;
        let (attempt, number) = number.split_once('.').unwrap_or(("0", number));
        Some(Subject::Container {
            app: app(owner.trim_end())?,
            attempt: attempt.parse().ok()?,
            number: number.parse().ok()?,
        })
    };
    let node = || {
        Subject::parse(name).filter(|it| matches!(*it, Subject::Node(node) if (node as usize) < scenario.nodes.len()))
    };
    if let Some(subject) = app(name).map(Subject::App).or_else(container).or_else(node) {
        return Ok(subject);
    }
    let queues = (0..).zip(queue_paths).filter(|(_, path)| *path == name || short_name(path) == name);
    match queues.collect::<Vec<_>>()[..] {
        [(queue, _)] => Ok(Subject::Queue(queue)),
        [] => Err(format!("There is no app, container, node or queue {}. {}", quoted(name), hint(scenario, name))),
        _ => Err(format!("Several queues are named {}. Give its path.", quoted(name))),
    }
}

fn hint(scenario: &Scenario, unknown: &str) -> String {
    let names = || scenario.apps.iter().map(|app| app.name.as_str());
    let listed: Vec<_> = names().take(MOST_NAMED).map(quoted).collect();
    did_you_mean(unknown, names()).unwrap_or_else(|| match scenario.apps.len() {
        0 => "The scenario has no apps.".into(),
        1..=MOST_NAMED => format!("The apps are {}.", listed.join(", ")),
        _ => format!("The apps are {} and more.", listed.join(", ")),
    })
}
