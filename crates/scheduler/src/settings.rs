//! A ResourceManager's configuration as types. Defaults and validation belong to whoever builds it.

use serde::{Deserialize, Serialize};

pub use crate::admission::settings::*;
use crate::policy::Policy;
pub use crate::share::{Basis, Capacity, Part, QueueMode, Share, Vector};
use crate::{Millis, PartitionId, Release, Resources, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub release: Release,
    pub calculator: Calculator,
    /// The names of the resources beyond memory and vcores. They need the dominant calculator.
    pub custom_resources: Vec<String>,
    pub minimum_allocation: Resources,
    /// As configured. The largest node caps it too.
    pub maximum_allocation: Resources,
    /// Pending and running apps in the whole cluster.
    pub maximum_applications: i32,
    /// Replaces a leaf's proportional share of `maximum_applications`, when positive.
    pub global_queue_maximum_applications: i32,
    /// Higher app priorities are lowered to this.
    pub maximum_app_priority: i32,
    pub labels_enabled: bool,
    /// Lets an app at a limit trade a reservation for a container on another node.
    pub continue_looking: bool,
    pub admission: Admission,
    pub locality: Locality,
    pub per_heartbeat: PerHeartbeat,
    pub multi_node: Option<MultiNode>,
    pub preemption: Preemption,
    pub placement: Placement,
    pub node_manager: NodeManager,
    pub policy: Policy,
    pub queue_mode: QueueMode,
    /// Where `state = STOPPED` is written, with or without a queue. A refresh may remove those at once.
    pub stopped_paths: Vec<String>,
    pub root: QueueSettings,
}

/// How two amounts of resources are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Calculator {
    /// `DefaultResourceCalculator`: only memory counts.
    Memory,
    /// `DominantResourceCalculator`: the largest share of the cluster counts.
    Dominant,
}

/// Delay scheduling. Delays count missed opportunities, not time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locality {
    pub node_delay: i32,
    /// Negative means that the delay is computed from the request.
    pub rack_additional_delay: i32,
    pub rack_full_reset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PerHeartbeat {
    pub multiple_assignments: bool,
    /// -1 means no limit.
    pub maximum_assignments: i32,
    /// As configured; Hadoop reads anything below 1 as 1.
    pub maximum_off_switch_assignments: i32,
}

/// Each heartbeat offers all the nodes of its partition, not only its own (YARN-7494).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MultiNode {
    /// `None` if no sorting policy runs. 0 means that nodes are sorted afresh for each request.
    pub sorting_interval: Option<Millis>,
    /// Whether a request passes over a reserved node, unless that is the last.
    pub skips_reserved: bool,
}

/// Fractions have the width in which Hadoop reads them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preemption {
    pub enabled: bool,
    pub lazy: bool,
    pub observe_only: bool,
    pub interval: Millis,
    pub wait_before_kill: Millis,
    /// The share of the cluster that one round may take.
    pub round_budget: f32,
    /// The share of its guarantee by which a queue may go over unpunished.
    pub dead_zone: f64,
    pub termination_factor: f64,
    /// `conservative-drf`
    pub conservative_dominant: bool,
    /// `select_based_on_reserved_containers`
    pub select_for_reservations: bool,
    /// `additional_res_balance_based_on_reserved_containers`
    pub count_reserved_as_pending: bool,
    pub balance: Balance,
    pub by_queue_priority: ByQueuePriority,
    pub intra_queue: IntraQueue,
}

/// Preemption between queues that all have their guarantee (YARN-8379).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    pub enabled: bool,
    pub wait_before_kill: Millis,
}

/// Preemption for the reservations of queues with a higher priority (YARN-5864).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByQueuePriority {
    pub enabled: bool,
    pub reservation_delay: Millis,
    pub move_reservations: bool,
}

/// Preemption between the apps of one leaf (YARN-2009, YARN-2113).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct IntraQueue {
    pub enabled: bool,
    pub minimum_threshold: f32,
    pub maximum_share: f32,
    pub order: IntraQueueOrder,
    /// `intra-queue-preemption.conservative-drf`
    pub conservative_dominant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IntraQueueOrder {
    UserLimitFirst,
    PriorityFirst,
}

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

impl Settings {
    /// `self` is as Hadoop's properties have it.
    pub fn under(mut self, policy: Policy) -> Self {
        if policy.rounds_every > 0 {
            self.preemption.interval = self.preemption.interval.min(policy.rounds_every);
        }
        // Killable victims would be anyone's once their promise is gone, whatever that did to their queue's guarantee.
        self.preemption.lazy &= !policy.takes_whole_debt();
        Self { policy, ..self }
    }

    /// How often multi-node placement sorts the nodes, if it does so on a timer.
    #[inline]
    pub fn sorting_timer(&self) -> Option<Millis> {
        self.multi_node?.sorting_interval.filter(|&interval| interval > 0)
    }

    /// Whether a node can ever do anything with a container but start it at once.
    pub fn has_node_queues(&self) -> bool {
        let nodes = &self.node_manager;
        self.placement.enabled || nodes.has_queue() || nodes.rules == NodeRules::Patch || nodes.elastic_memory
    }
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

/// One queue, with everything that it inherits already resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueSettings {
    /// The last part of its path.
    pub name: String,
    /// Empty for a leaf.
    pub children: Vec<QueueSettings>,
    /// One for each partition of the cluster.
    pub shares: Table<PartitionId, Share>,
    /// `default-node-label-expression`
    pub default_label: Option<String>,
    pub state: QueueState,
    /// Bookings are not modelled, so such a leaf stands for the one child in which Hadoop runs unbooked apps.
    pub is_reservable: bool,
    pub priority: i32,
    /// Its own or its parent's, and at most the cluster's.
    pub maximum_allocation: Resources,
    /// Whether it writes that as one list of all resources, which overrules the keys for single ones.
    pub lists_allocation: bool,
    pub preemption_disabled: bool,
    /// The queue's own key or its parent's, regardless of `preemption_disabled`.
    pub intra_queue_preemption_disabled: bool,
    /// Counts in a parent only.
    pub child_order: ChildOrder,
    /// This and the rest count in a leaf only.
    pub app_order: AppOrder,
    /// Whether multi-node placement has a sorting policy for its apps. Without one they see only the first node.
    pub sorts_nodes: bool,
    /// -1 means no limit.
    pub user_limit_factor: f32,
    pub minimum_user_limit_percent: f32,
    /// The queue's own `maximum-am-resource-percent`, else the global one. A fraction, despite its name.
    pub maximum_am_share: f32,
    pub maximum_applications: Option<i32>,
    pub admission: QueueAdmission,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QueueState {
    Running,
    Stopped,
}

/// The order in which a parent offers a node to its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChildOrder {
    Utilization,
    PriorityUtilization,
}

/// The order in which a leaf offers a node to its apps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AppOrder {
    Fifo,
    Fair { size_based_weight: bool },
}
