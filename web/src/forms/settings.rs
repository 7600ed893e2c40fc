//! Every setting, straight from the catalog.

use headroom_scenario::Field;
use headroom_scenario::catalog::{self, Scope, Setting, Support, own};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Form;
use super::fields::{Described, labelled};
use super::listing::{matches, search_box};
use super::tree::Tree;
use crate::controls::{Icon, Select, code, icon_button, message};

const GROUPS: [(Scope, &str); 5] = [
    (Scope::Top, "The run"),
    (Scope::Preemption, "Preemption"),
    (Scope::Scheduler, "Scheduler"),
    (Scope::Hadoop, "YARN"),
    (Scope::Policy, "Not in Hadoop"),
];

/// The modelled settings that a scenario has once.
pub fn global() -> impl Iterator<Item = &'static Setting> {
    let settings = GROUPS.into_iter().flat_map(|(scope, _)| catalog::in_scope(scope));
    settings.filter(|&setting| {
        setting.support == Support::Modelled && setting != &own::VERSION && !setting.key.contains('*')
    })
}

pub fn is_changed(form: &Form, setting: &Setting, field: &Field) -> bool {
    let differs = |value: String| match form.default_of(setting) {
        Some(default) if setting.default != Some(default) => value.trim() != default,
        _ => !setting.is_default(&value),
    };
    form.written(field).is_some_and(differs)
}

/// Chooses a queue by its place in the tree, or, if that has a name, none.
pub fn queue_picker(tree: &Tree, chosen: &UseStateHandle<Option<usize>>, none: Option<&str>) -> Html {
    picker_at(tree, **chosen, chosen.setter(), none)
}

pub fn picker_at(
    tree: &Tree,
    chosen: Option<usize>,
    setter: UseStateSetter<Option<usize>>,
    none: Option<&str>,
) -> Html {
    let queues = tree.0.iter().enumerate().map(|(index, path)| (index.to_string(), path.clone()));
    let options: Vec<_> = none.map(|name| (String::new(), name.to_owned())).into_iter().chain(queues).collect();
    let value = chosen.filter(|&index| index < tree.0.len()).map(|index| index.to_string());
    let value = value.or_else(|| Some(options.first()?.0.clone())).unwrap_or_default();
    html! { <Select name="Queue" {value} {options} on_choose={move |index: String| setter.set(index.parse().ok())} /> }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub go_back: Callback<MouseEvent>,
}

#[component]
pub fn AllSettings(Props { form, go_back }: &Props) -> Html {
    let (query, head, tree) = (use_state_eq(String::new), use_node_ref(), Tree::of(form));
    let queue = use_state_eq(|| (0..tree.0.len()).find(|&index| tree.is_leaf(index)));
    // The button that led here is gone, and the keyboard should not start again from the top of the page.
    use_effect_with(head.clone(), |head| _ = head.cast::<HtmlElement>().map(|head| head.focus()));

    let is_found = |setting: &Setting, key: &str| matches(&query, &[setting.title, key, setting.meaning].join(" "));
    let group =
        |name: &str, lead: Html, fields: Vec<(String, Described)>| {
            let found = fields.iter().filter(|(_, (setting, field))| is_found(setting, &field.key));
            let rows: Vec<_> = found.map(|(title, described)| explained(form, title, described)).collect();
            (!rows.is_empty()).then(|| html! {
            <section key={name} class="part" aria-label={name.to_owned()}><h2>{name}</h2>{lead}{for rows}</section>
        })
        };
    let titled = |setting: &'static Setting| (setting.title.to_owned(), (setting, setting.field()));
    let mut groups = Vec::from(GROUPS.map(|(scope, name)| {
        group(name, Html::default(), global().filter(|setting| setting.scope == scope).map(titled).collect())
    }));
    let fields = tree.fields(form, queue.filter(|&index| index < tree.0.len()).unwrap_or(0));
    groups.push(group("One queue", labelled("Queue", "", queue_picker(&tree, &queue, None)), fields));

    let unmodelled = catalog::all().filter(|setting| setting.support == Support::Unmodelled);
    let unmodelled: Vec<_> = unmodelled.filter(|setting| is_found(setting, &setting.property())).collect();
    let is_empty = groups.iter().all(Option::is_none) && unmodelled.is_empty();
    html! {
        <div class="forms all-settings">
            <div ref={head} class="settings-head" tabindex="-1">
                {icon_button(Icon::Left, "Back to the forms", Some(go_back.clone()))}
                {search_box("Search all settings", &query)}
            </div>
            <>{for groups.into_iter().flatten()}</>
            if !unmodelled.is_empty() {
                <section class="part" aria-label="Not modelled">
                    <h2>{"Not modelled"}</h2>
                    <p class="muted">{"These change a real cluster's decisions. A run leaves them out."}</p>
                    for setting in unmodelled {
                        <div class="explained">
                            {labelled(setting.title, "", Html::default())}
                            {explanation(setting, setting.key)}
                        </div>
                    }
                </section>
            }
            if is_empty { <p class="part muted">{"No setting has those words."}</p> }
        </div>
    }
}

fn explained(form: &Form, title: &str, described: &Described) -> Html {
    let (setting, field) = described;
    let is_changed = is_changed(form, setting, field);
    let reset = form.setter(field).reform(|_| Default::default());
    html! {
        <div key={field.key.clone()} class={classes!("explained", is_changed.then_some("changed"))}>
            {form.titled_row(title, described, form.control(described, title))}
            {explanation(setting, &field.key)}
            if is_changed {
                <button class="reset" aria-label={format!("Reset {title}")} onclick={reset}>{"Reset"}</button>
            }
        </div>
    }
}

fn explanation(setting: &Setting, key: &str) -> Html {
    html! { <><p>{message(setting.meaning)}</p>{code(key)}</> }
}
