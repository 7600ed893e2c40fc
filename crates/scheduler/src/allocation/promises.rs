//! Room that the request-aware selector has set aside on a node for one request.
//!
//! A promise is kept in one step: the container is granted and its victims die. So nothing dies in vain.

use super::checks::Fit;
use super::{Proposal, Sight};
use crate::{
    App, AppId, Container, ContainerEvent, ContainerId, KillCause, Millis, NodeId, Observer, Occasion, Request,
    RequestKey, Resources, Scheduler, Slot,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Promise {
    pub app: AppId,
    pub attempt: u32,
    pub request: RequestKey,
    pub size: Resources,
    pub node: NodeId,
    pub since: Millis,
    /// Empty if the node has the room, or will once its earlier promises are kept.
    pub victims: Vec<(ContainerId, Slot)>,
}

impl Scheduler {
    /// The promise for which a container is marked.
    pub fn promise_for(&self, victim: &Container) -> Option<&Promise> {
        self.nodes[victim.node].promises.iter().find(|promise| promise.victims.contains(&(victim.id, victim.slot)))
    }

    /// The request that a promise was made to, if it still waits.
    pub(crate) fn promisee(&self, promise: &Promise) -> Option<(&App, &Request)> {
        let app = self.app(promise.app).filter(|app| app.attempt.number == promise.attempt)?;
        Some((app, app.attempt.request(promise.request).filter(|request| request.pending > 0)?))
    }

    pub(crate) fn live_victims(&self, promise: &Promise) -> impl Iterator<Item = &Container> {
        let live = promise.victims.iter().filter(|&&(id, slot)| self.containers.stage_of(id, slot).is_live());
        live.map(|&(_, slot)| self.container(slot))
    }

    /// The reservations that a request would give up for promised containers, one for each.
    pub(crate) fn tradable_reservations(&self, request: &Request) -> impl Iterator<Item = &Container> {
        let reservations = request.reservations.iter().map(|&slot| self.container(slot));
        reservations.filter(|reservation| reservation.partition == request.partition)
    }

    /// At a node's heartbeat. Tells whether the node is then open to others.
    pub(super) fn keep_promises(&mut self, now: Millis, node: NodeId, observer: &mut impl Observer) -> bool {
        let mut position = 0;
        while let Some(promise) = self.nodes[node].promises.get(position) {
            if self.promisee(promise).is_none() {
                self.forget_promise(node, position);
            } else if !self.keep_promise(now, node, position, Occasion::Heartbeat, observer) {
                position += 1;
            }
        }
        position == 0
    }

    fn forget_promise(&mut self, node: NodeId, position: usize) {
        let mut promises = self.nodes[node].promises.clone();
        promises.remove(position);
        self.set_promises(node, promises);
    }

    /// Tells whether it could. A heartbeat may kill the killable victims, and a round any of them.
    pub(crate) fn keep_promise(
        &mut self,
        now: Millis,
        node: NodeId,
        position: usize,
        occasion: Occasion,
        observer: &mut impl Observer,
    ) -> bool {
        let Some((proposal, victims)) = self.check_promise(&self.nodes[node].promises[position], occasion) else {
            return false;
        };
        if occasion == Occasion::Round {
            victims.iter().for_each(|&victim| self.declare_killable(now, victim, observer));
        }
        self.forget_promise(node, position);
        if let Fit::Grant { trade: Some(traded), .. } = proposal.fit {
            self.drop_reservation(traded, observer);
        }
        if self.restarts_wait(proposal.app, proposal.proximity) {
            self.live_app_mut(proposal.app).attempt.requests[proposal.request].missed = 0;
        }
        let slot = self.create_container(now, &self.offer(node, Sight::Node), proposal);
        self.grant(now, slot, proposal, false, Some(occasion), observer);
        let kill = ContainerEvent::Kill(KillCause::MakeRoom(self.container(slot).id));
        victims.iter().for_each(|victim| self.revoke_container(victim.slot, kill, observer));
        true
    }

    /// The grant that would keep a promise now, and the victims that it needs.
    fn check_promise(&self, promise: &Promise, occasion: Occasion) -> Option<(Proposal, Vec<Container>)> {
        let (app, request) = self.promisee(promise)?;
        let proximity = self.place_on(app, request, promise.node)?;
        let trade = self.tradable_reservations(request).min_by_key(|reservation| reservation.node != promise.node);
        let need = self.need(app, request, |_| Resources::NONE - trade.map_or(Resources::NONE, |traded| traded.size));

        let doomed = self.live_victims(promise).filter(|it| occasion == Occasion::Round || it.killable_at.is_some());
        // Its queue may have shrunk since the round.
        let keeps_guarantee = |victim: &Container, taken: &[&Container]| {
            self.keeps_guarantees(app.queue, victim, taken, |queue| {
                let holding = self.holding(queue, victim.partition);
                holding.used - holding.reserved
            })
        };
        let mut victims = Vec::new();
        self.cover(&need, self.nodes[promise.node].vacant(), doomed, keeps_guarantee, &mut victims).then(|| {
            let fit = Fit::Grant { kills: 0, trade: trade.map(|traded| traded.slot) };
            let proposal = Proposal { app: app.id, request: app.attempt.position(request.key), proximity, fit };
            (proposal, victims.into_iter().copied().collect())
        })
    }
}
