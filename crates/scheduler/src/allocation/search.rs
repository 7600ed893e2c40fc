//! The walk from the root to a request that will take the node. Its only effects are on counts and caches.

use super::checks::{Allowance, Fit, Verdict};
use super::{Mode, Offer, Proposal, Sight};
use crate::queue::LimitKind;
use crate::{AppId, Observer, PartitionId, QueueId, Resources, Scheduler, Subject};

pub(super) enum Outcome {
    Proposed(Proposal),
    /// A request is too large for this much headroom, which later siblings may not use.
    Blocked(Resources),
    Declined,
}

/// Who is asked next when a request declines.
pub(super) enum Next {
    Request,
    App,
}

impl Scheduler {
    #[inline]
    pub(super) fn offer_to_queue(
        &mut self,
        queue: QueueId,
        offer: &mut Offer,
        limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        if !self.wants(queue, offer) {
            return Outcome::Declined;
        }
        let has_access = self.has_access(queue, offer);
        observer.checked(Subject::Queue(queue), Verdict::Access(has_access));
        if !has_access {
            Outcome::Declined
        } else if self.queues[queue].is_leaf() {
            self.offer_to_leaf(queue, offer, limit, observer)
        } else {
            self.offer_to_parent(queue, offer, limit, observer)
        }
    }

    #[inline]
    pub(super) fn has_access(&self, queue: QueueId, offer: &Offer) -> bool {
        offer.mode == Mode::Borrowed || self.queues[queue].settings.shares[offer.partition].accessible
    }

    /// Hadoop takes this from its metrics, which have only memory and vcores, and only of unlabelled nodes.
    #[inline]
    pub(super) fn reserved_below(&self, parent: QueueId) -> Resources {
        let reserved = self.holding(parent, PartitionId::DEFAULT).reserved;
        Resources::new(reserved.memory, reserved.vcores)
    }

    #[inline]
    fn wants(&self, queue: QueueId, offer: &Offer) -> bool {
        self.holding(queue, offer.asked_partition()).pending.memory > 0
    }

    fn offer_to_parent(
        &mut self,
        id: QueueId,
        offer: &mut Offer,
        limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        let check = self.check_queue_limit(id, offer, limit, self.reserved_below(id));
        observer.checked(Subject::Queue(id), Verdict::QueueLimit(check));
        if !check.passes {
            return Outcome::Declined;
        }
        let spare = self.spare_for_children(id, offer.partition, limit);
        let mut blocked: Option<Resources> = None;
        for position in 0..self.queues[id].children.len() {
            let (_, child) = self.holding(id, offer.partition).ranked_children[position];
            if !self.wants(child, offer) {
                continue;
            }
            let limit = self.child_limit(child, offer.partition, spare - blocked.unwrap_or_default());
            match self.offer_to_queue(child, offer, limit, observer) {
                Outcome::Declined => {}
                Outcome::Blocked(room) => {
                    *blocked.get_or_insert_default() += self.cluster_scale().max(room, Resources::NONE)
                }
                proposed => return proposed,
            }
        }
        blocked.map_or(Outcome::Declined, Outcome::Blocked)
    }

    fn offer_to_leaf(
        &mut self,
        id: QueueId,
        offer: &mut Offer,
        limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        self.settle_app_order(id);
        let (mut headroom, mut user_limit, mut limit_is_met) = (Resources::NONE, None, false);
        for position in 0.. {
            let Some(app) = self.queues[id].leaf.active.get(position) else { break };
            if !limit_is_met {
                // Until the leaf has passed without the help of an app's reservations, each app must get it through.
                let reserved = self.live_app(app).attempt.holdings[PartitionId::DEFAULT].reserved;
                let check = self.check_queue_limit(id, offer, limit, reserved);
                observer.checked(Subject::Queue(id), Verdict::QueueLimit(check));
                if !check.passes {
                    break;
                }
                (headroom, limit_is_met) = (check.headroom(), check.tradable == Resources::NONE);
            }
            if position == 0 {
                self.remember_limit(id, limit);
            }
            if self.queues[id].miscounts_users() && !self.queues[id].knows(self.live_app(app).user) {
                continue;
            }
            let user_limit =
                *user_limit.get_or_insert_with(|| self.refresh_user_limit(id, offer.partition, offer.limit_kind()));
            let attempt = &mut self.live_app_mut(app).attempt;
            let is_asking = attempt.open_requests > 0;
            if !std::mem::replace(&mut attempt.hears_headroom, true) {
                self.changes += 1;
            }
            if is_asking {
                match self.offer_to_app(app, offer, headroom, user_limit, observer) {
                    Outcome::Declined => {}
                    outcome => return outcome,
                }
            }
        }
        Outcome::Declined
    }

    #[inline]
    fn offer_to_app(
        &mut self,
        id: AppId,
        offer: &mut Offer,
        headroom: Resources,
        user_limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        let user = self.check_user_room(self.live_app(id), offer.partition, user_limit);
        observer.checked(Subject::App(id), Verdict::UserRoom(user));
        if !user.passes || offer.mode == Mode::Borrowed && self.live_app(id).attempt.awaits_master {
            return Outcome::Declined;
        }
        let allowance = Allowance { headroom, to_unreserve: user.to_unreserve };
        for position in 0..self.live_app(id).attempt.requests.len() {
            let app = self.live_app(id);
            let request = &app.attempt.requests[position];
            if request.pending == 0 {
                continue;
            }
            let subject = Subject::Request(id, request.key);
            let is_for_partition = request.partition == offer.asked_partition();
            observer.checked(subject, Verdict::Partition(is_for_partition));
            if !is_for_partition {
                continue;
            }
            if request.is_constrained() {
                offer.sight = Sight::Node;
                let is_met = self.meets_constraints(request, offer.node);
                observer.checked(subject, Verdict::Constraints(is_met));
                if !is_met {
                    continue;
                }
            }
            if !self.settings.continue_looking {
                let quota = self.check_reservation_quota(app.queue, request);
                observer.checked(subject, Verdict::Reservations(quota));
                if !quota.passes {
                    continue;
                }
            }
            if let Some(loan) = self.check_loan(app.queue, offer.partition, request.size) {
                observer.checked(subject, Verdict::Loan(loan));
                if !loan.passes {
                    continue;
                }
            }
            let check = self.check_headroom(app, request, offer, headroom);
            observer.checked(subject, Verdict::Headroom(check));
            if !check.passes {
                return Outcome::Blocked(headroom);
            }
            match self.offer_new_place(id, position, offer, allowance, observer) {
                Ok(proposal) => return Outcome::Proposed(proposal),
                Err(Next::Request) => {}
                Err(Next::App) => break,
            }
        }
        Outcome::Declined
    }

    /// Offers the node to a request that does not hold it yet, and keeps the count that borrowing goes by.
    #[inline]
    fn offer_new_place(
        &mut self,
        app: AppId,
        position: usize,
        offer: &mut Offer,
        allowance: Allowance,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        if !self.totals.has_shared_partition || offer.asked_partition() != PartitionId::DEFAULT {
            return self.offer_to_request(app, position, offer, Some(allowance), observer);
        }
        let request = &self.live_app(app).attempt.requests[position];
        let borrowing = self.check_borrowing(request);
        if offer.mode == Mode::Borrowed {
            observer.checked(Subject::Request(app, request.key), Verdict::Borrowing(borrowing));
        }
        let missed = borrowing.missed.min(self.highest_count(request));
        let answer = match offer.mode {
            Mode::Borrowed if !borrowing.passes => Err(Next::App),
            _ => self.offer_to_request(app, position, offer, Some(allowance), observer),
        };
        let missed = if answer.is_ok() && offer.mode == Mode::Own { 0 } else { missed };
        self.count_missed(app, position, offer, missed, |request| &mut request.missed_anywhere);
        answer
    }

    /// `allowance` is `None` if the request holds the node's reservation.
    #[inline]
    pub(super) fn offer_to_request(
        &mut self,
        id: AppId,
        position: usize,
        offer: &mut Offer,
        allowance: Option<Allowance>,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        let (app, node) = (self.live_app(id), &self.nodes[offer.node]);
        let (request, is_new) = (&app.attempt.requests[position], allowance.is_some());
        let (subject, names_places) = (Subject::Request(id, request.key), request.places.are_named());
        let tells_nodes_apart = names_places || !app.attempt.blacklist.is_empty() || !node.killables.is_empty();
        offer.sight = offer.sight.max(if tells_nodes_apart { Sight::Node } else { Sight::Shape });

        let is_clear = !app.attempt.blacklist.bars(offer.node, &node.spec);
        observer.checked(subject, Verdict::Blacklist(is_clear));
        if !is_clear {
            return Err(Next::App);
        }
        let locality = self.check_locality(request, offer.node, !is_new);
        observer.checked(subject, Verdict::Locality(locality));
        let proposal = locality.accepts.and_then(|proximity| {
            let fit = self.check_fit(app.queue, request, offer.node, allowance);
            observer.checked(subject, Verdict::Fit(fit));
            let proposal = Proposal { app: id, request: position, proximity, fit };
            matches!(fit, Fit::Grant { .. } | Fit::Reserve { .. }).then_some(proposal)
        });

        if names_places {
            let missed = match proposal {
                Some(proposal) if is_new && self.restarts_wait(proposal.proximity) => 0,
                None if is_new && locality.is_tied && !self.counts_tied_refusal(request, offer.node) => request.missed,
                _ => locality.missed.min(self.highest_count(request)),
            };
            self.count_missed(id, position, offer, missed, |request| &mut request.missed);
        }
        proposal.ok_or(if locality.is_tied { Next::Request } else { Next::App })
    }

    #[inline]
    fn count_missed(
        &mut self,
        app: AppId,
        position: usize,
        offer: &mut Offer,
        missed: u32,
        count: impl FnOnce(&mut crate::Request) -> &mut u32,
    ) {
        if std::mem::replace(count(&mut self.live_app_mut(app).attempt.requests[position]), missed) != missed {
            offer.moved_a_count = true;
            self.changes += 1;
        }
    }
}

impl Offer {
    #[inline]
    pub(super) fn limit_kind(&self) -> LimitKind {
        if self.mode == Mode::Own { LimitKind::Active } else { LimitKind::Borrowing }
    }
}
