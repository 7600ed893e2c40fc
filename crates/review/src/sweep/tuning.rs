//! Choosing the points that meet the goals, and checking them on other seeds.

use headroom_analysis::units::count;

use super::{Run, Sample, Survey};
use crate::expect::{Claim, Comparison, Limit, Test};

/// So many of the best points are checked.
const MOST_CHOICES: usize = 3;
/// Goals are met if all hold in this share of the runs. With every run, the answer would hang on the number of seeds.
const ENOUGH_PERCENT: u32 = 90;
const FEWEST_CHECKS: u32 = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    pub runs: u32,
    /// The runs in which every goal is met.
    pub met: u32,
    /// Goal by goal.
    pub met_each: Vec<u32>,
    /// How far inside its limit the tightest goal's mean is, as a share of that limit.
    slack: f64,
}

/// A point that the search chose, and how it did on seeds that had no part in that.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub point: usize,
    pub searched: Score,
    pub checked: Score,
}

impl Score {
    pub(super) fn of(goals: &[Claim], samples: &[Sample]) -> Self {
        let slack = |(at, goal): (usize, &Claim)| {
            let Test::Compare(_, _, comparison, Limit::Amount(limit)) = goal.test else { return None };
            let mean = crate::Estimate::of(&samples.iter().filter_map(|it| it.goals[at].1).collect::<Vec<_>>())?.mean;
            let room = match comparison {
                Comparison::Below | Comparison::AtMost => limit - mean,
                Comparison::Above | Comparison::AtLeast => mean - limit,
                Comparison::Equal | Comparison::Unequal => return None,
            };
            (limit != 0.0).then(|| room / limit.abs() * if goal.is_negated { -1.0 } else { 1.0 })
        };
        let runs = |is_met: &dyn Fn(&Sample) -> bool| samples.iter().filter(|sample| is_met(sample)).count() as u32;
        Self {
            runs: samples.len() as u32,
            met: runs(&|sample| sample.goals.iter().all(|&(is_met, _)| is_met)),
            met_each: (0..goals.len()).map(|goal| runs(&|sample| sample.goals[goal].0)).collect(),
            slack: goals.iter().enumerate().filter_map(slack).reduce(f64::min).unwrap_or(0.0),
        }
    }

    pub fn is_enough(&self) -> bool {
        self.runs > 0 && self.met * 100 >= self.runs * ENOUGH_PERCENT
    }

    /// As in `9 of 10`.
    pub fn words(&self) -> String {
        format!("{} of {}", self.met, self.runs)
    }
}

impl Choice {
    pub fn holds(&self) -> bool {
        self.searched.is_enough() && self.checked.is_enough()
    }
}

impl Survey {
    /// The points that could be run, from the best: by runs that meet the goals, then by slack, and then those on the frontier.
    pub fn ranking(&self) -> Vec<usize> {
        let score = |point: usize| &self.points[point].score;
        let mut points: Vec<_> = (0..self.points.len()).filter(|&point| score(point).runs > 0).collect();
        points.sort_by_key(|&point| !self.points[point].is_on_frontier);
        points.sort_by(|&a, &b| score(b).met.cmp(&score(a).met).then(score(b).slack.total_cmp(&score(a).slack)));
        points
    }

    /// The runs that check the best of the points that meet the goals. Their seeds follow those of the search.
    pub fn checks(&self) -> Vec<Run> {
        let is_chosen = |&point: &usize| !self.sweep.goals.is_empty() && self.points[point].score.is_enough();
        let seeds = || (1..=self.sweep.seeds.max(FEWEST_CHECKS)).map(|later| Some(self.sweep.seeds + later));
        let chosen = self.ranking().into_iter().filter(is_chosen).take(MOST_CHOICES);
        chosen.flat_map(|point| seeds().map(move |seed| Run { point, seed })).collect()
    }

    /// `samples` are those of all [`Self::checks`], in order. The order stays that of the search, which alone chooses.
    pub fn choices(&self, samples: Vec<Result<Sample, String>>) -> Result<Vec<Choice>, String> {
        let (samples, each) =
            (samples.into_iter().collect::<Result<Vec<_>, _>>()?, self.sweep.seeds.max(FEWEST_CHECKS));
        let choice = |(runs, samples): (&[Run], _)| Choice {
            point: runs[0].point,
            searched: self.points[runs[0].point].score.clone(),
            checked: Score::of(&self.sweep.goals, samples),
        };
        Ok(self.checks().chunks(each as usize).zip(samples.chunks(each as usize)).map(choice).collect())
    }

    /// The answer to the goals, in a sentence or two.
    pub fn advice(&self, choices: &[Choice]) -> String {
        let fresh = |it: &Choice| format!("{} of {}", it.checked.met, count(it.checked.runs.into(), "fresh seed"));
        match (choices.iter().find(|choice| choice.holds()), choices.first(), self.ranking().first()) {
            (Some(choice), ..) => format!("{} meets the goals, also on {}.", self.name(choice.point), fresh(choice)),
            (None, Some(best), _) => {
                format!("{} seemed to meet the goals, but does on only {}.", self.name(best.point), fresh(best))
            }
            (None, None, Some(&nearest)) => {
                let (name, runs) = (self.name(nearest), self.points[nearest].score.words());
                format!("No point meets the goals. The nearest is {name}, in {runs} runs.")
            }
            (None, None, None) => "No point could be run.".into(),
        }
    }

    pub fn goal_rule(&self) -> String {
        format!(
            "A point meets the goals if all hold in {ENOUGH_PERCENT}% of its runs. Fresh seeds had no part in the choice."
        )
    }
}
