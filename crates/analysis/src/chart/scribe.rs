//! Writing a [`Chronicle`].

use std::sync::Arc;

use headroom_scenario::Scenario;
use headroom_scheduler::{AppId, Container, ContainerEvent, Decision, Id, Millis, QueueId, Resources, Table};
use headroom_sim::log::event_name;
use headroom_sim::{Entry, Observer, Simulation, State};

use super::{Chronicle, Event, Lane, Life, MOST_DECISIONS, Serial};
use crate::Palette;
use crate::lives::{Lives, Rows};
use crate::view::Phase;

const STEPS_BETWEEN_REPORTS: u32 = 4096;

/// Writes a chronicle as it watches a run.
struct Scribe {
    chronicle: Chronicle,
    lives: Lives<u32>,
    /// By life, its row in each grouping and its latest change of phase.
    open: Vec<([u32; 3], Serial)>,
    rows: [Vec<Rows>; 3],
    resizes: u64,
    first_of_instant: Serial,
}

impl Chronicle {
    /// Runs a scenario up to `until`, and tells `progress` the time now and then.
    pub fn of(scenario: Arc<Scenario>, until: Millis, progress: &dyn Fn(Millis)) -> Self {
        let (mut scribe, mut simulation) = (Scribe::new(Arc::clone(&scenario)), Simulation::new(scenario));
        scribe.note_queues(simulation.state());
        while !scribe.chronicle.is_cut
            && (0..STEPS_BETWEEN_REPORTS).all(|_| simulation.step_relayed(until, &mut scribe))
        {
            progress(simulation.now());
        }
        let Scribe { mut chronicle, .. } = scribe;
        for lane in chronicle.lanes.iter_mut().flatten() {
            lane.peak = lane.used.iter().map(|&(_, used)| used).fold(0.0, f32::max);
        }
        let end = match chronicle.events.last() {
            Some(last) if chronicle.is_cut => last.at,
            _ if simulation.is_over() => simulation.now(),
            _ => until,
        };
        Self { end, ..chronicle }
    }
}

impl Life {
    /// Its lane in each grouping.
    fn lanes(&self) -> [usize; 3] {
        [self.queue.index(), self.id.app.index(), self.node.index()]
    }
}

impl Lane {
    /// Only the last word of a millisecond counts, since a lazy grant overdraws its node until the kills that follow.
    fn set_used(&mut self, first_of_instant: Serial, used: Resources) {
        self.used.pop_if(|last| last.0 == first_of_instant);
        let used = used.memory.max(0) as f32;
        if self.used.last().map_or(0.0, |last| last.1) != used {
            self.used.push((first_of_instant, used));
        }
    }
}

impl Scribe {
    fn new(scenario: Arc<Scenario>) -> Self {
        let counts = [0, scenario.apps.len(), scenario.nodes.len()];
        Self {
            lives: Lives::new(scenario.nodes.len()),
            open: Vec::new(),
            rows: counts.map(|count| vec![Rows::default(); count]),
            resizes: 0,
            first_of_instant: 0,
            chronicle: Chronicle {
                palette: Palette::of(&scenario),
                queue_paths: Table::default(),
                leaves: Vec::new(),
                words: Vec::new(),
                events: Vec::new(),
                lives: Vec::new(),
                lanes: counts.map(|count| (0..count).map(|_| Lane::default()).collect()),
                end: 0,
                is_cut: false,
                matches: None,
                scenario,
            },
        }
    }

    fn note_queues(&mut self, State { now, scheduler, .. }: State<'_>) {
        self.resizes = scheduler.resizes();
        let (queues, chronicle) = (scheduler.queues(), &mut self.chronicle);
        for queue in queues.iter().skip(chronicle.queue_paths.len()) {
            chronicle.queue_paths.push(queue.path.to_string());
        }
        chronicle.lanes[0].resize_with(queues.len(), Lane::default);
        self.rows[0].resize(queues.len(), Rows::default());
        let is_shown = |&id: &QueueId| queues[id].is_leaf() || !chronicle.lanes[0][id.index()].rows.is_empty();
        let removed = queues.ids().filter(|&id| queues[id].is_removed);
        chronicle.leaves = scheduler.subtree(QueueId::ROOT).into_iter().chain(removed).filter(is_shown).collect();
        for (lane, queue) in chronicle.lanes[0].iter_mut().zip(queues.iter()) {
            let guarantee = if queue.is_removed { 0.0 } else { queue.total(|holding| holding.guarantee).memory as f32 };
            if lane.guarantees.last().is_none_or(|last| last.1 != guarantee) {
                lane.guarantees.push((now, guarantee));
            }
        }
    }

    /// Returns the life that the decision is about.
    fn follow(&mut self, serial: Serial, event: ContainerEvent, container: &Container, phase: Phase) -> u32 {
        let Chronicle { lives, lanes, events, .. } = &mut self.chronicle;
        let fresh = lives.len() as u32;
        let turn = self.lives.follow(event, container, || fresh);
        if let Some(ended) = turn.ended.map(|ended| ended as usize) {
            lives[ended].last = serial;
            for (grouping, lane) in lives[ended].lanes().into_iter().enumerate() {
                self.rows[grouping][lane].give_back(self.open[ended].0[grouping]);
            }
        }
        let Container { id, node, queue, is_master, .. } = *container;
        let memory = u32::try_from(container.size.memory).unwrap_or(u32::MAX);
        let life = Life { id, node, queue, memory, first: serial, last: Serial::MAX, is_master };
        let mut rows = [0; 3];
        for (grouping, index) in life.lanes().into_iter().enumerate() {
            let lane = &mut lanes[grouping][index];
            match event {
                ContainerEvent::Mark { .. } => lane.marks.push(serial),
                ContainerEvent::Kill(_) => lane.kills.push(serial),
                _ => {}
            }
            if turn.life == Some(fresh) {
                rows[grouping] = self.rows[grouping][index].take();
                lane.rows.resize_with(lane.rows.len().max(rows[grouping] as usize + 1), Vec::new);
                lane.rows[rows[grouping] as usize].push(fresh);
            }
        }
        let Some(known) = turn.life.filter(|&life| life != fresh) else {
            lives.push(life);
            self.open.push((rows, serial));
            return fresh;
        };
        let latest = &mut self.open[known as usize].1;
        if turn.ended != turn.life && events[*latest as usize].phase != Some(phase) {
            events[std::mem::replace(latest, serial) as usize].next = serial;
        }
        known
    }

    /// Use is read from the scheduler's books.
    fn note_app(&mut self, state: State<'_>, app: AppId) {
        let used = state.scheduler.app(app).map(|app| app.attempt.total(|holding| holding.used));
        self.chronicle.lanes[1][app.index()].set_used(self.first_of_instant, used.unwrap_or_default());
    }

    fn note_place(&mut self, state: State<'_>, container: &Container) {
        let ([queues, _, nodes], node) = (&mut self.chronicle.lanes, &state.scheduler.nodes()[container.node]);
        queues[container.queue.index()]
            .set_used(self.first_of_instant, state.scheduler.queues()[container.queue].total(|it| it.used));
        let used = if node.is_up() { node.spec.size - node.vacant() } else { Resources::NONE };
        nodes[container.node.index()].set_used(self.first_of_instant, used);
    }
}

fn phase_of(state: State<'_>, container: &Container) -> Phase {
    use headroom_sim::Phase::{Paused, Waiting};
    match container {
        Container { is_reservation: true, .. } => Phase::Reserved,
        Container { killable_at: Some(_), .. } => Phase::Killable,
        Container { marked_at: Some(_), .. } => Phase::Marked,
        _ if state.stay(container).is_some_and(|stay| matches!(stay.phase, Waiting | Paused)) => Phase::Waiting,
        _ => Phase::Running,
    }
}

impl Observer for Scribe {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let serial = self.chronicle.events.len() as Serial;
        self.chronicle.is_cut = serial as usize >= MOST_DECISIONS;
        if self.chronicle.is_cut {
            return;
        }
        if self.chronicle.events.last().is_some_and(|last| last.at < entry.at) {
            self.first_of_instant = serial;
        }
        if state.scheduler.resizes() != self.resizes {
            self.note_queues(state);
        }
        let (owner, phase) = match &entry.decision {
            Decision::App(_, app) => {
                self.note_app(state, *app);
                (app.0, None)
            }
            Decision::Container(event, container) => {
                self.note_app(state, container.id.app);
                self.note_place(state, container);
                let phase = phase_of(state, container);
                (self.follow(serial, *event, container, phase), Some(phase))
            }
        };
        let (name, words) = (event_name(&entry.decision), &mut self.chronicle.words);
        let word = words.iter().position(|&word| word == name).unwrap_or_else(|| {
            words.push(name);
            words.len() - 1
        });
        self.chronicle.events.push(Event { at: entry.at, owner, next: 0, word: word as u8, phase });
    }

    fn settled(&mut self, state: State<'_>) {
        if state.scheduler.resizes() != self.resizes {
            self.note_queues(state);
        }
    }
}
