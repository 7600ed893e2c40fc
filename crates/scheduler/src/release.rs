//! How containers and reservations end.

use crate::node::remove;
use crate::store::Stage;
use crate::{
    AppId, Container, ContainerEvent, NodeId, Observer, PartitionId, ReleaseCause, Resources, Scheduler, Slot,
};

impl Scheduler {
    /// A node reports that a container has started. From now on only the node can free its room.
    #[inline]
    pub fn handle_container_start(&mut self, slot: Slot) {
        self.containers[slot].stage = Stage::Started;
    }

    /// A node reports that a container has stopped as it was told to, or else has ended as `event` says.
    #[inline]
    pub fn handle_container_exit(&mut self, slot: Slot, event: ContainerEvent, observer: &mut impl Observer) {
        if self.containers[slot].stage == Stage::Stopping {
            self.take_off_node(slot);
        } else {
            self.containers[slot].stage = Stage::Collected;
            self.note_return(slot);
            self.complete_container(slot, event, observer);
        }
    }

    /// An ApplicationMaster gives up containers that it has collected.
    pub fn handle_releases(&mut self, app: AppId, slots: &[Slot], observer: &mut impl Observer) {
        for &slot in slots {
            self.complete_container(slot, ContainerEvent::Release(ReleaseCause::HandedBack), observer);
        }
        self.look_up_headroom(app);
    }

    pub fn handle_node_loss(&mut self, node: NodeId, observer: &mut impl Observer) {
        if !self.nodes[node].is_up() {
            return;
        }
        self.nodes[node].is_lost = true;
        self.handle_node_load(node, None);
        for slot in self.nodes[node].containers.clone() {
            if self.containers[slot].stage.is_live() {
                self.revoke_container(slot, ContainerEvent::Release(ReleaseCause::NodeLost), observer);
            }
            if self.containers[slot].stage == Stage::Stopping {
                self.take_off_node(slot);
            }
        }
        if let Some(slot) = self.nodes[node].reservation {
            self.drop_reservation(slot, observer);
        }
        self.set_promises(node, Vec::new());
        self.index_room(node);
        self.count_out(node);
        self.resize_queues();
    }

    /// Ends a live container, and asks for it again if its ApplicationMaster cannot know to.
    pub(crate) fn revoke_container(&mut self, slot: Slot, event: ContainerEvent, observer: &mut impl Observer) {
        let was_collected = self.containers[slot].stage != Stage::Granted;
        self.complete_container(slot, event, observer);
        if !was_collected {
            self.restore_request(slot);
        }
    }

    /// Ends a live container in the ordinary way, in which an opportunistic one is no concern of its queue.
    #[inline]
    pub(crate) fn complete_container(&mut self, slot: Slot, event: ContainerEvent, observer: &mut impl Observer) {
        if !self.container(slot).is_opportunistic() {
            return self.end_container(slot, event, observer);
        }
        let container = self.close(slot);
        let attempt = &mut self.live_app_mut(container.id.app).attempt;
        attempt.loses_warnings |= attempt.warnings.contains(&(container.id, slot));
        self.announce(event, container, observer);
    }

    /// Ends a live container through its queue, which has the room back at once.
    ///
    /// Lazy preemption ends opportunistic containers this way too, and so refunds what was never charged.
    pub(crate) fn end_container(&mut self, slot: Slot, event: ContainerEvent, observer: &mut impl Observer) {
        let container = self.close(slot);
        self.live_app_mut(container.id.app).attempt.holdings[container.partition].used -= container.size;
        self.refund(&container);
        self.announce(event, container, observer);
    }

    /// Takes a live container from its app, and from its node unless it has started there.
    #[inline]
    fn close(&mut self, slot: Slot) -> Container {
        let (container, stage) = (self.containers[slot].container, self.containers[slot].stage);
        if stage == Stage::Started {
            self.containers[slot].stage = Stage::Stopping;
            if !container.is_opportunistic() {
                self.nodes[container.node].stopping += container.size;
            }
        } else {
            self.take_off_node(slot);
        }
        let attempt = &mut self.apps[container.id.app].as_deref_mut().expect("the app is live").attempt;
        if stage == Stage::Granted {
            remove(&mut attempt.uncollected, slot);
        }
        attempt.request_mut(container.request).count_ended_container(&self.containers);
        container
    }

    pub(crate) fn drop_reservation(&mut self, slot: Slot, observer: &mut impl Observer) {
        self.drop_reservation_as(slot, &self.container(slot).clone(), observer);
    }

    /// Drops a reservation, and refunds it in the name of `refunded`.
    pub(crate) fn drop_reservation_as(&mut self, slot: Slot, refunded: &Container, observer: &mut impl Observer) {
        self.lift_reservation(slot);
        self.containers.free(slot);
        self.refund(refunded);
        self.changes += 1;
        if self.containers[slot].is_announced {
            self.announce(ContainerEvent::Unreserve, *self.container(slot), observer);
        }
    }

    /// Takes a reservation off its node and its app. Its queue still counts it as used.
    pub(crate) fn lift_reservation(&mut self, slot: Slot) {
        let container = self.containers[slot].container;
        self.set_reservation(container.node, None);
        let attempt = &mut self.live_app_mut(container.id.app).attempt;
        attempt.holdings[container.partition].reserved -= container.size;
        let request = attempt.request_mut(container.request);
        request.renewals = 0;
        remove(&mut request.reservations, slot);
        if request.reservations.is_empty() {
            remove(&mut attempt.reserving, container.request);
        }
        self.book(container.queue, container.partition, |holding| holding.reserved -= container.size);
    }

    #[inline]
    fn refund(&mut self, container: &Container) {
        self.charge(container.id.app, container.partition, Resources::NONE - container.size);
        if container.partition != PartitionId::DEFAULT {
            self.queues[container.queue].holdings[container.partition].borrowers.remove(&container.id);
        }
        self.forget_killable(container);
    }
}
