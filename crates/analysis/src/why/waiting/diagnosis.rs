//! What the scheduler's verdicts on a request come to: how near each node is to serving it, and which limit refuses.

use headroom_scheduler::checks::{Fit, Veto};
use headroom_scheduler::{App, Ceilings, Loan, Prospect, QueueId, Request, Resources, Scheduler};

use crate::why::case::Case;

/// How near a node is to serving a request, the farthest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    WrongAttributes,
    Blacklisted,
    NotNamed,
    TooSmall,
    Short,
    /// It has room, but is reserved for another request or promised to one.
    Taken,
    /// Lazy mode: it has room counting killable containers, which the leaf may not kill.
    Gated,
    NothingToTrade,
    /// By this request, which does not fit yet.
    Reserved,
    NotBorrowedYet,
    Distant,
    Vetoed,
    /// It has room once it reports that some containers have stopped.
    Freeing,
    Open,
    Promised,
    /// Reserved by this request, which fits now.
    Ready,
}

/// A limit that refuses a request on every node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Access(QueueId),
    Maximum(QueueId),
    User { used: Resources, limit: Resources },
    Quota,
    Loan(Loan),
}

/// A request and one partition that could serve it.
pub(super) struct Diagnosis<'a> {
    pub case: Case<'a>,
    pub app: &'a App,
    pub request: &'a Request,
    pub ceilings: Ceilings,
    pub nodes: Vec<(Standing, Prospect)>,
}

impl<'a> Diagnosis<'a> {
    /// `scratch` is a clone of the case's scheduler.
    pub fn of(case: Case<'a>, scratch: &mut Scheduler, app: &'a App, request: &'a Request) -> Self {
        let mut ways = scratch.probe(app.id, request.key).into_iter().map(|(ceilings, prospects)| {
            let way = Self { case, app, request, ceilings, nodes: Vec::new() };
            Self { nodes: prospects.into_iter().map(|it| (way.standing(&it), it)).collect(), ..way }
        });
        let own = ways.next().expect("a request has a partition");
        let promise = |way: &Self| way.best().filter(|&best| best >= Standing::Promised || way.limits().is_empty());
        ways.fold(own, |best, borrowed| {
            let is_better = promise(&borrowed) >= Some(Standing::Reserved) && promise(&borrowed) > promise(&best);
            let holds_reservation =
                borrowed.those(Standing::Reserved).next().is_some() && best.best() < Some(Standing::Reserved);
            if is_better || holds_reservation || best.nodes.is_empty() && !borrowed.nodes.is_empty() {
                borrowed
            } else {
                best
            }
        })
    }

    fn standing(&self, prospect: &Prospect) -> Standing {
        let (case, request) = (self.case, self.request);
        let node = &case.scheduler.nodes()[prospect.node];
        let is_own = node.reservation.is_some_and(|slot| request.reservations.contains(&slot));
        let (is_freeing, has_room) = (case.fits(request.size, node.vacant()), case.fits(request.size, node.room()));
        let is_taken = !node.promises.is_empty() || node.reservation.is_some() && !is_own;
        let is_granted = matches!(prospect.fit, Fit::Grant { .. })
            && !matches!(prospect.commit, Err(Veto::VictimGone | Veto::NodeOverdrawn));
        match prospect.fit {
            _ if node.promises.iter().any(|it| (it.app, it.request) == (self.app.id, request.key)) => {
                Standing::Promised
            }
            _ if is_own
                && is_granted
                && !is_taken
                && prospect.commit.is_ok()
                && prospect.locality.accepts.is_some() =>
            {
                Standing::Ready
            }
            _ if is_own => Standing::Reserved,
            _ if !prospect.meets_constraints => Standing::WrongAttributes,
            _ if prospect.is_blacklisted => Standing::Blacklisted,
            _ if prospect.eventually.is_none() => Standing::NotNamed,
            Fit::NodeTooSmall => Standing::TooSmall,
            _ if is_taken && (is_freeing || has_room) => Standing::Taken,
            _ if is_taken => Standing::Short,
            Fit::NothingToTrade(_) => Standing::NothingToTrade,
            _ if is_granted && self.ceilings.borrowing.is_some_and(|it| !it.passes) => Standing::NotBorrowedYet,
            _ if is_granted && prospect.locality.accepts.is_none() => Standing::Distant,
            _ if is_granted && prospect.commit.is_err() => Standing::Vetoed,
            _ if is_granted => Standing::Open,
            _ if is_freeing => Standing::Freeing,
            _ if has_room && !case.scheduler.check_gate(self.app.queue, node.spec.partition, false).passes => {
                Standing::Gated
            }
            _ => Standing::Short,
        }
    }

    /// `None` without nodes.
    pub fn best(&self) -> Option<Standing> {
        self.nodes.iter().map(|&(standing, _)| standing).max()
    }

    pub fn those(&self, wanted: Standing) -> impl Iterator<Item = &Prospect> {
        self.nodes.iter().filter(move |(standing, _)| *standing == wanted).map(|(_, prospect)| prospect)
    }

    /// The nodes on which it could ever run.
    pub fn suitable(&self) -> impl Iterator<Item = &Prospect> {
        self.nodes.iter().filter(|(standing, _)| *standing >= Standing::Short).map(|(_, prospect)| prospect)
    }

    /// The queue whose maximum refuses it on the way down. The root stands for a full partition.
    pub fn full_queue(&self) -> Option<QueueId> {
        let Ceilings { queues, headroom, .. } = &self.ceilings;
        let refusing = queues.iter().rfind(|it| !it.check.passes).or(queues.last().filter(|_| !headroom.passes));
        refusing.map(|ceiling| ceiling.set_by)
    }

    /// The limits that refuse it, in the order in which they are checked. A full partition is none.
    pub fn limits(&self) -> Vec<Limit> {
        let Ceilings { barred, user, quota, loan, partition, .. } = self.ceilings;
        // A loan is beside the point on a cluster that is full, but not on one whose room is only reserved.
        let reserved = self.case.holding(QueueId::ROOT, partition).reserved.memory;
        let case = self.case;
        let is_own = |queue: &QueueId| {
            !case.fits(case.scheduler.partition_size(partition), case.holding(*queue, partition).maximum)
        };
        let mut limits: Vec<_> = [
            barred.map(Limit::Access),
            self.full_queue().filter(|&queue| queue != QueueId::ROOT).map(Limit::Maximum),
            (!user.passes).then_some(Limit::User { used: user.used, limit: user.limit }),
            quota.filter(|quota| !quota.passes).map(|_| Limit::Quota),
            loan.filter(|loan| !loan.passes && loan.left + reserved >= 0).map(Limit::Loan),
        ]
        .into_iter()
        .flatten()
        .collect();
        if limits.is_empty() && self.best() == Some(Standing::Vetoed) {
            limits.extend(self.those(Standing::Vetoed).find_map(|prospect| match prospect.commit {
                Err(Veto::UserLimit { used, limit }) => Some(Limit::User { used, limit }),
                Err(Veto::QueueMaximum { queue, .. }) => Some(queue).filter(is_own).map(Limit::Maximum),
                _ => None,
            }));
        }
        limits
    }
}
