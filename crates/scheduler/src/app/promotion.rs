//! Promoting an opportunistic container (`ContainerUpdateContext`).
//!
//! The app asks its queue for a guaranteed stand-in of the same size on the same node, after all its other requests.
//! At the app's next heartbeat after the grant the two trade places, and the stand-in is released.

use std::num::NonZeroU32;

use super::Ask;
use crate::{
    AppId, Container, ContainerEvent, ContainerId, Execution, Observer, PartitionId, ReleaseCause, RequestKey,
    Scheduler, Slot,
};

impl Scheduler {
    /// Asks for stand-ins for live opportunistic containers. Such a request outlives the container that it is for.
    pub fn handle_promotion_asks(&mut self, app: AppId, slots: &[Slot]) {
        for &slot in slots {
            let Container { id, request, size, node, .. } = *self.container(slot);
            let ask = Ask {
                key: RequestKey { promotes: NonZeroU32::new(id.number), ..request },
                count: 1,
                size,
                hosts: &[node],
                racks: &[],
                relax_locality: false,
                label: None,
                constraints: &[],
            };
            // It names no label, so a container on an exclusive partition is never promoted.
            self.place_request(app, ask, PartitionId::DEFAULT);
        }
        self.look_up_headroom(app);
    }

    /// Completes the promotions granted since the app's last heartbeat, and appends the containers to `promoted`.
    ///
    /// Hadoop promotes a container even if its stand-in has been preempted, and then charges nobody for it.
    pub fn handle_promotions(&mut self, app: AppId, promoted: &mut Vec<Slot>, observer: &mut impl Observer) {
        for stand_in in std::mem::take(&mut self.live_app_mut(app).attempt.stand_ins) {
            let is_live = self.containers.stage_of(stand_in.id, stand_in.slot).is_live();
            let target = self.promoted_by(&stand_in);
            self.live_app_mut(app).attempt.warnings.retain(|&(id, _)| id != stand_in.id);
            if let Some(slot) = target {
                let container = &mut self.containers[slot].container;
                (container.execution, container.is_promoted) = (Execution::Guaranteed, true);
                if is_live {
                    self.demote(&stand_in);
                }
                promoted.push(slot);
                self.announce(ContainerEvent::Promote, *self.container(slot), observer);
            }
            if is_live {
                self.complete_container(stand_in.slot, ContainerEvent::Release(ReleaseCause::StoodIn), observer);
            }
            let attempt = &mut self.live_app_mut(app).attempt;
            attempt.requests.retain(|request| request.key != stand_in.request);
            attempt.served = 0;
            self.changes += 1;
        }
    }

    /// The container that a stand-in, or a reservation for one, is for, if that is still live.
    pub fn promoted_by(&self, stand_in: &Container) -> Option<Slot> {
        let id = ContainerId { number: stand_in.request.promotes?.get(), ..stand_in.id };
        let request = self.app(id.app)?.attempt.request(stand_in.request.of_tasks())?;
        request.find(id).filter(|&slot| self.containers.stage_of(id, slot).is_live())
    }

    /// If it borrowed a labelled node, it stays on its queue's list of borrowers for good.
    fn demote(&mut self, stand_in: &Container) {
        self.containers[stand_in.slot].container.execution = Execution::Opportunistic;
        let borrowers = &mut self.queues[stand_in.queue].holdings[stand_in.partition].borrowers;
        borrowers.get_mut(&stand_in.id).into_iter().for_each(|listed| listed.execution = Execution::Opportunistic);
    }
}
