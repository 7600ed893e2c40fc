//! Computes a run ahead in slices, and answers the page between them.

use std::cell::{Cell, RefCell};

use gloo_timers::callback::Timeout;
use headroom_analysis::Recording;
use headroom_analysis::view::{Frame, Query};
use headroom_scheduler::Lineup;
use js_sys::Date;

use crate::worker::respond;
use crate::{ALLOWANCE_SECONDS, Progress, Reply, Request};

/// The first slice is long enough to finish most runs, so that an edit shows one new picture and not two.
const FIRST_SLICE_MS: f64 = 120.0;
/// The longest that a request waits for the computing.
const SLICE_MS: f64 = 24.0;
const REPORT_EVERY_MS: f64 = 250.0;
const STEPS_BETWEEN_CLOCK_READINGS: u64 = 64;

thread_local! {
    static RUN: RefCell<Option<Run>> = const { RefCell::new(None) };
    static LINEUP: Cell<Lineup> = const { Cell::new(Lineup::BASIC) };
    static DRAW: Cell<fn(&mut Recording, Query) -> Frame> = const { Cell::new(Recording::bare_frame) };
}

struct Run {
    recording: Recording,
    progress: Progress,
    allowance_ms: f64,
    reported_at: f64,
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
        (Request::Load(scenario), run) => {
            *run = None;
            run.insert(Run::new(Recording::with_lineup(scenario, LINEUP.get()))).start();
        }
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
        (Request::Resume, Some(run)) => run.start(),
        (Request::Cancel | Request::Resume, _) => {}
    }
}

fn compute_next_slice() {
    RUN.with_borrow_mut(|run| {
        if let Some(run) = run.as_mut().filter(|run| run.progress == Progress::Computing) {
            run.compute(SLICE_MS);
        }
    });
}

impl Run {
    fn new(recording: Recording) -> Self {
        Self { recording, progress: Progress::Computing, allowance_ms: 0.0, reported_at: 0.0, next_slice: None }
    }

    fn start(&mut self) {
        self.progress = Progress::Computing;
        (self.allowance_ms, self.reported_at) = (f64::from(ALLOWANCE_SECONDS) * 1000.0, 0.0);
        self.compute(FIRST_SLICE_MS);
    }

    fn compute(&mut self, slice_ms: f64) {
        let started = Date::now();
        while !self.recording.extend(STEPS_BETWEEN_CLOCK_READINGS) && Date::now() - started < slice_ms {}
        self.allowance_ms -= Date::now() - started;

        if self.recording.is_complete() {
            self.progress = Progress::Complete;
        } else if self.allowance_ms <= 0.0 {
            self.progress = Progress::OutOfTime;
        }
        // Only a timer lets the page's messages in.
        let is_computing = self.progress == Progress::Computing;
        self.next_slice = is_computing.then(|| Timeout::new(0, compute_next_slice));
        if !is_computing || Date::now() - self.reported_at >= REPORT_EVERY_MS {
            self.report();
        }
    }

    fn report(&mut self) {
        self.reported_at = Date::now();
        respond(Reply::Progress(self.progress, self.recording.timeline()));
    }
}
