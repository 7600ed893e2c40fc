//! Waits at a limit: a label's access list, a queue's maximum, or room that is kept free.

use headroom_scenario::catalog::{policy, queue, scheduler};
use headroom_scenario::units::format_time;
use headroom_scheduler::{Loan, PartitionId, QueueId, RequestKey, Resources};

use super::Cause;
use super::diagnosis::{Diagnosis, Limit};
use crate::phrase;
use crate::view::Axis;
use crate::why::case::{Case, number, sum, write};
use crate::why::keys::{Knob, quoted};
use crate::why::{Change, Explanation};

impl Diagnosis<'_> {
    /// The first limit gives the answer, and the others add their keys and their leads.
    pub(super) fn limited(&self, limits: &[Limit]) -> Cause {
        let mut causes = limits.iter().map(|&limit| match limit {
            Limit::Access(queue) => self.case.no_access(queue, self.ceilings.partition),
            Limit::Maximum(queue) => self.at_maximum(queue),
            Limit::User { used, limit } => self.at_user_limit(used, limit),
            Limit::Quota => self.at_quota(),
            Limit::Loan(loan) => self.kept_free(loan),
        });
        let mut first = causes.next().unwrap_or_default();
        for other in causes {
            first.told = other.told.keys.into_iter().fold(first.told, Explanation::key);
            first.told.notes.push(phrase!["Another limit refuses it too. ", other.told.answer]);
            first.leads.extend(other.leads);
        }
        first
    }

    /// Opens a sentence about a limit.
    pub(super) fn refusal(&self) -> &'static str {
        let runs = |is_master: bool| {
            self.app.attempt.requests.iter().any(|it| (it.key == RequestKey::MASTER) == is_master && it.running() > 0)
        };
        match self.request.key {
            RequestKey::MASTER => "Its AM gets no container, because ",
            _ if runs(false) => "It gets no more, because ",
            _ if runs(true) => "Its AM runs, but its task is refused, because ",
            _ => "It gets no container, because ",
        }
    }

    pub(super) fn idle(&self, axis: Axis) -> Option<String> {
        let partition = self.ceilings.partition;
        let idle = self.case.scheduler.partition_size(partition) - self.case.holding(QueueId::ROOT, partition).used;
        self.case.fits(self.request.size, idle).then(|| write(axis, idle))
    }

    fn at_maximum(&self, full: QueueId) -> Cause {
        let (case, partition, size) = (self.case, self.ceilings.partition, self.request.size);
        let holding = case.holding(full, partition);
        let axis = case.tightest(holding.used + size, holding.maximum);
        let role = if full == self.app.queue { "its queue " } else { "the parent queue " };
        let (queue, place) = (case.words.queue(full), case.place(partition));
        let on_label = if partition == PartitionId::DEFAULT { String::new() } else { format!(" in {place}") };
        let answer = match axis.of(holding.maximum) {
            0 if holding.maximum.memory == 0 => phrase![self.refusal(), role, queue, " may use none of ", place, "."],
            _ => phrase![
                self.refusal(),
                write(axis, size),
                " more would take ",
                role,
                queue,
                " past its maximum of ",
                write(axis, holding.maximum),
                on_label.as_str(),
                "."
            ],
        };
        let owner = case.scheduler.ancestry(full).find(|&queue| case.maximum_of(queue, partition).limits());
        let owner = owner.unwrap_or(full);
        let knob = case.maximum_knob(owner, partition);
        let reserved = match holding.reserved.memory {
            0 => String::new(),
            _ => format!(" Its use includes {} that is only reserved.", write(axis, holding.reserved)),
        };
        let idle = self.idle(axis).map(|idle| format!(", even with {idle} idle")).unwrap_or_default();
        let told = Explanation::new("queue-maximum", answer)
            .with_figures(sum(axis, &[(holding.used, "used"), (size, "asked for")], (holding.maximum, "maximum")))
            .note(format!("A queue never grows past its maximum{idle}.{reserved}"))
            .key(case.maximum_key(owner, partition));
        let name = case.words.queue_name(owner);
        let allowed = case.maximum_of(owner, partition);
        let raise = |to: f64| knob.to(number(to), format!("Raise the maximum of {name} to {}%{on_label}", number(to)));
        let enough = |amount: Resources| {
            let factor = axis.of(amount) as f64 / axis.of(holding.maximum).max(1) as f64;
            match allowed.as_percent() {
                _ if axis.of(holding.maximum) == 0 => raise(100.0),
                Some(percent) => raise(((percent * factor + 0.1) / 5.0).ceil().min(20.0) * 5.0),
                None => {
                    let to = allowed.times((factor * 4.0).ceil() / 4.0);
                    let title = format!("Raise the maximum of {name} to {}{on_label}", to.describe(case.settings()));
                    knob.to(quoted(&to.value(case.settings())), title)
                }
            }
        };
        let steps = [enough(holding.used + size), enough(holding.used + holding.pending), raise(100.0)];
        Cause::new(phrase![case.words.queue(full), " is at its maximum"], told).lead(steps)
    }

    fn kept_free(&self, loan: Loan) -> Cause {
        let (knob, memory) = (Knob::of(&policy::KEEP_FREE), |amount| Axis::Memory.write(amount));
        let answer = phrase![
            self.case.words.queue(self.app.queue),
            format!(
                " has its guarantee, and {} is kept free for queues that are not using theirs. One more container \
                 would leave only {}.",
                memory(loan.kept),
                memory(loan.left.max(0))
            )
        ];
        let (policy, growth) = (&self.case.settings().policy, Knob::of(&policy::KEEP_GROWTH));
        let mut told = Explanation::new("kept-free", answer).key(knob.is(policy.keep_free));
        let mut lend = vec![knob.to(0, "Lend all free room")];
        if loan.for_growth > 0 {
            told = told.key(growth.is(format_time(policy.keep_growth))).note(format!(
                "Several queues have lately claimed more of their guarantees, and {} of that room is kept in case \
                 others follow. Lent now, it would soon have to be taken back by force.",
                memory(loan.for_growth)
            ));
        }
        if policy.keep_growth > 0 {
            lend[0].set.extend(growth.to(quoted("0s"), "").set);
        }
        Cause::new("kept from borrowing", told).lead(lend)
    }

    fn at_quota(&self) -> Cause {
        let knob = Knob::of(&scheduler::CONTINUE_LOOKING);
        let answer = "It has reserved a node for every container that it wants, and may not take another in exchange.";
        Cause::new(
            "bound to its reservations",
            Explanation::new("reservation-quota", answer.into()).key(knob.is(false)),
        )
        .lead([knob.to(true, "Let apps trade a reservation for a free node")])
    }
}

impl Case<'_> {
    pub fn no_access(self, barred: QueueId, partition: PartitionId) -> Cause {
        let (label, knob) = (self.label(partition), self.knob(barred, &queue::LABELS));
        let answer = phrase![
            "It needs a node labelled ",
            label,
            ", and ",
            self.words.queue(barred),
            " has no access to that label."
        ];
        let shares = self.queue_settings(barred).shares.entries().skip(1);
        let mut labels: Vec<_> = shares.filter(|(_, share)| share.accessible).map(|(it, _)| self.label(it)).collect();
        let key = knob.is(if labels.is_empty() { "(none)".into() } else { labels.join(",") });
        labels.push(label);
        let title = format!("Give {} access to the label {label}", self.words.queue_name(barred));
        let told = Explanation::new("label-access", answer).key(key).tables([self.labels_table(barred)]);
        Cause::new("no access to its label", told).lead([knob.to(quoted(&labels.join(",")), title)])
    }

    /// Moves ever more of the largest sibling's capacity to a queue.
    pub fn guarantee_ladder(self, queue: QueueId, partition: PartitionId) -> Vec<Change> {
        let (knob, name) = (self.capacity_knob(queue, partition), self.words.queue_name(queue));
        let configured = self.guarantee_of(queue, partition);
        let Some(own) = configured.as_percent() else {
            let raise = |times| {
                let (to, settings) = (configured.times(times), self.settings());
                let title = match to.plain() {
                    Some(_) => format!("Raise the weight of {name} to {}", to.value(settings)),
                    None => format!("Guarantee {name} {}", to.describe(settings)),
                };
                knob.to(quoted(&to.value(settings)), title)
            };
            return [2.0, 4.0].map(raise).into();
        };
        let queues = self.scheduler.queues();
        let siblings =
            queues[queue].parent.iter().flat_map(|&parent| &queues[parent].children).filter(|&&it| it != queue);
        let percents = siblings.filter_map(|&it| Some((it, self.guarantee_of(it, partition).as_percent()?)));
        let Some((giver, has)) = percents.max_by(|a, b| a.1.total_cmp(&b.1)) else { return Vec::new() };
        let shift = |points: f64| {
            let (to, from) = (number(own + points), self.words.queue_name(giver));
            let change = knob.to(&to, "").and(self.capacity_knob(giver, partition).to(number(has - points), ""));
            Change { title: format!("Guarantee {name} {to}%, at the cost of {from}"), ..change }
        };
        match has {
            0.0 => vec![knob.to(100, format!("Guarantee {name} all of it"))],
            _ => [10.0, 25.0, 50.0].into_iter().filter(|&points| points < has).map(shift).collect(),
        }
    }
}
