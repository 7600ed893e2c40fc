//! The jobs of `[[traces]]`. They are looked up here, and one that is to be changed gets an entry under Apps.

use std::collections::HashSet;

use headroom_analysis::units::{clock, count, memory};
use headroom_scenario::catalog::own;
use headroom_scenario::edit::{Document, List};
use headroom_scenario::{App, Section};
use headroom_scheduler::{AppId, Id};
use yew::prelude::*;

use super::apps::Props;
use super::fields::actions;
use super::listing::{Listing, details, use_listing};
use super::{Form, Playhead, part};
use crate::controls::{Icon, clipped, icon_button};
use crate::document::Part;

#[component]
pub fn Traces(Props { form, playhead }: &Props) -> Html {
    let (listing, scenario) = (use_listing(), &form.cluster.scenario);
    if !form.checked.values().is_some_and(Document::has_traces) {
        return Html::default();
    }
    let written: HashSet<_> =
        (0..form.count(List::Apps)).map(|app| form.value_in(&own::APP_NAME, &Section::App(app))).collect();
    let traced = scenario.apps.entries().filter(|(_, app)| app.class.is_none() && !written.contains(&app.name));
    let traced: Vec<_> = traced.map(|(id, _)| id.index()).collect();
    let words = |index| {
        let app = &scenario.apps[AppId::at(index)];
        [&*app.name, &app.queue, &scenario.users[app.user]].join(" ")
    };
    let content = listing.html("jobs", &traced, &words, &|index| entry(form, &listing, playhead, AppId::at(index)));
    let remove = form.on(|form, _| {
        form.edit(Part::Other, None, |document| {
            document.remove_traces();
            Ok(())
        });
    });
    part(
        "Trace",
        &count(traced.len() as u64, "job"),
        icon_button(Icon::Trash, "Remove the trace", Some(remove)),
        content,
    )
}

fn entry(form: &Form, listing: &Listing, playhead: &Playhead, id: AppId) -> Html {
    let (scenario, index) = (&form.cluster.scenario, id.index());
    let app = &scenario.apps[id];
    let summary = html! {
        <>
            <span class={classes!("swatch", form.cluster.palette.app(id).class())} />
            <span class="name">{clipped(&app.name)}</span>
            <span class="summary">{task_summary(app)}</span>
            <span class="when">{clock(app.submit)}</span>
        </>
    };
    let name = app.name.clone();
    let write_out = form.on(move |form, ()| {
        let name = name.clone();
        form.edit(Part::Other, None, move |document| {
            document.write_out_job(&name);
            Ok(())
        });
    });
    html! {
        <>
            <div class={classes!("line", "summary-line", (playhead.selected_app == Some(id)).then_some("selected"))}>
                {listing.opener(index, Some(playhead.select_app.reform(move |()| id)), summary)}
            </div>
            if listing.is_open(index) {
                {details(&format!("job {}", app.name), actions(&[("Edit it under Apps", listing.opening(None, write_out))]))}
            }
        </>
    }
}

/// Its first groups, as in `40 × 2 GB, 4 × 8 GB`.
pub fn task_summary(app: &App) -> String {
    let groups = app.tasks.iter().take(4).map(|tasks| format!("{} × {}", tasks.count, memory(tasks.size.memory)));
    groups.collect::<Vec<_>>().join(", ")
}
