//! The ideal shares as bars that fill, a step at a time.

use headroom_analysis::why::{Table, Vessel};
use yew::prelude::*;

use crate::watch::{Run, percent};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Table,
    pub run: Run,
}

#[component]
pub fn Shares(Props { table, run }: &Props) -> Html {
    let chosen = use_state_eq(|| 0_usize);
    let Some(filling) = table.filling.as_ref().filter(|filling| !filling.steps.is_empty()) else {
        return Html::default();
    };
    let (last, whole) = (filling.steps.len() - 1, filling.whole as f64);
    let step = last.min(*chosen);
    let go = |to: usize| {
        let chosen = chosen.setter();
        move |_| chosen.set(to)
    };
    let bar = |(vessel, (level, words)): (&Vessel, &(i64, String))| {
        let [level, used, guarantee] =
            [*level, vessel.used, vessel.guarantee].map(|amount| percent((amount as f64).min(whole), whole));
        html! {
            <div class={vessel.tint.class()}>
                <dt>{&vessel.name}</dt>
                <dd class="share-bar"
                    style={format!("--level: {level}; --used: {used}; --guarantee: {guarantee}")}><i /></dd>
                <dd>{words}</dd>
            </div>
        }
    };
    html! {
        <div class="filling figures">
            <dl>{for filling.vessels.iter().zip(&filling.steps[step]).map(bar)}</dl>
            <p class="muted">
                {"The bar is the ideal share so far, the line what is used, and the tick the guarantee."}
            </p>
            <p class="step" aria-live="polite">{for table.rows[step].cells.iter().map(|cell| run.phrase(cell))}</p>
            <p class="paging">
                <span class="muted">{format!("Step {} of {}", step + 1, last + 1)}</span>
                <button type="button" class="button" disabled={step == 0} onclick={go(step.saturating_sub(1))}>
                    {"Earlier"}
                </button>
                <button type="button" class="button" disabled={step == last} onclick={go(step + 1)}>
                    {"Fill further"}
                </button>
            </p>
        </div>
    }
}
