//! One request's turn at an offer: its limits, whether the node suits it, and the counts of what it has missed.

use super::checks::{Allowance, Fit, Verdict};
use super::{Mode, Offer, Proposal, Sight};
use crate::calculator::Counting;
use crate::{AppId, Observer, PartitionId, Scheduler, Subject};

/// Who is asked next when a request declines.
pub(super) enum Next {
    Request,
    App,
    /// The request is too large for its leaf's headroom.
    Queue,
}

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub app: AppId,
    /// The request's position in its attempt.
    pub position: usize,
    /// `None` if the request holds the node's reservation.
    allowance: Option<Allowance>,
}

impl Scheduler {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn offer_to_request<C: Counting>(
        &mut self,
        app: AppId,
        position: usize,
        offer: &mut Offer,
        allowance: Option<Allowance>,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        let counts = |scheduler: &Self| {
            let request = &scheduler.live_app(app).attempt.requests[position];
            (request.missed, request.missed_anywhere)
        };
        let (turn, before) = (Turn { app, position, allowance }, counts(self));
        let answer = self.take_request_turn::<C>(turn, offer, observer);
        if let (Ok(proposal), Some(_)) = (&answer, allowance) {
            let restarts_wait = self.restarts_wait(app, proposal.proximity);
            let request = &mut self.live_app_mut(app).attempt.requests[position];
            request.missed = if restarts_wait { 0 } else { request.missed };
            request.missed_anywhere = if offer.partition == PartitionId::DEFAULT { 0 } else { request.missed_anywhere };
        }
        if counts(self) != before {
            offer.moved_a_count = true;
            self.changes += 1;
        }
        answer
    }

    #[cfg_attr(for_speed, inline(always))]
    fn take_request_turn<C: Counting>(
        &mut self,
        turn: Turn,
        offer: &mut Offer,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        if self.settings.release.checks_limits_before_nodes() {
            self.pass_limits::<C>(turn, offer, observer)?;
        }
        match offer.has_many_nodes {
            true => self.try_sorted_nodes(turn, offer, observer),
            false => self.try_offered_node::<C>(turn, offer, observer),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn try_offered_node<C: Counting>(
        &mut self,
        turn: Turn,
        offer: &mut Offer,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        if turn.allowance.is_some() {
            self.pass_kind_of_node(turn, offer, observer)?;
        }
        if !self.settings.release.checks_limits_before_nodes() {
            self.pass_limits::<C>(turn, offer, observer)?;
        }
        self.propose::<C>(turn, offer, observer)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn pass_kind_of_node(&self, turn: Turn, offer: &mut Offer, observer: &mut impl Observer) -> Result<(), Next> {
        let request = &self.live_app(turn.app).attempt.requests[turn.position];
        let subject = Subject::Request(turn.app, request.key);
        let is_for_partition = request.partition == offer.asked_partition();
        require(is_for_partition, observer, subject, Verdict::Partition(is_for_partition), Next::Request)?;
        if !request.is_constrained() {
            return Ok(());
        }
        offer.sight = Sight::Node;
        let is_met = self.meets_constraints(request, offer.node);
        require(is_met, observer, subject, Verdict::Constraints(is_met), Next::Request)
    }

    /// No limit applies to a reservation that the request holds.
    #[cfg_attr(for_speed, inline(always))]
    fn pass_limits<C: Counting>(
        &mut self,
        turn: Turn,
        offer: &Offer,
        observer: &mut impl Observer,
    ) -> Result<(), Next> {
        let (Some(allowance), app) = (turn.allowance, self.live_app(turn.app)) else { return Ok(()) };
        let request = &app.attempt.requests[turn.position];
        let subject = Subject::Request(turn.app, request.key);
        if !self.continues_looking(app.queue) {
            let quota = self.check_reservation_quota(app.queue, request);
            require(quota.passes, observer, subject, Verdict::Reservations(quota), Next::Request)?;
        }
        if let Some(loan) = self.check_loan(app.queue, offer.partition, request.size) {
            require(loan.passes, observer, subject, Verdict::Loan(loan), Next::Request)?;
        }
        let check = self.check_headroom::<C>(app, request, offer, allowance.headroom);
        require(check.passes, observer, subject, Verdict::Headroom(check), Next::Queue)?;
        if !self.totals.has_shared_partition {
            return Ok(());
        }
        if request.partition != PartitionId::DEFAULT {
            // It has never missed anything as a borrower, so it makes the rest of its app wait too.
            return match offer.mode {
                Mode::Own => Ok(()),
                Mode::Borrowed => require(false, observer, subject, Verdict::Partition(false), Next::App),
            };
        }
        let (borrowing, highest) = (self.check_borrowing(request), self.highest_count(request));
        self.live_app_mut(turn.app).attempt.requests[turn.position].missed_anywhere = borrowing.missed.min(highest);
        match offer.mode {
            Mode::Own => Ok(()),
            Mode::Borrowed => require(borrowing.passes, observer, subject, Verdict::Borrowing(borrowing), Next::App),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn propose<C: Counting>(
        &mut self,
        turn: Turn,
        offer: &mut Offer,
        observer: &mut impl Observer,
    ) -> Result<Proposal, Next> {
        let (app, node) = (self.live_app(turn.app), &self.nodes[offer.node]);
        let (request, is_new) = (&app.attempt.requests[turn.position], turn.allowance.is_some());
        let (subject, names_places) = (Subject::Request(turn.app, request.key), request.places.are_named());
        let tells_nodes_apart = names_places || !app.attempt.blacklist.is_empty() || !node.killables.is_empty();
        offer.sight = offer.sight.max(if tells_nodes_apart { Sight::Node } else { Sight::Shape });

        let is_clear = !app.attempt.blacklist.bars(offer.node, &node.spec);
        require(is_clear, observer, subject, Verdict::Blacklist(is_clear), Next::App)?;
        let locality = self.check_locality(request, offer.node, !is_new);
        observer.checked(subject, Verdict::Locality(locality));
        let mut proposal = None;
        if let Some(proximity) = locality.accepts {
            let fit = self.check_fit::<C>(app.queue, request, offer.node, turn.allowance);
            observer.checked(subject, Verdict::Fit(fit));
            match fit {
                Fit::Grant { .. } | Fit::Reserve { .. } => {
                    proposal = Some(Proposal { app: turn.app, request: turn.position, proximity, fit })
                }
                Fit::MayNotReserve => {
                    offer.least_unfit = Some(request.size.each_min(offer.least_unfit.unwrap_or(request.size)))
                }
                Fit::NodeTooSmall | Fit::NothingToTrade(_) => {}
            }
        }

        let is_free =
            || proposal.is_none() && is_new && locality.is_tied && !self.counts_tied_refusal(request, offer.node);
        if names_places && !is_free() {
            let missed = locality.missed.min(self.highest_count(request));
            self.live_app_mut(turn.app).attempt.requests[turn.position].missed = missed;
        }
        proposal.ok_or(if locality.is_tied { Next::Request } else { Next::App })
    }
}

/// Tells the observer of a verdict, and declines unless it passes.
#[cfg_attr(for_speed, inline(always))]
fn require(
    passes: bool,
    observer: &mut impl Observer,
    subject: Subject,
    verdict: Verdict,
    next: Next,
) -> Result<(), Next> {
    observer.checked(subject, verdict);
    if passes { Ok(()) } else { Err(next) }
}
