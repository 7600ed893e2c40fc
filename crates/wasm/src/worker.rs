//! A worker's end of a channel.

use std::cell::Cell;

use js_sys::Date;
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

use crate::wire::{self, Ticket, ToPage, ToWorker};
use crate::{Context, Reply, Runner, engine};

const PROGRESS_EVERY_MS: f64 = 100.0;

/// Answers the page from now on. `find` fetches the code of the [`crate::Listed`] job that has this name.
pub fn serve(find: impl AsyncFn(&str) -> Result<Runner, String> + Copy + 'static) {
    // Without this, the page would not hear the reason for a panic.
    std::panic::set_hook(Box::new(|panic| {
        respond(Reply::Died(format!("The engine {panic}")));
        scope().close();
    }));
    let listener = wire::listener(move |header, input| match header {
        ToWorker::Request(request) => engine::handle(request),
        ToWorker::Job(ticket, name) => {
            let input = input.to_vec();
            wasm_bindgen_futures::spawn_local(async move {
                match find(&name).await {
                    Ok(runner) => post(&ToPage::Done(ticket, Ok(())), &run(runner, ticket, &input)),
                    Err(reason) => post(&ToPage::Done(ticket, Err(reason)), &[]),
                }
            });
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

fn run(runner: Runner, ticket: Ticket, input: &[u8]) -> Vec<u8> {
    let reported_at = Cell::new(Date::now());
    let progress = |fraction| {
        if Date::now() - reported_at.get() >= PROGRESS_EVERY_MS {
            reported_at.set(Date::now());
            post(&ToPage::Progress(ticket, fraction), &[]);
        }
    };
    engine::with_recording(|recording| runner(input, Context { recording, progress: &progress }))
}

pub fn respond(reply: Reply) {
    post(&ToPage::Reply(reply), &[]);
}

fn post(header: &ToPage, body: &[u8]) {
    let (message, transfer) = wire::message(header, body);
    scope().post_message_with_transfer(&message, &transfer).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
