//! The worker.

use gloo_worker::{HandlerId, Worker, WorkerScope};

use crate::{Reply, Request};

pub struct RunWorker;

impl Worker for RunWorker {
    type Message = ();
    type Input = Request;
    type Output = Reply;

    fn create(_: &WorkerScope<Self>) -> Self {
        Self
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, page: HandlerId) {
        match request {
            Request::Load(_) => scope.respond(page, Reply::Refused("This build has no engine.".into())),
            Request::Look(..) => scope.respond(page, Reply::Frame(None)),
            Request::Cancel | Request::Resume => {}
        }
    }
}
