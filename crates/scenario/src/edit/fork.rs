//! Acting on a running cluster, and the ghost: the run as it would have gone without that.
//!
//! An act appends an app or an event with `forked = true`. One that changes the start instead notes the old value
//! under `[ghost]`. So the ghost follows from the text, and needs no place of its own in a link or a draft.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};
use toml_edit::{Table, Value};

use super::lists::entry;
use super::tree;
use super::{Document, EditError, List, NewEvent, Override};
use crate::catalog::{self, Setting, own};
use crate::load::{GHOST, ghost_field};
use crate::problem::quoted;
use crate::{Action, Field, Problem, Scenario, Section, Supplied, load, units};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Act {
    Submit(NewApp),
    KillApp(String),
    /// So many more like those of the first node group.
    AddNodes(u32),
    RemoveNode(String),
    /// Overrides of Hadoop's properties or of `[policy]`, by one refresh. Any that takes a restart holds from 0.
    Set(Vec<String>),
    /// The same, all from 0.
    Rerun(Vec<String>),
}

/// An app with one group of tasks, as a user types it. What is empty keeps its default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewApp {
    pub name: String,
    pub queue: String,
    pub user: String,
    pub count: Option<u32>,
    pub memory: String,
    pub duration: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ghost {
    /// When the two runs part.
    pub at: Millis,
    pub text: String,
}

/// The scenario after an act at `at`. It is refused unless the result is valid and Hadoop would go along with it.
pub fn fork(text: &str, at: Millis, act: &Act) -> Result<String, EditError> {
    let (before, supplied) = read(text)?;
    if at > before.duration && !matches!(act, Act::Rerun(_)) {
        return Err(EditError(format!("The scenario’s duration ends at {}.", units::format_time(before.duration))));
    }
    let mut document = Document::parse(text).map_err(|problem| EditError(problem.to_string()))?;
    // What is supplied depends on the rest, so an act could otherwise change it, and the past with it.
    document.write_supplied(&supplied);
    document.act(at, act)?;
    let text = document.to_string();
    let (after, _) = read(&text)?;
    match after.events.get(before.events.len()).map(|event| &event.action) {
        Some(Action::Refresh(Err(it))) => Err(EditError(format!("Hadoop would refuse this refresh. {}", it.reason))),
        Some(&Action::KillApp(app)) if after.apps[app].submit >= at => {
            Err(EditError(format!("{} has not been submitted by then.", quoted(&after.apps[app].name))))
        }
        _ => Ok(text),
    }
}

/// What to say of an override that a running cluster would not take up.
pub fn restart_note(change: &str) -> Option<String> {
    let changes = Document::default().resolve(&[change.to_owned()]).ok()?;
    let setting = changes.iter().filter_map(|(field, _)| catalog::describe(field)).find(|it| it.is_read_at_start())?;
    Some(format!("Hadoop reads `{}` only at start-up, so the run starts again from 0 with it.", setting.key))
}

fn read(text: &str) -> Result<(Scenario, Supplied), EditError> {
    let loaded = load(text);
    let mistake = || EditError(loaded.problems.first().map(Problem::to_string).unwrap_or_default());
    Ok((loaded.scenario.ok_or_else(mistake)?, loaded.supplied))
}

/// `None` for a scenario that has not been forked.
pub fn ghost(text: &str) -> Option<Ghost> {
    let mut document = may_have_ghost(text).then(|| Document::parse(text).ok())??;
    let (forked, old_values) = (document.forked(), document.old_values());
    let time = |section: &Section| {
        let setting = if matches!(section, Section::App(_)) { &own::APP_SUBMIT } else { &own::EVENT_AT };
        document.get(&setting.of(section.clone())).and_then(|at| units::parse_time(&at).ok()).unwrap_or(0) as Millis
    };
    let at = forked.iter().map(time).chain(old_values.first().map(|_| 0)).min()?;
    forked.iter().rev().for_each(|section| document.remove(section));
    document.toml.remove(GHOST);
    for (field, value) in old_values {
        document.set(&field, &value).ok()?;
    }
    Some(Ghost { at, text: document.to_string() })
}

/// A quick test that never misses one, however long the text.
pub fn may_have_ghost(text: &str) -> bool {
    text.contains(own::APP_FORKED.key) || text.contains(GHOST)
}

impl Document {
    /// Keeps what was done, as if it had always been there.
    pub fn forget_ghost(&mut self) {
        for section in self.forked() {
            self.unset(&own::APP_FORKED.of(section));
        }
        self.toml.remove(GHOST);
    }

    fn act(&mut self, at: Millis, act: &Act) -> Result<(), EditError> {
        let added = match act {
            Act::Submit(app) => self.submit(at, app)?,
            Act::KillApp(name) => self.add_event(at, &NewEvent::KillApp(name.clone())),
            Act::RemoveNode(name) => self.add_event(at, &NewEvent::RemoveNode(name.clone())),
            Act::AddNodes(count) => {
                let field = super::added_nodes_field(self.count(List::Events), &own::NODE_COUNT);
                let event = self.add_event(at, &NewEvent::AddNode);
                self.set(&field, &count.to_string())?;
                event
            }
            Act::Set(overrides) | Act::Rerun(overrides) => {
                let changes = self.resolve(overrides)?.into_iter();
                let (at_start, later): (Vec<_>, Vec<_>) = changes.partition(|(field, _)| {
                    matches!(act, Act::Rerun(_)) || catalog::describe(field).is_some_and(Setting::is_read_at_start)
                });
                at_start.into_iter().try_for_each(|(field, value)| self.change_start(&field, value))?;
                if later.is_empty() {
                    return Ok(());
                }
                self.add_refresh(at, later)?
            }
        };
        self.set(&own::APP_FORKED.of(added), "true")
    }

    fn submit(&mut self, at: Millis, app: &NewApp) -> Result<Section, EditError> {
        let name = Some(app.name.clone()).filter(|name| !name.is_empty()).unwrap_or_else(|| self.fresh_app_name());
        let queue = Some(app.queue.clone()).filter(|queue| !queue.is_empty()).unwrap_or_else(|| self.first_leaf());
        let submit = units::format_time(at);
        let index = self.append(
            List::Apps,
            entry([(&own::APP_NAME, &name), (&own::APP_QUEUE, &queue), (&own::APP_SUBMIT, &submit)]),
        );
        self.append(List::Tasks(index), entry([(&own::TASK_COUNT, &app.count.unwrap_or(1).to_string())]));
        self.set(&own::APP_USER.of(Section::App(index)), &app.user)?;
        self.set(&own::TASK_MEMORY.of(Section::Tasks(index, 0)), &app.memory)?;
        self.set(&own::TASK_DURATION.of(Section::Tasks(index, 0)), &app.duration)?;
        Ok(Section::App(index))
    }

    /// The field and the value of each override, which may name a queue that an earlier one declares.
    fn resolve(&self, overrides: &[String]) -> Result<Vec<(Field, Value)>, EditError> {
        let (mut changed, mut changes) = (self.clone(), Vec::new());
        for text in overrides {
            for field in changed.apply(&Override::parse(text)?)? {
                if !matches!(field.section, Section::Hadoop | Section::Policy) {
                    return Err(EditError(format!(
                        "{} is neither a Hadoop property nor under `policy`.",
                        quoted(text)
                    )));
                }
                let value = tree::typed(catalog::describe(&field), &changed.get(&field).unwrap_or_default());
                changes.push((field, value));
            }
        }
        if changes.is_empty() { Err(EditError("Choose a setting to change.".into())) } else { Ok(changes) }
    }

    fn add_refresh(&mut self, at: Millis, changes: Vec<(Field, Value)>) -> Result<Section, EditError> {
        let event = self.append(List::Events, entry([(&own::EVENT_AT, &units::format_time(at))]));
        changes.into_iter().try_for_each(|(field, value)| self.put_change(event, &field, Some(value)))?;
        Ok(Section::Event(event))
    }

    fn change_start(&mut self, field: &Field, value: Value) -> Result<(), EditError> {
        if self.old_values().iter().all(|(noted, _)| noted != field) {
            let name =
                if field.section == Section::Policy { format!("policy.{}", field.key) } else { field.key.clone() };
            let old = self.get(field).unwrap_or_default();
            let notes = self.toml.entry(GHOST).or_insert(Table::new().into()).as_table_like_mut();
            tree::put(notes.ok_or_else(EditError::no_place)?, &name, old.into());
        }
        self.set_value(field, value)
    }

    /// Apps first, each list in file order.
    fn forked(&self) -> Vec<Section> {
        let all = [List::Apps, List::Events]
            .into_iter()
            .flat_map(|list| (0..self.count(list)).map(move |at| list.section(at)));
        let is_on = |flag: String| flag.eq_ignore_ascii_case("true");
        all.filter(|section| self.get(&own::APP_FORKED.of(section.clone())).is_some_and(is_on)).collect()
    }

    fn old_values(&self) -> Vec<(Field, String)> {
        let notes = self.root().get(GHOST).map(tree::leaves).unwrap_or_default();
        notes.into_iter().map(|(path, value)| (ghost_field(&path.join(".")), tree::shown(value))).collect()
    }
}
