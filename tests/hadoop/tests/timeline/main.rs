//! Findings, forks, the large timeline and exports, on written and on random scenarios.

mod chart;
mod exports;
mod findings;
mod forks;

use headroom_proof::{generator, home, load};
use headroom_sim::{Entry, Simulation};

/// `path` starts at the root of the repository, and has no ending.
fn file(path: &str) -> String {
    std::fs::read_to_string(home().join(format!("../../{path}.toml"))).unwrap()
}

fn random_scenarios(count: u64) -> impl Iterator<Item = (u64, String)> {
    (0..count).map(|seed| (seed, generator::scenario(seed)))
}

fn decisions(text: &str) -> Vec<Entry> {
    let mut log = Vec::new();
    Simulation::new(load(text).unwrap()).run(&mut log);
    log
}
