//! The Compare view's state, and its three columns.

use std::rc::Rc;

use headroom_analysis::units::{count, grouped};
use headroom_review::{Plan, Review, View, sides};
use headroom_scenario::Problem;
use yew::prelude::*;

use super::Props;
use super::apps::Apps;
use super::jobs::{GatherEvidence, RunSeed};
use super::measures::Measures;
use super::policies::Policies;
use super::runs::{Look, use_runs};
use super::sharing::Sharing;
use super::words::words;
use crate::batch::{State, use_batch};
use crate::controls::message;
use crate::document::placed;
use crate::watch::ByPointer;

/// What the button offers after a single run.
const FIRST_SEEDS: u32 = 40;

pub fn view(Props { form, opening, on_move }: &Props) -> Html {
    html! { <Page key={Rc::as_ptr(&opening.0) as usize} form={form.clone()} opening={opening.clone()} {on_move} /> }
}

#[component]
fn Page(Props { form, opening: ByPointer(opening), on_move }: &Props) -> Html {
    let text = &form.cluster.text;
    let offered = use_memo(text.clone(), |text| sides(text).unwrap_or_default());
    let look = use_state(|| Look::opened(opening));
    let is_offered = |view: &View| view.sides.iter().all(|&side| side < offered.len());
    let view = look.view.filter(is_offered).unwrap_or(View::first(offered.len()));
    let planned = use_memo((text.clone(), view.sides), |(text, sides)| Plan::of_variants(text, *sides));
    // Choosing other measures needs no new runs.
    let runnable = use_memo(ByPointer(planned.clone()), |ByPointer(planned)| {
        let plan = planned.as_ref().as_ref().ok()?;
        Some(Rc::new(Plan { metrics: Vec::new(), ..plan.clone() }))
    });
    let plan = (*runnable).clone().filter(|_| offered.len() > 1);

    let seeds = plan.as_ref().map_or(0, |plan| plan.runs().len());
    let batch = use_batch(plan.clone(), seeds, |plan, index| RunSeed(plan.clone(), plan.runs()[index]));
    let is_running = batch.as_ref().is_some_and(|batch| batch.state() == State::Running);
    let done = batch.as_ref().map_or(0, |batch| batch.outputs().len());
    let current =
        use_memo((ByPointer(planned.clone()), (!is_running).then_some(done)), |(ByPointer(planned), done)| {
            let (plan, batch) = (planned.as_ref().as_ref().ok()?, batch.as_ref().filter(|_| *done > Some(0))?);
            Some(Rc::new(Review::new(plan.clone(), batch.outputs().iter().map(|pair| (**pair).clone()).collect())))
        });
    // The last review stays, dimmed, so that the page does not jump with each edit.
    let last = use_mut_ref(|| None);
    if current.is_some() || !is_running {
        last.replace((*current).clone());
    }
    let review = last.borrow().clone().map(ByPointer);

    let wanted =
        plan.clone().zip(current.as_ref().as_ref()).map(|(plan, review)| GatherEvidence(plan, review.suspect()));
    let gathering = use_batch(wanted, 1, |job, _| job.clone());
    let evidence = gathering.as_ref().and_then(|batch| batch.outputs().pop()).map(ByPointer);
    let runs = use_runs(plan.clone(), view, &look, on_move, &form.dispatch);
    let choose = use_callback(look.setter(), |sides, look| look.set(Look::at(View { sides, seed: None }, None)));
    let replay = use_callback((look.setter(), view), |(seed, app), (look, view)| {
        look.set(Look::at(View { seed, ..*view }, Some(app)));
    });

    let progress = format!("{} of {} done", grouped(2 * done as u64), count(2 * seeds as u64, "run"));
    let has_trouble = |state| !matches!(state, State::Running | State::Done);
    let add_seeds = form.setter(&headroom_scenario::catalog::workload::SEEDS.field());
    html! {
        <>
            <main class="centre review" aria-busy={is_running.to_string()}>
                <crate::explore::Tabs />
                if let Err(problems) = &*planned {
                    {mistakes(problems, text)}
                } else if plan.is_none() {
                    {invitation()}
                }
                if let Some(batch) = &batch { {batch.status(&progress)} }
                if let Some(shown @ ByPointer(review)) = &review {
                    <section class={classes!("outcome", is_running.then_some("stale"))} aria-label="Verdict">
                        <header>
                            <p class="muted">{review.basis()}</p>
                            <Sharing review={shown.clone()} evidence={evidence.clone()} form={form.clone()} sides={view.sides} />
                            <h2 class="verdict">{words(&review.verdict(), &form.cluster)}</h2>
                        </header>
                        for caveat in review.caveats() { <p class="caveat">{words(&caveat, &form.cluster)}</p> }
                        if review.plan.seeds == 0 {
                            <button class="button" onclick={add_seeds.reform(|_| (FIRST_SEEDS.to_string(), None))}>
                                {format!("Run {FIRST_SEEDS} seeds")}
                            </button>
                        }
                        if let Some(batch) = gathering.as_ref().filter(|batch| has_trouble(batch.state())) {
                            {batch.status("A report needs a few more runs.")}
                        }
                        <Measures review={shown.clone()} form={form.clone()} />
                    </section>
                }
                {runs.side_by_side}
            </main>
            <aside class="answers review-answers" aria-label="Who is affected">
                if let Some(review) = review.clone() {
                    <div class={classes!(is_running.then_some("stale"))}>
                        <Apps {review} {evidence} cluster={form.cluster.clone()} {replay} />
                    </div>
                }
                {runs.parting}
            </aside>
            <Policies form={form.clone()} offered={ByPointer(offered)} sides={view.sides} {plan} {choose} />
        </>
    }
}

fn invitation() -> Html {
    html! {
        <div class="absence">
            <h2>{"Is this change better, for whom, and how sure are we?"}</h2>
            <p class="muted">
                {"Under Policies, change a setting in B. Both sides then run the same jobs, and this page says what differs. \
                  The menu has four finished reviews."}
            </p>
        </div>
    }
}

fn mistakes(problems: &[Problem], text: &str) -> Html {
    html! {
        <div class="absence" role="alert">
            <h2>{"These two cannot be compared yet"}</h2>
            for problem in problems { <p>{message(&placed(problem, text))}</p> }
        </div>
    }
}
