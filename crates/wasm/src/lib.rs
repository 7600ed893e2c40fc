//! The engine in a browser: a [`RunWorker`] for the page, which speaks in [`Request`]s and [`Reply`]s.
//!
//! The `worker` binary starts it. The `api` binary is the JavaScript API, for programs other than the page.

mod last_words;
mod messages;
mod worker;

pub use messages::*;
pub use worker::RunWorker;
