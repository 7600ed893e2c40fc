//! Runs that would never end: busy all the time, with nothing to show for it, and with years to go.

use std::sync::Arc;

use headroom_scenario::units::{format_time, grouped};
use headroom_scenario::{Problem, ProblemKind, Scenario, limits};
use headroom_scheduler::Millis;

use crate::{Simulation, State, Status};

/// The steps that a run is given to settle, and as many again in which it is watched.
const TRIAL_STEPS: u64 = 250_000;
/// A large cluster takes that many steps to fill, so they tell nothing unless they span this many heartbeats.
const FEWEST_HEARTBEATS: u64 = 1000;

/// Refuses a run whose start shows it to be past [`limits::FRUITLESS_STEPS`]. It costs nothing unless the run could be.
pub fn runnable(scenario: Arc<Scenario>) -> Result<Arc<Scenario>, Problem> {
    let preemption = &scenario.settings.preemption;
    let interval = scenario.heartbeat_interval.min(if preemption.enabled { preemption.interval } else { Millis::MAX });
    // ApplicationMasters beat every second.
    let interval = interval.clamp(1, 1000);
    if scenario.duration / interval * (TRIAL_STEPS / FEWEST_HEARTBEATS) <= limits::FRUITLESS_STEPS {
        return Ok(scenario);
    }
    let mut simulation = Simulation::new(Arc::clone(&scenario));
    let [(from, before), (to, after)] = [(); 2].map(|()| {
        _ = (0..TRIAL_STEPS).all(|_| simulation.step_relayed(Millis::MAX, &mut ()));
        (simulation.now(), achievements(simulation.state()))
    });
    let is_stuck = !simulation.is_over() && before == after && to - from >= FEWEST_HEARTBEATS * interval;
    if !is_stuck || (scenario.duration - to) / (to - from).max(1) * TRIAL_STEPS <= limits::FRUITLESS_STEPS {
        return Ok(scenario);
    }
    let message = format!(
        "This run would never end. From {} to {} the scheduler is busy and no task ends, and at that pace its \
         `duration` takes over {} steps.",
        format_time(from),
        format_time(to),
        grouped(limits::FRUITLESS_STEPS),
    );
    Err(ProblemKind::BadInput.because(message).with_hint("Shorten `duration` to see what keeps it busy.".to_owned()))
}

/// Grows whenever an app is submitted or a task finishes.
fn achievements(state: State<'_>) -> u64 {
    let submitted = state.scenario.apps.entries().filter(|&(app, _)| state.status(app) != Status::Unsubmitted);
    let of_app = |app, groups| (0..groups).map(|group| u64::from(state.progress(app, group).finished)).sum::<u64>();
    submitted.map(|(app, spec)| 1 + of_app(app, spec.tasks.len())).sum()
}
