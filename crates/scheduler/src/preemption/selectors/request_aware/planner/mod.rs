//! Making one round's promises. Room that is promised to one request is not counted for the next.

mod dead_ends;
mod search;

use std::collections::BTreeMap;

use super::candidates::Candidates;
use super::market::{Market, Reach};
use crate::allocation::{Account, Need};
use crate::preemption::Round;
use crate::{
    App, AppId, Container, Millis, NodeId, PartitionId, Promise, Request, RequestKey, Resources, Scheduler, Selector,
};
use dead_ends::DeadEnds;

/// What the promises so far will change.
#[derive(Default)]
pub(super) struct Planner {
    /// The last round's that have not been renewed yet, the oldest first.
    standing: Vec<Promise>,
    rooms: BTreeMap<NodeId, Resources>,
    accounts: BTreeMap<(PartitionId, Account), Resources>,
    promised: BTreeMap<(AppId, RequestKey), u32>,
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
    dead_ends: DeadEnds,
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
            let (victims, dead_ends) = Default::default();
            Dealer { scheduler, round, plan: self, market, candidates: None, victims, oldest: None, dead_ends }.serve();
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
                if let Some(lack) = self.reach(want).and(self.awaited(want)) {
                    self.round.reads_clock = true;
                    self.round.trace.note(|trace| trace.left_to_turnover.push((app.queue, lack)));
                }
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
        let clearing = &scheduler.settings.policy.clearing;
        if clearing.spare_after > 0 || clearing.awaits_turnover > 0 {
            self.oldest = scheduler.oldest_victim(self.round.now, leaf);
            self.round.reads_clock |= self.oldest.is_some();
            if !self.round.needy_leaves.contains(&leaf) {
                self.round.needy_leaves.push(leaf);
            }
        }
    }

    /// The MB that are lacking, if the request is left to wait for containers to finish.
    fn awaited(&self, want: Want<'_>) -> Option<i64> {
        self.market
            .lack_within_turnover()
            .filter(|_| self.round.now < self.scheduler.end_of_hope(self.round.now, want.app.queue))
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

    fn renew(&mut self, promise: &Promise, want: Want<'a>) -> bool {
        let Some((reach, (_, room))) = self.reach(want).zip(self.site(want, promise.node)) else { return false };
        let (scheduler, need) = (self.scheduler, self.need(want));
        self.note_need(want);
        let own: Vec<_> = scheduler.live_victims(promise).filter(|victim| !self.round.has_chosen(victim)).collect();
        let can_spare = |container: &Container, taken: &[&Container]| {
            self.market.can_spare(scheduler, want.app.queue, container, taken, reach)
        };
        let holds = scheduler.cover(&need, room, own.into_iter(), can_spare, &mut self.victims) || {
            self.list_candidates();
            self.cost(want, &need, promise.node, reach).is_some()
        };
        if holds {
            self.promise(want, promise.node, Some(promise.since));
        }
        holds
    }

    /// Sets room aside, and chooses `self.victims`. Without `since` it is only counted, and no promise is made.
    fn promise(&mut self, want: Want<'a>, node: NodeId, since: Option<Millis>) {
        let (Want { taker, app, request }, victims) = (want, std::mem::take(&mut self.victims));
        self.dead_ends.forget();
        self.market.settle(self.scheduler, taker, app.queue, request.size, &victims);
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
