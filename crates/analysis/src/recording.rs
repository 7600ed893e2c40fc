//! A run that is computed ahead and can be looked at anywhere.

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::policy::Victims;
use headroom_scheduler::{
    AppEvent, AppId, Arrival, ContainerEvent, Decision, Lineup, Millis, NodeEvent, NodeId, QueueId, Scheduler, Table,
};
use headroom_sim::{Entry, History, Observer, State};

use crate::journal::{Journal, Record};
use crate::layout::Layout;
use crate::scene::{Outline, Scene};
use crate::steps::{Timetable, after_heartbeat};
use crate::timeline::{Level, Sampler};
use crate::view::{Axis, Details, Direction, Frame, Lane, Moment, Query, Ranking, Stride, Subject, Timeline};
use crate::wording::Wording;
use crate::{Measures, Palette, Summary, Tint};

/// Memory stays bounded however long the run: what is not kept is replayed.
pub struct Recording {
    scenario: Arc<Scenario>,
    layout: Layout,
    timetable: Timetable,
    history: History,
    notes: Notes,
    is_complete: bool,
}

/// What is gathered as the run is computed.
struct Notes {
    palette: Palette,
    journal: Journal,
    sampler: Sampler,
    measures: Measures,
    fates: Table<AppId, Fate>,
    /// Of every queue that there has been so far, since a history can name one that a later refresh adds.
    queue_paths: Table<QueueId, String>,
    /// The leaves with a hue of their own, by hue, once they exist.
    lanes: Vec<Option<QueueId>>,
    other_leaves: usize,
}

/// What becomes of an app, as far as the run is computed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fate {
    pub arrival: Option<(Moment, Arrival)>,
    /// When it gets its first container.
    pub start: Option<Moment>,
    pub end: Option<(Moment, AppEvent)>,
    pub kills: u64,
    pub evictions: u64,
}

impl Recording {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self::with_lineup(scenario, Lineup::ALL)
    }

    /// See [`Scenario::can_run_with`].
    pub fn with_lineup(scenario: Arc<Scenario>, lineup: Lineup) -> Self {
        let mut history = History::with_lineup(Arc::clone(&scenario), lineup);
        let mut notes = Notes {
            palette: Palette::of(&scenario),
            journal: Journal::default(),
            sampler: Sampler::new(),
            measures: Measures::new(&scenario),
            fates: scenario.apps.iter().map(|_| Fate::default()).collect(),
            queue_paths: Table::default(),
            lanes: Vec::new(),
            other_leaves: 0,
        };
        history.inspect(Moment::default().into(), |state| notes.sample(state));
        Self {
            layout: Layout::of(&scenario),
            timetable: Timetable::of(&scenario),
            scenario,
            history,
            notes,
            is_complete: false,
        }
    }

    /// Computes up to `steps` more steps, and tells whether the run is complete.
    pub fn extend(&mut self, steps: u64) -> bool {
        self.is_complete = self.history.extend(steps, &mut self.notes);
        self.notes.sampler.advance(self.history.computed_until());
        self.timetable.rounds.follow(&self.scenario, self.history.ahead().state().scheduler);
        self.is_complete
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub fn computed_until(&self) -> Millis {
        self.history.computed_until()
    }

    /// Each app's name, and how it ends.
    pub(crate) fn endings(&self) -> impl Iterator<Item = (&str, Option<(Moment, AppEvent)>)> {
        self.scenario.apps.iter().zip(self.notes.fates.iter()).map(|(app, fate)| (app.name.as_str(), fate.end))
    }

    pub fn summary(&self) -> Summary {
        self.notes.measures.summary(self.history.computed_until())
    }

    pub fn timeline(&self) -> Timeline {
        let Notes { sampler, lanes, other_leaves, .. } = &self.notes;
        let words = self.notes.wording(&self.scenario, Axis::Memory);
        let lane = |hue: usize, name: String, subject: Option<Subject>| {
            let by_axis = Axis::all(&self.scenario.settings).map(|axis| sampler.samples(hue, axis)).collect();
            Lane { name, subject, tint: Tint::of_hue(hue), by_axis }
        };
        let own = (0..)
            .zip(lanes)
            .filter_map(|(hue, &leaf)| Some(lane(hue, words.queue_name(leaf?), Some(Subject::Queue(leaf?.0)))));
        let has_others = *other_leaves > 0 && lanes.len() < Tint::HUES;
        let computed_until = self.history.computed_until();
        Timeline {
            end: if self.is_complete { computed_until } else { self.scenario.duration },
            computed_until,
            step: sampler.step(),
            lanes: own.chain(has_others.then(|| lane(Tint::HUES - 1, "others".into(), None))).collect(),
            events: words.milestones(computed_until, self.history.ahead().state().scheduler),
            marks: sampler.marks(),
            kills: sampler.kills(),
            evictions: sampler.evictions(),
            pauses: sampler.pauses(),
        }
    }

    pub fn frame(&mut self, query: Query) -> Frame {
        self.frame_with(query, |scene| scene.details())
    }

    /// Its details are empty, so the page can draw it before their code has arrived.
    pub fn bare_frame(&mut self, query: Query) -> Frame {
        self.frame_with(query, |_| Details::default())
    }

    fn frame_with(&mut self, query: Query, details: fn(&Scene<'_>) -> Details) -> Frame {
        let axis = Axis::all(&self.scenario.settings).nth(query.axis.index()).unwrap_or_default();
        let query = Query { moment: self.reachable(query.moment), axis, ..query };
        let (summary, computed_until) = (self.summary(), self.history.computed_until());
        let Notes { palette, journal, queue_paths, fates, .. } = &mut self.notes;
        let excerpt = journal.around(query.moment, &mut self.history);
        let words = Wording { scenario: &self.scenario, palette, queue_paths, axis: query.axis };
        let (layout, timetable, is_complete) = (&self.layout, &self.timetable, self.is_complete);
        let run = Outline { layout, timetable, fates, summary, computed_until, is_complete };
        self.history.inspect(query.moment.into(), |state| Scene::new(state, run, words, excerpt, query).frame(details))
    }

    /// Looks at the engine's own state.
    pub fn inspect<R>(&mut self, moment: Moment, look: impl FnOnce(State<'_>) -> R) -> R {
        self.history.inspect(self.reachable(moment).into(), look)
    }

    /// Which containers an order would take first, whatever order the run itself goes by.
    pub fn rankings(&mut self, moment: Moment, order: &Victims) -> Vec<Ranking> {
        let (moment, words) = (self.reachable(moment), self.notes.wording(&self.scenario, Axis::Memory));
        self.history.inspect(moment.into(), |state| crate::ranking::rankings(state, words, order))
    }

    /// The nearest moment of a kind, among those computed. With a node selected, only its heartbeats count.
    pub fn step(&mut self, from: Query, stride: Stride, direction: Direction) -> Option<Moment> {
        let (moment, journal) = (self.reachable(from.moment), &mut self.notes.journal);
        let found = match stride {
            Stride::Decision => {
                let start = Some(Moment::default()).filter(|&start| direction == Direction::Back && start < moment);
                journal.around(moment, &mut self.history).find(direction, |_| true).or(start)
            }
            Stride::Kill => journal.find_kill(moment, direction, &mut self.history),
            Stride::Heartbeat => {
                let only = match from.selection {
                    Some(Subject::Node(node)) if (node as usize) < self.scenario.nodes.len() => Some(NodeId(node)),
                    _ => None,
                };
                let search = |state: State<'_>| self.timetable.heartbeat(moment, direction, only, state.scheduler);
                let at = self.history.inspect(moment.into(), search)?;
                Some(after_heartbeat(at, journal.around(Moment::end_of(at), &mut self.history)))
            }
            Stride::Round => self.timetable.round(moment, direction),
        };
        found.filter(|found| found.at <= self.history.computed_until())
    }

    pub(crate) fn inquiry(&mut self) -> crate::why::Inquiry<'_> {
        let Notes { palette, journal, queue_paths, fates, .. } = &mut self.notes;
        let words = Wording { scenario: &self.scenario, palette, queue_paths, axis: Axis::Memory };
        crate::why::Inquiry { history: &mut self.history, journal, words, fates }
    }

    pub(crate) fn reachable(&self, moment: Moment) -> Moment {
        moment.min(Moment::end_of(self.history.computed_until()))
    }
}

impl Notes {
    fn wording<'a>(&'a self, scenario: &'a Scenario, axis: Axis) -> Wording<'a> {
        Wording { scenario, palette: &self.palette, queue_paths: &self.queue_paths, axis }
    }

    fn sample(&mut self, State { now, scheduler, .. }: State<'_>) {
        self.meet_queues(scheduler);
        let level = |queue: QueueId| {
            let queue = &scheduler.queues()[queue];
            let guarantee = queue.total(|holding| holding.guarantee);
            Level {
                used: queue.total(|holding| holding.used),
                killable: queue.total(|holding| holding.killable),
                guarantee,
            }
        };
        let (mut levels, mut rest) = ([Level::default(); Tint::HUES], level(QueueId::ROOT));
        for (own, leaf) in levels.iter_mut().zip(&self.lanes) {
            *own = leaf.filter(|&leaf| !scheduler.queues()[leaf].is_removed).map(level).unwrap_or_default();
            rest.used -= own.used;
            rest.killable -= own.killable;
            rest.guarantee -= own.guarantee;
        }
        if self.lanes.len() < Tint::HUES {
            levels[Tint::HUES - 1] = rest;
        }
        self.sampler.set_levels(now, levels);
    }

    fn meet_queues(&mut self, scheduler: &Scheduler) {
        let queues = scheduler.queues();
        if queues.len() > self.queue_paths.len() {
            self.lanes.resize(self.palette.leaves().len(), None);
            for queue in queues.iter().skip(self.queue_paths.len()) {
                let (id, lane) = (
                    self.queue_paths.push(queue.path.to_string()),
                    self.palette.leaves().iter().position(|path| **path == *queue.path),
                );
                lane.into_iter().for_each(|lane| self.lanes[lane] = Some(id));
                self.other_leaves += usize::from(queue.is_leaf() && lane.is_none());
            }
        }
    }
}

impl Observer for Notes {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        self.measures.record(state, entry);
        let Record { moment, decision, .. } = self.journal.push(entry);
        match decision {
            Decision::App(AppEvent::Submit(arrival), app) => self.fates[app].arrival = Some((moment, arrival)),
            Decision::App(end, app) => self.fates[app].end = Some((moment, end)),
            Decision::Container(ContainerEvent::Allocate { .. }, granted) => {
                self.fates[granted.id.app].start.get_or_insert(moment);
            }
            Decision::Container(ContainerEvent::Mark { .. }, _) => self.sampler.count_mark(moment),
            Decision::Container(ContainerEvent::Kill(_), victim) => {
                self.fates[victim.id.app].kills += 1;
                self.sampler.count_kill(moment);
            }
            Decision::Container(ContainerEvent::Node(event), container) => {
                self.fates[container.id.app].evictions += u64::from(matches!(event, NodeEvent::Evict(_)));
                self.sampler.count_on_node(moment, event);
            }
            Decision::Container(..) => {}
        }
    }

    fn settled(&mut self, state: State<'_>) {
        self.measures.settled(state);
        self.sample(state);
    }
}

impl From<Moment> for headroom_sim::Moment {
    fn from(Moment { at, decisions }: Moment) -> Self {
        Self { at, decisions }
    }
}
