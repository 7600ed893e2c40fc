//! The findings so far.

use headroom_scenario::Scenario;
use headroom_scheduler::Millis;
use headroom_sim::State;
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::Palette;
use crate::view::{Axis, Moment, Phrase, Subject};
use crate::wording::Wording;

/// The first case of its kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub text: Phrase,
    pub moment: Moment,
    pub subject: Subject,
    /// How many cases there are. A state that lasts counts once.
    pub cases: u64,
}

/// A finding as the command line and the JavaScript API give it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlainFinding {
    pub kind: Kind,
    pub title: &'static str,
    pub text: String,
    pub at: Millis,
    /// As a link names its selection.
    pub subject: String,
    pub cases: u64,
    pub quirk: bool,
    pub mend: Option<String>,
}

impl Finding {
    pub fn plain(&self) -> PlainFinding {
        PlainFinding {
            kind: self.kind,
            title: self.kind.title(),
            text: self.text.to_string(),
            at: self.moment.at,
            subject: self.subject.to_string(),
            cases: self.cases,
            quirk: self.kind.is_quirk(),
            mend: self.kind.mend_override(),
        }
    }
}

pub(super) struct Found {
    /// That of the latest decision or survey.
    pub moment: Moment,
    pub decisions: u64,
    palette: Palette,
    list: Vec<Finding>,
}

impl Found {
    pub fn new(scenario: &Scenario) -> Self {
        Self { moment: Moment::default(), decisions: 0, palette: Palette::of(scenario), list: Vec::new() }
    }

    #[inline]
    pub fn count_decision(&mut self, at: Millis) {
        let before = if self.moment.at == at { self.moment.decisions } else { 0 };
        self.moment = Moment { at, decisions: before.saturating_add(1) };
        self.decisions += 1;
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.list.iter().any(|finding| finding.kind == kind)
    }

    /// Counts a case at the present moment.
    pub fn raise(&mut self, state: State<'_>, kind: Kind, subject: Subject, text: &dyn Fn(Wording<'_>) -> Phrase) {
        let moment = if self.moment.at == state.now { self.moment } else { Moment::end_of(state.now) };
        self.raise_at(moment, state, kind, subject, text);
    }

    /// For a state that lasts.
    pub fn raise_once(&mut self, state: State<'_>, kind: Kind, subject: Subject, text: &dyn Fn(Wording<'_>) -> Phrase) {
        if !self.has(kind) {
            self.raise(state, kind, subject, text);
        }
    }

    /// The earliest case is the one that is told, whenever it comes to light.
    #[cold]
    pub fn raise_at(
        &mut self,
        moment: Moment,
        state: State<'_>,
        kind: Kind,
        subject: Subject,
        text: &dyn Fn(Wording<'_>) -> Phrase,
    ) {
        let cases = match self.list.iter().position(|finding| finding.kind == kind) {
            Some(known) if self.list[known].moment <= moment => return self.list[known].cases += 1,
            Some(later) => self.list.remove(later).cases + 1,
            None => 1,
        };
        let queue_paths = &state.scheduler.queues().iter().map(|queue| queue.path.to_string()).collect();
        let words = Wording { scenario: state.scenario, palette: &self.palette, queue_paths, axis: Axis::Memory };
        let place = self.list.partition_point(|finding| finding.moment <= moment);
        self.list.insert(place, Finding { kind, text: text(words), moment, subject, cases });
    }

    pub fn take(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.list)
    }
}
