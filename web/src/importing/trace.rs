//! What can be said about a trace of jobs: what the columns of a table mean, and how many nodes it runs on.

use headroom_analysis::units::count;
use headroom_import::table::{Column, Meaning, Preview, Role};
use headroom_import::{Options, Report};
use headroom_scenario::limits;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::controls::Select;

pub fn choices(report: &Report, options: &Options, on_change: &Callback<Options>) -> Html {
    html! {
        <>
            if report.has_trace { {nodes(options, on_change)} }
            {for report.previews.iter().map(|preview| table(preview, options, on_change))}
        </>
    }
}

fn nodes(options: &Options, on_change: &Callback<Options>) -> Html {
    let value = options.nodes.map(|nodes| nodes.to_string()).unwrap_or_default();
    let options = options.clone();
    let onchange = on_change.reform(move |event: Event| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        Options { nodes: (typed >= 1.0).then(|| (typed as usize).min(limits::NODES)), ..options.clone() }
    });
    html! {
        <label class="trace-nodes">
            <b>{"Nodes"}</b>
            <input type="number" min="1" max={limits::NODES.to_string()} placeholder="as they are" {value} {onchange} />
            <span class="muted">{"Runs the trace on so many equal nodes, in racks of 40."}</span>
        </label>
    }
}

fn table(Preview { file, rows, columns }: &Preview, options: &Options, on_change: &Callback<Options>) -> Html {
    html! {
        <details open=true>
            <summary>{format!("Columns of {file} ")}<span class="muted">{count(*rows as u64, "row")}</span></summary>
            <ul class="table-columns">{for columns.iter().map(|it| column(it, options, on_change))}</ul>
        </details>
    }
}

fn column(Column { header, meaning, samples }: &Column, options: &Options, on_change: &Callback<Options>) -> Html {
    let Meaning { role, unit } = *meaning;
    // A menu's value is the meaning as `--column` takes it.
    let on_choose = on_change.reform({
        let (options, header) = (options.clone(), header.clone());
        move |meaning: String| {
            let mut options = options.clone();
            options.columns.retain(|(other, _)| *other != header);
            options.columns.push((header.clone(), meaning.parse().unwrap_or_default()));
            options
        }
    });
    let roles: Vec<_> = Role::all().map(|role| (role.key().to_owned(), role.title().to_owned())).collect();
    let units = role.units().map(|unit| (Meaning { role, unit: Some(unit) }.to_string(), unit.title().to_owned()));
    let units: Vec<_> = [(role.key().to_owned(), "as written".to_owned())].into_iter().chain(units).collect();
    html! {
        <li class={(role == Role::Ignored).then_some("unused")}>
            <div><b>{header}</b><span>{samples.join(" · ")}</span></div>
            <Select name={format!("Meaning of {header}")} value={role.key()} options={roles} on_choose={&on_choose} />
            if units.len() > 1 {
                <Select name={format!("Unit of {header}")} value={Meaning { role, unit }.to_string()} options={units} {on_choose} />
            }
        </li>
    }
}
