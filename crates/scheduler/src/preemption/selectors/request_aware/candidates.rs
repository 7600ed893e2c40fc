//! The containers that a market's givers have on each node, in the order in which they would be taken.

use super::market::Market;
use crate::preemption::Round;
use crate::preemption::orders::{Field, Ranking};
use crate::{Container, Id, Millis, NodeId, Scheduler};

pub(super) struct Candidates<'a> {
    /// Node by node, each with its place in the victim order.
    ranked: Vec<(u32, &'a Container)>,
    /// Where each node's begin, and then the end.
    starts: Vec<usize>,
    /// Those that were granted before this may be missing.
    pub earliest: Millis,
}

impl<'a> Candidates<'a> {
    pub fn of(scheduler: &'a Scheduler, round: &mut Round, market: &Market, earliest: Millis) -> Self {
        let victims = &scheduler.settings.policy.victims;
        round.reads_clock |= victims.reads_clock();
        let is_spoken_for = |it: &Container| {
            it.is_reservation
                || it.partition != market.partition
                || it.is_opportunistic()
                || it.request.promotes.is_some()
                || round.has_chosen(it)
        };
        let mut ranking = Ranking { is_spoken_for, ranked: Vec::new() };
        let apps = market.giving_apps.iter().copied().filter(|&app| market.could_give(scheduler, app));
        let mut field = Field::new(scheduler, round.now, apps);
        field.earliest = earliest;
        let _ = victims.order().offer(field, &mut ranking);

        let mut ends = vec![0; scheduler.nodes.len() + 1];
        ranking.ranked.iter().for_each(|container| ends[container.node.index()] += 1);
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        let mut ranked: Vec<_> = (0..).zip(ranking.ranked).collect();
        // Those that have had a warning come first, since they can die sooner.
        let (marked, fresh): (Vec<_>, Vec<_>) = ranked.iter().partition(|(_, it)| it.marked_at.is_some());
        for &(rank, container) in marked.iter().chain(&fresh).rev() {
            ends[container.node.index()] -= 1;
            ranked[ends[container.node.index()]] = (rank, container);
        }
        Self { ranked, starts: ends, earliest }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Container> {
        self.ranked.iter().map(|&(_, container)| container)
    }

    #[inline]
    pub fn on(&self, node: NodeId) -> &[(u32, &'a Container)] {
        &self.ranked[self.starts[node.index()]..self.starts[node.index() + 1]]
    }
}
