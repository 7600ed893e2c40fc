//! Who may have room cleared for them, and at whose cost: the leaves of a partition, or the apps of a leaf.

use std::collections::BTreeMap;

use crate::calculator::{AsSet, Scale};
use crate::preemption::Round;
use crate::preemption::selectors::AppDue;
use crate::{AppId, Container, PartitionId, QueueId, RequestKey, Resources, Scheduler, Table};

pub(super) struct Market {
    pub partition: PartitionId,
    scale: Scale,
    /// The neediest first.
    pub takers: Vec<Taker>,
    /// The givers' apps, in Hadoop's order of victims.
    pub giving_apps: Vec<AppId>,
    givers: BTreeMap<Party, Giver>,
    /// What each queue will hold once the promises are kept, without reservations. Empty between apps.
    held: Table<QueueId, Resources>,
    /// The MB that the takers lack of their shares, and that finishing containers should soon give back.
    lack: i64,
    turnover: i64,
    is_between_apps: bool,
    /// The most of a container that must fit within its taker's share, if not all of it must.
    counted: Option<Resources>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Party {
    Leaf(QueueId),
    App(AppId),
}

pub(super) struct Taker {
    /// In the order in which they are served.
    pub apps: Vec<AppId>,
    held: Resources,
    due: Resources,
    /// Up to this, it may reach for more than the givers' excess.
    guarantee: Resources,
}

/// Reservations are left out of `held`, as they are in a taker's.
struct Giver {
    held: Resources,
    reserved: Resources,
    due: Resources,
    guarantee: Resources,
}

/// How far down a giver may be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// To its ideal share.
    Excess,
    /// To its guarantee: for when its containers are larger than its excess, or the free room lies in fragments.
    Borrowed,
}

impl Market {
    pub fn between_queues(scheduler: &Scheduler, round: &Round, partition: PartitionId, turnover: i64) -> Self {
        let mut market = Self::new(partition, scheduler.partition_scale(partition), false);
        market.counted = scheduler.settings.policy.takes_whole_debt().then_some(scheduler.settings.minimum_allocation);
        market.held = round.ledger.claims[partition].iter().map(|claim| claim.used - claim.reserved).collect();
        market.turnover = turnover;
        let mut leaves: Vec<_> =
            round.tree.iter().copied().filter(|&it| scheduler.queues[it].leaf.active.len() > 0).collect();
        let utilization = |&leaf: &QueueId| scheduler.utilization(leaf, partition);
        crate::sort::by(&mut leaves, |a, b| utilization(a).total_cmp(&utilization(b)));
        // Shares come out a few MB short of round figures, which must not cost a request its container.
        let half_step = scheduler.settings.minimum_allocation.scaled(0.5);
        let rounded = |share: Resources| scheduler.round_down::<AsSet>(share + half_step);
        for leaf in leaves {
            let (queue, claim) = (&scheduler.queues[leaf], &round.ledger.claims[partition][leaf]);
            let (held, guarantee) = (claim.used - claim.reserved, claim.guarantee);
            let due = rounded(round.ledger.debts[partition][leaf].ideal);
            if market.scale.less(held, due) && queue.settings.shares[partition].accessible {
                market.lack += (due - held).memory.max(0);
                market.takers.push(Taker {
                    apps: queue.active_apps().collect(),
                    held,
                    due,
                    guarantee: rounded(guarantee),
                });
            }
            if market.scale.greater(claim.used, scheduler.tolerated(claim)) && !queue.settings.preemption_disabled {
                let giver = Giver { held, reserved: claim.reserved, due: market.scale.max(due, guarantee), guarantee };
                market.givers.insert(Party::Leaf(leaf), giver);
                market.giving_apps.extend(queue.active_apps());
            }
        }
        market.giving_apps.reverse();
        market
    }

    /// `dues` has the most deserving app first.
    pub fn between_apps(partition: PartitionId, scale: Scale, dues: &[AppDue], round: &Round) -> Self {
        let mut market = Self::new(partition, scale, true);
        for &AppDue { app, held, due } in dues {
            if scale.less(held, due) {
                let promised = round.promises.iter().filter(|promise| promise.app == app).map(|it| it.size).sum();
                market.takers.push(Taker { apps: vec![app], held: held + promised, due, guarantee: Resources::NONE });
            } else if scale.greater(held, due) {
                market.givers.insert(Party::App(app), Giver { held, reserved: Resources::NONE, due, guarantee: due });
                market.giving_apps.push(app);
            }
        }
        market.giving_apps.reverse();
        market
    }

    fn new(partition: PartitionId, scale: Scale, is_between_apps: bool) -> Self {
        Self {
            partition,
            scale,
            takers: Vec::new(),
            giving_apps: Vec::new(),
            givers: BTreeMap::new(),
            held: Table::default(),
            lack: 0,
            turnover: 0,
            counted: None,
            is_between_apps,
        }
    }

    #[inline]
    fn party(&self, container: &Container) -> Party {
        if self.is_between_apps { Party::App(container.id.app) } else { Party::Leaf(container.queue) }
    }

    /// Whether any giver is above its ideal share.
    pub fn has_excess(&self) -> bool {
        self.givers.values().any(|giver| self.scale.greater(giver.held + giver.reserved, giver.due))
    }

    /// Whether any giver could give the smallest container.
    pub fn has_supply(&self, reach: Reach, minimum: Resources) -> bool {
        self.givers.values().any(|giver| self.can_give(giver, minimum, reach))
    }

    /// Whether a giver's app has a task so small that the giver could do without it.
    pub fn could_give(&self, scheduler: &Scheduler, app: AppId) -> bool {
        let Some(app) = scheduler.app(app) else { return false };
        let giver = &self.givers[&if self.is_between_apps { Party::App(app.id) } else { Party::Leaf(app.queue) }];
        let mut tasks = app.attempt.requests.iter().filter(|it| it.key != RequestKey::MASTER && it.running() > 0);
        tasks.any(|request| self.can_give(giver, request.size, Reach::Borrowed))
    }

    /// How far a taker may reach for one more container, if it may have one.
    pub fn reach(&self, taker: usize, size: Resources) -> Option<Reach> {
        let (taker, size) = (&self.takers[taker], self.counted.map_or(size, |most| size.each_min(most)));
        let is_within = |bound| !self.scale.greater(taker.held + size, bound);
        is_within(taker.due).then(|| if is_within(taker.guarantee) { Reach::Borrowed } else { Reach::Excess })
    }

    #[inline]
    fn can_give(&self, giver: &Giver, amount: Resources, reach: Reach) -> bool {
        !self.scale.less(giver.held - amount, if reach == Reach::Excess { giver.due } else { giver.guarantee })
    }

    /// Whether a container's owner can give it to `leaf`, on top of those `taken`.
    #[inline]
    pub fn can_spare(
        &self,
        scheduler: &Scheduler,
        leaf: QueueId,
        container: &Container,
        taken: &[&Container],
        reach: Reach,
    ) -> bool {
        let party = self.party(container);
        let lost: Resources = taken.iter().filter(|it| self.party(it) == party).map(|it| it.size).sum();
        self.givers.get(&party).is_some_and(|giver| self.can_give(giver, lost + container.size, reach))
            && scheduler.keeps_guarantees(leaf, container, taken, |queue| self.held[queue])
    }

    /// The MB that the takers still lack, if finishing containers should soon give back as much.
    pub fn lack_within_turnover(&self) -> Option<i64> {
        (1..=self.turnover).contains(&self.lack).then_some(self.lack)
    }

    /// Takes a reservation off its owner's books, if it is part of an excess.
    pub fn forfeit(&mut self, reservation: &Container) -> bool {
        let (scale, party) = (self.scale, self.party(reservation));
        let giver = self.givers.get_mut(&party).filter(|it| scale.greater(it.held + it.reserved, it.due));
        giver.filter(|_| !self.is_between_apps).map(|giver| giver.reserved -= reservation.size).is_some()
    }

    pub fn settle(
        &mut self,
        scheduler: &Scheduler,
        taker: usize,
        leaf: QueueId,
        size: Resources,
        victims: &[&Container],
    ) {
        let taker = &mut self.takers[taker];
        self.lack -= (taker.due - taker.held).memory.clamp(0, size.memory);
        taker.held += size;
        if !self.is_between_apps {
            let changes = victims.iter().map(|victim| (victim.queue, Resources::NONE - victim.size));
            for (leaf, change) in changes.chain([(leaf, size)]) {
                scheduler.ancestry(leaf).for_each(|queue| self.held[queue] += change);
            }
        }
        for victim in victims {
            self.givers.entry(self.party(victim)).and_modify(|giver| giver.held -= victim.size);
        }
    }
}
