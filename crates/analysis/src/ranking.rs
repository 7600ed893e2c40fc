//! A victim order, tried on one moment of a run.

use std::cmp::Reverse;

use headroom_scheduler::policy::Victims;
use headroom_scheduler::{Container, QueueId, Scheduler};
use headroom_sim::State;

use crate::view::{Candidate, Ranking};
use crate::wording::Wording;

const MOST_LEAVES: usize = 3;
const MOST_CANDIDATES: usize = 8;

/// For the leaves that hold the most above their guarantees.
pub(crate) fn rankings(State { now, scheduler, .. }: State<'_>, words: Wording<'_>, order: &Victims) -> Vec<Ranking> {
    let candidate = |container: &Container| {
        let mut keys = Vec::new();
        if let Victims::Rule(rule) = order {
            rule.evaluate(scheduler, now, container, &mut keys);
        }
        Candidate {
            name: words.container(container.id),
            tint: words.palette.app(container.id.app),
            size: words.portion(container.size),
            keys,
        }
    };
    let ranking = |leaf| {
        let victims = scheduler.victims_in_order(now, leaf, order);
        let first = victims.iter().copied().take(MOST_CANDIDATES).map(candidate).collect();
        (!victims.is_empty()).then(|| Ranking { queue: words.queue(leaf), first, count: victims.len() as u64 })
    };
    busy_leaves(scheduler).into_iter().filter_map(ranking).take(MOST_LEAVES).collect()
}

fn busy_leaves(scheduler: &Scheduler) -> Vec<QueueId> {
    let queues = scheduler.queues();
    let mut leaves: Vec<_> = queues.ids().filter(|&id| queues[id].active_apps().next().is_some()).collect();
    let excess = |&leaf: &QueueId| Reverse(queues[leaf].total(|holding| holding.used - holding.guarantee).memory);
    headroom_scheduler::sort::by_key(&mut leaves, excess);
    leaves
}
