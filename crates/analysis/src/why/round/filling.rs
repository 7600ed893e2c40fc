//! The ideal shares as they fill, step by step.

use headroom_scheduler::trace::Fill;
use headroom_scheduler::{QueueId, Resources};

use super::Round;
use crate::phrase;
use crate::view::Phrase;
use crate::why::case::write;
use crate::why::{Filling, Line, Mark, Table, Vessel};

/// Among siblings, the ever smaller portions after so many steps are told as one.
const MOST_STEPS: usize = 8;

impl Round<'_> {
    pub fn filling_table(&self) -> Table {
        let (case, axis, shown) = (self.case, self.axis, self.shown_queues(None));
        let parent = |fill: &Fill| case.scheduler.queues()[fill.queue].parent;
        let fills = self.reckoning.into_iter().flat_map(|it| &it.fills);
        let fills: Vec<Fill> =
            fills.filter(|it| it.partition == self.partition && shown.contains(&it.queue)).copied().collect();
        let (mut levels, mut rows, mut steps) = (vec![0; shown.len()], Vec::new(), Vec::new());
        let mut step = |fills: &[&Fill], words: Phrase| {
            for fill in fills {
                shown
                    .iter()
                    .position(|&it| it == fill.queue)
                    .into_iter()
                    .for_each(|at| levels[at] += axis.of(fill.taken));
            }
            rows.push(Line { mark: Mark::Plain, depth: 0, cells: vec![words] });
            steps.push(levels.iter().map(|&level| (level, axis.write(level))).collect());
        };
        for siblings in fills.chunk_by(|a, b| parent(a) == parent(b)) {
            let (starts, portions): (Vec<&Fill>, Vec<&Fill>) = siblings.iter().partition(|fill| fill.offered.is_none());
            let left = siblings[0].supply - starts.iter().map(|fill| fill.taken).sum::<Resources>();
            let who = match parent(&siblings[0]).filter(|&it| it != QueueId::ROOT) {
                Some(parent) => phrase!["Inside ", case.words.queue(parent), ", each queue"],
                None => phrase!["Each queue"],
            };
            let left = write(axis, left.non_negative());
            step(
                &starts,
                phrase![
                    who,
                    format!(
                        " starts with what it uses, up to its guarantee. That leaves {left} for those that want more, \
                         the least satisfied first."
                    )
                ],
            );
            let portions: Vec<&Fill> = portions.into_iter().filter(|fill| axis.of(fill.taken) > 0).collect();
            let turns: Vec<&[&Fill]> = portions.chunk_by(|a, b| a.queue == b.queue).collect();
            for &turn in turns.iter().take(MOST_STEPS) {
                let (taken, last) = (turn.iter().map(|fill| fill.taken).sum(), turn[turn.len() - 1]);
                let ending = match last.offered {
                    Some(offered) if axis.of(last.taken) < axis.of(offered) => ", and can use no more.",
                    _ => ".",
                };
                let words =
                    format!(" takes {} of the {} left{ending}", write(axis, taken), write(axis, turn[0].supply));
                step(turn, phrase![case.words.queue(last.queue), words]);
            }
            if let Some(rest @ [_, ..]) = turns.get(MOST_STEPS..) {
                let rest = rest.concat();
                let taken = write(axis, rest.iter().map(|fill| fill.taken).sum());
                step(&rest, phrase![format!("The last {taken} goes round in ever smaller portions.")]);
            }
        }
        let vessel = |&queue: &QueueId| Vessel {
            name: case.words.queue_name(queue),
            tint: case.words.queue_tint(queue),
            guarantee: axis.of(self.claim(queue).guarantee),
            used: axis.of(self.claim(queue).used),
        };
        let whole = axis.of(case.scheduler.partition_size(self.partition));
        let filling = Filling { whole, vessels: shown.iter().map(vessel).collect(), steps };
        Table { is_folded: true, filling: Some(filling), ..Table::new("How the ideal shares fill", rows) }
    }
}
