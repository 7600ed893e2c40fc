//! The selector that clears whole nodes for their reservations (YARN-4390), the cheapest nodes first.

use super::Select;
use crate::preemption::{Purpose, Round};
use crate::{Container, NodeId, PartitionId, QueueId, Resources, Scheduler, Selector, Table, tie_order};

/// What each leaf can still give of each partition.
type Excess = Table<PartitionId, Table<QueueId, Option<Resources>>>;

pub(super) struct ForReservations;

impl Select for ForReservations {
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round) {
        scheduler.select_for_reservations(round);
    }
}

impl Scheduler {
    fn select_for_reservations(&self, round: &mut Round) {
        self.draw_up_debts(round, Selector::Reservation);
        let positive = |target: Resources| self.cluster_scale().is_positive(target).then_some(target);
        let debts = round.ledger.debts.iter();
        let mut excess: Excess = debts.map(|debts| debts.iter().map(|debt| positive(debt.target)).collect()).collect();

        let mut nodes: Vec<(f32, NodeId)> = self
            .reserved_nodes
            .iter()
            .filter_map(|node| Some((self.cost_of_clearing(round, &excess, node)?, node)))
            .collect();
        crate::sort::by(&mut nodes, |a, b| a.0.total_cmp(&b.0));
        for (_, node) in nodes {
            let (victims, is_enough) =
                self.clear(self.candidates_on(node, round.purpose, &excess), node, round.purpose, |container| {
                    let is_affordable = self.is_affordable(round, &excess, container);
                    if is_affordable {
                        round.spend(container.size);
                        pay(&mut excess, container, container.size);
                    }
                    is_affordable
                });
            // If they are not enough, the queues get their excess back, but the budget stays spent.
            for victim in victims {
                match (round.has_chosen(victim), is_enough) {
                    (true, _) => {}
                    (false, true) => round.choose(*victim, Selector::Reservation),
                    (false, false) => pay(&mut excess, victim, Resources::NONE - victim.size),
                }
            }
        }
    }

    /// What must newly die, over what is reserved; `None` if nothing need die or not enough can.
    fn cost_of_clearing(&self, round: &Round, excess: &Excess, node: NodeId) -> Option<f32> {
        let (victims, is_enough) =
            self.clear(self.candidates_on(node, round.purpose, excess), node, round.purpose, |container| {
                self.is_affordable(round, excess, container)
            });
        let taken = victims.iter().filter(|victim| !round.has_chosen(victim)).map(|victim| victim.size).sum();
        let reserved = self.container(self.nodes[node].reservation?).size;
        (is_enough && !victims.is_empty()).then(|| self.settings.calculator.ratio(taken, reserved))
    }

    fn is_affordable(&self, round: &Round, excess: &Excess, container: &Container) -> bool {
        let fits = |room: Resources| self.settings.calculator.fits(container.size, room);
        excess[container.partition][container.queue].is_some_and(fits) && fits(round.budget)
    }

    /// The containers on a node whose leaves owe anything, newest app first.
    fn candidates_on(&self, node: NodeId, purpose: Purpose, excess: &Excess) -> Vec<&Container> {
        let node = &self.nodes[node];
        let given_up = if purpose == Purpose::Acting { &node.killables[..] } else { &[] };
        let mut candidates: Vec<_> = (node.containers.iter().rev().filter(|slot| !given_up.contains(slot)))
            .map(|&slot| self.container(slot))
            .filter(|container| excess[container.partition][container.queue].is_some())
            .filter(|container| !container.is_master && !container.hides_its_queue() && !self.is_exempt(container))
            .collect();
        tie_order::sort(&mut candidates, |a, b| b.id.cmp(&a.id));
        candidates
    }

    /// Takes the candidates that `may_take` allows, until the node's reservation fits.
    fn clear<'a>(
        &self,
        mut candidates: Vec<&'a Container>,
        node: NodeId,
        purpose: Purpose,
        mut may_take: impl FnMut(&Container) -> bool,
    ) -> (Vec<&'a Container>, bool) {
        let node = &self.nodes[node];
        let wanted = node.reservation.map_or(Resources::NONE, |slot| self.container(slot).size);
        let mut room = if purpose == Purpose::Acting { node.room() } else { node.free };
        let fits = |room| self.settings.calculator.fits(wanted, room);
        candidates.retain(|container| {
            let is_taken = !fits(room) && may_take(container);
            if is_taken {
                room += container.size;
            }
            is_taken
        });
        (candidates, fits(room))
    }
}

fn pay(excess: &mut Excess, container: &Container, amount: Resources) {
    if let Some(excess) = &mut excess[container.partition][container.queue] {
        *excess -= amount;
    }
}
