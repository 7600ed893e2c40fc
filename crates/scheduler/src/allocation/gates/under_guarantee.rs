//! Hadoop's gate: a leaf may kill only while it is below its guarantee.

use super::{Gate, GateCheck};
use crate::{PartitionId, QueueId, Resources, Scheduler};

pub(super) struct UnderGuarantee;

impl Gate for UnderGuarantee {
    fn check(&self, scheduler: &Scheduler, leaf: QueueId, partition: PartitionId, used: Resources) -> GateCheck {
        let holding = scheduler.holding(leaf, partition);
        let check = GateCheck::below(scheduler, used, holding.guarantee);
        if holding.guarantee != Resources::NONE {
            return check;
        }
        // A guarantee that has rounded to nothing is compared as a fraction.
        GateCheck { passes: scheduler.absolute_utilization(leaf, partition) < holding.capacity, ..check }
    }
}
