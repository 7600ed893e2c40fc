//! How the scheduler reports what it does.

use crate::checks::Verdict;
use crate::{AppId, Decision, NodeId, QueueId, RequestKey, Scheduler};

/// Hears of decisions and, if it cares to, of the checks that led to them. An unused method compiles to nothing.
pub trait Observer {
    /// `scheduler` already shows the decision.
    fn decided(&mut self, scheduler: &Scheduler, decision: Decision);

    /// A check was made while a node was on offer.
    #[inline]
    fn checked(&mut self, _subject: Subject, _verdict: Verdict) {}
}

/// What a check was about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Node(NodeId),
    Queue(QueueId),
    App(AppId),
    Request(AppId, RequestKey),
}

impl Observer for Vec<Decision> {
    fn decided(&mut self, _: &Scheduler, decision: Decision) {
        self.push(decision);
    }
}
