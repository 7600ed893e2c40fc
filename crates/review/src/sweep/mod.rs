//! One or two settings over a range, and the values that meet some goals. docs/sweeps.md is the manual.
//!
//! A [`Setup`] says what to vary, and makes a [`Sweep`]. Its [`Run`]s can be taken in any order, and their [`Sample`]s make a
//! [`Survey`]. With goals, [`Survey::checks`] then names more runs, on seeds that the choice did not use.

mod axis;
mod setup;
mod survey;
mod tuning;

use std::sync::Arc;

use headroom_analysis::units::grouped;
use headroom_scenario::edit::Document;
use headroom_scenario::limits::{RUNS, SWEEP_AXES};
use headroom_scenario::merge::Merged;
use headroom_scenario::{load_with_seed, quoted};
use serde::{Deserialize, Serialize};

pub use self::axis::Axis;
pub use self::setup::Setup;
pub use self::survey::{Point, Survey};
pub use self::tuning::{Choice, Score};
use crate::expect::{Claim, judge_quickly};
use crate::keys::check_keys;
use crate::{Measure, Metric, with_overrides};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    text: String,
    pub axes: Vec<Axis>,
    /// It runs seeds 1 to this. With none, it runs each point once, as written.
    pub seeds: u32,
    /// At least two. The frontier is that of the first two.
    pub metrics: Vec<Metric>,
    pub goals: Vec<Claim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// Counted along the first axis, and then the second.
    pub point: usize,
    pub seed: Option<u32>,
}

/// One run's figure for each metric, and for each goal whether it is met and with what figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    figures: Vec<Option<f64>>,
    goals: Vec<(bool, Option<f64>)>,
}

impl Sweep {
    /// `text` is a valid scenario. The error is for the user.
    pub fn new(text: &str, setup: &Setup) -> Result<Self, String> {
        let axes: Vec<Axis> = setup.axes.iter().map(|axis| axis.parse()).collect::<Result<_, _>>()?;
        match &axes[..] {
            [] => return Err("Say what to vary, as in `preemption.max_wait_before_kill=0..30000`.".into()),
            [a, b] if a.is_same_setting(b) => return Err(format!("{} is varied twice.", quoted(&a.key))),
            [_, _, _, ..] => return Err(format!("A sweep varies at most {SWEEP_AXES} settings.")),
            _ => {}
        }
        let goals: Vec<Claim> = setup.goals.iter().map(|goal| goal.parse()).collect::<Result<_, _>>()?;
        let mut metrics: Vec<Metric> = setup.measures.iter().map(|it| it.parse()).collect::<Result<_, _>>()?;
        let usual = [Measure::LostWork, Measure::Starvation].map(Metric::from);
        for (metric, is_wanted) in
            usual.map(|it| (it, false)).into_iter().chain(goals.iter().filter_map(|it| Some((it.metric()?, true))))
        {
            if (is_wanted || metrics.len() < 2) && !metrics.contains(&metric) {
                metrics.push(metric);
            }
        }
        let sweep = Self { text: text.into(), axes, seeds: setup.seeds, metrics, goals };
        if sweep.points() * sweep.seeds.max(1) as usize > RUNS {
            return Err(format!("A sweep may have at most {} runs.", grouped(RUNS as u64)));
        }
        check_keys(&sweep.overrides(0)).map_err(|problem| problem.to_string())?;
        Ok(sweep)
    }

    pub fn points(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// A point's position on each axis.
    pub fn place(&self, point: usize) -> [usize; 2] {
        let width = self.axes[0].values.len();
        [point % width, point / width]
    }

    /// Its value on each axis.
    pub fn values(&self, point: usize) -> Vec<&str> {
        self.axes.iter().zip(self.place(point)).map(|(axis, at)| axis.values[at].as_str()).collect()
    }

    /// What makes the scenario that point. If a queue's percentage is varied, its siblings share the rest.
    pub fn overrides(&self, point: usize) -> Vec<String> {
        let own = self.axes.iter().zip(self.values(point)).map(|(axis, value)| format!("{}={value}", axis.key));
        Document::parse(&self.text).unwrap_or_default().with_siblings(&own.collect::<Vec<_>>())
    }

    /// `text` with a point's values written into it. Unlike a run's, it keeps its variants.
    pub fn write_point(&self, point: usize, text: &str) -> Result<String, String> {
        let mut merged = Merged::of_scenario(text);
        merged.apply_overrides(&self.overrides(point));
        merged.text.ok_or_else(|| merged.problems.first().map(|placed| placed.problem.to_string()).unwrap_or_default())
    }

    /// Point by point.
    pub fn runs(&self) -> Vec<Run> {
        let seeds = || (self.seeds == 0).then_some(None).into_iter().chain((1..=self.seeds).map(Some));
        (0..self.points()).flat_map(|point| seeds().map(move |seed| Run { point, seed })).collect()
    }

    /// The error is for the user. `progress` hears how much of this run is done, from 0 to 1.
    pub fn run(&self, Run { point, seed }: Run, progress: &dyn Fn(f64)) -> Result<Sample, String> {
        self.sample(&self.scenario_at(point)?, seed, progress)
    }

    /// What all the runs of a point start from.
    pub fn scenario_at(&self, point: usize) -> Result<String, String> {
        with_overrides(&self.text, &self.overrides(point)).map_err(|problems| problems[0].to_string())
    }

    /// Like [`Self::run`], for a caller that keeps a point's scenario from seed to seed.
    pub fn sample(&self, text: &str, seed: Option<u32>, progress: &dyn Fn(f64)) -> Result<Sample, String> {
        let scenario = Arc::new(load_with_seed(text, seed).into_result().map_err(|problems| problems[0].to_string())?);
        let claims: Vec<_> = self.metrics.iter().map(Claim::measuring).chain(self.goals.iter().cloned()).collect();
        let verdicts = judge_quickly(&scenario, &claims, progress).map_err(|(_, cause)| cause)?;
        let (measured, goals) = verdicts.split_at(self.metrics.len());
        Ok(Sample {
            figures: measured.iter().map(|verdict| verdict.value).collect(),
            goals: goals.iter().map(|verdict| (verdict.is_met, verdict.value)).collect(),
        })
    }
}
