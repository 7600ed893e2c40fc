//! The queue bars of a [`Scene`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headroom_scheduler::{PartitionId, QueueId, Resources, Table};

use crate::scene::Scene;
use crate::view::{PartitionBars, QueueBar, Subject};

/// More queues than this are thinned out to the busiest.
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
                let is_kept = self.thin_out(&shown, partition);
                shown.retain(|&queue| is_kept[queue]);
            }
            let mut is_shown: Table<QueueId, bool> = self.scheduler.queues().iter().map(|_| false).collect();
            shown.iter().for_each(|&queue| is_shown[queue] = true);
            let depth = |queue| self.scheduler.ancestry(queue).skip(1).filter(|&above| is_shown[above]).count() as u32;
            PartitionBars {
                label: self.scheduler.partitions()[partition].label.clone(),
                total: self.amount(self.scheduler.partition_size(partition)),
                left_out: (all - shown.len()) as u32,
                bars: shown
                    .into_iter()
                    .map(|queue| QueueBar { depth: depth(queue), ..self.bar(queue, partition) })
                    .collect(),
            }
        };
        self.scheduler.partitions().ids().map(bars).collect()
    }

    /// Which of these queues keep their bar. A parent with all of its work in one child would only repeat that child.
    fn thin_out(&self, candidates: &[QueueId], partition: PartitionId) -> Table<QueueId, bool> {
        let queues = self.scheduler.queues();
        let busyness = |queue: QueueId| {
            let holding = &queues[queue].holdings[partition];
            self.amount(holding.used + holding.pending)
        };
        let is_top = |queue: QueueId| queues[queue].parent == Some(QueueId::ROOT);
        let is_telling = |&&queue: &&QueueId| {
            is_top(queue)
                || busyness(queue) > 0 && queues[queue].children.iter().all(|&it| busyness(it) < busyness(queue))
        };
        let mut busiest: BinaryHeap<_> =
            candidates.iter().filter(is_telling).map(|&it| (busyness(it), Reverse(it))).collect();
        let busiest = std::iter::from_fn(|| busiest.pop()).map(|(_, Reverse(queue))| queue).take(MOST_BARS);
        let selected = candidates.iter().copied().filter(|queue| self.query.selection == Some(Subject::Queue(queue.0)));
        let mut is_kept: Table<QueueId, bool> = queues.iter().map(|_| false).collect();
        busiest.chain(selected).for_each(|queue| is_kept[queue] = true);
        is_kept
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
