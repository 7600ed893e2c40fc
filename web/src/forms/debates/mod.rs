//! The debates' switches, straight from the catalog: a page for each debate.

mod banner;
mod rule;

use headroom_scenario::catalog::positions::{ANY_RULE, DEBATES, Debate, Origin, Position, Switch};
use headroom_scenario::catalog::{Kind, Setting};
use web_sys::HtmlElement;
use yew::prelude::*;

pub use self::banner::Banner;
use super::Form;
use super::settings::is_changed;
use crate::controls::{Icon, assign, code, icon_button, message};
use crate::document::Part;

type Needs = &'static [(&'static Setting, &'static str)];

/// A line for each debate. `open` gets its place among them.
pub fn index(form: &Form, open: &Callback<usize>) -> Html {
    let line = |(place, debate): (usize, &Debate)| {
        let changed = debate.switches.iter().filter(|it| is_changed(form, it.setting, &it.setting.field())).count();
        html! {
            <button class="more debate-link" onclick={open.reform(move |_| place)}>
                <span>{debate.title}</span>
                if changed > 0 { <b>{format!("{changed} changed")}</b> } else { <small>{debate.issue}</small> }
                {Icon::Right.html()}
            </button>
        }
    };
    super::part("Debates", "as switches", Html::default(), DEBATES.iter().enumerate().map(line).collect())
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    /// Its place among the debates.
    pub place: usize,
    pub go_back: Callback<MouseEvent>,
}

#[component]
pub fn DebatePage(Props { form, place, go_back }: &Props) -> Html {
    let (debate, head, open) = (&DEBATES[*place], use_node_ref(), use_state_eq(|| None));
    use_effect_with(head.clone(), |head| _ = head.cast::<HtmlElement>().map(|head| head.focus()));

    let mut groups: Vec<Needs> = Vec::new();
    for switch in debate.switches {
        groups.extend((!groups.contains(&switch.needs)).then_some(switch.needs));
    }
    let row = |switch: &Switch| match debate.switches.len() {
        1 => html! { <><h3>{switch.setting.title}</h3>{arguments(form, switch)}</> },
        _ => folded(form, switch, &open),
    };
    html! {
        <div class="forms debate" role="region" aria-label={debate.title}>
            <div ref={head} class="settings-head" tabindex="-1">
                {icon_button(Icon::Left, "Back to the forms", Some(go_back.clone()))}
                <h2>{debate.title}</h2>
                <span class="muted">{debate.issue}</span>
            </div>
            <p class="part question">{debate.question}</p>
            for needs in groups {
                <div class="part conditional">
                    {condition(form, needs)}
                    {for debate.switches.iter().filter(|switch| switch.needs == needs).map(row)}
                </div>
            }
        </div>
    }
}

/// Heads the switches that have no effect without some settings, and offers to make those.
fn condition(form: &Form, needs: Needs) -> Html {
    let name = |&(setting, value): &(&Setting, &str)| match value {
        "true" => setting.title.to_lowercase(),
        _ => format!("`{} = {value}`", setting.key),
    };
    let is_met = needs.iter().all(|&(setting, value)| current(form, setting).eq_ignore_ascii_case(value));
    // "Lazy preemption" says "preemption" too.
    let names: Vec<_> = needs.iter().map(name).collect();
    let is_implied = |name: &&String| names.iter().any(|other| other != *name && other.ends_with(*name));
    let names = names.iter().filter(|name| !is_implied(name)).cloned().collect::<Vec<_>>().join(" and ");
    let onclick = form.on(move |form, _| {
        form.edit(Part::Other, None, move |document| {
            needs.iter().try_for_each(|(setting, value)| document.set(&setting.field(), value))
        });
    });
    html! {
        if !is_met {
            <div class="condition unmet">
                <p>{message(&format!("No effect without {names}."))}</p>
                <button class="button" aria-label={format!("Turn on {}", names.replace('`', ""))} {onclick}>{"Turn on"}</button>
            </div>
        } else if !needs.is_empty() {
            <div class="condition"><p>{message(&format!("With {names}"))}</p></div>
        }
    }
}

fn current(form: &Form, setting: &Setting) -> String {
    form.value(setting, &setting.field())
}

/// The position that a value stands for.
fn position_of(switch: &Switch, value: &str) -> Option<&'static Position> {
    let find = |value: &str| switch.positions.iter().find(|position| position.value.eq_ignore_ascii_case(value));
    find(value.trim()).or_else(|| find(ANY_RULE))
}

fn position_name(value: &str) -> &str {
    match value {
        "true" => "on",
        "false" => "off",
        ANY_RULE => "a rule",
        _ => value,
    }
}

fn origin(origin: Origin) -> Html {
    html! { <span class={classes!("origin", (origin != Origin::Shipped).then_some("departs"))}>{origin.name()}</span> }
}

/// One line, which opens to the arguments.
fn folded(form: &Form, switch: &Switch, open: &UseStateHandle<Option<&'static str>>) -> Html {
    let (setting, field) = (switch.setting, switch.setting.field());
    let (is_open, is_changed) = (**open == Some(setting.key), is_changed(form, setting, &field));
    let departure = position_of(switch, &current(form, setting)).filter(|_| is_changed && !is_open);
    html! {
        <div class={classes!("debated", is_changed.then_some("changed"))}>
            <div class="setting">
                <button class="unfold" title="Show or hide who argued what" aria-expanded={is_open.to_string()}
                    onclick={assign(open, (!is_open).then_some(setting.key))}>
                    {Icon::Right.html()}<span>{setting.title}{departure.map(|position| origin(position.origin))}</span>
                </button>
                {form.control(&(setting, field.clone()), setting.title)}
            </div>
            if is_open { {arguments(form, switch)} } else { {form.remarks(|other| *other == field)} }
        </div>
    }
}

fn arguments(form: &Form, switch: &Switch) -> Html {
    let (setting, field) = (switch.setting, switch.setting.field());
    let chosen = position_of(switch, &current(form, setting)).map(|position| position.value);
    let choice = |position: &'static Position| {
        let is_chosen = chosen == Some(position.value);
        let value = if position.value == ANY_RULE { rule::EXAMPLE } else { position.value };
        let choose = form.setter(&field).reform(move |_| (value.to_owned(), None));
        html! {
            <button class="position" aria-pressed={is_chosen.to_string()} onclick={(!is_chosen).then_some(choose)}>
                <span><b>{position_name(position.value)}</b>{" "}{origin(position.origin)}</span>
                // A long list argues only for the chosen one, to leave room for what follows.
                if is_chosen || switch.positions.len() <= 3 { {" "}<span>{message(position.argument)}</span> }
            </button>
        }
    };
    html! {
        <div class="arguments" role="group" aria-label={format!("Positions on {}", setting.title)}>
            <p>{message(setting.meaning)}{" "}{code(setting.key)}</p>
            <>{for switch.positions.iter().map(choice)}</>
            if matches!(setting.kind, Kind::Rule(_)) {
                {rule::editor(form, setting)}
            } else {
                {form.remarks(|other| *other == field)}
            }
        </div>
    }
}
