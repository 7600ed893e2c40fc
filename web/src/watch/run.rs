//! The hook through which the page watches a run.

use std::rc::Rc;

use headroom_analysis::view::{Frame, Moment, Phrase, Subject, Timeline};
use headroom_scheduler::{AppId, Millis, QueueId};
use headroom_wasm::{Order, Parcel, Progress};
use yew::prelude::*;

use super::connection::Connection;
use super::player::{Action, Excerpt, Player, Shown};

/// Where to start watching.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub moment: Moment,
    /// As [`Run::selection`] gives it. Anything else selects nothing.
    pub selection: String,
    /// Plays the opening example's first seconds instead.
    pub tour: bool,
    /// Starts to play, unless the viewer prefers reduced motion.
    pub plays: bool,
    /// Plays that far and stops. With reduced motion, it opens there.
    pub excerpt: Option<Excerpt>,
    /// The viewer cannot go past it.
    pub horizon: Option<Millis>,
    /// The scenario is the viewer's own, so it computes for as long as it takes.
    pub is_own: bool,
}

impl Opening {
    /// Paused there.
    pub fn at(moment: Moment, selection: Option<Subject>) -> Self {
        Self { moment, selection: selection.map(|subject| subject.to_string()).unwrap_or_default(), ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Run {
    pub(super) shown: Rc<Shown>,
    pub(super) act: Callback<Action>,
    pub select_app: Callback<AppId>,
    pub select_queue: Callback<QueueId>,
    /// Hands a job to the worker that holds the run.
    pub order: Callback<Order>,
}

impl Run {
    pub fn moment(&self) -> Moment {
        self.shown.moment
    }

    pub fn selection(&self) -> String {
        self.shown.selection.map(|subject| subject.to_string()).unwrap_or_default()
    }

    /// Leads to what is on screen.
    pub fn opening(&self) -> Opening {
        Opening::at(self.shown.moment, self.shown.selection)
    }

    /// Whether there is a picture, or a reason why not.
    pub fn has_answered(&self) -> bool {
        self.shown.frame.is_some() || self.shown.failure.is_some()
    }

    /// How far the run is computed, once that has stopped.
    pub(super) fn reach(&self) -> Option<Millis> {
        let timeline = self.shown.timeline.as_ref().filter(|_| self.shown.progress != Progress::Computing);
        timeline.map(|timeline| timeline.computed_until)
    }

    pub fn horizon(&self) -> Option<Millis> {
        self.shown.horizon
    }

    pub fn is_complete(&self) -> bool {
        self.shown.progress == Progress::Complete
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.shown.frame.as_deref()
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        self.shown.timeline.as_deref()
    }

    /// Stops at a moment.
    pub fn visit(&self, moment: Moment, selection: Option<Subject>) {
        self.pause();
        self.act.emit(Action::Seek(moment));
        self.act.emit(Action::Select(selection));
    }

    /// With links that act on this run.
    pub fn phrase(&self, text: &Phrase) -> Html {
        super::phrase::phrase(text, &self.act)
    }

    pub fn seek<E: 'static>(&self, moment: Moment) -> Callback<E> {
        self.act.reform(move |_| Action::Seek(moment))
    }

    pub fn is_playing(&self) -> bool {
        self.shown.is_playing
    }

    pub fn select(&self, subject: Subject) {
        self.act.emit(Action::Select(Some(subject)));
    }

    pub fn pause(&self) {
        if self.is_playing() {
            self.act.emit(Action::TogglePlay);
        }
    }

    pub fn selected_app(&self) -> Option<AppId> {
        self.shown.selection?.app().map(AppId)
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shown, &other.shown)
    }
}

/// Runs a scenario. Another reruns at the same moment, and a new `opening` goes there. Both count by pointer.
#[hook]
pub fn use_run(scenario: Rc<Parcel>, opening: Rc<Opening>) -> Run {
    let redraw = use_force_update();
    let connection = use_memo((), |()| Connection::new(move || redraw.force_update())).as_ref().clone();
    let act = use_callback((), {
        let connection = connection.clone();
        move |action, ()| connection.update(|player| player.apply(action))
    });
    let order = use_callback((), {
        let connection = connection.clone();
        move |order, ()| connection.order(order)
    });
    let select_app = use_callback(act.clone(), |AppId(app), act| act.emit(Action::Select(Some(Subject::App(app)))));
    let select_queue = use_callback(act.clone(), |QueueId(id), act| act.emit(Action::Select(Some(Subject::Queue(id)))));

    // An effect would wait until the page is drawn, and the worker can compute meanwhile.
    let last = use_mut_ref(|| None);
    let now = (ByPointer(scenario.clone()), ByPointer(opening.clone()));
    let before = last.replace(Some(now.clone()));
    if before.as_ref() != Some(&now) {
        let (loaded, opened) = before.unzip();
        connection.update_unseen(|player| {
            if loaded != Some(now.0) {
                player.load(scenario);
            }
            if opened != Some(now.1) {
                open(player, &opening);
            }
        });
    }
    Run { shown: Rc::new(connection.shown()), act, select_app, select_queue, order }
}

fn open(player: &mut Player, opening: &Opening) {
    (player.shown.horizon, player.is_bounded) = (opening.horizon, !opening.is_own);
    player.open(opening.moment, Subject::parse(&opening.selection));
    if opening.plays && !prefers_reduced_motion() {
        player.shown.is_playing = true;
    }
    match opening.excerpt {
        Some(excerpt) if prefers_reduced_motion() => player.open(Moment::end_of(excerpt.until), None),
        Some(excerpt) => player.play(excerpt),
        None => {}
    }
    if opening.tour {
        player.start_tour();
        if prefers_reduced_motion() {
            player.end_tour();
        }
    }
}

fn prefers_reduced_motion() -> bool {
    let query = gloo::utils::window().match_media("(prefers-reduced-motion: reduce)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

/// Equal only to its own clones, which is also quick to tell.
pub struct ByPointer<T>(pub Rc<T>);

impl<T> Clone for ByPointer<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for ByPointer<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
