//! Named sets of overrides, and what differs between two scenarios.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use toml_edit::{Item, Key, Value};

use super::tree::{self, Style};
use super::{Document, EditError, List, Override, properties};
use crate::catalog::{self, own, workload};
use crate::load::{EXPECT, SWEEP, TABLES, VARIANTS, WORKLOADS, syntax_error};
use crate::merge::Merged;
use crate::problem::quoted;
use crate::trace::TRACES;
use crate::{Field, Problem, ProblemKind, Section, load};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    /// Each is `KEY=VALUE`.
    pub overrides: Vec<String>,
    /// Where each override is written, if it is.
    pub spans: Vec<Option<Range<usize>>>,
}

/// A scenario's `[[variants]]`, in file order.
pub fn variants(text: &str) -> Result<Vec<Variant>, Problem> {
    if !text.contains(VARIANTS) {
        return Ok(Vec::new());
    }
    let toml = toml_edit::Document::parse(text).map_err(|error| syntax_error(text, error.message(), error.span()))?;
    let mut variants: Vec<Variant> = Vec::new();
    for index in 0..tree::length(toml.get(VARIANTS)) {
        let entry = &toml[VARIANTS][index];
        let fault = |key: &str, message: String| {
            let span = entry.get(key).and_then(Item::span).or(entry.span());
            ProblemKind::BadInput.because(message).at(span).about(Field::new(Section::Variant(index), key))
        };
        let (name_key, set_key) = (workload::VARIANT_NAME.key, workload::VARIANT_SET.key);
        let name = entry.get(name_key).and_then(Item::as_value).map(tree::shown);
        let name = name.ok_or_else(|| fault(name_key, "This variant needs a `name`.".into()))?;
        if variants.iter().any(|other| other.name == name) {
            return Err(fault(name_key, format!("Two variants are named {}.", quoted(&name))));
        }
        if entry.get(set_key).is_some_and(|set| !set.is_table_like()) {
            return Err(fault(set_key, "`set` holds keys, as in `set.preemption.enabled = true`.".into()));
        }
        let leaves = entry.get(set_key).map(tree::leaves).unwrap_or_default();
        let written = |(path, value): &(Vec<String>, &Value)| {
            let value = value.span().and_then(|span| text.get(span)).unwrap_or_default();
            [&dotted(path), "=", value].concat()
        };
        let spans = leaves.iter().map(|(_, value)| value.span()).collect();
        variants.push(Variant { name, overrides: leaves.iter().map(written).collect(), spans });
    }
    Ok(variants)
}

/// One of a variant's overrides, as a form shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// As a [`Difference`] has it.
    pub key: String,
    /// `None` unless it is a property or a policy.
    pub field: Option<Field>,
    pub value: String,
}

impl Variant {
    /// One for each override.
    pub fn changes(&self) -> Vec<Change> {
        let change = |change: Override<'_>| {
            let field = match (change.property(&[]), &change.keys[..]) {
                (Some(name), _) => Some(Field::property(name)),
                (None, [table, key]) if table == "policy" => Some(Field::new(Section::Policy, key)),
                _ => None,
            };
            let value = tree::shown(&change.value(&Field::new(Section::Top, "")));
            Change { key: change.property(&[]).unwrap_or_else(|| dotted(&change.keys)), field, value }
        };
        self.overrides.iter().filter_map(|text| Override::parse(text).ok()).map(change).collect()
    }

    /// The scenario as this variant has it. Its errors point into `text`, where the variant is written.
    pub fn apply(&self, text: &str) -> Result<String, Vec<Problem>> {
        apply(text, &self.overrides).map_err(|errors| {
            let place = |(index, problem): (Option<usize>, Problem)| {
                let span = index.or(Some(0)).and_then(|index| self.spans.get(index)?.clone());
                let message = format!("In the variant {}: {}", quoted(&self.name), problem.message);
                Problem { message, span, field: None, ..problem }
            };
            errors.into_iter().map(place).collect()
        })
    }
}

/// A valid scenario without variants, or its errors. It has the same jobs, even if the overrides change the nodes.
pub fn with_overrides(text: &str, overrides: &[String]) -> Result<String, Vec<Problem>> {
    apply(text, overrides).map_err(|errors| errors.into_iter().map(|(_, problem)| problem.at(None)).collect())
}

/// Each error comes with the position of the override that it is about.
fn apply(text: &str, overrides: &[String]) -> Result<String, Vec<(Option<usize>, Problem)>> {
    let mut document = Document::parse(text).map_err(|problem| vec![(None, problem)])?;
    document.toml.remove(VARIANTS);
    if overrides.iter().any(|text| Override::parse(text).is_ok_and(|change| change.part() == "nodes")) {
        document.pin_loads(text);
    }
    let mut merged = Merged::of_scenario(&document.to_string());
    merged.apply_overrides(overrides);
    let found = merged.text.iter().flat_map(|text| load(text).problems).filter(Problem::is_error);
    let found = found.map(|problem| merged.place(problem));
    let errors = merged.problems.iter().cloned().chain(found).filter(|placed| placed.problem.is_error());
    let errors: Vec<_> =
        errors.map(|placed| (placed.source.and_then(|it| it.checked_sub(1)), placed.problem)).collect();
    merged.text.filter(|_| errors.is_empty()).ok_or(errors)
}

impl Document {
    /// Ties each workload to the size that the cluster has now.
    fn pin_loads(&mut self, text: &str) {
        let Some(scenario) = self.toml.contains_key(WORKLOADS).then(|| load(text).scenario).flatten() else { return };
        let gigabytes = (scenario.scheduler().cluster_size().memory >> 10).to_string();
        for class in (0..self.count(List::Workloads)).map(Section::Workload) {
            let ways = [&workload::JOBS, &workload::PER_HOUR, &workload::SIZED_FOR];
            if ways.iter().all(|way| self.get(&way.of(class.clone())).is_none()) {
                _ = self.set(&workload::SIZED_FOR.of(class), &gigabytes);
            }
        }
    }

    pub(super) fn fresh_variant_name(&self) -> String {
        let names =
            (0..self.count(List::Variants)).map(|it| self.get(&workload::VARIANT_NAME.of(Section::Variant(it))));
        let taken: HashSet<_> = names.flatten().collect();
        (taken.len() + 1..).map(|number| format!("Variant {number}")).find(|it| !taken.contains(it)).unwrap_or_default()
    }

    /// Replaces all that a variant sets. Of two overrides of one key, the later stays.
    pub fn set_variant(&mut self, index: usize, overrides: &[String]) -> Result<(), EditError> {
        let entry = tree::section_mut(self.root_mut(), &Section::Variant(index)).ok_or_else(EditError::no_place)?;
        tree::remove(entry, &[workload::VARIANT_SET.key]);
        for text in overrides {
            let change = Override::parse(text)?;
            let set = tree::table(entry, workload::VARIANT_SET.key, Style::Dotted).ok_or_else(EditError::no_place)?;
            let written = match (change.property(&[]), change.keys.split_last()) {
                (Some(name), _) => properties::set(set, &name, change.value(&Field::property(&name)), true),
                (None, Some((key, tables))) => (tables.iter())
                    .try_fold(set, |table, key| tree::table(table, key, Style::Dotted))
                    .and_then(Item::as_table_like_mut)
                    .map(|table| tree::put(table, key, change.value(&Field::new(Section::Top, "")))),
                (None, None) => None,
            };
            written.ok_or_else(EditError::no_place)?;
        }
        Ok(())
    }

    /// Every value that bears on a run.
    fn settings(&self) -> Vec<(Field, String, String)> {
        let properties = properties::all(self.root()).into_iter();
        let mut all: Vec<_> = properties.map(|(name, it)| (Field::property(&name), name, tree::shown(&it))).collect();
        let mut add = |section: Section, path: Vec<String>| {
            for (keys, value) in tree::section(self.root(), &section).map(tree::leaves).unwrap_or_default() {
                let elsewhere = [
                    VARIANTS, WORKLOADS, "nodes", "apps", "events", "tasks", "policy", "labels", "ghost", EXPECT,
                    SWEEP, TRACES,
                ];
                let is_top = section == Section::Top;
                let is_elsewhere = (is_top || keys[0] == "tasks") && elsewhere.contains(&&*keys[0])
                    || is_top && TABLES.iter().any(|(table, _)| *table == keys[0]);
                if !is_elsewhere {
                    let key = dotted(&[&path[..], &keys].concat());
                    all.push((Field::new(section.clone(), keys.join(".")), key, tree::shown(value)));
                }
            }
        };
        add(Section::Top, Vec::new());
        add(Section::Policy, vec!["policy".into()]);
        for (label, _) in self.toml.get("labels").and_then(Item::as_table_like).iter().flat_map(|all| all.iter()) {
            add(Section::Label(label.into()), vec!["labels".into(), label.into()]);
        }
        let lists =
            [(List::Nodes, "nodes"), (List::Apps, "apps"), (List::Workloads, WORKLOADS), (List::Events, "events")];
        for (list, key) in lists {
            for index in 0..self.count(list) {
                let name = self.get(&own::APP_NAME.of(list.section(index))).unwrap_or(index.to_string());
                add(list.section(index), vec![key.into(), name.clone()]);
                let groups = tree::section(self.root(), &list.section(index)).and_then(|entry| entry.get("tasks"));
                for group in 0..tree::length(groups) {
                    add(
                        list.section(index).tasks(group),
                        vec![key.into(), name.clone(), "tasks".into(), group.to_string()],
                    );
                }
            }
        }
        all
    }
}

/// A value that two scenarios do not share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub field: Field,
    /// As an override names it. A Hadoop property has its full name.
    pub key: String,
    /// As written, or else the default; `None` if there is neither.
    pub values: [Option<String>; 2],
}

/// In the order in which they are written. Spellings and stated defaults make no difference.
pub fn differences(a: &str, b: &str) -> Vec<Difference> {
    let (mut found, mut positions) = (Vec::<Difference>::new(), HashMap::new());
    let documents = [a, b].map(|text| {
        let mut document = Document::parse(text).unwrap_or_default();
        document.write_supplied(&load(text).supplied);
        document
    });
    for (side, document) in documents.iter().enumerate() {
        for (field, key, value) in document.settings() {
            let position = *positions.entry(key.clone()).or_insert(found.len());
            if position == found.len() {
                let setting = catalog::describe(&field);
                let values = documents.each_ref().map(|document| document.default_of(setting?).map(String::from));
                found.push(Difference { field, key, values });
            }
            found[position].values[side] = Some(value);
        }
    }
    let only_compare = [&workload::SEEDS, &workload::MEASURES, &workload::SIZED_FOR, &own::IMPORTED_NAMES];
    found.retain(|Difference { field, values: [a, b], .. }| {
        let setting = catalog::describe(field);
        let amount = |text: &Option<String>| {
            let text = text.as_deref()?;
            setting?.whole(text).ok().map(|whole| whole as f64).or_else(|| text.parse().ok())
        };
        a != b && amount(a).is_none_or(|a| Some(a) != amount(b)) && setting.is_none_or(|it| !only_compare.contains(&it))
    });
    found
}

fn dotted(path: &[String]) -> String {
    path.iter().map(|key| Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}
