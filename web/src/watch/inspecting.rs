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
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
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

/// For a view that reads a frame's details without an [`Inspector`].
#[hook]
pub fn use_details(run: &Run) {
    let is_bare = run.frame().is_some_and(|frame| frame.details.headline.0.is_empty());
    let added = use_answer(run, is_bare.then(AddDetails::default)).filter(|answer| answer.output.is_ok());
    use_effect_with(added.map(ByPointer), {
        let act = run.act.clone();
        move |added| added.iter().for_each(|_| act.emit(Action::LookAgain))
    });
}

#[component]
pub fn Inspector(props: &Props) -> Html {
    let run = &props.run;
    let view = use_part(run.has_answered(), || part!(inspecting: fn(&Props) -> Html = inspector::view));
    // So is every frame of a worker that has just replaced a dead one.
    let is_bare = run.shown.frame.as_ref().is_some_and(|frame| frame.details.headline.0.is_empty());
    let attempt = use_state(|| 0);
    let answer = use_answer(run, (view.is_ok() && is_bare).then_some(AddDetails { attempt: *attempt }));
    use_effect_with(answer.clone().filter(|answer| answer.output.is_ok()).map(ByPointer), {
        let act = run.act.clone();
        move |added| added.iter().for_each(|_| act.emit(Action::LookAgain))
    });

    let answer = answer.filter(|answer| answer.question.attempt == *attempt);
    match (view, answer.as_ref().map(|answer| &answer.output)) {
        (Err(stand_in), _) => stand_in,
        (_, Some(Err(reason))) => parts::failure(reason, Callback::from(move |_| attempt.set(*attempt + 1))),
        _ if is_bare => parts::loading(),
        (Ok(view), _) => view(props),
    }
}
