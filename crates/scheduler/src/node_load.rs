//! What the ResourceManager knows of the nodes' lines, and the ranking and the limit that it draws from that
//! (`NodeQueueLoadMonitor`, `QueueLimitCalculator`).

use crate::settings::LoadMeasure;
use crate::{Millis, NodeId, NodeSpec, Resources, Scheduler, Table};

/// A node's last report, plus what has been placed on it since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeLoad {
    /// The containers that wait, guaranteed ones too.
    pub length: u32,
    /// All that runs or waits.
    pub allocated: Resources,
}

/// May an opportunistic container be sent to this node?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vacancy {
    /// The node is down, or has not been heard from.
    Unknown,
    Blacklisted,
    /// It fits in the node's free room. This and the next are tested only if resources count towards load.
    Room {
        free: Resources,
    },
    NodeTooSmall,
    /// When load is wait time, any node takes any number.
    Unlimited,
    Line {
        length: u32,
        places: u32,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LoadMonitor {
    /// Empty unless opportunistic containers are allowed.
    loads: Table<NodeId, Option<NodeLoad>>,
    is_stale: bool,
    /// As of the last ranking, the least loaded first.
    pub least_loaded: Vec<NodeId>,
    mean_length: i64,
    deviation: i64,
    /// How many containers have been placed, and how many attempts want more.
    pub placed: u64,
    pub asking_attempts: u32,
}

/// Smaller is less loaded: the line, then three figures of free room negated, then the age of the report.
type Rank = (u32, f32, i64, i64, Millis);

impl Vacancy {
    pub fn passes(self) -> bool {
        match self {
            Self::Room { .. } | Self::Unlimited => true,
            Self::Line { length, places } => length < places,
            Self::Unknown | Self::Blacklisted | Self::NodeTooSmall => false,
        }
    }
}

impl Scheduler {
    pub(crate) fn start_load_monitor(&mut self) {
        if self.settings.placement.enabled {
            self.loads.loads = self.nodes.iter().map(|node| node.is_up().then(NodeLoad::default)).collect();
        }
    }

    /// A node's report at its heartbeat replaces all that was assumed of it. `None` forgets the node.
    pub fn handle_node_load(&mut self, node: NodeId, mut load: Option<NodeLoad>) {
        if let Some(load) = load.as_mut().filter(|_| !self.weighs_resources()) {
            load.allocated = Resources::NONE;
        }
        if !self.loads.loads.is_empty() && std::mem::replace(&mut self.loads.loads[node], load) != load {
            self.loads.is_stale = true;
            self.changes += 1;
        }
    }

    fn weighs_resources(&self) -> bool {
        self.settings.placement.load == LoadMeasure::LengthThenResources
    }

    pub fn node_load(&self, node: NodeId) -> Option<NodeLoad> {
        *self.loads.loads.get(node.0 as usize)?
    }

    /// Neither the node's label nor a blacklisted rack plays any part.
    pub fn check_vacancy(&self, node: NodeId, asked: Resources, is_blacklisted: bool) -> Vacancy {
        let (Some(load), size) = (self.node_load(node), self.nodes[node].spec.size) else { return Vacancy::Unknown };
        let free = (size - load.allocated).floored();
        if is_blacklisted {
            Vacancy::Blacklisted
        } else if self.settings.placement.load == LoadMeasure::WaitTime {
            Vacancy::Unlimited
        } else if self.weighs_resources() && asked.is_within(free) {
            Vacancy::Room { free }
        } else if self.weighs_resources() && !asked.is_within(size) {
            Vacancy::NodeTooSmall
        } else {
            Vacancy::Line { length: load.length, places: self.settings.node_manager.places() }
        }
    }

    /// Until the node next reports, a container counts as waiting there even if it has started at once.
    pub(crate) fn fill_vacancy(&mut self, node: NodeId, asked: Resources, vacancy: Vacancy) {
        if let Some(load) = &mut self.loads.loads[node] {
            match vacancy {
                Vacancy::Room { .. } => load.allocated += asked,
                Vacancy::Line { .. } => load.length += 1,
                _ => {}
            }
        }
        self.loads.is_stale = true;
        self.loads.placed += 1;
    }

    /// Whether some load has changed since the last ranking.
    #[inline]
    pub fn awaits_ranking(&self) -> bool {
        self.loads.is_stale
    }

    /// Whether some app waits for opportunistic containers to be placed.
    pub fn has_unplaced_containers(&self) -> bool {
        self.loads.asking_attempts > 0
    }

    /// Ranks the nodes whose lines are not full. Of two that are as loaded, the one heard from last comes first.
    pub fn handle_ranking(&mut self, age_of_report: &dyn Fn(NodeId) -> Millis) {
        let (settings, places) = (self.settings.placement, self.settings.node_manager.places());
        let known = || self.loads.loads.entries().filter_map(|(node, load)| Some((node, (*load)?)));
        let whole = known().map(|(node, _)| self.nodes[node].spec.size).sum();
        let full_at = if places == 0 && !self.weighs_resources() { u32::MAX } else { places.max(1) };
        let open = || known().filter(|(_, load)| load.length < full_at);

        let (mut ranked, wanted) = (Vec::<(Rank, NodeId)>::new(), settings.nodes_used.try_into().unwrap_or(usize::MAX));
        for (node, load) in open() {
            let rank = self.rank_by_load(&self.nodes[node].spec, load, whole, age_of_report(node));
            if ranked.len() < wanted || ranked.last().is_some_and(|(last, _)| rank < *last) {
                ranked.insert(ranked.partition_point(|(other, _)| *other <= rank), (rank, node));
                ranked.truncate(wanted);
            }
        }
        let count = open().count() as i64;
        if count > 0 {
            let mean = open().map(|(_, load)| i64::from(load.length)).sum::<i64>() / count;
            let squares: i64 = open().map(|(_, load)| (i64::from(load.length) - mean).pow(2)).sum();
            let deviation = f64::from(squares as f32 / count as f32).sqrt();
            (self.loads.mean_length, self.loads.deviation) = (mean, (deviation + 0.5) as i64);
        }
        let least_loaded: Vec<_> = ranked.into_iter().map(|(_, node)| node).collect();
        self.changes += u64::from(self.has_unplaced_containers() && least_loaded != self.loads.least_loaded);
        (self.loads.least_loaded, self.loads.is_stale) = (least_loaded, false);
    }

    fn rank_by_load(&self, node: &NodeSpec, load: NodeLoad, whole: Resources, age: Millis) -> Rank {
        match self.settings.placement.load {
            LoadMeasure::WaitTime => return (0, 0.0, 0, 0, age),
            LoadMeasure::Length => return (load.length, 0.0, 0, 0, age),
            LoadMeasure::LengthThenResources => {}
        }
        let (free, kinds) = ((node.size - load.allocated).floored(), 2 + self.settings.custom_resources.len());
        let amounts = || free.amounts().into_iter().zip(whole.amounts()).take(kinds);
        let scarcest_share = match amounts().all(|(_, whole)| whole > 0) {
            true => amounts().map(|(free, whole)| free as f32 / whole as f32).fold(1.0, f32::min),
            false => 0.0,
        };
        (load.length, -scarcest_share, -free.vcores, -free.memory, age)
    }

    /// The limit that each heartbeat brings back to its node, which sheds what waits beyond it.
    ///
    /// Nodes whose lines are full are left out of the mean, so they are shed the harder.
    pub fn line_limit(&self) -> Option<u32> {
        let (settings, loads) = (&self.settings.placement, &self.loads);
        let usual = loads.mean_length as f32 + settings.limit_deviations * loads.deviation as f32;
        let limit = (usual as i32).max(settings.lowest_limit).min(settings.highest_limit);
        limit.try_into().ok().filter(|_| settings.enabled && settings.load != LoadMeasure::WaitTime)
    }
}
