//! The numbers of a node's real use.

use headroom_scheduler::{Container, NodeId, Resources};
use headroom_sim::Phase;

use super::{row, section};
use crate::real_use::shares;
use crate::scene::Scene;
use crate::units::clock;
use crate::view::{Row, Section};

impl Scene<'_> {
    /// Has no rows unless use is measured.
    pub(super) fn use_section(&self, id: NodeId) -> Section {
        let node = &self.scheduler.nodes()[id];
        let (size, mut rows) = (node.spec.size, Vec::new());
        if let Some(usage) = self.state.usage(id).filter(|_| node.is_up()) {
            rows.push(row("Allocated", self.words.full_size(self.running_on(id))));
            rows.push(row("In use", shares(usage, size)));
        }
        if let Some(settings) = self.words.scenario.settings.node_manager.oversubscription.filter(|_| node.is_up())
            && let Some(gauge) = self.state.node_queue(id).and_then(|queue| queue.gauge())
        {
            let slack = Resources::new(gauge.slack().memory, gauge.slack().vcores).non_negative();
            let next = (self.now() + 1).next_multiple_of(settings.sample_interval);
            rows.extend([
                row("Last sample", shares(gauge.sample, size)),
                row("Starts more below", shares(gauge.allocation_threshold, size)),
                row("Evicts above", shares(gauge.preemption_threshold, size)),
                row("Slack", self.words.full_size(slack)),
                row("Next sample", clock(next)),
            ]);
        }
        section("Real use", rows)
    }

    pub(super) fn use_row(&self, container: &Container) -> Option<Row> {
        let stay = self.state.usage(container.node).and(self.state.stay(container))?;
        let (usage, size) = (stay.usage, container.size);
        (stay.phase == Phase::Running).then(|| row("In use", shares(usage, size)))
    }
}
