//! The default selector: drain the last app in a leaf's order, then the one before, with ApplicationMasters last.

use super::round::{Quota, Round};
use crate::{AppId, Container, PartitionId, QueueId, Resources, Scheduler, Selector};

impl Scheduler {
    /// Serves as [`Selector::Fifo`] and, with uncapped ideal shares, as [`Selector::Balance`].
    pub(super) fn select_newest(&mut self, round: &mut Round, selector: Selector) {
        self.draw_up_debts(round, selector);
        if !round.can_credit_victims() {
            return;
        }
        self.credit_victims(round);
        for position in 0..round.tree.len() {
            let leaf = round.tree[position];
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
        let mut masters = Vec::new();
        for app in self.queues[leaf].active_apps().rev() {
            if quota.is_met() {
                return;
            }
            self.drain_app(round, app, &mut quota, &mut masters);
        }

        // The ApplicationMasters that were passed over go only while they take more than their share.
        let queue = &self.queues[leaf];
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

    fn drain_app<'a>(&'a self, round: &mut Round, app: AppId, quota: &mut Quota, masters: &mut Vec<&'a Container>) {
        for slot in self.live_app(app).attempt.reservations() {
            if quota.is_met() {
                return;
            }
            // A reservation is dropped without a wait, and even if it does not count towards the quota.
            if !round.has_chosen(self.container(slot)) && !round.dropped_reservations.contains(&slot) {
                round.dropped_reservations.push(slot);
            }
            self.try_victim(round, quota, self.container(slot));
        }
        for container in self.candidates(app) {
            if quota.is_met() {
                return;
            }
            if !container.is_master {
                self.try_victim(round, quota, container);
            } else if !round.has_chosen(container) {
                masters.push(container);
            }
        }
    }
}
