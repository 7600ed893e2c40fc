//! A round's working, written down: each step of the ideal shares, each cut, and each candidate with its fate.

use super::{Claim, Purpose, Round};
use crate::{
    AppId, Container, Millis, PartitionId, Promise, QueueId, RequestKey, Resources, Scheduler, Selector, Table,
};

#[derive(Clone, Debug, Default)]
pub struct RoundTrace {
    pub claims: Table<PartitionId, Table<QueueId, Claim>>,
    pub budget: Resources,
    /// One for each selector that goes by ideal shares.
    pub reckonings: Vec<Reckoning>,
    /// In the order in which they were considered.
    pub candidates: Vec<Candidate>,
    /// Of the apps that owe or are owed inside a leaf.
    pub dues: Vec<Due>,
    /// The requests for which the request-aware selector looked for a node.
    pub sought: Vec<(AppId, RequestKey)>,
    /// The leaves that it left to wait for containers to finish, each with the MB that all leaves lacked.
    pub left_to_turnover: Vec<(QueueId, i64)>,
    pub promises: Vec<Promise>,
    /// Hadoop has thrown, and marks nothing.
    pub has_failed: bool,
}

#[derive(Clone, Debug)]
pub struct Reckoning {
    pub selector: Selector,
    pub fills: Vec<Fill>,
    /// For each partition and each queue but the root.
    pub cuts: Vec<Cut>,
}

/// One step towards a queue's ideal share.
#[derive(Clone, Copy, Debug)]
pub struct Fill {
    pub partition: PartitionId,
    pub queue: QueueId,
    /// `None` for the share that it starts with.
    pub offered: Option<Resources>,
    pub taken: Resources,
    /// What its parent had left before.
    pub supply: Resources,
}

/// From a queue's ideal share to what it must give up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cut {
    pub partition: PartitionId,
    pub queue: QueueId,
    pub ideal: Resources,
    /// What it may keep: its ideal share, or as much of its guarantee as it wants if that is more.
    pub due: Resources,
    /// What it holds above that, and is not killable yet.
    pub over: Resources,
    /// What was left of the budget, if its siblings and it are over by more.
    pub budget: Option<Resources>,
    pub within_budget: Resources,
    /// This and the rest are set only for a leaf that may be preempted.
    pub is_in_dead_zone: bool,
    pub has_factor: bool,
    pub target: Resources,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub container: Container,
    pub selector: Selector,
    pub fate: Candidacy,
    /// What its selector still wanted of its leaf, if it counts that way.
    pub owed: Option<Resources>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Candidacy {
    Chosen,
    /// Nothing is owed of its partition.
    OtherPartition,
    Exempt,
    /// It has nothing of what is still owed.
    NoHelp,
    OverBudget {
        left: Resources,
    },
    /// ApplicationMasters go last, and only while they take more than their share.
    Master,
    /// It would be older than `spare-after` when it died.
    TooOld {
        limit: Millis,
    },
    /// Its user would be at or below its limit without it.
    UserAtLimit {
        limit: Resources,
    },
}

/// What an app holds beside its ApplicationMaster, and what it should.
#[derive(Clone, Copy, Debug)]
pub struct Due {
    pub app: AppId,
    pub partition: PartitionId,
    pub held: Resources,
    pub due: Resources,
}

/// Empty in a plain run, where a note costs one branch.
#[derive(Default)]
pub(super) struct Tracer(Option<Box<RoundTrace>>);

impl Tracer {
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn note(&mut self, write: impl FnOnce(&mut RoundTrace)) {
        if let Some(trace) = &mut self.0 {
            write(trace);
        }
    }

    #[inline]
    pub fn reckon(&mut self, write: impl FnOnce(&mut Reckoning)) {
        if let Some(reckoning) = self.0.as_mut().and_then(|trace| trace.reckonings.last_mut()) {
            write(reckoning);
        }
    }

    #[inline]
    pub fn candidate(&mut self, container: &Container, selector: Selector, fate: Candidacy, owed: Option<Resources>) {
        self.note(|trace| trace.candidates.push(Candidate { container: *container, selector, fate, owed }));
    }
}

impl Scheduler {
    /// What a round would choose now, even with preemption off. It may move reservations, so it is for a clone.
    pub fn trace_round(&mut self, now: Millis) -> RoundTrace {
        self.begin_round(now);
        let mut round = Round::new(self, now, Purpose::Acting);
        let start = RoundTrace { claims: round.ledger.claims.clone(), budget: round.budget, ..RoundTrace::default() };
        round.trace = Tracer(Some(Box::new(start)));
        self.run_selectors(&mut round);
        let trace = round.trace.0.map(|trace| *trace).unwrap_or_default();
        RoundTrace { promises: round.promises, has_failed: round.has_failed, ..trace }
    }
}
