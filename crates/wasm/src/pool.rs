//! Runs jobs side by side, on workers of their own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::job::Done;
use crate::{Channel, Order};

/// Each may hold a run's worth of memory.
const MOST_WORKERS: usize = 8;

/// It opens workers as orders need them. Dropping its last clone cancels all that is unfinished.
#[derive(Clone, Default)]
pub struct Pool(Rc<RefCell<Crew>>);

#[derive(Default)]
struct Crew {
    workers: Vec<Channel>,
    waiting: VecDeque<Order>,
}

impl Pool {
    /// Orders start in the order given, each on a worker that has no other.
    pub fn run(&self, order: Order) {
        let crew = Rc::downgrade(&self.0);
        let done: Done = Box::new(move |output| {
            (order.done)(output);
            if let Some(crew) = crew.upgrade() {
                crew.borrow_mut().hand_out();
            }
        });
        let mut crew = self.0.borrow_mut();
        crew.waiting.push_back(Order { done, ..order });
        crew.hand_out();
    }
}

impl Crew {
    fn hand_out(&mut self) {
        self.workers.retain(|worker| !worker.is_dead() && !worker.is_replaceable());
        while !self.waiting.is_empty() {
            if self.workers.len() < size() && !self.workers.iter().any(Channel::is_idle) {
                self.workers.push(Channel::open(drop));
            }
            let Some(worker) = self.workers.iter().find(|worker| worker.is_idle()) else { return };
            self.waiting.pop_front().into_iter().for_each(|order| worker.run(order));
        }
    }
}

/// Leaves a core to the page, if there are more than two.
fn size() -> usize {
    let cores = web_sys::window().map_or(1.0, |window| window.navigator().hardware_concurrency()) as usize;
    cores.saturating_sub(1).clamp(2, MOST_WORKERS)
}
