//! The quirks that show in a single decision, or in the books just after it.

use headroom_scenario::Scenario;
use headroom_scheduler::settings::Capacity;
use headroom_scheduler::{Container, ContainerEvent, Millis, NodeEvent, Objection, ReleaseCause, Veto};
use headroom_sim::State;

use super::Kind;
use super::found::Found;
use crate::phrase;
use crate::units::memory;
use crate::view::Subject;

pub(super) struct Quirks {
    /// Grants of the present step that overdraw their nodes, unless kills follow.
    overdrafts: Vec<Container>,
    /// Promotions of the present step whose stand-ins have not been released.
    promotions: Vec<Container>,
    /// The times of the events that are still to come, the next one last.
    events: Vec<Millis>,
}

impl Quirks {
    pub fn new(scenario: &Scenario) -> Self {
        let mut events: Vec<_> = scenario.events.iter().map(|event| event.at).collect();
        headroom_scheduler::sort::by(&mut events, |a, b| b.cmp(a));
        Self { overdrafts: Vec::new(), promotions: Vec::new(), events }
    }

    #[inline]
    pub fn follow(&mut self, state: State<'_>, event: ContainerEvent, container: &Container, found: &mut Found) {
        if let ContainerEvent::Allocate { .. } = event
            && !container.is_opportunistic()
        {
            if state.scheduler.nodes()[container.node].free.memory < 0 {
                self.overdrafts.push(*container);
            }
            if state.scheduler.app(container.id.app).is_some_and(|app| !app.attempt.is_active) {
                found.raise(state, Kind::ServedWhileHeldBack, container.id.into(), &|words| {
                    phrase![
                        words.container(container.id),
                        " is granted although the AM limit holds its app back. ",
                        "Under size-based weight, asking puts an app in line."
                    ]
                });
            }
        } else if state.scenario.settings.has_node_queues() {
            self.follow_on_queued_nodes(state, event, container, found);
        }
    }

    fn follow_on_queued_nodes(&mut self, state: State<'_>, event: ContainerEvent, it: &Container, found: &mut Found) {
        let mut raise = |kind, text: &str| {
            found.raise(state, kind, it.id.into(), &|words| phrase![words.container(it.id), " ", text]);
        };
        let misses_warnings = || {
            let app = state.scheduler.app(it.id.app);
            state.scenario.apps[it.id.app].hands_back && app.is_some_and(|app| app.attempt.loses_warnings)
        };
        match event {
            ContainerEvent::Promote => self.promotions.push(*it),
            ContainerEvent::Release(ReleaseCause::StoodIn) => {
                let promoted = it.request.promotes.map(u32::from);
                self.promotions.retain(|other| Some(other.id.number) != promoted);
            }
            ContainerEvent::Kill(_) if it.is_opportunistic() && it.request.promotes.is_none() => raise(
                Kind::OpportunisticVictim,
                "is killed to pay its queue’s debt. It was never charged to the queue, so that frees nothing.",
            ),
            ContainerEvent::Mark { .. } if it.is_opportunistic() && it.request.promotes.is_some() => raise(
                Kind::DeadBorrower,
                "stood in for a promotion and is gone. It is still listed as a borrower, and is marked in place of \
                 a real victim.",
            ),
            ContainerEvent::Finish | ContainerEvent::Release(_) if it.marked_at.is_some() && misses_warnings() => {
                raise(
                    Kind::LostWarnings,
                    "ends just after it was marked. That fails its AM’s next heartbeat, and the AM hears of none of \
                     the marks in it.",
                );
            }
            ContainerEvent::Node(NodeEvent::Enqueue) => {
                let queue = state.node_queue(it.node).filter(|queue| queue.length() <= 1);
                if let Some(short) = queue.map(|queue| queue.check_room(it.size, it.execution).short)
                    && short.virtual_memory > 0
                    && short.memory == 0
                    && short.vcores <= 0
                {
                    let lack = memory(short.virtual_memory);
                    let text =
                        format!("fits its node exactly, but waits for {lack} of virtual memory lost to rounding.");
                    raise(Kind::VirtualMemory, &text);
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub fn settle(&mut self, state: State<'_>, found: &mut Found) {
        while let Some(granted) = self.overdrafts.pop() {
            check_overdraft(state, &granted, found);
        }
        while let Some(promoted) = self.promotions.pop() {
            found.raise(state, Kind::UnpaidPromotion, promoted.id.into(), &|words| {
                phrase![
                    words.container(promoted.id),
                    " is promoted although its stand-in was preempted, so no queue is charged for it."
                ]
            });
        }
        if self.events.pop_if(|at| *at <= state.now).is_some() {
            check_weights(state, found);
            check_refresh(state, found);
        }
    }
}

fn check_overdraft(state: State<'_>, granted: &Container, found: &mut Found) {
    let excess = -state.scheduler.nodes()[granted.node].vacant().memory;
    let mut neighbours = state.scheduler.containers_on(granted.node);
    let spared = neighbours.find(|other| other.queue == granted.queue && other.killable_at.is_some());
    if let Some(spared) = spared.filter(|_| excess > 0 && !state.scheduler.settings().policy.mends.same_leaf) {
        found.raise(state, Kind::OverfullNode, Subject::Node(granted.node.0), &|words| {
            phrase![
                words.container(granted.id),
                " is given the room of ",
                words.container(spared.id),
                ", which is in the same leaf and so lives on. ",
                words.node(granted.node),
                format!(" is overfull by {}.", memory(excess))
            ]
        });
    }
}

pub(super) fn check_refresh(state: State<'_>, found: &mut Found) {
    let Some(&Some(refusal)) = state.scheduler.refreshes().last() else { return };
    if let Veto::Queue(queue, Objection::Draining) = refusal {
        found.raise_once(state, Kind::HeldUpRefresh, Subject::Queue(queue.0), &|words| {
            phrase![
                "Hadoop refused a refresh, since ",
                words.queue(queue),
                " still had apps. It takes another once they end."
            ]
        });
    }
    if state.scheduler.is_half_refreshed() {
        found.raise_once(state, Kind::HalfRefresh, Subject::Queue(0), &|_| {
            phrase![
                "Hadoop refused a refresh partway through the queues, and could not load the old settings again. \
                 The leaves that it had reached may reject every app."
            ]
        });
    }
}

/// Looks for a queue that has more of its parent than its percentage says.
fn check_weights(state: State<'_>, found: &mut Found) {
    let queues = state.scheduler.queues();
    let is_legacy = state.scheduler.settings().queue_mode.is_legacy;
    for (id, queue) in queues.entries().filter(|(_, queue)| is_legacy && !queue.is_removed) {
        for (partition, holding) in queue.holdings.entries() {
            let (Some(parent), Capacity::Percent(written)) = (queue.parent, queue.settings.shares[partition].capacity)
            else {
                continue;
            };
            let held = 100.0 * holding.capacity / queues[parent].holdings[partition].capacity;
            if held > written + 0.05 {
                found.raise_once(state, Kind::LingeringWeight, Subject::Queue(id.0), &|words| {
                    let shares = format!(" is set to {written}%, but keeps the {held:.1}% that its weight gave it.");
                    phrase![words.queue(id), shares]
                });
            }
        }
    }
}
