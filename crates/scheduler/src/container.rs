//! A container, and the name of the request that it serves.

use std::cmp::Ordering;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::{ContainerId, Millis, NodeId, PartitionId, QueueId, Resources, Selector, Slot};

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
