//! A preemption round: its ledger, whom it chose and passed over, and why it chose no one.

mod candidates;
mod filling;
mod forbearance;
mod ledger;
mod lull;
mod satisfied;

use headroom_scheduler::trace::{Candidacy, Cut, Reckoning, RoundTrace};
use headroom_scheduler::{Claim, PartitionId, QueueId, Resources, Selector};
pub(super) use lull::Lull;

use super::Explanation;
use super::case::{Case, many, write};
use crate::phrase;
use crate::view::{Axis, Phrase};

/// One partition's side of a traced round. The case is the cluster as the round found it.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub case: Case<'a>,
    pub trace: &'a RoundTrace,
    pub partition: PartitionId,
    /// `None` only if the round failed before any ideal shares.
    reckoning: Option<&'a Reckoning>,
    pub axis: Axis,
}

impl<'a> Round<'a> {
    /// It goes by the ideal shares of `selector` if that has its own, else by the main ones.
    pub fn new(case: Case<'a>, trace: &'a RoundTrace, partition: PartitionId, selector: Option<Selector>) -> Self {
        let of = |wanted: Option<Selector>| trace.reckonings.iter().find(|it| Some(it.selector) == wanted);
        let reckoning = of(selector).or(of(Some(Selector::Fifo))).or(trace.reckonings.first());
        let root = &trace.claims[partition][QueueId::ROOT];
        let axis = case.tightest(root.used + root.pending, case.scheduler.partition_size(partition));
        Self { case, trace, partition, reckoning, axis }
    }

    /// The partition in which most happens.
    pub fn busiest(case: Case<'a>, trace: &'a RoundTrace) -> Self {
        let chosen = trace.candidates.iter().find(|it| it.fate == Candidacy::Chosen);
        let wanted = |partition: &PartitionId| -case.holding(QueueId::ROOT, *partition).pending.memory;
        let partition = chosen.map(|it| it.container.partition).or(trace.claims.ids().min_by_key(wanted));
        Self::new(case, trace, partition.unwrap_or_default(), chosen.map(|it| it.selector))
    }

    pub fn claim(&self, queue: QueueId) -> &'a Claim {
        &self.trace.claims[self.partition][queue]
    }

    fn cuts(&self) -> impl Iterator<Item = &'a Cut> + use<'a> {
        let partition = self.partition;
        self.reckoning.into_iter().flat_map(|it| &it.cuts).filter(move |cut| cut.partition == partition)
    }

    pub fn cut(&self, queue: QueueId) -> Cut {
        self.cuts().find(|cut| cut.queue == queue).copied().unwrap_or_default()
    }

    fn is_positive(&self, amount: Resources) -> bool {
        !self.case.fits(amount, Resources::NONE)
    }

    /// Whether any selector's ideal share for a leaf is above what it runs.
    pub fn is_owed(&self, leaf: QueueId) -> bool {
        let (claim, cuts) = (self.claim(leaf), self.trace.reckonings.iter().flat_map(|it| &it.cuts));
        let mut own = cuts.filter(|cut| (cut.partition, cut.queue) == (self.partition, leaf));
        own.any(|cut| self.is_positive(cut.ideal - (claim.used - claim.reserved)))
    }

    /// The leaves that are owed something and ask for it.
    pub fn creditors(&self) -> Vec<QueueId> {
        let lacks =
            |cut: &&Cut| self.is_positive(cut.ideal - (self.claim(cut.queue).used - self.claim(cut.queue).reserved));
        let asks =
            |cut: &&Cut| self.case.scheduler.queues()[cut.queue].is_leaf() && self.claim(cut.queue).pending.memory > 0;
        self.cuts().filter(asks).filter(lacks).map(|cut| cut.queue).collect()
    }

    pub fn queues(&self, queues: &[QueueId]) -> Phrase {
        let more = (queues.len() > 3).then(|| many(queues.len() - 2, "other queue").into());
        let named = queues.iter().take(if more.is_some() { 2 } else { 3 });
        Phrase::list(named.map(|&queue| self.case.words.queue(queue)).chain(more))
    }

    /// `when` names the round.
    pub fn explain(&self, when: Phrase, focus: Option<QueueId>) -> Explanation {
        let chosen: Vec<_> = self.trace.candidates.iter().filter(|it| it.fate == Candidacy::Chosen).collect();
        let mut losers: Vec<QueueId> = Vec::new();
        chosen
            .iter()
            .for_each(|it| losers.extend((!losers.contains(&it.container.queue)).then_some(it.container.queue)));
        let lull = match self.case.settings().preemption.observe_only {
            true => Some(Self::observing()),
            false => (chosen.is_empty() || self.trace.has_failed).then(|| self.lull(None)),
        };
        let told = match lull {
            Some(Lull { clause, note, keys, .. }) => {
                let told =
                    Explanation::new("no-victims", phrase!["The round at ", when, " marks no one: ", clause, "."]);
                Explanation { keys, ..told.note(note) }
            }
            None => {
                let amount = write(self.axis, chosen.iter().map(|it| it.container.size).sum());
                let is_inside = chosen.iter().all(|it| matches!(it.selector, Selector::IntraQueue | Selector::AppFair));
                let purpose = match self.creditors().as_slice() {
                    creditors @ [_, ..] if !is_inside => phrase![", for ", self.queues(creditors)],
                    _ if !self.trace.dues.is_empty() => phrase![", for other apps there"],
                    _ => Phrase::default(),
                };
                let answer = phrase![
                    "The round at ",
                    when,
                    format!(" chooses {} with {amount} from ", many(chosen.len(), "container")),
                    self.queues(&losers),
                    purpose,
                    "."
                ];
                Explanation::new("victims", answer).note(
                    "A container is marked when a round first chooses it, and can be killed only if a round chooses \
                     it again after the wait.",
                )
            }
        };
        let loser = focus.filter(|it| losers.contains(it)).or(losers.first().copied());
        let debtor = loser
            .or(focus)
            .filter(|&it| self.is_positive(self.cut(it).over))
            .or(self.debtors().first().map(|cut| cut.queue));
        let tables = [self.ledger_table("The round’s ledger", focus), self.filling_table()];
        let order = loser.map(|leaf| self.candidates_table("Whom it chooses", leaf, None));
        told.asking("What did the last preemption round decide?").tables(
            tables.into_iter().chain(debtor.map(|it| self.cuts_table(it))).chain([self.dues_table()]).chain(order),
        )
    }

    /// The leaves that are above their ideal shares, the most first.
    fn debtors(&self) -> Vec<&'a Cut> {
        let is_debtor = |cut: &&Cut| self.case.scheduler.queues()[cut.queue].is_leaf() && self.is_positive(cut.over);
        let mut debtors: Vec<_> = self.cuts().filter(is_debtor).collect();
        headroom_scheduler::sort::by_key(&mut debtors, |cut| -self.axis.of(cut.over));
        debtors
    }
}
