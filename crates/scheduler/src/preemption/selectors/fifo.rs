//! The default selector: each leaf pays its target in victim order, borrowers first and ApplicationMasters last.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Select;
use crate::preemption::orders::{Field, Picker};
use crate::preemption::round::{Quota, Round};
use crate::preemption::trace::Candidacy;
use crate::{Container, PartitionId, QueueId, Resources, Scheduler, Selector};

/// Serves as [`Selector::Fifo`] and, with uncapped ideal shares, as [`Selector::Balance`].
pub(super) struct Fifo(pub Selector);

impl Select for Fifo {
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round) {
        scheduler.draw_up_debts(round, self.0);
        if round.can_credit_victims(scheduler) {
            scheduler.credit_victims(round);
            scheduler.drain_leaves(round, self.0);
        }
        round.main_ledger.get_or_insert_with(|| Arc::clone(&round.ledger));
    }
}

struct Collector<'a, 'r> {
    scheduler: &'a Scheduler,
    round: &'r mut Round,
    quota: Quota,
    masters: Vec<&'a Container>,
}

impl<'a> Picker<'a> for Collector<'a, '_> {
    fn is_spoken_for(&self, container: &Container) -> bool {
        self.scheduler.is_given_up(self.round, container)
    }

    fn consider(&mut self, container: &'a Container) -> ControlFlow<(), bool> {
        if container.is_reservation {
            // It is dropped without a wait, and even if it does not count towards the quota.
            if !self.round.dropped_reservations.contains(&container.slot) {
                self.round.dropped_reservations.push(container.slot);
            }
        } else if container.is_master {
            self.masters.push(container);
            self.round.trace.candidate(container, self.quota.selector, Candidacy::Master, None);
            return ControlFlow::Continue(false);
        }
        let is_taken = self.scheduler.try_victim(self.round, &mut self.quota, container);
        if self.quota.is_met() { ControlFlow::Break(()) } else { ControlFlow::Continue(is_taken) }
    }
}

impl Scheduler {
    /// Hadoop takes a legacy parent that has created no leaf yet for a leaf, and throws.
    pub fn derailing_parent(&self) -> Option<QueueId> {
        self.queues.ids().find(|&queue| !self.queues[queue].is_removed && self.derails_rounds(queue))
    }

    fn derails_rounds(&self, id: QueueId) -> bool {
        let queue = &self.queues[id];
        let is_empty_parent = queue.children.is_empty() && self.is_managed_parent(id);
        is_empty_parent && !queue.settings.preemption_disabled && self.settings.release.mistakes_empty_parent()
    }

    fn drain_leaves(&mut self, round: &mut Round, selector: Selector) {
        for position in 0..round.tree.len() {
            let leaf = round.tree[position];
            if self.derails_rounds(leaf) {
                round.has_failed = true;
                return;
            }
            if self.queues[leaf].is_leaf() && !self.queues[leaf].settings.preemption_disabled {
                self.settle_app_order(leaf);
                let quota =
                    Quota::new(selector, self.settings.preemption.conservative_dominant, self.targets(round, leaf));
                self.drain_leaf(round, leaf, quota);
            }
        }
    }

    fn drain_leaf(&self, round: &mut Round, leaf: QueueId, mut quota: Quota) {
        for (partition, _) in quota.owed.clone() {
            for borrower in self.holding(leaf, partition).borrowers.values().rev() {
                self.try_victim(round, &mut quota, &self.as_placed_now(borrower));
            }
        }
        if quota.is_met() {
            return;
        }
        let (queue, victims) = (&self.queues[leaf], &self.settings.policy.victims);
        round.reads_clock |= victims.reads_clock();
        let field = Field::new(self, round.now, queue.active_apps().rev());
        let mut collector = Collector { scheduler: self, round, quota, masters: Vec::new() };
        if victims.order().offer(field, &mut collector).is_break() {
            return;
        }

        // The ApplicationMasters that were passed over go only while they take more than their share.
        let Collector { round, mut quota, masters, .. } = collector;
        let allowed = queue.holdings[PartitionId::DEFAULT].guarantee.scaled(queue.settings.maximum_am_share);
        let mut held: Resources = masters.iter().map(|master| master.size).sum();
        for master in masters {
            if self.cluster_scale().greater(held, allowed) && self.try_victim(round, &mut quota, master) {
                held -= master.size;
            }
        }
    }

    /// A reservation may have moved since it was listed as a borrower.
    fn as_placed_now(&self, listed: &Container) -> Container {
        let recorded = self.container(listed.slot);
        Container { node: if recorded.id == listed.id { recorded.node } else { listed.node }, ..*listed }
    }
}
