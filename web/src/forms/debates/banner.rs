//! Above the picture: the switch that a scenario is about, and how its run departs from Hadoop.

use headroom_scenario::Section;
use headroom_scenario::catalog::positions::DEBATES;
use headroom_scenario::catalog::scheduler::ASYNCHRONOUS;
use headroom_scenario::catalog::{self, Scope};
use headroom_scenario::edit::{Document, List};
use headroom_scheduler::Release;
use yew::prelude::*;

use super::{current, origin, position_name, position_of};
use crate::controls::{Icon, message};
use crate::examples::Trial;
use crate::forms::Form;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
}

#[component]
pub fn Banner(Props { form }: &Props) -> Html {
    // While the text has mistakes, the picture is of an earlier one.
    let departures = use_memo(form.cluster.text.clone(), |text| match *text == form.checked.text {
        true => form.checked.values().map(departures),
        false => Document::parse(text).ok().as_ref().map(departures),
    });
    let departures = departures.as_deref().unwrap_or_default().join(", ");
    let trial = Trial::of(&form.checked.text).filter(|_| form.checked.values().is_some());
    let is_asynchronous = form.is_on(&ASYNCHRONOUS);
    html! {
        if trial.is_some() || !departures.is_empty() || is_asynchronous || form.release() != Release::default() {
            <section class="banner" aria-label="Policy of this run">
                if let Some(trial) = &trial { {switch(form, trial)} }
                if departures.is_empty() {
                    <p class="verdict">{format!("Hadoop {} as shipped", form.release().version())}</p>
                } else {
                    <p class="verdict departs" title={departures.clone()}>
                        <b>{Icon::Warning.html()}{"Not shipped Hadoop"}</b>{" "}<code>{&departures}</code>
                    </p>
                }
                if is_asynchronous {
                    <p class="muted">{"Its asynchronous scheduling is left out: this run allocates at heartbeats."}</p>
                }
                if let Some(trial) = &trial { {argument(form, trial)} }
            </section>
        }
    }
}

/// Each key of `[policy]` that is off its default, at the start or by an event.
fn departures(values: &Document) -> Vec<String> {
    let at_start = catalog::in_scope(Scope::Policy).filter_map(|it| Some((it.field(), values.get(&it.field())?)));
    let by_events = (0..values.count(List::Events)).flat_map(|event| values.changes(event));
    let changes = at_start.map(|change| (change, "")).chain(by_events.map(|change| (change, " by an event")));
    let mut named = Vec::new();
    for ((field, value), when) in changes.filter(|((field, _), _)| field.section == Section::Policy) {
        let key = format!("{} = ", field.key);
        let departs = catalog::describe(&field).is_some_and(|setting| !setting.is_default(&value));
        if departs && !named.iter().any(|name: &String| name.starts_with(&key)) {
            named.push([&key, &value, when].concat());
        }
    }
    named
}

fn switch(form: &Form, &Trial { setting, ref values }: &Trial<'_>) -> Html {
    let now = current(form, setting);
    let choice = |&value: &&str| {
        let (is_chosen, chosen) = (value.eq_ignore_ascii_case(&now), value.to_owned());
        let onclick = form.setter(&setting.field()).reform(move |_| (chosen.clone(), None));
        html! { <button aria-pressed={is_chosen.to_string()} {onclick}>{position_name(value)}</button> }
    };
    html! {
        <div class="trial">
            <b>{setting.title}</b>
            <div class="segmented" role="group" aria-label={setting.title}>{for values.iter().map(choice)}</div>
        </div>
    }
}

fn argument(form: &Form, &Trial { setting, .. }: &Trial<'_>) -> Html {
    let switch = DEBATES.iter().flat_map(|debate| debate.switches).find(|switch| switch.setting == setting);
    match switch.and_then(|switch| position_of(switch, &current(form, setting))) {
        Some(it) => html! { <p class="argument">{origin(it.origin)}{" "}{message(it.argument)}</p> },
        None => html! { <p class="argument">{message(setting.meaning)}</p> },
    }
}
