//! Why was it killed for its age?

use headroom_scenario::catalog::queue;
use headroom_scheduler::{AppId, QueueId};

use crate::phrase;
use crate::units::span;
use crate::view::Moment;
use crate::why::case::{Case, figure};
use crate::why::fixes::{Aim, Goal};
use crate::why::waiting::Cause;
use crate::why::{Change, Explanation};
use crate::wording::time;

impl Case<'_> {
    /// The case is the cluster at the app's submission, which settles its lifetime.
    pub(in crate::why) fn explain_timeout(
        self,
        app: AppId,
        leaf: QueueId,
        seconds: u64,
        (start, end): (Option<Moment>, Moment),
    ) -> Explanation {
        let (spec, limits) = (&self.words.scenario.apps[app], &self.queue_settings(leaf).admission);
        let (lifetime, name) = (span(seconds * 1000), self.words.queue_name(leaf));
        let is_own = spec.lifetime == Some(seconds as i64);
        let is_maximum = limits.maximum_lifetime == seconds as i64;
        let source = match (is_own, is_maximum) {
            (true, _) => phrase!["that it asked for"],
            (_, true) => phrase!["that queue ", self.words.queue(leaf), " allows at most"],
            _ => phrase!["that queue ", self.words.queue(leaf), " gives by default"],
        };
        let waited = start.unwrap_or(end).at - spec.submit;
        let answer = phrase!["At ", time(end), format!(" it had outlived the {lifetime} "), source, "."];
        let mut told = Explanation::new("lifetime", answer)
            .with_figures(vec![
                figure(None, span(end.at - spec.submit), "since submission"),
                figure(Some('>'), lifetime, "lifetime"),
            ])
            .note(format!(
                "The time counts from submission, so its wait of {} is part of it. Hadoop checks every {}.",
                span(waited),
                span(self.settings().admission.lifetime_interval)
            ));
        // An inherited value is named where it is set.
        let setter = |value: fn(&headroom_scheduler::settings::QueueAdmission) -> i64| {
            let same = self
                .scheduler
                .ancestry(leaf)
                .take_while(|&it| value(&self.queue_settings(it).admission) == seconds as i64);
            same.last().unwrap_or(leaf)
        };
        if is_maximum {
            told = told.key(self.knob(setter(|it| it.maximum_lifetime), &queue::MAXIMUM_LIFETIME).is(seconds));
        } else if !is_own {
            told = told.key(self.knob(setter(|it| it.default_lifetime), &queue::DEFAULT_LIFETIME).is(seconds));
        }

        let longer = [2, 4, 16].map(|times| seconds * times);
        let allow = |to: u64| {
            let title = format!("Let apps in {name} live for {}", span(to * 1000));
            let [maximum, default] =
                [&queue::MAXIMUM_LIFETIME, &queue::DEFAULT_LIFETIME].map(|it| self.knob(leaf, it).to(to, &title));
            match limits.maximum_lifetime {
                _ if is_maximum => vec![maximum.clone(), Change { title, ..maximum.and(default) }],
                most if most > 0 && most < to as i64 => vec![Change { title, ..maximum.and(default) }],
                _ => vec![default],
            }
        };
        let ask = |to: u64| {
            self.app_change(app, "lifetime", format!("\"{to}s\""), format!("Ask for a lifetime of {}", span(to * 1000)))
        };
        Cause::new("", told)
            .lead(longer.into_iter().filter(|_| !is_own).flat_map(allow))
            .lead(longer.map(ask))
            .pursuing(Goal { app, at: end.at, aim: Aim::InTime })
            .asking("Why was it killed?")
    }
}
