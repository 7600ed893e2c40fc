//! Rules that Hadoop never shipped, or no longer does. The default is Hadoop as it is.

mod rule;

pub use rule::{Fact, Operator, Rule, Term};
use serde::{Deserialize, Serialize};

use crate::Millis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub selection: Selection,
    pub victims: Victims,
    /// Evens out the apps of a fair leaf, in place of Hadoop's preemption inside a queue.
    pub app_fair: bool,
    /// Lets an ideal share rise above both guarantee and use, as until 2.8.
    pub always_balances: bool,
    /// Counts as pending even what a user's limit would refuse.
    pub raw_pending: bool,
    /// Each round tells the scheduler again of every killable container. That changes no decision.
    pub repeat_marks: bool,
    pub lazy: LazyKills,
    pub locality: LocalityPolicy,
    pub mends: Mends,
    pub clearing: Clearing,
    /// The percentage of a partition's memory that is not lent while guarantees are unused.
    pub keep_free: f64,
    /// As much again is not lent as the claims on guarantees have grown in one to two such times, unless it is 0.
    pub keep_growth: Millis,
    /// Rounds are at most this far apart, unless it is 0.
    pub rounds_every: Millis,
}

impl Policy {
    pub(crate) fn takes_whole_debt(&self) -> bool {
        self.selection == Selection::RequestAware && self.clearing.takes_whole_debt
    }
}

/// Which selectors a round runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    /// Those that Hadoop's properties turn on.
    #[default]
    Hadoop,
    /// One that clears a node for each waiting request, in place of all those.
    RequestAware,
}

/// The order in which a queue's containers are chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Victims {
    #[default]
    Hadoop,
    Submission,
    Priority,
    Demand,
    Youngest,
    Level,
    ContainerPriorityFirst,
    Rule(Rule),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LazyKills {
    pub gate: KillGate,
    /// Of a node's killable containers the newest dies first, not the one that has been killable longest.
    pub newest_first: bool,
    /// Below a parent that has its guarantee, nothing counts as killable.
    pub tests_parents: bool,
    /// Killable containers add nothing to a parent's headroom.
    pub withholds_credit: bool,
    /// A grant may take a parent past its maximum, and kills bring it back, as in 2.8.
    pub enforces_maxima_afterwards: bool,
}

/// When a leaf may have killable containers killed for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum KillGate {
    #[default]
    UnderGuarantee,
    UnderIdeal,
    Always,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LocalityPolicy {
    pub rules: LocalityRules,
    /// Counts only under [`LocalityRules::Draft`].
    pub draft: LocalityDraft,
    /// No request goes off-switch before it could go rack-local.
    pub keeps_node_delay: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LocalityRules {
    #[default]
    Shipped,
    /// As in 2.7.2, before YARN-4287.
    Before,
    Draft,
}

/// The three changes that the draft of YARN-4287 made to 2.7.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LocalityDraft {
    pub caps_rack_delay: bool,
    pub rack_delay: i32,
    pub caps_node_delay: bool,
    pub keeps_count: bool,
}

impl Default for LocalityDraft {
    fn default() -> Self {
        Self { caps_rack_delay: true, rack_delay: 50, caps_node_delay: true, keeps_count: true }
    }
}

/// How the request-aware selector goes about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clearing {
    /// A node costs the work that its victims have done, not their memory.
    pub weighs_work: bool,
    /// For a leaf below its guarantee, any borrowed container is a candidate from the first.
    pub reaches_far: bool,
    /// There is no dead zone and no budget, and a leaf may have the container that takes it past its share.
    pub takes_whole_debt: bool,
    /// A container that would be older than this when it died is spared; 0 means that none is.
    pub spare_after: Millis,
    /// But not once a leaf has waited this long.
    pub patience: Millis,
    /// No one is warned for the room that finishing containers should give back in this time.
    pub awaits_turnover: Millis,
}

impl Default for Clearing {
    fn default() -> Self {
        Self {
            weighs_work: false,
            reaches_far: false,
            takes_whole_debt: false,
            spare_after: 0,
            patience: 600_000,
            awaits_turnover: 0,
        }
    }
}

/// Each puts right one of Hadoop's quirks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mends {
    /// Marks that a fresh selection would not make are withdrawn.
    pub revoke: bool,
    /// A leaf's reservations do not shut the gate against one of them.
    pub reservation_gate: bool,
    /// A full cluster lets a request reserve a node with killable containers.
    pub reservation_room: bool,
    /// A warning lasts twice the wait of the selector that gave it.
    pub balance_wait: bool,
    /// Killable containers of the asker's own leaf die too.
    pub same_leaf: bool,
    /// An earlier selector's victim counts in full.
    pub overshoot: bool,
    /// A victim makes room only under the limits that it was charged to.
    pub limits: bool,
    /// Opportunistic containers and promotions' stand-ins are never victims.
    pub opportunistic: bool,
    /// A request for a rack and nowhere else counts the opportunities that it misses there.
    pub rack_only: bool,
}
