//! Computes a run ahead in slices, and answers the page between them.

use std::cell::{Cell, RefCell};

use gloo_timers::callback::Timeout;
use headroom_analysis::Recording;
use headroom_analysis::view::{Frame, Moment, Query};
use headroom_scheduler::{Lineup, Millis};
use js_sys::Date;

use crate::wire::{self, ToPage};
use crate::worker::respond;
use crate::{ALLOWANCE_SECONDS, Parcel, Progress, Reply, Request};

/// Most runs end within this, and their timeline is then drawn once and not as it grows. A look waits no longer.
const FIRST_REPORT_MS: f64 = 120.0;
const REPORT_EVERY_MS: f64 = 250.0;
/// Once the run has come to the moment wanted, the longest that a request waits for the computing.
const SLICE_MS: f64 = 8.0;
const STEPS_BETWEEN_CLOCK_READINGS: u64 = 256;
/// About 20 ms of the small engine's time.
const STEPS_OF_LONG_RUN: u64 = 64 * STEPS_BETWEEN_CLOCK_READINGS;

thread_local! {
    static RUN: RefCell<Option<Run>> = const { RefCell::new(None) };
    static LINEUP: Cell<Lineup> = const { Cell::new(Lineup::BASIC) };
    static DRAW: Cell<fn(&mut Recording, Query) -> Frame> = const { Cell::new(Recording::bare_frame) };
}

struct Run {
    recording: Recording,
    progress: Progress,
    steps: u64,
    allowance_ms: f64,
    report_at: f64,
    /// Dropping it calls the slice off.
    next_slice: Option<Timeout>,
}

pub fn handle(request: Request) {
    RUN.with_borrow_mut(|run| answer(request, run));
}

/// Until this is called, frames have no details, and the worker needs none of the code that makes them.
pub fn add_details() {
    DRAW.set(Recording::frame);
}

/// Until this is called, only a scenario that can run with [`Lineup::BASIC`] may be loaded.
pub fn add_selectors() {
    LINEUP.set(Lineup::ALL);
}

pub fn with_recording<T>(work: impl FnOnce(Option<&mut Recording>) -> T) -> T {
    RUN.with_borrow_mut(|run| work(run.as_mut().map(|run| &mut run.recording)))
}

fn answer(request: Request, run: &mut Option<Run>) {
    match (request, run) {
        (Request::Load { scenario, wanted, is_bounded }, run) => {
            *run = None;
            run.insert(Run::new(record(&scenario), is_bounded)).compute(wanted);
        }
        (Request::Rehearse(scenario), _) => rehearse(record(&scenario)),
        (Request::Look(query, step), run) => {
            let frame = run.as_mut().and_then(|Run { recording, .. }| {
                let moment = match step {
                    Some((stride, direction)) => recording.step(query, stride, direction)?,
                    None => query.moment,
                };
                Some(Box::new(DRAW.get()(recording, Query { moment, ..query })))
            });
            respond(Reply::Frame(frame));
        }
        (Request::Cancel, Some(run)) if run.progress == Progress::Computing => {
            run.progress = Progress::Cancelled;
            run.report();
        }
        (Request::Resume, Some(run)) => {
            (run.progress, run.allowance_ms, run.report_at) = (Progress::Computing, f64::INFINITY, 0.0);
            run.compute(0);
        }
        (Request::Cancel | Request::Resume, _) => {}
    }
}

fn record(scenario: &Parcel) -> Recording {
    Recording::with_lineup(scenario.unpack().into(), LINEUP.get())
}

fn rehearse(mut recording: Recording) {
    let until = Date::now() + FIRST_REPORT_MS;
    while !recording.extend(STEPS_BETWEEN_CLOCK_READINGS) && Date::now() < until {}
    let query = Query { moment: Moment::end_of(recording.computed_until() / 2), ..Query::default() };
    let frame = DRAW.get()(&mut recording, query);
    for reply in [Reply::Frame(Some(frame.into())), Reply::Progress(Progress::Complete, recording.timeline())] {
        wire::message(&ToPage::Reply(reply), &[]);
    }
}

fn compute_next_slice() {
    RUN.with_borrow_mut(|run| {
        if let Some(run) = run.as_mut().filter(|run| run.progress == Progress::Computing) {
            run.compute(0);
        }
    });
}

impl Run {
    fn new(recording: Recording, is_bounded: bool) -> Self {
        let allowance_ms = if is_bounded { f64::from(ALLOWANCE_SECONDS) * 1000.0 } else { f64::INFINITY };
        let report_at = Date::now() + FIRST_REPORT_MS;
        Self { recording, progress: Progress::Computing, steps: 0, allowance_ms, report_at, next_slice: None }
    }

    /// One slice, which is drawn out to get past `wanted`.
    fn compute(&mut self, wanted: Millis) {
        // Only a timer lets the page's messages in. Set now, its least delay has passed when the slice ends.
        self.next_slice = Some(Timeout::new(0, compute_next_slice));
        let started = Date::now();
        while !self.recording.extend(STEPS_BETWEEN_CLOCK_READINGS) {
            self.steps += STEPS_BETWEEN_CLOCK_READINGS;
            if self.steps == STEPS_OF_LONG_RUN {
                respond(Reply::Long);
            }
            let has_arrived = self.recording.computed_until() > wanted;
            if Date::now() - started >= if has_arrived { SLICE_MS } else { FIRST_REPORT_MS } {
                break;
            }
        }
        self.allowance_ms -= Date::now() - started;

        if self.recording.is_complete() {
            self.progress = Progress::Complete;
        } else if self.allowance_ms <= 0.0 {
            self.progress = Progress::OutOfTime;
        }
        if self.progress != Progress::Computing || Date::now() >= self.report_at {
            self.report();
        }
    }

    fn report(&mut self) {
        self.report_at = Date::now() + REPORT_EVERY_MS;
        respond(Reply::Progress(self.progress, self.recording.timeline()));
    }
}
