//! The JavaScript API. docs/javascript.md says how to build and use it.

mod comparison;
mod files;

use std::sync::Arc;

use headroom_analysis::export::Export;
use headroom_analysis::findings::{self, Finding};
use headroom_analysis::view::Moment;
use headroom_analysis::why::Report;
use headroom_analysis::{Measures, Recording};
use headroom_scenario::{edit, units};
use headroom_sim::{Simulation, log};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// A valid scenario. Each method runs it from start to end before it returns.
#[wasm_bindgen]
pub struct Scenario(Arc<headroom_scenario::Scenario>, String);

#[wasm_bindgen]
impl Scenario {
    /// Reads TOML. Throws an `Error` with a line for each mistake.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        load(text).map(|scenario| Self(Arc::new(scenario), text.to_owned())).map_err(|reason| JsError::new(&reason))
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

    /// What `headroom why --json` prints about an app, a container, a node or a queue. `at` is in milliseconds.
    #[wasm_bindgen(
        unchecked_return_type = "{ text: string, reason: string, answer: string, keys: string[], fixes: { text: string, set: string[] }[] }"
    )]
    pub fn why(&self, subject: &str, at: Option<f64>) -> Result<JsValue, JsValue> {
        if at.is_some_and(|at| at.is_nan() || at < 0.0) {
            return Err(JsError::new("The time must be a number of milliseconds, from 0.").into());
        }
        let mut recording = Recording::new(Arc::clone(&self.0));
        while !recording.extend(u64::MAX) {}
        let subject = recording.subject_named(subject).map_err(|reason| JsError::new(&reason))?;
        let explanation = recording.explain(Moment::end_of(at.unwrap_or(f64::MAX) as u64), Some(subject));
        let report = Report::proven(&explanation, &self.1);
        Ok(report.serialize(&Serializer::json_compatible())?)
    }

    /// The findings that `headroom run --json` prints.
    #[wasm_bindgen(
        unchecked_return_type = "{ kind: string, title: string, text: string, at: number, subject: string, cases: number, quirk: boolean, mend: string | null }[]"
    )]
    pub fn findings(&self) -> Result<JsValue, JsValue> {
        let found = findings::find(Arc::clone(&self.0), self.0.duration, &|_| ());
        Ok(found.iter().map(Finding::plain).collect::<Vec<_>>().serialize(&Serializer::json_compatible())?)
    }

    /// The run as a file for another tool.
    #[wasm_bindgen(js_name = exportAs)]
    pub fn export_as(
        &self,
        #[wasm_bindgen(unchecked_param_type = "'perfetto' | 'jsonl' | 'csv'")] format: JsValue,
    ) -> Result<String, JsValue> {
        let mut export = Export::new(&self.0, serde_wasm_bindgen::from_value(format)?);
        let mut simulation = Simulation::new(Arc::clone(&self.0));
        while simulation.step_relayed(u64::MAX, &mut export) {}
        export.finish(simulation.state());
        Ok(export.drain(str::to_owned))
    }

    /// The scenario after an act, such as `{ "kill-app": "etl" }`, at a time such as `"90s"`. Throws if it is refused.
    pub fn fork(&self, at: &str, act: JsValue) -> Result<Self, JsError> {
        let at = units::parse_time(at).map_err(|reason| JsError::new(&reason))?;
        Self::new(&edit::fork(&self.1, at.unsigned_abs(), &serde_wasm_bindgen::from_value(act)?)?)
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
