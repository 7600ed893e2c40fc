//! Why a round takes nothing for a queue that waits.

use headroom_scenario::catalog::{policy, preemption, queue};
use headroom_scheduler::trace::{Candidacy, Cut};
use headroom_scheduler::{QueueId, Selector};

use super::Round;
use crate::phrase;
use crate::view::Phrase;
use crate::why::case::{number, percent, write};
use crate::why::keys::Knob;
use crate::why::{Change, Key};

pub(in crate::why) struct Lull {
    /// Ends a sentence.
    pub clause: Phrase,
    pub note: Phrase,
    pub keys: Vec<Key>,
    pub leads: Vec<Change>,
}

impl Lull {
    pub(super) fn new(clause: impl Into<Phrase>, note: impl Into<Phrase>) -> Self {
        Self { clause: clause.into(), note: note.into(), keys: Vec::new(), leads: Vec::new() }
    }

    pub(super) fn turning(
        mut self,
        knob: Knob,
        from: impl ToString,
        to: impl ToString,
        title: impl Into<String>,
    ) -> Self {
        self.keys.push(knob.is(from));
        self.leads.push(knob.to(to, title));
        self
    }
}

impl Round<'_> {
    pub fn observing() -> Lull {
        Lull::new("preemption only observes", "Each round works out whom it would take, and then does nothing.")
            .turning(Knob::of(&preemption::OBSERVE_ONLY), true, false, "Let preemption act")
    }

    /// Without a `taker`, it is about the waiting leaf that has least of its guarantee.
    pub fn lull(&self, taker: Option<QueueId>) -> Lull {
        let (case, axis) = (self.case, self.axis);
        if let Some(parent) = case.scheduler.derailing_parent().filter(|_| self.trace.has_failed) {
            let (knob, name) = (case.knob(parent, &queue::DISABLE_PREEMPTION), case.words.queue_name(parent));
            let note =
                format!("{name} has created no leaf yet. Hadoop’s monitor takes it for one, and throws an exception.");
            return Lull::new("the round crashes", note).turning(
                knob,
                false,
                true,
                format!("Exempt {name} from preemption"),
            );
        }
        if self.trace.has_failed {
            let mut lull = Lull::new(
                "the round crashes",
                "It has chosen a container that began as opportunistic, on which Hadoop’s monitor throws an exception.",
            );
            lull.leads.push(Knob::of(&policy::MEND_OPPORTUNISTIC).to(true, "Never choose opportunistic containers"));
            return lull;
        }
        let waiting = case.leaves().filter(|&leaf| case.holding(leaf, self.partition).pending.memory > 0);
        let satisfaction =
            |&leaf: &QueueId| 1000 * axis.of(self.claim(leaf).used) / axis.of(self.claim(leaf).guarantee).max(1);
        let Some(taker) = taker.or_else(|| waiting.min_by_key(satisfaction)) else {
            return Lull::new(
                "nothing is waiting",
                "A queue may keep what it has borrowed for as long as no other queue asks for it.",
            );
        };
        let (claim, name) = (self.claim(taker), case.words.queue(taker));
        let has_guarantee = !self.is_positive(claim.guarantee - (claim.used - claim.reserved));
        if !self.is_owed(taker) && has_guarantee || !self.has_borrowers(taker) {
            return self.satisfied(taker);
        }
        if claim.pending.memory <= 0 && !self.is_positive(claim.reserved) {
            let note = phrase![
                "Preemption counts only what a queue could be given, and user or AM limits would refuse all that ",
                name.clone(),
                " asks for."
            ];
            let factor = case.queue_settings(taker).user_limit_factor;
            let lull = Lull::new(phrase!["preemption ignores what the limits of queue ", name, " would refuse"], note);
            return lull.turning(
                case.knob(taker, &queue::USER_LIMIT_FACTOR),
                number(factor),
                -1,
                format!("Lift the limit on one user of {}", case.words.queue_name(taker)),
            );
        }
        let debtors: Vec<&Cut> = self.debtors().into_iter().filter(|cut| cut.queue != taker).collect();
        let is_protected = |&leaf: &QueueId| {
            leaf != taker
                && case.queue_settings(leaf).preemption_disabled
                && self.is_positive(self.claim(leaf).protected)
        };
        let was_sought =
            self.trace.sought.iter().any(|&(app, _)| case.scheduler.app(app).is_some_and(|app| app.queue == taker));
        if let Some(lull) = self.forbearance(taker).filter(|_| was_sought) {
            lull
        } else if was_sought {
            Lull::new(
                "preemption can clear no node for it",
                match case.settings().policy.clearing.takes_whole_debt {
                    true => {
                        "On no node can enough room be made without killing an AM, or taking a queue below its guarantee."
                    }
                    false => {
                        "On no node would the containers that other queues can spare make enough room, within the round’s \
                 budget."
                    }
                },
            )
        } else if let Some(cut) = debtors.iter().find(|cut| self.is_positive(cut.target)) {
            self.fruitless(cut, taker)
        } else if let Some(cut) = debtors.iter().find(|cut| cut.is_in_dead_zone) {
            let (zone, claim) = (case.settings().preemption.dead_zone, self.claim(cut.queue));
            let axis = case.tightest(claim.used, claim.guarantee);
            let note = phrase![
                format!(
                    "Preemption leaves a queue alone until it is {} over its guarantee: the dead zone. ",
                    percent(zone)
                ),
                case.words.queue(cut.queue),
                format!(
                    " uses {}, and that starts above {}.",
                    write(axis, claim.used),
                    write(axis, case.scheduler.tolerated(claim))
                )
            ];
            Lull::new(phrase![case.words.queue(cut.queue), " is too little over its guarantee to be preempted"], note)
                .turning(Knob::of(&preemption::DEAD_ZONE), number(zone), 0, "Remove the dead zone")
        } else if let Some(leaf) = case.leaves().find(is_protected) {
            let note = phrase![
                case.words.queue(leaf),
                format!(
                    " holds {} above its guarantee, and keeps it until its containers finish.",
                    write(axis, self.claim(leaf).protected)
                )
            ];
            Lull::new(phrase!["preemption is disabled for ", case.words.queue(leaf)], note).turning(
                case.knob(leaf, &queue::DISABLE_PREEMPTION),
                true,
                false,
                format!("Let {} be preempted", case.words.queue_name(leaf)),
            )
        } else if self.is_positive(self.claim(QueueId::ROOT).killable) {
            Lull::new(
                "all that is owed is killable already",
                "Preemption counts killable containers as given up, wherever they are, and marks no more.",
            )
        } else if self.is_positive(claim.reserved) {
            let note = phrase![
                "Preemption counts a reservation as room that ",
                name,
                " has already, and compares only totals. By those, no other queue has too much."
            ];
            let lull = Lull::new("preemption does not see the need", note);
            match case.settings().preemption.select_for_reservations {
                true => {
                    let budget = case.settings().preemption.round_budget;
                    let terms = format!(
                        " Preempting for reservations is on, but it acts only if all that the node lacks can be had from \
                         borrowers within one round’s budget, {} of the cluster.",
                        percent(budget)
                    );
                    Lull { note: phrase![lull.note, terms], ..lull }
                }
                false => Lull {
                    keys: vec![Knob::of(&preemption::SELECT_FOR_RESERVATIONS).is(false)],
                    leads: vec![case.aim_at_reservations()],
                    ..lull
                },
            }
        } else {
            let idle = case.scheduler.partition_size(self.partition) - self.claim(QueueId::ROOT).used;
            let note = match self.is_positive(idle) {
                true => phrase![
                    "Preemption compares totals, not nodes. On paper, the idle room covers what ",
                    name,
                    " is owed."
                ],
                false => phrase![
                    "What ",
                    name,
                    " lacks is held by queues that are within their own shares, or lies beyond a maximum."
                ],
            };
            Lull::new("no other queue is over its ideal share", note)
        }
    }

    /// A debtor has a target, and yet nothing of it is chosen for the taker.
    fn fruitless(&self, cut: &Cut, taker: QueueId) -> Lull {
        let (case, name) = (self.case, self.case.words.queue(cut.queue));
        let fates = || self.trace.candidates.iter().filter(|it| it.container.queue == cut.queue);
        let too_large = fates().find_map(|it| {
            if let Candidacy::OverBudget { left } = it.fate { Some((it.container.size, left)) } else { None }
        });
        if self.reckoning.is_some_and(|it| it.selector == Selector::RequestAware)
            || fates().any(|it| it.fate == Candidacy::Chosen)
        {
            let note = phrase![
                "One more container would take ",
                case.words.queue(taker),
                format!(" past its ideal share of {}.", write(self.axis, self.cut(taker).ideal))
            ];
            Lull::new("preemption owes its queue less than one container", note)
        } else if let Some((size, left)) = too_large {
            let (budget, axis) = (case.settings().preemption.round_budget, case.tightest(size, left));
            let note = phrase![
                format!(
                    "One round may take {} of the cluster, which leaves {}. A container of ",
                    percent(budget),
                    write(axis, left)
                ),
                name.clone(),
                format!(" has {}, so none is ever chosen.", write(axis, size))
            ];
            let enough = (axis.of(size) as f64 / axis.of(case.scheduler.cluster_size()).max(1) as f64 * 20.0 + 0.01)
                .ceil()
                / 20.0;
            Lull::new(phrase!["the containers of ", name, " are too large for a round’s budget"], note).turning(
                Knob::of(&preemption::ROUND_BUDGET),
                number(budget),
                number(enough),
                format!("Let one round take {} of the cluster", percent(enough)),
            )
        } else if fates().any(|it| it.fate == Candidacy::Master) {
            let share = case.queue_settings(cut.queue).maximum_am_share;
            let lull = Lull::new(
                phrase![name, " has only AMs to give"],
                "An ApplicationMaster is preempted only while AMs hold more than their share of its queue’s guarantee.",
            );
            Lull { keys: vec![case.knob(cut.queue, &queue::MAXIMUM_AM_SHARE).is(number(share))], ..lull }
        } else {
            let lull = Lull::new(
                phrase!["no container of ", name, " would reduce what it owes"],
                "Its containers are on their way out already, or hold none of the resource that it has too much of.",
            );
            match case.settings().preemption.conservative_dominant {
                true => lull.turning(
                    Knob::of(&preemption::CONSERVATIVE_DOMINANT),
                    true,
                    false,
                    "Preempt even if only one resource is owed",
                ),
                false => lull,
            }
        }
    }
}
