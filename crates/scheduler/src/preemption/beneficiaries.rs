//! Whom a kill was meant to serve, when the selector named no one.

use std::sync::Arc;

use super::Ledger;
use crate::calculator::Scale;
use crate::{AppId, Container, QueueId, Scheduler, Selector};

#[derive(Clone, Debug)]
pub struct Beneficiaries {
    victim: AppId,
    leaf: QueueId,
    scale: Scale,
    /// `None` for preemption inside a queue.
    ledger: Option<Arc<Ledger>>,
}

impl Beneficiaries {
    /// Whether a container's app is one of them: another app of the victim's leaf, or else any in a leaf that was
    /// below its ideal share.
    pub fn include(&self, granted: &Container) -> bool {
        let Some(ledger) = &self.ledger else { return granted.queue == self.leaf && granted.id.app != self.victim };
        let claim = ledger.claims[granted.partition].get(granted.queue.0 as usize);
        let shares = claim.zip(ledger.ideal(granted.queue, granted.partition));
        granted.queue != self.leaf
            && shares.is_some_and(|(claim, ideal)| self.scale.less(claim.used - claim.reserved, ideal))
    }
}

impl Scheduler {
    /// For a victim that has just been killed.
    pub fn beneficiaries(&self, victim: &Container) -> Beneficiaries {
        let ledger = match victim.marked_by {
            Some(Selector::IntraQueue | Selector::AppFair) => None,
            Some(Selector::Balance) => self.monitor.last_ledger.clone(),
            _ => self.monitor.ledger.clone(),
        };
        Beneficiaries {
            victim: victim.id.app,
            leaf: victim.queue,
            scale: self.partition_scale(victim.partition),
            ledger,
        }
    }
}
