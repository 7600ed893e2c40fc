//! The engine in a browser. A worker calls [`serve`], and the page talks to it over a [`Channel`].
//!
//! A worker keeps one run, and answers [`Request`]s about it with [`Reply`]s. All other work is a [`Job`], and a
//! [`Pool`] runs many at once. The page and its workers run one WebAssembly module, which is fetched and compiled once.
//!
//! The `api` binary is the JavaScript API, for programs other than the page.

mod channel;
mod engine;
mod job;
mod messages;
mod pool;
mod wire;
mod worker;

pub use channel::Channel;
pub use engine::{add_details, add_selectors};
pub use job::{Context, Job, Listed, Order, Runner, runner};
pub use messages::*;
pub use pool::Pool;
pub use worker::serve;
