//! The Queues part of the Build tab.

use std::rc::Rc;

use headroom_scenario::catalog::{Setting, queue};
use headroom_scenario::{Field, Section};
use headroom_scheduler::QueueId;
use yew::prelude::*;

use super::amounts::Stake;
use super::fields::{Described, labelled};
use super::guarantees::guarantee_bars;
use super::listing::{Listing, PAGE, details, use_listing};
use super::outline::Outline;
use super::queue_details::{fields, opened};
use super::tree::{Tree, depth, queue_of, short_name};
use super::unit::Unit;
use super::{Form, admission, part};
use crate::controls::{Icon, code, icon_button, switch};
use crate::document::Part;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    /// Shows a queue in the picture and the inspector.
    pub select: Callback<QueueId>,
}

#[component]
pub fn Queues(Props { form, select }: &Props) -> Html {
    let listing = use_listing();
    let tree = use_memo(form.checked.clone(), |_| Tree::of(form));
    let content = html! {
        <>
            {guarantee_bars(form, &tree.children(0), true)}
            {form.remarks(|field| queue_of(field) == Some("root") && !admission::shows(field) || *field == Field::new(Section::Top, "queues"))}
            if tree.0.len() > PAGE + 1 {
                {long_tree(form, &listing, &tree, select)}
            } else {
                <div class="line queue-line headings" aria-hidden="true">
                    <span /><span>{"Maximum"}</span><span>{"User factor"}</span>
                </div>
                <ul>for index in 1..tree.0.len() { <li key={index}>{entry(form, &listing, &tree, index)}</li> }</ul>
            }
            {root_order(form, &tree)}
        </>
    };
    let add = icon_button(Icon::Plus, "Add a queue", Some(add_under(form, &listing, &tree, 0)));
    let is_plain =
        |path: &String| form.written(&queue::CAPACITY.of_queue(path)).is_none_or(|it| !it.contains(['[', 'w']));
    part("Queues", if tree.children(0).iter().all(is_plain) { "drag the guarantees" } else { "" }, add, content)
}

/// The rows are for finding a queue. The one that is open has all its settings below them.
fn long_tree(form: &Form, listing: &Listing, tree: &Rc<Tree>, select: &Callback<QueueId>) -> Html {
    let open = listing.opened().filter(|&index| index < tree.0.len());
    let on_open = form.on({
        let (listing, tree, select) = (listing.clone(), tree.clone(), select.clone());
        move |form, index: Option<usize>| {
            listing.open(index);
            let queue = index.and_then(|index| form.cluster.scheduler().find_queue(&tree.0[index]).ok());
            queue.into_iter().for_each(|queue| select.emit(queue));
        }
    });
    let settings = open.map(|index| {
        let (path, inner) = (&tree.0[index], fields(form, tree, index, &[]));
        let parent = tree.0[..index].iter().rposition(|other| depth(other) < depth(path)).unwrap_or(0);
        let content = html! {
            <>
                <p class="label-heading">{code(path)}</p>
                {other_remarks(form, path, &inner)}
                if parent > 0 {
                    <p class="label-heading">{"It and its siblings"}</p>
                    <div class="siblings">{guarantee_bars(form, &tree.children(parent), false)}</div>
                }
                {opened(form, listing, tree, index, &inner)}
            </>
        };
        details(&format!("queue {}", &path["root.".len()..]), content)
    });
    // A sum that an edit upsets is reported on the last sibling, which may be out of view.
    let is_elsewhere = |field: &Field| {
        let is_open = |path| path == "root" || open.is_some_and(|index| tree.0[index] == path);
        form.is_invalid(field) && queue_of(field).is_some_and(|path| !is_open(path))
    };
    html! { <><Outline form={form.clone()} {tree} {open} {on_open} />{form.remarks(is_elsewhere)}{settings.unwrap_or_default()}</> }
}

/// The problems of a queue that none of these fields shows.
fn other_remarks(form: &Form, path: &str, shown: &[(String, Described)]) -> Html {
    let is_shown = |field: &Field| admission::shows(field) || shown.iter().any(|(_, (_, shown))| shown == field);
    form.remarks(|field| queue_of(field) == Some(path) && !is_shown(field))
}

/// Root has no entry of its own, and without this a priority would do nothing.
fn root_order(form: &Form, tree: &Tree) -> Html {
    let (title, order) = ("Heed queue priorities", queue::CHILD_ORDER.of_queue("root"));
    let is_on = form.written(&order).is_some_and(|order| order == "priority-utilization");
    let has_priority = |path: &String| form.written(&queue::PRIORITY.of_queue(path)).is_some();
    let toggle = form.setter(&order).reform(|is_on| (if is_on { "priority-utilization" } else { "" }.into(), None));
    html! {
        if is_on || tree.0.iter().any(has_priority) {
            {labelled(title, "Sets root's `ordering-policy`, which other parents inherit.", switch(title, is_on, toggle))}
        }
    }
}

pub fn add_under(form: &Form, listing: &Listing, tree: &Tree, index: usize) -> Callback<MouseEvent> {
    let parent = tree.0[index].clone();
    let add = form.on(move |form, ()| {
        let parent = parent.clone();
        form.edit(Part::Queues, None, move |document| {
            let paths = document.queues();
            let mut names = (paths.len()..).map(|number| format!("queue{number}"));
            let name = names.find(|name| paths.iter().all(|path| short_name(path) != name));
            document.add_queue(&parent, &name.unwrap_or_default()).map(drop)
        });
    });
    listing.opening(Some(index + 1 + tree.descendants(index).count()), add)
}

fn entry(form: &Form, listing: &Listing, tree: &Tree, index: usize) -> Html {
    let (path, is_leaf, is_open) = (&tree.0[index], tree.is_leaf(index), listing.is_open(index));
    let name = path.strip_prefix("root.").unwrap_or(path);
    let of = |setting: &'static Setting| (setting, setting.of_queue(path));
    let on_its_line = [&queue::MAXIMUM_CAPACITY, &queue::USER_LIMIT_FACTOR];
    let inner = if is_open { fields(form, tree, index, &on_its_line) } else { Vec::new() };
    let (stake, maximum) = (Stake { form, path, label: "" }, of(&queue::MAXIMUM_CAPACITY));
    let label = html! {
        <>
            <span class={classes!("swatch", form.cluster.palette.queue(path).class())} />
            <span class="name" title={path.clone()}>{short_name(path)}</span>
        </>
    };
    let indent = format!("--depth: {}", (depth(path) - 1).min(4));
    html! {
        <>
            <div class="line queue-line" style={indent.clone()}>
                {listing.opener(index, None, label)}
                if stake.has_amounts_as_maximum() {
                    {stake.entry(&maximum.1, "memory", format!("Maximum of {name}"))}
                } else {
                    {form.entry(&maximum, &format!("Maximum of {name}"), Unit::Plain("%"))}
                }
                if tree.takes_apps(form, index) {
                    {form.entry(&of(&queue::USER_LIMIT_FACTOR), &format!("User factor of {name}"), Unit::Plain("×"))}
                }
            </div>
            {other_remarks(form, path, &inner)}
            if is_open { {details(&format!("queue {name}"), opened(form, listing, tree, index, &inner))} }
            if !is_leaf { <div class="nested" style={indent}>{guarantee_bars(form, &tree.children(index), false)}</div> }
        </>
    }
}
