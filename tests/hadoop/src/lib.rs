//! Compares Headroom with Apache Hadoop, for decisions and for speed. README.md beside this crate is its manual.

pub mod bench;
pub mod compare;
mod dice;
pub mod difference;
pub mod generator;
pub mod node;
pub mod recordings;
pub mod reference;
pub mod verdicts;
pub mod workloads;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use headroom_scenario::Scenario;
use headroom_scenario::edit::Document;

/// The folder of this crate.
pub fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text after overrides such as `policy.revoke=true`.
pub fn amended(text: &str, overrides: &[impl AsRef<str>]) -> Result<String> {
    let mut document = Document::parse(text)?;
    overrides.iter().try_for_each(|change| document.apply_override(change.as_ref()))?;
    Ok(document.to_string())
}

/// Reads a scenario that is whole as written, since Hadoop supplies nothing.
pub fn load(text: &str) -> Result<Arc<Scenario>> {
    let loaded = headroom_scenario::load(text);
    let supplied = &loaded.supplied;
    if supplied.nodes.is_some() || supplied.queues.is_some() || supplied.apps.is_some() {
        return Err(anyhow!("the scenario lacks nodes, queues or apps"));
    }
    let first_error =
        |problems: Vec<headroom_scenario::Problem>| problems.into_iter().find(|problem| problem.is_error());
    loaded
        .into_result()
        .map(Arc::new)
        .map_err(|problems| anyhow!("{}", first_error(problems).expect("there is an error")))
}
