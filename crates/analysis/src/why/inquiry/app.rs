//! The question that an app raises, by what has become of it.

use headroom_scheduler::{AppEvent, AppId, NodeEvent, RequestKey};
use headroom_sim::Status;

use super::{Inquiry, untroubled};
use crate::journal::Record;
use crate::phrase;
use crate::view::Moment;
use crate::why::explanation::line;
use crate::why::waiting::open_requests;
use crate::why::{Explanation, Mark, Table};
use crate::wording::time;

const MOST_LOSSES: usize = 4;

impl Inquiry<'_> {
    pub(in crate::why) fn app(&mut self, moment: Moment, id: AppId) -> Explanation {
        let (words, fate) = (self.words, self.fates[id]);
        let told = match fate.end.filter(|&(end, _)| end <= moment) {
            Some((end, event @ (AppEvent::Reject(_) | AppEvent::Fail(_)))) => self.look(end, |case, state| {
                let done = (0..state.scenario.apps[id].tasks.len()).map(|group| state.progress(id, group));
                case.explain_end(id, event, done.map(|it| it.running + it.finished).sum())
            }),
            Some((end, AppEvent::TimeOut(seconds))) if let Some((at, arrival)) = fate.arrival => {
                self.look(at, |case, _| case.explain_timeout(id, arrival.queue, seconds, (fate.start, end)))
            }
            Some((end, event)) => {
                let submit = words.scenario.apps[id].submit;
                let told =
                    untroubled(phrase!["It is not waiting: at ", time(end), " it ", words.app_event(event, id), "."]);
                match fate.start.filter(|start| start.at > submit + words.scenario.heartbeat_interval) {
                    Some(start) => told.note(phrase![
                        "It waited for its first container from ",
                        time(Moment::end_of(submit)),
                        " to ",
                        time(start),
                        ". Ask about a time in between."
                    ]),
                    None => told,
                }
            }
            None => self.look(moment, |case, state| {
                let Some(app) = case.scheduler.app(id).filter(|_| state.status(id) == Status::Live) else {
                    return untroubled(phrase![
                        "It is not submitted until ",
                        time(Moment::end_of(words.scenario.apps[id].submit)),
                        "."
                    ]);
                };
                let mut containers = case.scheduler.containers_of(id).map(|slot| case.scheduler.container(slot));
                match (open_requests(app).next(), containers.find(|it| state.stay(it).is_some_and(|stay| stay.waits())))
                {
                    (Some(key), None) | (Some(key @ RequestKey { promotes: None, .. }), _) => {
                        case.explain_wait(state, app, key, None)
                    }
                    (_, Some(in_line)) => case.explain_line_wait(state, in_line),
                    (None, None) => untroubled("It is not waiting: it has all that it has asked for.".into()),
                }
            }),
        };
        let mapped =
            fate.arrival.filter(|&(at, arrival)| at <= moment && (arrival.mapping.is_some() || arrival.is_founder));
        let told = match mapped.map(|(at, arrival)| self.look(at, |case, _| case.explain_arrival(id, arrival))) {
            Some(placement) if told.is_aside => placement.note(told.answer),
            Some(Explanation { tables, answer, .. }) => {
                told.tables(tables.into_iter().map(|it| Table { is_foremost: false, lead: answer.clone(), ..it }))
            }
            None => told,
        };
        told.tables((fate.kills + fate.evictions > 0).then(|| self.losses(moment, id)))
    }

    fn losses(&mut self, moment: Moment, app: AppId) -> Table {
        let (words, is_own) =
            (self.words, |record: &Record| record.container().is_some_and(|(_, it)| it.id.app == app));
        let is_loss =
            |record: &Record| record.killed().is_some() || matches!(record.on_node(), Some(NodeEvent::Evict(_)));
        let losses = self.records(moment, &|record| record.moment <= moment && is_own(record) && is_loss(record));
        let row = |record: &Record| {
            let cause = if record.killed().is_some() { "preempted at " } else { "evicted by its node at " };
            Some(line(Mark::Plain, words.container(record.container()?.1.id), phrase![cause, time(record.moment)]))
        };
        let kills = losses.iter().filter(|record| record.killed().is_some()).count();
        let aside = format!("{kills} preempted, {} evicted", losses.len() - kills).into();
        Table {
            aside,
            ..Table::new("Containers that it lost", losses.iter().rev().take(MOST_LOSSES).filter_map(row).collect())
        }
    }
}
