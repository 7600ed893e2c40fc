//! What went wrong in a run, raised without asking. docs/findings.md defines each kind.
//!
//! Some findings are in the log. Others are states that last, so the cluster is surveyed every few seconds. Where a
//! state only looks suspicious, a copy of the scheduler is asked for its verdict: see `probe`.

mod admission;
mod found;
mod idle_room;
mod kills;
mod kind;
mod marks;
mod probe;
mod quirks;
mod waits;

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{Decision, Millis};
use headroom_sim::{Entry, Observer, Simulation, State};

pub use self::found::{Finding, PlainFinding};
pub use self::kind::Kind;
use self::{found::Found, kills::Kills, marks::Marks, quirks::Quirks, waits::Waits};
use crate::view::Moment;

const SURVEY_INTERVAL: Millis = 10_000;
/// A state that passes sooner than this is the scheduler at work.
const PATIENCE: Millis = 30_000;

/// Watches a run that is stepped up to [`Self::due`], and [surveyed](Self::survey) whenever it gets there.
pub struct Findings {
    found: Found,
    kills: Kills,
    marks: Marks,
    quirks: Quirks,
    waits: Waits,
    due: Millis,
    changed_at: Millis,
}

/// Runs a scenario up to `until`, and tells `progress` the time now and then.
pub fn find(scenario: Arc<Scenario>, until: Millis, progress: &dyn Fn(Millis)) -> Vec<Finding> {
    let (mut findings, mut simulation) = (Findings::new(&scenario), Simulation::new(scenario));
    loop {
        let due = findings.due();
        if !simulation.step_relayed(due.min(until), &mut findings) {
            if simulation.is_over() || due > until {
                return findings.finish(&simulation);
            }
            findings.survey(&simulation);
            progress(due);
        }
    }
}

impl Findings {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            found: Found::new(scenario),
            kills: Kills::new(scenario),
            marks: Marks::default(),
            quirks: Quirks::new(scenario),
            waits: Waits::new(scenario),
            due: SURVEY_INTERVAL,
            changed_at: 0,
        }
    }

    #[inline]
    pub fn due(&self) -> Millis {
        self.due
    }

    /// `simulation` has done all that there is to do up to [`Self::due`].
    pub fn survey(&mut self, simulation: &Simulation) {
        if simulation.is_over() {
            return;
        }
        let mut state = simulation.state();
        state.now = self.due;
        self.found.moment = Moment::end_of(state.now);
        self.marks.survey(state, &mut self.found);
        admission::survey(state, &mut self.found);
        quirks::check_refresh(state, &mut self.found);
        self.waits.survey(state, &mut self.found);
        let is_at_rest = state.now > self.changed_at + PATIENCE + 2 * SURVEY_INTERVAL;
        self.due = if is_at_rest { Millis::MAX - 1 } else { state.now + SURVEY_INTERVAL };
    }

    /// At most one of each kind, in the order of their moments.
    pub fn finish(&mut self, simulation: &Simulation) -> Vec<Finding> {
        self.kills.finish(simulation.state(), &mut self.found);
        self.found.take()
    }
}

impl Observer for Findings {
    #[inline]
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.found.count_decision(entry.at);
        match &entry.decision {
            Decision::Container(event, container) => {
                self.kills.follow(state, *event, container, entry.task, &mut self.found);
                self.marks.follow(state, *event, container, &mut self.found);
                self.quirks.follow(state, *event, container, &mut self.found);
                self.waits.follow(state, *event, container);
            }
            Decision::App(_, app) => {
                if let Some(app) = state.scheduler.app(*app) {
                    waits::check_guarantee(state, app, &mut self.found);
                }
            }
        }
    }

    #[inline]
    fn settled(&mut self, state: State<'_>) {
        self.changed_at = state.now;
        if self.due > state.now + SURVEY_INTERVAL {
            self.due = (state.now + 1).next_multiple_of(SURVEY_INTERVAL);
        }
        self.marks.settle(state, &mut self.found);
        self.quirks.settle(state, &mut self.found);
    }
}
