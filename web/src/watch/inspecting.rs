//! The door to the inspector. It is fetched after the first picture, on the page and in the worker.

use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::answer::use_answer;
use super::inspector::{self, Props};
use super::player::Action;
use super::run::{ByPointer, Run};
use crate::parts::{self, part, use_part};

/// Makes the worker's frames carry their details from now on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AddDetails {
    /// Makes a retry a new question.
    attempt: u32,
}

impl Job for AddDetails {
    type Output = ();

    fn run(self, _: Context<'_>) {
        headroom_wasm::add_details();
    }
}

/// Whether its frame lacks details. So does every frame of a worker that has just replaced a dead one.
fn is_bare(run: &Run) -> bool {
    run.frame().is_some_and(|frame| frame.details.headline.0.is_empty())
}

/// Has the details added, once `attempt` is given. Tells why that attempt has failed.
#[hook]
fn use_adding(run: &Run, attempt: Option<u32>) -> Option<String> {
    let answer = use_answer(run, attempt.filter(|_| is_bare(run)).map(|attempt| AddDetails { attempt }));
    use_effect_with(answer.clone().filter(|answer| answer.output.is_ok()).map(ByPointer), {
        let act = run.act.clone();
        move |added| added.iter().for_each(|_| act.emit(Action::LookAgain))
    });
    answer.filter(|answer| Some(answer.question.attempt) == attempt)?.output.clone().err()
}

/// For a view that reads a frame's details without an [`Inspector`].
#[hook]
pub fn use_details(run: &Run) {
    use_adding(run, Some(0));
}

#[component]
pub fn Inspector(props: &Props) -> Html {
    let view = use_part(props.run.has_answered(), || part!(inspecting: fn(&Props) -> Html = inspector::view));
    let attempt = use_state(|| 0);
    let failure = use_adding(&props.run, view.is_ok().then_some(*attempt));
    match (view, failure) {
        (Err(stand_in), _) => stand_in,
        (_, Some(reason)) => parts::failure(&reason, Callback::from(move |_| attempt.set(*attempt + 1))),
        _ if is_bare(&props.run) => parts::loading(),
        (Ok(view), _) => view(props),
    }
}
