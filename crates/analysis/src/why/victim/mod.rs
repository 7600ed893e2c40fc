//! Why this victim, and why not that one?

mod aftermath;
mod motive;
mod reprieves;
mod switches;

use headroom_scenario::catalog::preemption;
use headroom_scheduler::trace::Candidacy;
use headroom_scheduler::{Container, ContainerEvent, KillCause, Millis, Resources, Selector};

use super::case::many;
use super::fixes::{Aim, Goal};
use super::inquiry::Inquiry;
use super::keys::Knob;
use super::round::Round;
use super::waiting::Cause;
use super::{Explanation, Milestone, Table};
use crate::journal::Record;
use crate::phrase;
use crate::units::{clock, span};
use crate::view::{Moment, Phase};
use crate::wording::time;

impl Inquiry<'_> {
    /// `life` is every decision about the container, the future's too. It has been marked by `moment`.
    pub(super) fn victim(&mut self, moment: Moment, victim: Container, life: &[Record]) -> Explanation {
        let is = |record: &Record, wanted: fn(ContainerEvent) -> bool| {
            record.container().is_some_and(|(event, _)| wanted(event))
        };
        let is_mark = |record: &&Record| is(record, |event| matches!(event, ContainerEvent::Mark { .. }));
        let kill = life.iter().find(|record| record.killed().is_some());
        let is_dead = kill.is_some_and(|kill| kill.moment <= moment);
        let until = victim.killable_at.map_or(moment, |at| moment.min(Moment::end_of(at)));
        let mark = life.iter().filter(is_mark).rfind(|record| record.moment <= until);
        let marked_at = mark.map(|it| it.moment.at).or(victim.marked_at).or(victim.killable_at).unwrap_or(moment.at);
        let task = life.iter().find_map(|record| record.task);
        let kills =
            task.map(|task| self.records(moment, &|record| record.task == Some(task) && record.killed().is_some()));
        let kills = kills.unwrap_or_default();
        let aftermath = kill.map(|kill| self.aftermath(kill, is_dead));

        let words = self.words;
        let cause = self.with_round(marked_at, |case, trace| {
            let chosen = Round::new(case, trace, victim.partition, None).candidacy(victim.id);
            let Some(chosen) = chosen.filter(|it| it.fate == Candidacy::Chosen) else {
                return Cause::new(
                    "",
                    Explanation::new("unknown", phrase!["A round marked it at ", clock(marked_at), "."]),
                );
            };
            let round = Round::new(case, trace, chosen.container.partition, Some(chosen.selector));
            let mut ledger = round.ledger_table("The round that marked it", Some(victim.queue));
            ledger.aside = time(Moment::end_of(marked_at));
            let by_shares = matches!(chosen.selector, Selector::Fifo | Selector::Balance | Selector::Reservation);
            let reckoning = if by_shares { round.cuts_table(victim.queue) } else { round.dues_table() };
            let order = round.candidates_table("Why this one and not another?", victim.queue, Some(victim.id));
            // In a loop, the way out matters more than one round.
            let story = [ledger, reckoning, order, round.filling_table()];
            let told = motive::motive(&round, chosen)
                .tables(story.map(|table| Table { is_foremost: kills.len() < 2 && is_dead, ..table }));
            case.reprieves(Cause::new("", told), chosen, task)
        });
        let mut told = cause.pursuing(Goal {
            app: victim.id.app,
            at: marked_at,
            aim: Aim::Spared(task.map(|it| (it.group, it.index))),
        });
        told.quest = told.quest.filter(|_| kill.is_some() && (task.is_some() || victim.is_master));
        told.life = milestones(life, marked_at);

        let (wait, is_lazy) = self.look(moment, |case, _| {
            (
                case.scheduler.wait_before_kill(victim.marked_by.unwrap_or(Selector::Fifo)),
                case.settings().preemption.lazy,
            )
        });
        match (is_dead, victim.killable_at, kill.and_then(Record::container)) {
            (true, _, Some((ContainerEvent::Kill(KillCause::OverMaximum(parent)), _))) => {
                told = told.note(phrase![
                    "It died when a grant elsewhere took ",
                    words.queue(parent),
                    " past its maximum."
                ]);
            }
            (true, ..) => {}
            (false, killable_at, _) => {
                let rule = match killable_at {
                    Some(_) => {
                        "It is killable: it runs on until a waiting request can use its room on this very node.".into()
                    }
                    None if is_lazy => format!(
                        "A mark is only a warning. If a round still chooses it after {}, at {} or later, it becomes \
                         killable, and even then dies only when its room is needed.",
                        span(wait),
                        clock(marked_at + wait)
                    ),
                    None => format!(
                        "A mark is only a warning. It is killed if a round still chooses it after {}, at {} or later.",
                        span(wait),
                        clock(marked_at + wait)
                    ),
                };
                let fate = match (
                    kill,
                    life.last().filter(|last| {
                        is(last, |event| matches!(event, ContainerEvent::Finish | ContainerEvent::Release(_)))
                    }),
                ) {
                    (Some(kill), _) => phrase![" In this run it is killed at ", time(kill.moment), "."],
                    (None, Some(end)) => {
                        phrase![" In this run it is spared: it ends at ", time(end.moment), " without a kill."]
                    }
                    (None, None) => phrase![" In this run it is spared."],
                };
                told = told.note(phrase![rule, fate]);
                told.keys.extend(
                    killable_at
                        .is_none()
                        .then(|| Knob::of(&preemption::WAIT_BEFORE_KILL).is(wait))
                        .filter(|_| victim.marked_by != Some(Selector::Balance)),
                );
            }
        }
        told.tables.splice(0..0, aftermath.into_iter().chain(self.loop_table(&kills, victim)));
        if kills.len() > 1 {
            told.reason = "kill-loop".into();
            told = told.note(format!(
                "This task is killed {} times in all. Each time it starts afresh, in a new container that is soon \
                 chosen again.",
                kills.len()
            ));
        }
        told.asking(if is_dead { "Why was this killed?" } else { "Why is this marked?" })
    }

    /// For a running container that is not marked. `None` unless the last round chose someone.
    pub(super) fn spared(&mut self, moment: Moment, container: Container) -> Option<Table> {
        let at = self.last_round(moment).filter(|&at| at >= container.since)?;
        self.with_round(at, |case, trace| {
            trace.candidates.iter().find(|it| it.fate == Candidacy::Chosen)?;
            let (round, leaf) = (Round::new(case, trace, container.partition, None), container.queue);
            let (cut, name) = (round.cut(leaf), case.words.queue(leaf));
            let is_drained =
                trace.candidates.iter().any(|it| it.container.queue == leaf && it.fate == Candidacy::Chosen);
            let lead = match round.candidacy(container.id) {
                Some(candidate) => phrase!["The round came to it, and it was ", round.fate(candidate), "."],
                None if case.queue_settings(leaf).preemption_disabled => {
                    phrase!["Preemption is disabled for ", name, "."]
                }
                None if is_drained && container.is_master => {
                    phrase!["AMs go last, and the round had enough from ", name, " without them."]
                }
                None if is_drained => {
                    let ahead = round.unreached(leaf).iter().take_while(|it| it.id != container.id).count();
                    let place = if ahead == 0 {
                        "It is next in line.".into()
                    } else {
                        format!("{} would go before it.", many(ahead, "more container"))
                    };
                    phrase!["The round had enough from ", name, " before it came to this one. ", place]
                }
                None if case.fits(cut.over, Resources::NONE) => {
                    phrase![name, " is within its ideal share, so it owes nothing."]
                }
                None if cut.is_in_dead_zone => phrase![name, " is too little over its guarantee to be preempted."],
                None => phrase!["The round needed nothing from ", name, "."],
            };
            let table = round.candidates_table("", leaf, Some(container.id));
            let lead = if table.rows.is_empty() { lead } else { phrase![lead, " ", table.lead] };
            Some(Table { lead, aside: time(Moment::end_of(at)), ..Table::new("Why was it not preempted?", table.rows) })
        })
    }
}

fn milestones(life: &[Record], marked_at: Millis) -> Vec<Milestone> {
    let mut milestones: Vec<Milestone> = Vec::new();
    for record in life {
        let (label, phase) = match record.container().map(|(event, _)| event) {
            Some(ContainerEvent::Allocate { .. }) => ("started", Some(Phase::Running)),
            Some(ContainerEvent::Mark { .. }) if record.moment.at == marked_at => ("marked", Some(Phase::Marked)),
            Some(ContainerEvent::Unmark) if record.moment.at > marked_at => ("unmarked", Some(Phase::Running)),
            Some(ContainerEvent::Killable) if record.moment.at >= marked_at => ("killable", Some(Phase::Killable)),
            Some(ContainerEvent::Kill(_)) => ("killed", None),
            Some(ContainerEvent::Finish) => ("finished", None),
            Some(ContainerEvent::Release(_)) => ("released", None),
            _ => continue,
        };
        // An eager victim is killable for no time at all.
        milestones.pop_if(|last| last.label == "killable" && label == "killed" && last.moment.at == record.moment.at);
        if milestones.iter().all(|earlier| earlier.label != label) {
            milestones.push(Milestone { label: label.into(), moment: record.moment, phase });
        }
    }
    milestones
}
