//! How the forms read the scenario, change it, and show what is wrong with it.

use std::rc::Rc;

use headroom_scenario::catalog::{self, Scope, Setting, own, scheduler};
use headroom_scenario::edit::{Document, EditError, List};
use headroom_scenario::{Field, Section, Severity};
use headroom_scheduler::Release;
use yew::prelude::*;

use crate::controls::message;
use crate::document::{Action, Checked, Cluster, Gesture, Part};

/// More than this in one place would bury the form. The TOML tab lists them all.
const MOST_REMARKS: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Form {
    pub checked: Rc<Checked>,
    pub cluster: Rc<Cluster>,
    pub dispatch: Callback<Action>,
}

impl Form {
    pub fn written(&self, field: &Field) -> Option<String> {
        self.checked.values()?.get(field)
    }

    /// What is written, else what holds without it, else nothing.
    pub fn value(&self, setting: &Setting, field: &Field) -> String {
        let for_all_leaves = || {
            let shared = catalog::in_scope(Scope::Scheduler).find(|shared| shared.key == setting.key);
            self.written(&shared.filter(|_| setting.scope == Scope::Leaf && setting.default.is_some())?.field())
        };
        let by_preset = || catalog::policy::preset_value(&self.written(&catalog::policy::PRESET.field())?, setting);
        self.written(field)
            .or_else(for_all_leaves)
            .or(by_preset().or(self.default_of(setting)).map(String::from))
            .unwrap_or_default()
    }

    pub fn release(&self) -> Release {
        self.checked.values().map(Document::release).unwrap_or_default()
    }

    pub fn default_of(&self, setting: &Setting) -> Option<&'static str> {
        self.checked.values().map_or(setting.default, |values| values.default_of(setting))
    }

    pub fn value_in(&self, setting: &Setting, section: &Section) -> String {
        self.value(setting, &setting.of(section.clone()))
    }

    /// Of a switch that a scenario has once.
    pub fn is_on(&self, setting: &Setting) -> bool {
        self.value(setting, &setting.field()).eq_ignore_ascii_case("true")
    }

    pub fn count(&self, list: List) -> usize {
        self.checked.values().map_or(0, |values| values.count(list))
    }

    pub fn edit(
        &self,
        part: Part,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Document) -> Result<(), EditError> + 'static,
    ) {
        self.dispatch.emit(Action::edit(part, gesture, change));
    }

    /// A handler that is given this form with each event.
    pub fn on<E>(&self, handle: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let form = self.clone();
        Callback::from(move |event| handle(&form, event))
    }

    pub fn set(&self, field: &Field, text: String, gesture: Option<Gesture>) {
        let field = field.clone();
        self.edit(Part::of(&field), gesture, move |document| {
            // Hadoop would not start with a custom resource and the default calculator.
            if catalog::describe(&field) == Some(&own::NODE_RESOURCES) && text.contains('=') {
                document.set(&scheduler::CALCULATOR.field(), scheduler::DOMINANT_CALCULATOR)?;
            }
            document.set(&field, &text)
        });
    }

    pub fn add(&self, list: List) {
        self.edit(Part::of(&Field::new(list.section(0), "")), None, move |document| {
            document.add(list);
            Ok(())
        });
    }

    pub fn remove(&self, section: &Section) {
        let section = section.clone();
        self.edit(Part::of(&Field::new(section.clone(), "")), None, move |document| {
            document.remove(&section);
            Ok(())
        });
    }

    pub fn is_invalid(&self, field: &Field) -> bool {
        self.checked.problems.iter().any(|problem| problem.is_error() && problem.field.as_ref() == Some(field))
    }

    /// The problems of the fields that `is_here` accepts.
    pub fn remarks(&self, is_here: impl Fn(&Field) -> bool) -> Html {
        self.remarks_where(&|field| field.is_some_and(&is_here))
    }

    /// The same, where a problem may have no field.
    pub fn remarks_where(&self, is_here: &dyn Fn(Option<&Field>) -> bool) -> Html {
        let problems: Vec<_> = self.checked.problems.iter().filter(|problem| is_here(problem.field.as_ref())).collect();
        let remarks = problems.iter().take(MOST_REMARKS).map(|problem| {
            let (class, role) = match problem.severity() {
                Severity::Error => ("error", Some("alert")),
                Severity::Warning => ("warning", None),
                Severity::Note => ("note", None),
            };
            html! { <p class={classes!("remarks", class)} {role}>{message(&problem.to_string())}</p> }
        });
        html! {
            <>
                {for remarks}
                if problems.len() > MOST_REMARKS {
                    <p class="remarks note">{format!("The TOML tab lists {} more.", problems.len() - MOST_REMARKS)}</p>
                }
            </>
        }
    }
}
