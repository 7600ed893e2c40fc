//! The study's scenarios, and running one over many seeds.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use headroom_proof::{amended, workloads};
use headroom_review::{Figures, Scope, Trial};
use headroom_scenario::{Scenario, load_with_seed};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

const CONTENDED: &str = include_str!("../../../web/examples/reviews/headroom.toml");
const READY_MADE: &str = include_str!("../../../docs/preset/workloads.toml");

pub type Seeds = Range<u32>;

/// Its plain run is under Hadoop's eager defaults.
pub struct Workload {
    pub name: String,
    source: Source,
    overrides: Vec<String>,
}

enum Source {
    Scenario(&'static str),
    /// The first hour is run. A seed draws the queues, users and durations, which the trace lacks.
    Swim(String),
}

impl Workload {
    pub fn named(path: &Path, overrides: &[String]) -> Result<Self> {
        let contended = |nodes: u32, jobs: u32| {
            let sizes = format!("workloads.0.tasks.0.count=\"1..{}\"", 3 * nodes);
            (
                Source::Scenario(CONTENDED),
                vec![format!("nodes.0.count={nodes}"), format!("workloads.0.jobs={jobs}"), sizes],
            )
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (source, own) = match name.as_str() {
            "contended-40" => contended(40, 60),
            "contended-120" => contended(120, 60),
            "contended-400" => contended(400, 200),
            "batch" | "interactive" | "ml" | "mixed" => {
                (Source::Scenario(READY_MADE), vec![format!("workloads.0.preset={name}")])
            }
            _ => (
                Source::Swim(std::fs::read_to_string(path).context("it is no workload's name, and no file")?),
                Vec::new(),
            ),
        };
        Ok(Self { name, source, overrides: [&own, overrides].concat() })
    }

    /// What `measure` makes of each seed's scenario under a variant's overrides.
    pub fn map<T: Send>(
        &self,
        variant: &[&str],
        seeds: &Seeds,
        measure: impl Fn(Arc<Scenario>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let overrides: Vec<&str> = self.overrides.iter().map(String::as_str).chain(variant.iter().copied()).collect();
        let run = |seed: u32| {
            let (text, seed) = match &self.source {
                Source::Scenario(text) => (amended(text, &overrides)?, Some(seed)),
                Source::Swim(trace) => (amended(&workloads::swim(seed.into(), trace, 1)?, &overrides)?, None),
            };
            let scenario = load_with_seed(&text, seed).into_result().map_err(|problems| anyhow!("{}", problems[0]))?;
            Ok(measure(scenario.into()))
        };
        seeds.clone().into_par_iter().progress().map(run).collect()
    }

    /// The cluster's measures, as a review has them.
    pub fn run(&self, variant: &[&str], seeds: &Seeds) -> Result<Vec<Figures>> {
        self.map(variant, seeds, |scenario| {
            Trial::new(scenario).finish().of(&Scope::Cluster).expect("a run has a cluster").clone()
        })
    }
}
