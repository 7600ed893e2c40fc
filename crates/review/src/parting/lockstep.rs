//! Two runs, a millisecond at a time.

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{AppId, Decision, Millis};
use headroom_sim::log::event_name;
use headroom_sim::{Entry, Simulation};

pub(super) struct Lockstep([(Simulation, Vec<Entry>); 2]);

/// A millisecond in which either run decides something.
#[derive(Clone)]
pub(super) struct Instant {
    pub at: Millis,
    pub entries: [Vec<Entry>; 2],
}

impl Lockstep {
    pub fn new(scenarios: [Arc<Scenario>; 2]) -> Self {
        Self(scenarios.map(|scenario| (Simulation::new(scenario), Vec::new())))
    }

    pub fn next_instant(&mut self) -> Option<Instant> {
        for (simulation, ahead) in &mut self.0 {
            // A millisecond is complete once the clock has left it.
            while ahead.first().is_none_or(|first| first.at == simulation.now())
                && simulation.step_relayed(Millis::MAX, ahead)
            {}
        }
        let at = self.0.iter().filter_map(|(_, ahead)| Some(ahead.first()?.at)).min()?;
        let entries =
            self.0.each_mut().map(|(_, ahead)| ahead.drain(..ahead.partition_point(|it| it.at == at)).collect());
        Some(Instant { at, entries })
    }
}

impl Instant {
    /// Among the decisions that count, each side's position of the first that the other does not match, if it has one.
    pub fn difference(&self, scenarios: &[Arc<Scenario>; 2], counts: fn(&Entry) -> bool) -> Option<[Option<usize>; 2]> {
        let [mut a, mut b] = [0, 1].map(|side| {
            let counted = self.entries[side].iter().enumerate().filter(move |(_, entry)| counts(entry));
            counted.map(move |(position, entry)| (position, gist(entry, &scenarios[side])))
        });
        loop {
            match (a.next(), b.next()) {
                (None, None) => return None,
                (Some((_, a)), Some((_, b))) if a == b => {}
                (a, b) => return Some([a, b].map(|found| found.map(|(position, _)| position))),
            }
        }
    }
}

pub(super) fn app_of(entry: &Entry) -> AppId {
    match entry.decision {
        Decision::Container(_, container) => container.id.app,
        Decision::App(_, app) => app,
    }
}

/// A decision without the numbers of its app and container, which need not agree between runs.
fn gist<'a>(entry: &Entry, scenario: &'a Scenario) -> impl PartialEq + use<'a> {
    let container = match entry.decision {
        Decision::Container(_, it) => Some((it.node, it.size, it.execution, it.request.group)),
        Decision::App(..) => None,
    };
    (
        event_name(&entry.decision),
        scenario.apps[app_of(entry)].name.as_str(),
        container,
        entry.task.map(|task| task.index),
    )
}
