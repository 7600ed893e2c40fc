//! What the viewer should know about a run that is not simply there.

use headroom_analysis::units::clock;
use headroom_analysis::view::{Direction, Stride};
use headroom_wasm::{ALLOWANCE_SECONDS, Progress};
use yew::prelude::*;

use super::player::{Action, Shown};

/// How far the computing has come, or why a step went nowhere.
pub fn status(shown: &Shown, act: &Callback<Action>) -> Html {
    let Some(timeline) = &shown.timeline else { return Html::default() };
    let reached = clock(timeline.computed_until / 1000 * 1000);
    let (text, offer) = match (shown.progress, shown.dead_end) {
        (Progress::Complete, None) => return html! { <div class="run-status" role="status"></div> },
        (Progress::Complete, Some(step)) => (dead_end(step), None),
        (Progress::Computing, _) => (format!("Computed up to {reached}"), Some(("Cancel", Action::Cancel))),
        (Progress::Cancelled, _) => (format!("Computing stopped at {reached}."), Some(("Go on", Action::Resume))),
        (Progress::OutOfTime, _) => (
            format!("Stopped at {reached}, after {ALLOWANCE_SECONDS} s of computing."),
            Some(("Go on", Action::Resume)),
        ),
    };
    let is_computing = shown.progress == Progress::Computing;
    html! {
        <div class="run-status figures" role="status" aria-busy={is_computing.to_string()}>
            if is_computing {
                <progress aria-label="Computing the run" max={timeline.end.to_string()}
                    value={timeline.computed_until.to_string()} />
            }
            <span>{text}</span>
            if let Some((label, action)) = offer {
                <button type="button" class="button" onclick={act.reform(move |_| action)}>{label}</button>
            }
        </div>
    }
}

/// Stands in for the picture while there is none.
pub fn absence(shown: &Shown, act: &Callback<Action>) -> Html {
    match &shown.failure {
        None => html! { <div class="absence muted" role="status">{"Starting the engine…"}</div> },
        Some(reason) => html! {
            <div class="absence" role="alert">
                <h2>{"This scenario could not be run"}</h2>
                <p>{reason}</p>
                <p class="muted">{"Your scenario is kept. Change it, or undo the last edit."}</p>
                <button type="button" class="button" onclick={act.reform(|_| Action::Resume)}>{"Try again"}</button>
            </div>
        },
    }
}

fn dead_end((stride, direction): (Stride, Direction)) -> String {
    let thing = match stride {
        Stride::Decision => "decision",
        Stride::Heartbeat => "heartbeat",
        Stride::Round => "preemption round",
        Stride::Kill => "kill",
    };
    format!("No {thing} {} this moment.", if direction == Direction::Forward { "after" } else { "before" })
}
