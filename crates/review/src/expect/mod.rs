//! What must hold in a run. docs/expectations.md describes the language.
//!
//! [`judge`] gives a [`Verdict`] on each [`Claim`] about one run. A [`Suite`] is all that a scenario states under
//! `[[expect]]`, with the variants and seeds that it names.
//!
//! ```
//! use headroom_review::expect::judge;
//!
//! let text = "apps = [{ name = \"etl\", tasks = [{ count = 7, duration = \"5m\" }] }]";
//! let scenario = headroom_scenario::load(text).into_result().unwrap().into();
//! let claims = ["at 2:00, containers of app etl = 8", "makespan < 1m"].map(|claim| claim.parse().unwrap());
//! let verdicts = judge(&scenario, &claims, &|_| ()).unwrap();
//! assert!(verdicts[0].is_met && !verdicts[1].is_met);
//! ```

mod claim;
mod judge;
mod level;
mod reading;
mod suite;
mod target;
mod watch;

pub use claim::{Claim, Comparison, Event, Limit, Quantity, Test, When, Who};
pub use judge::{Verdict, judge, judge_quickly};
pub use level::Level;
pub(crate) use reading::read_amount;
pub use reading::read_time;
pub use suite::{Checked, Expectation, Run, Suite, expectations, variant_named};
