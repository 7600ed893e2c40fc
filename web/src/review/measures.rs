//! The table of measures.

use headroom_review::text::Span;
use headroom_review::{Measure, Metric, Review, Row, Scale, Scope, Strip};
use headroom_scenario::catalog::workload;
use yew::prelude::*;

use super::words::{badge, words};
use crate::controls::{Icon, Select, assign, icon_button};
use crate::document::Part;
use crate::forms::Form;
use crate::watch::ByPointer;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub review: ByPointer<Review>,
    pub form: Form,
}

#[component]
pub fn Measures(Props { review: ByPointer(review), form }: &Props) -> Html {
    // With none, the table has what the verdict goes by.
    let chosen = use_state_eq(|| None::<Scope>);
    let scopes = review.scopes();
    let position = scopes.iter().position(|scope| Some(scope) == chosen.as_ref());
    let rows = position.map_or_else(|| review.rows.clone(), |it| review.rows_of(&scopes[it], Measure::ALL));
    let (scale, has_seeds) = (Scale::relative(&rows), review.plan.seeds > 0);

    let label = |scope: &Scope| match scope {
        Scope::Cluster => "All of the cluster’s".into(),
        _ => format!("All of {} {}", scope.kind(), Span::Of(scope.clone()).words()),
    };
    let options = scopes.iter().enumerate().map(|(index, scope)| (index.to_string(), label(scope)));
    let options: Vec<_> = [(String::new(), "The verdict’s measures".into())].into_iter().chain(options).collect();
    let on_choose = {
        let chosen = chosen.setter();
        move |index: String| chosen.set(index.parse().ok().and_then(|index: usize| scopes.get(index).cloned()))
    };
    let line = |row: &Row| {
        let [a, b, difference, interval] = row.cells();
        html! {
            <tr class={row.judgement.class()}>
                <th scope="row" title={row.metric.measure.describe().meaning}>{words(&row.metric.title(), &form.cluster)}</th>
                <td>{a}</td>
                <td>{b}</td>
                <td class="difference">{difference}</td>
                if has_seeds { <td class="interval">{interval}</td> }
                <td class="strip">{strip(&scale.strip(row))}</td>
                <td class="judgement">{row.judgement.word()}</td>
                <td class="pin">{pin(review, &row.metric, form)}</td>
            </tr>
        }
    };
    let [low, high] = scale.labels();
    html! {
        <>
            <table class="measures figures">
                <thead>
                    <tr>
                        <th><Select name="Measures shown" value={position.map(|it| it.to_string()).unwrap_or_default()} {options} {on_choose} /></th>
                        <th>{badge(0)}</th>
                        <th>{badge(1)}</th>
                        <th>{"B − A"}</th>
                        if has_seeds { <th class="interval">{"95% interval"}</th> }
                        <th class="strip"><span>{low}</span><span>{"0"}</span><span>{high}</span></th>
                        <th class="judgement" colspan="2"><span class="visually-hidden">{"B is"}</span></th>
                    </tr>
                </thead>
                <tbody>{for rows.iter().map(line)}</tbody>
            </table>
            <footer class="muted">
                if position.is_none() {
                    <button class="mention" onclick={assign(&chosen, Some(Scope::Cluster))}>{"Add a measure"}</button>
                } else {
                    <button class="mention" onclick={assign(&chosen, None)}>{"Back to the verdict’s measures"}</button>
                }
                if has_seeds { <span class="legend-of-strip"><i />{"one seed"}<i class="mean" />{"mean and interval, relative to A"}</span> }
            </footer>
        </>
    }
}

/// Adds a measure to those that the verdict goes by, or takes it away.
fn pin(review: &Review, metric: &Metric, form: &Form) -> Html {
    let is_same = |other: &Metric| {
        other.measure == metric.measure
            && (other.scope.answers_to(&metric.scope) || metric.scope.answers_to(&other.scope))
    };
    let judged = review.rows.iter().map(|row| &row.metric);
    let is_judged = judged.clone().any(is_same);
    let others = judged.filter(|other| !is_same(other)).chain((!is_judged).then_some(metric));
    let list = others.map(ToString::to_string).collect::<Vec<_>>();
    let is_tied = metric.measure == Measure::OtherLostWork
        && review.rows.iter().any(|row| row.metric == Metric { measure: Measure::LostWork, ..metric.clone() });
    let onclick = form.on(move |form, _| {
        let list = list.clone();
        form.edit(Part::Other, None, move |document| document.set_list(&workload::MEASURES.field(), &list));
    });
    match is_judged {
        _ if is_tied => Html::default(),
        true => icon_button(Icon::Close, format!("Leave {} out of the verdict", metric.title()), Some(onclick)),
        false => icon_button(Icon::Plus, format!("Add {} to the verdict", metric.title()), Some(onclick)),
    }
}

pub fn strip(Strip { dots, mean, interval }: &Strip) -> Html {
    let at = |position: &f64| {
        let tenths = (position * 10.0).round() as u32;
        format!("{}.{}%", tenths / 10, tenths % 10)
    };
    html! {
        <svg aria-hidden="true">
            <line x1="50%" x2="50%" y2="100%" />
            if interval.is_some() { for [x, y] in dots { <circle cx={at(x)} cy={at(y)} r="1.4" /> } }
            if let Some([low, high]) = interval { <line class="mean" x1={at(low)} x2={at(high)} y1="50%" y2="50%" /> }
            <circle class="mean" cx={at(mean)} cy="50%" r="3.5" />
        </svg>
    }
}
