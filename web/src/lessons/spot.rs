//! Where the reader is in a lesson, and what the picture should show there. Knows no browser.

use headroom_analysis::view::Moment;
use headroom_lessons::{Answer, Lesson, Positions, Task};

use crate::watch::{Excerpt, Opening, SPEEDS};

/// An excerpt plays at the lowest speed that ends it within so many real ms.
const LONGEST_PLAY: u64 = 6000;
/// A link's selection is this and a number from 1.
const STEP: &str = "step ";

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub step: usize,
    pub positions: Positions,
    pub guess: Option<Answer>,
    /// The reader has selected something that cannot be the answer.
    pub has_missed: bool,
    /// How many are shown.
    pub hints: usize,
    /// The solution was shown, so it earns no points.
    pub is_given_away: bool,
    pub replays: u32,
}

impl Spot {
    pub fn start_of(lesson: &Lesson, step: usize) -> Self {
        let positions = lesson.steps[step].start.clone();
        Self { step, positions, guess: None, has_missed: false, hints: 0, is_given_away: false, replays: 0 }
    }

    /// Where a link to this step leads.
    pub fn link_to(step: usize) -> Opening {
        Opening { selection: format!("{STEP}{}", step + 1), ..Opening::default() }
    }

    pub fn step_in(link: &Opening, lesson: &Lesson) -> Option<usize> {
        let number: usize = link.selection.strip_prefix(STEP)?.parse().ok()?;
        number.checked_sub(1).filter(|&step| step < lesson.steps.len())
    }

    /// The rest of the run would give the answer away.
    pub fn is_guessing(&self, lesson: &Lesson) -> bool {
        matches!(lesson.steps[self.step].task, Task::Predict(_)) && self.guess.is_none()
    }

    /// The part of the run that it is about, in ms.
    pub fn span(&self, lesson: &Lesson) -> [u64; 2] {
        let step = &lesson.steps[self.step];
        match &step.task {
            Task::Predict(question) if self.guess.is_some() => [step.at, question.until],
            _ => [step.from, step.at],
        }
    }

    pub fn opening(&self, lesson: &Lesson) -> Opening {
        let [from, until] = self.span(lesson);
        let is_quick = |&speed: &u32| until - from <= LONGEST_PLAY * u64::from(speed);
        let speed = SPEEDS.into_iter().find(is_quick).unwrap_or(SPEEDS[SPEEDS.len() - 1]);
        let (excerpt, horizon) = (Some(Excerpt { until, speed }), self.is_guessing(lesson).then_some(until));
        Opening { moment: Moment::end_of(from), excerpt, horizon, ..Opening::default() }
    }
}
