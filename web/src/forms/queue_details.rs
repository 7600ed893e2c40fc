//! The settings of the one queue that is open.

use headroom_analysis::units::memory;
use headroom_scenario::catalog::{Kind, Setting, queue, scheduler};
use headroom_scenario::edit::{capacity_field, maximum_field};
use headroom_scenario::sort_by_rank;
use headroom_scheduler::Release;
use yew::prelude::*;

use super::amounts::Stake;
use super::fields::{Described, MoreSettings, actions, labelled, name_entry};
use super::listing::Listing;
use super::queues::add_under;
use super::tree::{Tree, short_name};
use super::{Form, admission};
use crate::controls::switch;
use crate::document::Part;

/// The others are under "More settings" until they are written.
static COMMON: &[&Setting] = &[
    &queue::CAPACITY,
    &queue::MAXIMUM_CAPACITY,
    &queue::USER_LIMIT_FACTOR,
    &queue::MINIMUM_USER_LIMIT,
    &queue::APP_ORDER,
    &queue::SIZE_BASED_WEIGHT,
    &queue::CHILD_ORDER,
    &queue::MAXIMUM_AM_SHARE,
    &queue::STATE,
    &queue::PRIORITY,
    &queue::DISABLE_PREEMPTION,
    &queue::LABELS,
    &queue::DEFAULT_LABEL,
    &queue::LABEL_CAPACITY,
    &queue::LABEL_MAXIMUM,
];

/// The fields that an open queue shows, in order. `on_its_line` are shown elsewhere.
pub fn fields(form: &Form, tree: &Tree, index: usize, on_its_line: &[&Setting]) -> Vec<(String, Described)> {
    let (path, mut fields) = (&tree.0[index], tree.fields(form, index));
    let is_fair = form.value(&queue::APP_ORDER, &queue::APP_ORDER.of_queue(path)) == "fair";
    let has_whole_maximum = Stake { form, path, label: "" }.has_amounts_as_maximum();
    fields.retain(|(_, (setting, field))| match *setting {
        it if it == &queue::SIZE_BASED_WEIGHT => is_fair || form.written(field).is_some(),
        // Its line has room for memory alone.
        it if it == &queue::MAXIMUM_CAPACITY && has_whole_maximum => true,
        it => it != &queue::CHILDREN && !admission::has(it) && !on_its_line.contains(&it),
    });
    sort_by_rank(&mut fields, |(_, (setting, _))| {
        (0, COMMON.iter().position(|it| it == setting).unwrap_or(usize::MAX))
    });
    fields
}

pub fn opened(form: &Form, listing: &Listing, tree: &Tree, index: usize, fields: &[(String, Described)]) -> Html {
    let path = &tree.0[index];
    let rename = form.on({
        let path = path.clone();
        move |form, name: String| {
            let path = path.clone();
            form.edit(Part::Queues, None, move |document| document.rename_queue(&path, &name).map(drop));
        }
    });
    let remove = form.on({
        let path = path.clone();
        move |form, ()| {
            let path = path.clone();
            form.edit(Part::Queues, None, move |document| document.remove_queue(&path));
        }
    });
    let name = name_entry(short_name(path).into(), false, rename);
    let (add, remove) = (add_under(form, listing, tree, index), listing.opening(None, remove));
    let rows = |are_rare: bool| {
        let is_rare = |(setting, _): &Described| !COMMON.contains(setting);
        fields.iter().filter(move |(_, it)| is_rare(it) == are_rare).map(|(title, it)| row(form, path, title, it))
    };
    let has_rare =
        fields.iter().any(|(_, (setting, field))| !COMMON.contains(setting) && form.written(field).is_some());
    html! {
        <>
            {labelled("Name", "Apps and events that name it follow.", name)}
            {kinds(form, tree, index)}
            {for rows(false)}
            {outcome(Stake { form, path, label: "" })}
            <MoreSettings key={path.clone()} starts_open={has_rare}>
                if form.cluster.scenario.settings.release > Release::V3_3 { {mixing(form)} }
                {for rows(true)}
            </MoreSettings>
            {actions(&[("Add a child", add), ("Remove", remove)])}
        </>
    }
}

fn row(form: &Form, path: &str, title: &str, described: &Described) -> Html {
    let (setting, field) = described;
    let stakes = form.cluster.scenario.partitions.iter().map(|partition| Stake { form, path, label: &partition.label });
    for stake in stakes.filter(|_| setting.kind == Kind::Capacity) {
        if *field == capacity_field(path, stake.label) && stake.has_amounts() {
            return stake.rows(field, "Guaranteed");
        } else if *field == maximum_field(path, stake.label) && stake.has_amounts_as_maximum() {
            return stake.rows(field, "Maximum");
        }
    }
    form.titled_row(title, described, form.control(described, title))
}

/// The switches between percentages, weights and amounts.
fn kinds(form: &Form, tree: &Tree, index: usize) -> Html {
    let (path, cluster) = (&tree.0[index], form.cluster.clone());
    let parent = path.rsplit_once('.').map_or("root", |(parent, _)| parent).to_owned();
    let has_amounts = Stake { form, path, label: "" }.has_amounts();
    let reach = match cluster.scenario.settings.queue_mode.is_legacy {
        true => "For all queues: memory and vcores, which stay as they are when nodes come.",
        false => "For it and its siblings: memory and vcores, which stay as they are when nodes come.",
    };
    let switch_amounts = form.on({
        let parent = parent.clone();
        move |form, _| {
            let (parent, cluster) = (parent.clone(), cluster.clone());
            form.edit(Part::Queues, None, move |document| document.switch_amounts(&parent, cluster.scheduler()));
        }
    });
    let switch_weights = form.on(move |form, _| {
        let parent = parent.clone();
        form.edit(Part::Queues, None, move |document| document.switch_weights(&parent));
    });
    let (weights, amounts) = ("Weights, not percentages", "Absolute amounts");
    html! {
        <>
            if !has_amounts {
                {labelled(weights, "For it and its siblings.", switch(weights, tree.has_weight(form, index), switch_weights))}
            }
            {labelled(amounts, reach, switch(amounts, has_amounts, switch_amounts))}
        </>
    }
}

fn mixing(form: &Form) -> Html {
    let (title, mode) = ("Mix kinds of capacity", &scheduler::LEGACY_MODE);
    let is_on = form.value(mode, &mode.field()).eq_ignore_ascii_case("false");
    let toggle = form.setter(&mode.field()).reform(|is_on| (if is_on { "false" } else { "" }.into(), None));
    labelled(
        title,
        "Leaves legacy queue mode, for all queues. Each may then have its own kind.",
        switch(title, is_on, toggle),
    )
}

/// What the settings above come to.
fn outcome(stake: Stake<'_>) -> Html {
    let Some(holding) = stake.holding() else { return Html::default() };
    let (least, most) = (memory(holding.guarantee.memory), memory(holding.maximum.memory));
    html! { <p class="remarks note">{format!("That guarantees it {least}, and lets it grow to {most}.")}</p> }
}
