//! Waits that ApplicationMasters cause: the limit on them, and the deadlock when it is too high.

use headroom_scenario::catalog::queue;
use headroom_scheduler::{App, Container, QueueId, RequestKey, Resources};

use super::Cause;
use super::diagnosis::{Diagnosis, Limit};
use crate::phrase;
use crate::why::case::{Case, many, number, percent, sum, write};
use crate::why::explanation::line;
use crate::why::{Change, Explanation, Mark, Table};

const MOST_LISTED: usize = 5;

impl Case<'_> {
    pub(super) fn held_back(self, app: &App) -> Cause {
        let (leaf, partition, user) = (app.queue, app.master.partition, self.user(app.id));
        let (check, queue) = (self.scheduler.check_activation(app.id), self.words.queue(leaf));
        let (size, settings) = (check.size, self.queue_settings(leaf));
        let (share, knob) = (settings.shares[partition].maximum_am_share, self.master_share_knob(leaf, partition));
        let by_user = !check.passes && self.fits(check.used_by_queue + size, check.limit.for_queue);
        let (used, limit) = match by_user {
            true => (check.used_by_user, check.limit.for_user),
            false => (check.used_by_queue, check.limit.for_queue),
        };
        let axis = self.tightest(used + size, limit);
        let [held, allowed] = [used, limit].map(|amount| write(axis, amount));
        let answer = match by_user {
            _ if check.passes => phrase![
                "Its AM would fit the limit on AMs in ",
                queue.clone(),
                " by now, but Hadoop looks again only when an app there starts or ends."
            ],
            true => phrase![
                format!("Its AM may not start, because one user’s AMs may hold only {allowed} of queue "),
                queue.clone(),
                format!(", and {user}’s hold {held} already.")
            ],
            false => phrase![
                format!("Its AM may not start, because AMs may hold only {allowed} of queue "),
                queue.clone(),
                format!(", and they hold {held} already.")
            ],
        };
        let guarantee = self.holding(leaf, partition).guarantee;
        let origin = match by_user {
            true => format!(
                "The limit is {} of the queue’s guarantee of {}, shared among its users and scaled by \
                 user-limit-factor.",
                percent(share),
                write(axis, guarantee)
            ),
            false if axis.of(check.limit.basis) == axis.of(guarantee) => {
                format!(
                    "The limit is {} of the queue’s guarantee of {}, rounded up.",
                    percent(share),
                    write(axis, guarantee)
                )
            }
            false => format!(
                "The limit is {} of the {} that the queue had room to grow to when last checked, rounded up.",
                percent(share),
                write(axis, check.limit.basis)
            ),
        };
        let at_once = (axis.of(limit) / axis.of(size).max(1)).max(1) as usize;
        let told = Explanation::new("am-limit", answer)
            .with_figures(sum(axis, &[(used, "running AMs"), (size, "this AM")], (limit, "AM limit")))
            .note(format!(
                "An app shows as ACCEPTED until its ApplicationMaster (AM) runs. {origin} So {} {} like this at a \
                 time, however idle the cluster is.",
                if by_user { "each user runs" } else { "the queue runs" },
                many(at_once, "app")
            ))
            .key(knob.is(number(share)))
            .tables([self.masters_table(leaf)]);

        let name = self.words.queue_name(leaf);
        let basis = if by_user {
            axis.of(limit) as f64 / f64::from(share).max(1e-3)
        } else {
            axis.of(check.limit.basis) as f64
        };
        let least = (axis.of(used + size) as f64 / basis.max(1.0) * 20.0).ceil() / 20.0;
        let shares =
            [least, least * 2.0, least * 4.0, 1.0].map(|to| to.min(1.0)).into_iter().filter(|&to| to > share.into());
        let raise = |to| knob.to(number(to), format!("Let AMs hold {} of queue {name}", percent(to)));
        let cause = Cause::new("AM limit", told).lead(shares.map(raise));
        match by_user {
            true => {
                let factor = self.knob(leaf, &queue::USER_LIMIT_FACTOR).is(number(settings.user_limit_factor));
                let least = self.knob(leaf, &queue::MINIMUM_USER_LIMIT).is(number(settings.minimum_user_limit_percent));
                let key = if settings.minimum_user_limit_percent < 100.0 { least } else { factor };
                cause.map(|told| told.key(key)).lead(self.factor_ladder(leaf, 0.0))
            }
            false if guarantee.memory == 0 => cause
                .map(|told| told.key(self.capacity_key(leaf, partition)))
                .lead(self.guarantee_ladder(leaf, partition)),
            false => cause,
        }
    }

    fn masters_table(self, leaf: QueueId) -> Table {
        let queue = &self.scheduler.queues()[leaf];
        let apps: Vec<&App> = queue.active_apps().filter_map(|app| self.scheduler.app(app)).collect();
        let row = |app: &&App| {
            let state = match app.attempt.awaits_master {
                _ if !app.master.is_managed => ", unmanaged but counted",
                true => ", counted but not running yet",
                false => "",
            };
            line(
                Mark::Plain,
                phrase![self.words.app(app.id), ", by ", self.user(app.id)],
                self.words.portion(app.master.size) + state,
            )
        };
        let rows = apps.iter().take(MOST_LISTED).map(row).collect();
        let aside = format!("{} let in, {} held back", apps.len(), queue.held_back_apps().len()).into();
        Table { aside, ..Table::new("AMs that count against the limit", rows) }
    }
}

impl Diagnosis<'_> {
    /// Names a deadlock if all that stands in the request's way is AMs that wait for tasks themselves.
    pub(super) fn check_for_deadlock(&self, cause: Cause, limits: &[Limit]) -> Cause {
        let (case, partition) = (self.case, self.ceilings.partition);
        let is_in_way = |container: &&Container| match limits.first() {
            _ if container.is_opportunistic() => false,
            Some(&Limit::Maximum(queue)) => case.scheduler.ancestry(container.queue).any(|above| above == queue),
            Some(_) => container.queue == self.app.queue && case.user(container.id.app) == case.user(self.app.id),
            None => true,
        };
        let is_stuck = |container: &Container| {
            let requests = case.scheduler.app(container.id.app).map_or(&[][..], |app| &app.attempt.requests);
            let mut tasks = requests.iter().filter(|request| request.key != RequestKey::MASTER);
            container.is_master && tasks.clone().all(|it| it.running() == 0) && tasks.any(|it| it.pending > 0)
        };
        let nodes = self.nodes.iter().map(|(_, prospect)| prospect.node);
        let in_way = nodes.flat_map(|node| case.scheduler.containers_on(node)).filter(is_in_way);
        let masters: Option<Vec<&Container>> =
            in_way.map(|container| is_stuck(container).then_some(container)).collect();
        let Some(masters) = masters.filter(|masters| masters.len() > 1) else { return cause };

        let held = case.words.size(masters.iter().map(|master| master.size).sum::<Resources>());
        let answer =
            format!("This is a deadlock: {} hold the room that their own tasks need.", many(masters.len(), "AM"));
        let mut leaves: Vec<QueueId> = Vec::new();
        masters.iter().for_each(|master| leaves.extend((!leaves.contains(&master.queue)).then_some(master.queue)));
        let share = |leaf: QueueId| f64::from(case.queue_settings(leaf).shares[partition].maximum_am_share);
        let lower = |to: f64| {
            let changes = leaves.iter().filter(|&&leaf| share(leaf) > to + 1e-6);
            let title = format!("Keep AMs to {} of a queue, so that fewer apps start at once", percent(to));
            let change =
                changes.map(|&leaf| case.master_share_knob(leaf, partition).to(number(to), "")).reduce(Change::and);
            change.map(|change| Change { title, ..change })
        };
        let keys = leaves.iter().take(3).map(|&leaf| case.master_share_knob(leaf, partition).is(number(share(leaf))));
        let mut told = Explanation { reason: "deadlock".into(), answer: answer.into(), ..cause.told.clone() };
        told.keys.splice(0..0, keys);
        told.notes = vec![phrase![
            cause.told.answer,
            format!(
                " The ApplicationMasters (AMs) have {held}, and each ends only after its tasks, so no room will ever \
                 come free."
            )
        ]];
        let mut named =
            Cause::new("deadlock", told).lead([0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.0].into_iter().filter_map(lower));
        named.leads.extend(cause.leads);
        named
    }
}
