//! The hook that runs many jobs on a pool, with progress, and with a way to stop and go on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use headroom_wasm::{ALLOWANCE_SECONDS, Listed, Order, Pool};
use yew::prelude::*;

/// Each holds a copy of its input, so they are made only as the workers get near them.
const MOST_ORDERS: usize = 16;
/// Typing changes the question with each key.
const SETTLE_MS: u32 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Running,
    Done,
    Stopped,
    /// A link is a stranger's input, and must not keep every core busy unasked.
    OutOfTime,
    Failed(String),
}

pub struct Batch<T> {
    order: Box<dyn Fn(usize, Finish<T>) -> Order>,
    outputs: RefCell<Vec<Option<Rc<T>>>>,
    /// Of each job, from 0 to 1.
    fractions: RefCell<Vec<f64>>,
    next: Cell<usize>,
    state: RefCell<State>,
    pool: RefCell<Option<Pool>>,
    timer: RefCell<Option<Timeout>>,
    redraw: UseForceUpdateHandle,
}

type Finish<T> = Box<dyn FnOnce(Result<T, String>)>;

/// Runs `count` jobs, each made from the question and its number. A new question cancels the old one's.
#[hook]
pub fn use_batch<Q, J, T>(question: Option<Q>, count: usize, job: fn(&Q, usize) -> J) -> Option<Rc<Batch<T>>>
where
    Q: Clone + PartialEq + 'static,
    J: Listed<Output = Result<T, String>> + 'static,
    T: 'static,
{
    let redraw = use_force_update();
    let batch = use_memo((question, count), move |(question, _)| {
        let question = question.clone()?;
        let order = move |index, finish: Finish<T>| Order::new(&job(&question, index), |it| finish(it.flatten()));
        let batch = Rc::new(Batch {
            order: Box::new(order),
            outputs: vec![None; count].into(),
            fractions: vec![0.0; count].into(),
            next: Cell::new(0),
            state: State::Running.into(),
            pool: RefCell::default(),
            timer: RefCell::default(),
            redraw,
        });
        batch.after(SETTLE_MS, |batch| {
            batch.after(ALLOWANCE_SECONDS * 1000, |batch| batch.end(State::OutOfTime));
            batch.start();
        });
        Some(batch)
    });
    (*batch).clone()
}

impl<T: 'static> Batch<T> {
    pub fn state(&self) -> State {
        self.state.borrow().clone()
    }

    /// Those that are done, in the order of their jobs.
    pub fn outputs(&self) -> Vec<Rc<T>> {
        self.outputs.borrow().iter().flatten().cloned().collect()
    }

    /// Progress with a button to stop, or why the work has stopped, with one to go on. `label` says how far it is.
    pub fn status(self: &Rc<Self>, label: &str) -> Html {
        let batch = Rc::downgrade(self);
        let toggle = move |_| match batch.upgrade() {
            Some(batch) if batch.state() == State::Running => batch.end(State::Stopped),
            batch => batch.iter().for_each(Self::start),
        };
        let (fractions, state) = (self.fractions.borrow(), self.state());
        let (words, button) = match &state {
            State::Done => return Html::default(),
            State::Running => (label.to_owned(), "Cancel"),
            State::Stopped => (format!("Stopped. {label}"), "Go on"),
            State::OutOfTime => (format!("Stopped after {ALLOWANCE_SECONDS} s. {label}"), "Go on"),
            State::Failed(reason) => (reason.clone(), "Try again"),
        };
        let thousandths = (fractions.iter().sum::<f64>() * 1000.0) as usize / fractions.len().max(1);
        html! {
            <div class="batch figures">
                if state == State::Running { <progress aria-label="Progress" max="1000" value={thousandths.to_string()} /> }
                <span role={(state != State::Running).then_some("status")}>{words}</span>
                <button class="button" onclick={toggle}>{button}</button>
            </div>
        }
    }

    fn after(self: &Rc<Self>, delay: u32, act: fn(&Rc<Self>)) {
        let batch = Rc::downgrade(self);
        self.timer.replace(Some(Timeout::new(delay, move || batch.upgrade().iter().for_each(act))));
    }

    fn start(self: &Rc<Self>) {
        self.state.replace(State::Running);
        self.pool.replace(Some(Pool::default()));
        self.next.set(0);
        (0..MOST_ORDERS).for_each(|_| self.order_next());
        self.redraw.force_update();
    }

    fn order_next(self: &Rc<Self>) {
        let count = self.outputs.borrow().len();
        let Some(index) = (self.next.get()..count).find(|&index| self.outputs.borrow()[index].is_none()) else {
            return;
        };
        self.next.set(index + 1);
        let (batch, watched) = (Rc::downgrade(self), Rc::downgrade(self));
        let finish =
            move |output| batch.upgrade().into_iter().zip([output]).for_each(|(it, output)| it.finish(index, output));
        let progress = move |fraction| watched.upgrade().iter().for_each(|batch| batch.advance(index, fraction));
        let order = (self.order)(index, Box::new(finish)).with_progress(progress);
        self.pool.borrow().iter().zip([order]).for_each(|(pool, order)| pool.run(order));
    }

    fn advance(&self, index: usize, fraction: f64) {
        self.fractions.borrow_mut()[index] = fraction;
        self.redraw.force_update();
    }

    fn finish(self: &Rc<Self>, index: usize, output: Result<T, String>) {
        match output {
            Ok(output) => self.outputs.borrow_mut()[index] = Some(output.into()),
            Err(reason) => return self.end(State::Failed(reason)),
        }
        let is_done = self.outputs.borrow().iter().all(Option::is_some);
        if is_done {
            self.end(State::Done)
        } else {
            self.order_next()
        }
        self.advance(index, 1.0);
    }

    fn end(&self, state: State) {
        self.state.replace(state);
        self.pool.take();
        self.timer.take();
        self.redraw.force_update();
    }
}
