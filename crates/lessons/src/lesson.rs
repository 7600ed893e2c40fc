//! What an author has written.

use std::ops::Range;

use headroom_review::Better;
use headroom_review::expect::Claim;
use headroom_review::tables::fault;
use headroom_scenario::Problem;
use headroom_scenario::edit::Document;

use crate::prose::Template;

/// Where something is written, in bytes.
pub(crate) type Place = Option<Range<usize>>;

/// For each of a lesson's controls, which of its choices is made.
pub type Positions = Vec<usize>;

#[derive(Debug)]
pub struct Lesson {
    /// Without the lesson's table.
    pub(crate) scenario: Document,
    pub controls: Vec<Control>,
    /// There is at least one.
    pub steps: Vec<Step>,
    /// What to remember, once the last step is done.
    pub recap: Vec<String>,
}

#[derive(Debug)]
pub struct Control {
    pub name: String,
    pub about: String,
    pub keys: Vec<String>,
    pub choices: Vec<Choice>,
    pub(crate) start: usize,
}

#[derive(Debug)]
pub struct Choice {
    pub name: String,
    /// As TOML, one for each of the control's keys.
    pub(crate) values: Vec<String>,
    pub(crate) place: Place,
}

#[derive(Debug)]
pub struct Step {
    /// Where the controls stand as it begins.
    pub start: Positions,
    /// The picture plays from here to `at`, in ms.
    pub from: u64,
    pub at: u64,
    pub task: Task,
    pub(crate) say: Template,
    /// For when the question is answered, or the goal is met.
    pub(crate) then: Template,
    pub(crate) hints: Vec<Template>,
    /// A claim about the thing to select.
    pub(crate) select: Option<Stated>,
    pub(crate) claims: Vec<Stated>,
    pub(crate) place: Place,
}

#[derive(Debug)]
pub enum Task {
    Read,
    Predict(Question),
    Meet(Goal),
}

#[derive(Debug)]
pub struct Question {
    pub ask: String,
    /// Without any, the reader clicks on the answer.
    pub options: Vec<String>,
    /// Once it is answered, the picture plays on to here.
    pub until: u64,
    /// One for each option, or else the one that names what to click on.
    pub(crate) claims: Vec<Stated>,
    /// The position of the claim that holds.
    pub(crate) answer: usize,
}

#[derive(Debug)]
pub struct Goal {
    /// Positions in [`Lesson::controls`].
    pub controls: Vec<usize>,
    pub most_changes: Option<usize>,
    pub solution: Positions,
    pub(crate) conditions: Vec<(String, Stated)>,
    pub(crate) score: Option<Scoring>,
}

#[derive(Debug)]
pub(crate) struct Scoring {
    pub name: String,
    pub better: Better,
    pub stated: Stated,
}

#[derive(Clone, Debug)]
pub(crate) struct Stated {
    pub claim: Claim,
    pub place: Place,
}

impl Lesson {
    /// A plain scenario, with the controls so.
    pub fn scenario(&self, positions: &[usize]) -> Result<String, Problem> {
        let mut scenario = self.scenario.clone();
        for (control, choice) in self.chosen(positions) {
            for (key, value) in control.keys.iter().zip(&choice.values) {
                scenario
                    .apply_override(&format!("{key}={value}"))
                    .map_err(|it| fault(it.to_string(), choice.place.clone()))?;
            }
        }
        Ok(scenario.to_string())
    }

    /// Such as `Preemption: Lazy, Wait: 15 s`, for the controls that `positions` moves from where `step` has them.
    pub fn describe(&self, step: &Step, positions: &[usize]) -> String {
        let moved = self.chosen(positions).zip(step.start.iter().zip(positions)).filter(|(_, (was, is))| was != is);
        moved.map(|((control, choice), _)| format!("{}: {}", control.name, choice.name)).collect::<Vec<_>>().join(", ")
    }

    fn chosen(&self, positions: &[usize]) -> impl Iterator<Item = (&Control, &Choice)> {
        self.controls.iter().zip(positions).map(|(control, &position)| (control, &control.choices[position]))
    }
}

impl Step {
    /// How many controls stand elsewhere than at its start.
    pub fn changes(&self, positions: &[usize]) -> usize {
        self.start.iter().zip(positions).filter(|(was, is)| was != is).count()
    }

    pub fn allows(&self, positions: &[usize]) -> bool {
        self.goal().and_then(|goal| goal.most_changes).is_none_or(|most| self.changes(positions) <= most)
    }

    pub fn goal(&self) -> Option<&Goal> {
        if let Task::Meet(goal) = &self.task { Some(goal) } else { None }
    }
}
