//! Waits at the limit on one user.

use headroom_scenario::catalog::queue;
use headroom_scheduler::{QueueId, Resources};

use super::Cause;
use super::diagnosis::Diagnosis;
use crate::phrase;
use crate::view::Phrase;
use crate::why::case::{Case, figure, many, number, percent, sum, write};
use crate::why::explanation::line;
use crate::why::{Change, Explanation, Mark, Table};

const MOST_USERS: usize = 6;

impl Diagnosis<'_> {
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

    pub(super) fn at_user_limit(&self, used: Resources, limit: Resources) -> Cause {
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
}

impl Case<'_> {
    /// Whole factors from the first that is at least `least`.
    pub(super) fn factor_ladder(self, leaf: QueueId, least: f64) -> Vec<Change> {
        let (knob, name) = (self.knob(leaf, &queue::USER_LIMIT_FACTOR), self.words.queue_name(leaf));
        let first = least.ceil().max(f64::from(self.queue_settings(leaf).user_limit_factor).floor() + 1.0);
        let raise =
            |to: f64| knob.to(number(to), format!("Let one user hold {} × the guarantee of {name}", number(to)));
        vec![raise(first), raise(first * 2.0), knob.to(-1, format!("Lift the limit on one user of {name}"))]
    }
}
