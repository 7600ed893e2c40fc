//! Looking for a scenario that breaks a claim, or in which B is worse than A. docs/counterexamples.md is the manual.
//!
//! A [`Search`] numbers its attempts, which can be made in any order. The [`Hit`] with the lowest number is the answer,
//! however many threads looked. [`Search::shrink`] cuts it down to a [`Counterexample`].

mod aim;
mod drawing;
mod write_up;

use std::convert::Infallible;

use headroom_analysis::units::count;
use headroom_scenario::catalog::{own, workload};
use headroom_scenario::edit::{Cut, Document, expand, shrink};
use headroom_scenario::{Problem, Supplied, load};
use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

pub use self::aim::{Aim, Harm};
use self::drawing::Ground;
pub use self::write_up::{Counterexample, Size};

pub const USUAL_ATTEMPTS: u32 = 2000;
/// One attempt in so many is a seed of the scenario's own workload.
const OWN_SHARE: u32 = 10;
/// How many cuts are tried side by side. The result depends on it, so it must not follow the number of cores.
const BATCH: usize = 16;
/// Of a scenario that states none.
const DURATION: &str = "15m";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub aims: Vec<Aim>,
    /// The scenario, if it has a workload.
    own: Option<String>,
    ground: Ground,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub attempt: u32,
    /// A position in [`Search::aims`].
    aim: usize,
    text: String,
}

/// Applies a test to each text, perhaps side by side.
pub type Map<'a> = &'a dyn Fn(&[String], &(dyn Fn(&String) -> bool + Sync)) -> Vec<bool>;

impl Search {
    /// `text` is a valid scenario. Its settings and queues stay as they are, and so do its nodes if it `keeps_nodes`.
    pub fn new(text: &str, aims: Vec<Aim>, keeps_nodes: bool) -> Result<Self, Problem> {
        let loaded = load(text);
        let supplied = loaded.supplied.clone();
        let scenario = loaded.into_result().map_err(|mut problems| problems.swap_remove(0))?;
        let has_workload = supplied.apps.is_none();
        let mut document = Document::parse(text)?;
        document.write_supplied(&Supplied {
            nodes: supplied.nodes.filter(|_| has_workload || keeps_nodes),
            queues: supplied.queues.clone().filter(|_| has_workload),
            apps: None,
        });
        let own = without(&document.to_string(), &[headroom_scenario::EXPECT, headroom_scenario::SWEEP, "ghost"]);
        let mut drawn = vec!["apps", "traces", "workloads", "events", "variants"];
        drawn.extend([&workload::SEED, &workload::VARY, &workload::SEEDS, &workload::MEASURES].map(|it| it.key));
        drawn.extend((!keeps_nodes).then_some(["nodes", "labels"]).into_iter().flatten());
        let mut settings = without(&own, &drawn);
        if document.get(&own::DURATION.field()).is_none() {
            settings = format!("{} = \"{DURATION}\"\n{settings}", own::DURATION.key);
        }
        let has_queues = has_workload || supplied.queues.is_none();
        let ground = Ground::new(settings, &scenario, has_queues, keeps_nodes, &aims);
        let search = Self { aims, own: has_workload.then_some(own), ground };
        let samples: Vec<_> = (0..OWN_SHARE).filter_map(|attempt| search.candidate(attempt)).collect();
        search.aims.iter().try_for_each(|aim| aim.check(&samples))?;
        Ok(search)
    }

    /// Counted from 0.
    pub fn attempt(&self, attempt: u32) -> Option<Hit> {
        let text = self.candidate(attempt)?;
        Some(Hit { attempt, aim: self.aims.iter().position(|aim| aim.is_hit(&text))?, text })
    }

    /// What to say when so many attempts have found nothing.
    pub fn no_luck(attempts: u32) -> String {
        format!("No counterexample in {}. That is evidence, not proof.", count(attempts.into(), "scenario"))
    }

    fn candidate(&self, attempt: u32) -> Option<String> {
        match &self.own {
            Some(own) if attempt % OWN_SHARE == OWN_SHARE - 1 => {
                expand(own, Some(attempt / OWN_SHARE).filter(|&seed| seed > 0)).ok()
            }
            _ => Some(self.ground.draw(attempt)),
        }
    }

    pub fn shrink(&self, hit: &Hit, map: Map<'_>) -> Counterexample {
        let aim = &self.aims[hit.aim];
        let keeps = |texts: &[String]| Ok::<_, Infallible>(map(texts, &|text| aim.is_hit(text)));
        let Ok(shrunk) = shrink(&hit.text, BATCH, &|cut| self.may_make(cut), keeps);
        Counterexample::new(aim, hit, &shrunk)
    }

    /// A shorter run or an endless task would make any app late, and so explain nothing.
    fn may_make(&self, cut: &Cut) -> bool {
        match cut.keys()[..] {
            ["apps", "tasks", "duration"] | ["apps", "name"] => !cut.is_removal(),
            // Better said than left to a default that the reader must know.
            ["apps", "tasks", "memory" | "count"] => !cut.is_removal(),
            ["nodes", "memory" | "count"] => !cut.is_removal() && !self.ground.keeps_nodes(),
            ["nodes" | "labels", ..] => !self.ground.keeps_nodes(),
            ["queues", ..] => self.ground.draws_queues(),
            ["apps" | "events", ..] => true,
            _ => false,
        }
    }
}

/// Also without its opening comment, which describes another scenario.
fn without(text: &str, keys: &[&str]) -> String {
    let heading: usize = text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
    let mut document: DocumentMut = text[heading..].parse().unwrap_or_default();
    document.retain(|key, _| !keys.contains(&key));
    document.to_string()
}
