//! Why a round takes nothing for a queue that no other queue owes anything.

use headroom_scenario::catalog::{preemption, queue};
use headroom_scheduler::QueueId;
use headroom_scheduler::settings::IntraQueueOrder;

use super::{Lull, Round};
use crate::phrase;
use crate::why::case::{number, write};
use crate::why::keys::Knob;

impl Round<'_> {
    pub(super) fn has_borrowers(&self, taker: QueueId) -> bool {
        self.case
            .leaves()
            .any(|leaf| leaf != taker && self.is_positive(self.claim(leaf).used - self.claim(leaf).guarantee))
    }

    /// The taker has its guarantee or no one has borrowed it, so only balancing or preemption inside it could help.
    pub(super) fn satisfied(&self, taker: QueueId) -> Lull {
        let (case, claim, name) = (self.case, self.claim(taker), self.case.words.queue(taker));
        let (settings, axis) = (case.settings().preemption, case.tightest(claim.used, claim.guarantee));
        let holds = |app: &&headroom_scheduler::App| app.attempt.holdings[self.partition].used.memory > 0;
        let apps: Vec<_> =
            case.scheduler.queues()[taker].active_apps().filter_map(|app| case.scheduler.app(app)).collect();
        let facts = phrase![
            "Preemption between queues only restores guarantees, and ",
            name.clone(),
            format!(" uses {} against a guarantee of {}.", write(axis, claim.used), write(axis, claim.guarantee))
        ];
        let mut lull = Lull::new(phrase!["queue ", name, " has its guarantee already"], facts);
        let has_borrowers = self.has_borrowers(taker);
        if !has_borrowers {
            let note = "Between queues, preemption takes back only what a queue holds above its guarantee, and no \
                        other queue holds any.";
            lull = Lull::new("there is nothing to preempt", note);
        }
        if has_borrowers && !settings.balance.enabled {
            lull.keys.push(Knob::of(&preemption::BALANCE).is(false));
            lull.leads.push(case.balancing());
        }
        if apps.len() < 2 || !apps.iter().any(holds) {
            return lull;
        }
        let is_one_user = apps.iter().all(|app| (app.user, app.priority) == (apps[0].user, apps[0].priority));
        let more = match case.queue_settings(taker) {
            _ if case.settings().policy.app_fair => " The apps of its queue are as even as whole containers allow.",
            _ if is_one_user => {
                " Inside its queue, all apps have the same user and priority, and no Hadoop setting preempts between \
                 such apps."
            }
            _ if !settings.intra_queue.enabled => {
                lull.keys.push(Knob::of(&preemption::INTRA_QUEUE).is(false));
                " Preemption between the apps of one queue is off."
            }
            own if own.preemption_disabled || own.intra_queue_preemption_disabled => {
                let knob = case.knob(
                    taker,
                    if own.preemption_disabled { &queue::DISABLE_PREEMPTION } else { &queue::DISABLE_INTRA_QUEUE },
                );
                lull = lull.turning(
                    knob,
                    true,
                    false,
                    format!("Let the apps of {} preempt each other", case.words.queue_name(taker)),
                );
                " Preemption between the apps of its queue is disabled."
            }
            own if settings.intra_queue.order == IntraQueueOrder::UserLimitFirst => {
                let (knob, least) = (case.knob(taker, &queue::MINIMUM_USER_LIMIT), own.minimum_user_limit_percent);
                if least > 25.0 {
                    lull = lull.turning(
                        knob,
                        number(least),
                        25,
                        format!("Split {} among up to four users", case.words.queue_name(taker)),
                    );
                }
                " Inside a queue, preemption takes only from a user who stays above the user limit."
            }
            _ => " Inside a queue, preemption takes only from a lower priority, or from a user above the user limit.",
        };
        lull.note = lull.note.then(more);
        lull
    }
}
