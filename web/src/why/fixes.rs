//! The fixes that a rerun has proven, as they come in, and the changes that it has ruled out.

use headroom_analysis::why::{Change, Effect, Fixes, Quest, amend};
use headroom_scenario::edit::{Act, fork};
use headroom_scenario::load;
use yew::prelude::*;

use super::search::{Search, use_search};
use crate::document::{Action, Text};
use crate::keys::use_letter;
use crate::watch::unbroken;

/// Further ones are folded away.
const MOST_SHOWN: usize = 1;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: Text,
    pub quest: Quest,
    pub dispatch: Callback<Action>,
    /// The properties that the answer has named already.
    pub named: Vec<String>,
    /// The run itself is not over, so reruns would take long too. They start only when asked for.
    pub waits: bool,
}

/// The run as it was stays as a ghost, if a fork can make exactly the change that was proven.
fn apply(change: &Change) -> Action {
    let set = change.set.clone();
    let rewrite = move |text: &str| {
        let proven = amend(text, &set)?;
        let is_same = |forked: &String| load(forked).scenario == load(&proven).scenario;
        Ok(fork(text, 0, &Act::Rerun(set)).ok().filter(is_same).unwrap_or(proven))
    };
    Action::Edit(Box::new(move |checked| rewrite(&checked.text)), None)
}

#[component]
pub fn FixList(Props { text, quest, dispatch, named, waits }: &Props) -> Html {
    let choice = use_state(|| None::<(Quest, bool)>);
    let is_stopped = choice.as_ref().filter(|(about, _)| about == quest).map_or(*waits, |&(_, is_stopped)| is_stopped);
    let Search { trials, failure } = use_search(text, quest, is_stopped);
    let (fixes, done) = (Fixes::of(&trials), trials.iter().flatten().count());
    use_letter("f", {
        let (first, dispatch) = (fixes.proven.first().map(|(change, _)| change.clone()), dispatch.clone());
        Callback::from(move |()| first.iter().for_each(|change| dispatch.emit(apply(change))))
    });
    let toggle = {
        let next = Some((quest.clone(), !is_stopped));
        move |_| choice.set(next.clone())
    };
    let cards = |range: std::ops::Range<usize>| {
        let shown = fixes.proven.iter().enumerate().filter(move |(at, _)| range.contains(at));
        shown.map(|(at, (change, effects))| card(change, effects, at == 0, named, dispatch)).collect::<Html>()
    };
    let more = fixes.proven.len().saturating_sub(MOST_SHOWN);
    let summary = if more == 1 { "One more fix that works".into() } else { format!("{more} more fixes that work") };
    html! {
        <>
            <section class="fixes" aria-label="Fixes">
                if let Some(remark) = &fixes.remark { <p class="remark">{remark}</p> }
                {cards(0..MOST_SHOWN)}
                if more > 0 {
                    <details>
                        <summary>{summary}</summary>
                        {cards(MOST_SHOWN..usize::MAX)}
                    </details>
                }
                if let Some(reason) = failure {
                    <p role="alert">{"No more fixes could be tried. "}{reason}</p>
                } else if done < trials.len() {
                    <p class="trying figures">
                        <progress aria-label="Changes tried" max={trials.len().to_string()} value={done.to_string()} />
                        <span>{format!("{done} of {} changes tried", trials.len())}</span>
                        <button type="button" class="button quiet" onclick={toggle}>
                            {if is_stopped { "Try them" } else { "Stop" }}
                        </button>
                    </p>
                }
            </section>
            if !fixes.ruled_out.is_empty() {
                <section>
                    <h3>{"Ruled out "}<span class="muted">{"by a rerun"}</span></h3>
                    <ul class="ruled-out figures">
                        for (change, shortfall) in &fixes.ruled_out {
                            <li title={change.set.join("\n")}>
                                <span>{unbroken(&change.title)}</span>{" "}<span>{shortfall}</span>
                            </li>
                        }
                    </ul>
                </section>
            }
        </>
    }
}

fn card(change: &Change, effects: &[Effect], is_first: bool, named: &[String], dispatch: &Callback<Action>) -> Html {
    let onclick = {
        let change = change.clone();
        dispatch.reform(move |_| apply(&change))
    };
    let value = match (change.set.as_slice(), named) {
        ([only], [_]) if change.keys == named => only.rsplit('=').next().filter(|value| value.len() < 10),
        _ => None,
    };
    html! {
        <div class="fix" role="group" aria-label={change.title.clone()}>
            <h4>{unbroken(&change.title)}</h4>
            <dl class="figures">
                for effect in effects {
                    <div>
                        <dt>{&effect.label}</dt>
                        <dd>{&effect.before}{" → "}<b>{&effect.after}</b></dd>
                        <dd class={if effect.is_gain { "gain" } else { "loss" }}>{&effect.difference}</dd>
                    </div>
                }
            </dl>
            if value.is_none() { <code>{change.set.join("\n")}</code> }
            if let Some(caveat) = change.remedy.caveat() { <p class="muted">{caveat}</p> }
            <button type="button" class={classes!("button", is_first.then_some("primary"))} {onclick}>
                {value.map_or("Apply and rerun".into(), |value| format!("Set to {value} and rerun"))}
                if is_first { <kbd aria-hidden="true">{"F"}</kbd> }
            </button>
        </div>
    }
}
