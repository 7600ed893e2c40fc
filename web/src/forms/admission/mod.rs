//! Where apps go, who may send them there, and how many may run for how long.

mod access;
mod creation;
mod limits;
mod mappings;

use headroom_scenario::Field;
use headroom_scenario::catalog::{self, Setting, queue, scheduler, yarn};
use headroom_scheduler::settings::QueueSettings;
use yew::prelude::*;

pub use self::creation::{creates_queues, monitor_edit};
use super::fields::labelled;
use super::listing::{details, use_listing};
use super::settings::picker_at;
use super::tree::Tree;
use super::{Form, part};

struct Topic {
    name: &'static str,
    settings: &'static [&'static Setting],
    summary: fn(&Form) -> String,
    /// It is given the row that picks a queue, and that queue's path.
    rows: fn(&Form, Html, &str) -> Html,
}

#[rustfmt::skip]
static TOPICS: [Topic; 4] = [
    Topic {
        name: "Mappings",
        settings: &[
            &scheduler::MAPPINGS, &scheduler::MAPPINGS_OVERRIDE, &scheduler::MAPPINGS_FORMAT, &scheduler::JSON_MAPPINGS,
            &yarn::APP_NAME_MAPPINGS, &yarn::GROUPS,
        ],
        summary: mappings::summary,
        rows: mappings::rows,
    },
    Topic {
        name: "ACLs",
        settings: &[&yarn::ACLS_ENABLED, &queue::SUBMIT_ACL, &queue::ADMINISTER_ACL, &queue::PRIORITY_ACL],
        summary: access::summary,
        rows: access::rows,
    },
    Topic {
        name: "Limits",
        settings: &[
            &scheduler::USER_PARALLEL_APPS, &scheduler::NAMED_USER_PARALLEL_APPS, &queue::PARALLEL_APPS,
            &queue::MAXIMUM_LIFETIME, &queue::DEFAULT_LIFETIME, &queue::USER_WEIGHT,
        ],
        summary: limits::summary,
        rows: limits::rows,
    },
    Topic {
        name: "Automatic queues",
        settings: &[
            &queue::AUTO_CREATE_FLEXIBLE, &queue::MOST_FLEXIBLE_QUEUES, &queue::CREATION_DEPTH, &queue::EXPIRES,
            &queue::TEMPLATE, &queue::LEAF_TEMPLATE, &queue::PARENT_TEMPLATE, &queue::AUTO_CREATE,
            &queue::MOST_CREATED_QUEUES, &queue::MUST_FIT, &queue::LEGACY_TEMPLATE, &scheduler::QUEUE_EXPIRY,
        ],
        summary: creation::summary,
        rows: creation::rows,
    },
];

/// Whether this part has the setting, so that no other need show it or its problems.
pub fn has(setting: &Setting) -> bool {
    TOPICS.iter().any(|topic| topic.settings.contains(&setting))
}

/// Whether an app can only name one of the configured leaves.
pub fn has_fixed_queues(form: &Form) -> bool {
    form.cluster.scenario.settings.admission.mappings.is_empty()
        && queues_where(form, &|queue| queue.admission.creation.is_some()).is_empty()
}

pub fn shows(field: &Field) -> bool {
    catalog::describe(field).is_some_and(has)
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
}

#[component]
pub fn Admission(Props { form }: &Props) -> Html {
    let (listing, chosen, tree) = (use_listing(), use_state_eq(|| None), Tree::of(form));
    let entry = |index: usize| {
        let topic = &TOPICS[index];
        let is_its = |field: &Field| catalog::describe(field).is_some_and(|setting| topic.settings.contains(&setting));
        let label = html! {
            <><span class="name">{topic.name}</span><span class="summary">{(topic.summary)(form)}</span></>
        };
        // A topic opens on the first queue that has something to show.
        let is_set = |path: &String| topic.settings.iter().any(|it| form.written(&it.of_queue(path)).is_some());
        let first = listing.is_open(index).then(|| tree.0.iter().position(is_set)).flatten();
        let place = chosen.filter(|&place| place < tree.0.len()).or(first).unwrap_or(0);
        let path = tree.0.get(place).map_or("root", String::as_str);
        let is_out_of_sight = |field: &Field| {
            is_its(field) && (!listing.is_open(index) || super::tree::queue_of(field).is_some_and(|it| it != path))
        };
        let forget = chosen.setter();
        html! {
            <>
                <div class="line summary-line">{listing.opener(index, Some((move |()| forget.set(None)).into()), label)}</div>
                {form.remarks(is_out_of_sight)}
                if listing.is_open(index) {
                    {details(topic.name, (topic.rows)(form, picker(&tree, place, &chosen), path))}
                }
            </>
        }
    };
    part("Admission", "", Html::default(), listing.html("topics", &[0, 1, 2, 3], &|_| String::new(), &entry))
}

fn picker(tree: &Tree, place: usize, chosen: &UseStateHandle<Option<usize>>) -> Html {
    html! { <div class="task-group">{labelled("In queue", "", picker_at(tree, Some(place), chosen.setter(), None))}</div> }
}

/// The paths of the configured queues of which something holds.
fn queues_where(form: &Form, holds: &dyn Fn(&QueueSettings) -> bool) -> Vec<String> {
    let (mut found, mut stack) = (Vec::new(), vec![("root".to_owned(), &form.cluster.scenario.settings.root)]);
    while let Some((path, queue)) = stack.pop() {
        stack.extend(queue.children.iter().rev().map(|child| (format!("{path}.{}", child.name), child)));
        found.extend(holds(queue).then_some(path));
    }
    found
}

fn or_none(parts: Vec<String>) -> String {
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}
