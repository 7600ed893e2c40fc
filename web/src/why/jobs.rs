//! What the workers do for an answer: the run's own explains, and a pool's rerun.

use headroom_analysis::view::{Moment, Subject};
use headroom_analysis::why::{Explanation, Goal, Lead, Outcome, Trial};
use headroom_wasm::{Context, Job};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub moment: Moment,
    pub subject: Option<Subject>,
}

impl Job for Ask {
    type Output = Option<Explanation>;

    fn run(self, context: Context<'_>) -> Self::Output {
        Some(context.recording?.explain(self.moment, self.subject))
    }
}

/// The run without any change.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    pub text: String,
    pub goal: Goal,
}

impl Job for Baseline {
    type Output = Option<Outcome>;

    fn run(self, _: Context<'_>) -> Self::Output {
        self.goal.outcome(&self.text, &[])
    }
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub text: String,
    pub goal: Goal,
    pub lead: Lead,
    pub before: Outcome,
}

impl Job for Attempt {
    type Output = Trial;

    fn run(self, _: Context<'_>) -> Trial {
        self.goal.attempt(&self.text, &self.lead, &self.before)
    }
}
