//! What the scheduler decides.

use crate::{AppId, Container, ContainerId, Millis, ParallelLimit, PartitionId, QueueId, Resources};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Container(ContainerEvent, Container),
    App(AppEvent, AppId),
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
