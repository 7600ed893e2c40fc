//! Any leaf may kill: what the monitor has marked is for whoever comes first.

use super::{Gate, GateCheck};
use crate::{PartitionId, QueueId, Resources, Scheduler};

pub(super) struct Always;

impl Gate for Always {
    fn check(&self, _: &Scheduler, _: QueueId, _: PartitionId, used: Resources) -> GateCheck {
        GateCheck { used, bound: None, satisfied_parent: None, passes: true }
    }
}
