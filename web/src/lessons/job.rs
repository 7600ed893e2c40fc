//! Running a step, in the worker.

use headroom_lessons::{Lesson, Positions, Sheet};
use headroom_scenario::Problem;
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub text: String,
    pub step: usize,
    pub positions: Positions,
}

impl Job for Study {
    type Output = Result<Sheet, Problem>;

    fn run(self, context: Context<'_>) -> Self::Output {
        let lesson = Lesson::read(&self.text)?.expect("the page has read the same text");
        lesson.sheet(&lesson.steps[self.step], &self.positions, context.progress)
    }
}
