//! Lazy mode: may this leaf have killable containers killed for it, and what are they worth to its parents?

mod always;
mod under_guarantee;
mod under_ideal;

use crate::policy::KillGate;
use crate::{PartitionId, QueueId, Resources, Scheduler};

trait Gate {
    /// The verdict on a leaf that counts as using `used`.
    fn check(&self, scheduler: &Scheduler, leaf: QueueId, partition: PartitionId, used: Resources) -> GateCheck;
}

impl KillGate {
    fn gate(self) -> &'static dyn Gate {
        match self {
            Self::UnderGuarantee => &under_guarantee::UnderGuarantee,
            Self::UnderIdeal => &under_ideal::UnderIdeal,
            Self::Always => &always::Always,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateCheck {
    pub used: Resources,
    /// What it must use less than, if anything.
    pub bound: Option<Resources>,
    /// A parent that shuts the gate by having its guarantee.
    pub satisfied_parent: Option<QueueId>,
    pub passes: bool,
}

impl GateCheck {
    fn below(scheduler: &Scheduler, used: Resources, bound: Resources) -> Self {
        Self { used, bound: Some(bound), satisfied_parent: None, passes: scheduler.cluster_scale().less(used, bound) }
    }
}

impl Scheduler {
    /// Reservations count as use, even the one that the kills would be for.
    pub fn check_gate(&self, leaf: QueueId, partition: PartitionId, is_for_reservation: bool) -> GateCheck {
        let (policy, holding) = (&self.settings.policy, self.holding(leaf, partition));
        let uncounted =
            if is_for_reservation && policy.mends.reservation_gate { holding.reserved } else { Resources::NONE };
        let check = policy.lazy.gate.gate().check(self, leaf, partition, holding.used - uncounted);
        let satisfied_parent = self.satisfied_parent(leaf, partition);
        GateCheck { satisfied_parent, passes: check.passes && satisfied_parent.is_none(), ..check }
    }

    /// What a parent may hand down as if it were free, so that the search reaches a leaf that kills.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn killable_credit(&self, parent: QueueId, partition: PartitionId) -> Resources {
        let killable = self.holding(parent, partition).killable;
        let is_withheld = killable != Resources::NONE
            && (self.settings.policy.lazy.withholds_credit || self.satisfied_parent(parent, partition).is_some());
        if is_withheld { Resources::NONE } else { killable }
    }

    /// The test of YARN-4108's draft: the nearest parent at or above `queue`, root aside, that has its guarantee.
    fn satisfied_parent(&self, queue: QueueId, partition: PartitionId) -> Option<QueueId> {
        if !self.settings.policy.lazy.tests_parents {
            return None;
        }
        let mut parents = self.ancestry(queue).filter(|&it| it != QueueId::ROOT && !self.queues[it].is_leaf());
        parents.find(|&parent| self.utilization(parent, partition) >= 1.0)
    }
}
