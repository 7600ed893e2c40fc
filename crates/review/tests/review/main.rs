//! The crate as its callers see it, in one binary so that it links once.

mod counterexamples;
mod expectations;
mod measures;
mod reviews;
mod stand_ins;
mod statistics;
mod sweeps;
mod variants;
mod workloads;

use headroom_review::Outcome;
use headroom_scenario::{Scenario, load_with_seed};

/// Three leaves of two sizes that contend for six nodes.
const CONTENDED: &str = r#"
duration = "8m"
preemption = { enabled = true, natural_termination_factor = 1.0 }
scheduler.maximum-am-resource-percent = 0.5
nodes = [{ count = 6, memory = "16GB" }]

[queues]
"root.a" = { capacity = 50, user-limit-factor = 10 }
"root.b" = { capacity = 25, user-limit-factor = 10 }
"root.c" = { capacity = 25, user-limit-factor = 10 }

[[workloads]]
jobs = 8
until = "5m"
user = ["u0", "u1", "u2"]
hands-back = false
tasks = [
    { count = "1..24", memory = ["1GB", "2GB", "4GB", "8GB"], duration = "30s..200s" },
    { count = "0..4", duration = "exponential(20s)", stage = 2 },
]
"#;

#[track_caller]
fn valid(text: &str, seed: u32) -> Scenario {
    load_with_seed(text, Some(seed)).into_result().unwrap_or_else(|problems| panic!("{problems:#?}\n{text}"))
}

#[track_caller]
fn changed(text: &str, overrides: &[&str]) -> String {
    headroom_review::with_overrides(text, &overrides.iter().map(|&it| it.into()).collect::<Vec<_>>()).unwrap()
}

#[track_caller]
fn figure(outcome: &Outcome, metric: &str) -> f64 {
    outcome.get(&metric.parse().unwrap()).unwrap_or_else(|| panic!("no {metric}"))
}
