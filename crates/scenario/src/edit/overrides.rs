//! `KEY=VALUE`, as in `--set 'queues."root.a".capacity=60'`.

use toml_edit::{Item, Key, Value};

use super::queues::prefix_of;
use super::{Document, EditError, List, properties, tree};
use crate::catalog::{self, own, queue};
use crate::load::{TOP_TABLES, WORKLOADS};
use crate::problem::{did_you_mean, quoted};
use crate::{Field, Section};

pub(crate) struct Override<'a> {
    pub(super) keys: Vec<String>,
    pub(super) value: &'a str,
}

impl<'a> Override<'a> {
    pub fn parse(text: &'a str) -> Result<Self, EditError> {
        // A quoted key may hold an equals sign too.
        let mut splits = text.match_indices('=').take(16).map(|(sign, _)| (&text[..sign], text[sign + 1..].trim()));
        let parsed = splits.find_map(|(key, value)| Some((Key::parse(key).ok()?, value)));
        let (keys, value) = parsed.filter(|(_, value)| !value.is_empty()).ok_or_else(|| {
            EditError(format!("{} is not KEY=VALUE, as in `queues.\"root.a\".capacity=60`.", quoted(text)))
        })?;
        Ok(Self { keys: keys.iter().map(|key| key.get().to_owned()).collect(), value })
    }

    /// The first key, which names a part of the scenario. Any property of a queue counts as `queues`.
    pub fn part(&self) -> &str {
        let is_of_queue = self.property(&[]).is_some_and(|name| name.starts_with(&prefix_of("root")));
        if is_of_queue { "queues" } else { &self.keys[0] }
    }

    /// Hadoop's own name is accepted too.
    pub(super) fn property(&self, below: &[String]) -> Option<String> {
        let table = self.keys[0].starts_with("yarn").then(|| "hadoop".to_owned());
        properties::name_of(&table.into_iter().chain(self.keys.iter().chain(below).cloned()).collect::<Vec<_>>())
    }

    /// A shell takes the quotes off a string, so whatever is not TOML is text.
    pub(super) fn value(&self, field: &Field) -> Value {
        self.value.parse().unwrap_or_else(|_| tree::typed(catalog::describe(field), self.value))
    }
}

impl Document {
    /// Applies `KEY=VALUE`. A Hadoop property is replaced however the file spells it.
    pub fn apply_override(&mut self, text: &str) -> Result<(), EditError> {
        self.apply(&Override::parse(text)?).map(drop)
    }

    /// Returns the fields that it set.
    pub(crate) fn apply(&mut self, change: &Override<'_>) -> Result<Vec<Field>, EditError> {
        let Some(name) = change.property(&[]) else { return self.override_own(change).map(|field| vec![field]) };
        let value = Item::from(change.value(&Field::property(name)));
        let leaves = match value.as_value().filter(|_| !value.is_table_like()) {
            Some(single) => vec![(Vec::new(), single)],
            None => tree::leaves(&value),
        };
        let named = leaves.into_iter().filter_map(|(below, value)| Some((change.property(&below)?, value)));
        named.map(|(name, value)| self.override_property(name, value.clone(), change.keys[0] == "queues")).collect()
    }

    /// Under `queues`, a capacity declares a queue. Any other key for an unknown one is taken for a slip.
    fn override_property(&mut self, name: String, value: Value, may_declare: bool) -> Result<Field, EditError> {
        let known = if may_declare { self.queues() } else { Vec::new() };
        let of_queue = catalog::resolve(&name).and_then(|resolved| Some((resolved.queue?, resolved.key)));
        if let Some((path, key)) = of_queue.filter(|(path, _)| may_declare && !known.iter().any(|known| known == path))
        {
            if key == queue::CAPACITY.key {
                self.declare_queue(path);
            } else {
                let hint = did_you_mean(path, known.iter().map(String::as_str));
                let hint = hint.unwrap_or_else(|| "To add it, set its capacity first.".into());
                return Err(EditError(format!("There is no queue {}. {hint}", quoted(path))));
            }
        }
        self.set_property(&name, value);
        Ok(Field::property(name))
    }

    fn override_own(&mut self, change: &Override<'_>) -> Result<Field, EditError> {
        let keys: Vec<_> = change.keys.iter().map(String::as_str).collect();
        if let ["apps", app, _, ..] = keys[..] {
            self.write_out_job(app);
        }
        let (section, rest) = match keys[..] {
            ["nodes", index, ref rest @ ..] => (self.entry(List::Nodes, index)?, rest),
            ["events", index, ref rest @ ..] => (self.entry(List::Events, index)?, rest),
            ["apps", app, "tasks", index, ref rest @ ..] => (self.entry(List::Tasks(self.app(app)?), index)?, rest),
            ["apps", app, ref rest @ ..] => (Section::App(self.app(app)?), rest),
            [WORKLOADS, class, "tasks", index, ref rest @ ..] => {
                (self.entry(List::WorkloadTasks(self.workload(class)?), index)?, rest)
            }
            [WORKLOADS, class, ref rest @ ..] => (Section::Workload(self.workload(class)?), rest),
            ["labels", name, ref rest @ ..] => (Section::Label(name.into()), rest),
            ["policy", ref rest @ ..] => (Section::Policy, rest),
            _ => (Section::Top, &keys[..]),
        };
        match (&section, rest) {
            (_, []) => Err(EditError(format!("{} needs a key after it.", quoted(&keys.join("."))))),
            (&Section::Event(index), ["set", _, ..]) => {
                let field = match rest {
                    [_, "policy", key] => Field::new(Section::Policy, *key),
                    _ => Field::property(properties::name_of(&change.keys[3..]).ok_or_else(EditError::no_place)?),
                };
                self.put_change(index, &field, Some(change.value(&field)))?;
                Ok(Field::new(section, "set"))
            }
            (Section::Top, [_, _, ..]) => {
                let hint = did_you_mean(rest[0], TOP_TABLES)
                    .unwrap_or_else(|| format!("A key starts with one of {}.", TOP_TABLES.join(", ")));
                Err(EditError(format!("A scenario has no table {}. {hint}", quoted(rest[0]))))
            }
            _ => {
                let field = Field::new(section, rest.join("."));
                self.set_value(&field, change.value(&field)).map(|()| field)
            }
        }
    }

    fn entry(&self, list: List, index: &str) -> Result<Section, EditError> {
        let count = self.count(list);
        index.parse().ok().filter(|&index| index < count).map(|index| list.section(index)).ok_or_else(|| {
            EditError(format!("There is no entry {} in a list of {count}. They count from 0.", quoted(index)))
        })
    }

    /// By name, or else by position.
    fn workload(&self, name: &str) -> Result<usize, EditError> {
        let all = 0..self.count(List::Workloads);
        let is_named = |&index: &usize| self.get(&own::APP_NAME.of(Section::Workload(index))).as_deref() == Some(name);
        let found = all.clone().find(is_named).or_else(|| name.parse().ok().filter(|index| all.contains(index)));
        found.ok_or_else(|| EditError(format!("There is no workload {}. They count from 0.", quoted(name))))
    }

    /// By name, or else by position.
    fn app(&self, name: &str) -> Result<usize, EditError> {
        let by_position = || name.parse().ok().filter(|&index| index < self.count(List::Apps));
        self.find_app(name).or_else(by_position).ok_or_else(|| {
            let names: Vec<_> = self.app_names().flatten().collect();
            let hint = did_you_mean(name, names.iter().map(String::as_str)).unwrap_or_default();
            EditError(format!("There is no app {}. {hint}", quoted(name)).trim_end().into())
        })
    }
}
