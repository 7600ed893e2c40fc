//! Applications, their attempts and their requests.

mod admission;
mod asks;
mod lifecycle;
mod opportunistic;
mod promotion;
mod request;

pub use admission::Submission;
pub use asks::Ask;
pub use opportunistic::Unplaced;
pub use request::{Places, Request};

use crate::queue::{Member, Standing};
use crate::{
    AppId, Container, ContainerId, Millis, NodeId, NodeSpec, PartitionId, QueueId, RackId, RequestKey, Resources, Slot,
    Table, UserId,
};

#[derive(Clone, Debug)]
pub struct App {
    pub id: AppId,
    pub queue: QueueId,
    pub user: UserId,
    pub submitted: Millis,
    /// As lowered to the cluster's maximum.
    pub priority: i32,
    pub master: Master,
    /// The first check of lifetimes after this kills it.
    pub deadline: Option<Millis>,
    pub attempt: Attempt,
    pub(crate) member: Member,
    /// Whether it makes its user active. This outlives an attempt.
    pub(crate) is_asking: bool,
    /// It has ended, but its leaf has lost track of that; see `Scheduler::withdraw`.
    pub(crate) is_ghost: bool,
}

/// What an app's ApplicationMaster is charged against the limit on them.
#[derive(Clone, Copy, Debug)]
pub struct Master {
    /// One minimum allocation if it is unmanaged, though it then has no container.
    pub size: Resources,
    pub partition: PartitionId,
    /// Where it runs. The first attempt in a queue that it created is charged to the default partition all the same.
    pub asks_for: PartitionId,
    pub is_managed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    /// From 1.
    pub number: u32,
    pub started: Millis,
    /// False while the ApplicationMaster limit holds it back.
    pub is_active: bool,
    /// A limit on parallel apps keeps it out of its leaf's line.
    pub is_parked: bool,
    /// Whether its user and the queues above its leaf count it as running.
    pub(crate) has_turn: bool,
    /// Its ApplicationMaster has no container yet, and needs one.
    pub awaits_master: bool,
    /// As its leaf had it when it started.
    pub sorts_nodes: bool,
    /// Every request that it has made, in the order in which they are served.
    pub requests: Vec<Request>,
    /// So many of the first requests are known to have nothing pending.
    pub(crate) served: usize,
    pub holdings: Table<PartitionId, AppHolding>,
    /// In the order of their keys.
    pub unplaced: Vec<Unplaced>,
    pub(crate) blacklist: Blacklist,
    pub(crate) last_container: u32,
    pub(crate) uncollected: Vec<Slot>,
    /// The requests that hold reservations, in the order in which they came to.
    pub(crate) reserving: Vec<RequestKey>,
    /// Live containers that were marked since its last heartbeat.
    pub(crate) warnings: Vec<(ContainerId, Slot)>,
    /// One of those was opportunistic and has ended. Hadoop then fails the heartbeat, and its retry hears of none.
    pub loses_warnings: bool,
    /// The containers granted for promotions since its last heartbeat.
    pub(crate) stand_ins: Vec<Container>,
    /// The largest container that there could be when its ApplicationMaster registered.
    pub(crate) largest_opportunistic: Option<Resources>,
    pub(crate) open_requests: u32,
    pub(crate) standing: Standing,
    /// Once an offer has reached it, each of its heartbeats looks up the user limit.
    pub(crate) hears_headroom: bool,
    pub(crate) asked_partitions: Vec<PartitionId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct AppHolding {
    /// Without reservations, unlike a queue's.
    pub used: Resources,
    pub reserved: Resources,
    pub pending: Resources,
}

/// Both lists are sorted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blacklist {
    hosts: Vec<NodeId>,
    racks: Vec<RackId>,
}

impl Blacklist {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.hosts.is_empty() && self.racks.is_empty()
    }

    #[inline]
    pub fn bars(&self, node: NodeId, spec: &NodeSpec) -> bool {
        !self.is_empty() && (self.hosts.binary_search(&node).is_ok() || self.racks.binary_search(&spec.rack).is_ok())
    }
}

impl App {
    #[inline]
    pub(crate) fn seat(&self) -> (QueueId, Member) {
        (self.queue, self.member)
    }
}

impl Attempt {
    /// One figure, summed over all partitions.
    #[inline]
    pub fn total(&self, figure: impl Fn(&AppHolding) -> Resources) -> Resources {
        self.holdings.iter().map(figure).sum()
    }

    /// What it uses and asks for, in all partitions.
    #[inline]
    pub fn demand(&self) -> Resources {
        self.total(|holding| holding.used + holding.pending)
    }

    /// What its requests for a partition still want. Unlike `pending`, this is right for constrained requests too.
    pub fn wanted(&self, partition: PartitionId) -> Resources {
        let requests = self.requests.iter().filter(|request| request.partition == partition);
        requests.map(|request| request.size * request.pending).sum()
    }

    pub fn request(&self, key: RequestKey) -> Option<&Request> {
        self.search(key).ok().map(|at| &self.requests[at])
    }

    #[inline]
    fn search(&self, key: RequestKey) -> Result<usize, usize> {
        self.requests.binary_search_by_key(&key, |request| request.key)
    }

    /// Where in `requests` a request that has been made is.
    #[inline]
    pub(crate) fn position(&self, key: RequestKey) -> usize {
        // Most apps have two or three.
        let among_first = self.requests.iter().take(4).position(|request| request.key == key);
        among_first.unwrap_or_else(|| self.search(key).expect("the request has been made"))
    }

    #[inline]
    pub(crate) fn request_mut(&mut self, key: RequestKey) -> &mut Request {
        let at = self.position(key);
        &mut self.requests[at]
    }

    /// Its reservations, request by request.
    pub fn reservations(&self) -> impl Iterator<Item = Slot> {
        self.reserving.iter().flat_map(|&key| self.requests[self.position(key)].reservations.iter().copied())
    }
}
