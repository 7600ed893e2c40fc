//! Making one round's promises. Room that is promised to one request is not counted for the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::candidates::Candidates;
use super::market::{Market, Reach};
use crate::allocation::{Account, Need};
use crate::preemption::Round;
use crate::preemption::trace::{Candidacy, Candidate};
use crate::{
    App, AppId, Container, Millis, NodeId, PartitionId, Promise, Proximity, Request, RequestKey, Resources, Scheduler,
    Selector,
};

/// What the promises so far will change.
#[derive(Default)]
pub(super) struct Planner {
    /// The last round's that have not been renewed yet, the oldest first.
    standing: Vec<Promise>,
    rooms: BTreeMap<NodeId, Resources>,
    accounts: BTreeMap<(PartitionId, Account), Resources>,
    promised: BTreeMap<(AppId, RequestKey), u32>,
}

/// Lower is better, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    kills_any: bool,
    proximity: Proximity,
    /// Of the victims that are not killable yet: their MB, or their MB times their age at death.
    loss: i128,
    containers: usize,
    /// The latest place of any victim in the victim order.
    rank: u32,
    node: NodeId,
}

/// One container that a request waits for.
#[derive(Clone, Copy)]
struct Want<'a> {
    taker: usize,
    app: &'a App,
    request: &'a Request,
}

/// The planner at work on one market.
struct Dealer<'a, 'p> {
    scheduler: &'a Scheduler,
    round: &'p mut Round,
    plan: &'p mut Planner,
    market: Market,
    /// Listed only once they are needed.
    candidates: Option<Candidates<'a>>,
    victims: Vec<&'a Container>,
    /// The age beyond which new victims are spared, for the request in hand.
    oldest: Option<Millis>,
}

impl Planner {
    pub fn new(scheduler: &Scheduler) -> Self {
        let promises = scheduler.reserved_nodes.iter().flat_map(|node| &scheduler.nodes[node].promises);
        let mut standing: Vec<Promise> = promises.cloned().collect();
        crate::sort::by_key(&mut standing, |promise| promise.since);
        Self { standing, ..Self::default() }
    }

    pub fn serve(&mut self, scheduler: &Scheduler, round: &mut Round, market: Market) {
        if !market.takers.is_empty() {
            Dealer { scheduler, round, plan: self, market, candidates: None, victims: Vec::new(), oldest: None }
                .serve();
        }
    }
}

impl<'a> Dealer<'a, '_> {
    fn serve(mut self) {
        let scheduler = self.scheduler;
        let takers = self.market.takers.iter().enumerate();
        let apps: Vec<_> = takers.flat_map(|(taker, it)| it.apps.iter().map(move |&app| (app, taker))).collect();
        let taker_of: BTreeMap<AppId, usize> = apps.iter().copied().collect();
        let mut standing = std::mem::take(&mut self.plan.standing);
        standing.retain(|promise| {
            let want = scheduler.promisee(promise).zip(taker_of.get(&promise.app));
            !want.is_some_and(|((app, request), &taker)| self.renew(promise, Want { taker, app, request }))
        });
        self.plan.standing = standing;

        if self.market.giving_apps.is_empty() {
            return;
        }
        let (has_excess, mut has_forfeited) = (self.market.has_excess(), false);
        for (app, taker) in apps {
            let Some(app) = scheduler.app(app).filter(|app| app.attempt.is_active) else { continue };
            for want in app.attempt.requests.iter().map(|request| Want { taker, app, request }) {
                if self.reach(want).is_none() {
                    continue;
                }
                if !std::mem::replace(&mut has_forfeited, true) {
                    self.drop_reservations();
                }
                if !has_excess || !want.request.places.are_named() {
                    // While no one has too much, handing out free room is the scheduler's own business.
                    self.use_free_room(want, has_excess);
                }
                self.round.trace.note(|trace| trace.sought.push((app.id, want.request.key)));
                if self.reach(want).is_some() {
                    self.note_need(want);
                }
                if scheduler.settings.policy.clearing.reaches_far {
                    self.clear_nodes(want, Reach::Borrowed);
                }
                self.clear_nodes(want, Reach::Excess);
                self.clear_nodes(want, Reach::Borrowed);
            }
        }
    }

    /// As in Hadoop, a reservation above its queue's ideal share goes without a wait.
    fn drop_reservations(&mut self) {
        let scheduler = self.scheduler;
        for slot in scheduler.reserved_nodes.iter().filter_map(|node| scheduler.nodes[node].reservation) {
            let reservation = scheduler.container(slot);
            if reservation.partition == self.market.partition && self.market.forfeit(reservation) {
                self.round.dropped_reservations.push(slot);
                self.book(scheduler.live_app(reservation.id.app), Resources::NONE - reservation.size);
            }
        }
    }

    /// Free room has not served a request, so its leaf's patience runs.
    fn note_need(&mut self, want: Want<'_>) {
        let (scheduler, leaf) = (self.scheduler, want.app.queue);
        if scheduler.settings.policy.clearing.spare_after > 0 {
            self.oldest = scheduler.oldest_victim(self.round.now, leaf);
            self.round.reads_clock |= self.oldest.is_some();
            if !self.round.needy_leaves.contains(&leaf) {
                self.round.needy_leaves.push(leaf);
            }
        }
    }

    /// Tells a trace of the candidates that only their age protects.
    fn note_spared(&mut self) {
        let (Some(limit), Some(candidates)) = (self.oldest, &self.candidates) else { return };
        let mut tracer = std::mem::take(&mut self.round.trace);
        tracer.note(|trace| {
            if trace.candidates.iter().all(|seen| seen.fate != Candidacy::TooOld { limit }) {
                let spared = candidates
                    .all()
                    .filter(|it| self.round.age_at_death(self.scheduler, it) > limit && !self.round.has_chosen(it));
                let (selector, fate) = (Selector::RequestAware, Candidacy::TooOld { limit });
                trace.candidates.extend(spared.map(|&container| Candidate { container, selector, fate, owed: None }));
            }
        });
        self.round.trace = tracer;
    }

    fn promised(&self, want: Want<'_>) -> u32 {
        self.plan.promised.get(&(want.app.id, want.request.key)).copied().unwrap_or_default()
    }

    /// How far the request may reach for one more container, if it wants one and is due it.
    fn reach(&self, want: Want<'_>) -> Option<Reach> {
        let request = want.request;
        let is_waiting = request.pending > 0 && request.partition == self.market.partition;
        (is_waiting && request.pending > self.promised(want)).then(|| self.market.reach(want.taker, request.size))?
    }

    /// The reservation that the next promised container will replace.
    fn traded(&self, want: Want<'_>) -> Resources {
        let next = self.scheduler.tradable_reservations(want.request).nth(self.promised(want) as usize);
        next.map_or(Resources::NONE, |reservation| reservation.size)
    }

    fn need(&self, want: Want<'_>) -> Need {
        let (partition, traded) = (self.market.partition, self.traded(want));
        let gained = |account| self.plan.accounts.get(&(partition, account)).copied().unwrap_or_default();
        self.scheduler.need(want.app, want.request, |account| gained(account) - traded)
    }

    /// Where a request could go, with the room that is left there.
    #[inline]
    fn site(&self, want: Want<'_>, id: NodeId) -> Option<(Proximity, Resources)> {
        let node = &self.scheduler.nodes[id];
        let is_anothers = node.reservation.is_some_and(|slot| {
            !want.request.reservations.contains(&slot) && !self.round.dropped_reservations.contains(&slot)
        });
        let proximity = self.scheduler.place_on(want.app, want.request, id).filter(|_| !is_anothers)?;
        Some((proximity, node.vacant() + self.plan.rooms.get(&id).copied().unwrap_or_default()))
    }

    fn renew(&mut self, promise: &Promise, want: Want<'a>) -> bool {
        let Some((reach, (_, room))) = self.reach(want).zip(self.site(want, promise.node)) else { return false };
        let (scheduler, need) = (self.scheduler, self.need(want));
        self.note_need(want);
        let own: Vec<_> = scheduler.live_victims(promise).filter(|victim| !self.round.has_chosen(victim)).collect();
        let can_spare = |container: &Container, taken: &[&Container]| self.market.can_spare(container, taken, reach);
        let holds = scheduler.cover(&need, room, own.into_iter(), can_spare, &mut self.victims) || {
            self.list_candidates();
            self.cost(want, &need, promise.node, reach).is_some()
        };
        if holds {
            self.promise(want, promise.node, Some(promise.since));
        }
        holds
    }

    fn use_free_room(&mut self, want: Want<'a>, is_promised: bool) {
        let scheduler = self.scheduler;
        self.victims.clear();
        for node in scheduler.roomy_nodes.iter() {
            while self
                .site(want, node)
                .is_some_and(|(_, room)| scheduler.settings.calculator.fits(want.request.size, room))
            {
                if self.reach(want).is_none() || !self.need(want).is_within_limits() {
                    return;
                }
                self.promise(want, node, is_promised.then_some(self.round.now));
            }
        }
    }

    fn clear_nodes(&mut self, want: Want<'a>, reach: Reach) {
        let scheduler = self.scheduler;
        let goes_on = |this: &Self| {
            this.reach(want) >= Some(reach)
                && (scheduler.settings.policy.takes_whole_debt()
                    || scheduler.settings.calculator.any_positive(this.round.budget))
        };
        let has_leftovers = reach == Reach::Excess && (!self.plan.rooms.is_empty() || want.request.places.are_named());
        if !goes_on(self) || !has_leftovers && !self.market.has_supply(reach, scheduler.settings.minimum_allocation) {
            return;
        }
        self.list_candidates();
        self.note_spared();
        let mut need = self.need(want);
        let mut cheapest: BinaryHeap<_> =
            scheduler.nodes.ids().filter_map(|node| self.cost(want, &need, node, reach)).map(Reverse).collect();
        // Other nodes only get dearer as the givers run dry, so a cost is checked when its turn comes.
        while let Some(Reverse(quoted)) = cheapest.pop().filter(|_| goes_on(self)) {
            let Some(cost) = self.cost(want, &need, quoted.node, reach) else { continue };
            if cost <= quoted {
                self.promise(want, cost.node, Some(self.round.now));
                need = self.need(want);
            }
            cheapest.extend(self.cost(want, &need, quoted.node, reach).map(Reverse));
        }
    }

    fn list_candidates(&mut self) {
        self.candidates.get_or_insert_with(|| Candidates::of(self.scheduler, self.round, &self.market));
    }

    /// What it costs to clear a node, if it can be. The victims are left in `self.victims`.
    #[inline]
    fn cost(&mut self, want: Want<'_>, need: &Need, node: NodeId, reach: Reach) -> Option<Cost> {
        let ((proximity, room), candidates) = (self.site(want, node)?, self.candidates.as_ref()?.on(node));
        let is_touched = self.plan.rooms.contains_key(&node);
        let may_take = |container: &Container, taken: &[&Container]| {
            self.oldest.is_none_or(|oldest| self.round.age_at_death(self.scheduler, container) <= oldest)
                && !(is_touched && self.round.has_chosen(container))
                && self.market.can_spare(container, taken, reach)
        };
        if !self.scheduler.cover(need, room, candidates.iter().map(|&(_, it)| it), may_take, &mut self.victims) {
            return None;
        }
        let weighs_work = self.scheduler.settings.policy.clearing.weighs_work;
        let weight = |victim: &Container| if weighs_work { self.round.age_at_death(self.scheduler, victim) } else { 1 };
        let doomed = || self.victims.iter().filter(|victim| victim.killable_at.is_none());
        let last = self.victims.last().and_then(|last| candidates.iter().find(|(_, it)| it.slot == last.slot));
        Some(Cost {
            kills_any: last.is_some(),
            proximity,
            loss: doomed().map(|victim| i128::from(victim.size.memory) * i128::from(weight(victim))).sum(),
            containers: doomed().count(),
            rank: last.map_or(0, |&(rank, _)| rank),
            node,
        })
    }

    /// Sets room aside, and chooses `self.victims`. Without `since` it is only counted, and no promise is made.
    fn promise(&mut self, want: Want<'a>, node: NodeId, since: Option<Millis>) {
        let (Want { taker, app, request }, victims) = (want, std::mem::take(&mut self.victims));
        self.market.settle(taker, request.size, &victims);
        self.book(app, request.size - self.traded(want));
        *self.plan.promised.entry((app.id, request.key)).or_default() += 1;
        *self.plan.rooms.entry(node).or_default() += victims.iter().map(|it| it.size).sum::<Resources>() - request.size;
        for &victim in &victims {
            self.book(self.scheduler.live_app(victim.id.app), Resources::NONE - victim.size);
            self.round.choose(*victim, Selector::RequestAware);
            // The budget bounds what a round adds, since a promise stands for several.
            if victim.marked_at.is_none() && !self.scheduler.settings.policy.takes_whole_debt() {
                self.round.spend(victim.size);
            }
        }
        self.round.promises.extend(since.map(|since| Promise {
            app: app.id,
            attempt: app.attempt.number,
            request: request.key,
            size: request.size,
            node,
            since,
            victims: victims.iter().map(|victim| (victim.id, victim.slot)).collect(),
        }));
    }

    fn book(&mut self, app: &App, amount: Resources) {
        for account in self.scheduler.accounts(app) {
            *self.plan.accounts.entry((self.market.partition, account)).or_default() += amount;
        }
    }
}
