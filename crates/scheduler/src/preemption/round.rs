//! What the selectors of one round share: the ledger, the budget and the victims so far.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ideal::Wanting;
use super::trace::{Candidacy, Tracer};
use super::{Debt, Ledger};
use crate::{AppId, Container, Id, Millis, PartitionId, Promise, QueueId, Resources, Scheduler, Selector, Slot, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Acting,
    /// Finding all that is owed, as if nothing were marked and there were no hurry. Nothing is done about it.
    Reviewing,
}

pub(super) struct Round {
    pub now: Millis,
    pub purpose: Purpose,
    /// Every queue, parents before their children.
    pub tree: Vec<QueueId>,
    pub ledger: Arc<Ledger>,
    /// As the main selector had it.
    pub main_ledger: Option<Arc<Ledger>>,
    pub budget: Resources,
    pub wanting: Table<PartitionId, Wanting>,
    pub dropped_reservations: Vec<Slot>,
    /// Reservations that it has moved to another node, as they were before.
    pub moved: Vec<Container>,
    pub promises: Vec<Promise>,
    /// The leaves that free room cannot serve, if any containers are spared.
    pub needy_leaves: Vec<QueueId>,
    pub reads_clock: bool,
    /// Hadoop has thrown, and nothing comes of the round but for its moved and dropped reservations.
    pub has_failed: bool,
    pub trace: Tracer,
    victims: Vec<Victim>,
    by_slot: SlotIndex,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Victim {
    pub container: Container,
    pub selector: Selector,
}

/// Finds victims by their slot, as positions from 1. A borrower may be listed with another's slot, so each has a chain.
#[derive(Default)]
struct SlotIndex {
    last: Vec<u32>,
    /// By victim, the one before it in its slot.
    earlier: Vec<u32>,
}

impl SlotIndex {
    fn push(&mut self, slot: Slot) {
        if self.last.len() <= slot.index() {
            self.last.resize(slot.index() + 1, 0);
        }
        self.earlier.push(std::mem::replace(&mut self.last[slot.index()], self.earlier.len() as u32 + 1));
    }

    /// From 0.
    #[inline]
    fn positions(&self, slot: Slot) -> impl Iterator<Item = usize> {
        let position = |link: u32| (link as usize).checked_sub(1);
        let last = self.last.get(slot.index()).and_then(|&link| position(link));
        std::iter::successors(last, move |&later| position(self.earlier[later]))
    }
}

/// What a selector has yet to take from one leaf, for each partition in which there is something.
pub(super) struct Quota {
    pub selector: Selector,
    /// Stops as soon as any one resource is covered, not only when all are.
    conservative: bool,
    pub owed: Vec<(PartitionId, Resources)>,
}

impl Quota {
    pub fn new(selector: Selector, conservative: bool, owed: Vec<(PartitionId, Resources)>) -> Self {
        Self { selector, conservative, owed }
    }

    pub fn is_met(&self) -> bool {
        self.owed.is_empty()
    }
}

impl Round {
    pub fn new(scheduler: &mut Scheduler, now: Millis, purpose: Purpose) -> Self {
        let partitions = || scheduler.partitions.ids();
        let debts = partitions().map(|_| scheduler.queues.iter().map(|_| Debt::default()).collect()).collect();
        let wanting = partitions().map(|_| Wanting::new(scheduler.queues.len())).collect();
        let mut claims: Table<_, _> = partitions().map(|partition| scheduler.take_claims(partition)).collect();
        if purpose == Purpose::Reviewing {
            claims.iter_mut().flat_map(|claims| claims.iter_mut()).for_each(|claim| claim.killable = Resources::NONE);
        }
        Self {
            now,
            purpose,
            main_ledger: None,
            moved: Vec::new(),
            promises: Vec::new(),
            needy_leaves: Vec::new(),
            reads_clock: false,
            tree: scheduler.subtree(QueueId::ROOT),
            ledger: Arc::new(Ledger { claims, debts }),
            budget: scheduler.totals.cluster.scaled(scheduler.settings.preemption.round_budget),
            wanting,
            dropped_reservations: Vec::new(),
            has_failed: false,
            trace: Tracer::default(),
            victims: Vec::new(),
            by_slot: SlotIndex::default(),
        }
    }

    #[inline]
    pub fn has_chosen(&self, container: &Container) -> bool {
        self.by_slot.positions(container.slot).any(|at| self.victims[at].container.id == container.id)
    }

    pub fn choose(&mut self, container: Container, selector: Selector) {
        self.choose_towards(container, selector, None);
    }

    fn choose_towards(&mut self, container: Container, selector: Selector, owed: Option<Resources>) {
        self.trace.candidate(&container, selector, Candidacy::Chosen, owed);
        self.victims.push(Victim { container, selector });
        self.by_slot.push(container.slot);
    }

    /// How old a container would be at the end of the ordinary wait, if this round chose it.
    #[inline]
    pub fn age_at_death(&self, scheduler: &Scheduler, victim: &Container) -> Millis {
        (victim.marked_at.unwrap_or(self.now) + scheduler.settings.preemption.wait_before_kill).max(self.now)
            - victim.since
    }

    /// A review still passes over what no round could afford.
    pub fn spend(&mut self, amount: Resources) {
        if self.purpose == Purpose::Acting {
            self.budget -= amount;
        }
    }

    /// A selector that credits earlier victims to their queues fails on one that began as opportunistic.
    pub fn can_credit_victims(&mut self, scheduler: &Scheduler) -> bool {
        self.has_failed = !scheduler.settings.policy.mends.opportunistic
            && self.victims.iter().any(|victim| victim.container.lacks_queue_name());
        !self.has_failed
    }

    /// What each app has lost of a partition so far.
    pub fn taken_by_app(&self, partition: PartitionId) -> BTreeMap<AppId, Resources> {
        let mut taken = BTreeMap::new();
        let containers = self.victims().filter(|it| !it.is_reservation);
        for container in containers.filter(|container| container.partition == partition) {
            *taken.entry(container.id.app).or_default() += container.size;
        }
        taken
    }

    /// In the order in which they were chosen.
    pub fn victims(&self) -> impl Iterator<Item = &Container> {
        self.victims.iter().map(|victim| &victim.container)
    }

    /// The victims with each app's together, apps in the order in which they were first hit.
    pub fn victims_by_app(&self) -> impl Iterator<Item = &Victim> {
        grouped_by_app(&self.victims)
    }

    /// The same for each selector in turn.
    pub fn victims_by_selector(&self) -> impl Iterator<Item = &Victim> {
        self.victims.chunk_by(|a, b| a.selector == b.selector).flat_map(grouped_by_app)
    }
}

fn grouped_by_app(victims: &[Victim]) -> impl Iterator<Item = &Victim> {
    let attempt = |victim: &Victim| (victim.container.id.app, victim.container.id.attempt);
    let mut first_hit = BTreeMap::new();
    let mut runs = Vec::new();
    for run in victims.chunk_by(|a, b| attempt(a) == attempt(b)) {
        runs.push((*first_hit.entry(attempt(&run[0])).or_insert(runs.len()), run));
    }
    crate::sort::by_key(&mut runs, |&(first_hit, _)| first_hit);
    runs.into_iter().flat_map(|(_, run)| run)
}

impl Scheduler {
    /// A leaf's targets that are above zero.
    pub(super) fn targets(&self, round: &Round, leaf: QueueId) -> Vec<(PartitionId, Resources)> {
        let targets = round.ledger.debts.entries().map(|(partition, debts)| (partition, debts[leaf].target));
        targets.filter(|&(_, target)| self.cluster_scale().is_positive(target)).collect()
    }

    /// Chooses a container if it brings the quota nearer and fits the budget. It may overshoot the quota.
    pub(super) fn try_victim(&self, round: &mut Round, quota: &mut Quota, container: &Container) -> bool {
        let Some(at) = quota.owed.iter().position(|&(partition, _)| partition == container.partition) else {
            round.trace.candidate(container, quota.selector, Candidacy::OtherPartition, None);
            return false;
        };
        if round.has_chosen(container) {
            return false;
        }
        if self.is_exempt(container) {
            round.trace.candidate(container, quota.selector, Candidacy::Exempt, None);
            return false;
        }
        let (calculator, scale, size) = (self.settings.calculator, self.cluster_scale(), container.size);
        // Hadoop turns a zero into -1, which tips the test below for whether the quota is met.
        let owed = quota.owed[at].1.map(|amount| if amount == 0 { -1 } else { amount });
        let helps = match quota.conservative {
            true => !self.settings.is_any_exhausted(owed),
            false => scale.less((owed - size).non_negative(), owed.non_negative()),
        };
        let helps = helps && calculator.any_positive(owed);
        if !helps || !calculator.fits(size, round.budget) {
            let fate = if helps { Candidacy::OverBudget { left: round.budget } } else { Candidacy::NoHelp };
            round.trace.candidate(container, quota.selector, fate, Some(owed));
            quota.owed[at].1 = owed;
            return false;
        }
        quota.owed[at].1 = owed - size;
        if !scale.is_positive(owed - size) {
            quota.owed.remove(at);
        }
        round.spend(size);
        round.choose_towards(*container, quota.selector, Some(owed));
        true
    }

    /// Whether the round counts the container as given up already.
    pub(super) fn is_given_up(&self, round: &Round, container: &Container) -> bool {
        round.has_chosen(container)
            || !container.is_reservation && round.purpose == Purpose::Acting && self.is_known_killable(container)
    }

    pub(super) fn is_exempt(&self, container: &Container) -> bool {
        container.is_of_second_round
            || self.settings.policy.mends.opportunistic
                && (container.is_opportunistic() || container.request.promotes.is_some())
    }
}
