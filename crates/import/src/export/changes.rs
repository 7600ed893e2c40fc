//! How a scenario's properties differ from those of the files that it came from.

use std::collections::{HashMap, HashSet};

use headroom_scenario::catalog::{self, SCHEDULER_PREFIX, yarn};
use headroom_scenario::edit::Document;
use headroom_scenario::merge::Source;
use headroom_scenario::{Action, Field, Problem, ProblemKind, load, quoted};
use serde::{Deserialize, Serialize};

use crate::file::File;
use crate::formats::{self, Stage};
use crate::found::Given;
use crate::settings::{is_scheduler_file, xml};
use crate::{Options, read};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// Hadoop's full name.
    pub name: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Default)]
pub(super) struct Baseline {
    /// What a scenario imported from the originals holds.
    held: Vec<(String, String)>,
    /// All that they set about scheduling, with variables filled in.
    pub written: Vec<(String, String)>,
    /// The file that each of those counts in.
    pub homes: HashMap<String, usize>,
    pub queues: Vec<String>,
    /// The originals that are whole XML configurations.
    pub xml_files: Vec<usize>,
    pub scheduler_file: Option<usize>,
    pub site_file: Option<usize>,
    /// Whether the queues come from the scheduler's reply, not from any configuration.
    pub is_inferred: bool,
    pub is_overlay: bool,
    has_labels: bool,
}

impl Baseline {
    pub fn of(originals: &[Source]) -> Result<Self, Problem> {
        let (options, mut baseline, mut files) = (Options::default(), Self::default(), Vec::new());
        for (index, source) in originals.iter().enumerate() {
            let file = File::new(source, &options);
            let format = formats::of(&file).map_err(|problem| unreadable(source, &problem))?;
            files.extend(format.filter(|format| format.stage < Stage::Apps).map(|format| (index, file, format)));
            if file.root_element() == Some("configuration") {
                let (entries, _) = xml::entries(file.text).map_err(|problem| unreadable(source, &problem))?;
                baseline.xml_files.push(index);
                if is_scheduler_file(file.name, &entries) {
                    baseline.scheduler_file = Some(index);
                } else if !entries.iter().any(|entry| entry.name.starts_with("yarn.sls.")) {
                    baseline.site_file = Some(index);
                }
            }
        }
        let configurations: HashSet<_> =
            files.iter().filter(|(.., it)| it.stage == Stage::Settings).map(|it| it.0).collect();
        let (found, _) = read(files, Given::default());
        if let Some(placed) = found.problems.iter().find(|placed| placed.problem.is_error()) {
            return Err(unreadable(&originals[placed.source.unwrap_or_default()], &placed.problem));
        }
        let mut document = Document::default();
        let (written, origins) = found.settings.scheduling(&mut Vec::new());
        document.adopt_settings(&written);
        (baseline.held, baseline.queues) = (document.properties(), document.queues());
        for (name, _) in &written {
            let home = origins[&Field::property(name)].source;
            baseline.is_inferred |= name.ends_with(".queues") && !configurations.contains(&home);
            baseline.homes.insert(name.clone(), home);
        }
        baseline.written = written;
        baseline.is_overlay = found.settings.overlay.is_some();
        baseline.has_labels = found.nodes.iter().any(|node| node.kind.label.is_some());
        Ok(baseline)
    }
}

fn unreadable(source: &Source, problem: &Problem) -> Problem {
    ProblemKind::BadInput.because(format!("The original {} cannot be read. {problem}", quoted(&source.name)))
}

pub(super) struct Changes {
    pub list: Vec<Change>,
    names: HashSet<String>,
    /// What the scenario holds, to check a result against.
    held: Vec<(String, String)>,
    /// The keys of the queue that a scenario without any is supplied with.
    pub unwritten: Vec<(String, String)>,
    pub queues: Vec<String>,
    pub notes: Vec<String>,
}

impl Changes {
    pub fn between(baseline: &Baseline, scenario: &str) -> Result<Self, Problem> {
        let loaded = load(scenario);
        let Some(run) = &loaded.scenario else {
            let first = loaded.problems.first().map(Problem::to_string);
            return Err(ProblemKind::BadInput
                .because("A scenario with a mistake cannot be exported.")
                .with_hint(first));
        };
        let document = Document::parse(scenario)?;
        let mut held = document.properties();
        let labels = yarn::LABELS_ENABLED.property();
        if run.settings.labels_enabled && !baseline.has_labels && held.iter().all(|(name, _)| *name != labels) {
            held.push((labels, "true".into()));
        }
        let supplied = loaded.supplied.queues.as_deref().and_then(|queues| Document::parse(queues).ok());
        let mut unwritten = supplied.map(|queues| queues.properties()).unwrap_or_default();
        unwritten.retain(|(name, _)| held.iter().all(|(other, _)| other != name));

        let (queues, mut list) = (document.queues(), differences(&baseline.held, &held));
        let mut notes = Vec::new();
        let strays = strays(baseline, &queues, &list);
        if let Some(first) = strays.first() {
            notes.push(format!(
                "A queue that is gone or renamed takes with it {} of its settings that a scenario does not hold, such as {}.",
                strays.len(),
                quoted(&first.name)
            ));
        }
        list.extend(strays);
        if document.has_policy() {
            notes.push("`[policy]` is not exported: Hadoop has no such settings. A cluster will act as this run does without it.".into());
        }
        if run.events.iter().any(|event| matches!(event.action, Action::Refresh(_))) {
            notes.push("These are the settings at the start of the run. What events set later is not exported.".into());
        }
        let names = list.iter().map(|change| change.name.clone()).collect();
        Ok(Self { list, names, held, unwritten, queues, notes })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// What else came out otherwise once the changes were made, because it refers to one of them.
    pub fn still_to_make(&self, result: &Baseline) -> Vec<Change> {
        differences(&result.held, &self.held).into_iter().filter(|change| !self.has(&change.name)).collect()
    }
}

fn differences(old: &[(String, String)], new: &[(String, String)]) -> Vec<Change> {
    let mut before: HashMap<&str, &String> = old.iter().map(|(name, value)| (&**name, value)).collect();
    let mut changes = Vec::new();
    for (name, value) in new {
        let old = before.remove(&**name);
        if old.is_none_or(|old| !is_same(name, old, value)) {
            changes.push(Change { name: name.clone(), old: old.cloned(), new: Some(value.clone()) });
        }
    }
    let gone = old.iter().filter(|(name, _)| before.contains_key(&**name));
    changes.extend(gone.map(|(name, value)| Change { name: name.clone(), old: Some(value.clone()), new: None }));
    changes
}

fn is_same(name: &str, one: &str, other: &str) -> bool {
    let is_text = catalog::resolve(name).is_none_or(|known| known.setting.kind == catalog::Kind::Text);
    let number = |text: &str| text.trim().parse::<f64>().ok();
    one == other
        || !is_text && (one.trim() == other.trim() || number(one).is_some_and(|one| Some(one) == number(other)))
}

/// The other keys of the queues that are gone. Their values stay out of the list, as they stayed out of the scenario.
fn strays(baseline: &Baseline, queues: &[String], known: &[Change]) -> Vec<Change> {
    let kept: HashSet<_> = queues.iter().map(String::as_str).collect();
    let gone: HashSet<_> = baseline.queues.iter().map(String::as_str).filter(|path| !kept.contains(path)).collect();
    let known: HashSet<_> = known.iter().map(|change| &change.name).collect();
    let is_of_gone = |name: &str| {
        let rest = name.strip_prefix(SCHEDULER_PREFIX).unwrap_or_default();
        rest.match_indices('.').any(|(dot, _)| gone.contains(&rest[..dot]))
    };
    let names = baseline.written.iter().map(|(name, _)| name).filter(|name| is_of_gone(name) && !known.contains(name));
    names.map(|name| Change { name: name.clone(), old: None, new: None }).collect()
}
