//! A leaf may kill while it is below its latest ideal share, so that queues above their guarantees can balance.

use super::{Gate, GateCheck};
use crate::{PartitionId, QueueId, Resources, Scheduler};

pub(super) struct UnderIdeal;

impl Gate for UnderIdeal {
    fn check(&self, scheduler: &Scheduler, leaf: QueueId, partition: PartitionId, used: Resources) -> GateCheck {
        let ideal = scheduler.last_ledger().and_then(|ledger| ledger.ideal(leaf, partition));
        GateCheck::below(scheduler, used, ideal.unwrap_or(scheduler.holding(leaf, partition).guarantee))
    }
}
