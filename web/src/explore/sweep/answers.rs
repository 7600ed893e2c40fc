//! The values that meet the goals, and all about the one that is selected.

use headroom_review::View;
use headroom_review::sweep::{Choice, Survey};
use headroom_scenario::catalog::workload;
use headroom_scenario::edit::List;
use yew::prelude::*;

use crate::controls::{code, message};
use crate::document::{Action, Part};
use crate::explore::Screen;

pub fn advice(
    survey: &Survey,
    choices: &Result<Vec<Choice>, String>,
    selected: usize,
    select: &Callback<usize>,
) -> Html {
    let choices = match choices {
        Ok(_) if survey.sweep.goals.is_empty() => return Html::default(),
        Ok(choices) => choices,
        Err(reason) => return html! { <section><p role="alert">{message(reason)}</p></section> },
    };
    let row = |choice @ &Choice { point, .. }: &Choice| {
        html! {
            <tr class={if choice.holds() { "better" } else { "worse" }}>
                <th scope="row">
                    <button class="mention" aria-pressed={(point == selected).to_string()} onclick={select.reform(move |_| point)}>
                        {survey.sweep.values(point).join(", ")}
                    </button>
                </th>
                <td>{choice.searched.words()}</td>
                <td>{choice.checked.words()}</td>
                <td class="judgement">{if choice.holds() { "Holds" } else { "Fails" }}</td>
            </tr>
        }
    };
    html! {
        <>
            <div class="panel-head"><h2>{"Goals"}</h2></div>
            <section aria-label="Advice">
                <p class="answer">{survey.advice(choices)}</p>
                if !choices.is_empty() {
                    <table class="sums figures">
                        <thead><tr><th>{"Best values"}</th><th>{"Searched"}</th><th>{"Fresh"}</th><td /></tr></thead>
                        <tbody>{for choices.iter().map(row)}</tbody>
                    </table>
                }
                <p class="note">{survey.goal_rule()}</p>
            </section>
        </>
    }
}

pub fn point(survey: &Survey, at: usize, Screen { form, way, to_workbench }: &Screen) -> Html {
    let (point, sweep) = (&survey.points[at], &survey.sweep);
    let overrides = sweep.overrides(at);
    let apply = form.on({
        let (sweep, to_workbench) = (sweep.clone(), to_workbench.clone());
        move |form, _| {
            let sweep = sweep.clone();
            form.dispatch.emit(Action::Edit(Box::new(move |checked| sweep.write_point(at, &checked.text)), None));
            to_workbench.emit(());
        }
    });
    let review = form.on({
        let (overrides, name, go) = (overrides.clone(), survey.name(at), way.go.clone());
        move |form, _| {
            let offered = headroom_review::variants(&form.cluster.text).unwrap_or_default();
            let known = offered.iter().position(|variant| variant.name == name);
            let (position, overrides, name) = (known.unwrap_or(offered.len()), overrides.clone(), name.clone());
            form.edit(Part::Other, None, move |document| {
                if known.is_none() {
                    let added = document.add(List::Variants);
                    document.set(&workload::VARIANT_NAME.of(added), &name)?;
                }
                document.set_variant(position, &overrides)
            });
            go.emit(View { sides: [0, position + 1], seed: None }.to_string());
        }
    });
    let measure = |(metric, named): (usize, &headroom_review::Metric)| {
        let (mean, margin) = survey.figure(at, metric);
        html! { <tr><th scope="row">{named.title().to_string()}</th><td>{mean}</td><td class="muted">{margin}</td></tr> }
    };
    html! {
        <>
            <div class="panel-head">
                <h2>{"Selected"}</h2>
                if point.is_on_frontier { <span class="muted">{"on the frontier"}</span> }
            </div>
            <section aria-label="Selected values">
                <p class="answer">{survey.name(at)}</p>
                <ul class="overrides">for change in &overrides { <li>{code(change)}</li> }</ul>
                if let Some(refusal) = &point.refusal {
                    <p>{"It cannot be run. "}{message(refusal)}</p>
                } else {
                    <table class="sums figures">
                        {for sweep.metrics.iter().enumerate().map(measure)}
                        for (goal, met) in sweep.goals.iter().zip(&point.score.met_each) {
                            <tr><th scope="row">{code(&goal.to_string())}</th><td colspan="2">{format!("{met} of {} runs", point.score.runs)}</td></tr>
                        }
                    </table>
                    <p class="buttons">
                        <button class="button primary" onclick={apply}>{"Use in the workbench"}</button>
                        <button class="button" onclick={review}>{"Review as B"}</button>
                    </p>
                }
            </section>
        </>
    }
}
