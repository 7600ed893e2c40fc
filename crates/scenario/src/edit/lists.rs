//! Adding and removing node groups, apps, task groups and events.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use toml_edit::{Array, Item, Table, Value};

use super::{Document, EditError, tree};
use crate::Section;
use crate::catalog::{Setting, own, workload};
use crate::load::{VARIANTS, WORKLOADS};
use crate::problem::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum List {
    Nodes,
    Apps,
    /// Of the app at this position.
    Tasks(usize),
    Events,
    Workloads,
    /// Of the workload at this position.
    WorkloadTasks(usize),
    Variants,
}

impl List {
    /// The section that holds it, and its key there.
    fn place(self) -> (Section, &'static str) {
        match self {
            Self::Nodes => (Section::Top, "nodes"),
            Self::Apps => (Section::Top, "apps"),
            Self::Tasks(app) => (Section::App(app), "tasks"),
            Self::Events => (Section::Top, "events"),
            Self::Workloads => (Section::Top, WORKLOADS),
            Self::WorkloadTasks(class) => (Section::Workload(class), "tasks"),
            Self::Variants => (Section::Top, VARIANTS),
        }
    }

    pub fn section(self, index: usize) -> Section {
        match self {
            Self::Nodes => Section::Nodes(index),
            Self::Apps => Section::App(index),
            Self::Tasks(app) => Section::Tasks(app, index),
            Self::Events => Section::Event(index),
            Self::Workloads => Section::Workload(index),
            Self::WorkloadTasks(class) => Section::WorkloadTasks(class, index),
            Self::Variants => Section::Variant(index),
        }
    }
}

impl Document {
    pub fn count(&self, list: List) -> usize {
        let (section, key) = list.place();
        tree::length(tree::section(self.root(), &section).and_then(|section| section.get(key)))
    }

    /// Appends an entry that runs as it is: an app gets a fresh name, a leaf queue and some tasks.
    pub fn add(&mut self, list: List) -> Section {
        let entry = match list {
            List::Nodes => entry([(&own::NODE_COUNT, "2"), (&own::NODE_MEMORY, "8GB")]),
            List::Apps => entry([(&own::APP_NAME, &self.fresh_app_name()), (&own::APP_QUEUE, &self.first_leaf())]),
            List::Workloads => entry([(&workload::PRESET, "mixed")]),
            List::Variants => entry([(&workload::VARIANT_NAME, &self.fresh_variant_name())]),
            List::Tasks(_) | List::WorkloadTasks(_) => {
                entry([(&own::TASK_COUNT, "10"), (&own::TASK_MEMORY, "1GB"), (&own::TASK_DURATION, "1m")])
            }
            List::Events => {
                let app = self.get(&own::APP_NAME.of(Section::App(0)));
                let action = app.as_deref().map_or((&own::REMOVE_NODE, "n1"), |app| (&own::KILL_APP, app));
                entry([(&own::EVENT_AT, "1m"), action])
            }
        };
        let index = self.following_nodes(|document| document.append(list, entry));
        if list == List::Apps {
            self.add(List::Tasks(index));
        }
        list.section(index)
    }

    /// Removes a node group, label, app, task group or event. The events that kill an app go with it.
    pub fn remove(&mut self, section: &Section) {
        self.remove_all(std::slice::from_ref(section));
    }

    /// Removes entries of one list, which are given in file order.
    pub fn remove_all(&mut self, sections: &[Section]) {
        if let [Section::Nodes(_) | Section::Event(_), ..] = sections {
            let (before, removed) = (self.numbering(), sections.iter().collect::<HashSet<_>>());
            self.follow_nodes(&before, &before.iter().filter(|(it, _)| !removed.contains(it)).cloned().collect());
        }
        sections.iter().rev().for_each(|section| self.remove_entry(section));
    }

    fn remove_entry(&mut self, section: &Section) {
        let (list, index) = match *section {
            Section::Top | Section::Hadoop | Section::Policy => return,
            Section::Label(ref name) => return drop(tree::remove(self.root_mut(), &["labels", name])),
            Section::Nodes(index) => (List::Nodes, index),
            Section::App(index) => (List::Apps, index),
            Section::Tasks(app, index) => (List::Tasks(app), index),
            Section::Event(index) => (List::Events, index),
            Section::Workload(index) => (List::Workloads, index),
            Section::WorkloadTasks(class, index) => (List::WorkloadTasks(class), index),
            Section::Variant(index) => (List::Variants, index),
        };
        let count = self.count(list);
        if index >= count {
            return;
        }
        if list == List::Apps {
            self.events_that_kill(index).iter().rev().for_each(|event| self.remove_entry(event));
        }
        let (holder, key) = list.place();
        let Some(holder) = tree::section_mut(self.root_mut(), &holder) else { return };
        match tree::child_mut(holder, key) {
            Some(Item::ArrayOfTables(tables)) => _ = tables.remove(index),
            Some(Item::Value(Value::Array(values))) => _ = values.remove(index),
            _ => {}
        }
        // Left out, they would be supplied again.
        if count == 1 && matches!(list, List::Nodes | List::Apps) {
            self.toml.remove(key);
            self.toml.insert(key, Array::new().into());
        }
    }

    /// The events that kill it follow.
    pub fn rename_app(&mut self, index: usize, name: &str) -> Result<(), EditError> {
        let name = name.trim();
        if name.is_empty() {
            return Err(EditError("An app needs a name.".into()));
        }
        if self.find_app(name).is_some_and(|other| other != index) {
            return Err(EditError(format!("Another app is named {}.", quoted(name))));
        }
        for event in self.events_that_kill(index) {
            self.set(&own::KILL_APP.of(event), name)?;
        }
        self.set(&own::APP_NAME.of(Section::App(index)), name)
    }

    /// The position in the file of the app with this name.
    pub fn find_app(&self, name: &str) -> Option<usize> {
        self.app_names().position(|other| other.as_deref() == Some(name))
    }

    pub(super) fn append(&mut self, list: List, entry: Table) -> usize {
        let (section, key) = list.place();
        let pushed = tree::section_mut(self.root_mut(), &section).and_then(|section| tree::push(section, key, entry));
        pushed.unwrap_or_default()
    }

    pub(super) fn app_names(&self) -> impl Iterator<Item = Option<String>> {
        (0..self.count(List::Apps)).map(|index| self.get(&own::APP_NAME.of(Section::App(index))))
    }

    pub fn fresh_app_name(&self) -> String {
        let taken: HashSet<_> = self.app_names().flatten().collect();
        (taken.len() + 1..).map(|number| format!("app{number}")).find(|name| !taken.contains(name)).unwrap_or_default()
    }

    fn events_that_kill(&self, app: usize) -> Vec<Section> {
        let Some(name) = self.get(&own::APP_NAME.of(Section::App(app))) else { return Vec::new() };
        let events = (0..self.count(List::Events)).map(Section::Event);
        events.filter(|event| self.get(&own::KILL_APP.of(event.clone())).as_ref() == Some(&name)).collect()
    }
}

pub(super) fn entry<const N: usize>(values: [(&Setting, &str); N]) -> Table {
    values.into_iter().map(|(setting, text)| (setting.key, tree::typed(Some(setting), text))).collect()
}
