//! Moving through a run.

use std::sync::Arc;

use headroom_analysis::Recording;
use headroom_analysis::units::parse_instant;
use headroom_analysis::view::{Direction, Moment, Query, Stride};
use headroom_analysis::why::Report;
use headroom_scenario::limits;
use headroom_scheduler::Millis;
use wasm_bindgen::prelude::*;

use crate::snapshot::Snapshot;
use crate::{Scenario, plain, runnable, thrown};

/// How far the run is computed between two looks at whether that is enough.
const STEPS_AT_A_TIME: u64 = 1024;

/// A run that stands at one moment. It is computed only as far as it is looked at.
#[wasm_bindgen]
pub struct Run {
    scenario: Arc<headroom_scenario::Scenario>,
    recording: Recording,
    text: String,
    moment: Moment,
}

#[wasm_bindgen]
impl Run {
    /// Stands before the first decision.
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &Scenario) -> Self {
        let (scenario, text) = (Arc::clone(&scenario.0), scenario.1.clone());
        Self { recording: Recording::new(Arc::clone(&scenario)), scenario, text, moment: Moment::default() }
    }

    /// The time in milliseconds.
    #[wasm_bindgen(getter)]
    pub fn now(&self) -> f64 {
        self.moment.at as f64
    }

    /// Goes to just after all that happens at a time, such as `90000` or `"90s"`, or else to the end of the run.
    pub fn seek(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number | string")] time: JsValue,
    ) -> Result<(), JsError> {
        let at = millis(&time)?;
        while self.recording.computed_until() <= at && !self.recording.extend(STEPS_AT_A_TIME) {}
        self.moment = Moment::end_of(at.min(self.recording.computed_until()));
        Ok(())
    }

    /// Goes to the next decision, or to the next of another kind of moment. Without one, it stays and gives `false`.
    pub fn step(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "Stride")] stride: Option<String>,
    ) -> Result<bool, JsError> {
        self.go(stride.as_deref(), Direction::Forward)
    }

    /// As `step`, backwards.
    pub fn back(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "Stride")] stride: Option<String>,
    ) -> Result<bool, JsError> {
        self.go(stride.as_deref(), Direction::Back)
    }

    /// The latest thing that happened, as the page says it.
    pub fn caption(&mut self) -> String {
        self.recording.bare_frame(self.query()).caption.text.to_string()
    }

    /// The queues and nodes as they are now.
    #[wasm_bindgen(unchecked_return_type = "Snapshot")]
    pub fn snapshot(&mut self) -> Result<JsValue, JsError> {
        self.recording.inspect(self.moment, |state| plain(&Snapshot::of(state)))
    }

    /// What `headroom why --json` says of an app, a container, a node or a queue as it is now.
    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn why(&mut self, subject: &str) -> Result<JsValue, JsError> {
        // An answer also tells how things turn out.
        if !self.recording.is_complete() {
            runnable(&self.scenario)?;
            while !self.recording.extend(u64::MAX) {}
        }
        let subject = self.recording.subject_named(subject).map_err(thrown)?;
        plain(&Report::proven(&self.recording.explain(self.moment, Some(subject)), &self.text))
    }
}

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Stride = "decision" | "heartbeat" | "round" | "kill";
export interface Answer { text: string; reason: string; answer: string; keys: string[]; fixes: { text: string; set: string[] }[] }
"#;

impl Run {
    fn query(&self) -> Query {
        Query { moment: self.moment, ..Query::default() }
    }

    fn go(&mut self, stride: Option<&str>, direction: Direction) -> Result<bool, JsError> {
        let stride = match stride {
            None | Some("decision") => Stride::Decision,
            Some("heartbeat") => Stride::Heartbeat,
            Some("round") => Stride::Round,
            Some("kill") => Stride::Kill,
            Some(_) => return Err(JsError::new("A step is a `decision`, `heartbeat`, `round` or `kill`.")),
        };
        // Each search starts afresh, so ever longer stretches keep the searches few.
        let mut steps = STEPS_AT_A_TIME;
        loop {
            let found = self.recording.step(self.query(), stride, direction);
            let is_settled = found.is_some_and(|found| found.at < self.recording.computed_until());
            if is_settled || direction == Direction::Back || self.recording.is_complete() {
                self.moment = found.unwrap_or(self.moment);
                return Ok(found.is_some());
            }
            self.recording.extend(steps);
            steps *= 2;
        }
    }
}

/// A time as JavaScript gives it: milliseconds, or a text such as `90s` or `1:30`.
pub fn millis(time: &JsValue) -> Result<Millis, JsError> {
    match (time.as_f64(), time.as_string()) {
        (Some(number), _) if number >= 0.0 => Ok(number.min(limits::TIME_MS as f64) as Millis),
        (_, Some(text)) => parse_instant(&text).map_err(thrown),
        _ => Err(JsError::new("The time must be a number of milliseconds, from 0, or a text such as \"90s\".")),
    }
}
