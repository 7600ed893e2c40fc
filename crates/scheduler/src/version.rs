//! The releases of Hadoop, and each rule in which they differ.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Release {
    V3_3,
    #[default]
    V3_4,
    V3_5,
}

impl Release {
    pub const ALL: [Self; 3] = [Self::V3_3, Self::V3_4, Self::V3_5];

    /// The version whose decisions these are.
    pub fn version(self) -> &'static str {
        match self {
            Self::V3_3 => "3.3.6",
            Self::V3_4 => "3.4.3",
            Self::V3_5 => "3.5.0",
        }
    }

    /// Such as `3.4`.
    pub fn name(self) -> &'static str {
        &self.version()[..3]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|release| release.name() == name)
    }

    /// Whether a container must fit headroom in every resource. Before, only its dominant share had to.
    #[inline]
    pub(crate) fn fits_every_resource(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether a parent hands down a limit that is cut to the child's maximum, not to its own.
    #[inline]
    pub(crate) fn limits_child_by_its_maximum(self) -> bool {
        self == Self::V3_3
    }

    /// Whether a `user-limit-factor` of -1, or a guarantee of nothing, lets a user have the queue's maximum.
    #[inline]
    pub fn has_unlimited_users(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether a leaf's part of `maximum-applications` goes by its best label, and that limit caps the one for all queues.
    pub(crate) fn shares_apps_by_any_label(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether mappings are one list of rules with fallbacks, and give a path. Before, only a short name came of them.
    pub fn has_mapping_rules(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether absolute amounts are sized by the queue itself. Before, its parent did that, a little differently.
    #[inline]
    pub(crate) fn sizes_own_amounts(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether ideal shares still divide a resource of which some guarantee has rounded to nothing.
    pub(crate) fn divides_scarce_resources(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether a refresh activates apps once before the queues get their new sizes, with the whole cluster on offer.
    pub(crate) fn activates_before_resizing(self) -> bool {
        self == Self::V3_3
    }

    /// Whether Hadoop loads the old file again when it refuses a refresh. Before, its operator had to refresh again.
    pub(crate) fn reloads_by_itself(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether a refresh may make a parent of a running leaf that would inherit the state `STOPPED`.
    pub(crate) fn converts_under_stopped_parent(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether there is flexible queue creation, and a queue is created for an app that no mapping places.
    pub(crate) fn creates_flexibly(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether multi-node placement serves constraints, passes over silent nodes, and both retries and searches.
    #[inline]
    pub(crate) fn has_mature_multi_node(self) -> bool {
        self >= Self::V3_4
    }

    /// Whether a legacy parent's leaves are ordinary ones: they have limits on apps, and keep their maximum when idle.
    #[inline]
    pub(crate) fn creates_ordinary_leaves(self) -> bool {
        self == Self::V3_3
    }

    /// Whether preemption takes a legacy parent that has created no leaf yet for a leaf.
    pub(crate) fn mistakes_empty_parent(self) -> bool {
        self == Self::V3_4
    }

    /// Whether a missing queue is created before the app's lifetime is looked up, and the limit on all apps checked.
    pub(crate) fn creates_queue_first(self) -> bool {
        self >= Self::V3_5
    }

    /// Whether a request meets its limits once and first, even when the node is of no use to it.
    #[inline]
    pub(crate) fn checks_limits_before_nodes(self) -> bool {
        self >= Self::V3_5
    }

    /// Whether a grant to a request with constraints lowers what is pending.
    #[inline]
    pub fn counts_constrained_grants(self) -> bool {
        self >= Self::V3_5
    }

    /// Whether a leaf passes over an app that has ended but is still in its order.
    #[inline]
    pub(crate) fn skips_ended_apps(self) -> bool {
        self >= Self::V3_5
    }
}
