//! The Sweep tab: its runs, and its three columns.

mod answers;
mod charts;
mod inputs;
mod plot;

use std::rc::Rc;

use headroom_analysis::units::{count, grouped};
use headroom_review::sweep::{Run, Sample, Setup, Survey, Sweep};
use yew::prelude::*;

use self::charts::Charts;
use self::inputs::Inputs;
use super::jobs::RunPoint;
use super::{Screen, Tabs};
use crate::batch::{Batch, State, use_batch};
use crate::controls::message;
use crate::document::{placed, save_as};
use crate::watch::ByPointer;

type Runs = Option<Rc<Batch<Result<Sample, String>>>>;

#[component]
pub(super) fn Page(screen: &Screen) -> Html {
    let text = &screen.form.cluster.text;
    let planned = use_memo(text.clone(), |text| {
        let setup = Setup::read(text).map_err(|problem| placed(&problem, text));
        let sweep = setup.clone().and_then(|it| (!it.axes.is_empty()).then(|| Sweep::new(text, &it)).transpose());
        (setup.unwrap_or_default(), sweep.map(|sweep| sweep.map(|sweep| (Rc::new(sweep.runs()), Rc::new(sweep)))))
    });
    let (setup, plan) = (&planned.0, planned.1.clone().ok().flatten());
    let sweep = plan.as_ref().map(|(_, sweep)| sweep.clone());
    let runs = use_runs(plan.clone());
    let surveyed = use_memo(finished(&runs), |batch| {
        let survey = Survey::new((**sweep.as_ref()?).clone(), samples(batch.as_ref()?));
        Some(survey.map(|survey| (Rc::new(survey.checks()), Rc::new(survey))))
    });
    let current = surveyed.as_ref().clone().and_then(Result::ok);
    let checks = use_runs(current.as_ref().map(|(checks, _)| checks.clone()).zip(sweep));
    let choices =
        use_memo((finished(&checks), current.as_ref().map(|it| ByPointer(it.1.clone()))), |(batch, survey)| {
            let is_due = checks.is_none() || batch.is_some();
            Some(survey.as_ref().filter(|_| is_due)?.0.choices(batch.as_ref().map(samples).unwrap_or_default()))
        });

    // The last survey stays, dimmed, so that the page does not jump with each edit.
    let is_running = runs.as_ref().is_some_and(|batch| batch.state() == State::Running);
    let last = use_mut_ref(|| None);
    if !is_running {
        last.replace(current.map(|(_, survey)| survey));
    }
    let (survey, clicked) = (last.borrow().clone(), use_state_eq(|| None));
    let choices = choices.as_ref().as_ref();
    let selected = survey.as_ref().map_or(0, |survey: &Rc<Survey>| {
        let chosen = choices.and_then(|choices| choices.as_ref().ok()?.iter().find(|choice| choice.holds()));
        let clicked = clicked.filter(|&point| point < survey.points.len());
        clicked.or(chosen.map(|choice| choice.point)).or(survey.ranking().first().copied()).unwrap_or(0)
    });
    let select = use_callback(clicked.setter(), |point, clicked| clicked.set(Some(point)));

    let mistake = planned.1.as_ref().err().or(surveyed.as_ref().as_ref().and_then(|it| it.as_ref().err()));
    let total = plan.as_ref().map_or(0, |(runs, _)| runs.len() as u64);
    let stale = is_running.then_some("stale");
    html! {
        <>
            <main class="centre review explore" aria-busy={is_running.to_string()}>
                <Tabs />
                if let Some(mistake) = mistake {
                    <div class="absence" role="alert"><h2>{"This sweep cannot be run yet"}</h2><p>{message(mistake)}</p></div>
                } else if plan.is_none() {
                    <div class="absence">
                        <h2>{"Which value is best, and what does it cost?"}</h2>
                        <p class="muted">{"Choose a setting to vary. Each value runs on the same seeds. One setting gives curves, and two give heat maps. Add goals to find the values that meet them."}</p>
                    </div>
                }
                if let Some(batch) = &runs {
                    {batch.status(&format!("{} of {} done", grouped(batch.outputs().len() as u64), count(total, "run")))}
                }
                if let Some(survey) = &survey {
                    <section class={classes!("survey", stale)} aria-label="Sweep">
                        {headline(survey)}
                        <Charts survey={ByPointer(survey.clone())} {selected} select={&select} />
                    </section>
                }
            </main>
            <aside class="answers review-answers" aria-label="Values">
                if let Some(survey) = &survey {
                    <div class={classes!(stale)}>
                        if let Some(batch) = &checks { {batch.status("Checking on fresh seeds")} }
                        if let Some(choices) = choices { {answers::advice(survey, choices, selected, &select)} }
                        {answers::point(survey, selected, screen)}
                    </div>
                }
            </aside>
            <Inputs form={screen.form.clone()} setup={setup.clone()} sweep={plan.map(|(_, sweep)| sweep)} />
        </>
    }
}

#[hook]
fn use_runs(plan: Option<(Rc<Vec<Run>>, Rc<Sweep>)>) -> Runs {
    let count = plan.as_ref().map_or(0, |(runs, _)| runs.len());
    let plan = plan.filter(|_| count > 0).map(|(runs, sweep)| (ByPointer(runs), ByPointer(sweep)));
    use_batch(plan, count, |(runs, sweep), index| RunPoint(sweep.0.clone(), runs.0[index]))
}

fn finished(runs: &Runs) -> Option<ByPointer<Batch<Result<Sample, String>>>> {
    runs.clone().filter(|batch| batch.state() == State::Done).map(ByPointer)
}

fn samples(batch: &ByPointer<Batch<Result<Sample, String>>>) -> Vec<Result<Sample, String>> {
    batch.0.outputs().iter().map(|sample| (**sample).clone()).collect()
}

fn headline(survey: &Rc<Survey>) -> Html {
    let saved = survey.clone();
    let onclick = move |_| save_as("sweep.csv", "text/csv", &saved.csv());
    html! {
        <header>
            <p class="muted">{survey.basis()}</p>
            <button class="button" {onclick}>{"Save as CSV"}</button>
            <h2 class="verdict">{survey.summary()}</h2>
        </header>
    }
}
