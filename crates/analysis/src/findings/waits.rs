//! Requests that wait for long, and what is in their way.

use headroom_scenario::Scenario;
use headroom_scheduler::{
    App, AppId, Container, ContainerEvent, Millis, Node, NodeId, QueueId, Request, RequestKey, Resources, Scheduler,
    Table,
};
use headroom_sim::State;

use super::found::Found;
use super::idle_room::explain_idleness;
use super::probe::{Probe, Ration};
use super::{Kind, PATIENCE};
use crate::phrase;
use crate::units::{count, memory};
use crate::view::Subject;

/// A survey looks at this many of the waiting apps, and the next one at others.
const APPS_PER_SURVEY: usize = 8;
/// Every busy cluster has crumbs. They are a finding from this part of a partition's memory on.
const STRANDED_PERCENT: i64 = 10;

pub(super) struct Waits {
    apps: Table<AppId, Wait>,
    /// When a container last came or went.
    nodes: Table<NodeId, Millis>,
    surveys: usize,
    scans: Ration,
    gate: Ration,
    reserving: Ration,
}

#[derive(Clone, Copy, Default)]
struct Wait {
    /// It has asked for something at every survey from this time up to the one with this number.
    since: Millis,
    survey: Option<usize>,
    granted_at: Millis,
}

/// An app that has long been asking, with its first open request.
#[derive(Clone, Copy)]
pub(super) struct Waiter<'a> {
    pub app: &'a App,
    pub request: &'a Request,
    /// It has got nothing in all that time.
    pub is_starved: bool,
}

impl Waits {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            apps: scenario.apps.iter().map(|_| Wait::default()).collect(),
            nodes: scenario.nodes.iter().map(|node| node.joins_at.unwrap_or(0)).collect(),
            surveys: 0,
            scans: Ration::default(),
            gate: Ration::default(),
            reserving: Ration::default(),
        }
    }

    #[inline]
    pub fn follow(&mut self, state: State<'_>, event: ContainerEvent, container: &Container) {
        self.nodes[container.node] = state.now;
        if let ContainerEvent::Allocate { .. } = event {
            self.apps[container.id.app].granted_at = state.now;
        }
    }

    pub fn survey(&mut self, state: State<'_>, found: &mut Found) {
        let waiters = self.waiters(state);
        let first = self.surveys * APPS_PER_SURVEY % waiters.len().max(1);
        let is_quiet = |&(id, node): &(NodeId, &Node)| {
            self.nodes[id] + PATIENCE <= state.now && node.free.memory > 0 && node.reservation.is_none()
        };
        let nodes = state.scheduler.nodes().entries().take_while(|_| !waiters.is_empty());
        let (quiet, mut idle) = (nodes.filter(is_quiet).collect::<Vec<_>>(), Vec::new());
        for &waiter in waiters[first..].iter().chain(&waiters[..first]).take(APPS_PER_SURVEY) {
            check_guarantee(state, waiter.app, found);
            match quiet.iter().find(|&&(id, node)| waiter.fits(state, node.free) && waiter.may_use(state, id)) {
                Some(&(node, _)) if waiter.may_be_news(state, found) => idle.push((waiter, node)),
                Some(_) => {}
                None if waiter.is_starved && waiter.app.attempt.is_active => {
                    check_fragments(state, waiter, found);
                    self.check_reservations(state, waiter, found);
                }
                None => {}
            }
        }
        if !idle.is_empty() && self.scans.allows(state.scheduler, found) {
            let mut probe = Probe::of(state.scheduler);
            idle.into_iter().for_each(|(waiter, node)| explain_idleness(state, waiter, node, &mut probe, found));
        }
    }

    fn waiters<'a>(&mut self, state: State<'a>) -> Vec<Waiter<'a>> {
        self.surveys += 1;
        let leaves = state.scheduler.queues().iter();
        let apps = leaves.flat_map(|leaf| leaf.active_apps().chain(leaf.held_back_apps().first().copied()));
        let waiter = |app: &'a App| {
            let is_open = |request: &&Request| request.pending > 0 && request.key.promotes.is_none();
            let (request, wait) = (app.attempt.requests.iter().find(is_open)?, &mut self.apps[app.id]);
            if wait.survey.replace(self.surveys).is_none_or(|last| last + 1 < self.surveys) {
                wait.since = state.now;
            }
            let is_starved = wait.granted_at + PATIENCE <= state.now;
            (wait.since + PATIENCE <= state.now).then_some(Waiter { app, request, is_starved })
        };
        apps.filter_map(|app| state.scheduler.app(app)).filter_map(waiter).collect()
    }

    /// Tries the two mends for a request that killable containers do not help.
    fn check_reservations(&mut self, state: State<'_>, waiter: Waiter<'_>, found: &mut Found) {
        let (scheduler, Waiter { app, request, .. }) = (state.scheduler, waiter);
        let (settings, partition) = (scheduler.settings(), request.partition);
        if scheduler.queues()[QueueId::ROOT].holdings[partition].killable == Resources::NONE {
            return;
        }
        let mut reservations = request.reservations.iter().map(|&slot| scheduler.container(slot));
        if let Some(reservation) = reservations.find(|it| waiter.fits(state, scheduler.nodes()[it.node].room())) {
            let passes = |scheduler: &Scheduler| scheduler.check_gate(app.queue, partition, true).passes;
            let is_suspect = !found.has(Kind::ReservationShutsGate) && !passes(scheduler);
            if is_suspect
                && self.gate.allows(scheduler, found)
                && passes(&Probe::refreshed(scheduler, |it| it.policy.mends.reservation_gate = true).0)
            {
                found.raise(state, Kind::ReservationShutsGate, reservation.id.into(), &|words| {
                    phrase![
                        "Enough is killable on ",
                        words.node(reservation.node),
                        " for ",
                        words.container(reservation.id),
                        ". But its reservations fill the guarantee of ",
                        words.queue(app.queue),
                        ", which therefore may not kill."
                    ]
                });
            }
        }
        let serves_reservations =
            settings.preemption.select_for_reservations || settings.preemption.by_queue_priority.enabled;
        let is_suspect = serves_reservations
            && request.reservations.is_empty()
            && !settings.policy.mends.reservation_room
            && !found.has(Kind::NoRoomToReserve)
            && scheduler.check_gate(app.queue, partition, false).passes;
        if is_suspect && self.reserving.allows(scheduler, found) {
            check_room_to_reserve(state, waiter, found);
        }
    }
}

impl Waiter<'_> {
    /// Whether idle room beside it could make a finding that has not been raised.
    fn may_be_news(self, state: State<'_>, found: &Found) -> bool {
        !found.has(Kind::IdleRoom)
            || self.request.places.are_named() && !found.has(Kind::RackOnly)
            || !found.has(Kind::MasterDeadlock) && runs_only_masters(state.scheduler, [self.app.queue].into_iter())
    }

    fn fits(self, state: State<'_>, room: Resources) -> bool {
        state.scheduler.settings().calculator.fits(self.request.size, room)
    }

    /// Whether the node is one that it would take in the end, if that were empty.
    fn may_use(self, state: State<'_>, id: NodeId) -> bool {
        let node = &state.scheduler.nodes()[id];
        node.is_up()
            && node.spec.partition == self.request.partition
            && self.fits(state, node.spec.size)
            && state.scheduler.eventual_proximity(self.request, id).is_some()
    }
}

/// Whether these leaves run ApplicationMasters and no task, so that nothing in them will ever end by itself.
pub(super) fn runs_only_masters(scheduler: &Scheduler, leaves: impl Iterator<Item = QueueId>) -> bool {
    let apps = leaves.flat_map(|leaf| scheduler.queues()[leaf].active_apps()).filter_map(|app| scheduler.app(app));
    let mut running = apps.flat_map(|app| &app.attempt.requests).filter(|request| request.running() > 0).peekable();
    running.peek().is_some() && running.all(|request| request.key == RequestKey::MASTER)
}

pub(super) fn check_guarantee(state: State<'_>, app: &App, found: &mut Found) {
    let (settings, partition) = (state.scheduler.settings(), app.master.partition);
    let holding = &state.scheduler.queues()[app.queue].holdings[partition];
    let holds_container = |room| settings.calculator.fits(settings.minimum_allocation, room);
    if holding.capacity > 0.0
        && !holds_container(holding.guarantee)
        && holds_container(state.scheduler.partition_size(partition))
    {
        found.raise_once(state, Kind::ZeroGuarantee, Subject::Queue(app.queue.0), &|words| {
            let (guarantee, least) = (words.full_size(holding.guarantee), words.full_size(settings.minimum_allocation));
            phrase![
                words.queue(app.queue),
                format!(" is guaranteed {guarantee}, which holds no container: the smallest is {least}.")
            ]
        });
    }
}

/// For a request that no node has room for.
fn check_fragments(state: State<'_>, waiter: Waiter<'_>, found: &mut Found) {
    let (scheduler, Waiter { app, request, .. }) = (state.scheduler, waiter);
    let is_deadlock = runs_only_masters(scheduler, scheduler.queues().ids());
    let root = &scheduler.queues()[QueueId::ROOT].holdings[request.partition];
    let unused = (root.guarantee - root.used + root.reserved).memory;
    let is_much = |free: i64| free >= request.size.memory && free * 100 >= root.guarantee.memory * STRANDED_PERCENT;
    if !is_deadlock && (!is_much(unused) || found.has(Kind::StrandedFragments)) {
        return;
    }
    let (mut has_nodes, mut free, mut pieces) = (false, 0, 0);
    for (_, node) in scheduler.nodes().entries().filter(|&(id, _)| waiter.may_use(state, id)) {
        if waiter.fits(state, node.vacant()) {
            return;
        }
        (has_nodes, free) = (true, free + node.free.memory.max(0));
        pieces += u64::from(node.free.memory > 0);
    }
    let subject = Subject::App(app.id.0);
    if is_deadlock && has_nodes {
        found.raise_once(state, Kind::MasterDeadlock, subject, &|words| {
            phrase![
                "Only AMs are running, and they leave no node with the ",
                words.portion(request.size),
                " that ",
                words.app(app.id),
                " waits for. No AM ends before its tasks have run."
            ]
        });
    } else if pieces > 1 && is_much(free) {
        found.raise(state, Kind::StrandedFragments, subject, &|words| {
            phrase![
                words.app(app.id),
                format!(" waits for {}. {} are free, ", words.full_size(request.size), memory(free)),
                format!("but spread over {}, of which none has that much.", count(pieces, "node"))
            ]
        });
    }
}

fn check_room_to_reserve(state: State<'_>, waiter: Waiter<'_>, found: &mut Found) {
    let (scheduler, app) = (state.scheduler, waiter.app.id);
    let mut nodes = scheduler.nodes().entries().filter(|(_, node)| node.killable != Resources::NONE);
    let Some((node, _)) = nodes.find(|&(id, node)| node.reservation.is_none() && waiter.may_use(state, id)) else {
        return;
    };
    let reserves = |mut probe: Probe| {
        probe.heartbeat(state.now, node).containers(|event| event == ContainerEvent::Reserve).any(|it| it.id.app == app)
    };
    if reserves(Probe::refreshed(scheduler, |it| it.policy.mends.reservation_room = true))
        && !reserves(Probe::refreshed(scheduler, |_| ()))
    {
        found.raise(state, Kind::NoRoomToReserve, Subject::App(app.0), &|words| {
            phrase![
                words.app(app),
                " may not reserve ",
                words.node(node),
                ", since the cluster is full. So the selector that clears nodes for reservations has nothing to do."
            ]
        });
    }
}
