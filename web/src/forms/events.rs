use headroom_analysis::units::count;
use headroom_scenario::catalog::{self, Kind, Scope, Setting, Support, own, queue};
use headroom_scenario::edit::{List, NewEvent, added_nodes_field};
use headroom_scenario::{Field, Section};
use headroom_scheduler::Millis;
use yew::prelude::*;

use super::additions::{NewQueue, added_nodes};
use super::apps::{as_clock, strays};
use super::fields::{Described, actions, control_for, in_section, labelled};
use super::listing::{Listing, details, use_listing};
use super::settings::queue_picker;
use super::tree::{Tree, queue_of, short_name};
use super::{Form, part};
use crate::controls::{Icon, Select, assign, icon_button};
use crate::document::{Gesture, Part};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub now: Callback<(), Millis>,
}

/// How far the adding of an event has come.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Choosing,
    NamingQueue,
}

#[component]
pub fn Events(Props { form, now }: &Props) -> Html {
    let listing = use_listing();
    let step = use_state_eq(|| None::<Step>);
    let count = form.count(List::Events);
    let add = |part: Part, event: NewEvent| {
        let (now, step) = (now.clone(), step.setter());
        let add = form.on(move |form, ()| {
            let (at, event) = (now.emit(()), event.clone());
            step.set(None);
            form.edit(part, None, move |document| {
                document.add_event(at, &event);
                Ok(())
            });
        });
        listing.opening(Some(count), add)
    };
    let first_app = form.written(&own::APP_NAME.of(Section::App(0)));
    let kinds = [
        first_app.map(|app| ("Kill an app", add(Part::Apps, NewEvent::KillApp(app)))),
        Some(("Add a node", add(Part::Nodes, NewEvent::AddNode))),
        Some(("Remove a node", add(Part::Other, NewEvent::RemoveNode("n1".into())))),
        Some(("Change settings", add(Part::Other, NewEvent::Refresh))),
        Some(("Add a queue", assign(&step, Some(Step::NamingQueue)))),
    ];
    let on_added = listing.opening(Some(count), assign(&step, None));
    let indices = Vec::from_iter(0..count);
    let content = html! {
        <>
            if *step == Some(Step::Choosing) { {actions(&kinds.into_iter().flatten().collect::<Vec<_>>())} }
            if *step == Some(Step::NamingQueue) { <NewQueue form={form.clone()} {now} {on_added} /> }
            {listing.html("events", &indices, &|index| summary(form, index), &|index| entry(form, &listing, index))}
            {form.remarks(|field| *field == Field::new(Section::Top, "events"))}
        </>
    };
    let (icon, name) = if step.is_some() { (Icon::Close, "Add no event") } else { (Icon::Plus, "Add an event") };
    let note = if count == 0 { "none".to_owned() } else { count.to_string() };
    part(
        "Events",
        &note,
        icon_button(icon, name, Some(assign(&step, step.is_none().then_some(Step::Choosing)))),
        content,
    )
}

fn changes(form: &Form, index: usize) -> Vec<(Field, String)> {
    form.checked.values().map(|values| values.changes(index)).unwrap_or_default()
}

fn adds_nodes(form: &Form, index: usize) -> bool {
    form.checked.values().is_some_and(|values| values.adds_nodes(index))
}

/// The last child that a refresh lists for some parent, if the run does not start with it.
fn added_queue<'a>(form: &Form, changes: &'a [(Field, String)]) -> Option<&'a str> {
    let (field, children) = changes.iter().find(|(field, _)| catalog::describe(field) == Some(&queue::CHILDREN))?;
    let name = children.rsplit(',').next()?.trim();
    (!Tree::of(form).0.contains(&format!("{}.{name}", queue_of(field)?))).then_some(name)
}

fn title(field: &Field) -> String {
    match catalog::resolve(&field.key) {
        Some(catalog::Resolved { setting, queue: Some(path), key, .. }) => {
            let label = key.split('.').nth(1).filter(|_| setting.key.contains('*')).unwrap_or_default();
            format!("{}: {}", short_name(path), setting.title.replace("the label", label).replace("the user", label))
        }
        Some(resolved) => resolved.setting.title.to_owned(),
        None => catalog::describe(field).map_or_else(|| field.key.clone(), |setting| setting.title.to_owned()),
    }
}

fn summary(form: &Form, index: usize) -> String {
    let written = |setting: &Setting| form.written(&setting.of(Section::Event(index)));
    match (written(&own::KILL_APP), written(&own::REMOVE_NODE)) {
        (Some(app), _) => format!("Kill {app}"),
        (_, Some(node)) => format!("Remove {node}"),
        _ if adds_nodes(form, index) => {
            let number = form.value(&own::NODE_COUNT, &added_nodes_field(index, &own::NODE_COUNT));
            format!("Add {}", number.parse().map_or("nodes".into(), |number| count(number, "node")))
        }
        _ if written(&own::SET).is_none() => "No action".to_owned(),
        _ if changes(form, index).is_empty() => "Change nothing".to_owned(),
        _ => {
            let changes = changes(form, index);
            let titles = || changes.iter().map(|(field, _)| title(field)).collect::<Vec<_>>().join(", ");
            added_queue(form, &changes)
                .map_or_else(|| format!("Set {}", titles()), |name| format!("Add the queue {name}"))
        }
    }
}

fn entry(form: &Form, listing: &Listing, index: usize) -> Html {
    let section = Section::Event(index);
    let line = html! {
        <>
            <span class="summary">{summary(form, index)}</span>
            <span class="when">{as_clock(form.value_in(&own::EVENT_AT, &section))}</span>
        </>
    };
    html! {
        <>
            <div class="line summary-line">{listing.opener(index, None, line)}</div>
            if listing.is_open(index) {
                {details(&format!("event {}", index + 1), opened(form, listing, index))}
            } else {
                {form.remarks(|field| field.section == section)}
            }
        </>
    }
}

fn opened(form: &Form, listing: &Listing, index: usize) -> Html {
    let section = Section::Event(index);
    let fields = [&own::EVENT_AT, &own::KILL_APP, &own::REMOVE_NODE].map(|setting| in_section(setting, &section));
    let [at, kill, remove_node] = &fields;
    let nodes = if adds_nodes(form, index) { added_nodes(index) } else { Vec::new() };
    let apps = (0..form.count(List::Apps)).map(|app| form.value_in(&own::APP_NAME, &Section::App(app)));
    let remove = listing.opening(None, form.on(move |form, ()| form.remove(&Section::Event(index))));
    html! {
        <>
            {form.row(at)}
            if form.written(&kill.1).is_some() {
                {form.choice_row(kill, apps.collect())}
            } else if form.written(&remove_node.1).is_some() {
                {form.row(remove_node)}
            } else if form.written(&own::SET.of(section.clone())).is_some() {
                <Changes form={form.clone()} {index} />
            }
            {for nodes.iter().map(|field| form.row(field))}
            {strays(form, &section, &[&fields[..], &nodes].concat())}
            {actions(&[("Remove the event", remove)])}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ChangesProps {
    form: Form,
    index: usize,
}

/// What a `set` event changes, and a way to change more.
#[component]
fn Changes(ChangesProps { form, index }: &ChangesProps) -> Html {
    let (index, queue) = (*index, use_state_eq(|| None::<usize>));
    let change = form.on(move |form, (field, text, gesture): (Field, String, Option<Gesture>)| {
        form.edit(Part::Other, gesture, move |document| document.set_change(index, &field, &text));
    });
    let is_empty = changes(form, index).is_empty();
    let rows = changes(form, index).into_iter().map(|(field, value)| {
        let (title, setting) = (title(&field), catalog::describe(&field).unwrap_or(&own::SET));
        let on_edit = change.reform(move |(text, gesture)| (field.clone(), text, gesture));
        let remove =
            icon_button(Icon::Close, format!("Leave {title} unchanged"), Some(on_edit.reform(|_| Default::default())));
        labelled(&title, setting.meaning, html!(<>{control_for(setting, &title, value, false, on_edit)}{remove}</>))
    });

    let tree = Tree::with_additions(form);
    let offered: Vec<(String, Described)> = match queue.filter(|&queue| queue < tree.0.len()) {
        Some(queue) => tree.fields(form, queue),
        None => [Scope::Preemption, Scope::Scheduler, Scope::Hadoop, Scope::Policy]
            .into_iter()
            .flat_map(catalog::in_scope)
            .filter(|setting| setting.support == Support::Modelled && !setting.is_read_at_start())
            .map(|setting| (setting.title.to_owned(), (setting, setting.field())))
            .collect(),
    };
    let options = offered.iter().map(|(title, (_, field))| (field.key.clone(), title.clone()));
    let options: Vec<_> = [(String::new(), "Choose…".to_owned())].into_iter().chain(options).collect();
    let on_choose = form.on({
        let change = change.clone();
        move |form, key: String| {
            if let Some((_, (setting, field))) = offered.iter().find(|(_, (_, field))| field.key == key) {
                let now = Some(form.value(setting, field)).filter(|value| !value.is_empty());
                change.emit((field.clone(), now.unwrap_or_else(|| some_value(setting).to_owned()), None));
            }
        }
    });
    let picker = html!(<Select name="Setting to change" value={String::new()} {options} {on_choose} />);
    html! {
        <>
            {for rows}
            <div class="task-group">
                {labelled(if is_empty { "Change, in" } else { "Also change, in" }, "", queue_picker(&tree, &queue, Some("the cluster")))}
                {labelled("the setting", "", picker)}
            </div>
        </>
    }
}

/// A first value for a setting that has none, since an empty one would remove it again.
fn some_value(setting: &Setting) -> &'static str {
    match setting.kind {
        Kind::Flag => "true",
        Kind::Choice(choices) | Kind::Word(choices) | Kind::Rule(choices) => {
            choices.last().copied().unwrap_or_default()
        }
        Kind::List | Kind::Text => "*",
        _ => "1",
    }
}
