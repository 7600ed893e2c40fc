//! Which of a node's containers run and which wait, in a [`Scene`] whose nodes have queues.

use headroom_scheduler::{Container, NodeId};
use headroom_sim::Phase;

use crate::scene::Scene;

/// A node's containers, without those that have left it and are not yet reported gone.
#[derive(Default)]
pub(crate) struct Occupants<'a> {
    /// Guaranteed ones first, oldest first. They include those on their way for which there is room.
    pub inside: Vec<&'a Container>,
    /// In the order in which they will start.
    pub line: Vec<&'a Container>,
}

impl<'a> Scene<'a> {
    pub(crate) fn has_lines(&self) -> bool {
        self.words.scenario.settings.has_node_queues()
    }

    /// Where nodes have no queues, every container runs.
    pub(crate) fn phase(&self, container: &Container) -> Phase {
        self.state.stay(container).map_or(Phase::Running, |stay| stay.phase)
    }

    pub(crate) fn occupants(&self, node: NodeId) -> Occupants<'a> {
        let all = || self.scheduler.containers_on(node);
        let running = all().filter(|container| self.phase(container) == Phase::Running);
        let mut room = self.scheduler.nodes()[node].spec.size - running.map(|container| container.size).sum();
        let mut occupants = Occupants::default();
        for container in all() {
            match self.phase(container) {
                Phase::Running => occupants.inside.push(container),
                Phase::Absent if container.size.is_within(room) => {
                    room -= container.size;
                    occupants.inside.push(container);
                }
                Phase::Absent | Phase::Waiting | Phase::Paused => occupants.line.push(container),
                Phase::Done | Phase::TurnedOut => {}
            }
        }
        let place = |container: &&Container| {
            let stay = self.state.stay(container).filter(|stay| stay.waits());
            (container.is_opportunistic(), stay.map_or(u64::MAX, |stay| stay.ticket))
        };
        headroom_scheduler::sort::by_key(&mut occupants.inside, place);
        headroom_scheduler::sort::by_key(&mut occupants.line, place);
        occupants
    }
}
