//! The selector that preempts between the apps of one leaf, by priority (YARN-2009) and by user (YARN-2113).

mod shares;

use std::collections::BTreeMap;

use super::Select;
use crate::preemption::round::{Quota, Round};
use crate::preemption::trace::Candidacy;
use crate::settings::IntraQueueOrder;
use crate::{PartitionId, QueueId, Resources, Scheduler, Selector};
use shares::LeafShares;

pub(super) struct IntraQueue;

impl Select for IntraQueue {
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round) {
        scheduler.select_inside_queues(round);
    }
}

impl Scheduler {
    fn select_inside_queues(&mut self, round: &mut Round) {
        let mut order = Vec::new();
        let mut shares: BTreeMap<(PartitionId, QueueId), LeafShares> = BTreeMap::new();
        for (partition, wanting) in round.wanting.entries() {
            for &leaf in &wanting.queues {
                if self.is_busy_leaf(leaf, partition) && !self.is_evened_out(leaf) {
                    order.push((partition, leaf));
                    shares.insert((partition, leaf), self.share_leaf(round, leaf, partition));
                }
            }
        }
        if !round.can_credit_victims(self) {
            return;
        }
        // Each earlier victim is taken off the debt of every app in its leaf, not only off its own app's.
        for victim in round.victims_by_app().map(|victim| &victim.container) {
            let scale = self.partition_scale(victim.partition);
            let apps = shares.get_mut(&(victim.partition, victim.queue)).into_iter().flat_map(|leaf| &mut leaf.apps);
            for app in apps.filter(|app| app.owes != Resources::NONE) {
                if scale.greater(app.owes, victim.size) {
                    app.owes -= victim.size;
                } else if self.settings.policy.mends.overshoot && app.app == victim.id.app {
                    app.owes = Resources::NONE;
                }
            }
        }
        for (partition, leaf) in order {
            if self.allows_preemption_inside(leaf) {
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
        round.note_dues(partition, || shares[&(partition, leaf)].dues());
        let debtors = || shares[&(partition, leaf)].apps.iter().filter(|app| app.owes != Resources::NONE);
        let owed = vec![(partition, debtors().map(|app| app.owes).sum())];
        let mut quota = Quota::new(Selector::IntraQueue, settings.conservative_dominant, owed);
        let mut held: BTreeMap<_, _> = self.queues[leaf].users(partition).collect();

        for app in debtors().map(|debtor| self.live_app(debtor.app)) {
            let held = held.entry(app.user).or_default();
            for container in self.possessions(app.id).filter(|it| !it.is_master && !it.is_reservation) {
                if quota.is_met() {
                    return;
                }
                // These shares know nothing of killable containers, so Hadoop marks more in every round.
                if round.has_chosen(container)
                    || !self.settings.policy.mends.revoke && self.is_known_killable(container)
                {
                    continue;
                }
                // No user is taken down to its limit, even for one of its own apps.
                let limit = shares.get(&(container.partition, leaf)).and_then(|leaf| leaf.user_limit(app.user));
                let is_spared = limit.is_some_and(|limit| !self.cluster_scale().greater(*held - container.size, limit));
                if settings.order == IntraQueueOrder::UserLimitFirst && is_spared {
                    let fate = Candidacy::UserAtLimit { limit: limit.unwrap_or_default() };
                    round.trace.candidate(container, Selector::IntraQueue, fate, None);
                    break;
                }
                if self.try_victim(round, &mut quota, container) {
                    *held -= container.size;
                }
            }
        }
    }
}
