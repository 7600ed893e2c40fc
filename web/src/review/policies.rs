//! The Compare view's inputs: which two sides, what differs, and the workload that they share.

use headroom_analysis::units::{clock, count, grouped};
use headroom_review::Scope;
use headroom_scenario::Scenario;
use headroom_scenario::catalog::workload;
use yew::prelude::*;

use super::changes::{Changes, Props};
use super::words::{badge, tint};
use crate::controls::{Select, assign};
use crate::editor::Editor;
use crate::forms::{Form, Workloads, node_summary, task_summary};

const MOST_APPS: usize = 8;

#[component]
pub fn Policies(Props { form, offered, sides, plan, choose }: &Props) -> Html {
    let wants_toml = use_state_eq(|| false);
    let shows_toml = *wants_toml || form.checked.values().is_none();
    let tab = |name: &'static str, is_toml: bool| {
        html! { <button class="tab" aria-pressed={(shows_toml == is_toml).to_string()} onclick={assign(&wants_toml, is_toml)}>{name}</button> }
    };
    let options: Vec<_> =
        offered.0.iter().enumerate().map(|(index, it)| (index.to_string(), it.name.clone())).collect();
    let picker = |side: usize| {
        let sides = *sides;
        let on_choose = choose.reform(move |index: String| {
            let chosen = index.parse().unwrap_or(0);
            if side == 0 { [chosen, sides[1]] } else { [sides[0], chosen] }
        });
        let name = if side == 0 { "Side A" } else { "Side B" };
        html! { <div class="side-picker">{badge(side)}<Select {name} value={sides[side].to_string()} options={options.clone()} {on_choose} /></div> }
    };
    let shared = use_memo(plan.clone(), |plan| {
        plan.as_ref().and_then(|plan| plan.scenarios(None).ok()).map(|[a, b]| shared_facts(&a, &b))
    });
    let has_written_apps = form.cluster.scenario.apps.iter().any(|app| app.class.is_none());
    html! {
        <aside class={classes!("review-inputs", shows_toml.then_some("wide"))} aria-label="Policies">
            <div class="tabs">{tab("Policies", false)}{tab("TOML", true)}</div>
            if shows_toml {
                <Editor checked={form.checked.clone()} dispatch={&form.dispatch} problem_visits=0 />
            } else {
                <div class="forms">
                    <section class="part">{picker(0)}{picker(1)}</section>
                    <Changes form={form.clone()} offered={offered.clone()} {sides} plan={plan.clone()} {choose} />
                    if let Some(facts) = &*shared {
                        <section class="part" aria-label="The same in both">
                            <div class="part-head"><h2>{"The same in both"}</h2></div>
                            <dl class="in-common">for (title, value) in facts { <dt>{*title}</dt><dd>{value}</dd> }</dl>
                        </section>
                    }
                    <Workloads form={form.clone()} />
                    <section class="part" aria-label="Seeds">
                        if has_written_apps { {written_apps(form)} }
                        {form.global_row(&workload::SEEDS)}
                        if has_written_apps { {form.global_row(&workload::VARY)} }
                        <p class="muted">{"Both sides get the very same jobs. Each seed redraws generated ones, and varies the task counts, durations and submit times of written ones."}</p>
                    </section>
                </div>
            }
        </aside>
    }
}

fn shared_facts(a: &Scenario, b: &Scenario) -> Vec<(&'static str, String)> {
    let facts = |scenario: &Scenario| {
        let scheduler = scenario.scheduler();
        [
            ("Nodes", node_summary(scenario)),
            ("Leaf queues", grouped(scheduler.queues().iter().filter(|queue| queue.is_leaf()).count() as u64)),
            ("Jobs", count(scenario.apps.len() as u64, "app")),
            ("Duration", clock(scenario.duration)),
        ]
    };
    facts(a).into_iter().zip(facts(b)).filter(|(a, b)| a == b).map(|(fact, _)| fact).collect()
}

fn written_apps(form: &Form) -> Html {
    let apps: Vec<_> = form.cluster.scenario.apps.iter().filter(|app| app.class.is_none()).collect();
    let line = |app: &&headroom_scenario::App| {
        html! {
            <li class="opener">
                <span class={classes!("swatch", tint(&Scope::App(app.name.clone()), &form.cluster).class())} />
                <span class="name">{&app.name}</span>
                <span class="summary">{task_summary(app)}</span>
                <span class="when">{clock(app.submit)}</span>
            </li>
        }
    };
    html! {
        <>
            <div class="part-head"><h2>{"Written apps"}</h2><span class="muted">{grouped(apps.len() as u64)}</span></div>
            <ul class="written-apps">{for apps.iter().take(MOST_APPS).map(line)}</ul>
        </>
    }
}
