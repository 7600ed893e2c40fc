//! The crate as its callers see it, in one binary so that it links once.

mod admission;
mod advice;
mod catalog;
mod debates;
mod edit;
mod edit_amounts;
mod edit_shares;
mod limits;
mod link;
mod load;
mod node_names;
mod opportunistic;
mod policy;
mod problems;
mod refresh;
mod releases;
mod traces;

use headroom_scenario::{Scenario, Severity, load};

const TWO_QUEUES: &str = "[queues.\"root.a\"]\ncapacity = 50\n[queues.\"root.b\"]\ncapacity = 50\n";

#[track_caller]
fn valid(text: &str) -> Scenario {
    load(text).into_result().unwrap_or_else(|problems| panic!("{problems:#?}\n{text}"))
}

/// The errors and warnings, as `LINE KIND: message hint`.
fn problems(text: &str) -> Vec<String> {
    let found = load(text).problems.into_iter().filter(|problem| problem.severity() != Severity::Note);
    found.map(|problem| format!("{} {:?}: {problem}", problem.line(text).unwrap_or(0), problem.kind)).collect()
}
