//! Waits that a limit on parallel apps causes.

use headroom_scenario::catalog::{queue, scheduler};
use headroom_scheduler::{App, ParallelLimit};

use crate::phrase;
use crate::view::Moment;
use crate::why::case::{Case, figure, many};
use crate::why::explanation::line;
use crate::why::keys::Knob;
use crate::why::waiting::Cause;
use crate::why::{Explanation, Mark, Table};
use crate::wording::time;

const MOST_LISTED: usize = 5;

impl Case<'_> {
    pub(in crate::why) fn parked(self, app: &App) -> Cause {
        let Some(reached @ ParallelLimit { queue, limit }) = self.scheduler.parallel_limit(app.id) else {
            let answer =
                "No limit on parallel apps holds it back by now, but Hadoop looks again only when an app ends.";
            return Cause::new("limit on parallel apps", Explanation::new("parallel-apps", answer.into()));
        };
        let shares_limit = |other: &&App| match queue {
            Some(queue) => self.scheduler.ancestry(other.queue).any(|above| above == queue),
            None => other.user == app.user,
        };
        let apps = self.words.scenario.apps.ids().filter_map(|app| self.scheduler.app(app)).filter(shares_limit);
        let (parked, running): (Vec<_>, Vec<_>) = apps.partition(|other| other.attempt.is_parked);
        let ahead =
            parked.iter().filter(|other| (other.attempt.started, other.id) < (app.attempt.started, app.id)).count();

        let (knob, who) = match queue {
            Some(queue) => (self.knob(queue, &queue::PARALLEL_APPS), format!("queue {}", self.words.queue_name(queue))),
            None if self.settings().admission.parallel_apps_by_user.get(self.user(app.id)).is_some() => {
                (Knob::of_name(&scheduler::NAMED_USER_PARALLEL_APPS, self.user(app.id)), self.user(app.id).into())
            }
            None => (Knob::of(&scheduler::USER_PARALLEL_APPS), "each user".into()),
        };
        let row = |other: &&App| {
            let since = phrase!["since ", time(Moment::end_of(other.submitted))];
            line(Mark::Plain, phrase![self.words.app(other.id), ", by ", self.user(other.id)], since)
        };
        let table =
            Table::new("Apps that count against the limit", running.iter().take(MOST_LISTED).map(row).collect());
        let answer = phrase!["It may not start, because ", self.words.parallel_limit(reached, app.id), "."];
        let figures =
            vec![figure(None, running.len().to_string(), "running"), figure(Some('≥'), limit.to_string(), "allowed")];
        let told = Explanation::new("parallel-apps", answer)
            .with_figures(figures)
            .note(format!(
                "It shows as ACCEPTED until one of them ends, however idle the cluster is. The oldest goes first, and \
                 {}.",
                if ahead == 0 { "it is next".into() } else { format!("it has {} before it", many(ahead, "app")) }
            ))
            .key(knob.is(limit))
            .tables([table]);
        let raise = |to: usize| knob.to(to, format!("Let {who} run {} at a time", many(to, "app")));
        Cause::new("limit on parallel apps", told)
            .lead([ahead + 1, parked.len()].map(|more| raise(running.len() + more)))
    }

    pub(in crate::why) fn forgotten(self, app: &App) -> Cause {
        let answer = phrase![
            "Queue ",
            self.words.queue(app.queue),
            format!(
                " has lost its record of {}, and serves no app of a user that it does not know.",
                self.user(app.id)
            )
        ];
        let told = Explanation::new("forgotten-user", answer).note(
            "An app ended while a limit on parallel apps held it back, and Hadoop took it off a count that it was never \
             on. The record is made anew when one of the user’s containers ends, or at the next round of preemption.",
        );
        let lift = |queue| {
            self.knob(queue, &queue::PARALLEL_APPS)
                .to(i32::MAX, format!("Lift the limit on parallel apps of {}", self.words.queue_name(queue)))
        };
        let limited =
            self.scheduler.ancestry(app.queue).filter(|&it| self.queue_settings(it).admission.parallel_apps < i32::MAX);
        Cause::new("forgotten user", told).lead(limited.map(lift))
    }
}
