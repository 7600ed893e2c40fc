//! From a thing and a moment to the question that it raises, and to the past that answers it.

use headroom_scheduler::trace::RoundTrace;
use headroom_scheduler::{
    AppEvent, AppId, Container, ContainerEvent, ContainerId, Millis, NodeEvent, NodeId, Proximity, QueueId, RequestKey,
    Table as ById,
};
use headroom_sim::{Entry, Heartbeats, History, Input, Observer, Rounds, State, Status, TaskId};

use super::case::{Case, many};
use super::explanation::line;
use super::node_line::is_setback;
use super::round::Round;
use super::waiting::open_requests;
use super::{Explanation, Mark, Table};
use crate::journal::{Journal, Record};
use crate::phrase;
use crate::recording::Fate;
use crate::view::{Moment, Phrase};
use crate::wording::{Wording, time};

const MOST_LOSSES: usize = 4;

pub(crate) struct Inquiry<'a> {
    pub history: &'a mut History,
    pub journal: &'a mut Journal,
    pub words: Wording<'a>,
    pub fates: &'a ById<AppId, Fate>,
}

/// Keeps the decisions about one container from a replay.
struct Sieve<'a> {
    is_wanted: &'a dyn Fn(&Record) -> bool,
    latest: Moment,
    kept: Vec<Record>,
}

impl Observer for Sieve<'_> {
    fn record(&mut self, _: State<'_>, entry: &Entry) {
        let record = Record::after(self.latest, entry);
        self.latest = record.moment;
        self.kept.extend((self.is_wanted)(&record).then_some(record));
    }
}

fn untroubled(answer: Phrase) -> Explanation {
    Explanation::new("untroubled", answer).asking("Why is this waiting?").aside()
}

impl Inquiry<'_> {
    pub(super) fn look<R>(&mut self, moment: Moment, look: impl FnOnce(Case<'_>, State<'_>) -> R) -> R {
        let words = self.words;
        self.history.inspect(moment.into(), |state| look(Case::of(state, words), state))
    }

    /// The wanted decisions near a moment, past and future.
    pub(super) fn records(&mut self, moment: Moment, is_wanted: &dyn Fn(&Record) -> bool) -> Vec<Record> {
        self.journal.around(moment, self.history).records.iter().filter(|record| is_wanted(record)).copied().collect()
    }

    pub(super) fn last_round(&self, moment: Moment) -> Option<Millis> {
        Rounds::of(self.words.scenario).previous(moment.at)
    }

    /// The case is the cluster as that round found it.
    pub(super) fn with_round<R>(&mut self, at: Millis, look: impl FnOnce(Case<'_>, &RoundTrace) -> R) -> R {
        let mut scheduler = self.history.before_input(at, Input::Round);
        let trace = scheduler.trace_round(at);
        look(Case { now: at, scheduler: &scheduler, words: self.words }, &trace)
    }

    pub(super) fn round(&mut self, at: Millis, focus: Option<QueueId>) -> Explanation {
        self.with_round(at, |case, trace| {
            let focus = focus.filter(|queue| (queue.0 as usize) < case.scheduler.queues().len());
            Round::busiest(case, trace).explain(time(Moment::end_of(at)), focus)
        })
    }

    /// The last round, if preemption is on.
    fn recent_round(&mut self, moment: Moment, focus: Option<QueueId>) -> Option<Explanation> {
        let is_on = self.look(moment, |case, _| case.settings().preemption.enabled);
        self.last_round(moment).filter(|_| is_on).map(|at| self.round(at, focus))
    }

    /// Whose heartbeat decided about `node`: under multi-node placement, any of its partition.
    fn placer(&self, at: Millis, node: NodeId) -> NodeId {
        let (scenario, beats) = (self.words.scenario, Heartbeats::of(self.words.scenario));
        let is_peer = |&other: &NodeId| scenario.nodes[other].partition == scenario.nodes[node].partition;
        let is_other = scenario.settings.multi_node.is_some() && beats.next_of(node, at) != at;
        beats.at(at).find(is_peer).filter(|_| is_other).unwrap_or(node)
    }

    pub(super) fn heartbeat(&mut self, at: Millis, node: NodeId) -> Explanation {
        let node = self.placer(at, node);
        let scheduler = &self.history.before_input(at, Input::Heartbeat(node));
        let told = Case { now: at, scheduler, words: self.words }.explain_heartbeat(node);
        let is_extra = |record: &Record| {
            let granted = record.container().filter(|(event, _)| matches!(event, ContainerEvent::Allocate { .. }));
            record.moment.at == at && granted.is_some_and(|(_, it)| it.node == node && it.is_of_second_round)
        };
        match self.records(Moment::end_of(at), &is_extra).len() {
            0 => told,
            extra => told.note(format!(
                "Then a second round, which heeds no queue’s limits, put {} into room that was allocated but unused.",
                many(extra, "opportunistic container")
            )),
        }
    }

    pub(super) fn overview(&mut self, moment: Moment) -> Explanation {
        let (waiting, configuration) = self.look(moment, |case, _| {
            (
                case.waiting_table(&mut case.scheduler.clone(), "Why work is waiting", |_, _| true),
                case.explain_configuration(QueueId::ROOT),
            )
        });
        let lead = configuration.answer.clone();
        let sizes =
            configuration.tables.iter().map(|table| Table { is_folded: true, lead: lead.clone(), ..table.clone() });
        let sizes: Vec<_> = sizes.collect();
        let mut told = self.recent_round(moment, None).unwrap_or_else(|| untroubled("Preemption is off.".into()));
        told.tables.iter_mut().skip(1).for_each(|table| table.is_folded = true);
        told.tables([waiting]).tables(sizes).aside()
    }

    pub(super) fn queue(&mut self, moment: Moment, queue: QueueId) -> Explanation {
        let waiting = self.look(moment, |case, _| {
            let is_below =
                |app: &headroom_scheduler::App, _| case.scheduler.ancestry(app.queue).any(|above| above == queue);
            case.waiting_table(&mut case.scheduler.clone(), "Why its apps wait", is_below)
        });
        let round = if queue == QueueId::ROOT { None } else { self.recent_round(moment, Some(queue)) };
        let told = round
            .map(Explanation::aside)
            .unwrap_or_else(|| self.look(moment, |case, _| case.explain_configuration(queue)));
        told.tables([waiting])
    }

    pub(super) fn node(&mut self, moment: Moment, node: NodeId) -> Explanation {
        let beats = Heartbeats::of(self.words.scenario);
        let last = beats.next_of(node, moment.at + 1).checked_sub(beats.interval);
        let (is_up, overdraft, line) = self.look(moment, |case, state| {
            (case.scheduler.nodes()[node].is_up(), case.explain_overdraft(node), case.line_table(state, node, None))
        });
        let joined = self.words.scenario.nodes[node].joins_at.unwrap_or(0);
        let beat = match last.filter(|&at| is_up && at >= joined) {
            Some(at) => self.heartbeat(at, node).aside(),
            None if is_up => untroubled("It has not had a heartbeat yet.".into()),
            None => untroubled("It is not up, so it has no heartbeats.".into()),
        };
        match overdraft {
            Some(overdraft) => overdraft.tables(beat.tables),
            None => beat,
        }
        .tables([line])
    }

    pub(super) fn app(&mut self, moment: Moment, id: AppId) -> Explanation {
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

    pub(super) fn task(&mut self, moment: Moment, task: TaskId) -> Explanation {
        let past = self.records(moment, &|record| record.task == Some(task) && record.moment <= moment);
        let is_trouble = |record: &&Record| record.killed().is_some() || record.on_node().is_some_and(is_setback);
        if let Some((_, container)) = past.iter().rfind(is_trouble).or(past.last()).and_then(Record::container) {
            return self.container(moment, container.id);
        }
        let waits = self.look(moment, |case, state| {
            let app = case.scheduler.app(task.app)?;
            let key = open_requests(app).find(|key| key.group == task.group as i32)?;
            Some(case.explain_wait(state, app, key, None))
        });
        waits.unwrap_or_else(|| self.app(moment, task.app))
    }

    /// Attempt 0 stands for the latest that has such a container.
    pub(super) fn container(&mut self, moment: Moment, id: ContainerId) -> Explanation {
        let is_it =
            |it: ContainerId| (it.app, it.number) == (id.app, id.number) && [0, it.attempt].contains(&id.attempt);
        let is_about = |record: &Record| record.container().is_some_and(|(_, it)| is_it(it.id));
        let live = self.look(moment, |case, _| {
            let slots = case.scheduler.containers_of(id.app).chain(case.scheduler.app(id.app)?.attempt.reservations());
            slots.map(|slot| *case.scheduler.container(slot)).find(|it| is_it(it.id))
        });
        let mut life = self.records(moment, &is_about);
        if live.is_none() && life.is_empty() && !self.journal.around(moment, self.history).is_whole {
            let mut sieve = Sieve { is_wanted: &is_about, latest: Moment::default(), kept: Vec::new() };
            self.history.replay(self.words.scenario.apps[id.app].submit, moment.at, &mut sieve);
            life = sieve.kept;
        }
        let last = life.iter().rfind(|record| record.moment <= moment).and_then(Record::container);
        let Some(container) = live.or(last.map(|(_, it)| *it)) else {
            return untroubled("There is no such container at this moment.".into());
        };
        life.retain(|record| record.container().is_some_and(|(_, it)| it.id == container.id));
        let past = &life[..life.partition_point(|record| record.moment <= moment)];
        let is_killed = past.iter().any(|record| record.killed().is_some());
        let setback = past
            .iter()
            .rfind(|record| record.on_node().is_some())
            .filter(|record| record.on_node().is_some_and(is_setback));
        let is_marked = container.marked_at.or(container.killable_at).is_some() && !container.is_reservation;
        let was_spared = live.is_none()
            && past.iter().any(|record| matches!(record.container(), Some((ContainerEvent::Mark { .. }, _))));
        if let Some(setback) = setback.filter(|_| !is_killed) {
            self.setback(*setback)
        } else if is_killed || is_marked && live.is_some() {
            self.victim(moment, container, &life)
        } else if is_marked && was_spared {
            self.victim(moment, container, &life).aside()
        } else if live.is_some() {
            self.unmarked(moment, container)
        } else {
            untroubled(phrase!["It has ended, and was not preempted."])
        }
    }

    fn unmarked(&mut self, moment: Moment, container: Container) -> Explanation {
        let waits = self.look(moment, |case, state| match container.is_reservation {
            true => Some(case.explain_wait(
                state,
                case.scheduler.app(container.id.app)?,
                container.request,
                Some(container.node),
            )),
            false => {
                state.stay(&container).filter(|stay| stay.waits()).map(|_| case.explain_line_wait(state, &container))
            }
        });
        waits.unwrap_or_else(|| {
            let spared = self.spared(moment, container);
            let placer = self.placer(container.since, container.node);
            let is_by_heartbeat =
                Heartbeats::of(self.words.scenario).next_of(placer, container.since) == container.since;
            let mut told = match is_by_heartbeat && !container.is_opportunistic() && !container.is_promoted {
                true => {
                    let told = self.heartbeat(container.since, container.node).asking("How did it get here?");
                    let (scenario, group) = (self.words.scenario, usize::try_from(container.request.group).ok());
                    let nearness = group.and_then(|group| {
                        scenario.proximity(&scenario.apps[container.id.app].tasks[group], container.node)
                    });
                    if nearness > Some(Proximity::NodeLocal) { told } else { told.aside() }
                }
                false => untroubled("It is neither waiting nor marked.".into()),
            };
            told.tables.iter_mut().for_each(|table| table.is_folded = spared.is_some());
            told.tables.splice(0..0, spared);
            told
        })
    }
}
