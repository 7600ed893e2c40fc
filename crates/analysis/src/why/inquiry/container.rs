//! The question that a task or a container raises, by what has become of it.

use headroom_scheduler::{Container, ContainerEvent, ContainerId, Proximity};
use headroom_sim::{Entry, Heartbeats, Observer, State, TaskId};

use super::{Inquiry, untroubled};
use crate::journal::Record;
use crate::phrase;
use crate::view::Moment;
use crate::why::Explanation;
use crate::why::node_line::is_setback;
use crate::why::waiting::open_requests;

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

impl Inquiry<'_> {
    pub(in crate::why) fn task(&mut self, moment: Moment, task: TaskId) -> Explanation {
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
    pub(in crate::why) fn container(&mut self, moment: Moment, id: ContainerId) -> Explanation {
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
