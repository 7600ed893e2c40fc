//! The queue bars of a [`Scene`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headroom_scheduler::{PartitionId, QueueId, Resources, Table};

use crate::scene::Scene;
use crate::view::{PartitionBars, QueueBar, Subject};

/// More queues than this are thinned out to the busiest, with their ancestors.
const MOST_BARS: usize = 40;

impl Scene<'_> {
    pub(crate) fn partitions(&self) -> Vec<PartitionBars> {
        let queues = &self.scheduler.subtree(QueueId::ROOT)[1..];
        let bars = |partition: PartitionId| {
            let holding = |queue: QueueId| &self.scheduler.queues()[queue].holdings[partition];
            let has_stake = |&queue: &QueueId| {
                let holding = holding(queue);
                partition == PartitionId::DEFAULT
                    || holding.guarantee + holding.used + holding.pending != Resources::NONE
            };
            let mut shown: Vec<QueueId> = queues.iter().copied().filter(has_stake).collect();
            let all = shown.len();
            if all > MOST_BARS {
                let busyness = |queue: QueueId| self.amount(holding(queue).used + holding(queue).pending);
                let mut busiest: BinaryHeap<_> = shown.iter().map(|&queue| (busyness(queue), Reverse(queue))).collect();
                let busiest = std::iter::from_fn(|| busiest.pop()).map(|(_, Reverse(queue))| queue).take(MOST_BARS);
                let selected =
                    shown.iter().copied().filter(|queue| self.query.selection == Some(Subject::Queue(queue.0)));
                let mut is_kept: Table<QueueId, bool> = self.scheduler.queues().iter().map(|_| false).collect();
                busiest
                    .chain(selected)
                    .flat_map(|queue| self.scheduler.ancestry(queue))
                    .for_each(|queue| is_kept[queue] = true);
                shown.retain(|&queue| is_kept[queue]);
            }
            PartitionBars {
                label: self.scheduler.partitions()[partition].label.clone(),
                total: self.amount(self.scheduler.partition_size(partition)),
                left_out: (all - shown.len()) as u32,
                bars: shown.into_iter().map(|queue| self.bar(queue, partition)).collect(),
            }
        };
        self.scheduler.partitions().ids().map(bars).collect()
    }

    pub(crate) fn bar(&self, queue: QueueId, partition: PartitionId) -> QueueBar {
        let holding = &self.scheduler.queues()[queue].holdings[partition];
        QueueBar {
            subject: Subject::Queue(queue.0),
            name: self.words.queue_name(queue),
            depth: self.scheduler.ancestry(queue).skip(2).count() as u32,
            tint: self.words.queue_tint(queue),
            used: self.amount(holding.used),
            reserved: self.amount(holding.reserved),
            killable: self.amount(holding.killable),
            pending: self.amount(holding.pending),
            guarantee: self.amount(holding.guarantee),
            ideal: self.ideal_share(queue, partition).map(|ideal| self.amount(ideal)),
            maximum: self.amount(holding.maximum),
        }
    }
}
