//! From a thing and a moment to the question that it raises, and to the past that answers it.

mod app;
mod container;

use headroom_scheduler::trace::RoundTrace;
use headroom_scheduler::{AppId, ContainerEvent, Millis, NodeId, QueueId, Table as ById};
use headroom_sim::{Heartbeats, History, Input, Rounds, State};

use super::case::{Case, many};
use super::round::Round;
use super::{Explanation, Table};
use crate::journal::{Journal, Record};
use crate::recording::Fate;
use crate::view::{Moment, Phrase};
use crate::wording::{Wording, time};

pub(crate) struct Inquiry<'a> {
    pub history: &'a mut History,
    pub journal: &'a mut Journal,
    pub words: Wording<'a>,
    pub fates: &'a ById<AppId, Fate>,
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
        let mut rounds = Rounds::of(self.words.scenario);
        rounds.follow(self.words.scenario, self.history.ahead().state().scheduler);
        rounds.previous(moment.at)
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
}
