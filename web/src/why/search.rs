//! Tries a quest's leads on a pool of workers, and keeps what has come in.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use headroom_analysis::why::{Outcome, Quest, Trial};
use headroom_wasm::{Order, Pool};
use yew::prelude::*;

use super::{Attempt, Baseline};
use crate::document::Text;

/// Someone who steps through a run asks many questions, and wants fixes only for the last.
const PAUSE_MS: u32 = 120;

#[derive(Clone, Default)]
pub struct Search {
    /// One for each lead; `None` until it is in.
    pub trials: Vec<Option<Trial>>,
    pub failure: Option<String>,
}

struct Running {
    search: RefCell<Search>,
    pool: Pool,
    redraw: UseForceUpdateHandle,
}

impl Running {
    fn start(self: &Rc<Self>, text: &str, quest: Quest) {
        let (this, job) = (Rc::downgrade(self), Baseline { text: text.into(), goal: quest.goal });
        let text = job.text.clone();
        self.pool.run(Order::new(&job, move |before| match (this.upgrade(), before) {
            (Some(this), Ok(Some(before))) => this.try_leads(&text, quest, &before),
            (Some(this), failed) => {
                this.note(|search| search.failure = failed.err().or(Some("The scenario does not load.".into())))
            }
            (None, _) => {}
        }));
    }

    fn try_leads(self: &Rc<Self>, text: &str, Quest { goal, leads }: Quest, before: &Outcome) {
        for (position, lead) in leads.into_iter().enumerate() {
            let this = Rc::downgrade(self);
            self.pool.run(Order::new(
                &Attempt { text: text.into(), goal, lead, before: before.clone() },
                move |trial| {
                    let Some(this) = this.upgrade() else { return };
                    this.note(|search| match trial {
                        Ok(trial) => search.trials[position] = Some(trial),
                        Err(reason) => search.failure = Some(reason),
                    });
                },
            ));
        }
    }

    fn note(&self, change: impl FnOnce(&mut Search)) {
        change(&mut self.search.borrow_mut());
        self.redraw.force_update();
    }
}

/// Starts afresh when the text or the quest changes. While `is_stopped`, its workers are gone and its results stay.
#[hook]
pub fn use_search(text: &Text, quest: &Quest, is_stopped: bool) -> Search {
    let redraw = use_force_update();
    let held = use_mut_ref(|| None::<Rc<Running>>);
    let kept = use_memo((text.clone(), quest.clone()), |(_, quest)| {
        held.take();
        RefCell::new(Search { trials: vec![None; quest.leads.len()], failure: None })
    });
    if let Some(running) = &*held.borrow() {
        kept.replace(running.search.borrow().clone());
    }
    let search = kept.borrow().clone();
    let is_over = is_stopped || search.failure.is_some() || search.trials.iter().all(Option::is_some);
    use_effect_with((text.clone(), quest.clone(), is_over), {
        let search = RefCell::new(search.clone());
        move |(text, quest, is_over)| {
            let (text, quest, running) =
                (text.clone(), quest.clone(), Rc::new(Running { search, pool: Pool::default(), redraw }));
            held.replace((!is_over).then(|| Rc::clone(&running)));
            let timer = (!is_over).then(|| Timeout::new(PAUSE_MS, move || running.start(&text, quest)));
            move || drop((timer, held.take()))
        }
    });
    search
}
