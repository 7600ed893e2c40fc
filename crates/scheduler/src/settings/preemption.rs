//! The settings of the preemption monitor and its selectors.

use serde::{Deserialize, Serialize};

use crate::Millis;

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
