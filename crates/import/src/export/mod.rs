//! A scenario's settings, for the cluster that they came from.
//!
//! The changes are what the scenario has that importing the originals would not give. Only Hadoop's properties are
//! compared, so nothing of `[policy]`, the nodes, the apps or the events can reach an export.

mod changes;
mod markup;
mod patch;
mod rest;
mod sls;

use headroom_scenario::catalog::SCHEDULER_PREFIX;
use headroom_scenario::merge::Source;
use headroom_scenario::{Problem, ProblemKind, quoted};
use serde::{Deserialize, Serialize};

pub use self::changes::Change;
use self::changes::{Baseline, Changes};

const SCHEDULER_FILE: &str = "capacity-scheduler.xml";
/// A name that cannot overwrite the real file, of which it is only a part.
const SITE_ADDITIONS: &str = "yarn-site-additions.xml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// A unified diff against the original XML.
    Patch,
    /// Each file that changes, whole.
    Xml,
    /// The body of a PUT to `/ws/v1/cluster/scheduler-conf`.
    Rest,
    /// All of the scheduler's settings as `key=value` lines, as Ambari takes them.
    Properties,
    /// No settings, but the apps and nodes, for the Scheduler Load Simulator.
    Sls,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exported {
    /// Empty if the form holds only changes, and there are none.
    pub files: Vec<Source>,
    pub changes: Vec<Change>,
    /// What the files do not carry, and what to do beside applying them.
    pub notes: Vec<String>,
}

/// `originals` are the files that the scenario was imported from, if any.
pub fn export(scenario: &str, originals: &[Source], form: Form) -> Result<Exported, Problem> {
    if form == Form::Sls {
        return sls::export(scenario);
    }
    let baseline = Baseline::of(originals)?;
    let changes = Changes::between(&baseline, scenario)?;
    let mut notes = changes.notes.clone();
    let files = match form {
        Form::Patch => patch::diff(originals, &baseline, &changes, &mut notes)?,
        Form::Xml => whole_files(originals, &baseline, &changes, &mut notes)?,
        Form::Rest if baseline.queues.len() == 1 && !baseline.is_overlay => {
            let message = "A REST call carries only changes, so it needs the cluster's present queues.";
            return Err(ProblemKind::BadInput.because(message).with_hint(IMPORT_FIRST.to_owned()));
        }
        Form::Rest => {
            note_site_changes(&changes, &mut notes);
            rest::body(&baseline, &changes, &mut notes).map(|text| file("sched-conf.xml", text)).into_iter().collect()
        }
        Form::Sls => unreachable!("it holds no settings"),
        Form::Properties => {
            note_site_changes(&changes, &mut notes);
            let line = |(name, value): &(String, String)| format!("{name}={}\n", value.replace(['\n', '\r'], " "));
            vec![file(
                "capacity-scheduler.properties",
                scheduler_settings(&baseline, &changes, &mut notes).iter().map(line).collect(),
            )]
        }
    };
    Ok(Exported { files, changes: changes.list, notes })
}

const IMPORT_FIRST: &str = "Give the capacity-scheduler.xml that it is to change.";

fn file(name: &str, text: String) -> Source {
    Source { name: name.into(), text }
}

/// The scheduler's file comes first, changed or not.
fn whole_files(
    originals: &[Source],
    baseline: &Baseline,
    changes: &Changes,
    notes: &mut Vec<String>,
) -> Result<Vec<Source>, Problem> {
    let edited = patch::edit(originals, baseline, changes)?;
    let mut files = Vec::new();
    if baseline.scheduler_file.is_none() {
        files.push(file(SCHEDULER_FILE, markup::configuration(&scheduler_settings(baseline, changes, notes))));
    }
    for (index, text) in edited.texts {
        let Source { name, text: original } = &originals[index];
        if text.contains('\u{fffd}') {
            notes.push(format!("Some bytes of {} were not UTF-8, and are written as `\u{fffd}`.", quoted(name)));
        }
        let (whole, is_schedulers) = (
            file(&patch::name_of(index, originals, baseline), markup::declared_utf8(&text)),
            baseline.scheduler_file == Some(index),
        );
        if is_schedulers {
            files.insert(0, whole);
        } else if text != *original {
            files.push(whole);
        }
    }
    files.extend(site_additions(&edited.homeless, notes));
    Ok(files)
}

/// Those of the originals, whether or not a scenario holds them, with the changes made.
fn scheduler_settings(baseline: &Baseline, changes: &Changes, notes: &mut Vec<String>) -> Vec<(String, String)> {
    if baseline.is_inferred {
        notes.push("The queues are worked out from the scheduler's reply, which lacks mappings and other settings. Do not replace a cluster's file with this one unchecked.".into());
    }
    let kept = baseline.written.iter().filter(|(name, _)| name.starts_with(SCHEDULER_PREFIX) && !changes.has(name));
    let changed = changes.list.iter().filter(|change| change.name.starts_with(SCHEDULER_PREFIX));
    let changed = changed.filter_map(|change| Some((change.name.clone(), change.new.clone()?)));
    // A queue that a scenario is supplied with is no change, but a file needs it.
    let mut settings: Vec<_> = kept.cloned().chain(changed).chain(changes.unwritten.iter().cloned()).collect();
    settings.sort();
    settings
}

fn site_additions(homeless: &[Change], notes: &mut Vec<String>) -> Option<Source> {
    let of_site = || homeless.iter().filter(|change| !change.name.starts_with(SCHEDULER_PREFIX));
    let unset = of_site().filter(|change| change.new.is_none());
    notes.extend(unset.map(|change| format!("Remove {} from your yarn-site settings.", quoted(&change.name))));
    let set: Vec<_> = of_site().filter_map(|change| Some((change.name.clone(), change.new.clone()?))).collect();
    (!set.is_empty()).then(|| {
        notes.push(format!("The settings in {SITE_ADDITIONS} go into your yarn-site.xml."));
        file(SITE_ADDITIONS, markup::configuration(&set))
    })
}

fn note_site_changes(changes: &Changes, notes: &mut Vec<String>) {
    let of_site = changes.list.iter().filter(|change| !change.name.starts_with(SCHEDULER_PREFIX));
    notes.extend(of_site.map(|Change { name, new, .. }| match new {
        Some(value) => format!("Not included: set {} to {} in yarn-site.xml.", quoted(name), quoted(value)),
        None => format!("Not included: remove {} from yarn-site.xml.", quoted(name)),
    }));
}
