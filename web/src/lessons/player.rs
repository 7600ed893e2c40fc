//! One lesson: its panel, a run of its own, and the details of what is selected.

use std::rc::Rc;

use headroom_analysis::view::Subject;
use headroom_lessons::{Answer, Lesson, Sheet};
use headroom_scenario::{Problem, ProblemKind};
use yew::prelude::*;

use super::course;
use super::job::Study;
use super::panel::Panel;
use super::progress::Progress;
use super::prose::mistake;
use super::spot::Spot;
use super::waiting::waiting;
use crate::controls::{Icon, assign};
use crate::document::{Action, Checked, Opened, Text};
use crate::examples::BLANK;
use crate::forms::Form;
use crate::sharing::{Exhibit, tables_button, use_exhibits};
use crate::watch::answer::use_answer;
use crate::watch::{ByPointer, Inspector, Opening, Run, Stage, use_details, use_run};
use crate::why::WithoutFixes;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub text: AttrValue,
    pub lesson: ByPointer<Lesson>,
    /// Without it, the lesson opens at its first step that is not done.
    pub linked_step: Option<usize>,
    pub on_step: Callback<Option<Opening>>,
    pub open: Callback<AttrValue>,
    pub show_list: Callback<()>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Player(props: &Props) -> Html {
    let Props { text, lesson: shared @ ByPointer(lesson), linked_step, on_step, open, show_list, dispatch } = props;
    let progress = use_state_eq(|| Progress::of(text));
    let spot = use_state_eq(|| {
        let undone = (0..lesson.steps.len()).find(|&step| !progress.has_done(step));
        Spot::start_of(lesson, linked_step.or(undone).unwrap_or(0))
    });
    let shows_details = use_state_eq(|| false);
    use_effect_with(spot.step, {
        let (on_step, shows_details) = (on_step.clone(), shows_details.setter());
        move |&step| {
            shows_details.set(false);
            on_step.emit(Some(Spot::link_to(step)));
            move || on_step.emit(None)
        }
    });
    let (form, refusal) = &*use_memo((spot.step, spot.positions.clone()), |_| stage(lesson, &spot));
    let cue = (spot.step, spot.positions.clone(), spot.guess, spot.replays);
    let opening = use_memo(cue.clone(), |_| spot.opening(lesson));
    let run = use_run(form.cluster.parcel.clone(), opening);
    use_details(&run);
    use_exhibits(vec![Exhibit { name: "", run: run.clone() }]);

    let study = Study { text: text.to_string(), step: spot.step, positions: spot.positions.clone() };
    let answer = use_answer(&run, refusal.is_none().then_some(study)).filter(|it| it.question.step == spot.step);
    let is_current = answer.as_ref().is_some_and(|answer| answer.question.positions == spot.positions);
    let studied = use_memo(answer.map(ByPointer), |answer| {
        let output = answer.as_ref()?.0.output.clone();
        Some(output.unwrap_or_else(|cause| Err(ProblemKind::BadInput.because(cause))).map(Rc::new))
    });
    let sheet = studied.as_ref().as_ref().and_then(|studied| studied.as_ref().ok());
    let problem = refusal.as_ref().or(studied.as_ref().as_ref().and_then(|studied| studied.as_ref().err()));
    use_clicks(&run, &spot, cue, sheet.map(Rc::as_ref));

    let complete = use_callback((text.clone(), *progress, spot.step), {
        let (setter, steps) = (progress.setter(), lesson.steps.len());
        move |points, (text, progress, step)| setter.set(progress.advance(text, *step, steps, points))
    });
    let met = sheet.filter(|sheet| is_current && sheet.is_met);
    let points = met.map(|sheet| sheet.score.as_ref().filter(|_| !spot.is_given_away).map_or(0, |score| score.points));
    use_effect_with((spot.step, points.or(spot.guess.map(|_| 0))), {
        let complete = complete.clone();
        move |(_, points)| points.iter().for_each(|&points| complete.emit(points))
    });

    let latest = use_mut_ref(|| run.clone());
    latest.replace(run.clone());
    let to_workbench = use_callback((form.cluster.text.clone(), dispatch.clone()), move |(), (text, dispatch)| {
        let opening = latest.borrow().opening();
        dispatch.emit(Action::open(Opened { text: text.clone(), is_borrowed: true, opening, ..Opened::default() }));
    });
    let go = use_callback(spot.setter(), |spot, setter| setter.set(spot));
    let ignore = use_callback((), |_, ()| ());

    let is_guessing = spot.is_guessing(lesson);
    let thing = sheet.and_then(|sheet| thing_to_click(sheet));
    let is_picking = is_guessing && thing.is_some();
    // The lesson has selected it, and the reader has not asked about it.
    let is_unasked = !*shows_details && thing.is_some() && thing == Subject::parse(&run.selection());
    let (goal, settings) = (lesson.steps[spot.step].goal(), &form.cluster.scenario.settings);
    let is_puzzle = sheet.is_some_and(|sheet| sheet.score.is_some());
    let class = classes!(
        "learning",
        goal.is_some().then_some("foresees"),
        settings.preemption.enabled.then_some("preempts"),
        course::standing(text).is_some().then_some("by-memory"),
        is_guessing.then_some("guessing"),
        is_picking.then_some("picking"),
        is_puzzle.then_some("puzzle"),
        shows_details.then_some("shows-details")
    );
    html! {
        <div {class}>
            <nav class="tabs lesson-tabs" aria-label="Lesson or details">
                <button class="button quiet" onclick={show_list.reform(|_| ())}>{Icon::Left.html()}{"All lessons"}</button>
                for (name, is_details) in [("Lesson", false), ("Details", true)] {
                    <button class="tab" aria-pressed={(*shows_details == is_details).to_string()}
                        onclick={assign(&shows_details, is_details)}>{name}</button>
                }
            </nav>
            <Panel {text} lesson={shared.clone()} spot={(*spot).clone()} progress={*progress}
                sheet={sheet.cloned().map(ByPointer)} {is_current}
                mistake={problem.map(|problem| mistake(problem, text))} {go} {complete} {open} {show_list} {to_workbench} />
            <main class="centre">
                {tables_button()}
                <Stage run={run.clone()} form={form.clone()} is_plain=true>{waiting(&run)}</Stage>
            </main>
            <aside class="answers" aria-label="Details">
                if is_guessing {
                    <p class="veiled muted">{"The details would give the answer away. They return once you have made your prediction."}</p>
                } else if is_unasked {
                    <p class="veiled muted">
                        {"The answer is selected in the picture. "}
                        <button class="mention" onclick={assign(&shows_details, true)}>{"Show the scheduler’s reasons in full"}</button>
                    </p>
                } else if run.selection().is_empty() && !is_puzzle {
                    <p class="veiled muted">{"Curious about something in the picture? Click it, and this panel says what it is doing, and why."}</p>
                } else {
                    <ContextProvider<WithoutFixes> context={WithoutFixes}>
                        <Inspector {run} text={&form.cluster.text} on_kill_app={ignore} dispatch={&form.dispatch} />
                    </ContextProvider<WithoutFixes>>
                }
            </aside>
        </div>
    }
}

/// What to run, which nothing but the lesson's controls can edit. If the lesson is at fault, it is a blank cluster.
fn stage(lesson: &Lesson, spot: &Spot) -> (Form, Option<Problem>) {
    let staged = lesson.stage(&lesson.steps[spot.step], &spot.positions).map(|(text, _)| Text::from(text));
    let (checked, cluster) = Checked::of(staged.as_ref().map_or(BLANK.into(), Text::clone));
    (Form { checked, cluster: cluster.expect("it has been loaded before"), dispatch: Callback::noop() }, staged.err())
}

/// Takes a selection for a guess where one is asked for, and selects what the step is about whenever `cue` restarts it.
#[hook]
fn use_clicks<Cue>(run: &Run, spot: &UseStateHandle<Spot>, cue: Cue, sheet: Option<&Sheet>)
where
    Cue: PartialEq + 'static,
{
    let wanted = sheet.and_then(thing_to_click);
    use_effect_with(run.selection(), {
        let (run, spot) = (run.clone(), spot.clone());
        move |selection| {
            let guess = match (wanted.filter(|_| spot.guess.is_none()), Subject::parse(selection)) {
                (Some(Subject::Node(_)), Some(thing @ Subject::Node(_))) => Some(thing),
                (Some(Subject::Node(_)), Some(thing)) => node_of(thing, &run),
                (Some(_), Some(thing @ Subject::Container { .. })) => Some(thing),
                _ => None,
            };
            if let Some(guess) = guess {
                spot.set(Spot { guess: Some(Answer::Thing(guess)), ..(*spot).clone() });
            } else if wanted.is_some() && !selection.is_empty() {
                spot.set(Spot { has_missed: true, ..(*spot).clone() });
            }
        }
    });
    let subject =
        if wanted.is_some() { wanted.filter(|_| spot.guess.is_some()) } else { sheet.and_then(|it| it.selection) };
    let run = run.clone();
    use_effect_with((cue, subject), move |(_, subject)| subject.iter().for_each(|&subject| run.select(subject)));
}

fn thing_to_click(sheet: &Sheet) -> Option<Subject> {
    if let Some(Answer::Thing(thing)) = sheet.answer { Some(thing) } else { None }
}

/// On a full node, a click can only hit one of its containers.
fn node_of(container: Subject, run: &Run) -> Option<Subject> {
    let mut nodes = run.frame()?.cluster.nodes.iter();
    let node = nodes.find(|node| node.containers.iter().chain(&node.reservation).any(|it| it.subject == container))?;
    Some(Subject::Node(node.id))
}
