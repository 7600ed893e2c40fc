//! Withdrawing the marks that are no longer needed, which Hadoop never does.

use super::round::{Purpose, Round};
use crate::node::remove;
use crate::policy::Selection;
use crate::store::Stage;
use crate::{Container, ContainerEvent, Observer, Scheduler};

impl Scheduler {
    /// A mark stays if this round has chosen its container, or would have with no marks, budget or termination factor.
    pub(super) fn revoke_marks(&mut self, round: &Round, observer: &mut impl Observer) {
        let warned = self.monitor.warned.iter().map(|(&id, warning)| (id, self.container(warning.slot)));
        let warned = warned.filter(|(id, container)| container.id == *id).map(|(_, container)| container);
        let killable = self.queues.iter().flat_map(|queue| queue.holdings.iter()).flat_map(|it| it.killables.values());
        let mut stale: Vec<Container> = warned.chain(killable).filter(|it| !round.has_chosen(it)).copied().collect();
        // The request-aware selector names all that it needs in every round.
        if !stale.is_empty() && self.settings.policy.selection == Selection::Hadoop {
            let fresh = self.select(round.now, Purpose::Reviewing);
            self.monitor.reads_clock |= fresh.reads_clock;
            stale.retain(|container| !fresh.has_chosen(container));
        }
        for container in stale {
            self.unmark(container, observer);
        }
    }

    fn unmark(&mut self, seen: Container, observer: &mut impl Observer) {
        let was_marked = self.monitor.warned.remove(&seen.id).is_some() || self.is_killable(&seen);
        self.forget_killable(&seen);
        let stage = self.containers.stage_of(seen.id, seen.slot);
        if !was_marked || !stage.is_live() && stage != Stage::Reserved {
            return;
        }
        let container = self.amend(seen, |it| (it.marked_at, it.marked_by, it.killable_at) = (None, None, None));
        let node = &mut self.nodes[container.node];
        if remove(&mut node.killables, container.slot) {
            node.killable -= container.size;
            self.index_room(container.node);
        }
        remove(&mut self.live_app_mut(container.id.app).attempt.warnings, (container.id, container.slot));
        self.announce(ContainerEvent::Unmark, container, observer);
    }
}
