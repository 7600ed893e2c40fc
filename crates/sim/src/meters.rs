//! What each node's containers really use, and which nodes must act on that.

use headroom_scenario::Scenario;
use headroom_scheduler::{Id, Millis, NodeId, Table, Usage};

#[derive(Clone, Debug, Default)]
pub(crate) struct Meters {
    /// Empty if use is not measured.
    meters: Table<NodeId, Meter>,
    /// `None` unless nodes oversubscribe.
    pub sample_interval: Option<Millis>,
    /// The nodes whose next sample may have an effect.
    awaiting_sample: Vec<NodeId>,
    /// The nodes whose use has risen above their memory during the present step.
    pub short_of_memory: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug)]
struct Meter {
    usage: Usage,
    /// Above this, elastic memory control kills.
    memory_limit: i64,
    awaits_sample: bool,
}

impl Meters {
    pub fn new(scenario: &Scenario) -> Self {
        let settings = &scenario.settings.node_manager;
        let nodes = scenario.nodes.iter().take(if scenario.measures_use() { usize::MAX } else { 0 });
        let limits = nodes.map(|node| if settings.elastic_memory { node.size.memory } else { i64::MAX });
        Self {
            meters: limits
                .map(|memory_limit| Meter { usage: Usage::default(), memory_limit, awaits_sample: false })
                .collect(),
            sample_interval: settings.oversubscription.map(|settings| settings.sample_interval),
            ..Self::default()
        }
    }

    #[inline]
    pub fn are_on(&self) -> bool {
        !self.meters.is_empty()
    }

    pub fn usage(&self, node: NodeId) -> Option<Usage> {
        self.meters.get(node.index()).map(|meter| meter.usage)
    }

    pub fn add(&mut self, node: NodeId, change: Usage) {
        let meter = &mut self.meters[node];
        meter.usage = meter.usage + change;
        if meter.usage.memory > meter.memory_limit {
            self.short_of_memory.push(node);
        }
        self.want_sample(node);
    }

    #[inline]
    pub fn want_sample(&mut self, node: NodeId) {
        if self.sample_interval.is_some() && !std::mem::replace(&mut self.meters[node].awaits_sample, true) {
            self.awaiting_sample.push(node);
        }
    }

    #[inline]
    pub fn await_sample(&self) -> bool {
        !self.awaiting_sample.is_empty()
    }

    /// The nodes to sample, in order.
    pub fn take_awaiting(&mut self) -> Vec<NodeId> {
        let mut nodes = std::mem::take(&mut self.awaiting_sample);
        nodes.iter().for_each(|&node| self.meters[node].awaits_sample = false);
        headroom_scheduler::sort::by(&mut nodes, Ord::cmp);
        nodes
    }
}
