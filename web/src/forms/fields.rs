//! The control for a field, chosen by its setting's kind.

use headroom_scenario::catalog::{Kind, Setting, own};
use headroom_scenario::{Field, Section};
use yew::prelude::*;

use super::Form;
use super::unit::Unit;
use crate::controls::{Entry, Select, switch};
use crate::document::Gesture;

/// A field with the setting that describes it.
pub type Described = (&'static Setting, Field);

pub fn in_section(setting: &'static Setting, section: &Section) -> Described {
    (setting, setting.of(section.clone()))
}

/// A titled row around a control.
pub fn labelled(title: &str, meaning: &str, control: Html) -> Html {
    html! { <div class="setting" title={meaning.replace('`', "")}><span>{title}</span>{control}</div> }
}

/// A control for any value of `setting`, whether it is a field's or one that an event sets.
pub fn control_for(
    setting: &'static Setting,
    name: &str,
    value: String,
    is_invalid: bool,
    on_edit: Callback<(String, Option<Gesture>)>,
) -> Html {
    let on_choose = on_edit.reform(|choice| (choice, None));
    let choices = match setting.kind {
        Kind::Flag if setting.default.is_some() => {
            let is_on = if is_invalid { setting.default == Some("true") } else { value.eq_ignore_ascii_case("true") };
            return switch(name, is_on, on_choose.reform(|is_on: bool| is_on.to_string()));
        }
        Kind::Flag => &["true", "false"],
        Kind::Choice(choices) | Kind::Word(choices) => choices,
        _ => return entry_for(setting, Unit::of(setting), name, &value, is_invalid, on_edit),
    };
    let inherit = setting.default.is_none().then(|| (String::new(), "as its parent".to_owned()));
    let options = choices.iter().map(|&choice| (choice.into(), choice_name(choice)));
    let options: Vec<_> = inherit.into_iter().chain(options).collect();
    html! { <Select name={name.to_owned()} {value} {options} {is_invalid} {on_choose} /> }
}

fn entry_for(
    setting: &Setting,
    unit: Unit,
    name: &str,
    value: &str,
    is_invalid: bool,
    on_edit: Callback<(String, Option<Gesture>)>,
) -> Html {
    let is_words = matches!(setting.kind, Kind::Text | Kind::List | Kind::Rule(_)) || value.starts_with('[');
    html! {
        <Entry
            name={name.to_owned()}
            value={unit.show(value)}
            unit={unit.name()}
            placeholder={placeholder(setting)}
            {is_words}
            {is_invalid}
            on_edit={on_edit.reform(move |(typed, gesture): (String, _)| (unit.write(&typed), Some(gesture)))}
        />
    }
}

fn placeholder(setting: &Setting) -> &'static str {
    match setting.key {
        "attributes" | "constraints" => "as in os=linux",
        "resources" => "as in gpu=1",
        "memory-use" | "cpu-use" => "as in 20%, 90% from 30s",
        _ if setting == &own::TASK_DURATION => "for ever",
        _ => "not set",
    }
}

impl Form {
    pub fn setter(&self, field: &Field) -> Callback<(String, Option<Gesture>)> {
        let field = field.clone();
        self.on(move |form, (text, gesture)| form.set(&field, text, gesture))
    }

    pub fn control(&self, (setting, field): &Described, name: &str) -> Html {
        control_for(setting, name, self.value(setting, field), self.is_invalid(field), self.setter(field))
    }

    pub fn entry(&self, (setting, field): &Described, name: &str, unit: Unit) -> Html {
        entry_for(setting, unit, name, &self.value(setting, field), self.is_invalid(field), self.setter(field))
    }

    /// A field with its title and its problems.
    pub fn row(&self, described: &Described) -> Html {
        self.row_around(described, self.control(described, described.0.title))
    }

    /// The same for a setting that a scenario has once.
    pub fn global_row(&self, setting: &'static Setting) -> Html {
        self.row(&(setting, setting.field()))
    }

    pub fn row_around(&self, described: &Described, control: Html) -> Html {
        self.titled_row(described.0.title, described, control)
    }

    pub fn titled_row(&self, title: &str, (setting, field): &Described, control: Html) -> Html {
        html! { <>{labelled(title, setting.meaning, control)}{self.remarks(|other| other == field)}</> }
    }

    /// A row that offers the names of things.
    pub fn choice_row(&self, described: &Described, names: Vec<String>) -> Html {
        let (setting, field) = described;
        let options: Vec<_> = names.into_iter().map(|name| (name.clone(), name)).collect();
        let (value, on_choose) = (self.value(setting, field), self.setter(field).reform(|choice| (choice, None)));
        let select =
            html!(<Select name={setting.title} {value} {options} is_invalid={self.is_invalid(field)} {on_choose} />);
        self.row_around(described, select)
    }
}

/// A box for the name of a thing that others refer to.
pub fn name_entry(value: String, is_invalid: bool, rename: Callback<String>) -> Html {
    let on_edit = rename.reform(|(name, _)| name);
    html! { <Entry name="Name" {value} is_words=true waits=true {is_invalid} {on_edit} /> }
}

#[derive(Properties, PartialEq)]
pub struct MoreProps {
    pub starts_open: bool,
    pub children: Html,
}

/// It stays as the user leaves it, also when its last value is emptied.
#[component]
pub fn MoreSettings(MoreProps { starts_open, children }: &MoreProps) -> Html {
    let open = *use_state(|| *starts_open);
    html! { <details class="rare" {open}><summary>{"More settings"}</summary>{children.clone()}</details> }
}

/// The buttons at the foot of an opened entry.
pub fn actions(buttons: &[(&'static str, Callback<MouseEvent>)]) -> Html {
    let button =
        |(name, onclick): &(&'static str, Callback<_>)| html!(<button class="button" {onclick}>{*name}</button>);
    html! { <div class="actions">{for buttons.iter().map(button)}</div> }
}

/// A class is known by the last part of its name, and `BY_QUEUE_LEN` fits its box as `by queue len`.
fn choice_name(choice: &str) -> String {
    let name = choice.rsplit('.').next().unwrap_or(choice);
    if name.contains('_') { name.to_ascii_lowercase().replace('_', " ") } else { name.to_owned() }
}
