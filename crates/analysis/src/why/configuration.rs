//! Will this configuration load, and what does each queue come to?

use headroom_scenario::{Action, Refused};
use headroom_scheduler::{PartitionId, QueueId};

use super::case::{Case, many};
use super::{Explanation, Line, Mark, Table};
use crate::phrase;
use crate::view::{Moment, Phrase};
use crate::wording::time;

const MOST_QUEUES: usize = 30;

impl Case<'_> {
    /// Of a long tree, the table has only the queues around `focus`.
    pub fn explain_configuration(self, focus: QueueId) -> Explanation {
        let mut refreshes = self.words.scenario.refreshes().into_iter();
        let told = match refreshes.find_map(|event| Some((event, self.words.refusal(event, self.scheduler)?))) {
            Some((event, reason)) => {
                let answer = phrase![
                    "Hadoop starts with this configuration, but refuses the change at ",
                    time(Moment::end_of(event.at)),
                    ". ",
                    reason.as_str()
                ];
                Explanation::new("refused-refresh", answer).note(match event.action {
                    Action::Refresh(Ok(_)) => "An idle cluster would take the change. The next refresh tries it again.",
                    Action::Refresh(Err(Refused { file: None, .. })) => {
                        "A refused refresh leaves the old queues in force. A restart with the same file would stop the \
                         ResourceManager. The TOML tab marks the line."
                    }
                    _ => "Hadoop then tries to load the old settings again. The TOML tab marks the line.",
                })
            }
            None => {
                let answer =
                    format!("Hadoop loads this configuration, with {}.", many(self.leaves().count(), "leaf queue"));
                Explanation::new("loads", answer.into()).aside()
            }
        };
        told.asking("Will this configuration load?").tables([self.sizes_table(focus)])
    }

    fn sizes_table(self, focus: QueueId) -> Table {
        let (partition, mut queues) = (PartitionId::DEFAULT, self.scheduler.subtree(QueueId::ROOT));
        let all = queues.len() - 1;
        let tree = self.scheduler.queues();
        let focus = Some(focus).filter(|&it| tree.get(it.0 as usize).is_some_and(|queue| !queue.is_removed));
        let top = focus.map_or(QueueId::ROOT, |it| tree[it].parent.filter(|_| tree[it].is_leaf()).unwrap_or(it));
        if all > MOST_QUEUES {
            queues = [&[top], &tree[top].children[..]].concat();
        }
        queues.retain(|&queue| queue != QueueId::ROOT);
        queues.truncate(MOST_QUEUES);
        let depth = |queue| self.scheduler.ancestry(queue).skip(1).filter(|above| queues.contains(above)).count();
        let row = |&queue: &QueueId| {
            let written = self.guarantee_of(queue, partition).describe(self.settings());
            let holding = self.holding(queue, partition);
            let figures = [written, self.words.size(holding.guarantee), self.words.size(holding.maximum)];
            let cells = [self.words.queue(queue)].into_iter().chain(figures.map(Phrase::from)).collect();
            Line { mark: Mark::Plain, depth: depth(queue).min(6) as u8, cells }
        };
        let left_out = all - queues.len();
        Table {
            columns: ["Queue", "Capacity", "Guarantee", "Maximum"].map(String::from).into(),
            foot: if left_out > 0 {
                format!("And {}.", many(left_out, "more queue")).into()
            } else {
                Phrase::default()
            },
            ..Table::new("What each queue comes to", queues.iter().map(row).collect())
        }
    }
}
