//! The page's end of a worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};

use crate::launch::{has_fast_engine, launch};
use crate::wire::{self, Ticket, ToPage, ToWorker};
use crate::{Order, Reply, Request};

/// Dropping it ends the worker, even in the middle of its work, and its orders hear nothing more.
pub struct Channel {
    worker: Worker,
    is_fast: bool,
    inbox: Rc<Inbox>,
    next_ticket: Cell<Ticket>,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn()>,
}

struct Inbox {
    receive: Box<dyn Fn(Reply)>,
    orders: RefCell<Vec<(Ticket, Order)>>,
    is_dead: Cell<bool>,
}

impl Channel {
    pub fn open(receive: impl Fn(Reply) + 'static) -> Self {
        let (worker, is_fast) = (launch(), has_fast_engine());
        let inbox = Rc::new(Inbox { receive: Box::new(receive), orders: RefCell::default(), is_dead: false.into() });

        let on_message = wire::listener({
            let inbox = inbox.clone();
            move |header, body| inbox.handle(header, body)
        });
        let on_error = Closure::new({
            let inbox = inbox.clone();
            move || inbox.die("The engine could not be fetched, or ran out of memory.".into())
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Self { worker, is_fast, inbox, next_ticket: Cell::new(0), _on_message: on_message, _on_error: on_error }
    }

    pub fn send(&self, request: Request) {
        self.post(&ToWorker::Request(request), &[]);
    }

    pub fn run(&self, mut order: Order) {
        let ticket = self.next_ticket.replace(self.next_ticket.get().wrapping_add(1));
        self.post(&ToWorker::Job(ticket, order.name.into()), &std::mem::take(&mut order.input));
        self.inbox.orders.borrow_mut().push((ticket, order));
    }

    /// Ends the worker, and fails its orders with this reason.
    pub fn abandon(self, reason: &str) {
        self.inbox.fail_orders(reason);
    }

    /// Whether a new worker would be faster.
    pub fn is_outdone(&self) -> bool {
        !self.is_fast && has_fast_engine()
    }

    /// Whether it is outdone, and owes no order an answer.
    pub fn is_replaceable(&self) -> bool {
        self.is_outdone() && self.is_idle()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.inbox.orders.borrow().is_empty()
    }

    pub fn is_dead(&self) -> bool {
        self.inbox.is_dead.get()
    }

    fn post(&self, header: &ToWorker, body: &[u8]) {
        let (message, transfer) = wire::message(header, body);
        self.worker.post_message_with_transfer(&message, &transfer).unwrap_throw();
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

// Nothing is borrowed during a callback, which may place another order or drop the channel.
impl Inbox {
    fn handle(&self, header: ToPage, body: &[u8]) {
        let position = |wanted| self.orders.borrow().iter().position(|(ticket, _)| *ticket == wanted);
        match header {
            ToPage::Reply(Reply::Died(reason)) => self.die(reason),
            ToPage::Reply(reply) => (self.receive)(reply),
            ToPage::Progress(ticket, fraction) => {
                let Some(position) = position(ticket) else { return };
                let progress = self.orders.borrow()[position].1.progress.clone();
                progress(fraction);
            }
            ToPage::Done(ticket, outcome) => {
                let Some(position) = position(ticket) else { return };
                let (_, order) = self.orders.borrow_mut().remove(position);
                (order.done)(outcome.map(|()| body));
            }
        }
    }

    fn die(&self, reason: String) {
        if !self.is_dead.replace(true) {
            (self.receive)(Reply::Died(reason.clone()));
            self.fail_orders(&reason);
        }
    }

    fn fail_orders(&self, reason: &str) {
        self.orders.take().into_iter().for_each(|(_, order)| (order.done)(Err(reason.to_owned())));
    }
}
