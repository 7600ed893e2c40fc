//! The lesson's words, one step at a time, and the way on.

use headroom_lessons::{Lesson, Score, Sheet, Task};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::progress::Progress;
use super::prose::prose;
use super::spot::Spot;
use super::{course, goal, question};
use crate::controls::{Icon, reveal};
use crate::examples::title;
use crate::watch::ByPointer;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub text: AttrValue,
    pub lesson: ByPointer<Lesson>,
    pub spot: Spot,
    pub progress: Progress,
    pub sheet: Option<ByPointer<Sheet>>,
    /// The sheet is of the controls as they stand.
    pub is_current: bool,
    pub mistake: Option<Html>,
    pub go: Callback<Spot>,
    /// Records the step as done, with these points.
    pub complete: Callback<u32>,
    pub open: Callback<AttrValue>,
    pub show_list: Callback<()>,
    pub to_workbench: Callback<()>,
}

impl Props {
    pub fn change<E: 'static>(&self, change: impl FnOnce(&mut Spot)) -> Callback<E> {
        let mut spot = self.spot.clone();
        change(&mut spot);
        self.go.reform(move |_| spot.clone())
    }

    fn go_to(&self, step: usize) -> Callback<MouseEvent> {
        self.change(|spot| *spot = Spot::start_of(&self.lesson.0, step))
    }

    fn is_done(&self) -> bool {
        self.spot.guess.is_some() || self.sheet.as_ref().is_some_and(|sheet| sheet.0.is_met)
    }

    /// A puzzle that is solved can often be solved better.
    fn needs_help(&self) -> bool {
        !self.is_done()
            || self.sheet.as_ref().and_then(|sheet| sheet.0.score.as_ref()).is_some_and(|it| it.points < 100)
    }
}

#[component]
pub fn Panel(props: &Props) -> Html {
    let Props { text, lesson: ByPointer(lesson), spot, sheet, .. } = props;
    let (words, outcome, help, is_done) = (use_node_ref(), use_node_ref(), use_node_ref(), props.is_done());
    use_effect_with((spot.step, words.clone()), |(_, words)| {
        if let Some(words) = words.cast::<HtmlElement>() {
            words.focus().ok();
            words.set_scroll_top(0);
        }
    });
    // A puzzle that can be bettered leaves its controls where they are. The footer has its score.
    use_reveal(&outcome, (!props.needs_help()).then_some(0));
    use_reveal(&help, Some(spot.hints).filter(|&hints| hints > 0));

    let standing = course::standing(text).map(|(kind, number, all)| format!("{kind} {number} of {all}"));
    let sheet = sheet.as_ref().map(|sheet| sheet.0.as_ref()).filter(|_| props.mistake.is_none());
    let (task, result) = match (&lesson.steps[spot.step].task, sheet) {
        (Task::Predict(it), Some(sheet)) => (question::ask(it, sheet, props), question::result(it, sheet, spot)),
        (Task::Meet(it), Some(sheet)) => (goal::set(it, sheet, props), goal::result(sheet, spot)),
        _ => Default::default(),
    };
    html! {
        <aside class="lesson" aria-label="Lesson" aria-busy={(!props.is_current && props.mistake.is_none()).to_string()}>
            <div ref={words} class="lesson-words" tabindex="0" role="group"
                aria-label={format!("Step {} of {}", spot.step + 1, lesson.steps.len())}>
                <header>
                    <p class="muted">{standing.unwrap_or_else(|| "A shared lesson".into())}</p>
                    <button class="mention" title="Open this run with every setting at hand"
                        onclick={props.to_workbench.reform(|_| ())}>{"Open in workbench"}</button>
                    <h2>{title(text)}</h2>
                    if lesson.steps.len() > 1 { {trail(props)} }
                </header>
                {props.mistake.clone()}
                if let Some(sheet) = sheet {
                    <div class="prose">{prose(&sheet.say)}</div>
                } else if props.mistake.is_none() {
                    <p class="muted">{"Running…"}</p>
                }
                {task}
                <div ref={outcome}>
                    <div class="lesson-outcome" role="status">{result}</div>
                    if is_done && spot.step + 1 == lesson.steps.len() && !lesson.recap.is_empty() {
                        <section class="task recap prose" aria-label="To remember">
                            <h3>{"To remember"}</h3>
                            <ul>for point in &lesson.recap { <li>{point}</li> }</ul>
                        </section>
                    }
                </div>
                <div ref={help} class="lesson-help">{sheet.filter(|_| props.needs_help()).map(|sheet| hints(sheet, props))}</div>
            </div>
            {footer(props)}
        </aside>
    }
}

/// Scrolls it into view with each new cue.
#[hook]
fn use_reveal(element: &NodeRef, cue: Option<usize>) {
    use_effect_with((element.clone(), cue), |(element, cue)| reveal(cue.and(element.cast())));
}

fn trail(props: &Props) -> Html {
    let step = |step: usize| {
        let is_done = props.progress.has_done(step);
        let name = format!("Step {}{}", step + 1, if is_done { ", done" } else { "" });
        html! {
            <button class={classes!(is_done.then_some("done"))} aria-label={name.clone()} title={name}
                aria-current={(step == props.spot.step).then_some("step")} onclick={props.go_to(step)} />
        }
    };
    html! { <div class="trail" role="group" aria-label="Steps">{for (0..props.lesson.0.steps.len()).map(step)}</div> }
}

fn hints(sheet: &Sheet, props: &Props) -> Html {
    let shown = props.spot.hints;
    let solution = props.lesson.0.steps[props.spot.step].goal().map(|goal| goal.solution.clone());
    let offer = match solution {
        _ if shown < sheet.hints.len() => {
            Some((if shown == 0 { "Show a hint" } else { "Show another hint" }, props.change(|spot| spot.hints += 1)))
        }
        Some(solution) => {
            Some(("Show the solution", props.change(|spot| (spot.positions, spot.is_given_away) = (solution, true))))
        }
        None => None,
    };
    html! {
        <>
            <div aria-live="polite">
                for hint in sheet.hints.iter().take(shown) { <div class="prose lesson-hint">{prose(hint)}</div> }
            </div>
            if let Some((name, onclick)) = offer { <button class="offer" {onclick}>{name}</button> }
        </>
    }
}

fn footer(props: &Props) -> Html {
    let Props { text, lesson: ByPointer(lesson), spot, .. } = props;
    let is_reading = matches!(lesson.steps[spot.step].task, Task::Read);
    let is_due = is_reading || props.is_done() || props.progress.has_done(spot.step);
    let (name, onward) = match course::after(text) {
        _ if spot.step + 1 < lesson.steps.len() => ("Next".into(), props.go_to(spot.step + 1)),
        Some(next) => {
            let (kind, number, _) = course::standing(next).unwrap_or_default();
            let which = if number == 1 { "First" } else { "Next" };
            (format!("{which} {}", kind.to_ascii_lowercase()), props.open.reform(move |_| next.into()))
        }
        None => ("Finish".into(), props.show_list.reform(|_| ())),
    };
    let solved = props.sheet.as_ref().filter(|sheet| sheet.0.is_met && !spot.is_given_away);
    let score = solved.and_then(|sheet| sheet.0.score.as_ref());
    let complete = props.complete.clone();
    let onclick = move |click| {
        if is_reading {
            complete.emit(0);
        }
        onward.emit(click);
    };
    html! {
        <footer>
            if let Some(step) = spot.step.checked_sub(1) {
                <button class="button quiet" onclick={props.go_to(step)}>{Icon::Left.html()}{"Previous"}</button>
            }
            <button class="button quiet" title="Show this step’s part of the run again"
                onclick={props.change(|spot| spot.replays += 1)}>{"Replay"}</button>
            if let Some(Score { points, .. }) = score { <b class="points-won figures">{format!("{points} of 100 points")}</b> }
            <button class={classes!("button", "onward", is_due.then_some("primary"))} {onclick}>
                {if is_due { name } else { "Skip".into() }}{Icon::Right.html()}
            </button>
        </footer>
    }
}
