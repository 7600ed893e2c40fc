//! The selector that clears nodes for the old reservations of queues with a higher priority (YARN-5864).
//!
//! It heeds neither the victim's guarantee nor `disable_preemption`.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::Select;
use crate::node::remove;
use crate::preemption::{Purpose, Round};
use crate::{Container, NodeId, PartitionId, QueueId, Resources, Scheduler, Selector, Slot, tie_order};

/// What the selector has settled so far in its round.
#[derive(Default)]
struct Progress {
    promised_nodes: BTreeSet<NodeId>,
    promised: BTreeMap<(QueueId, PartitionId), Resources>,
    /// Each node's containers as last sorted. The order is not transitive, so sorting again may change it.
    sorted: BTreeMap<NodeId, Vec<Slot>>,
}

pub(super) struct ByQueuePriority;

impl Select for ByQueuePriority {
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round) {
        scheduler.select_by_queue_priority(round);
    }
}

impl Scheduler {
    fn select_by_queue_priority(&mut self, round: &mut Round) {
        let settings = self.settings.preemption.by_queue_priority;
        let mut reservations: Vec<Slot> = (self.reserved_nodes.iter())
            .filter_map(|node| self.nodes[node].reservation)
            .filter(|&slot| !self.container(slot).hides_its_queue() && self.outranks_any(self.container(slot).queue))
            .collect();
        tie_order::sort(&mut reservations, |a, b| self.by_priority_then_age(a, b));

        let (mut progress, may_move) =
            (Progress::default(), settings.move_reservations && round.purpose == Purpose::Acting);
        for slot in reservations {
            let wanted = *self.container(slot);
            let (claim, account) =
                (&round.ledger.claims[wanted.partition][wanted.queue], (wanted.queue, wanted.partition));
            let promised = progress.promised.get(&account).copied().unwrap_or_default();
            let is_starved = self.cluster_scale().less(claim.used - claim.reserved + promised, claim.guarantee);
            if round.now < wanted.since + settings.reservation_delay || !is_starved {
                continue;
            }
            if let Some(victims) = self.victims_on(round, &mut progress, wanted.node, &wanted) {
                progress.promised_nodes.insert(wanted.node);
                progress.promised.insert(account, promised + wanted.size);
                for victim in victims {
                    round.spend(victim.size);
                    round.choose(victim, Selector::QueuePriority);
                }
            } else if may_move && self.relocate(round, &mut progress, &wanted) {
                round.moved.push(wanted);
            }
        }
    }

    /// Compares the priorities of the two siblings under which two leaves part ways.
    fn compare_priority(&self, mut a: QueueId, mut b: QueueId) -> Ordering {
        let depth = |queue| self.ancestry(queue).count();
        let up = |queue: QueueId| self.queues[queue].parent.unwrap_or(queue);
        while up(a) != up(b) {
            if depth(a) >= depth(b) { a = up(a) } else { b = up(b) }
        }
        self.priority_among_siblings(a).cmp(&self.priority_among_siblings(b))
    }

    fn outranks_any(&self, leaf: QueueId) -> bool {
        self.ancestry(leaf).any(|queue| {
            let siblings = self.queues[queue].parent.map_or(&[][..], |parent| &self.queues[parent].children);
            siblings.iter().any(|&sibling| self.priority_among_siblings(sibling) < self.priority_among_siblings(queue))
        })
    }

    /// Victims too are taken in this order: from the highest of the lower priorities, and the oldest first.
    fn by_priority_then_age(&self, a: Slot, b: Slot) -> Ordering {
        let (a, b) = (self.container(a), self.container(b));
        self.compare_queues_of(b, a).then(a.since.cmp(&b.since))
    }

    fn compare_queues_of(&self, a: &Container, b: &Container) -> Ordering {
        let is_unknown = a.hides_its_queue() || b.hides_its_queue();
        if is_unknown { Ordering::Equal } else { self.compare_priority(a.queue, b.queue) }
    }

    /// The containers that must newly die for `wanted` to fit on `node`, if enough can.
    fn victims_on(
        &self,
        round: &Round,
        progress: &mut Progress,
        node: NodeId,
        wanted: &Container,
    ) -> Option<Vec<Container>> {
        if progress.promised_nodes.contains(&node) {
            return None;
        }
        let slots = progress.sorted.entry(node).or_insert_with(|| self.nodes[node].containers.clone());
        tie_order::sort(slots, |a, b| self.by_priority_then_age(a, b));
        let (chosen, others): (Vec<&Container>, Vec<&Container>) =
            slots.iter().map(|&slot| self.container(slot)).partition(|container| round.has_chosen(container));

        let mut room = self.nodes[node].free + chosen.iter().map(|container| container.size).sum();
        let fits = |room| self.settings.calculator.fits(wanted.size, room);
        let (mut budget, mut victims) = (round.budget, Vec::new());
        for container in others {
            let is_outranked =
                !container.is_master && !self.is_exempt(container) && self.compare_queues_of(wanted, container).is_gt();
            if !fits(room) && is_outranked && !self.cluster_scale().less(budget, container.size) {
                budget -= container.size;
                room += container.size;
                victims.push(*container);
            }
        }
        fits(room).then_some(victims)
    }

    /// Moves a reservation to the first node that could be cleared for it, and tells whether it did.
    fn relocate(&mut self, round: &Round, progress: &mut Progress, wanted: &Container) -> bool {
        let (record, attempt) = (self.containers[wanted.slot], &self.live_app(wanted.id.app).attempt);
        if attempt.request(wanted.request).is_some_and(|request| request.pending > 0 && !request.places.anywhere) {
            return false;
        }
        let mut destination = None;
        for (id, node) in self.nodes.entries() {
            let is_open = node.is_up() && node.reservation.is_none() && node.spec.partition == record.asked_partition;
            // Hadoop goes on through every node after the move, and that sorts their containers.
            if is_open && self.victims_on(round, progress, id, wanted).is_some() && destination.is_none() {
                destination = Some(id).filter(|_| !record.has_moved && node.spec.partition == wanted.partition);
            }
        }
        let Some(destination) = destination else { return false };
        progress.promised_nodes.insert(destination);
        self.set_reservation(wanted.node, None);
        self.set_reservation(destination, Some(wanted.slot));
        let record = &mut self.containers[wanted.slot];
        (record.container.node, record.has_moved, record.is_announced) = (destination, true, false);
        let request = self.live_app_mut(wanted.id.app).attempt.request_mut(wanted.request);
        remove(&mut request.reservations, wanted.slot);
        request.reservations.push(wanted.slot);
        true
    }
}
