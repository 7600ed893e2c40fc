//! From ideal shares to what each leaf must give up: its excess, cut by the budget, the dead zone and the factor.

use std::marker::PhantomData;
use std::sync::Arc;

use super::ideal::{Division, Terms};
use super::trace::{Cut, Reckoning, Tracer};
use super::{Claim, Purpose, Round};
use crate::calculator::{Counting, by_calculator};
use crate::{PartitionId, QueueId, Resources, Scheduler, Selector, Table};

/// A round's arithmetic, by partition and queue.
#[derive(Clone, Debug, PartialEq)]
pub struct Ledger {
    pub claims: Table<PartitionId, Table<QueueId, Claim>>,
    pub debts: Table<PartitionId, Table<QueueId, Debt>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Debt {
    pub ideal: Resources,
    /// What it holds above that and is not killable yet, scaled down if its siblings' total tops the budget.
    pub excess: Resources,
    /// What a selector goes after in a leaf: nothing inside the dead zone, else the excess times the termination factor.
    pub target: Resources,
}

impl Ledger {
    /// `None` for a queue that was added since.
    pub fn ideal(&self, queue: QueueId, partition: PartitionId) -> Option<Resources> {
        Some(self.debts[partition].get(queue.0 as usize)?.ideal)
    }
}

impl Scheduler {
    /// Works out the debts that `selector` goes by, from what is left of the budget.
    pub(super) fn draw_up_debts(&self, round: &mut Round, selector: Selector) {
        by_calculator!(self.reckon_debts(round, selector));
    }

    fn reckon_debts<C: Counting>(&self, round: &mut Round, selector: Selector) {
        let terms = Terms {
            count_reserved_as_pending: selector == Selector::Reservation
                || selector == Selector::Fifo && self.settings.preemption.count_reserved_as_pending,
            balance: selector == Selector::Balance
                || selector == Selector::RequestAware && self.settings.preemption.balance.enabled
                || self.settings.policy.always_balances,
            release: self.settings.release,
        };
        let is_scaled = round.purpose == Purpose::Acting && selector != Selector::RequestAware;
        // Counting reservations as pending also turns the termination factor off.
        let (budget, has_factor) = (is_scaled.then_some(round.budget), is_scaled && !terms.count_reserved_as_pending);
        let trace = &mut round.trace;
        trace.note(|trace| trace.reckonings.push(Reckoning { selector, fills: Vec::new(), cuts: Vec::new() }));
        let Ledger { claims, debts } = Arc::make_mut(&mut round.ledger);
        for partition in self.partitions.ids() {
            let (claims, debts) = (&claims[partition], &mut debts[partition]);
            debts[QueueId::ROOT].ideal = claims[QueueId::ROOT].guarantee;
            for &id in &round.tree {
                let queue = &self.queues[id];
                if !queue.is_leaf() {
                    let (calculator, whole) = (self.settings.calculator, debts[id].ideal);
                    let (counting, is_leaf) = (PhantomData::<C>, &|queue: QueueId| self.queues[queue].is_leaf());
                    let wanting = &mut round.wanting[partition];
                    Division { counting, calculator, whole, terms, claims, debts, is_leaf, wanting, partition, trace }
                        .divide(&queue.children);
                    self.assess_excess::<C>((id, partition), claims, debts, budget, trace);
                } else if !queue.settings.preemption_disabled {
                    debts[id].target = self.target(&claims[id], debts[id].excess, has_factor);
                    trace.reckon(|reckoning| {
                        if let Some(cut) = reckoning.cuts.iter_mut().rfind(|cut| cut.queue == id) {
                            (cut.is_in_dead_zone, cut.has_factor, cut.target) =
                                (self.is_in_dead_zone(&claims[id]), has_factor, debts[id].target);
                        }
                    });
                }
            }
        }
    }

    fn assess_excess<C: Counting>(
        &self,
        (parent, partition): (QueueId, PartitionId),
        claims: &Table<QueueId, Claim>,
        debts: &mut Table<QueueId, Debt>,
        budget: Option<Resources>,
        trace: &mut Tracer,
    ) {
        let (scale, children) = (C::calculator(self).against(debts[parent].ideal), &self.queues[parent].children);
        let above =
            |held: Resources, due: Resources| if scale.greater(held, due) { held - due } else { Resources::NONE };
        let total = children.iter().map(|&child| above(claims[child].used, debts[child].ideal)).sum();
        let budget = budget.filter(|&budget| scale.greater(total, budget));
        let cut = budget.map_or(1.0, |budget| scale.divide(budget, total));
        for &child in children {
            let claim = &claims[child];
            let due = scale.max(scale.min(claim.used + claim.pending, claim.guarantee), debts[child].ideal);
            let over = above(claim.used - claim.killable, due);
            debts[child].excess = if over == Resources::NONE { over } else { over.scaled(cut) };
            trace.reckon(|reckoning| {
                let Debt { ideal, excess: within_budget, .. } = debts[child];
                reckoning.cuts.push(Cut {
                    partition,
                    queue: child,
                    ideal,
                    due,
                    over,
                    budget,
                    within_budget,
                    ..Cut::default()
                });
            });
        }
    }

    /// The top of a queue's dead zone: the most that it may use unpunished.
    pub fn tolerated(&self, claim: &Claim) -> Resources {
        let has_none = self.settings.policy.takes_whole_debt();
        claim.guarantee.scaled(1.0 + if has_none { 0.0 } else { self.settings.preemption.dead_zone })
    }

    fn is_in_dead_zone(&self, claim: &Claim) -> bool {
        !self.cluster_scale().greater(claim.used, self.tolerated(claim))
    }

    fn target(&self, claim: &Claim, excess: Resources, has_factor: bool) -> Resources {
        let (settings, scale) = (&self.settings.preemption, self.cluster_scale());
        if self.is_in_dead_zone(claim) {
            Resources::NONE
        } else if !has_factor || !scale.is_positive(excess) {
            excess
        } else {
            self.settings.calculator.scale_up(excess, settings.termination_factor, Resources::new(1, 1))
        }
    }

    /// Takes earlier selectors' victims off the targets, but only those strictly smaller than what is left.
    pub(super) fn credit_victims(&self, round: &mut Round) {
        let victims = round.victims_by_app().map(|victim| &victim.container);
        for (partition, leaf, size) in victims.map(|it| (it.partition, it.queue, it.size)).collect::<Vec<_>>() {
            let debts = &mut Arc::make_mut(&mut round.ledger).debts;
            let (target, scale) = (&mut debts[partition][leaf].target, self.partition_scale(partition));
            if scale.greater(*target, size) || self.settings.policy.mends.overshoot {
                *target -= size;
            }
            *target = scale.max(*target, Resources::NONE);
        }
    }
}
