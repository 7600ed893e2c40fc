//! What came of a kill: who got the room, the work lost, and whether it happens again.

use headroom_scheduler::{Container, ContainerEvent, KillCause, Millis};

use crate::journal::Record;
use crate::phrase;
use crate::units::{clock, grouped, span};
use crate::view::Phrase;
use crate::waste::Waste;
use crate::why::case::many;
use crate::why::explanation::line;
use crate::why::inquiry::Inquiry;
use crate::why::{Line, Mark, Table};
use crate::wording::time;

/// A task's earlier kills are listed up to this many.
const MOST_KILLS: usize = 6;

impl Inquiry<'_> {
    /// The container that next gets room on the victim's node, and whether the kill was wasted.
    fn successor(&mut self, kill: &Record) -> (Option<Record>, bool) {
        let Some((ContainerEvent::Kill(cause), victim)) = kill.container() else { return (None, false) };
        let mut waste = Waste::new(self.words.scenario);
        self.history.inspect(kill.moment.into(), |state| waste.note_kill(state, victim, cause, ()));
        let end = self.history.computed_until();
        let excerpt = self.journal.around(kill.moment, self.history);
        let is_grant = |record: &&Record| {
            record
                .container()
                .is_some_and(|(event, it)| matches!(event, ContainerEvent::Allocate { .. }) && it.node == victim.node)
        };
        if let KillCause::MakeRoom(_) = cause {
            return (excerpt.past().iter().rfind(is_grant).copied(), false);
        }
        let (mut first, mut served) = (None, None);
        for record in excerpt.future().iter().filter(is_grant) {
            let Some((_, granted)) = record.container() else { continue };
            first.get_or_insert(*record);
            if !waste.note_grant(record.moment.at, granted).is_empty() {
                return (first, true);
            } else if waste.overdue(Millis::MAX).next().is_none() {
                served = Some(*record);
                break;
            }
        }
        (served.or(first), waste.overdue(end).next().is_some())
    }

    pub(super) fn aftermath(&mut self, kill: &Record, is_past: bool) -> Table {
        let (words, (next, is_wasted)) = (self.words, self.successor(kill));
        let Some(victim) = kill.killed() else { return Table::default() };
        let heir = match next.as_ref().and_then(|next| Some((next.moment, next.container()?.1))) {
            Some((moment, heir)) => {
                let when = if moment.at == kill.moment.at { Phrase::default() } else { phrase![", at ", time(moment)] };
                phrase![
                    words.container(heir.id),
                    format!(", {} in ", words.portion(heir.size)),
                    words.queue(heir.queue),
                    when
                ]
            }
            None => "no one".into(),
        };
        let (ran, group) = (
            kill.moment.at - victim.since,
            kill.task.map(|task| &words.scenario.apps[task.app].tasks[task.group as usize]),
        );
        let cost = format!("{} GB·s", grouped(ran * victim.size.memory as u64 / 1_024_000));
        let lost = match group.and_then(|group| group.duration) {
            _ if words.keeps_work(victim) => "none: its pool keeps the work".into(),
            _ if victim.is_master => "the whole attempt, with all its running tasks".into(),
            Some(duration) => format!("{} of a {} task, {cost}", clock(ran / 1000 * 1000), clock(duration)),
            None => format!("{}, {cost}", clock(ran / 1000 * 1000)),
        };
        let helped = match kill.container() {
            _ if is_wasted => line(
                Mark::Plain,
                "Did it help?",
                "No. Within two heartbeats, no app that it was meant for got room on that node.",
            ),
            Some((ContainerEvent::Kill(KillCause::MakeRoom(_)), _)) => {
                line(Mark::Plain, "Did it help?", "Yes. That container started at once in its room.")
            }
            _ if next.is_none() => line(Mark::Plain, "Did it help?", "The run ends too soon to tell."),
            _ => line(Mark::Plain, "Did it help?", "Yes. The room went to an app that it was meant for."),
        };
        let rows = vec![line(Mark::Plain, "Room went to", heir), line(Mark::Plain, "Work lost", lost), helped];
        Table { is_foremost: true, ..Table::new(if is_past { "What came of it" } else { "What comes of it" }, rows) }
    }

    pub(super) fn loop_table(&mut self, kills: &[Record], focus: Container) -> Option<Table> {
        let (words, lost) =
            (self.words, |kill: &Record| kill.killed().map_or(0, |it| (kill.moment.at - it.since) / 1000 * 1000));
        let row = |kill: &Record| {
            let heir = self
                .successor(kill)
                .0
                .and_then(|next| Some(phrase!["room went to ", words.app(next.container()?.1.id.app)]));
            let mark = if kill.killed().is_some_and(|it| it.id == focus.id) { Mark::Stressed } else { Mark::Plain };
            Line {
                mark,
                depth: 0,
                cells: vec![
                    time(kill.moment),
                    heir.unwrap_or("room stayed empty".into()),
                    phrase![span(lost(kill)), " lost"],
                ],
            }
        };
        let rows = kills.iter().take(if kills.len() > 1 { MOST_KILLS } else { 0 }).map(row).collect();
        let aside =
            format!("{}, {} of work lost", many(kills.len(), "kill"), span(kills.iter().map(lost).sum())).into();
        (kills.len() > 1).then(|| Table {
            aside,
            is_foremost: true,
            ..Table::new("The same task, again and again", rows)
        })
    }
}
