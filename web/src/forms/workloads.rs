//! Generated workloads. Their task groups are edited as TOML.

use headroom_analysis::units::count;
use headroom_scenario::catalog::{self, Kind, Scope, Setting, own, workload};
use headroom_scenario::edit::List;
use headroom_scenario::{Field, Section};
use yew::prelude::*;

use super::fields::{actions, in_section};
use super::listing::{Listing, details, use_listing};
use super::{Form, part};
use crate::controls::{Icon, Select, clipped, icon_button};
use crate::document::Part;

const AMOUNTS: [&Setting; 3] = [&workload::LOAD, &workload::PER_HOUR, &workload::JOBS];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
}

#[component]
pub fn Workloads(Props { form }: &Props) -> Html {
    let (listing, entries) = (use_listing(), form.count(List::Workloads));
    let jobs = form.cluster.scenario.apps.iter().filter(|app| app.class.is_some()).count();
    let note = if entries > 0 { count(jobs as u64, "job") } else { String::new() };
    let content = html! {
        <>
            {listing.html("workloads", &Vec::from_iter(0..entries), &|index| name(form, index), &|index| entry(form, &listing, index))}
            if entries > 0 { {form.global_row(&workload::SEED)} }
        </>
    };
    let add = listing.opening(Some(entries), form.on(|form, ()| form.add(List::Workloads)));
    part("Generated jobs", &note, icon_button(Icon::Plus, "Add a generated workload", Some(add)), content)
}

fn name(form: &Form, index: usize) -> String {
    let written = |setting: &Setting| form.written(&setting.of(Section::Workload(index)));
    written(&own::APP_NAME).or(written(&workload::PRESET)).unwrap_or("job".into())
}

fn entry(form: &Form, listing: &Listing, index: usize) -> Html {
    let (section, name) = (Section::Workload(index), name(form, index));
    let amount = AMOUNTS.into_iter().find(|it| form.written(&it.of(section.clone())).is_some()).unwrap_or(AMOUNTS[0]);
    let summary = html! {
        <>
            <span class="name">{clipped(&name)}</span>
            <span class="summary">{format!("{}: {}", amount.title.to_ascii_lowercase(), form.value_in(amount, &section))}</span>
        </>
    };
    let is_its =
        |field: &Field| matches!(field.section, Section::Workload(it) | Section::WorkloadTasks(it, _) if it == index);
    let is_listed = |setting: &&Setting| !AMOUNTS.contains(setting) && !matches!(setting.kind, Kind::Choice(_));
    let others = catalog::in_scope(Scope::Workload).filter(is_listed).filter(|&it| it != &workload::SIZED_FOR);
    let plain_row = |setting| {
        let described = in_section(setting, &section);
        super::fields::labelled(setting.title, setting.meaning, form.control(&described, setting.title))
    };
    let remove = listing.opening(None, form.on(move |form, ()| form.remove(&Section::Workload(index))));
    html! {
        <>
            <div class="line summary-line">{listing.opener(index, None, summary)}</div>
            {form.remarks(is_its)}
            if listing.is_open(index) {
                {details(&name, html! {
                    <>
                        if form.written(&workload::PRESET.of(section.clone())).is_some() {
                            {form.choice_row(&in_section(&workload::PRESET, &section), workload::PRESET.choices().iter().map(|&it| it.into()).collect())}
                        }
                        {amount_row(form, &section, amount)}
                        {for others.map(plain_row)}
                        {actions(&[("Remove this workload", remove)])}
                    </>
                })}
            }
        </>
    }
}

/// A workload takes only one of the three, so choosing another replaces it.
fn amount_row(form: &Form, section: &Section, amount: &'static Setting) -> Html {
    let options: Vec<_> = AMOUNTS.iter().map(|setting| (setting.key.to_owned(), setting.title.to_owned())).collect();
    let chosen_in = section.clone();
    let on_choose = form.on(move |form, key: String| {
        let section = chosen_in.clone();
        form.edit(Part::Other, None, move |document| {
            document.unset(&amount.of(section.clone()));
            let start = if key == workload::LOAD.key { "" } else { "40" };
            document.set(&Field::new(section, key), start)
        });
    });
    html! {
        <div class="setting" title={amount.meaning.replace('`', "")}>
            <Select name="Measured by" value={amount.key} {options} {on_choose} />
            <span style="flex:1" />
            {form.control(&in_section(amount, section), amount.title)}
        </div>
    }
}
