//! One seed's two runs, side by side, and where they part.

use std::rc::Rc;

use headroom_analysis::units::{clock, grouped};
use headroom_analysis::view::{Moment, Subject};
use headroom_review::parting::{Death, Fork, Parting};
use headroom_review::wording::seed_name;
use headroom_review::{Plan, View};
use headroom_scheduler::Millis;
use yew::prelude::*;

use super::jobs::FindParting;
use super::words::badge;
use crate::batch::use_batch;
use crate::controls::{Select, assign, reveal};
use crate::document::{Action, Opened};
use crate::keys::use_letter_or_capital;
use crate::watch::{ByPointer, Opening, Twin, unbroken};

const MOST_DEATHS: usize = 5;

type Cue = ByPointer<[Rc<Opening>; 2]>;

/// What the viewer has chosen to look at.
#[derive(Clone, Default)]
pub struct Look {
    pub view: Option<View>,
    /// The app whose setback is wanted.
    focus: Option<String>,
    /// Without it, the runs open on that setback, or else where they part.
    cue: Option<Cue>,
}

impl Look {
    pub fn at(view: View, focus: Option<String>) -> Self {
        Self { view: Some(view), focus, cue: None }
    }

    pub fn opened(opening: &Opening) -> Self {
        let view = View::parse(&opening.selection);
        let moment = Some(opening.moment).filter(|moment| view.is_some() && moment.at > 0);
        Self { view, focus: None, cue: moment.map(|moment| cue([moment; 2], None)) }
    }
}

fn cue(moments: [Moment; 2], subjects: Option<[Subject; 2]>) -> Cue {
    ByPointer(Rc::new([0, 1].map(|side| Opening::at(moments[side], subjects.map(|subjects| subjects[side])).into())))
}

fn at_fork(fork: &Fork) -> Cue {
    cue(fork.sides.each_ref().map(|side| side.moment), None)
}

fn on_side(side: usize, moment: Moment, subjects: [Subject; 2]) -> Cue {
    cue([0, 1].map(|it| if it == side { moment } else { Moment::end_of(moment.at) }), Some(subjects))
}

/// The two go in different columns.
#[derive(Default)]
pub struct Runs {
    pub side_by_side: Html,
    pub parting: Html,
}

#[hook]
pub fn use_runs(
    plan: Option<Rc<Plan>>,
    view: View,
    look: &UseStateHandle<Look>,
    on_move: &Callback<Option<Opening>>,
    dispatch: &Callback<Action>,
) -> Runs {
    let seed = view.seed;
    let scenarios = use_memo((plan.clone(), seed), |(plan, seed)| Twin::scenarios(plan.as_ref()?, *seed));
    let question = plan.clone().map(|plan| FindParting { plan, seed, focus: look.focus.clone() });
    let batch = use_batch(question, 1, |job, _| job.clone());
    let parting = batch.as_ref().and_then(|batch| batch.outputs().pop());
    let first_cue = use_memo((parting.clone().map(ByPointer), look.cue.is_some()), |_| {
        let setback = parting.as_ref().and_then(|it| it.setback.as_ref()).map(|it| on_side(1, it.moment, it.subjects));
        let fork = || parting.as_ref()?.forks.first().map(at_fork);
        setback.or_else(fork).unwrap_or_else(|| cue([Moment::default(); 2], None))
    });

    let (now, shows_clusters, section) = (use_state_eq(|| 0), use_state_eq(|| false), use_node_ref());
    let on_rest = use_callback(now.setter(), |at, now| now.set(at));
    use_effect_with((view, *now, on_move.clone()), |(view, at, on_move)| {
        on_move.emit(Some(Opening { moment: Moment::end_of(*at), selection: view.to_string(), ..Opening::default() }));
    });
    let go = Callback::from({
        let (look, section) = (look.clone(), section.clone());
        move |cue| {
            look.set(Look { cue: Some(cue), ..(*look).clone() });
            reveal(section.cast());
        }
    });
    use_effect_with((seed, look.focus.clone()), {
        let section = section.clone();
        move |(_, focus)| focus.iter().for_each(|_| reveal(section.cast()))
    });
    use_effect_with(*shows_clusters, {
        let section = section.clone();
        move |&shows_clusters| _ = shows_clusters.then(|| reveal(section.cast()))
    });
    let step = Callback::from({
        let (go, parting, now) = (go.clone(), parting.clone(), *now);
        move |is_back| {
            let found = parting.as_ref().and_then(|parting| next_difference(parting, now, is_back));
            found.into_iter().for_each(|at| go.emit(cue([Moment::end_of(at); 2], None)));
        }
    });
    use_letter_or_capital("d", step.clone());

    let (Some(plan), Some(scenarios), Some(batch)) = (plan, (*scenarios).clone(), batch) else {
        return Runs::default();
    };
    let seeds = [None].into_iter().chain((1..=plan.seeds).map(Some));
    let value = |seed: Option<u32>| seed.map(|seed| seed.to_string()).unwrap_or_default();
    let options: Vec<_> = seeds.map(|seed| (value(seed), seed_name(seed))).collect();
    let on_choose = {
        let look = look.setter();
        move |seed: String| look.set(Look::at(View { seed: seed.parse().ok(), ..view }, None))
    };
    let has_next = parting.as_ref().is_some_and(|parting| !parting.differences.is_empty());
    let on_workbench = |side: usize, name: &'static str| {
        let (plan, opening) = (plan.clone(), Opening { moment: Moment::end_of(*now), ..Opening::default() });
        let onclick = dispatch.reform(move |_| {
            let text = plan.sides[side].with_seed(seed).into();
            Action::open(Opened { text, is_borrowed: true, opening: opening.clone(), ..Opened::default() })
        });
        let title = format!("Open {name} on the workbench, at this moment. Undo comes back.");
        html! { <button class="button quiet" {title} {onclick}>{format!("Inspect {name}")}</button> }
    };
    let side_by_side = html! {
        <section ref={section} class="side-by-side" aria-label="Side by side">
            <header>
                <h2>{"Side by side"}</h2>
                {on_workbench(0, "A")}{on_workbench(1, "B")}
                <Select name="Seed shown" value={value(seed)} {options} {on_choose} />
                <button class="button" disabled={!has_next} title="Next difference; with Shift, the previous one"
                    onclick={step.reform(|click: MouseEvent| click.shift_key())}>
                    {"Difference"}<kbd aria-hidden="true">{"D"}</kbd>
                </button>
                <button class="button" aria-pressed={shows_clusters.to_string()} onclick={assign(&shows_clusters, !*shows_clusters)}>
                    {"Clusters"}
                </button>
            </header>
            <Twin {scenarios} openings={look.cue.clone().unwrap_or((*first_cue).clone())}
                shows_clusters={*shows_clusters} {on_rest} />
        </section>
    };
    let parting = html! {
        <section aria-label="Where the runs part">
            <h3>{"Where the runs part "}<span class="muted">{seed_name(seed).to_ascii_lowercase()}</span></h3>
            {batch.status("Looking for the first difference")}
            if let Some(parting) = &parting { {story(parting, &go, shows_clusters.setter())} }
        </section>
    };
    Runs { side_by_side, parting }
}

fn next_difference(parting: &Parting, now: Millis, is_back: bool) -> Option<Millis> {
    let mut times = parting.differences.iter().copied();
    if is_back { times.rfind(|&at| at < now) } else { times.find(|&at| at > now) }
}

fn story(parting: &Parting, go: &Callback<Cue>, shows_clusters: UseStateSetter<bool>) -> Html {
    let Some(last) = parting.forks.last() else {
        return html! { <p>{"They never do: A and B make the same decisions from start to end."}</p> };
    };
    let time = |at, cue: Cue| html! { <button class="mention figures" onclick={go.reform(move |_| cue.clone())}>{clock(at)}</button> };
    let fork = |fork: &Fork| {
        html! {
            <>
                <p class="fork">{time(fork.at, at_fork(fork))}{" "}<span class="muted">{fork.title()}</span></p>
                for (side, course) in fork.sides.iter().enumerate() {
                    <p class="course">{badge(side)}<span>
                        {unbroken(&course.caption.to_string())}{" "}<span class="muted">{unbroken(&course.reason.to_string())}</span>
                    </span></p>
                }
            </>
        }
    };
    let death = |death: &Death| {
        html! { <li>{time(death.moment.at, on_side(death.side, death.moment, death.subjects))}{" "}{death.text().to_string()}</li> }
    };
    let (opened, [in_a, in_b]) = (at_fork(last), parting.death_counts.map(|tasks| grouped(tasks as u64)));
    let open = go.reform(move |_| {
        shows_clusters.set(true);
        opened.clone()
    });
    html! {
        <>
            {for parting.forks.iter().map(fork)}
            if let Some(setback) = &parting.setback {
                <p class="fork">
                    {time(setback.moment.at, on_side(1, setback.moment, setback.subjects))}{" "}<span class="muted">{"where it goes wrong"}</span>
                </p>
                <p>{setback.text().to_string()}</p>
            }
            <button class="button" onclick={open}>{format!("Open both clusters at {}", clock(last.at))}</button>
            if !parting.deaths.is_empty() {
                <h3>{"Tasks that die on one side "}<span class="muted">{format!("{in_a} in A, {in_b} in B")}</span></h3>
                <ul class="deaths">{for parting.deaths.iter().take(MOST_DEATHS).map(death)}</ul>
            }
        </>
    }
}
