//! New events, and the properties that a refresh sets.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};
use toml_edit::{InlineTable, Item, Key, Value};

use super::lists::entry;
use super::tree::{self, Style};
use super::{Document, EditError, List, properties};
use crate::catalog::{self, Scope, Setting, own, queue};
use crate::{Field, Section, units};

const POLICY: &str = "policy";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NewEvent {
    KillApp(String),
    RemoveNode(String),
    /// One more like those of the first node group.
    AddNode,
    /// A refresh that changes nothing yet.
    Refresh,
    /// A Hadoop property or a key of `[policy]`, and its value as a user types it.
    Set(Field, String),
}

/// Where an `add-node` event holds one of the settings of a node group.
pub fn added_nodes_field(event: usize, setting: &Setting) -> Field {
    Field::new(Section::Event(event), [own::ADD_NODE.key, ".", setting.key].concat())
}

impl Document {
    pub fn add_event(&mut self, at: Millis, event: &NewEvent) -> Section {
        let at = (&own::EVENT_AT, &*units::format_time(at));
        let entry = match event {
            NewEvent::KillApp(name) => entry([at, (&own::KILL_APP, name)]),
            NewEvent::RemoveNode(name) => entry([at, (&own::REMOVE_NODE, name)]),
            NewEvent::AddNode | NewEvent::Refresh | NewEvent::Set(..) => entry([at]),
        };
        let index = self.append(List::Events, entry);
        // These fail only for an event that does not exist.
        _ = match event {
            NewEvent::Refresh => self.set_changes(&Section::Event(index), ""),
            NewEvent::Set(field, text) => self.set_change(index, field, text),
            NewEvent::AddNode => catalog::in_scope(Scope::Nodes).try_for_each(|setting| {
                let like = if setting == &own::NODE_COUNT {
                    Some("1".into())
                } else {
                    self.get(&setting.of(Section::Nodes(0)))
                };
                self.set(&added_nodes_field(index, setting), &like.unwrap_or_default())
            }),
            NewEvent::KillApp(_) | NewEvent::RemoveNode(_) => Ok(()),
        };
        Section::Event(index)
    }

    /// Adds a refresh that does what [`add_queue`](Self::add_queue) does to the start.
    ///
    /// `earlier` are the refreshes that have taken effect by then, in the order in which they did.
    pub fn add_queue_at(&mut self, at: Millis, earlier: &[usize], parent: &str, name: &str) -> Result<(), EditError> {
        let mut before = self.clone();
        for (field, value) in earlier.iter().flat_map(|&event| self.changes(event)) {
            before.set(&field, &value)?;
        }
        let mut after = before.clone();
        after.add_queue(parent, name)?;
        let children = after.children(parent);
        let names: Vec<_> = children.iter().filter_map(|path| path.rsplit('.').next()).collect();
        let event = self.count(List::Events);
        self.add_event(at, &NewEvent::Set(queue::CHILDREN.of_queue(parent), names.join(",")));
        let mut changes = properties::all(after.root()).into_iter().map(|(name, value)| (Field::property(name), value));
        changes.try_for_each(|(field, value)| match before.get(&field) == after.get(&field) {
            true => Ok(()),
            false => self.put_change(event, &field, Some(value)),
        })
    }

    pub fn adds_nodes(&self, event: usize) -> bool {
        tree::section(self.root(), &Section::Event(event)).is_some_and(|event| event.get(own::ADD_NODE.key).is_some())
    }

    /// The properties and the keys of `[policy]` that an event sets, with their values as written.
    pub fn changes(&self, event: usize) -> Vec<(Field, String)> {
        let changes = tree::section(self.root(), &Section::Event(event)).and_then(|event| event.get(own::SET.key));
        let properties = changes.into_iter().flat_map(properties::all);
        let properties = properties.map(|(name, value)| (Field::property(name), tree::shown(&value)));
        let policy = changes.and_then(|changes| changes.get(POLICY)).into_iter().flat_map(tree::leaves);
        let policy = policy.map(|(keys, value)| (Field::new(Section::Policy, keys.join(".")), tree::shown(value)));
        properties.chain(policy).collect()
    }

    /// Like [`set`](Self::set), for a field that an event sets. Without its last one, the event is `set = {}`.
    pub fn set_change(&mut self, event: usize, field: &Field, text: &str) -> Result<(), EditError> {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        self.put_change(event, field, text.map(|text| tree::typed(catalog::describe(field), text)))
    }

    pub(super) fn put_change(&mut self, event: usize, field: &Field, value: Option<Value>) -> Result<(), EditError> {
        let event = tree::section_mut(self.root_mut(), &Section::Event(event)).ok_or_else(EditError::no_place)?;
        if event.get(own::SET.key).is_some_and(|changes| tree::leaves(changes).is_empty()) {
            tree::remove(event, &[own::SET.key]);
        }
        let changes = tree::table(event, own::SET.key, Style::Dotted).ok_or_else(EditError::no_place)?;
        match value {
            Some(value) if field.section == Section::Policy => {
                let policy = tree::table(changes, POLICY, Style::Dotted).and_then(Item::as_table_like_mut);
                tree::put(policy.ok_or_else(EditError::no_place)?, &field.key, value);
            }
            None if field.section == Section::Policy => drop(tree::remove(changes, &[POLICY, &field.key])),
            Some(value) => properties::set(changes, &field.key, value, true).ok_or_else(EditError::no_place)?,
            None => properties::unset(changes, &field.key),
        }
        if tree::leaves(changes).is_empty() {
            *changes = InlineTable::new().into();
        }
        Ok(())
    }

    /// Replaces what an event sets by `KEY = VALUE, KEY = VALUE`.
    pub(super) fn set_changes(&mut self, event: &Section, text: &str) -> Result<(), EditError> {
        let changes = if text.is_empty() { "{}".into() } else { format!("{{ {text} }}") }.parse::<Value>();
        let example = "queues.\"root.a\".capacity = 60, preemption.enabled = true";
        let changes = changes.map_err(|_| EditError(format!("Write the changes as in {example}.")))?;
        self.set_value(&own::SET.of(event.clone()), changes)
    }
}

pub(super) fn shown_changes(changes: &Item) -> String {
    let lines = tree::leaves(changes).into_iter().map(|(path, value)| {
        let keys: Vec<_> = path.into_iter().map(|key| Key::new(key).to_string()).collect();
        format!("{} = {}", keys.join("."), tree::written(value))
    });
    lines.collect::<Vec<_>>().join(", ")
}
