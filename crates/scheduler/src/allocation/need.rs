//! What must die for a request to have one more container: enough for room on the node, and under every limit.

use crate::{App, Container, NodeId, PartitionId, Proximity, QueueId, Request, Resources, Scheduler, UserId};

/// Books that have a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Account {
    Queue(QueueId),
    User(QueueId, UserId),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Need {
    pub size: Resources,
    /// The limits that the container would break if nothing died.
    overruns: Vec<Overrun>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Overrun {
    account: Account,
    would_use: Resources,
    limit: Resources,
}

impl Need {
    /// Whether only room on a node is lacking.
    pub fn is_within_limits(&self) -> bool {
        self.overruns.is_empty()
    }
}

impl Scheduler {
    /// The proximity at which a request could ever run on a node, if it could.
    #[inline]
    pub(crate) fn place_on(&self, app: &App, request: &Request, id: NodeId) -> Option<Proximity> {
        let node = &self.nodes[id];
        let is_usable = node.is_up()
            && node.spec.partition == request.partition
            && !app.attempt.blacklist.bars(id, &node.spec)
            && self.meets_constraints(request, id);
        is_usable.then(|| self.eventual_proximity(request, id)).flatten()
    }

    /// The accounts that an app's containers are charged to.
    pub(crate) fn accounts(&self, app: &App) -> impl Iterator<Item = Account> {
        self.ancestry(app.queue).map(Account::Queue).chain([Account::User(app.queue, app.user)])
    }

    pub(crate) fn is_charged_to(&self, container: &Container, account: Account) -> bool {
        match account {
            Account::Queue(queue) => self.ancestry(container.queue).any(|above| above == queue),
            Account::User(leaf, user) => container.queue == leaf && self.live_app(container.id.app).user == user,
        }
    }

    /// Whether each queue that a victim's room would leave on its way to `leaf` keeps its guarantee, parents included.
    ///
    /// `held` is what a queue has before it loses the victim and those `taken`.
    pub(crate) fn keeps_guarantees(
        &self,
        leaf: QueueId,
        victim: &Container,
        taken: &[&Container],
        held: impl Fn(QueueId) -> Resources,
    ) -> bool {
        let mut losers = self.ancestry(victim.queue).take_while(|&queue| self.ancestry(leaf).all(|own| own != queue));
        losers.all(|queue| {
            let lost = taken.iter().filter(|it| self.is_charged_to(it, Account::Queue(queue))).map(|it| it.size).sum();
            let guarantee = self.holding(queue, victim.partition).guarantee;
            !self.partition_scale(victim.partition).less(held(queue) - lost - victim.size, guarantee)
        })
    }

    /// Whether a queue's maximum is its whole partition, so that only reservations can take it past that.
    pub(crate) fn is_bounded_by_nodes(&self, queue: QueueId, partition: PartitionId) -> bool {
        self.settings.calculator.fits(self.totals.partitions[partition], self.holding(queue, partition).maximum)
    }

    /// `adjustment` is what each account will have gained by then.
    pub(crate) fn need(&self, app: &App, request: &Request, adjustment: impl Fn(Account) -> Resources) -> Need {
        let (size, partition) = (request.size, request.partition);
        let overruns = self.accounts(app).filter_map(|account| {
            let (used, limit) = match account {
                Account::Queue(queue) if self.is_bounded_by_nodes(queue, partition) => return None,
                Account::Queue(queue) => (self.holding(queue, partition).used, self.holding(queue, partition).maximum),
                Account::User(leaf, _) => (
                    self.queues[leaf].leaf.users.get(app.member).holdings[partition].used,
                    self.weighted_limit(app, self.user_limit(leaf, partition).limit),
                ),
            };
            let overrun = Overrun { account, would_use: used + adjustment(account) + size, limit };
            (!self.is_made_good(overrun, size, Resources::NONE)).then_some(overrun)
        });
        Need { size, overruns: overruns.collect() }
    }

    fn is_made_good(&self, overrun: Overrun, size: Resources, released: Resources) -> bool {
        let (calculator, would_use) = (self.settings.calculator, overrun.would_use - released);
        match overrun.account {
            Account::Queue(_) => calculator.fits(would_use, overrun.limit),
            // A user above its limit may still trade one of its containers for another.
            Account::User(..) => {
                !self.cluster_scale().greater(would_use, overrun.limit) || calculator.fits(size, released)
            }
        }
    }

    #[inline]
    fn is_met(&self, need: &Need, room: Resources, victims: &[&Container]) -> bool {
        self.settings.calculator.fits(need.size, room)
            && need.overruns.iter().all(|&overrun| {
                let own = victims.iter().filter(|victim| self.is_charged_to(victim, overrun.account));
                self.is_made_good(overrun, need.size, own.map(|victim| victim.size).sum())
            })
    }

    /// Fills `victims` with the first `candidates` that meet the need, less any that it could do without.
    ///
    /// `may_take` sees each candidate beside those taken so far. Tells whether the need is met.
    #[inline]
    pub(crate) fn cover<'a>(
        &self,
        need: &Need,
        mut room: Resources,
        mut candidates: impl Iterator<Item = &'a Container>,
        may_take: impl Fn(&Container, &[&'a Container]) -> bool,
        victims: &mut Vec<&'a Container>,
    ) -> bool {
        victims.clear();
        while !self.is_met(need, room, victims) {
            let Some(next) = candidates.find(|candidate| may_take(candidate, victims)) else { return false };
            room += next.size;
            victims.push(next);
        }
        for at in (0..victims.len().saturating_sub(1)).rev() {
            let spared = victims.remove(at);
            match self.is_met(need, room - spared.size, victims) {
                true => room -= spared.size,
                false => victims.insert(at, spared),
            }
        }
        true
    }
}
