//! Finding the nodes for one request: those with room, and then those that are cheapest to clear.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::dead_ends::Search;
use super::{Candidates, Dealer, Reach, Want};
use crate::allocation::Need;
use crate::preemption::trace::{Candidacy, Candidate};
use crate::{Container, NodeId, Proximity, Resources, Selector};

/// Lower is better, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    kills_any: bool,
    proximity: Proximity,
    /// Of the victims that are not killable yet: their MB, or their MB times their age at death.
    loss: i128,
    containers: usize,
    /// The latest place of any victim in the victim order.
    rank: u32,
    node: NodeId,
}

impl<'a> Dealer<'a, '_> {
    /// Where a request could go, with the room that is left there.
    #[inline]
    pub(super) fn site(&self, want: Want<'_>, id: NodeId) -> Option<(Proximity, Resources)> {
        let node = &self.scheduler.nodes[id];
        let is_anothers = node.reservation.is_some_and(|slot| {
            !want.request.reservations.contains(&slot) && !self.round.dropped_reservations.contains(&slot)
        });
        let proximity = self.scheduler.place_on(want.app, want.request, id).filter(|_| !is_anothers)?;
        Some((proximity, self.room(id)))
    }

    #[inline]
    fn room(&self, node: NodeId) -> Resources {
        self.scheduler.nodes[node].vacant() + self.plan.rooms.get(&node).copied().unwrap_or_default()
    }

    /// The nodes that a search could find, in order.
    fn shortlist(&mut self, want: Want<'_>, search: Search) -> Vec<NodeId> {
        let (scheduler, size) = (self.scheduler, want.request.size);
        let calculator = scheduler.settings.calculator;
        let mut nodes: Vec<_> = want.request.reservations.iter().map(|&slot| scheduler.container(slot).node).collect();
        if self.dead_ends.rule_out(calculator, search, size) {
            crate::sort::by(&mut nodes, Ord::cmp);
            nodes.retain(|&node| search != Search::FreeRoom || scheduler.roomy_nodes.contains(node));
            return nodes;
        }
        if search == Search::FreeRoom {
            return scheduler.roomy_nodes.iter().filter(|&node| calculator.fits(size, self.room(node))).collect();
        }
        self.list_candidates();
        let has_candidates = |node| self.candidates.as_ref().is_some_and(|all| !all.on(node).is_empty());
        scheduler.nodes.ids().filter(|&node| has_candidates(node) || calculator.fits(size, self.room(node))).collect()
    }

    pub(super) fn use_free_room(&mut self, want: Want<'a>, is_promised: bool) {
        let scheduler = self.scheduler;
        self.victims.clear();
        for node in self.shortlist(want, Search::FreeRoom) {
            while self
                .site(want, node)
                .is_some_and(|(_, room)| scheduler.settings.calculator.fits(want.request.size, room))
            {
                if self.reach(want).is_none() || !self.need(want).is_within_limits() {
                    return;
                }
                self.promise(want, node, is_promised.then_some(self.round.now));
            }
        }
        self.note_dead_end(want, Search::FreeRoom);
    }

    pub(super) fn clear_nodes(&mut self, want: Want<'a>, reach: Reach) {
        let scheduler = self.scheduler;
        let goes_on = |this: &Self| {
            this.reach(want) >= Some(reach)
                && this.awaited(want).is_none()
                && (scheduler.settings.policy.takes_whole_debt()
                    || scheduler.settings.calculator.any_positive(this.round.budget))
        };
        let has_leftovers = reach == Reach::Excess && (!self.plan.rooms.is_empty() || want.request.places.are_named());
        if !goes_on(self) || !has_leftovers && !self.market.has_supply(reach, scheduler.settings.minimum_allocation) {
            return;
        }
        let search = Search::Victims { reach, oldest: self.oldest, parent: scheduler.queues[want.app.queue].parent };
        let nodes = self.shortlist(want, search);
        self.note_spared();
        if nodes.is_empty() {
            return self.note_dead_end(want, search);
        }
        self.list_candidates();
        let mut need = self.need(want);
        let mut cheapest: BinaryHeap<_> =
            nodes.into_iter().filter_map(|node| self.cost(want, &need, node, reach)).map(Reverse).collect();
        if cheapest.is_empty() && need.is_within_limits() {
            self.note_dead_end(want, search);
        }
        // Other nodes only get dearer as the givers run dry, so a cost is checked when its turn comes.
        while let Some(Reverse(quoted)) = cheapest.pop().filter(|_| goes_on(self)) {
            let Some(cost) = self.cost(want, &need, quoted.node, reach) else { continue };
            if cost <= quoted {
                self.promise(want, cost.node, Some(self.round.now));
                need = self.need(want);
            }
            cheapest.extend(self.cost(want, &need, quoted.node, reach).map(Reverse));
        }
    }

    pub(super) fn list_candidates(&mut self) {
        // A trace names those that are too old as well.
        let oldest = self.oldest.filter(|_| !self.round.trace.is_on());
        let earliest = oldest.map_or(0, |age| self.round.now.saturating_sub(age));
        if self.candidates.as_ref().is_none_or(|listed| listed.earliest > earliest) {
            self.candidates = Some(Candidates::of(self.scheduler, self.round, &self.market, earliest));
        }
    }

    /// What it costs to clear a node, if it can be. The victims are left in `self.victims`.
    #[inline]
    pub(super) fn cost(&mut self, want: Want<'_>, need: &Need, node: NodeId, reach: Reach) -> Option<Cost> {
        let ((proximity, room), candidates) = (self.site(want, node)?, self.candidates.as_ref()?.on(node));
        let is_touched = self.plan.rooms.contains_key(&node);
        let may_take = |container: &Container, taken: &[&Container]| {
            self.oldest.is_none_or(|oldest| self.round.age_at_death(self.scheduler, container) <= oldest)
                && !(is_touched && self.round.has_chosen(container))
                && self.market.can_spare(self.scheduler, want.app.queue, container, taken, reach)
        };
        if !self.scheduler.cover(need, room, candidates.iter().map(|&(_, it)| it), may_take, &mut self.victims) {
            return None;
        }
        let weighs_work = self.scheduler.settings.policy.clearing.weighs_work;
        let weight = |victim: &Container| if weighs_work { self.round.age_at_death(self.scheduler, victim) } else { 1 };
        let doomed = || self.victims.iter().filter(|victim| victim.killable_at.is_none());
        let last = self.victims.last().and_then(|last| candidates.iter().find(|(_, it)| it.slot == last.slot));
        Some(Cost {
            kills_any: last.is_some(),
            proximity,
            loss: doomed().map(|victim| i128::from(victim.size.memory) * i128::from(weight(victim))).sum(),
            containers: doomed().count(),
            rank: last.map_or(0, |&(rank, _)| rank),
            node,
        })
    }

    /// A search says something of other requests only if this one could run anywhere.
    fn note_dead_end(&mut self, Want { app, request, .. }: Want<'_>, search: Search) {
        let is_unplaced = request.places.anywhere && !request.places.are_named() && !request.is_constrained();
        if is_unplaced && app.attempt.blacklist.is_empty() {
            self.dead_ends.note(search, request.size);
        }
    }

    /// Tells a trace of the candidates that only their age protects.
    fn note_spared(&mut self) {
        let (Some(limit), Some(candidates)) = (self.oldest, &self.candidates) else { return };
        let mut tracer = std::mem::take(&mut self.round.trace);
        tracer.note(|trace| {
            if trace.candidates.iter().all(|seen| seen.fate != Candidacy::TooOld { limit }) {
                let spared = candidates
                    .all()
                    .filter(|it| self.round.age_at_death(self.scheduler, it) > limit && !self.round.has_chosen(it));
                let (selector, fate) = (Selector::RequestAware, Candidacy::TooOld { limit });
                trace.candidates.extend(spared.map(|&container| Candidate { container, selector, fate, owed: None }));
            }
        });
        self.round.trace = tracer;
    }
}
