//! Two runs on one clock.

use std::cell::RefCell;
use std::rc::Rc;

use headroom_analysis::view::{Direction, Moment, Query, Stride, Subject, Timeline};
use headroom_review::Plan;
use headroom_scheduler::Millis;
use headroom_wasm::{Context, Job, Order, Parcel};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::cluster::ClusterView;
use super::keys::use_keys;
use super::phrase::phrase;
use super::player::Action;
use super::status::{absence, status};
use super::timeline::TimelineView;
use super::transport::Transport;
use super::{ByPointer, Opening, Run, use_details, use_run};
use crate::sharing::{Exhibit, tables_button, use_exhibits};

/// Where a step would lead in one run.
#[derive(Serialize, Deserialize)]
pub struct FindStep(Moment, Stride, Direction);

impl Job for FindStep {
    type Output = Option<Moment>;

    fn run(self, context: Context<'_>) -> Option<Moment> {
        context.recording?.step(Query { moment: self.0, ..Query::default() }, self.1, self.2)
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub scenarios: ByPointer<[Rc<Parcel>; 2]>,
    /// A new pair goes there.
    pub openings: ByPointer<[Rc<Opening>; 2]>,
    pub shows_clusters: bool,
    /// Hears the time whenever the clock stands still.
    pub on_rest: Callback<Millis>,
}

#[component]
pub fn Twin(Props { scenarios: ByPointer(scenarios), openings, shows_clusters, on_rest }: &Props) -> Html {
    let a = use_run(scenarios[0].clone(), openings.0[0].clone());
    let b = use_run(scenarios[1].clone(), openings.0[1].clone());
    let now = Both([a, b]);
    use_exhibits(["Run A", "Run B"].into_iter().zip(now.0.clone()).map(|(name, run)| Exhibit { name, run }).collect());
    let latest = use_mut_ref(|| now.clone());
    latest.replace(now.clone());
    let act = use_callback((), move |(side, action), ()| latest.borrow().clone().apply(side, action));
    let acts = use_memo(act, |act| [0, 1].map(|side| act.reform(move |action| (side, action))));

    let (leader, follower) = (now.leader(), &now.0[1 - now.leading()]);
    let (at, is_playing, was_playing) = (leader.moment().at, leader.is_playing(), use_mut_ref(|| false));
    use_effect_with((at, is_playing), {
        let (follow, on_rest) = (follower.act.clone(), on_rest.clone());
        move |_| {
            // A pause rounds the time, so the follower must hear of that as well.
            if was_playing.replace(is_playing) || is_playing {
                follow.emit(Action::Seek(Moment::end_of(at)));
            }
            if !is_playing {
                on_rest.emit(at);
            }
        }
    });

    let (help, show_help) = use_keys(acts[0].clone());
    let end = leader.shown.timeline.as_ref().map_or(0, |timeline| timeline.end);
    html! {
        <div class={classes!("stage", "twin", is_playing.then_some("playing"))}>
            {tables_button()}
            <Transport {is_playing} speed={leader.shown.speed} act={&acts[0]} {show_help} />
            for (side, name) in [(0, "A"), (1, "B")] {
                <Half {name} run={now.0[side].clone()} act={&acts[side]} {at} {end} {is_playing} {shows_clusters} />
            }
            {help}
        </div>
    }
}

impl Twin {
    /// `None` if a side cannot be run.
    pub fn scenarios(plan: &Plan, seed: Option<u32>) -> Option<ByPointer<[Rc<Parcel>; 2]>> {
        Some(ByPointer(plan.scenarios(seed).ok()?.map(|scenario| Rc::new(scenario.into())).into()))
    }
}

#[derive(Clone)]
struct Both([Run; 2]);

impl Both {
    /// The run that lasts longer keeps the time in play.
    fn leading(&self) -> usize {
        let [a, b] = self.0.each_ref().map(|run| run.shown.timeline.as_ref().map(|timeline| timeline.end));
        usize::from(b > a)
    }

    fn leader(&self) -> &Run {
        &self.0[self.leading()]
    }

    fn apply(&self, side: usize, action: Action) {
        let (own, other) = (&self.0[side].act, &self.0[1 - side].act);
        let for_other = match action {
            Action::TogglePlay => return self.leader().act.emit(action),
            Action::Step(stride, direction) => return self.step(stride, direction),
            Action::SeekEnd => {
                let end = self.leader().shown.timeline.as_ref().map_or(0, |timeline| timeline.computed_until);
                return self.apply(side, Action::Seek(Moment::end_of(end)));
            }
            Action::Seek(moment) if moment.decisions > 0 => Action::Seek(Moment::end_of(moment.at)),
            // A container's number means nothing in the other run.
            Action::Select(Some(Subject::Container { app, .. })) => Action::Select(Some(Subject::App(app))),
            _ => action,
        };
        own.emit(action);
        other.emit(for_other);
    }

    /// To the nearer of the two runs' next such moments, a millisecond at a time.
    fn step(&self, stride: Stride, direction: Direction) {
        let (at, is_forward) = (self.leader().moment().at, direction == Direction::Forward);
        let from = if is_forward { Moment::end_of(at) } else { Moment { at, decisions: 0 } };
        let answers = Rc::new(RefCell::new(Vec::new()));
        self.leader().pause();
        for run in &self.0 {
            let (answers, both) = (answers.clone(), self.clone());
            run.order.emit(Order::new(&FindStep(from, stride, direction), move |found| {
                answers.borrow_mut().push(found.ok().flatten().map(|moment| moment.at));
                let [a, b] = answers.borrow()[..] else { return };
                let found = a.into_iter().chain(b);
                if let Some(at) = if is_forward { found.min() } else { found.max() } {
                    both.apply(0, Action::Seek(Moment::end_of(at)));
                }
            }));
        }
    }
}

#[derive(Properties, PartialEq)]
struct HalfProps {
    name: &'static str,
    run: Run,
    act: Callback<Action>,
    at: Millis,
    /// Of the longer run.
    end: Millis,
    is_playing: bool,
    shows_clusters: bool,
}

#[component]
fn Half(HalfProps { name, run, act, at, end, is_playing, shows_clusters }: &HalfProps) -> Html {
    let shown = &run.shown;
    // The details have the selection's life, which is how one sees a task die here and live there.
    use_details(run);
    let stretched = use_memo((shown.timeline.clone().map(ByPointer), *end), |(timeline, end)| {
        timeline.as_ref().map(|ByPointer(own)| Rc::new(Timeline { end: *end, computed_until: *end, ..(**own).clone() }))
    });
    html! {
        <section class="half" aria-label={format!("Run {name}")}>
            if let (Some(timeline), Some(frame)) = (&*stretched, &shown.frame) {
                <p class="half-caption"><b class={classes!("side", *name)}>{*name}</b>
                    <span>
                        <b class="figures">{headroom_analysis::units::clock(frame.caption.at)}</b>{" "}
                        {phrase(&frame.caption.text, act)}
                    </span>
                </p>
                if *shows_clusters {
                    <ClusterView cluster={frame.cluster.clone()} axis={frame.axis} selection={frame.selection} {act} />
                }
                <TimelineView timeline={ByPointer(timeline.clone())} frame={ByPointer(frame.clone())} ghost={None}
                    at={*at.min(end)} {is_playing} {act} />
                {status(shown, &run.act)}
            } else {
                {absence(shown, &run.act)}
            }
        </section>
    }
}
