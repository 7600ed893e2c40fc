//! What a scenario leaves out, written as TOML so that it is read like the rest and can be pasted in.

use std::collections::{BTreeMap, HashSet};

use headroom_scheduler::settings::{QueueState, Settings};
use serde::{Deserialize, Serialize};
use toml_writer::{ToTomlKey, ToTomlValue};

use super::submitters::{Gate, Submitter};
use crate::catalog::{Setting, own, yarn};
use crate::hadoop::{Config, is_queue_name};
use crate::problem::Problems;
use crate::units::{format_size, spell_size};
use crate::{Field, Node, ProblemKind, Section, limits};

/// More apps than this would crowd the picture.
const MOST_APPS: usize = 12;
const TASKS_ON_A_NODE: i64 = 16;
const SECONDS_BETWEEN_APPS: usize = 20;

/// The parts that a scenario left out, as TOML.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Supplied {
    pub nodes: Option<String>,
    pub queues: Option<String>,
    pub apps: Option<String>,
}

impl Supplied {
    /// How many nodes there are if none are given, and their size unless a NodeManager's keys give one.
    pub const NODES: usize = 10;
    pub const NODE_MEMORY: i64 = 64 << 10;
    pub const NODE_VCORES: i64 = 16;
}

fn notice(problems: &mut Problems, part: &str, message: String) {
    problems.push(ProblemKind::Supplied.because(message).about(Field::new(Section::Top, part)));
}

pub(super) fn nodes(config: &mut Config<'_>) -> String {
    // A NodeManager takes -1 to mean that it should look at its hardware.
    let mut written =
        |setting: &Setting| config.read(setting, setting.field(), Setting::whole).filter(|&size| size > 0);
    let size = written(&yarn::NODE_MEMORY).unwrap_or(Supplied::NODE_MEMORY);
    let (memory, spelt) = (format_size(size), spell_size(size));
    let vcores = written(&yarn::NODE_VCORES).unwrap_or(Supplied::NODE_VCORES);
    let count = Supplied::NODES;
    let message = format!("No nodes are given, so there are {count}, each with {spelt} and {vcores} vcores.");
    notice(config.problems, "nodes", message);
    format!("[[nodes]]\ncount = {count}\nmemory = \"{memory}\"\nvcores = {vcores}\n")
}

/// The queues that the apps name, with equal shares among siblings.
pub(super) fn queues<'a>(named: impl Iterator<Item = &'a str>, problems: &mut Problems) -> String {
    let (in_full, short): (Vec<_>, Vec<_>) = named.partition(|name| name.contains('.'));
    let leaves: HashSet<_> = in_full.iter().filter_map(|path| path.rsplit('.').next()).collect();
    let short = short.into_iter().filter(|name| !leaves.contains(name));

    let mut paths = Vec::new();
    let mut seen = HashSet::new();
    let mut siblings = BTreeMap::<String, u32>::new();
    for name in in_full.iter().copied().chain(short).filter(|&name| name != "root") {
        let parts = name.strip_prefix("root.").unwrap_or(name).split('.');
        if parts.clone().all(is_queue_name) && paths.len() <= limits::QUEUES {
            parts.fold("root".to_owned(), |parent, part| {
                let path = format!("{parent}.{part}");
                if seen.insert(path.clone()) {
                    *siblings.entry(parent.clone()).or_default() += 1;
                    paths.push((path.clone(), parent));
                }
                path
            });
        }
    }
    if paths.is_empty() {
        let name = own::APP_QUEUE.default.unwrap_or_default();
        notice(problems, "queues", format!("No queues are given, so there is one, `root.{name}`."));
        return format!("[queues.\"root.{name}\"]\ncapacity = 100\n");
    }
    notice(problems, "queues", "No queues are given, so there are those that the apps name, with equal shares.".into());
    let tables = paths.iter().map(|(path, parent)| {
        format!("[queues.{}]\ncapacity = {}\n", path.to_toml_key(), 100.0 / siblings[parent] as f32)
    });
    tables.collect::<Vec<_>>().join("\n")
}

/// An app for each leaf, one after another. The first asks for the whole cluster, so that the rest must contend.
pub(super) fn apps(settings: &Settings, nodes: &[Node], problems: &mut Problems) -> String {
    let mut leaves = Vec::new();
    for (path, queue) in settings.root.walk().filter(|(_, queue)| queue.state == QueueState::Running) {
        // A parent that creates queues gets two, so that they share it.
        let count = if queue.admission.creation.is_some() { 2 } else { usize::from(queue.is_leaf()) };
        leaves.extend(std::iter::repeat_n((path, queue), count));
    }
    let (gate, mut names, mut chosen) = (Gate::of(settings), HashSet::new(), Vec::new());
    for (path, queue) in leaves.iter().step_by(leaves.len().div_ceil(MOST_APPS).max(1)) {
        let number = chosen.len() + 1;
        let name = if names.insert(&queue.name) { format!("{}-job", queue.name) } else { format!("job-{number}") };
        chosen.extend(gate.find_way(path, &name, &format!("user{number}")).map(|submitter| (name, submitter)));
    }

    let smallest = settings.minimum_allocation.memory.max(1);
    let largest_node = nodes.iter().map(|node| node.size.memory).max().unwrap_or(0);
    let allowed = leaves.iter().map(|(_, queue)| queue.maximum_allocation.memory).filter(|&most| most >= smallest);
    let memory = allowed.fold(largest_node / TASKS_ON_A_NODE, i64::min) / smallest * smallest;
    let memory = memory.max(smallest).min(limits::MEMORY_MB);
    let slots = nodes.iter().map(|node| node.size.memory / memory).sum::<i64>();

    let tables = chosen.iter().enumerate().map(|(index, (name, Submitter { user, groups, queue }))| {
        let count = if index == 0 { slots } else { 2 * slots / chosen.len() as i64 }.clamp(1, limits::TASKS_IN_GROUP);
        let groups = if groups.is_empty() { String::new() } else { format!("groups = {}\n", groups.to_toml_value()) };
        format!(
            "[[apps]]\nname = {}\nqueue = {}\nuser = {}\n{groups}submit = \"{}s\"\nam = {{ memory = \"{}\" }}\n\n\
             [[apps.tasks]]\ncount = {count}\nmemory = \"{}\"\nduration = \"2m\"\n",
            name.to_toml_value(),
            queue.to_toml_value(),
            user.to_toml_value(),
            index * SECONDS_BETWEEN_APPS,
            format_size(smallest.max(1024).min(memory)),
            format_size(memory),
        )
    });
    let text = tables.collect::<Vec<_>>().join("\n");
    let message = match (chosen.len(), leaves.len()) {
        (0, 1..) => "No apps are given, and no user was found whom the mappings and ACLs let in.".to_owned(),
        (0, _) => "No apps are given, and no queue is running to take one.".to_owned(),
        (1, _) => "No apps are given, so one is made up.".to_owned(),
        (some, all) if some == all => {
            format!("No apps are given, so one is made up for each of the {all} running leaves.")
        }
        (some, all) => format!("No apps are given, so one is made up for {some} of the {all} running leaves."),
    };
    notice(problems, "apps", message);
    text
}
