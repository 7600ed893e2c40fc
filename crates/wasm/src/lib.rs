//! The engine in a browser: a [`RunWorker`] for the page, which speaks in [`Request`]s and [`Reply`]s.
//!
//! The `worker` binary starts it. The `api` binary is the JavaScript API, for programs other than the page.

mod last_words;
mod messages;
mod worker;

use headroom_scenario::Scenario;
pub use messages::*;
pub use worker::RunWorker;

/// Reads a scenario. The error has a line for each mistake in it.
pub fn load(text: &str) -> Result<Scenario, String> {
    headroom_scenario::load(text).into_result().map_err(|problems| {
        let errors = problems.iter().filter(|problem| problem.is_error());
        let lines = errors.map(|error| match error.line(text) {
            Some(line) => format!("line {line}: {error}"),
            None => error.to_string(),
        });
        lines.collect::<Vec<_>>().join("\n")
    })
}
