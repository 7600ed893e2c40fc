//! The walk from the root to a request that will take the node. Its only effects are on counts and caches.

use super::checks::{Allowance, Verdict};
use super::turn::Next;
use super::{Mode, Offer, Proposal};
use crate::calculator::Counting;
use crate::queue::LimitKind;
use crate::{AppId, Observer, PartitionId, QueueId, Resources, Scheduler, Subject};

pub(super) enum Outcome {
    Proposed(Proposal),
    /// A request is too large for this much headroom, which later siblings may not use.
    Blocked(Resources),
    Declined,
}

impl Scheduler {
    pub(super) fn offer_to_root<C: Counting>(&mut self, offer: &mut Offer, observer: &mut impl Observer) -> Outcome {
        match self.wants(QueueId::ROOT, offer) {
            true => self.offer_to_queue::<C>(
                QueueId::ROOT,
                offer,
                self.totals.partitions[offer.asked_partition()],
                observer,
            ),
            false => Outcome::Declined,
        }
    }

    /// For a queue that wants something.
    #[cfg_attr(for_speed, inline(always))]
    fn offer_to_queue<C: Counting>(
        &mut self,
        queue: QueueId,
        offer: &mut Offer,
        limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        let has_access = self.has_access(queue, offer);
        observer.checked(Subject::Queue(queue), Verdict::Access(has_access));
        if !has_access {
            Outcome::Declined
        } else if self.queues[queue].is_leaf() {
            self.offer_to_leaf::<C>(queue, offer, limit, observer)
        } else {
            self.offer_to_parent::<C>(queue, offer, limit, observer)
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn has_access(&self, queue: QueueId, offer: &Offer) -> bool {
        offer.mode == Mode::Borrowed || self.queues[queue].settings.shares[offer.partition].accessible
    }

    /// Hadoop takes this from its metrics, which have only memory and vcores, and only of unlabelled nodes.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn reserved_below(&self, parent: QueueId) -> Resources {
        let reserved = self.holding(parent, PartitionId::DEFAULT).reserved;
        Resources::new(reserved.memory, reserved.vcores)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn wants(&self, queue: QueueId, offer: &Offer) -> bool {
        self.holding(queue, offer.asked_partition()).pending.memory > 0
    }

    fn offer_to_parent<C: Counting>(
        &mut self,
        id: QueueId,
        offer: &mut Offer,
        limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        let check = self.check_queue_limit::<C>(id, offer, limit, self.reserved_below(id));
        observer.checked(Subject::Queue(id), Verdict::QueueLimit(check));
        if !check.passes {
            return Outcome::Declined;
        }
        let spare = self.spare_for_children::<C>(id, offer.partition, limit);
        let mut blocked: Option<Resources> = None;
        for position in 0.. {
            let rank = self.holding(id, offer.partition).ranked_children.get(position);
            let Some(child) = rank.filter(|rank| rank.wants_anything()).map(|rank| rank.queue()) else { break };
            if !self.wants(child, offer) {
                continue;
            }
            let limit = self.child_limit::<C>(child, offer.partition, spare - blocked.unwrap_or_default());
            match self.offer_to_queue::<C>(child, offer, limit, observer) {
                Outcome::Declined => {}
                Outcome::Blocked(room) => {
                    *blocked.get_or_insert_default() += C::cluster_scale(self).max(room, Resources::NONE)
                }
                proposed => return proposed,
            }
        }
        blocked.map_or(Outcome::Declined, Outcome::Blocked)
    }

    fn offer_to_leaf<C: Counting>(
        &mut self,
        id: QueueId,
        offer: &mut Offer,
        limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        self.settle_app_order(id);
        let (mut headroom, mut user_limit, mut limit_is_met) = (Resources::NONE, None, false);
        let mut is_first = true;
        for position in 0.. {
            let Some(app) = self.queues[id].leaf.active.get(position) else { break };
            if self.settings.release.skips_ended_apps() && self.live_app(app).is_ghost {
                continue;
            }
            if !limit_is_met {
                // Until the leaf has passed without the help of an app's reservations, each app must get it through.
                let reserved = self.live_app(app).attempt.holdings[PartitionId::DEFAULT].reserved;
                let check = self.check_queue_limit::<C>(id, offer, limit, reserved);
                observer.checked(Subject::Queue(id), Verdict::QueueLimit(check));
                if !check.passes {
                    break;
                }
                (headroom, limit_is_met) = (check.headroom(), check.tradable == Resources::NONE);
            }
            if std::mem::take(&mut is_first) {
                self.remember_limit::<C>(id, limit);
            }
            if self.queues[id].miscounts_users() {
                let member = self.live_app(app).member;
                let users = &mut self.queues[id].leaf.users;
                if users.shuns(member, offer.partition, offer.limit_kind()) {
                    users.note_refusal(member, offer.partition, offer.limit_kind());
                    continue;
                }
            }
            let user_limit =
                *user_limit.get_or_insert_with(|| self.refresh_user_limit(id, offer.partition, offer.limit_kind()));
            let attempt = &mut self.live_app_mut(app).attempt;
            let is_asking = attempt.open_requests > 0;
            if !std::mem::replace(&mut attempt.hears_headroom, true) {
                self.changes += 1;
            }
            if is_asking {
                match self.offer_to_app::<C>(app, offer, headroom, user_limit, observer) {
                    Outcome::Declined => {}
                    outcome => return outcome,
                }
            }
        }
        Outcome::Declined
    }

    #[cfg_attr(for_speed, inline(always))]
    fn offer_to_app<C: Counting>(
        &mut self,
        id: AppId,
        offer: &mut Offer,
        headroom: Resources,
        user_limit: Resources,
        observer: &mut impl Observer,
    ) -> Outcome {
        let user = self.check_user_room::<C>(id, offer, user_limit);
        observer.checked(Subject::App(id), Verdict::UserRoom(user));
        if !user.passes {
            let (leaf, member) = self.live_app(id).seat();
            self.queues[leaf].leaf.users.note_refusal(member, offer.partition, offer.limit_kind());
            return Outcome::Declined;
        }
        if offer.mode == Mode::Borrowed && self.live_app(id).attempt.awaits_master {
            return Outcome::Declined;
        }
        // Before the limits come first, a request for another partition has no effect, so this test would be wasted.
        let is_idle = || self.live_app(id).attempt.holdings[offer.asked_partition()].pending.memory <= 0;
        if self.settings.release.checks_limits_before_nodes() && is_idle() {
            return Outcome::Declined;
        }
        let allowance = Allowance { headroom, to_unreserve: user.to_unreserve };
        let attempt = &self.live_app(id).attempt;
        for position in attempt.served..attempt.requests.len() {
            let attempt = &mut self.live_app_mut(id).attempt;
            if attempt.requests[position].pending == 0 {
                attempt.served += usize::from(position == attempt.served);
                continue;
            }
            match self.offer_to_request::<C>(id, position, offer, Some(allowance), observer) {
                Ok(proposal) => return Outcome::Proposed(proposal),
                Err(Next::Request) => {}
                Err(Next::App) => break,
                Err(Next::Queue) => return Outcome::Blocked(headroom),
            }
        }
        Outcome::Declined
    }
}

impl Offer {
    #[inline]
    pub(super) fn limit_kind(&self) -> LimitKind {
        if self.mode == Mode::Own { LimitKind::Active } else { LimitKind::Borrowing }
    }
}
