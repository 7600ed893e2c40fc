//! The engine in a browser. A worker calls [`serve`], and the page talks to it over a [`Channel`].
//!
//! A worker keeps one run, and answers [`Request`]s about it with [`Reply`]s. All other work is a [`Job`], and a
//! [`Pool`] runs many at once. The page and its workers run one WebAssembly module, which is fetched and compiled once.
//! For long runs there is a second, built for speed: see [`fetch_fast_engine`].
//!
//! The `api` binary is the JavaScript API, for programs other than the page.
//!
//! A job knows nothing of workers, so it runs anywhere. On the page, an [`Order`] takes it to one.
//!
//! ```
//! use headroom_analysis::Recording;
//! use headroom_wasm::{Context, Job};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct CountAllocations;
//!
//! impl Job for CountAllocations {
//!     type Output = Option<u64>;
//!
//!     fn run(self, context: Context<'_>) -> Self::Output {
//!         Some(context.recording?.summary().allocations)
//!     }
//! }
//!
//! let text = "apps = [{ name = \"etl\", am = false, tasks = [{ count = 3 }] }]";
//! let mut recording = Recording::new(headroom_scenario::load(text).into_result().unwrap().into());
//! while !recording.extend(1000) {}
//! assert_eq!(CountAllocations.run(Context { recording: Some(&mut recording), progress: &|_| () }), Some(3));
//! ```

mod channel;
mod engine;
mod job;
mod launch;
mod messages;
mod parcel;
mod pool;
mod wire;
mod worker;

pub use channel::Channel;
pub use engine::{add_details, add_selectors};
pub use job::{Context, Job, Listed, Order, Runner, runner};
pub use launch::fetch_fast_engine;
pub use messages::*;
pub use parcel::Parcel;
pub use pool::Pool;
pub use worker::serve;
