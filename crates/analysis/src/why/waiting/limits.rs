//! Waits at a limit: a label's access list, a queue's maximum, or the limit on one user.

use headroom_scenario::catalog::{policy, queue, scheduler};
use headroom_scenario::units::format_time;
use headroom_scheduler::{Loan, PartitionId, QueueId, RequestKey, Resources};

use super::Cause;
use super::diagnosis::{Diagnosis, Limit};
use crate::phrase;
use crate::view::{Axis, Phrase};
use crate::why::case::{Case, figure, many, number, percent, sum, write};
use crate::why::explanation::line;
use crate::why::keys::{Knob, quoted};
use crate::why::{Change, Explanation, Mark, Table};

const MOST_USERS: usize = 6;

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
    fn refusal(&self) -> &'static str {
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

    fn idle(&self, axis: Axis) -> Option<String> {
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

    /// Names the user's weight where there are weights, and tries a larger one.
    fn with_weight(&self, cause: Cause, used: Resources) -> Cause {
        let (case, leaf, user) = (self.case, self.app.queue, self.case.user(self.app.id));
        let (settings, weight) = (case.queue_settings(leaf), case.scheduler.user_weight(leaf, self.app.user));
        if !settings.admission.has_weights {
            return cause;
        }
        let (knob, parts) = (
            case.knob_named(leaf, queue::USER_WEIGHT.key.replace('*', user)),
            case.scheduler.user_limit(leaf, self.ceilings.partition),
        );
        let (axis, limit) = (case.tightest(used, parts.limit), case.scheduler.weigh(parts.limit, weight));
        let figures = vec![
            figure(None, write(axis, parts.limit), "for a weight of 1"),
            figure(Some('×'), number(weight), format!("weight of {user}")),
            figure(Some('<'), write(axis, used), "held"),
        ];
        let note = format!(
            "Users count by their weights, which add up to {} here. That of {user} makes its limit {}.",
            number(parts.weights),
            write(axis, limit)
        );
        let heavier =
            [1.0, 2.0, 4.0].into_iter().filter(|&to| to > weight && to * settings.minimum_user_limit_percent <= 100.0);
        let raise = |to: f32| knob.to(number(to), format!("Give {user} a weight of {}", number(to)));
        cause.map(|told| told.with_figures(figures).note(note).key(knob.is(number(weight)))).lead(heavier.map(raise))
    }

    fn at_user_limit(&self, used: Resources, limit: Resources) -> Cause {
        let (case, leaf, partition) = (self.case, self.app.queue, self.ceilings.partition);
        let (parts, settings) = (case.scheduler.user_limit(leaf, partition), case.queue_settings(leaf));
        let (axis, user, holding) = (case.tightest(used, limit), case.user(self.app.id), case.holding(leaf, partition));
        let (factor, least) = (settings.user_limit_factor, settings.minimum_user_limit_percent);
        let is_capped = axis.of(parts.ceiling) <= axis.of(parts.even_part).max(axis.of(parts.minimum_part));
        let answer = phrase![
            self.refusal(),
            format!(
                "{} may hold {} of queue ",
                if settings.admission.has_weights { "its user" } else { "one user" },
                write(axis, limit)
            ),
            case.words.queue(leaf),
            format!(", and {user} holds {} already.", write(axis, used))
        ];
        let told =
            Explanation::new("user-limit", answer).with_figures(sum(axis, &[(limit, "user limit")], (used, "held")));
        let overshoot = "A user may overshoot by one container, and then gets no more.";
        let idle = self.idle(axis).map(|idle| format!(", even with {idle} idle")).unwrap_or_default();
        let wanted = axis.of(used + self.app.attempt.wanted(partition)).min(axis.of(holding.maximum));
        let guarantee = axis.of(holding.guarantee).max(axis.of(case.settings().minimum_allocation)).max(1) as f64;
        let ladder = |amount: i64| case.factor_ladder(leaf, amount as f64 / guarantee);
        let cause = if is_capped && factor != -1.0 && holding.guarantee != Resources::NONE {
            let figures = vec![
                figure(None, write(axis, holding.guarantee), "guarantee"),
                figure(Some('×'), number(factor), "user-limit-factor"),
                figure(Some('<'), write(axis, used), format!("held by {user}")),
            ];
            let told = told
                .with_figures(figures)
                .note(format!("One user gets at most the queue’s guarantee times user-limit-factor{idle}. {overshoot}"))
                .key(case.knob(leaf, &queue::USER_LIMIT_FACTOR).is(number(factor)));
            let cause = Cause::new("user limit", told).lead(ladder(axis.of(used))).lead(ladder(wanted));
            // The usual suspect, so that its innocence is shown.
            let is_limited = case.maximum_of(leaf, partition).limits();
            let title = format!("Raise the maximum of {} to 100%", case.words.queue_name(leaf));
            cause.lead(is_limited.then(|| case.maximum_knob(leaf, partition).to(100, title)))
        } else if is_capped {
            let maximum = case.maximum_knob(leaf, partition);
            let told = told.note(format!("Here one user may hold as much as the queue’s maximum. {overshoot}"));
            let title = format!("Raise the maximum of {} to 100%", case.words.queue_name(leaf));
            let key = case.maximum_key(leaf, partition);
            Cause::new("user limit", told.key(key)).lead([maximum.to(100, title)])
        } else {
            let knob = case.knob(leaf, &queue::MINIMUM_USER_LIMIT);
            let told = told
                .note(format!(
                    "The queue is split evenly among its {}, but each may have at least {} of it. A user is active \
                     while one of its apps asks for containers. {overshoot}",
                    many(parts.users as usize, "active user"),
                    percent(least / 100.0)
                ))
                .key(knob.is(number(least)));
            let name = case.words.queue_name(leaf);
            let raise =
                |to: f32| knob.to(number(to), format!("Let each user have at least {}% of queue {name}", number(to)));
            Cause::new("user limit", told)
                .lead([34.0, 50.0, 75.0, 100.0].into_iter().filter(|&to| to > least).map(raise))
        };

        let cause = self.with_weight(cause, used);

        let mark = |binds: bool| if binds { Mark::Stressed } else { Mark::Plain };
        let is_even = axis.of(parts.even_part) > axis.of(parts.minimum_part);
        let cap = if factor == -1.0 {
            "At most the queue’s maximum".into()
        } else {
            format!("At most {} × the guarantee", number(factor))
        };
        let rows = vec![
            line(
                mark(!is_capped && is_even),
                format!("An even split among {}", many(parts.users as usize, "active user")),
                write(axis, parts.even_part),
            ),
            line(
                mark(!is_capped && !is_even),
                format!("At least {}% of the queue", number(least)),
                write(axis, parts.minimum_part),
            ),
            line(mark(is_capped), cap, write(axis, parts.ceiling)),
            line(Mark::Plain, "Rounded up, the limit", write(axis, limit)),
        ];
        let foot = match parts.limit == limit || self.ceilings.borrowing.is_some() {
            true => Phrase::default(),
            false => phrase!["Hadoop has not worked the limit out again since its users changed."],
        };
        let queue = &case.scheduler.queues()[leaf];
        let active: Vec<_> = queue.active_users().collect();
        let users = queue.users(partition).take(MOST_USERS).map(|(id, held)| {
            let state = if active.contains(&id) { ", active" } else { ", not active" };
            line(
                mark(id == self.app.user),
                case.words.scenario.users[id].clone() + state,
                format!("holds {}", write(axis, held)),
            )
        });
        let users = Table::new("Users of the queue", users.collect());
        let formula = Table { foot, ..Table::new("How the user limit comes about", rows) };
        cause.map(|told| told.tables([formula].into_iter().chain((users.rows.len() > 1).then_some(users))))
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

    /// Whole factors from the first that is at least `least`.
    pub(super) fn factor_ladder(self, leaf: QueueId, least: f64) -> Vec<Change> {
        let (knob, name) = (self.knob(leaf, &queue::USER_LIMIT_FACTOR), self.words.queue_name(leaf));
        let first = least.ceil().max(f64::from(self.queue_settings(leaf).user_limit_factor).floor() + 1.0);
        let raise =
            |to: f64| knob.to(number(to), format!("Let one user hold {} × the guarantee of {name}", number(to)));
        vec![raise(first), raise(first * 2.0), knob.to(-1, format!("Lift the limit on one user of {name}"))]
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
