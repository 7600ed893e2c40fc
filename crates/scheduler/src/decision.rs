//! What the scheduler decides.

use std::cmp::Ordering;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::{AppId, ContainerId, Millis, NodeId, ParallelLimit, PartitionId, QueueId, Resources, Slot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Container(ContainerEvent, Container),
    App(AppEvent, AppId),
}

/// A container or a reservation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Container {
    pub id: ContainerId,
    pub slot: Slot,
    pub node: NodeId,
    pub queue: QueueId,
    /// The partition that it is charged to.
    pub partition: PartitionId,
    pub size: Resources,
    pub request: RequestKey,
    pub execution: Execution,
    /// Whether it began as an opportunistic one.
    pub is_promoted: bool,
    /// Whether it is an opportunistic one that serves a request for a guaranteed one, out of what its node leaves unused.
    pub is_of_second_round: bool,
    pub is_master: bool,
    /// Another queue had its leaf's short name when it was made, so Hadoop could not note the leaf's path on it.
    pub has_ambiguous_queue: bool,
    pub is_reservation: bool,
    /// When it was granted or, for a reservation, first made.
    pub since: Millis,
    /// The round that last warned its ApplicationMaster.
    pub marked_at: Option<Millis>,
    /// The selector that last warned or condemned it.
    pub marked_by: Option<Selector>,
    /// The round that first found its wait over.
    pub killable_at: Option<Millis>,
}

impl Container {
    #[inline]
    pub fn is_opportunistic(&self) -> bool {
        self.execution == Execution::Opportunistic
    }

    /// Hadoop notes no queue on a container that the scheduler did not grant, so some selectors cannot place it.
    pub(crate) fn lacks_queue_name(&self) -> bool {
        self.is_opportunistic() && self.request.promotes.is_none() || self.is_promoted
    }

    /// Whether the selectors that go by a container's own note of its queue find no such queue.
    pub(crate) fn hides_its_queue(&self) -> bool {
        self.lacks_queue_name() || self.has_ambiguous_queue
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Execution {
    Guaranteed,
    /// Charged to no queue. It runs in what room its node has, and gives way to guaranteed containers.
    Opportunistic,
}

/// Names a request within an attempt. The order is that in which requests are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequestKey {
    /// Smaller is more urgent.
    pub priority: i32,
    /// The task group's position in its app; -1 for the ApplicationMaster's own container.
    pub group: i32,
    /// The number of the opportunistic container whose promotion it asks for. Such requests come after all others.
    pub promotes: Option<NonZeroU32>,
}

impl RequestKey {
    pub const MASTER: Self = Self { priority: 0, group: -1, promotes: None };

    /// The key of the task group's own request.
    pub fn of_tasks(self) -> Self {
        Self { promotes: None, ..self }
    }
}

impl Ord for RequestKey {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |key: &Self| (key.promotes.is_some(), key.priority, key.group, key.promotes);
        place(self).cmp(&place(other))
    }
}

impl PartialOrd for RequestKey {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum ContainerEvent {
    /// In lazy mode, the kills that make room for it follow at once.
    Allocate {
        locality: Proximity,
        was_reserved: bool,
        /// When the promise that it keeps was kept, if it was promised.
        promised: Option<Occasion>,
    },
    Reserve,
    Unreserve,
    /// Its ApplicationMaster is warned. It can become killable in a round at or after `killable_from`.
    Mark {
        selector: Selector,
        killable_from: Millis,
    },
    Killable,
    /// Its mark is withdrawn, whether it was only warned or already killable.
    Unmark,
    Kill(KillCause),
    Finish,
    Release(ReleaseCause),
    /// It has become guaranteed, in the place of a stand-in that is released next.
    Promote,
    Node(NodeEvent),
}

/// What a node with a queue does. The ResourceManager hears of a refusal or an eviction only at the next heartbeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeEvent {
    Enqueue,
    Start,
    Refuse(Refusal),
    Evict(Eviction),
    /// A container's second pause is never carried out. It runs on, but its node counts on its room all the same.
    Pause {
        reason: Reason,
        is_ignored: bool,
    },
    Resume,
}

/// Why a node does not let an opportunistic container join its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    LineFull {
        places: u32,
    },
    /// It would not fit beside all that runs and waits.
    NoRoom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eviction {
    /// This guaranteed container waits for room.
    MakeRoom(ContainerId),
    /// The same, but it was to be paused, which the executor cannot do.
    CannotPause(ContainerId),
    /// It waited beyond the ResourceManager's limit.
    Shed {
        limit: u32,
    },
    Overuse(Overuse),
    /// The only eviction that can befall a guaranteed container.
    OutOfMemory(MemoryShortage),
}

/// Why a running opportunistic container must give way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason<K = ContainerId> {
    /// This guaranteed container waits for room.
    Claimant(K),
    Overuse(Overuse),
}

/// A sample has found an over-allocated node above its preemption threshold, using so much of what it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overuse {
    Memory { percent: u16 },
    Cpu { percent: u16 },
}

/// A node's containers need more memory than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryShortage {
    pub percent: u16,
    /// Whether the victim uses more than it asked for.
    pub is_above_request: bool,
}

/// How near a container is to the hosts that its request names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proximity {
    NodeLocal,
    RackLocal,
    OffSwitch,
}

/// The part of the preemption monitor that chose a victim, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    QueuePriority,
    Reservation,
    Fifo,
    Balance,
    IntraQueue,
    AppFair,
    RequestAware,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Heartbeat,
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KillCause {
    /// Its wait was over, in eager mode.
    Eager,
    /// This container got its room: in lazy mode, or by a promise.
    MakeRoom(ContainerId),
    /// Lazy mode: this parent was above its maximum.
    OverMaximum(QueueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReleaseCause {
    AttemptEnded,
    NodeLost,
    /// Its ApplicationMaster gave it up.
    HandedBack,
    /// Its node reports that it has refused or evicted it.
    TurnedOut,
    /// It was granted for a promotion, which is now made or no longer needed.
    StoodIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppEvent {
    Submit(Arrival),
    Reject(Rejection),
    Finish,
    Fail(InvalidRequest),
    Kill,
    /// It is killed for outliving its lifetime of so many seconds.
    TimeOut(u64),
}

/// How an app was let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    pub queue: QueueId,
    /// The position of the mapping that chose the queue.
    pub mapping: Option<u32>,
    /// Whether the queue was created for it.
    pub is_founder: bool,
    pub parked_by: Option<ParallelLimit>,
}

/// Why an app is not let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    UnknownQueue,
    /// Its queue's short name fits several queues.
    AmbiguousQueue,
    ParentQueue,
    StoppedQueue(QueueId),
    QueueFull {
        queue: QueueId,
        limit: i32,
    },
    UserFull {
        queue: QueueId,
        limit: i32,
    },
    InvalidMaster(InvalidRequest),
    /// The mapping in this position rejects it, or finds no queue for it.
    ByMapping(u32),
    /// Its user is on no ACL of this queue or those above it.
    Forbidden(QueueId),
    PriorityForbidden {
        queue: QueueId,
        /// `None` if its user may use no priority there.
        highest: Option<i32>,
    },
    /// Its queue does not exist, and this parent cannot create it.
    NotCreated(QueueId, Obstacle),
    /// This leaf of a legacy parent takes only the apps that a mapping sends to it.
    Unmapped(QueueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    TooDeep,
    /// It has as many children as it may.
    TooMany(i32),
    /// Its children have no weights.
    Unweighted,
    /// Its guarantee is all given out.
    Full,
    BadTemplate,
}

/// Why the ResourceManager refuses to take a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvalidRequest {
    TooLarge {
        asked: Resources,
        maximum: Resources,
    },
    /// No node has the label.
    UnknownLabel,
    /// The queue has no access to the label.
    LabelDenied(PartitionId),
}
