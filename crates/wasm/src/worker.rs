//! Computes a run ahead in slices, and answers the page between them.

use gloo_timers::callback::Timeout;
use gloo_worker::{HandlerId, Worker, WorkerScope};
use headroom_analysis::Recording;
use headroom_analysis::view::Query;
use js_sys::Date;

use crate::{ALLOWANCE_SECONDS, Progress, Reply, Request, last_words};

/// The first slice is long enough to finish most runs, so that an edit shows one new picture and not two.
const FIRST_SLICE_MS: f64 = 120.0;
/// The longest that a request waits for the computing.
const SLICE_MS: f64 = 24.0;
const REPORT_EVERY_MS: f64 = 250.0;
const STEPS_BETWEEN_CLOCK_READINGS: u64 = 64;

pub struct RunWorker {
    job: Option<Job>,
}

struct Job {
    page: HandlerId,
    recording: Recording,
    progress: Progress,
    allowance_ms: f64,
    reported_at: f64,
    /// Dropping it calls the slice off.
    next_slice: Option<Timeout>,
}

impl Worker for RunWorker {
    /// Time for the next slice.
    type Message = ();
    type Input = Request;
    type Output = Reply;

    fn create(_: &WorkerScope<Self>) -> Self {
        Self { job: None }
    }

    fn connected(&mut self, scope: &WorkerScope<Self>, page: HandlerId) {
        let scope = scope.clone();
        last_words::leave(move |reason| scope.respond(page, Reply::Died(reason)));
    }

    fn update(&mut self, scope: &WorkerScope<Self>, (): ()) {
        if let Some(job) = self.job.as_mut().filter(|job| job.progress == Progress::Computing) {
            job.compute(SLICE_MS, scope);
        }
    }

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, page: HandlerId) {
        match (request, &mut self.job) {
            (Request::Load(scenario), job) => {
                *job = None;
                job.insert(Job::new(Recording::new(scenario), page)).start(scope);
            }
            (Request::Look(query, step), job) => {
                let frame = job.as_mut().and_then(|Job { recording, .. }| {
                    let moment = match step {
                        Some((stride, direction)) => recording.step(query, stride, direction)?,
                        None => query.moment,
                    };
                    Some(Box::new(recording.frame(Query { moment, ..query })))
                });
                scope.respond(page, Reply::Frame(frame));
            }
            (Request::Cancel, Some(job)) if job.progress == Progress::Computing => {
                job.progress = Progress::Cancelled;
                job.report(scope);
            }
            (Request::Resume, Some(job)) => job.start(scope),
            (Request::Cancel | Request::Resume, _) => {}
        }
    }
}

impl Job {
    fn new(recording: Recording, page: HandlerId) -> Self {
        Self { page, recording, progress: Progress::Computing, allowance_ms: 0.0, reported_at: 0.0, next_slice: None }
    }

    fn start(&mut self, scope: &WorkerScope<RunWorker>) {
        self.progress = Progress::Computing;
        (self.allowance_ms, self.reported_at) = (f64::from(ALLOWANCE_SECONDS) * 1000.0, 0.0);
        self.compute(FIRST_SLICE_MS, scope);
    }

    fn compute(&mut self, slice_ms: f64, scope: &WorkerScope<RunWorker>) {
        let started = Date::now();
        while !self.recording.extend(STEPS_BETWEEN_CLOCK_READINGS) && Date::now() - started < slice_ms {}
        self.allowance_ms -= Date::now() - started;

        if self.recording.is_complete() {
            self.progress = Progress::Complete;
        } else if self.allowance_ms <= 0.0 {
            self.progress = Progress::OutOfTime;
        }
        // Only a timer lets the page's messages in: a message to ourselves would jump the queue.
        let scope_later = scope.clone();
        let is_computing = self.progress == Progress::Computing;
        self.next_slice = is_computing.then(|| Timeout::new(0, move || scope_later.send_message(())));
        if !is_computing || Date::now() - self.reported_at >= REPORT_EVERY_MS {
            self.report(scope);
        }
    }

    fn report(&mut self, scope: &WorkerScope<RunWorker>) {
        self.reported_at = Date::now();
        scope.respond(self.page, Reply::Progress(self.progress, self.recording.timeline()));
    }
}
