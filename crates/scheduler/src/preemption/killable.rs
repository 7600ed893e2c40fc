//! What becomes of a victim whose wait is over: death at once, or in lazy mode (YARN-4108) only when its room is needed.

use std::cmp::Reverse;

use super::round::Victim;
use crate::policy::Selection;
use crate::store::Stage;
use crate::{Container, ContainerEvent, KillCause, Millis, Observer, PartitionId, QueueId, Resources, Scheduler};

impl Scheduler {
    pub(super) fn condemn(&mut self, now: Millis, victim: Victim, observer: &mut impl Observer) {
        let seen = victim.container;
        self.amend(seen, |container| container.marked_by = Some(victim.selector));
        if self.settings.preemption.lazy {
            self.make_killable(now, seen);
        }
        self.declare_killable(now, seen, observer);
        if !self.settings.preemption.lazy {
            self.preempt(seen, KillCause::Eager, observer);
        }
    }

    /// `seen` is the victim as its selector saw it.
    pub(crate) fn declare_killable(&mut self, now: Millis, seen: Container, observer: &mut impl Observer) {
        self.monitor.warned.remove(&seen.id);
        let container = self.amend(seen, |container| container.killable_at = container.killable_at.or(Some(now)));
        self.announce(ContainerEvent::Killable, container, observer);
    }

    /// The node ignores a repeat, but the queues count it again, and are refunded only once.
    fn make_killable(&mut self, now: Millis, seen: Container) {
        let is_on_node = !matches!(self.containers.stage_of(seen.id, seen.slot), Stage::Reserved | Stage::Gone);
        let node = &mut self.nodes[seen.node];
        if is_on_node && !node.killables.contains(&seen.slot) {
            node.killables.push(seen.slot);
            node.killable += seen.size;
            if self.settings.policy.lazy.newest_first {
                crate::sort::by_key(&mut node.killables, |&slot| Reverse(self.containers[slot].container.id));
            }
            self.index_room(seen.node);
        }
        if self.app(seen.id.app).is_some() && self.queues[seen.queue].is_registered() {
            self.queues[seen.queue].holdings[seen.partition].killables.insert(seen.id, seen);
            self.book(seen.queue, seen.partition, |holding| {
                holding.killable += seen.size;
                holding.killable_since.get_or_insert(now);
            });
        }
    }

    #[inline]
    pub(crate) fn forget_killable(&mut self, container: &Container) {
        let killables = &mut self.queues[container.queue].holdings[container.partition].killables;
        if !killables.is_empty() && killables.remove(&container.id).is_some() {
            self.book(container.queue, container.partition, |holding| holding.killable -= container.size);
            self.changes += 1;
        }
    }

    /// Ends a victim, which may have been seen long ago.
    ///
    /// A borrower that was first a reservation is still seen as one. Hadoop then spares the container, and drops
    /// whatever its request has reserved on that node by now.
    fn preempt(&mut self, seen: Container, cause: KillCause, observer: &mut impl Observer) {
        if self.app(seen.id.app).is_none() || self.nodes[seen.node].is_lost {
            return;
        }
        if seen.is_reservation {
            let reserved = self.nodes[seen.node].reservation.map(|slot| *self.container(slot));
            if let Some(reserved) = reserved.filter(|it| it.id.app == seen.id.app && it.request == seen.request) {
                self.drop_reservation_as(reserved.slot, &seen, observer);
            }
        } else if self.containers.stage_of(seen.id, seen.slot).is_live() {
            match cause {
                KillCause::Eager => self.revoke_container(seen.slot, ContainerEvent::Kill(cause), observer),
                _ => self.end_container(seen.slot, ContainerEvent::Kill(cause), observer),
            }
        }
        if cause != KillCause::Eager || !seen.is_opportunistic() {
            self.forget_killable(&seen);
        }
    }

    /// A parent that a grant has left above its maximum kills its killable containers, oldest app first, on any node.
    #[inline]
    pub(crate) fn enforce_maxima(&mut self, leaf: QueueId, partition: PartitionId, observer: &mut impl Observer) {
        let has_killables = self.holding(QueueId::ROOT, partition).killable != Resources::NONE;
        if !has_killables || self.settings.policy.selection == Selection::RequestAware {
            return;
        }
        let mut queue = leaf;
        while let Some(parent) = self.queues[queue].parent {
            queue = parent;
            let holding = self.holding(parent, partition);
            let is_excused = self.settings.policy.mends.reservation_room && self.is_bounded_by_nodes(parent, partition);
            if self.cluster_scale().greater(holding.used, holding.maximum) && !is_excused {
                self.enforce_maximum(parent, partition, observer);
            }
        }
    }

    fn enforce_maximum(&mut self, parent: QueueId, partition: PartitionId, observer: &mut impl Observer) {
        let leaves = self.subtree(parent).into_iter();
        let mut victims: Vec<_> =
            leaves.flat_map(|leaf| self.holding(leaf, partition).killables.values()).copied().collect();
        crate::sort::by_key(&mut victims, |victim| victim.id);
        for victim in victims {
            let holding = self.holding(parent, partition);
            if !self.partition_scale(partition).greater(holding.used, holding.maximum) {
                break;
            }
            self.preempt(victim, KillCause::OverMaximum(parent), observer);
        }
    }

    /// Whether the monitor knows the container to be killable already.
    pub(super) fn is_known_killable(&self, container: &Container) -> bool {
        container.killable_at.is_some_and(|since| since < self.monitor.saw_killables_at) && self.is_killable(container)
    }

    pub(super) fn is_killable(&self, container: &Container) -> bool {
        self.holding(container.queue, container.partition).killables.contains_key(&container.id)
    }
}
