use std::collections::BTreeMap;

use headroom_analysis::Tint;
use headroom_analysis::units::{clock, grouped, memory};
use headroom_scenario::catalog::{self, Scope, Setting, own, yarn};
use headroom_scenario::edit::List;
use headroom_scenario::units::{parse_size, parse_time};
use headroom_scenario::{Field, Section};
use headroom_scheduler::AppId;
use yew::prelude::*;

use super::fields::{Described, MoreSettings, actions, in_section, name_entry};
use super::listing::{Listing, details, use_listing};
use super::tree::{Tree, short_name};
use super::{Form, Playhead, admission, part};
use crate::controls::{Icon, clipped, icon_button};
use crate::document::Part;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub form: Form,
    pub playhead: Playhead,
}

#[component]
pub fn Apps(Props { form, playhead }: &Props) -> Html {
    let listing = use_listing();
    let count = form.count(List::Apps);
    let words = |index| {
        [&own::APP_NAME, &own::APP_QUEUE, &own::APP_USER].map(|key| form.value_in(key, &Section::App(index))).join(" ")
    };
    let content = html! {
        <>
            {listing.html("apps", &Vec::from_iter(0..count), &words, &|index| entry(form, &listing, playhead, index))}
            {form.remarks(|field| *field == Field::new(Section::Top, "apps"))}
        </>
    };
    let add = listing.opening(Some(count), form.on(|form, ()| form.add(List::Apps)));
    part("Apps", &grouped(count as u64), icon_button(Icon::Plus, "Add an app", Some(add)), content)
}

/// A time as the timeline writes it, or as it is written if it is no time.
pub fn as_clock(written: String) -> String {
    parse_time(&written).map_or(written, |at| clock(at.unsigned_abs()))
}

fn entry(form: &Form, listing: &Listing, playhead: &Playhead, index: usize) -> Html {
    let section = Section::App(index);
    let name = form.value_in(&own::APP_NAME, &section);
    let id = form.cluster.scenario.apps.entries().find(|(_, app)| app.name == name).map(|(id, _)| id);
    let groups = (0..form.count(List::Tasks(index)).min(4)).map(|group| {
        let value = |setting| form.value_in(setting, &Section::Tasks(index, group));
        let size = value(&own::TASK_MEMORY);
        format!("{} × {}", value(&own::TASK_COUNT), parse_size(&size).map_or(size, memory))
    });
    let summary = html! {
        <>
            <span class={classes!("swatch", id.map_or(Tint::OTHER, |id| form.cluster.palette.app(id)).class())} />
            <span class="name">{clipped(&name)}</span>
            <span class="summary">{groups.collect::<Vec<_>>().join(", ")}</span>
            <span class="when">{as_clock(form.value_in(&own::APP_SUBMIT, &section))}</span>
        </>
    };
    let select = id.map(|id: AppId| playhead.select_app.reform(move |()| id));
    let is_selected = id.is_some() && id == playhead.selected_app;
    let is_its = |field: &Field| matches!(field.section, Section::App(app) | Section::Tasks(app, _) if app == index);
    html! {
        <>
            <div class={classes!("line", "summary-line", is_selected.then_some("selected"))}>
                {listing.opener(index, select, summary)}
            </div>
            if listing.is_open(index) {
                {details(&format!("app {name}"), opened(form, listing, index))}
            } else {
                {form.remarks(is_its)}
            }
        </>
    }
}

fn is_map_reduce(form: &Form, app: usize) -> bool {
    form.value_in(&own::APP_KIND, &Section::App(app)) == "mapreduce"
}

fn opened(form: &Form, listing: &Listing, index: usize) -> Html {
    let section = Section::App(index);
    let is_managed = form.value_in(&own::APP_MASTER, &section) != "false";
    let settings = catalog::in_scope(Scope::App)
        .filter(|&setting| setting != &own::APP_FORKED)
        .filter(|setting| is_managed || !setting.key.starts_with("am."))
        .filter(|&setting| is_map_reduce(form, index) || setting != &own::APP_SLOW_START);
    let fields: Vec<_> = settings.map(|setting| in_section(setting, &section)).collect();
    let row = |described: &Described| match described {
        (setting, field) if *setting == &own::APP_NAME => {
            let rename = form.on(move |form, name: String| {
                form.edit(Part::Apps, None, move |document| document.rename_app(index, &name));
            });
            form.row_around(described, name_entry(form.value(setting, field), form.is_invalid(field), rename))
        }
        (setting, _) if *setting == &own::APP_QUEUE && admission::has_fixed_queues(form) => {
            form.choice_row(described, leaf_names(&Tree::with_additions(form)))
        }
        (setting, field) if *setting == &own::APP_PRIORITY => html! {
            <>
                {form.row(described)}
                // By default this is 0, and a priority does nothing.
                if form.value(setting, field) != "0" {
                    <div class="dependent">{form.global_row(&yarn::MAXIMUM_APP_PRIORITY)}</div>
                }
            </>
        },
        _ => form.row(described),
    };
    let add = form.on(move |form, _| form.add(List::Tasks(index)));
    let remove = listing.opening(None, form.on(move |form, ()| form.remove(&Section::App(index))));
    html! {
        <>
            {for fields.iter().map(row)}
            {strays(form, &section, &fields)}
            for group in 0..form.count(List::Tasks(index)) {
                {task_group(form, index, group)}
            }
            {actions(&[("Add tasks", add), ("Remove the app", remove)])}
        </>
    }
}

/// The problems of a section that none of its rows shows, such as a misspelt key.
pub fn strays(form: &Form, section: &Section, fields: &[Described]) -> Html {
    form.remarks(|field| field.section == *section && fields.iter().all(|(_, shown)| shown != field))
}

fn task_group(form: &Form, app: usize, group: usize) -> Html {
    let (section, name) = (Section::Tasks(app, group), format!("task group {}", group + 1));
    let fields: Vec<_> = catalog::in_scope(Scope::Tasks).map(|setting| in_section(setting, &section)).collect();
    let is_opportunistic = form.value_in(&own::TASK_EXECUTION, &section).eq_ignore_ascii_case("opportunistic");
    let names_places = [&own::TASK_HOSTS, &own::TASK_RACKS].iter().any(|it| !form.value_in(it, &section).is_empty());
    let is_profile = |setting: &Setting| [&own::TASK_MEMORY_USE, &own::TASK_CPU_USE].contains(&setting);
    let row = |field: &&Described| match is_profile(field.0) {
        true => html! { <div class="long">{form.row(field)}</div> },
        false => form.row(field),
    };
    let is_usual = |(setting, _): &&Described| {
        [&own::TASK_COUNT, &own::TASK_MEMORY, &own::TASK_VCORES, &own::TASK_DURATION, &own::TASK_EXECUTION]
            .contains(setting)
            || names_places && [&own::TASK_RACK_SLOWDOWN, &own::TASK_REMOTE_SLOWDOWN].contains(setting)
            || is_map_reduce(form, app) && *setting == &own::TASK_STAGE
            || *setting == &own::TASK_RESOURCES && !form.cluster.scenario.settings.custom_resources.is_empty()
            || is_profile(setting) && form.cluster.scenario.measures_use()
            || is_opportunistic && *setting == &own::TASK_PROMOTE_AFTER
    };
    let (usual, rare): (Vec<_>, Vec<_>) = fields.iter().partition(is_usual);
    let remove = form.on(move |form, _| form.remove(&Section::Tasks(app, group)));
    html! {
        <div class="task-group" role="group" aria-label={name.clone()}>
            <div class="part-head">
                <h3>{format!("Task group {}", group + 1)}</h3>
                {icon_button(Icon::Trash, format!("Remove {name}"), Some(remove))}
            </div>
            {for usual.iter().map(row)}
            <MoreSettings starts_open={rare.iter().any(|(_, field)| form.written(field).is_some())}>
                {for rare.iter().map(row)}
            </MoreSettings>
            {strays(form, &section, &fields)}
        </div>
    }
}

/// Each leaf by its short name, unless another queue shares that.
fn leaf_names(tree: &Tree) -> Vec<String> {
    let mut bearers = BTreeMap::<&str, usize>::new();
    tree.0.iter().for_each(|path| *bearers.entry(short_name(path)).or_default() += 1);
    let leaves = tree.0.iter().enumerate().filter(|&(index, _)| tree.is_leaf(index));
    leaves.map(|(_, path)| if bearers[short_name(path)] == 1 { short_name(path) } else { path }.to_owned()).collect()
}
