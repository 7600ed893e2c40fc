//! Who pays: the apps that got worse, and their worst seeds.

use std::rc::Rc;

use headroom_analysis::units::clock;
use headroom_review::report::Evidence;
use headroom_review::wording::{change, seed_name};
use headroom_review::{Judgement, Review, Row, Scale, Scope};
use yew::prelude::*;

use super::measures::strip;
use super::words::{tint, words};
use crate::controls::assign;
use crate::document::Cluster;
use crate::watch::ByPointer;

const WORST_SEEDS: usize = 3;
/// Of a longer list, the most delayed. The table of measures has the others.
const MOST_APPS: usize = 12;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub review: ByPointer<Review>,
    pub evidence: Option<ByPointer<Evidence>>,
    pub cluster: Rc<Cluster>,
    /// Shows a seed side by side, where it goes wrong for an app.
    pub replay: Callback<(Option<u32>, String)>,
}

#[component]
pub fn Apps(Props { review: ByPointer(review), evidence, cluster, replay }: &Props) -> Html {
    let chosen = use_state_eq(|| None::<Scope>);
    let shown = review.apps.iter().find(|row| Some(&row.metric.scope) == chosen.as_ref()).or(review.most_hurt());
    let setback = evidence.as_ref().and_then(|it| it.0.setback.as_ref()).filter(|_| shown == review.most_hurt());
    let listed = &review.apps[..review.apps.len().min(MOST_APPS)];
    let (scale, worse) = (Scale::absolute(listed), review.worse_apps().count());

    let line = |row: &Row| {
        let (scope, difference) = (&row.metric.scope, change(row.paired.difference.mean, row.unit()));
        html! {
            <li class={row.judgement.class()}>
                <button aria-pressed={(shown == Some(row)).to_string()} onclick={assign(&chosen, Some(scope.clone()))}>
                    <span class={classes!("swatch", tint(scope, cluster).class())} />
                    <span class="name">{scope.name()}</span>
                    <span class="strip">{strip(&scale.strip(row))}</span>
                    <span class="judgement figures">{match row.judgement {
                        Judgement::Same => "same".into(),
                        Judgement::Unclear => format!("{difference}, unclear"),
                        _ => difference,
                    }}</span>
                </button>
            </li>
        }
    };
    html! {
        <>
            <h2 class="panel-head">{"Apps that got worse "}<span class="muted">{format!("{worse} of {}", review.apps.len())}</span></h2>
            <section>
                <p class="answer">
                    if worse == 0 && chosen.is_none() { {"None is clearly worse. "} }
                    if let Some(row) = shown { {words(&row.delay(), cluster)} }
                </p>
                if let Some((seed, setback)) = setback {
                    <p>{seed.map(|seed| format!("In seed {seed}, "))}{words(&setback.text(), cluster)}</p>
                }
            </section>
            if let Some(row) = shown.filter(|row| row.paired.higher > 0) { {worst_seeds(row, replay)} }
            <section>
                <h3>
                    {if listed.len() < review.apps.len() { "The most delayed " } else { "Every app " }}
                    <span class="muted">{"time to finish, B − A"}</span>
                </h3>
                <ul class="every-app">{for listed.iter().map(line)}</ul>
            </section>
        </>
    }
}

fn worst_seeds(row: &Row, replay: &Callback<(Option<u32>, String)>) -> Html {
    let time = |seconds: f64| clock(seconds.round() as u64 * 1000);
    let line = |(seed, [a, b]): (Option<u32>, [f64; 2])| {
        let app = row.metric.scope.name().to_owned();
        html! {
            <tr class="worse">
                <th scope="row">{seed_name(seed)}</th>
                <td>{time(a)}</td>
                <td>{time(b)}</td>
                <td class="judgement">{time(b - a)}</td>
                <td><button class="mention" onclick={replay.reform(move |_| (seed, app.clone()))}>{"Replay"}</button></td>
            </tr>
        }
    };
    html! {
        <section>
            <h3>{"Its worst seeds"}</h3>
            <table class="worst-seeds figures">
                <thead><tr><td /><th>{"A"}</th><th>{"B"}</th><th>{"Later by"}</th><td /></tr></thead>
                <tbody>{for row.worst_seeds().into_iter().take(WORST_SEEDS).map(line)}</tbody>
            </table>
        </section>
    }
}
