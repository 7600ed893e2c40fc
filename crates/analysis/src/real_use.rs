//! What nodes and containers really use, in a [`Scene`] that measures it.

use headroom_scheduler::{Container, Millis, NodeId, Resources, Usage};
use headroom_sim::Phase;

use crate::phrase;
use crate::scene::Scene;
use crate::units::percent;
use crate::view::{Axis, Meter, Phrase, Thresholds};

/// The share of `size` that is used. `None` for a resource whose use is not measured.
pub(crate) fn share(axis: Axis, usage: Usage, size: Resources) -> Option<f64> {
    match axis {
        Axis::Memory => Some(usage.memory as f64 / size.memory.max(1) as f64),
        // A CPU cannot be overdrawn: those who want it take turns.
        Axis::Vcores => Some((usage.millicores as f64 / (1000 * size.vcores.max(1)) as f64).min(1.0)),
        Axis::Custom(..) => None,
    }
}

/// `62% of memory, 40% of CPU`
pub(crate) fn shares(usage: Usage, size: Resources) -> String {
    let [memory, cpu] = [Axis::Memory, Axis::Vcores].map(|axis| percent(share(axis, usage, size).unwrap_or_default()));
    format!("{memory} of memory, {cpu} of CPU")
}

impl Scene<'_> {
    pub(crate) fn meter(&self, id: NodeId) -> Option<Meter> {
        let share = |usage| share(self.query.axis, usage, self.scheduler.nodes()[id].spec.size);
        let thresholds = self.state.node_queue(id)?.gauge().and_then(|gauge| {
            Some(Thresholds {
                allocation: share(gauge.allocation_threshold)?,
                preemption: share(gauge.preemption_threshold)?,
            })
        });
        Some(Meter { used: share(self.state.usage(id)?)?, thresholds })
    }

    /// The share of these nodes that is really used.
    pub(crate) fn real_share(&self, nodes: &[NodeId]) -> Option<f64> {
        let usage = nodes.iter().try_fold(Usage::default(), |sum, &node| Some(sum + self.state.usage(node)?))?;
        share(self.query.axis, usage, nodes.iter().map(|&node| self.scheduler.nodes()[node].spec.size).sum())
    }

    /// The requests of all that runs on a node.
    pub(crate) fn running_on(&self, node: NodeId) -> Resources {
        self.scheduler.containers_on(node).filter(|it| self.phase(it) == Phase::Running).map(|it| it.size).sum()
    }

    /// For a container that started at `at`, if its node has no unallocated room for it.
    pub(crate) fn start_in_slack(&self, at: Millis, started: &Container) -> Option<Phrase> {
        let interval = self.words.scenario.settings.node_manager.oversubscription?.sample_interval;
        let size = self.scheduler.nodes()[started.node].spec.size;
        let sample = self.state.node_queue(started.node)?.gauge()?.sample;
        let reading = match at / interval == self.now() / interval {
            true => format!("its last sample read {}", shares(sample, size)),
            // The sample that it went by is gone.
            false => "its real use was low".to_owned(),
        };
        let (node, name) = (self.words.node(started.node), self.words.container(started.id));
        let caption = phrase![node, " is fully allocated, but ", reading, ". It starts ", name, "."];
        (!self.running_on(started.node).is_within(size)).then_some(caption)
    }
}
