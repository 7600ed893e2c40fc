//! Checking a proposal once more, and carrying it out (YARN-5716).

use super::checks::{Fit, Verdict, Veto};
use super::{Account, Mode, Offer, Proposal};
use crate::calculator::{Counting, by_calculator};
use crate::store::Stage;
use crate::{
    Container, ContainerEvent, KillCause, Millis, Observer, Occasion, PartitionId, Resources, Scheduler, Slot, Subject,
};

impl Scheduler {
    /// Tells whether the proposal stood.
    pub(super) fn commit(
        &mut self,
        now: Millis,
        offer: &Offer,
        proposal: Proposal,
        observer: &mut impl Observer,
    ) -> bool {
        let verdict = self.check_commit(offer, proposal);
        let key = self.live_app(proposal.app).attempt.requests[proposal.request].key;
        observer.checked(Subject::Request(proposal.app, key), Verdict::Commit(verdict));
        if verdict.is_err() {
            return false;
        }
        let reservation = self.nodes[offer.node].reservation;
        if let Fit::Grant { kills, trade } = proposal.fit {
            if let Some(traded) = trade {
                self.drop_reservation(traded, observer);
            }
            let slot = match reservation {
                Some(slot) => {
                    self.lift_reservation(slot);
                    slot
                }
                None => self.create_container(now, offer, proposal),
            };
            self.grant(now, slot, proposal, reservation.is_some(), None, observer);
            if kills > 0 {
                self.kill_for(slot, kills, observer);
            }
        } else {
            let slot = self.create_container(now, offer, proposal);
            self.reserve(slot, proposal.request);
        }
        if reservation.is_none() {
            self.enforce_maxima(self.live_app(proposal.app).queue, offer.partition, observer);
        }
        if let Some(slot) = self.nodes[offer.node].reservation {
            self.announce_reservation(slot, observer);
        }
        true
    }

    #[inline]
    pub(super) fn check_commit(&self, offer: &Offer, proposal: Proposal) -> Result<(), Veto> {
        by_calculator!(self.check_proposal(offer, proposal))
    }

    #[inline]
    fn check_proposal<C: Counting>(&self, offer: &Offer, proposal: Proposal) -> Result<(), Veto> {
        let (app, node) = (self.live_app(proposal.app), &self.nodes[offer.node]);
        let request = &app.attempt.requests[proposal.request];
        let (kills, trade) = match proposal.fit {
            Fit::Grant { kills, trade } => (kills, trade),
            _ => (0, None),
        };
        let has_victims = kills > 0 || trade.is_some();
        let victims = || node.killables[..kills].iter().chain(&trade).map(|&slot| &self.containers[slot]);
        if let Fit::Grant { .. } = proposal.fit {
            if has_victims && victims().any(|victim| victim.stage == Stage::Stopping) {
                return Err(Veto::VictimGone);
            }
            if kills == 0 && !C::calculator(self).fits(request.size, node.free) {
                return Err(Veto::NodeOverdrawn);
            }
            if !self.meets_constraints(request, offer.node) {
                return Err(Veto::Constraints);
            }
        }
        if node.reservation.is_some() {
            return Ok(());
        }
        let policy = &self.settings.policy;
        let released = |account| match has_victims {
            true => self.released(victims().map(|victim| &victim.container), offer.partition, account),
            false => Resources::NONE,
        };
        let users = &self.queues[app.queue].leaf.users;
        let used = users.get(app.member).holdings[offer.partition].used - released(Account::User(app.queue, app.user));
        let limit = users.current_limit(offer.partition, offer.limit_kind()).expect("the search has computed it");
        let limit = self.weighted_limit(app, limit);
        if C::cluster_scale(self).greater(used, limit) {
            return Err(Veto::UserLimit { used, limit });
        }
        // A leaf that may not kill would only keep a node's killable containers from one that may.
        let may_overhang = || {
            policy.mends.reservation_room
                && (matches!(proposal.fit, Fit::Grant { .. })
                    || self.check_gate(app.queue, offer.partition, false).passes)
        };
        self.ancestry(app.queue).try_for_each(|queue| {
            let holding = self.holding(queue, offer.partition);
            let maximum =
                if offer.mode == Mode::Own { holding.maximum } else { self.totals.partitions[offer.partition] };
            let would_use = holding.used + request.size - released(Account::Queue(queue));
            let passes = C::calculator(self).fits(would_use, maximum)
                || queue != app.queue && policy.lazy.enforces_maxima_afterwards
                || may_overhang() && self.is_bounded_by_nodes(queue, offer.partition);
            if passes { Ok(()) } else { Err(Veto::QueueMaximum { queue, would_use, maximum }) }
        })
    }

    /// In Hadoop, all that is released counts for the user and for each queue, whoever held it.
    #[inline(never)]
    fn released<'a>(
        &self,
        victims: impl Iterator<Item = &'a Container>,
        partition: PartitionId,
        account: Account,
    ) -> Resources {
        let is_own = |it: &Container| it.partition == partition && self.is_charged_to(it, account);
        victims.filter(|it| !self.settings.policy.mends.limits || is_own(it)).map(|victim| victim.size).sum()
    }

    /// Numbers a container and charges it to its user and queues, as a reservation until it is granted.
    #[inline]
    pub(super) fn create_container(&mut self, now: Millis, offer: &Offer, proposal: Proposal) -> Slot {
        let request = &self.live_app(proposal.app).attempt.requests[proposal.request];
        let (key, size, asked_partition) = (request.key, request.size, request.partition);
        let mut record = self.new_record(now, proposal.app, key, size, offer.node);
        (record.asked_partition, record.proximity) = (asked_partition, proposal.proximity);
        record.container.has_ambiguous_queue = self.queues[record.container.queue].shares_name;
        record.container.is_reservation = matches!(proposal.fit, Fit::Reserve { .. });
        let container = record.container;
        let slot = self.containers.insert(record);
        self.charge(proposal.app, offer.partition, container.size);
        if offer.mode == Mode::Borrowed {
            let borrowers = &mut self.queues[container.queue].holdings[offer.partition].borrowers;
            borrowers.insert(container.id, Container { slot, ..container });
        }
        slot
    }

    #[inline]
    pub(super) fn grant(
        &mut self,
        now: Millis,
        slot: Slot,
        proposal: Proposal,
        was_reserved: bool,
        promised: Option<Occasion>,
        observer: &mut impl Observer,
    ) {
        let record = &mut self.containers[slot];
        (record.stage, record.proximity) = (Stage::Granted, proposal.proximity);
        (record.container.is_reservation, record.container.since) = (false, now);
        record.container.has_ambiguous_queue = self.queues[record.container.queue].shares_name;
        let container = record.container;
        let rack = self.nodes[container.node].spec.rack;

        let attempt = &mut self.live_app_mut(proposal.app).attempt;
        match container.request.promotes {
            None => attempt.uncollected.push(slot),
            Some(_) => attempt.stand_ins.push(container),
        }
        attempt.holdings[container.partition].used += container.size;
        let request = &mut attempt.requests[proposal.request];
        request.add_container(container.id, slot);
        request.places.adjust(container.node, rack, proposal.proximity, -1);
        self.containers[slot].asked_partition = request.partition;
        self.fill_request(proposal.app, proposal.request);
        self.put_on_node(slot);
        self.announce(
            ContainerEvent::Allocate { locality: proposal.proximity, was_reserved, promised },
            container,
            observer,
        );
    }

    fn reserve(&mut self, slot: Slot, request: usize) {
        let container = *self.container(slot);
        self.set_reservation(container.node, Some(slot));
        let attempt = &mut self.live_app_mut(container.id.app).attempt;
        attempt.holdings[container.partition].reserved += container.size;
        let request = &mut attempt.requests[request];
        if request.reservations.is_empty() {
            attempt.reserving.push(request.key);
        }
        request.reservations.push(slot);
        request.renewals = 0;
        self.book(container.queue, container.partition, |holding| holding.reserved += container.size);
    }

    pub(crate) fn announce_reservation(&mut self, slot: Slot, observer: &mut impl Observer) {
        if self.containers[slot].stage == Stage::Reserved {
            self.containers[slot].is_announced = true;
            self.announce(ContainerEvent::Reserve, *self.container(slot), observer);
        }
    }

    /// Kills the first `kills` killable containers on the node of a new container.
    ///
    /// Hadoop spares those of the container's own leaf although it has counted their room, which overfills the node.
    fn kill_for(&mut self, slot: Slot, kills: usize, observer: &mut impl Observer) {
        let Container { id, node, queue, .. } = *self.container(slot);
        let victims = self.nodes[node].killables[..kills].iter().copied();
        let dies = |victim: &Slot| self.container(*victim).queue != queue || self.settings.policy.mends.same_leaf;
        for victim in victims.filter(dies).collect::<Vec<_>>() {
            self.end_container(victim, ContainerEvent::Kill(KillCause::MakeRoom(id)), observer);
        }
    }
}
