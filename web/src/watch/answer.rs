//! The hook through which a component asks the engine's worker about its run.

use std::rc::Rc;

use headroom_wasm::{Listed, Order};
use yew::prelude::*;

use super::Run;
use super::run::ByPointer;

pub struct Answer<J: Listed> {
    /// It lags behind the one being asked while the worker is busy.
    pub question: J,
    pub output: Result<J::Output, String>,
}

/// Asks again whenever the question or the run changes, but one at a time, so a slow answer only skips questions.
#[hook]
pub fn use_answer<J>(run: &Run, question: Option<J>) -> Option<Rc<Answer<J>>>
where
    J: Listed + Clone + PartialEq + 'static,
{
    let latest = use_state(|| None);
    let is_waiting = use_mut_ref(|| false);
    // Each report on a run brings a new timeline.
    let wanted = question.zip(run.shown.timeline.clone().map(ByPointer));
    let answer = latest.as_ref().filter(|_| wanted.is_some()).map(|(answer, _)| Rc::clone(answer));
    let is_current = |(question, timeline): &(J, _)| {
        latest.as_ref().is_some_and(|(answer, of): &(Rc<Answer<J>>, _)| answer.question == *question && of == timeline)
    };
    let due = wanted.filter(|wanted| !is_current(wanted));

    let (order, latest) = (run.order.clone(), latest.setter());
    use_effect(move || {
        if let Some((question, timeline)) = due.filter(|_| !is_waiting.replace(true)) {
            order.emit(Order::new(&question.clone(), move |output| {
                is_waiting.replace(false);
                latest.set(Some((Rc::new(Answer { question, output }), timeline)));
            }));
        }
    });
    answer
}
