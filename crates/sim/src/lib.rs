//! The world around the scheduler: a clock, nodes and ApplicationMasters.
//!
//! A [`Simulation`] runs a scenario forwards and tells an [`Observer`] of each decision. A [`History`] can also go back
//! to any [`Moment`]. The order of things is that of `docs/scenario-format.md`, under "The order of a run".
//!
//! ```
//! use headroom_sim::{Entry, Simulation};
//!
//! let text = "version = 1\n[[apps]]\nname = \"etl\"\n[[apps.tasks]]\ncount = 3\nduration = \"10s\"";
//! let scenario = headroom_scenario::load(text).into_result().unwrap();
//! let mut log: Vec<Entry> = Vec::new();
//! Simulation::new(scenario.into()).run(&mut log);
//! // The app is submitted and finishes; three tasks and their ApplicationMaster start and end.
//! assert_eq!(log.len(), 10);
//! ```

mod audit;
mod history;
pub mod log;
mod master;
mod master_ring;
mod meters;
mod node_managers;
mod nodes;
mod observer;
mod pace;
mod simulation;
mod timetable;
mod workload;

pub use audit::Auditor;
pub use history::{History, Moment};
pub use master::{Progress, Status};
pub use node_managers::{Phase, Stay};
pub use observer::{Entry, Input, Observer, State, TaskId};
pub use pace::runnable;
pub use simulation::Simulation;
pub use timetable::{Heartbeats, Rounds};
