//! The settings of one queue.

use serde::{Deserialize, Serialize};

use super::{QueueAdmission, Share};
use crate::{PartitionId, Resources, Table};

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
