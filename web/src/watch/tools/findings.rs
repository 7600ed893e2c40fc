//! What went wrong in the run, each a link to its moment.

use std::rc::Rc;

use headroom_analysis::findings::{Finding, find};
use headroom_analysis::units::{clock, count, grouped};
use headroom_scenario::edit::Act;
use headroom_scheduler::Millis;
use headroom_wasm::{Context, Job, Parcel};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::controls::{Icon, code};
use crate::editing::forking;
use crate::forms::Form;
use crate::watch::Run;
use crate::watch::phrase::phrase;
use crate::watch::player::Action;

#[derive(Serialize, Deserialize)]
pub struct Find {
    pub scenario: Rc<Parcel>,
    pub until: Millis,
}

impl Job for Find {
    type Output = Vec<Finding>;

    fn run(self, context: Context<'_>) -> Vec<Finding> {
        find(self.scenario.unpack().into(), self.until, &|now| (context.progress)(now as f64 / self.until as f64))
    }
}

pub fn label(found: &[Finding]) -> Html {
    let titles: Vec<_> = found.iter().map(|finding| finding.kind.title()).collect();
    html! { <>{Icon::Warning.html()}<b>{count(found.len() as u64, "finding")}</b><span>{titles.join(" · ")}</span></> }
}

pub fn list(found: &[Finding], run: &Run, form: &Form, on_close: &Callback<()>) -> Html {
    // The card would hide what a link leads to.
    let act = Callback::from({
        let (act, on_close) = (run.act.clone(), on_close.clone());
        move |action| {
            act.emit(action);
            on_close.emit(());
        }
    });
    let item = |&Finding { kind, ref text, moment, subject, cases }| {
        let mend = kind.mend().zip(kind.mend_override()).map(|(switch, change)| {
            let (key, on_close) = (code(&format!("policy.{}", switch.key)), on_close.clone());
            let onclick = form.on(move |form, _| {
                form.dispatch.emit(forking(0, Act::Rerun(vec![change.clone()])));
                on_close.emit(());
            });
            html! {
                <div class="mend">
                    <button type="button" class="button" {onclick}>{switch.title}{" and rerun"}</button>
                    <span class="muted">{key}{" is not in Hadoop"}</span>
                </div>
            }
        });
        html! {
            <li>
                <h3>
                    <button type="button" class="mention" onclick={act.reform(move |_| Action::Visit(moment, subject))}>
                        {kind.title()}{", at "}{clock(moment.at)}
                    </button>
                    if cases > 1 { <span class="muted">{format!(" first of {}", grouped(cases))}</span> }
                    if kind.is_quirk() { <span class="tag">{"Hadoop quirk"}</span> }
                </h3>
                <p>{phrase(text, &act)}</p>
                {mend}
            </li>
        }
    };
    html! { <ul class="found">{for found.iter().map(item)}</ul> }
}
