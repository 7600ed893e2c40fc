//! New events, and the properties that a refresh sets.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};
use toml_edit::{InlineTable, Item, Key, Value};

use super::lists::entry;
use super::tree::{self, Style};
use super::{Document, EditError, List, properties};
use crate::catalog::{self, own};
use crate::{Field, Section, units};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NewEvent {
    KillApp(String),
    RemoveNode(String),
    /// A Hadoop property, and its value as a user types it.
    Set(Field, String),
}

impl Document {
    pub fn add_event(&mut self, at: Millis, event: &NewEvent) -> Section {
        let at = (&own::EVENT_AT, &*units::format_time(at));
        let entry = match event {
            NewEvent::KillApp(name) => entry([at, (&own::KILL_APP, name)]),
            NewEvent::RemoveNode(name) => entry([at, (&own::REMOVE_NODE, name)]),
            NewEvent::Set(..) => entry([at]),
        };
        let index = self.append(List::Events, entry);
        if let NewEvent::Set(field, text) = event {
            // It fails only for an event that does not exist.
            _ = self.set_change(index, field, text);
        }
        Section::Event(index)
    }

    /// The properties that an event sets, with their values as written.
    pub fn changes(&self, event: usize) -> Vec<(Field, String)> {
        let changes = tree::section(self.root(), &Section::Event(event)).and_then(|event| event.get(own::SET.key));
        let changes = changes.into_iter().flat_map(properties::all);
        changes.map(|(name, value)| (Field::property(name), tree::shown(&value))).collect()
    }

    /// Like [`set`](Self::set), for a property that an event sets. Without its last one, the event is `set = {}`.
    pub fn set_change(&mut self, event: usize, field: &Field, text: &str) -> Result<(), EditError> {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        self.put_change(event, &field.key, text.map(|text| tree::typed(catalog::describe(field), text)))
    }

    pub(super) fn put_change(&mut self, event: usize, name: &str, value: Option<Value>) -> Result<(), EditError> {
        let event = tree::section_mut(self.root_mut(), &Section::Event(event)).ok_or_else(EditError::no_place)?;
        if event.get(own::SET.key).is_some_and(|changes| tree::leaves(changes).is_empty()) {
            tree::remove(event, &[own::SET.key]);
        }
        let changes = tree::table(event, own::SET.key, Style::Dotted).ok_or_else(EditError::no_place)?;
        match value {
            Some(value) => properties::set(changes, name, value, true).ok_or_else(EditError::no_place)?,
            None => properties::unset(changes, name),
        }
        if tree::leaves(changes).is_empty() {
            *changes = InlineTable::new().into();
        }
        Ok(())
    }

    /// Replaces what an event sets by `KEY = VALUE, KEY = VALUE`.
    pub(super) fn set_changes(&mut self, event: &Section, text: &str) -> Result<(), EditError> {
        let changes = format!("{{ {text} }}").parse::<Value>();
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
