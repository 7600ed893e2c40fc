//! The JavaScript API. docs/javascript.md says how to build and use it.

use std::sync::Arc;

use headroom_analysis::Measures;
use headroom_sim::{Simulation, log};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// A valid scenario. Each method runs it from start to end before it returns.
#[wasm_bindgen]
pub struct Scenario(Arc<headroom_scenario::Scenario>);

#[wasm_bindgen]
impl Scenario {
    /// Reads TOML. Throws an `Error` with a line for each mistake.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        load(text).map(|scenario| Self(Arc::new(scenario))).map_err(|reason| JsError::new(&reason))
    }

    /// The decision log as JSON Lines, as `headroom run --log -` prints it.
    pub fn log(&self) -> String {
        log::of(Arc::clone(&self.0))
    }

    /// The measures that `headroom run --json` prints.
    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        let mut measures = Measures::new(&self.0);
        let mut simulation = Simulation::new(Arc::clone(&self.0));
        simulation.run(&mut measures);
        Ok(measures.summary(simulation.now()).serialize(&Serializer::json_compatible())?)
    }
}

/// Reads a scenario. The error has a line for each mistake in it.
fn load(text: &str) -> Result<headroom_scenario::Scenario, String> {
    headroom_scenario::load(text).into_result().map_err(|problems| {
        let errors = problems.iter().filter(|problem| problem.is_error());
        let lines = errors.map(|error| match error.line(text) {
            Some(line) => format!("line {line}: {error}"),
            None => error.to_string(),
        });
        lines.collect::<Vec<_>>().join("\n")
    })
}

fn main() {}
