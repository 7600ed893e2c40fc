//! A capacity or maximum in brackets, as a box for each resource.

use headroom_scenario::Field;
use headroom_scenario::edit::{capacity_field, in_brackets, maximum_field, resource_names};
use headroom_scheduler::{Holding, Id, PartitionId};
use yew::prelude::*;

use super::Form;
use super::fields::labelled;
use super::unit::Unit;
use crate::controls::Entry;
use crate::document::Part;

/// One queue's share of one label. The empty label is the default partition.
#[derive(Clone, Copy)]
pub struct Stake<'a> {
    pub form: &'a Form,
    pub path: &'a str,
    pub label: &'a str,
}

impl<'a> Stake<'a> {
    /// What it came to in the last scenario without mistakes.
    pub fn holding(self) -> Option<&'a Holding> {
        let scheduler = self.form.cluster.scheduler();
        let partition = scheduler.partitions().iter().position(|partition| partition.label == self.label)?;
        Some(&scheduler.queues()[scheduler.find_queue(self.path).ok()?].holdings[PartitionId::at(partition)])
    }

    fn has_brackets(self, field: &Field) -> bool {
        self.form.checked.values().is_some_and(|values| values.has_brackets(field))
    }

    pub fn has_amounts(self) -> bool {
        self.has_brackets(&capacity_field(self.path, self.label))
    }

    /// Without a maximum, or with an ineffective one of 100, an absolute queue is offered one of its own kind.
    pub fn has_amounts_as_maximum(self) -> bool {
        let field = maximum_field(self.path, self.label);
        let is_open = self.form.written(&field).is_none_or(|written| matches!(written.parse(), Ok(100.0 | -1.0)));
        self.has_brackets(&field) || is_open && self.has_amounts()
    }

    /// The box for one resource of the capacity or the maximum.
    pub fn entry(self, field: &Field, resource: &str, name: String) -> Html {
        let (form, is_maximum) = (self.form, *field == maximum_field(self.path, self.label));
        let unit = if resource == "memory" { Unit::Gigabytes } else { Unit::Plain("") };
        let value = form.checked.values().and_then(|values| values.part(field, resource)).unwrap_or_default();
        // A new maximum has none of a resource that it leaves out, so it starts from what there is.
        let otherwise =
            self.holding().map(|it| in_brackets(it.maximum, &form.cluster.scenario.settings.custom_resources));
        let on_edit = form.on({
            let (field, resource) = (field.clone(), resource.to_owned());
            move |form, (typed, gesture): (String, _)| {
                let (field, resource, otherwise) =
                    (field.clone(), resource.clone(), otherwise.clone().unwrap_or_default());
                form.edit(Part::Queues, Some(gesture), move |document| {
                    document.set_part(&field, &resource, &unit.write(&typed), &otherwise)
                });
            }
        });
        let placeholder = if is_maximum && !self.has_brackets(field) { "all" } else { "not set" };
        let is_invalid = form.is_invalid(field);
        html! { <Entry {name} value={unit.show(&value)} unit={unit.name()} {placeholder} {is_invalid} {on_edit} /> }
    }

    /// `title` is the first word of each row's name.
    pub fn rows(self, field: &Field, title: &str) -> Html {
        let settings = &self.form.cluster.scenario.settings;
        let meaning = match settings.queue_mode.is_legacy {
            true => "An absolute amount.",
            false => "An amount, a percentage such as 50%, or for a guarantee a weight such as 2w.",
        };
        let row = |resource| {
            let of_label = if self.label.is_empty() { String::new() } else { format!(" of {}", self.label) };
            let name = format!("{title} {resource}{of_label}");
            labelled(&name, meaning, self.entry(field, resource, name.clone()))
        };
        html! { <>{for resource_names(&settings.custom_resources).map(row)}{self.form.remarks(|other| other == field)}</> }
    }
}
