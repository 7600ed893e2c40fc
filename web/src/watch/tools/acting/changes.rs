//! Choosing the settings that one refresh changes. Shares must add up, so it takes several.

use headroom_scenario::catalog::{self, Kind, Scope, Setting, Support};
use headroom_scenario::{Action, Field, Section};
use headroom_scheduler::Millis;
use yew::prelude::*;

use crate::controls::{Icon, Select, icon_button, message};
use crate::forms::{Form, Tree, control_for, labelled};

const CLUSTER: &str = "the cluster";
const POLICY: &str = "policy (not in Hadoop)";

#[derive(Clone, PartialEq)]
pub struct Change {
    pub setting: &'static Setting,
    title: String,
    field: Field,
    value: String,
}

impl Change {
    pub fn as_override(&self) -> String {
        let table = if self.field.section == Section::Policy { "policy" } else { "hadoop" };
        format!("{table}.\"{}\"={}", self.field.key, self.value)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub form: Form,
    pub at: Millis,
    pub changes: Vec<Change>,
    pub on_change: Callback<Vec<Change>>,
}

#[component]
pub fn Changes(Props { form, at, changes, on_change }: &Props) -> Html {
    let (place, tree) = (use_state_eq(|| CLUSTER.to_owned()), Tree::with_additions(form));
    let change = |title: String, setting, field| Change { setting, title, field, value: String::new() };
    let offered: Vec<Change> = match tree.0.iter().position(|path| *path == *place) {
        Some(queue) => {
            let fields = tree.fields(form, queue).into_iter();
            fields.map(|(title, (setting, field))| change(title, setting, field)).collect()
        }
        None => {
            let scopes: &[Scope] =
                if *place == POLICY { &[Scope::Policy] } else { &[Scope::Preemption, Scope::Scheduler, Scope::Hadoop] };
            let settings =
                scopes.iter().copied().flat_map(catalog::in_scope).filter(|it| it.support == Support::Modelled);
            settings.map(|setting| change(setting.title.into(), setting, setting.field())).collect()
        }
    };
    let fresh = offered.iter().filter(|offer| changes.iter().all(|change| change.field != offer.field));
    let options = [(String::new(), "Choose…".to_owned())].into_iter();
    let options: Vec<_> = options.chain(fresh.map(|offer| (offer.field.key.clone(), offer.title.clone()))).collect();
    let on_choose = on_change.reform({
        let (form, at, changes) = (form.clone(), *at, changes.clone());
        move |key: String| {
            let chosen = offered.iter().find(|offer| offer.field.key == key).map(|offer| begun(offer, &form, at));
            changes.iter().cloned().chain(chosen).collect()
        }
    });
    let places = [CLUSTER, POLICY].map(String::from).into_iter().chain(tree.0.iter().cloned());
    let places: Vec<_> = places.map(|place| (place.clone(), place)).collect();
    let (chosen_place, choose_place) = ((*place).clone(), move |path| place.set(path));

    let row = |(index, Change { setting, title, value, field }): (usize, &Change)| {
        let replace = on_change.reform({
            let changes = changes.clone();
            move |value: Option<String>| {
                let mut changes = changes.clone();
                match value {
                    Some(value) => changes[index].value = value,
                    None => drop(changes.remove(index)),
                }
                changes
            }
        });
        let control = control_for(setting, title, value.clone(), false, replace.reform(|(text, _)| Some(text)));
        let remove = icon_button(Icon::Close, format!("Leave {title} unchanged"), Some(replace.reform(|_| None)));
        html! {
            <div key={field.key.clone()} class="change">
                {labelled(title, "", html!(<>{control}{remove}</>))}
                <p class="muted">{message(setting.meaning)}</p>
                if setting.is_read_at_start() {
                    <p class="remarks warning">{"Hadoop reads this only at start-up, so the run starts again from 0."}</p>
                }
            </div>
        }
    };
    html! {
        <>
            {labelled("In", "", html!(<Select name="Where" value={chosen_place} options={places} on_choose={choose_place} />))}
            {labelled("Change", "", html!(<Select name="Setting" value={String::new()} {options} {on_choose} />))}
            <div>{for changes.iter().enumerate().map(row)}</div>
        </>
    }
}

/// Starts from the value in force or, for a switch, from its opposite.
fn begun(offer: &Change, form: &Form, at: Millis) -> Change {
    let events = form.cluster.scenario.events.iter().enumerate();
    let refreshes = events.filter(|(_, event)| event.at <= at && matches!(event.action, Action::Refresh(Ok(_))));
    let set_by = |index| form.checked.values()?.changes(index).into_iter().find(|(field, _)| *field == offer.field);
    let latest = refreshes.filter_map(|(index, event)| Some((event.at, set_by(index)?.1))).max_by_key(|&(at, _)| at);
    let value = latest.map_or_else(|| form.value(offer.setting, &offer.field), |(_, value)| value);
    let value =
        if offer.setting.kind == Kind::Flag { (!value.eq_ignore_ascii_case("true")).to_string() } else { value };
    let queue = catalog::resolve(&offer.field.key).and_then(|resolved| resolved.queue?.rsplit('.').next());
    let title = queue.map_or_else(|| offer.title.clone(), |queue| format!("{queue}: {}", offer.title));
    Change { value, title, ..offer.clone() }
}
