//! Which containers a victim order would take first, at the moment on screen.

use headroom_analysis::units::{clock, grouped};
use headroom_analysis::view::{Candidate, Moment, Ranking};
use headroom_scheduler::policy::Victims;
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::Run;
use super::answer::use_answer;
use super::phrase::phrase;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rank {
    moment: Moment,
    order: Victims,
}

impl Job for Rank {
    type Output = Vec<Ranking>;

    fn run(self, context: Context<'_>) -> Vec<Ranking> {
        context.recording.map(|recording| recording.rankings(self.moment, &self.order)).unwrap_or_default()
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub order: Victims,
}

/// It takes the run from its context, so that the forms around it need not render for every frame.
#[component]
pub fn OrderPreview(Props { order }: &Props) -> Html {
    let run = use_context::<Run>().expect("the shell provides the run");
    let answer = use_answer(&run, Some(Rank { moment: run.moment(), order: order.clone() }));
    let Some(answer) = answer else { return Html::default() };
    let candidate = |Candidate { name, tint, size, keys }: &Candidate| {
        html! {
            <li>
                <span class={classes!("swatch", tint.class())} />
                <span>{phrase(name, &run.act)}</span>
                <span class="muted">{size}</span>
                <b>{keys.iter().map(|&key| rounded(key)).collect::<Vec<_>>().join(", ")}</b>
            </li>
        }
    };
    let ranking = |Ranking { queue, first, count }: &Ranking| {
        html! {
            <>
                <p>{"In "}{phrase(queue, &run.act)}{format!(", {} of {}", first.len(), grouped(*count))}</p>
                <ol>{for first.iter().map(candidate)}</ol>
            </>
        }
    };
    html! {
        <section class="order-preview figures" aria-label="First to go">
            <h3>{"First to go "}<span class="muted">{format!("at {}", clock(answer.question.moment.at))}</span></h3>
            {match &answer.output {
                Err(reason) => html! { <p class="remarks error" role="alert">{reason}</p> },
                Ok(none) if none.is_empty() => html! { <p>{"No task runs at this moment. Play, or move along the timeline."}</p> },
                Ok(rankings) => rankings.iter().map(ranking).collect(),
            }}
        </section>
    }
}

fn rounded(key: f64) -> String {
    if key.is_finite() && key.abs() >= 1e9 { format!("{key:.2e}") } else { ((key * 100.0).round() / 100.0).to_string() }
}
