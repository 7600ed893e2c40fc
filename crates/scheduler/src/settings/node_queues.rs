//! The settings of opportunistic containers: where they are placed, and what a node does with them.

use serde::{Deserialize, Serialize};

use crate::Millis;

/// How the ResourceManager places opportunistic containers, and limits the lines that they form.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Without it, a request for opportunistic containers is served with guaranteed ones.
    pub enabled: bool,
    /// How many of the least loaded nodes take containers that are not placed by host or rack. Negative means all.
    pub nodes_used: i32,
    /// No limit unless positive.
    pub per_master_heartbeat: i32,
    pub ranking_interval: Millis,
    pub load: LoadMeasure,
    /// The limit is so many standard deviations above the mean length, within the two bounds.
    pub limit_deviations: f32,
    pub lowest_limit: i32,
    pub highest_limit: i32,
}

/// What makes one node less loaded than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoadMeasure {
    Length,
    /// A container that fits in a node's free room then takes no place in its line.
    LengthThenResources,
    /// No NodeManager estimates it, so every node seems idle, and none is told to shed.
    WaitTime,
}

/// How every NodeManager queues the containers that are sent to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeManager {
    pub policy: QueuePolicy,
    /// Whether an opportunistic container that must give way is told to pause, not killed.
    pub pauses: bool,
    pub checks_virtual_memory: bool,
    pub virtual_memory_ratio: f32,
    /// Whether a node kills containers when its memory is really used up.
    pub elastic_memory: bool,
    pub rules: NodeRules,
    pub oversubscription: Option<Oversubscription>,
}

/// What a node does with a container that arrives, at each stage of YARN-6706.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeRules {
    Before,
    Patch,
    Shipped,
}

/// Running more than a node has, while its containers use less than they asked for (YARN-1011).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Oversubscription {
    pub sample_interval: Millis,
    /// Below these a node starts more.
    pub allocation: Thresholds,
    /// Above these, which are higher, it takes opportunistic containers back.
    pub preemption: Thresholds,
    /// For how many samples in a row CPU may be above its threshold unpunished.
    pub cpu_count: u32,
    /// The second round keeps a node's opportunistic containers within so many times its size.
    pub ratio: f64,
    /// Whether a sample serves a waiting guaranteed container before any opportunistic one.
    pub guaranteed_first: bool,
}

/// Shares of a node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub memory: f64,
    pub cpu: f64,
}

/// Which opportunistic containers a node lets wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QueuePolicy {
    /// Up to so many.
    ByLength(u32),
    /// Those that would fit beside all that runs and waits.
    ByResources,
}

impl NodeManager {
    /// The places in line that a node tells the ResourceManager it has.
    pub fn places(&self) -> u32 {
        match self.policy {
            QueuePolicy::ByLength(places) => places,
            QueuePolicy::ByResources => 0,
        }
    }

    /// Without a queue, a shipped node starts every guaranteed container at once and refuses every opportunistic one.
    pub fn has_queue(&self) -> bool {
        self.policy != QueuePolicy::ByLength(0)
    }
}
