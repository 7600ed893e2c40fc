//! The worker that holds the run's chronicle, and the hooks that ask it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use headroom_analysis::chart::{Chronicle, Drawing, Listing, Outline, Search, Viewport};
use headroom_scenario::{Scenario, edit};
use headroom_scheduler::Millis;
use headroom_wasm::{Channel, Context, Job, Listed, Order, Parcel};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::document::Cluster;
use crate::watch::run::ByPointer;

thread_local! {
    /// The run's, and then its ghost's.
    static CHRONICLES: RefCell<Vec<Chronicle>> = const { RefCell::new(Vec::new()) };
}

#[derive(Serialize, Deserialize)]
pub struct Write {
    scenario: Rc<Parcel>,
    /// Empty unless it may have a ghost.
    text: String,
    until: Millis,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draw(pub Viewport);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct List(pub Search);

impl Job for Write {
    type Output = Outline;

    fn run(self, context: Context<'_>) -> Outline {
        let ghost = edit::ghost(&self.text).and_then(|ghost| headroom_scenario::load(&ghost.text).scenario);
        let runs = if ghost.is_some() { 2.0 } else { 1.0 };
        let write = |(scenario, done): (Arc<Scenario>, f64)| {
            Chronicle::of(scenario, self.until, &|now| {
                (context.progress)((done + now as f64 / self.until as f64) / runs)
            })
        };
        let scenarios = [self.scenario.unpack()].into_iter().chain(ghost).map(Arc::new);
        CHRONICLES.set(scenarios.zip([0.0, 1.0]).map(write).collect());
        CHRONICLES.with_borrow(|all| all[0].outline())
    }
}

impl Job for Draw {
    type Output = Drawing;

    fn run(self, _: Context<'_>) -> Drawing {
        CHRONICLES.with_borrow(|all| all[0].draw(&self.0, all.get(1)))
    }
}

impl Job for List {
    type Output = Listing;

    fn run(self, _: Context<'_>) -> Listing {
        CHRONICLES.with_borrow_mut(|all| all[0].search(&self.0))
    }
}

/// A worker whose chronicle is written.
#[derive(Clone, PartialEq)]
pub struct Source {
    channel: ByPointer<Channel>,
    pub outline: Outline,
}

pub enum Writing {
    /// From 0 to 1.
    Running(f64),
    Done,
    Failed(String),
}

/// Gives the latest source that is ready, which is an earlier run's while the present one is written.
#[hook]
pub fn use_source(run: Option<(Rc<Cluster>, Millis)>) -> (Option<Source>, UseStateHandle<Writing>) {
    let (source, writing) = (use_state(|| None), use_state(|| Writing::Running(0.0)));
    let (set_source, set_writing) = (source.setter(), writing.setter());
    use_effect_with(run, move |run| {
        set_writing.set(Writing::Running(0.0));
        let channel = run.as_ref().map(|(cluster, until)| {
            let text = if edit::may_have_ghost(&cluster.text) { cluster.text.to_string() } else { String::new() };
            let (channel, report) = (Rc::new(Channel::open(drop)), set_writing.clone());
            let weak = Rc::downgrade(&channel);
            let order = Order::new(&Write { scenario: cluster.parcel.clone(), text, until: *until }, move |outline| {
                let ready = outline.as_ref().ok().zip(weak.upgrade());
                set_source.set(ready.map(|(&outline, channel)| Source { channel: ByPointer(channel), outline }));
                set_writing.set(outline.map_or_else(Writing::Failed, |_| Writing::Done));
            });
            channel.run(order.with_progress(move |done| report.set(Writing::Running(done))));
            channel
        });
        move || drop(channel)
    });
    ((*source).clone(), writing)
}

/// The latest answer, with its question. One is asked at a time, so a slow answer only skips questions.
#[hook]
pub fn use_latest<J>(source: &Source, question: J) -> Option<Rc<(J, J::Output)>>
where
    J: Listed + Clone + PartialEq + 'static,
{
    let (latest, redraw) = (use_mut_ref(|| None), use_force_update());
    // What was last asked, of whom, and whether its answer is still to come.
    let asked = use_mut_ref(|| None::<(J, Source, bool)>);
    let (answer, source) = (latest.borrow().clone(), source.clone());
    use_effect(move || {
        let is_needless = |(last, of, is_due): &(J, Source, bool)| *of == source && (*is_due || *last == question);
        if !asked.borrow().as_ref().is_some_and(is_needless) {
            asked.replace(Some((question.clone(), source.clone(), true)));
            let asked = Rc::downgrade(&asked);
            source.channel.0.run(Order::new(&question.clone(), move |output| {
                if let (Some(asked), Ok(output)) = (asked.upgrade(), output) {
                    asked.borrow_mut().iter_mut().for_each(|(.., is_due)| *is_due = false);
                    latest.replace(Some(Rc::new((question, output))));
                    redraw.force_update();
                }
            }));
        }
    });
    answer
}
