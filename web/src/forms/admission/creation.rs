//! Which parents create queues, from what templates, and the monitors that tend those queues.

use headroom_scenario::catalog::{self, Scope, Setting, Support, preemption, queue, scheduler, yarn};
use headroom_scenario::{DELETION_POLICY, Field, MANAGEMENT_POLICY};
use yew::prelude::*;

use super::{or_none, queues_where};
use crate::controls::{Select, switch};
use crate::document::Part;
use crate::forms::Form;
use crate::forms::fields::{control_for, labelled};
use crate::forms::tree::short_name;

/// A template always shows these, and its other settings on request.
static USUAL: [&Setting; 3] = [&queue::CAPACITY, &queue::MAXIMUM_CAPACITY, &queue::USER_LIMIT_FACTOR];

fn is_on(form: &Form, switch: &Setting, path: &str) -> bool {
    form.written(&switch.of_queue(path)).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
}

/// Such a queue is a parent, even without children.
pub fn creates_queues(form: &Form, path: &str) -> bool {
    is_on(form, &queue::AUTO_CREATE, path) || is_on(form, &queue::AUTO_CREATE_FLEXIBLE, path)
}

pub fn summary(form: &Form) -> String {
    let parents = queues_where(form, &|queue| queue.admission.creation.is_some());
    or_none(parents.iter().map(|path| format!("in {}", short_name(path))).collect())
}

pub fn rows(form: &Form, picker: Html, path: &str) -> Html {
    let of_queue = |setting: &'static Setting| form.row(&(setting, setting.of_queue(path)));
    let (is_legacy, is_flexible) =
        (is_on(form, &queue::AUTO_CREATE, path), is_on(form, &queue::AUTO_CREATE_FLEXIBLE, path));
    let switches = [&queue::AUTO_CREATE, &queue::AUTO_CREATE_FLEXIBLE].map(|switch| switch.of_queue(path));
    let remarks = form.remarks(|field| switches.contains(field));
    let on_choose = form.on(move |form, kind: String| {
        let switches = switches.clone();
        form.edit(Part::Queues, None, move |document| {
            let values = ["legacy", "flexible"].map(|name| if kind == name { "true" } else { "" });
            switches.iter().zip(values).try_for_each(|(switch, value)| document.set(switch, value))
        });
    });
    let value = if is_legacy {
        "legacy"
    } else if is_flexible {
        "flexible"
    } else {
        "no"
    };
    let options: Vec<_> = ["no", "flexible", "legacy"].map(|kind| (kind.to_owned(), kind.to_owned())).into();
    let meaning = format!("Flexible: {} Legacy: {}", queue::AUTO_CREATE_FLEXIBLE.meaning, queue::AUTO_CREATE.meaning);
    html! {
        <>
            {picker}
            {labelled("Creates queues", &meaning, html!(<Select name="Creates queues" {value} {options} {on_choose} />))}
            {remarks}
            if is_legacy {
                {for [&queue::MOST_CREATED_QUEUES, &queue::MUST_FIT].map(of_queue)}
                {monitor(form, "Move guarantees to busy leaves", MANAGEMENT_POLICY)}
                {template(form, &queue::LEGACY_TEMPLATE, path, true)}
            } else if is_flexible {
                {for [&queue::MOST_FLEXIBLE_QUEUES, &queue::CREATION_DEPTH].map(of_queue)}
                {monitor(form, "Remove idle queues", DELETION_POLICY)}
                if form.cluster.scenario.settings.admission.removes_queues { {form.global_row(&scheduler::QUEUE_EXPIRY)} }
                {template(form, &queue::TEMPLATE, path, true)}
                {template(form, &queue::LEAF_TEMPLATE, path, false)}
                {template(form, &queue::PARENT_TEMPLATE, path, false)}
            }
        </>
    }
}

/// The values that start or stop one policy. One switch runs them all, so the list must keep the others as they are.
pub fn monitor_edit(form: &Form, policy: &str, is_wanted: bool) -> [(Field, String); 2] {
    let wanted = policies(form).into_iter().filter(|&(name, runs)| if name == policy { is_wanted } else { runs });
    let list = wanted.map(|(name, _)| name).collect::<Vec<_>>().join(",");
    let switch = (preemption::ENABLED.field(), (!list.is_empty()).to_string());
    let list = if yarn::MONITOR_POLICIES.default == Some(&list) { String::new() } else { list };
    [switch, (yarn::MONITOR_POLICIES.field(), list)]
}

fn policies(form: &Form) -> [(&'static str, bool); 3] {
    let settings = &form.cluster.scenario.settings;
    [
        (yarn::MONITOR_POLICIES.default.unwrap_or_default(), settings.preemption.enabled),
        (MANAGEMENT_POLICY, settings.admission.management_interval.is_some()),
        (DELETION_POLICY, settings.admission.removes_queues),
    ]
}

fn monitor(form: &Form, title: &'static str, policy: &'static str) -> Html {
    let toggle = form.on(move |form, is_wanted: bool| {
        let values = monitor_edit(form, policy, is_wanted);
        form.edit(Part::Other, None, move |document| {
            values.iter().try_for_each(|(field, value)| document.set(field, value))
        });
    });
    let control = switch(title, policies(form).contains(&(policy, true)), toggle);
    labelled(title, &format!("Lists `{policy}` among the monitor's policies."), control)
}

fn template(form: &Form, template: &'static Setting, path: &str, is_main: bool) -> Html {
    let own_scope = if template == &queue::PARENT_TEMPLATE { Scope::Parent } else { Scope::Leaf };
    let is_offered = |setting: &&'static Setting| {
        let is_about_creation = setting.key.starts_with("auto-") && *setting != &queue::EXPIRES;
        setting.support == Support::Modelled
            && !setting.key.contains('*')
            && !is_about_creation
            && *setting != &queue::CHILDREN
    };
    let field = |setting: &Setting| template.of_label(path, setting.key);
    let is_shown =
        |setting: &&'static Setting| is_main && USUAL.contains(setting) || form.written(&field(setting)).is_some();
    let settings = catalog::in_scope(Scope::Queue).chain(catalog::in_scope(own_scope)).filter(is_offered);
    let row = |setting: &'static Setting| {
        let is_weight = setting == &queue::CAPACITY && template != &queue::LEGACY_TEMPLATE;
        let (title, field): (_, Field) = (if is_weight { "Weight, as in 2w" } else { setting.title }, field(setting));
        let (name, value) =
            (format!("{title} in the {}", template.title.to_lowercase()), form.written(&field).unwrap_or_default());
        let control = control_for(setting, &name, value, form.is_invalid(&field), form.setter(&field));
        form.titled_row(title, &(setting, field), control)
    };
    let (shown, rest): (Vec<_>, Vec<_>) = settings.partition(is_shown);
    html! {
        <div class="task-group" title={template.meaning.replace('`', "")}>
            <h3>{template.title}</h3>
            {for shown.into_iter().map(row)}
            <details><summary>{"More settings"}</summary>{for rest.into_iter().map(row)}</details>
        </div>
    }
}
