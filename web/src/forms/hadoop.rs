//! Which Hadoop runs, and how it places containers on nodes.

use headroom_scenario::Field;
use headroom_scenario::catalog::{Setting, own, scheduler};
use headroom_scheduler::Release;
use yew::prelude::*;

use super::fields::Described;
use super::{Form, part};
use crate::controls::{Select, switch};
use crate::document::Part;

/// The settings that have a row here.
pub fn shown() -> [&'static Setting; 6] {
    use scheduler::{MULTI_NODE, SKIP_RESERVED_NODES, SORTING_POLICIES, SORTING_POLICY};
    [&own::RELEASE, &own::VENDOR, &MULTI_NODE, &SORTING_POLICIES, &SORTING_POLICY, &SKIP_RESERVED_NODES]
}

/// Whether a field's problems are told here.
pub fn is_here(form: &Form, field: &Field) -> bool {
    let multi_node = multi_node_rows(form);
    shown()[..3].iter().any(|setting| setting.field() == *field) || multi_node.iter().any(|(_, own)| own == field)
}

pub fn hadoop(form: &Form) -> Html {
    let releases = Release::ALL.map(|release| (release.name().to_owned(), release.version().to_owned()));
    let capitalized = |name: &str| name[..1].to_uppercase() + &name[1..];
    let vendors = own::VENDOR.choices().iter().map(|&name| (name.to_owned(), capitalized(name)));
    let dependent = multi_node_rows(form);
    let content = html! {
        <>
            {menu(form, &own::RELEASE, releases.into())}
            {menu(form, &own::VENDOR, vendors.collect())}
            {multi_node(form)}
            if !dependent.is_empty() { <div class="dependent">{for dependent.iter().map(|it| form.row(it))}</div> }
        </>
    };
    part("Hadoop", "", Html::default(), content)
}

fn menu(form: &Form, setting: &'static Setting, options: Vec<(String, String)>) -> Html {
    let field = setting.field();
    let (value, on_choose) = (form.value(setting, &field).to_lowercase(), form.setter(&field).reform(|it| (it, None)));
    let select =
        html!(<Select name={setting.title} {value} {options} is_invalid={form.is_invalid(&field)} {on_choose} />);
    form.row_around(&(setting, field), select)
}

/// Turning it on brings a sorting policy, since it is of no use without one.
fn multi_node(form: &Form) -> Html {
    let setting = &scheduler::MULTI_NODE;
    let on_switch = form.on(|form, is_on: bool| {
        form.edit(Part::Other, None, move |document| {
            document.set(&scheduler::MULTI_NODE.field(), &is_on.to_string())?;
            let lacks_policy = is_on && document.get(&scheduler::SORTING_POLICIES.field()).is_none();
            let mut policy = scheduler::stock_sorting_policy().into_iter().filter(|_| lacks_policy);
            policy.try_for_each(|(field, value)| document.set(&field, value))
        });
    });
    form.row_around(&(setting, setting.field()), switch(setting.title, form.is_on(&scheduler::MULTI_NODE), on_switch))
}

/// The last of the policies sets the pace.
fn multi_node_rows(form: &Form) -> Vec<Described> {
    let names = form.written(&scheduler::SORTING_POLICIES.field()).unwrap_or_default();
    let last = names.rsplit(',').map(str::trim).find(|name| !name.is_empty());
    let interval = last.map(|name| (&scheduler::SORTING_INTERVAL, scheduler::SORTING_INTERVAL.of_policy(name)));
    let skips = &scheduler::SKIP_RESERVED_NODES;
    let skips = (form.release() >= skips.since()).then(|| (skips, skips.field()));
    interval.into_iter().chain(skips).filter(|_| form.is_on(&scheduler::MULTI_NODE)).collect()
}
