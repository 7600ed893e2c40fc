//! A hook for work that follows each run, on a worker of its own so that play goes on meanwhile.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use headroom_wasm::{Channel, Listed, Order};
use yew::prelude::*;

/// Edits come in bursts, and only the last is worth the work.
const SETTLE_MS: u32 = 150;

pub enum Work<T> {
    Idle,
    /// From 0 to 1.
    Running(f64),
    Done(T),
    Failed(String),
}

/// Starts afresh whenever `input` changes. The worker ends then, or when it is done, and frees its memory.
#[hook]
pub fn use_job<I, J>(input: Option<I>, job: fn(&I) -> J) -> UseStateHandle<Work<J::Output>>
where
    I: PartialEq + 'static,
    J: Listed + 'static,
{
    let work = use_state(|| Work::Idle);
    let set = work.setter();
    use_effect_with(input, move |input| {
        set.set(if input.is_some() { Work::Running(0.0) } else { Work::Idle });
        let worker = Rc::new(Cell::new(None));
        let start = input.as_ref().map(job).map(|job| {
            let worker = worker.clone();
            Timeout::new(SETTLE_MS, move || {
                let (channel, report, finished) = (Channel::open(drop), set.clone(), worker.clone());
                let order = Order::new(&job, move |output| {
                    finished.take();
                    set.set(output.map_or_else(Work::Failed, Work::Done));
                });
                channel.run(order.with_progress(move |done| report.set(Work::Running(done))));
                worker.set(Some(channel));
            })
        });
        move || drop((start, worker.take()))
    });
    work
}
