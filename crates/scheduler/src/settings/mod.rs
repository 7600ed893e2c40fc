//! A ResourceManager's configuration as types. Defaults and validation belong to whoever builds it.

mod node_queues;
mod preemption;
mod queue;

use serde::{Deserialize, Serialize};

pub use self::node_queues::*;
pub use self::preemption::*;
pub use self::queue::*;
pub use crate::admission::settings::*;
use crate::policy::Policy;
pub use crate::share::{Basis, Capacity, Part, QueueMode, Share, Vector};
use crate::{Millis, Release, Resources};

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
