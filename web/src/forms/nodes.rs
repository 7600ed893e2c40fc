use headroom_analysis::units::{grouped, memory};
use headroom_scenario::catalog::{self, Scope, own, scheduler};
use headroom_scenario::edit::List;
use headroom_scenario::{Field, Scenario, Section};
use yew::prelude::*;

use super::fields::{actions, in_section, labelled};
use super::listing::{Listing, details, use_listing};
use super::unit::Unit;
use super::{Form, part};
use crate::controls::{Icon, icon_button, switch};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
}

#[component]
pub fn Nodes(Props { form }: &Props) -> Html {
    let listing = use_listing();
    let (scenario, groups) = (&form.cluster.scenario, form.count(List::Nodes));
    let add = listing.opening(Some(groups), form.on(|form, ()| form.add(List::Nodes)));
    let rack = |index| form.value_in(&own::NODE_RACK, &Section::Nodes(index));
    let labels = scenario.partitions.iter().skip(1).map(|partition| {
        let exclusive = in_section(&own::EXCLUSIVE, &Section::Label(partition.label.clone()));
        let title = format!("Label {} is exclusive", partition.label);
        labelled(&title, own::EXCLUSIVE.meaning, form.control(&exclusive, &title))
    });
    let content = html! {
        <>
            {listing.html("groups", &Vec::from_iter(0..groups), &rack, &|index| group(form, &listing, index))}
            {for labels}
            {calculator(form)}
            {form.remarks(|field| matches!(field.section, Section::Label(_)))}
            {form.remarks(|field| *field == Field::new(Section::Top, "nodes"))}
        </>
    };
    part("Nodes", &node_summary(scenario), icon_button(Icon::Plus, "Add nodes", Some(add)), content)
}

/// As in `10, with 640 GB`.
pub fn node_summary(scenario: &Scenario) -> String {
    let total = scenario.nodes.iter().map(|node| node.size.memory).sum();
    format!("{}, with {}", grouped(scenario.nodes.len() as u64), memory(total))
}

/// Shown once it is written, since typing a custom resource turns it on.
fn calculator(form: &Form) -> Html {
    let (title, field) = ("Count every resource", scheduler::CALCULATOR.field());
    let is_on = form.written(&field).is_some_and(|class| class.trim() == scheduler::DOMINANT_CALCULATOR);
    let toggle = form.setter(&field).reform(|is_on| {
        (if is_on { scheduler::DOMINANT_CALCULATOR } else { scheduler::MEMORY_CALCULATOR }.into(), None)
    });
    html! {
        if form.written(&field).is_some() || form.is_invalid(&field) {
            {form.titled_row(title, &(&scheduler::CALCULATOR, field), switch(title, is_on, toggle))}
        }
    }
}

fn group(form: &Form, listing: &Listing, index: usize) -> Html {
    let section = Section::Nodes(index);
    let of = |setting| in_section(setting, &section);
    let name = format!("node group {}", index + 1);
    let count = form.value_in(&own::NODE_COUNT, &section).parse::<u32>().ok();
    let step =
        |to: Option<u32>| to.map(|to| form.setter(&of(&own::NODE_COUNT).1).reform(move |_| (to.to_string(), None)));
    let is_in_line = |setting| [&own::NODE_COUNT, &own::NODE_MEMORY, &own::NODE_VCORES].contains(&setting);
    let inner: Vec<_> = catalog::in_scope(Scope::Nodes).filter(|&setting| !is_in_line(setting)).map(of).collect();
    let is_inside = |field: &Field| listing.is_open(index) && inner.iter().any(|(_, inner)| inner == field);
    let remove = listing.opening(None, form.on(move |form, ()| form.remove(&Section::Nodes(index))));
    let (fewer, more) = (count.and_then(|count| count.checked_sub(1)), count.and_then(|count| count.checked_add(1)));
    let rack = form.value_in(&own::NODE_RACK, &section);
    let traits = [("", &own::NODE_RESOURCES), ("", &own::NODE_ATTRIBUTES), ("label ", &own::NODE_LABEL)];
    let traits = traits
        .iter()
        .filter_map(|(lead, setting)| Some(format!("{lead}{}", form.written(&setting.of(section.clone()))?)));
    let traits = traits.collect::<Vec<_>>().join(", ");
    html! {
        <>
            <div class="line node-group">
                {listing.opener(index, None, html!(<span class="name">{rack}</span>))}
                <div class="stepper">
                    {icon_button(Icon::Minus, format!("One fewer in {name}"), step(fewer))}
                    {form.control(&of(&own::NODE_COUNT), &format!("Nodes in {name}"))}
                    {icon_button(Icon::Plus, format!("One more in {name}"), step(more))}
                </div>
                <span class="muted" aria-hidden="true">{"×"}</span>
                {form.control(&of(&own::NODE_MEMORY), &format!("Memory in {name}"))}
                {form.entry(&of(&own::NODE_VCORES), &format!("Vcores in {name}"), Unit::Plain("vcores"))}
            </div>
            if !traits.is_empty() && !listing.is_open(index) { <p class="traits">{"with "}{traits}</p> }
            {form.remarks(|field| field.section == section && !is_inside(field))}
            if listing.is_open(index) {
                {details(&name, html! {
                    <>{for inner.iter().map(|field| form.row(field))}{actions(&[("Remove these nodes", remove)])}</>
                })}
            }
        </>
    }
}
