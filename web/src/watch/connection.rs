//! Ties a [`Player`] to a worker, to the display's clock and to the page.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::{Rc, Weak};

use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use headroom_wasm::{Channel, Context, Job, Order, Reply};
use serde::{Deserialize, Serialize};
use yew::platform::spawn_local;

use super::player::{Player, Shown};

/// A worker that owes an answer and says nothing for this long is taken for dead.
const PATIENCE_SECONDS: u32 = 30;
/// A hidden tab gets no frames, and should come back where it was left.
const LONGEST_TICK_MS: f64 = 250.0;

/// Gives a worker the selectors that Hadoop's defaults do not need, which are a part of their own.
#[derive(Serialize, Deserialize)]
pub struct AddSelectors;

impl Job for AddSelectors {
    type Output = ();

    fn run(self, _: Context<'_>) {
        headroom_wasm::add_selectors();
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Selectors {
    #[default]
    Basic,
    Fetching,
    All,
}

pub struct Connection {
    this: Weak<Self>,
    player: RefCell<Player>,
    worker: RefCell<Option<Channel>>,
    /// A fast one, started and warmed up, for when the small one may be replaced.
    understudy: RefCell<Option<Channel>>,
    selectors: Cell<Selectors>,
    watchdog: RefCell<Option<Timeout>>,
    next_tick: RefCell<Option<AnimationFrame>>,
    last_tick: Cell<Option<f64>>,
    redraw: Box<dyn Fn()>,
}

impl Connection {
    pub fn new(redraw: impl Fn() + 'static) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            player: RefCell::new(Player::new()),
            worker: RefCell::default(),
            understudy: RefCell::default(),
            selectors: Cell::default(),
            watchdog: RefCell::default(),
            next_tick: RefCell::default(),
            last_tick: Cell::default(),
            redraw: Box::new(redraw),
        })
    }

    pub fn shown(&self) -> Shown {
        self.player.borrow().shown.clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Player)) {
        self.update_unseen(change);
        (self.redraw)();
    }

    /// For a caller that is about to draw.
    pub fn update_unseen(&self, change: impl FnOnce(&mut Player)) {
        change(&mut self.player.borrow_mut());
        self.follow_player();
    }

    pub fn order(&self, order: Order) {
        self.worker().run(order);
    }

    fn worker(&self) -> RefMut<'_, Channel> {
        RefMut::map(self.worker.borrow_mut(), |worker| {
            worker.get_or_insert_with(|| {
                let understudy = self.understudy.take().filter(|understudy| !understudy.is_dead());
                understudy.unwrap_or_else(|| Channel::open(self.later(Self::receive)))
            })
        })
    }

    /// If the run is too far on to start over on it, the next edit will, and should not wait for a cold start.
    fn welcome_fast_engine(&self, (): ()) {
        self.follow_player();
        let is_needed = self.worker.borrow().as_ref().is_some_and(Channel::is_outdone);
        if is_needed && self.understudy.borrow().is_none() {
            let understudy = Channel::open(self.later(|this, reply| {
                // Until it has taken over, it can only tell of its death, which harms nobody.
                if this.understudy.borrow().is_none() {
                    this.receive(reply);
                }
            }));
            self.player.borrow().rehearsal().into_iter().for_each(|request| understudy.send(request));
            self.understudy.replace(Some(understudy));
        }
    }

    fn follow_player(&self) {
        let mut player = self.player.borrow_mut();
        if player.could_start_over() && self.worker.borrow_mut().take_if(|it| it.is_replaceable()).is_some() {
            self.selectors.set(Selectors::All);
            player.reload();
        }
        let must_wait = self.selectors.get() != Selectors::All && player.needs_selectors();
        if must_wait && self.selectors.replace(Selectors::Fetching) == Selectors::Basic {
            self.order(Order::new(&AddSelectors, self.later(Self::receive_selectors)));
        }
        while !must_wait && let Some(request) = player.poll_request() {
            self.worker().send(request);
        }
        if player.expects_reply() {
            self.watchdog.borrow_mut().get_or_insert_with(|| {
                let give_up = self.later(Self::receive);
                let silence = Reply::Died(format!("The engine did not answer for {PATIENCE_SECONDS} seconds."));
                Timeout::new(PATIENCE_SECONDS * 1000, move || give_up(silence))
            });
        }
        if player.shown.is_playing {
            self.next_tick.borrow_mut().get_or_insert_with(|| request_animation_frame(self.later(Self::tick)));
        } else {
            self.next_tick.take();
            self.last_tick.take();
        }
    }

    fn receive(&self, reply: Reply) {
        self.watchdog.take();
        if matches!(reply, Reply::Long) {
            let welcome = self.later(Self::welcome_fast_engine);
            spawn_local(async move {
                headroom_wasm::fetch_fast_engine().await;
                welcome(());
            });
            return self.follow_player();
        }
        let dead = self.worker.borrow_mut().take_if(|_| matches!(reply, Reply::Died(_)));
        if let (Some(dead), Reply::Died(reason)) = (dead, &reply) {
            self.selectors.take();
            dead.abandon(reason);
        }
        self.update(|player| player.receive(reply));
    }

    fn receive_selectors(&self, outcome: Result<(), String>) {
        match outcome {
            Ok(()) => self.update(|_| self.selectors.set(Selectors::All)),
            // Otherwise the worker has died meanwhile, which is dealt with.
            Err(reason) if self.selectors.get() == Selectors::Fetching => self.receive(Reply::Died(reason)),
            Err(_) => {}
        }
    }

    /// Draws nothing itself: the frame that it asks for will.
    fn tick(&self, now: f64) {
        self.next_tick.take();
        let elapsed = self.last_tick.replace(Some(now)).map_or(0.0, |last| now - last);
        self.player.borrow_mut().advance(elapsed.min(LONGEST_TICK_MS));
        self.follow_player();
    }

    fn later<T>(&self, method: fn(&Self, T)) -> impl Fn(T) + use<T> {
        let this = self.this.clone();
        move |value| {
            if let Some(this) = this.upgrade() {
                method(&this, value);
            }
        }
    }
}
