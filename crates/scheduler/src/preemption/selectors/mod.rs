//! Selectors: each chooses victims for one kind of need, from what is left of the round's budget.

mod app_fair;
mod fifo;
mod intra_queue;
mod queue_priority;
mod request_aware;
mod reservation;

use super::trace::Due;
use super::{Purpose, Round};
use crate::policy::Selection;
use crate::{AppId, Millis, PartitionId, QueueId, Resources, Scheduler, Selector};

trait Select {
    /// Adds victims to the round. It changes nothing in the scheduler but caches and where reservations stand.
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round);
}

/// What an app holds of a partition beside its ApplicationMaster, and what it should.
#[derive(Clone, Copy, Debug)]
struct AppDue {
    app: AppId,
    held: Resources,
    due: Resources,
}

impl Round {
    fn note_dues(&mut self, partition: PartitionId, dues: impl FnOnce() -> Vec<AppDue>) {
        let noted = |AppDue { app, held, due }| Due { app, partition, held, due };
        self.trace.note(|trace| trace.dues.extend(dues().into_iter().map(noted)));
    }
}

impl Scheduler {
    pub(super) fn select(&mut self, now: Millis, purpose: Purpose) -> Round {
        let mut round = Round::new(self, now, purpose);
        self.run_selectors(&mut round);
        round
    }

    pub(super) fn run_selectors(&mut self, round: &mut Round) {
        let (settings, policy) = (self.settings.preemption, &self.settings.policy);
        let is_hadoops = policy.selection == Selection::Hadoop;
        let lineup: [(bool, &dyn Select); 7] = [
            (is_hadoops && settings.by_queue_priority.enabled, &queue_priority::ByQueuePriority),
            (is_hadoops && settings.select_for_reservations, &reservation::ForReservations),
            (is_hadoops, &fifo::Fifo(Selector::Fifo)),
            (is_hadoops && settings.balance.enabled, &fifo::Fifo(Selector::Balance)),
            (is_hadoops && settings.intra_queue.enabled && !policy.app_fair, &intra_queue::IntraQueue),
            (is_hadoops && policy.app_fair, &app_fair::AppFair),
            (!is_hadoops, &request_aware::RequestAware),
        ];
        for (is_on, selector) in lineup {
            if is_on && !round.has_failed {
                selector.select(self, round);
            }
        }
    }

    /// Whether a queue uses enough of its guarantee for its apps to preempt each other.
    fn is_busy_leaf(&self, queue: QueueId, partition: PartitionId) -> bool {
        self.queues[queue].is_leaf()
            && self.utilization(queue, partition) >= self.settings.preemption.intra_queue.minimum_threshold
    }

    fn allows_preemption_inside(&self, leaf: QueueId) -> bool {
        let settings = &self.queues[leaf].settings;
        !settings.preemption_disabled && !settings.intra_queue_preemption_disabled
    }

    /// The leaves in which some app waits, and may preempt another.
    fn contested_leaves(&self, round: &Round) -> Vec<(QueueId, PartitionId)> {
        let all = round.tree.iter().flat_map(|&queue| self.partitions.ids().map(move |partition| (queue, partition)));
        let is_contested = |&(leaf, partition): &(QueueId, PartitionId)| {
            self.queues[leaf].leaf.active.len() > 1
                && self.holding(leaf, partition).pending != Resources::NONE
                && self.is_busy_leaf(leaf, partition)
                && self.allows_preemption_inside(leaf)
        };
        all.filter(is_contested).collect()
    }
}
