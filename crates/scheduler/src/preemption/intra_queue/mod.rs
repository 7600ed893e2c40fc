//! The selector that preempts between the apps of one leaf, by priority (YARN-2009) and by user (YARN-2113).

mod shares;

use std::collections::BTreeMap;

use super::round::{Quota, Round};
use crate::settings::IntraQueueOrder;
use crate::{PartitionId, QueueId, Resources, Scheduler, Selector};
use shares::LeafShares;

impl Scheduler {
    pub(super) fn select_inside_queues(&mut self, round: &mut Round) {
        let settings = self.settings.preemption.intra_queue;
        let mut order = Vec::new();
        let mut shares: BTreeMap<(PartitionId, QueueId), LeafShares> = BTreeMap::new();
        for (partition, wanting) in round.wanting.entries() {
            for &leaf in wanting {
                let is_busy =
                    self.queues[leaf].is_leaf() && self.utilization(leaf, partition) >= settings.minimum_threshold;
                if is_busy && !shares.contains_key(&(partition, leaf)) {
                    order.push((partition, leaf));
                    shares.insert((partition, leaf), self.share_leaf(round, leaf, partition));
                }
            }
        }
        if !round.can_credit_victims() {
            return;
        }
        // Each earlier victim is taken off the debt of every app in its leaf, not only off its own app's.
        for victim in round.victims_by_app().map(|victim| victim.container) {
            let scale = self.partition_scale(victim.partition);
            let apps = shares.get_mut(&(victim.partition, victim.queue)).into_iter().flat_map(|leaf| &mut leaf.apps);
            apps.filter(|app| scale.greater(app.owes, victim.size)).for_each(|app| app.owes -= victim.size);
        }
        for (partition, leaf) in order {
            let queue = &self.queues[leaf].settings;
            if !queue.preemption_disabled && !queue.intra_queue_preemption_disabled {
                self.collect_debts(round, &shares, leaf, partition);
            }
        }
    }

    fn collect_debts(
        &self,
        round: &mut Round,
        shares: &BTreeMap<(PartitionId, QueueId), LeafShares>,
        leaf: QueueId,
        partition: PartitionId,
    ) {
        let settings = self.settings.preemption.intra_queue;
        let debtors = || shares[&(partition, leaf)].apps.iter().filter(|app| app.owes != Resources::NONE);
        let owed = vec![(partition, debtors().map(|app| app.owes).sum())];
        let mut quota = Quota::new(Selector::IntraQueue, settings.conservative_dominant, owed);
        let mut held: BTreeMap<_, _> = self.queues[leaf].users(partition).collect();

        for app in debtors().map(|debtor| self.live_app(debtor.app)) {
            let held = held.entry(app.user).or_default();
            for container in self.candidates(app.id).filter(|container| !container.is_master) {
                if quota.is_met() {
                    return;
                }
                if round.has_chosen(container) {
                    continue;
                }
                // No user is taken down to its limit, even for one of its own apps.
                let limit = shares.get(&(container.partition, leaf)).and_then(|leaf| leaf.user_limit(app.user));
                let is_spared = limit.is_some_and(|limit| !self.cluster_scale().greater(*held - container.size, limit));
                if settings.order == IntraQueueOrder::UserLimitFirst && is_spared {
                    break;
                }
                if self.try_victim(round, &mut quota, container) {
                    *held -= container.size;
                }
            }
        }
    }
}
