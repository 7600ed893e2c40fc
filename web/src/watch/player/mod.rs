//! Where the viewer is in a run, and what must be asked of the worker next. Knows no browser.

use std::collections::VecDeque;
use std::rc::Rc;

use headroom_analysis::view::{Axis, Direction, Frame, Moment, Query, Stride, Subject, Timeline};
use headroom_scheduler::Millis;
use headroom_wasm::{Parcel, Progress, Reply, Request};

pub const SPEEDS: [u32; 8] = [1, 2, 4, 8, 16, 60, 240, 1000];
/// For how much real time a kill or a heartbeat stays in the picture during play.
const LINGER: Millis = 500;
/// Steps wait their turn, but a held key must not run on long after it is let go.
const MOST_QUEUED_STEPS: usize = 16;

/// The first visit plays the opening example up to a lazy kill, and stops on the reservation that it does not help.
const TOUR_START: Moment = Moment::end_of(106_000);
const TOUR_END: Moment = Moment::end_of(126_800);
const TOUR_SELECTION: Subject = Subject::Container { app: 3, attempt: 1, number: 3 };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Seek(Moment),
    SeekEnd,
    /// Stops at a moment, with a selection.
    Visit(Moment, Subject),
    Step(Stride, Direction),
    Select(Option<Subject>),
    SelectNextWaiting,
    TogglePlay,
    SetSpeed(u32),
    ChangeSpeed(Direction),
    SetAxis(Axis),
    /// The worker has more to tell of the same moment.
    LookAgain,
    Cancel,
    Resume,
}

/// How far to play, and how fast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub until: Millis,
    pub speed: u32,
}

/// All that the components draw.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// The moment wanted. The frame's lags while the worker answers, or if the run does not reach it.
    pub moment: Moment,
    pub selection: Option<Subject>,
    pub axis: Axis,
    pub speed: u32,
    pub is_playing: bool,
    pub frame: Option<Rc<Frame>>,
    pub timeline: Option<Rc<Timeline>>,
    pub progress: Progress,
    /// Why there is no run.
    pub failure: Option<String>,
    /// The last step, if it had nowhere to go.
    pub dead_end: Option<(Stride, Direction)>,
    /// Nothing later may be shown.
    pub horizon: Option<Millis>,
}

impl Shown {
    fn last_moment(&self) -> Moment {
        Moment::end_of(self.horizon.unwrap_or(Millis::MAX))
    }
}

#[derive(Default)]
pub struct Player {
    pub shown: Shown,
    scenario: Option<Rc<Parcel>>,
    /// Whether the scenario may be a stranger's.
    pub is_bounded: bool,
    is_loaded: bool,
    is_touring: bool,
    /// Where the excerpt that is playing ends.
    stop: Option<Millis>,
    has_died: bool,
    is_cancelling: bool,
    command: Option<Request>,
    steps: VecDeque<(Stride, Direction)>,
    /// The query that the frame answers or will answer. One is asked at a time, so a slow worker only skips frames.
    asked: Option<Query>,
    is_waiting: bool,
    /// The step being answered, unless a seek has overruled it.
    step: Option<(Stride, Direction)>,
    /// Play time that does not yet add up to a millisecond.
    spare_time: f64,
}

impl Player {
    pub fn new() -> Self {
        Self { shown: Shown { speed: 4, ..Shown::default() }, ..Self::default() }
    }

    pub fn load(&mut self, scenario: Rc<Parcel>) {
        self.is_touring &= self.scenario.is_none();
        self.scenario = Some(scenario);
        self.has_died = false;
        self.reload();
    }

    pub fn open(&mut self, moment: Moment, selection: Option<Subject>) {
        self.apply(Action::Seek(moment));
        self.shown.selection = selection;
        self.shown.is_playing = false;
    }

    pub fn play(&mut self, Excerpt { until, speed }: Excerpt) {
        if until > self.shown.moment.at {
            (self.stop, self.shown.speed, self.shown.is_playing) = (Some(until), speed, true);
        }
    }

    pub fn start_tour(&mut self) {
        self.open(TOUR_START, None);
        self.shown.speed = 4;
        (self.is_touring, self.shown.is_playing) = (true, true);
    }

    pub fn end_tour(&mut self) {
        self.open(TOUR_END, self.shown.selection.or(Some(TOUR_SELECTION)));
    }

    pub fn apply(&mut self, action: Action) {
        let shown = &mut self.shown;
        shown.dead_end = None;
        match action {
            Action::Seek(moment) => {
                shown.moment = moment;
                self.steps.clear();
                (self.step, self.stop, self.is_touring) = (None, None, false);
            }
            Action::Visit(moment, subject) => self.open(moment, Some(subject)),
            Action::SeekEnd => {
                let end = shown.timeline.as_ref().map_or(0, |timeline| timeline.computed_until);
                shown.is_playing = false;
                self.apply(Action::Seek(Moment::end_of(end)));
            }
            Action::Step(stride, direction) => {
                (shown.is_playing, self.stop, self.is_touring) = (false, None, false);
                if self.steps.len() < MOST_QUEUED_STEPS {
                    self.steps.push_back((stride, direction));
                }
            }
            Action::Select(subject) => shown.selection = subject,
            Action::SelectNextWaiting => {
                let waiting = shown.frame.as_ref().map_or(&[][..], |frame| &frame.details.waiting);
                let after = waiting.iter().skip_while(|&&subject| Some(subject) != shown.selection).nth(1);
                shown.selection = after.or(waiting.first()).copied().or(shown.selection);
            }
            Action::TogglePlay => {
                shown.is_playing ^= true;
                self.is_touring = false;
                if !shown.is_playing {
                    // The time goes into links and events, where a round one reads better.
                    shown.moment = Moment::end_of(shown.moment.at.next_multiple_of(100));
                }
                let end = shown.horizon.or(shown.timeline.as_ref().map(|run| run.end));
                if shown.is_playing && end.is_some_and(|end| shown.moment.at >= end) {
                    shown.moment = Moment::default();
                }
            }
            Action::SetSpeed(speed) => shown.speed = speed,
            Action::ChangeSpeed(direction) => {
                let next = match direction {
                    Direction::Forward => SPEEDS.into_iter().find(|&speed| speed > shown.speed),
                    Direction::Back => SPEEDS.into_iter().rfind(|&speed| speed < shown.speed),
                };
                shown.speed = next.unwrap_or(shown.speed);
            }
            Action::SetAxis(axis) => shown.axis = axis,
            Action::LookAgain => self.asked = None,
            Action::Cancel => (self.command, self.is_cancelling) = (Some(Request::Cancel), true),
            Action::Resume if shown.failure.is_some() => self.reload(),
            Action::Resume => {
                (self.command, self.is_bounded, self.is_cancelling) = (Some(Request::Resume), false, false)
            }
        }
        self.shown.moment = self.shown.moment.min(self.shown.last_moment());
    }

    /// Plays on by `elapsed` real milliseconds.
    pub fn advance(&mut self, elapsed: f64) {
        let shown = &mut self.shown;
        let (true, Some(timeline), Some(_)) = (shown.is_playing, &shown.timeline, &shown.frame) else { return };
        let played = self.spare_time + elapsed * f64::from(shown.speed);
        self.spare_time = played.fract();
        let wanted = shown.moment.at.saturating_add(played as Millis);
        shown.moment = Moment::end_of(wanted.min(timeline.computed_until));
        shown.is_playing = wanted < timeline.computed_until || shown.progress == Progress::Computing;
        self.stop = self.stop.or(shown.horizon);
        if let Some(stop) = self.stop.take_if(|stop| shown.moment.at >= *stop) {
            (shown.moment, shown.is_playing) = (Moment::end_of(stop), false);
        }
        if self.is_touring && shown.moment >= TOUR_END {
            self.end_tour();
        }
    }

    pub fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(progress, timeline) => {
                (self.shown.progress, self.shown.timeline) = (progress, Some(Rc::new(timeline)));
                // More of the run may bring the wanted moment, and more of the selection's future.
                self.asked = None;
            }
            Reply::Frame(frame) => {
                self.is_waiting = false;
                match (frame, self.step.take()) {
                    (Some(frame), _) if frame.moment > self.shown.last_moment() => self.asked = None,
                    (Some(frame), step) => {
                        self.shown.moment = step.map_or(self.shown.moment, |_| frame.moment);
                        self.asked =
                            self.asked.map(|asked| step.map_or(asked, |_| Query { moment: frame.moment, ..asked }));
                        self.shown.frame = Some(Rc::from(frame));
                    }
                    (None, Some(step)) => (self.shown.dead_end, self.asked) = (Some(step), None),
                    (None, None) => {}
                }
            }
            Reply::Long => {}
            Reply::Died(reason) => {
                (self.is_waiting, self.step) = (false, None);
                // A second death on one scenario is no accident, and restarting again would never end.
                if std::mem::replace(&mut self.has_died, true) { self.fail(reason) } else { self.reload() }
            }
        }
    }

    /// Call until it gives `None`.
    pub fn poll_request(&mut self) -> Option<Request> {
        if self.shown.failure.is_some() {
            return None;
        }
        if self.command.is_some() || self.is_waiting {
            return self.command.take();
        }
        let scenario = self.scenario.as_ref()?;
        if !std::mem::replace(&mut self.is_loaded, true) {
            return Some(Request::Load {
                scenario: scenario.clone(),
                wanted: self.shown.moment.at,
                is_bounded: self.is_bounded,
            });
        }
        let Shown { moment, selection, axis, speed, is_playing, .. } = self.shown;
        let query =
            Query { moment, selection, axis, linger: if is_playing { LINGER * Millis::from(speed) } else { 0 } };
        self.step = self.steps.pop_front();
        self.is_waiting = self.asked.replace(query) != Some(query) || self.step.is_some();
        self.is_waiting.then_some(Request::Look(query, self.step))
    }

    /// Whether the scenario that waits to be loaded needs more than the selectors that a worker starts with.
    pub fn needs_selectors(&self) -> bool {
        let waiting = self.scenario.as_ref().filter(|_| !self.is_loaded && self.shown.failure.is_none());
        waiting.is_some_and(|scenario| !scenario.is_basic)
    }

    pub fn rehearsal(&self) -> Option<Request> {
        self.scenario.clone().map(Request::Rehearse)
    }

    /// Whether silence from the worker would be a bad sign.
    pub fn expects_reply(&self) -> bool {
        self.shown.failure.is_none() && (self.is_waiting || self.shown.progress == Progress::Computing)
    }

    /// Whether a run is due that a faster worker would finish sooner, and nothing would be lost with the present one.
    pub fn could_start_over(&self) -> bool {
        let is_early = self.shown.timeline.as_ref().is_some_and(|run| run.computed_until < run.end / 2);
        let is_computing = self.shown.progress == Progress::Computing && is_early && !self.is_cancelling;
        !self.is_waiting && (!self.is_loaded || is_computing)
    }

    pub fn reload(&mut self) {
        self.is_cancelling = false;
        (self.is_loaded, self.asked, self.command) = (false, None, None);
        (self.shown.failure, self.shown.dead_end) = (None, None);
    }

    fn fail(&mut self, reason: String) {
        self.shown = Shown { failure: Some(reason), frame: None, timeline: None, is_playing: false, ..self.shown };
    }
}

#[cfg(test)]
mod tests;
