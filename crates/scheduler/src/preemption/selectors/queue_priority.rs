//! The selector that clears nodes for the old reservations of queues with a higher priority (YARN-5864).
//!
//! It heeds neither the victim's guarantee nor `disable_preemption`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Select;
use crate::node::remove;
use crate::preemption::{Purpose, Round};
use crate::{Container, Node, NodeId, PartitionId, QueueId, Resources, Scheduler, Selector, Slot, Table, tie_order};

/// What the selector has settled so far in its round.
struct Progress {
    nodes: Table<NodeId, Visit>,
    promised: BTreeMap<(QueueId, PartitionId), Resources>,
    /// For each leaf, the last one that it was compared with, and whether that outranks it.
    outranked_by: Table<QueueId, Option<(QueueId, bool)>>,
}

#[derive(Default)]
struct Visit {
    is_promised: bool,
    /// Its containers as last sorted. The order is not transitive, so sorting again may change it.
    sorted: Vec<Slot>,
    /// How often Hadoop has sorted them since. That is made up for only if their order comes to matter.
    sorts_owed: u32,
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

        let may_move = settings.move_reservations && round.purpose == Purpose::Acting;
        let mut progress = None;
        for slot in reservations {
            let wanted = *self.container(slot);
            let (claim, account) =
                (&round.ledger.claims[wanted.partition][wanted.queue], (wanted.queue, wanted.partition));
            let promised =
                progress.as_ref().and_then(|it: &Progress| it.promised.get(&account)).copied().unwrap_or_default();
            let is_starved = self.cluster_scale().less(claim.used - claim.reserved + promised, claim.guarantee);
            if round.now < wanted.since + settings.reservation_delay || !is_starved {
                continue;
            }
            let progress = progress.get_or_insert_with(|| Progress {
                nodes: self.nodes.iter().map(|_| Visit::default()).collect(),
                promised: BTreeMap::new(),
                outranked_by: self.queues.iter().map(|_| None).collect(),
            });
            if let Some(victims) = self.victims_on(round, progress, wanted.node, &wanted) {
                progress.nodes[wanted.node].is_promised = true;
                progress.promised.insert(account, promised + wanted.size);
                for victim in victims {
                    round.spend(victim.size);
                    round.choose(victim, Selector::QueuePriority);
                }
            } else if may_move && self.relocate(round, progress, &wanted) {
                round.moved.push(wanted);
            }
        }
    }

    /// Compares the priorities of the two siblings under which two leaves part ways. A removed leaf has none.
    fn compare_priority(&self, mut a: QueueId, mut b: QueueId) -> Ordering {
        let depth = |queue| self.ancestry(queue).count();
        let up = |queue: QueueId| self.queues[queue].parent.unwrap_or(queue);
        if a == b || self.queues[a].is_removed || self.queues[b].is_removed {
            return Ordering::Equal;
        }
        while up(a) != up(b) {
            if depth(a) >= depth(b) { a = up(a) } else { b = up(b) }
        }
        self.priority_among_siblings(a).cmp(&self.priority_among_siblings(b))
    }

    fn outranks_any(&self, leaf: QueueId) -> bool {
        self.ancestry(leaf).take_while(|&queue| !self.queues[queue].is_removed).any(|queue| {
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
        let (visit, node) = (&mut progress.nodes[node], &self.nodes[node]);
        if visit.is_promised {
            return None;
        }
        visit.sorts_owed += 1;
        let mut may_take = |it: &Container| {
            let known = &mut progress.outranked_by[it.queue];
            known.take_if(|(other, _)| *other != wanted.queue);
            let compare = || (wanted.queue, self.compare_priority(wanted.queue, it.queue).is_gt());
            known.get_or_insert_with(compare).1 && !it.is_master && !self.is_exempt(it) && !it.hides_its_queue()
        };
        let (mut room, mut takeable) = (node.free, Resources::NONE);
        for container in node.containers.iter().map(|&slot| self.container(slot)) {
            if round.has_chosen(container) {
                room += container.size;
            } else if may_take(container) {
                takeable += container.size;
            }
        }
        let fits = |room| self.settings.calculator.fits(wanted.size, room);
        if !fits(room + takeable) {
            return None;
        }

        self.catch_up_on_sorting(visit, node);
        let (mut budget, mut victims) = (round.budget, Vec::new());
        for container in visit.sorted.iter().map(|&slot| self.container(slot)) {
            let is_candidate = !fits(room) && may_take(container) && !round.has_chosen(container);
            if is_candidate && !self.cluster_scale().less(budget, container.size) {
                budget -= container.size;
                room += container.size;
                victims.push(*container);
            }
        }
        fits(room).then_some(victims)
    }

    fn catch_up_on_sorting(&self, visit: &mut Visit, node: &Node) {
        if visit.sorted.is_empty() {
            visit.sorted.clone_from(&node.containers);
        }
        let compare = |a, b| self.by_priority_then_age(a, b);
        for _ in 0..std::mem::take(&mut visit.sorts_owed) {
            if visit.sorted.is_sorted_by(|&a, &b| compare(b, a).is_ge()) {
                break;
            }
            tie_order::sort(&mut visit.sorted, compare);
        }
    }

    /// Moves a reservation to the first node that could be cleared for it, and tells whether it did.
    fn relocate(&mut self, round: &Round, progress: &mut Progress, wanted: &Container) -> bool {
        let (record, attempt) = (self.containers[wanted.slot], &self.live_app(wanted.id.app).attempt);
        if attempt.request(wanted.request).is_some_and(|request| request.pending > 0 && !request.places.anywhere) {
            return false;
        }
        let mut destination = None;
        for (id, node) in self.nodes.entries() {
            if !node.is_up() || node.reservation.is_some() || node.spec.partition != record.asked_partition {
                continue;
            }
            if destination.is_some() || record.has_moved || node.spec.partition != wanted.partition {
                // Hadoop goes through every node all the same, and that sorts their containers.
                progress.nodes[id].sorts_owed += 1;
            } else if self.victims_on(round, progress, id, wanted).is_some() {
                destination = Some(id);
            }
        }
        let Some(destination) = destination else { return false };
        progress.nodes[destination].is_promised = true;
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
