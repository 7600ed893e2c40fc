//! From Hadoop properties to the scheduler's typed settings, with Hadoop's defaults, inheritance and refusals.

mod admission;
mod allocation;
pub(crate) mod amounts;
mod audit;
mod capacities;
mod config;
mod multi_node;
mod properties;
mod queues;
mod refresh;
mod releases;
mod settings;
mod siblings;

pub(crate) use admission::monitors;
pub(crate) use audit::{Outline, audit, may_be_created, outline, restricts};
pub(crate) use capacities::of_label;
pub(crate) use config::Config;
pub(crate) use properties::{Properties, Property};
pub(crate) use queues::is_queue_name;
pub use refresh::refusal_reason;
pub(crate) use refresh::{refresh, report_refusal};
pub(crate) use releases::{asynchronous_by_default, too_new};
pub(crate) use settings::settings;
