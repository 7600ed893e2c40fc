//! Following claims through a run, until each is decided.

use std::sync::Arc;

use headroom_analysis::accounts::Accounts;
use headroom_analysis::view::Moment;
use headroom_scenario::Scenario;
use headroom_scheduler::{Container, Decision, Millis};
use headroom_sim::{Entry, Observer, Simulation, State};

use super::level::Gauge;
use super::target::Target;
use super::{Claim, Event, Limit, Quantity, Test, When};

/// Steps between two reports of progress.
const SLICE: usize = 4096;

/// What decided a claim.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    /// Whether its test passed, before any `not`.
    pub passes: bool,
    pub moment: Moment,
    pub value: Option<f64>,
    pub container: Option<Container>,
}

#[derive(Clone)]
pub(super) struct Watch<'a> {
    pub claim: &'a Claim,
    pub target: Target,
    gauge: Option<Gauge>,
    pub decided: Option<Sighting>,
}

impl<'a> Watch<'a> {
    pub fn new(claim: &'a Claim, target: Target) -> Self {
        let level = if let Test::Compare(Quantity::Level(level), ..) = claim.test { Some(level) } else { None };
        Self { claim, target, gauge: level.map(Gauge::new), decided: None }
    }

    pub fn look(&self, state: State<'_>, accounts: &Accounts, moment: Moment) -> Sighting {
        let Test::Compare(quantity, _, comparison, limit) = self.claim.test else {
            return Sighting { passes: false, moment, value: None, container: None };
        };
        let value = match quantity {
            Quantity::Measure(measure) => self.target.measure(state, accounts, measure),
            Quantity::Level(_) => self.gauge.as_ref().and_then(|it| it.read(state, &self.target)).map(|it| it as f64),
        };
        let limit = match limit {
            Limit::Amount(amount) => amount,
            Limit::Percent(percent) => percent * state.scheduler.cluster_size().memory as f64 / 100.0,
        };
        Sighting { passes: value.is_some_and(|value| comparison.holds(value, limit)), moment, value, container: None }
    }
}

/// A run with its watches. A clone goes on as the original does.
#[derive(Clone)]
pub(super) struct Watched<'a> {
    simulation: Simulation,
    pub watchers: Watchers<'a>,
}

#[derive(Clone)]
pub(super) struct Watchers<'a> {
    accounts: Accounts,
    pub watches: Vec<Watch<'a>>,
    /// Just after the last decision.
    latest: Moment,
}

impl<'a> Watched<'a> {
    pub fn new(scenario: &Arc<Scenario>, watches: Vec<Watch<'a>>) -> Self {
        let simulation = Simulation::new(Arc::clone(scenario));
        let watchers = Watchers { accounts: Accounts::new(simulation.state()), watches, latest: Moment::default() };
        Self { simulation, watchers }
    }

    /// Does all that is due by `time`, and decides what can be.
    pub fn go_to(&mut self, time: Millis, progress: &dyn Fn(Millis)) {
        while (0..SLICE).all(|_| self.simulation.step_relayed(time, &mut self.watchers)) {
            progress(self.simulation.now());
        }
        let state = state_at(&self.simulation, time);
        self.watchers.decide(state, Moment::end_of(state.now), Some(time));
    }

    /// `time` is where it last went to.
    pub fn look(&self, watch: &Watch<'_>, time: Millis) -> Sighting {
        let state = state_at(&self.simulation, time);
        watch.look(state, &self.watchers.accounts, Moment::end_of(state.now))
    }
}

/// A run that is over stays as it ended.
fn state_at(simulation: &Simulation, time: Millis) -> State<'_> {
    let mut state = simulation.state();
    state.now = if simulation.is_over() { state.now } else { time };
    state
}

impl Watchers<'_> {
    /// `reached` is a time at which nothing more is due.
    fn decide(&mut self, state: State<'_>, moment: Moment, reached: Option<Millis>) {
        for watch in self.watches.iter_mut().filter(|watch| watch.decided.is_none()) {
            let [from, to] = watch.claim.when.bounds();
            let (is_open, is_last) = (reached.map_or(state.now > from, |time| time >= from), reached >= Some(to));
            // Whether passing is what settles it early.
            let awaited = match watch.claim.when {
                When::Throughout(..) if is_open => false,
                When::Once(_) => true,
                _ if is_last => true,
                _ => continue,
            };
            let sighting = watch.look(state, &self.accounts, moment);
            watch.decided = (is_last || sighting.passes == awaited).then_some(sighting);
        }
    }
}

impl Observer for Watchers<'_> {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.accounts.record(state, entry);
        let earlier = if self.latest.at == entry.at { self.latest.decisions } else { 0 };
        self.latest = Moment { at: entry.at, decisions: earlier + 1 };
        let Decision::Container(event, container) = entry.decision else { return };
        for watch in self.watches.iter_mut().filter(|watch| watch.decided.is_none()) {
            match (&mut watch.gauge, &watch.claim.test, watch.claim.when) {
                (Some(gauge), ..) if watch.target.has(state, &container) => gauge.follow(event, &container),
                (_, &Test::Next(next, _), When::After(time)) if entry.at > time && Event::of(event) == Some(next) => {
                    let passes = watch.target.has(state, &container);
                    watch.decided =
                        Some(Sighting { passes, moment: self.latest, value: None, container: Some(container) });
                }
                _ => {}
            }
        }
    }

    fn settled(&mut self, state: State<'_>) {
        self.accounts.settled(state);
        self.decide(state, if self.latest.at == state.now { self.latest } else { Moment::end_of(state.now) }, None);
    }
}
