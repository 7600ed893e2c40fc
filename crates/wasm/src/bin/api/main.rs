//! The JavaScript API. docs/javascript.md says how to build and use it.

mod comparison;
mod files;
mod run;
mod snapshot;

use std::sync::Arc;

use headroom_analysis::Measures;
use headroom_analysis::export::Export;
use headroom_analysis::findings::{self, Finding};
use headroom_scenario::edit;
use headroom_sim::{Simulation, log};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::run::{Run, millis};

/// A valid scenario. Each method runs it from start to end before it returns.
#[wasm_bindgen]
pub struct Scenario(Arc<headroom_scenario::Scenario>, String);

#[wasm_bindgen]
impl Scenario {
    /// Reads TOML. Throws an `Error` with a line for each mistake.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        load(text).map(|scenario| Self(Arc::new(scenario), text.to_owned())).map_err(thrown)
    }

    /// The decision log as JSON Lines, as `headroom run --log -` prints it.
    pub fn log(&self) -> Result<String, JsError> {
        runnable(&self.0).map(log::of)
    }

    /// The measures that `headroom run --json` prints.
    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub fn summary(&self) -> Result<JsValue, JsError> {
        let mut measures = Measures::new(&self.0);
        let mut simulation = Simulation::new(runnable(&self.0)?);
        simulation.run(&mut measures);
        plain(&measures.summary(simulation.now()))
    }

    /// What `headroom why --json` prints about an app, a container, a node or a queue, by default at the end.
    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn why(
        &self,
        subject: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "number | string")] at: JsValue,
    ) -> Result<JsValue, JsError> {
        runnable(&self.0)?;
        let mut run = Run::new(self);
        run.seek(if at.is_null_or_undefined() { f64::MAX.into() } else { at })?;
        run.why(subject)
    }

    /// The findings that `headroom run --json` prints.
    #[wasm_bindgen(
        unchecked_return_type = "{ kind: string, title: string, text: string, at: number, subject: string, cases: number, quirk: boolean, mend: string | null }[]"
    )]
    pub fn findings(&self) -> Result<JsValue, JsError> {
        let found = findings::find(runnable(&self.0)?, self.0.duration, &|_| ());
        plain(&found.iter().map(Finding::plain).collect::<Vec<_>>())
    }

    /// The run as a file for another tool.
    #[wasm_bindgen(js_name = exportAs)]
    pub fn export_as(
        &self,
        #[wasm_bindgen(unchecked_param_type = "'perfetto' | 'jsonl' | 'csv'")] format: JsValue,
    ) -> Result<String, JsValue> {
        let mut export = Export::new(&self.0, serde_wasm_bindgen::from_value(format)?);
        let mut simulation = Simulation::new(runnable(&self.0)?);
        while simulation.step_relayed(u64::MAX, &mut export) {}
        export.finish(simulation.state());
        Ok(export.drain(str::to_owned))
    }

    /// The scenario after an act, such as `{ "kill-app": "etl" }`, at a time such as `"90s"`. Throws if it is refused.
    pub fn fork(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number | string")] at: JsValue,
        act: JsValue,
    ) -> Result<Self, JsError> {
        Self::new(&edit::fork(&self.1, millis(&at)?, &serde_wasm_bindgen::from_value(act)?)?)
    }

    /// The scenario as it was before it was forked, if it was.
    pub fn ghost(&self) -> Result<Option<Self>, JsError> {
        edit::ghost(&self.1).map(|ghost| Self::new(&ghost.text)).transpose()
    }

    /// Its TOML.
    pub fn text(&self) -> String {
        self.1.clone()
    }
}

/// For whatever runs a scenario to its end. It throws if that would never come.
fn runnable(scenario: &Arc<headroom_scenario::Scenario>) -> Result<Arc<headroom_scenario::Scenario>, JsError> {
    headroom_sim::runnable(Arc::clone(scenario)).map_err(|problem| thrown(problem.to_string()))
}

/// A value as `JSON.parse` would give it.
fn plain(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

fn thrown(reason: String) -> JsError {
    JsError::new(&reason)
}

/// Reads a scenario. The error has a line for each mistake in it.
fn load(text: &str) -> Result<headroom_scenario::Scenario, String> {
    headroom_scenario::load(text).into_result().map_err(|problems| in_lines(text, &problems))
}

fn in_lines(text: &str, problems: &[headroom_scenario::Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error());
    let lines = errors.map(|error| match error.line(text) {
        Some(line) => format!("line {line}: {error}"),
        None => error.to_string(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn main() {}
