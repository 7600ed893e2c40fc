//! One moment of a run, with all that is needed to describe it.
//!
//! Its methods are spread over `cluster`, `queues`, `narration` and `details`. They read the engine's books, and
//! work out no rule for themselves.

use headroom_scheduler::settings::Calculator;
use headroom_scheduler::{
    AppId, Container, ContainerEvent, ContainerId, Millis, NodeEvent, NodeId, PartitionId, QueueId, ReleaseCause,
    Resources, Scheduler, Selector, Table,
};
use headroom_sim::{State, TaskId};

use crate::Summary;
use crate::journal::{Excerpt, Record};
use crate::layout::Layout;
use crate::recording::Fate;
use crate::steps::Timetable;
use crate::view::{Amount, Axis, Details, Frame, Moment, Query, Subject};
use crate::wording::Wording;

/// What is known of the run as a whole.
#[derive(Clone, Copy)]
pub(crate) struct Outline<'a> {
    pub layout: &'a Layout,
    pub timetable: &'a Timetable,
    pub fates: &'a Table<AppId, Fate>,
    pub summary: Summary,
    pub computed_until: Millis,
    pub is_complete: bool,
}

pub(crate) struct Scene<'a> {
    pub state: State<'a>,
    pub scheduler: &'a Scheduler,
    pub run: Outline<'a>,
    pub words: Wording<'a>,
    pub excerpt: Excerpt<'a>,
    /// Its selection exists in this run.
    pub query: Query,
    /// The selected container or reservation, or the selected task's container, while it is on a node.
    pub selected: Option<&'a Container>,
    pub just_killed: Table<NodeId, Vec<&'a Container>>,
    /// Refusals and evictions.
    pub just_turned_out: Table<NodeId, Vec<(NodeEvent, &'a Container)>>,
    pub just_handed_back: Vec<&'a Container>,
    pub just_spared: Vec<ContainerId>,
}

impl<'a> Scene<'a> {
    pub fn new(state: State<'a>, run: Outline<'a>, words: Wording<'a>, excerpt: Excerpt<'a>, query: Query) -> Self {
        let query = Query { selection: query.selection.filter(|&subject| exists(subject, words)), ..query };
        let selected = query.selection.and_then(|subject| find(subject, state));
        let just_killed = state.scenario.nodes.iter().map(|_| Vec::new()).collect();
        let just_turned_out = state.scenario.nodes.iter().map(|_| Vec::new()).collect();
        let mut scene = Self {
            state,
            scheduler: state.scheduler,
            run,
            words,
            excerpt,
            query,
            selected,
            just_killed,
            just_turned_out,
            just_handed_back: Vec::new(),
            just_spared: Vec::new(),
        };
        let in_picture = match query.linger {
            // A round's caption counts all its kills, so the picture must have them all.
            0 if query.moment == Moment::end_of(query.moment.at) => excerpt.made_at(query.moment.at),
            0 => scene.fresh_beat(),
            _ => &excerpt.past()[excerpt.past().partition_point(|record| !scene.is_fresh(record))..],
        };
        in_picture.iter().filter_map(Record::killed).for_each(|victim| scene.just_killed[victim.node].push(victim));
        for (event, container) in in_picture.iter().filter_map(Record::container) {
            if let ContainerEvent::Node(event @ (NodeEvent::Refuse(_) | NodeEvent::Evict(_))) = event
                && scene.just_killed[container.node].iter().all(|killed| killed.id != container.id)
            {
                scene.just_turned_out[container.node].push((event, container));
            } else if event == ContainerEvent::Release(ReleaseCause::HandedBack) {
                scene.just_handed_back.push(container);
            }
        }
        // A round's withdrawals show together, although each is a decision.
        let recent = if query.linger == 0 { excerpt.made_at(query.moment.at) } else { in_picture };
        let spared = recent.iter().filter_map(Record::container).filter(|(event, _)| *event == ContainerEvent::Unmark);
        scene.just_spared.extend(spared.map(|(_, container)| container.id));
        scene
    }

    pub fn frame(mut self, details: fn(&Scene<'_>) -> Details) -> Frame {
        let Query { moment, selection, axis, .. } = self.query;
        let telling_axis = self.telling_axis();
        self.measure_in(telling_axis);
        let ((caption, beating), details) = (self.narrate(), details(&self));
        self.measure_in(axis);
        let (cluster, partitions) = (self.cluster(beating), self.partitions());
        let (axes, is_axis_ignored) = (Axis::all(self.scheduler.settings()).collect(), !self.counts(axis));
        Frame { moment, selection, axis, axes, is_axis_ignored, caption, cluster, partitions, details }
    }

    /// Whether the scheduler goes by this resource at all.
    pub fn counts(&self, axis: Axis) -> bool {
        axis == Axis::Memory || self.scheduler.settings().calculator == Calculator::Dominant
    }

    /// Sentences speak of the resource that is drawn, unless that would leave out the one that matters.
    fn telling_axis(&self) -> Axis {
        let reservation = self.selected.filter(|selected| selected.is_reservation);
        let is_short =
            |axis: Axis| reservation.is_some_and(|it| axis.of(it.size) > axis.of(self.scheduler.nodes()[it.node].free));
        let axes = [self.query.axis].into_iter().chain(Axis::all(self.scheduler.settings()));
        let mut counted = axes.filter(|&axis| self.counts(axis));
        counted.clone().find(|&axis| is_short(axis)).or(counted.next()).unwrap_or_default()
    }

    fn measure_in(&mut self, axis: Axis) {
        (self.query.axis, self.words.axis) = (axis, axis);
    }

    pub fn now(&self) -> Millis {
        self.query.moment.at
    }

    pub fn amount(&self, resources: Resources) -> Amount {
        self.query.axis.of(resources)
    }

    /// The current decision, unless it is too old to be in the picture.
    pub fn fresh_beat(&self) -> &'a [Record] {
        Some(self.excerpt.current())
            .filter(|beat| beat.last().is_some_and(|last| self.is_fresh(last)))
            .unwrap_or_default()
    }

    fn is_fresh(&self, record: &Record) -> bool {
        self.now() - record.moment.at <= self.query.linger
    }

    pub fn selected_id(&self) -> Option<ContainerId> {
        match self.query.selection? {
            Subject::Container { app, attempt, number } => Some(ContainerId { app: AppId(app), attempt, number }),
            _ => None,
        }
    }

    /// The node that the selection is, is on, or was last on.
    pub fn selected_node(&self) -> Option<NodeId> {
        if let Subject::Node(node) | Subject::Rack(node) = self.query.selection? {
            return Some(NodeId(node));
        }
        let last_seen = || {
            let id = self.selected_id()?;
            self.excerpt.past().iter().rev().filter_map(Record::container).map(|(_, it)| it).find(|it| it.id == id)
        };
        self.selected.or_else(last_seen).map(|container| container.node)
    }

    /// The size of the selected container, or of the selected app's first waiting request.
    pub fn selected_size(&self) -> Option<Resources> {
        self.selected.map(|container| container.size).or_else(|| {
            let app = self.scheduler.app(AppId(self.query.selection?.app()?))?;
            app.attempt.requests.iter().find(|request| request.pending > 0).map(|request| request.size)
        })
    }

    /// When a container was marked, and from when it can become killable.
    pub fn countdown(&self, container: &Container) -> Option<(Millis, Millis)> {
        let marked_at = container.marked_at?;
        let deadline = self.mark_of(container).map(|(_, killable_from)| killable_from);
        // In a very busy run the mark may be further back than the decisions at hand.
        Some((marked_at, deadline.unwrap_or_else(|| marked_at + self.scheduler.wait_before_kill(Selector::Fifo))))
    }

    /// Which selector marked a container, and from when it can become killable.
    pub fn mark_of(&self, container: &Container) -> Option<(Selector, Millis)> {
        self.excerpt.made_at(container.marked_at?).iter().find_map(|record| match record.container()? {
            (ContainerEvent::Mark { selector, killable_from }, marked) if marked.id == container.id => {
                Some((selector, killable_from))
            }
            _ => None,
        })
    }

    pub fn ideal_share(&self, queue: QueueId, partition: PartitionId) -> Option<Resources> {
        Some(self.scheduler.ledger()?.debts[partition].get(queue.0 as usize)?.ideal)
    }
}

/// A link or an edit can leave a selection that points at nothing.
fn exists(subject: Subject, words: Wording<'_>) -> bool {
    let app = |app: u32| words.scenario.apps.get(app as usize);
    match subject {
        Subject::App(index) | Subject::Container { app: index, .. } => app(index).is_some(),
        Subject::Task { app: owner, group, index } => {
            app(owner).and_then(|app| app.tasks.get(group as usize)).is_some_and(|tasks| index < tasks.count)
        }
        Subject::Node(node) | Subject::Rack(node) => (node as usize) < words.scenario.nodes.len(),
        Subject::Queue(queue) => (queue as usize) < words.queue_paths.len(),
    }
}

fn find(subject: Subject, state: State<'_>) -> Option<&Container> {
    let scheduler = state.scheduler;
    let app = scheduler.app(AppId(subject.app()?))?;
    let mut running = scheduler.containers_of(app.id).map(|slot| scheduler.container(slot));
    match subject {
        Subject::Container { .. } => {
            let reserved = app.attempt.reservations().map(|slot| scheduler.container(slot));
            reserved.chain(running).find(|container| subject == container.id.into())
        }
        Subject::Task { group, index, .. } => {
            running.find(|container| state.task_of(container) == Some(TaskId { app: app.id, group, index }))
        }
        _ => None,
    }
}
