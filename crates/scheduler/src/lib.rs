//! The rules of Hadoop YARN's Capacity Scheduler: inputs in, decisions out.
//!
//! A [`Scheduler`] takes typed [`settings`], hears of submissions, heartbeats and preemption rounds through its
//! `handle_*` methods, and tells an [`Observer`] of each [`Decision`]. It knows no clock, file or format.
//!
//! It decides what a [`Release`] of Hadoop decides, so it rounds where Hadoop rounds and keeps Hadoop's quirks.
//!
//! Here `headroom-scenario` supplies the settings, the nodes and an app, and the example is the clock.
//!
//! ```
//! use headroom_scheduler::{AppId, ContainerEvent, Decision, NodeId};
//!
//! let scenario = headroom_scenario::load("apps = [{ name = \"etl\" }]").into_result().unwrap();
//! let (mut scheduler, mut decisions) = (scenario.scheduler(), Vec::new());
//! scheduler.handle_submission(0, scenario.submission(AppId(0)), &mut decisions);
//! scheduler.handle_node_heartbeat(1000, NodeId(0), &mut decisions);
//! let Some(Decision::Container(ContainerEvent::Allocate { .. }, granted)) = decisions.last() else { panic!() };
//! assert!(granted.is_master && granted.node == NodeId(0));
//! ```

mod admission;
mod allocation;
mod app;
mod attributes;
mod calculator;
mod container;
mod decision;
mod ids;
mod node;
mod node_load;
pub mod node_queue;
mod node_set;
mod observer;
pub mod policy;
mod preemption;
mod queue;
mod release;
mod resources;
mod scheduler;
pub mod settings;
mod share;
pub mod sort;
mod store;
mod tie_order;
mod usage;
mod version;

pub use admission::{BadTarget, ParallelLimit, RuleOutcome};
pub use allocation::{
    Ceilings, GateCheck, Loan, LocalityCheck, LocalityDelays, Promise, Prospect, QueueCeiling, Rehearsal, UseReport,
    checks,
};
pub use app::{App, AppHolding, Ask, Attempt, Master, Places, Request, Submission, Unplaced};
pub use attributes::{Attributes, Constraint};
pub use container::{Container, Execution, RequestKey};
pub use decision::*;
pub use ids::*;
pub use node::{Node, NodeSpec, Partition};
pub use node_load::{NodeLoad, Vacancy};
pub use node_set::NodeSet;
pub use observer::{Observer, Subject};
pub use preemption::{Beneficiaries, Claim, Debt, Ledger, Lineup, trace};
pub use queue::{Activation, Holding, MasterLimit, Objection, Queue, UserLimit, Veto};
pub use resources::{CUSTOM_KINDS, KINDS, Resources};
pub use scheduler::Scheduler;
pub use store::{Shelf, Stock};
pub use usage::Usage;
pub use version::Release;

/// Milliseconds: an instant counted from the start of a run, or a span.
pub type Millis = u64;
