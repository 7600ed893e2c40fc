//! Files that arrive one after another, while a scenario is open.

use headroom_scenario::edit::{Document, List};
use headroom_scenario::merge::Source;
use serde::{Deserialize, Serialize};

use crate::file::File;
use crate::formats::{self, Format, Stage};
use crate::{Options, Report, import, rest};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrivals {
    /// The scenario that is open, and the files that it was imported from.
    pub scenario: String,
    pub originals: Vec<Source>,
    /// The oldest first.
    pub files: Vec<Source>,
    /// How many of them came before the latest that came together.
    pub older: usize,
    pub options: Options,
    /// Whether the files are added to that scenario, if the user has said.
    pub joins: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joined {
    pub report: Report,
    pub joins: bool,
    /// The positions of the files that the result comes from, among the originals followed by the new files.
    pub kept: Vec<usize>,
}

/// What a file says of a cluster, if a later file can say it anew.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Queues,
    Reply(&'static str),
}

fn subject(source: &Source) -> Option<Subject> {
    let format = formats::of(&File::new(source, &Options::default())).ok()??;
    match format.stage {
        Stage::Settings => source.text.contains("capacity.root.queues").then_some(Subject::Queues),
        Stage::Nodes => Some(Subject::Reply(format.name)),
        Stage::Apps => None,
    }
}

impl Arrivals {
    /// A cluster's files make one scenario in whatever order they come. A second queue tree is another cluster.
    pub fn import(self) -> Joined {
        let Self { scenario, originals, files, older, mut options, joins } = self;
        let (first_new, all) = (originals.len(), [originals, files].concat());
        let subjects: Vec<_> = all.iter().map(subject).collect();
        let replaces = |new: usize, old: usize| {
            let came_later = old < first_new || (old + 1..=new).contains(&(first_new + older));
            // Pasted text has a name without an ending, and the same each time.
            let is_same_file = all[new].name == all[old].name && all[new].name.contains('.');
            came_later && (is_same_file || subjects[new].is_some() && subjects[new] == subjects[old])
        };
        let mut kept: Vec<_> =
            (0..all.len()).filter(|&old| !(first_new.max(old + 1)..all.len()).any(|new| replaces(new, old))).collect();
        let sources = |kept: &[usize]| kept.iter().map(|&index| all[index].clone()).collect::<Vec<_>>();
        let new = sources(&kept[kept.partition_point(|&index| index < first_new)..]);

        let has_trace = new.iter().any(|source| {
            matches!(formats::of(&File::new(source, &options)), Ok(Some(format)) if format.stage == Stage::Apps)
        });
        let has_queues = |subjects: &[Option<Subject>]| subjects.contains(&Some(Subject::Queues));
        let brings_cluster = has_queues(&subjects[first_new..])
            && (first_new == 0 || has_queues(&subjects[..first_new]))
            || new.iter().any(crate::is_scenario);
        let joins = joins.unwrap_or((first_new > 0 || has_trace) && !brings_cluster);
        options.replaces_workload = joins;
        let report = if !joins {
            kept.retain(|&index| index >= first_new);
            Report::of(&new, &options)
        } else if first_new > 0 && !has_trace && is_unedited(&scenario, &all[..first_new]) {
            // What was guessed for want of a file must not outlive that file's arrival.
            Report::of(&sources(&kept), &options)
        } else {
            let text = without_replaced_lists(scenario, &new, has_trace);
            Report::of(&[vec![Source { name: "The scenario".into(), text }], new].concat(), &options)
        };
        Joined { report, joins, kept }
    }
}

fn is_unedited(scenario: &str, originals: &[Source]) -> bool {
    let imported = import(originals, &Options::default()).merged.text;
    imported.is_some_and(|text| {
        scenario.split_once('\n').is_some_and(|(_, below_title)| below_title == text) || scenario == text
    })
}

/// A cluster's real nodes and apps take the place of those that the scenario had.
fn without_replaced_lists(scenario: String, files: &[Source], has_trace: bool) -> String {
    let brings = |format: &Format| files.iter().any(|file| subject(file) == Some(Subject::Reply(format.name)));
    let lists = [(List::Nodes, brings(&rest::NODES)), (List::Apps, brings(&rest::APPS) && !has_trace)];
    let Some(mut document) = lists.iter().any(|&(_, is_new)| is_new).then(|| Document::parse(&scenario).ok()).flatten()
    else {
        return scenario;
    };
    for (list, _) in lists.into_iter().filter(|&(_, is_new)| is_new) {
        document.remove_all(&(0..document.count(list)).map(|index| list.section(index)).collect::<Vec<_>>());
    }
    document.to_string()
}
