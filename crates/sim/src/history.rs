//! Going back: a run is kept as checkpoints, and any moment is a replay from the one before it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{Lineup, Millis, Scheduler};

use crate::simulation::Checkpoint;
use crate::{Entry, Input, Observer, Simulation, State};

/// The state once so many of a millisecond's decisions have been made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub at: Millis,
    /// More than there are means the end of that millisecond.
    pub decisions: u32,
}

impl Moment {
    pub fn end_of(at: Millis) -> Self {
        Self { at, decisions: u32::MAX }
    }
}

/// The bytes that checkpoints may take.
const BUDGET: usize = 384 << 20;
const MOST_CHECKPOINTS: usize = 512;
/// The work between checkpoints, whose replay takes from about 1 to 15 ms. A step is one unit of it.
const SPACING: RangeInclusive<u64> = 8192..=88_000;
/// What a step takes beyond that if the scheduler has to search, at a heartbeat or in a round.
const WORK_OF_INPUT: u64 = 3;
/// Within that range, large checkpoints are further apart, so that making them is a small part of the work.
const BYTES_PER_WORK: usize = 7;

#[derive(Debug)]
pub struct History {
    ahead: Simulation,
    /// The first is the start. When they outgrow the budget, every other one goes and the spacing doubles.
    checkpoints: Vec<Checkpoint>,
    doublings: u32,
    work_to_checkpoint: u64,
    /// Where the last look ended, so that playing forwards replays nothing twice. All before `.0` is done, nothing later.
    cursor: Option<(Millis, Simulation)>,
}

impl History {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self::with_lineup(scenario, Lineup::ALL)
    }

    /// See [`Scenario::can_run_with`].
    pub fn with_lineup(scenario: Arc<Scenario>, lineup: Lineup) -> Self {
        let ahead = Simulation::with_lineup(scenario, lineup);
        let mut history = Self { ahead, checkpoints: Vec::new(), doublings: 0, work_to_checkpoint: 0, cursor: None };
        history.keep_checkpoint();
        history
    }

    /// Computes up to `steps` more steps of the run, and tells whether it is over.
    pub fn extend(&mut self, steps: u64, observer: &mut dyn Observer) -> bool {
        for _ in 0..steps {
            let mut relay = Relay { observer, inputs: 0 };
            if !self.ahead.step_until(Millis::MAX, &mut relay) {
                break;
            }
            self.work_to_checkpoint = self.work_to_checkpoint.saturating_sub(1 + WORK_OF_INPUT * relay.inputs);
            if self.work_to_checkpoint == 0 {
                self.keep_checkpoint();
            }
        }
        self.ahead.is_over()
    }

    fn keep_checkpoint(&mut self) {
        let checkpoint = Checkpoint::of(&mut self.ahead, self.checkpoints.last());
        let spacing = ((checkpoint.bytes / BYTES_PER_WORK) as u64).clamp(*SPACING.start(), *SPACING.end());
        self.checkpoints.push(checkpoint);
        let bytes: usize = self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).sum();
        if self.checkpoints.len() > if bytes > BUDGET { 2 } else { MOST_CHECKPOINTS } {
            self.checkpoints = std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
            self.doublings += 1;
        }
        self.work_to_checkpoint = spacing << self.doublings;
    }

    /// The run as far as it has been computed.
    pub fn ahead(&self) -> &Simulation {
        &self.ahead
    }

    pub fn computed_until(&self) -> Millis {
        self.ahead.now()
    }

    /// When the run ends, once that is known.
    pub fn end(&self) -> Option<Millis> {
        self.ahead.is_over().then(|| self.ahead.now())
    }

    /// A simulation that has done everything before `time`, and nothing at or after it.
    pub fn just_before(&mut self, time: Millis) -> &Simulation {
        let earlier = self.checkpoints.partition_point(|checkpoint| checkpoint.now() < time);
        let checkpoint = &self.checkpoints[earlier.saturating_sub(1)];
        let cursor = self.cursor.take().filter(|(before, cursor)| *before <= time && cursor.now() >= checkpoint.now());
        let mut simulation = cursor.map_or_else(|| checkpoint.restore(), |(_, cursor)| cursor);
        while time > 0 && step_until(&mut simulation, time - 1, &mut ()) {}
        &self.cursor.insert((time, simulation)).1
    }

    /// Looks at the state at a moment.
    pub fn inspect<R>(&mut self, moment: Moment, look: impl FnOnce(State<'_>) -> R) -> R {
        let after_all = moment.decisions == u32::MAX;
        let start = self.just_before(moment.at + Millis::from(after_all));
        if after_all || moment.decisions == 0 {
            return look(State { now: moment.at, ..start.state() });
        }
        let mut simulation = start.clone();
        let mut watch = Watch { decisions: moment.decisions, look: Some(look), seen: None };
        while watch.seen.is_none() && step_until(&mut simulation, moment.at, &mut watch) {}
        match (watch.seen, watch.look) {
            (Some(seen), _) => seen,
            (None, look) => look.expect("it has not been called")(State { now: moment.at, ..simulation.state() }),
        }
    }

    /// The scheduler as an input at `time` finds it.
    pub fn before_input(&mut self, time: Millis, input: Input) -> Scheduler {
        let mut simulation = self.just_before(time).clone();
        simulation.stop_skipping();
        let mut ambush = Ambush { time, input, seen: None };
        while ambush.seen.is_none() && step_until(&mut simulation, time, &mut ambush) {}
        // A round that is skipped all the same would have come last, and changed nothing.
        ambush.seen.unwrap_or_else(|| simulation.state().scheduler.clone())
    }

    /// Tells `observer` again of all that happens from `from` to `to`, both included.
    pub fn replay(&mut self, from: Millis, to: Millis, observer: &mut dyn Observer) {
        self.replay_around(from, from..=to, observer);
    }

    /// Like [`Self::replay`], and a look at `time`, within that span, then has nothing to replay once more.
    pub fn replay_around(&mut self, time: Millis, span: RangeInclusive<Millis>, observer: &mut dyn Observer) {
        let (from, to) = span.into_inner();
        self.just_before(from);
        let (before, cursor) = self.cursor.as_mut().expect("that has set it");
        *before = time.min(to).max(from);
        while *before > from && step_until(cursor, *before - 1, observer) {}
        let mut simulation = cursor.clone();
        while step_until(&mut simulation, to, observer) {}
    }
}

/// Each type of observer compiles a copy of the engine, so a history uses one type for all, which the page downloads once.
fn step_until(simulation: &mut Simulation, limit: Millis, observer: &mut dyn Observer) -> bool {
    simulation.step_until(limit, &mut Relay { observer, inputs: 0 })
}

impl Simulation {
    /// Like [`Self::step_until`], but on the copy of the engine that a [`History`] uses. It passes on no checks.
    pub fn step_relayed(&mut self, limit: Millis, observer: &mut dyn Observer) -> bool {
        step_until(self, limit, observer)
    }
}

/// Passes on no checks. To hear those, step a clone of [`History::just_before`].
struct Relay<'a> {
    observer: &'a mut dyn Observer,
    inputs: u64,
}

impl Observer for Relay<'_> {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.observer.record(state, entry);
    }

    fn settled(&mut self, state: State<'_>) {
        self.observer.settled(state);
    }

    fn before(&mut self, state: State<'_>, input: Input) {
        self.inputs += 1;
        self.observer.before(state, input);
    }
}

/// Takes a copy of the scheduler just before one input.
struct Ambush {
    time: Millis,
    input: Input,
    seen: Option<Scheduler>,
}

impl Observer for Ambush {
    fn record(&mut self, _: State<'_>, _: &Entry) {}

    fn before(&mut self, state: State<'_>, input: Input) {
        if (state.now, input) == (self.time, self.input) {
            self.seen = Some(state.scheduler.clone());
        }
    }
}

/// Calls `look` at the decision with the given number.
struct Watch<F, R> {
    decisions: u32,
    look: Option<F>,
    seen: Option<R>,
}

impl<F: FnOnce(State<'_>) -> R, R> Observer for Watch<F, R> {
    fn record(&mut self, state: State<'_>, _: &Entry) {
        self.decisions = self.decisions.saturating_sub(1);
        if let Some(look) = self.look.take_if(|_| self.decisions == 0) {
            self.seen = Some(look(state));
        }
    }
}
