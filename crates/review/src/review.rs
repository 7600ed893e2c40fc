//! What the runs of a plan amount to.

use std::collections::HashSet;

use headroom_scenario::edit::{Difference, differences};
use serde::Serialize;

use crate::{Better, Measure, Metric, Pair, Paired, Plan, Scope};

const USUAL: [Measure; 8] = [
    Measure::Starvation,
    Measure::LostWork,
    Measure::OtherLostWork,
    Measure::Wait,
    Measure::Turnaround,
    Measure::Utilisation,
    Measure::WastedKills,
    Measure::Locality,
];

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub plan: Plan,
    pub differences: Vec<Difference>,
    /// By seed. There are fewer than planned if the work was stopped.
    pub pairs: Vec<Pair>,
    /// What the verdict goes by.
    pub rows: Vec<Row>,
    /// The plan's metrics that no seed has a figure for.
    pub missing: Vec<Metric>,
    /// Each app's turnaround, the most delayed first.
    pub apps: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub metric: Metric,
    pub paired: Paired,
    pub judgement: Judgement,
    /// A's and B's figure, for each seed that has both.
    pub seeds: Vec<(Option<u32>, [f64; 2])>,
}

/// Of B, beside A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Better,
    Worse,
    /// These two are for a measure of which neither more nor less is better.
    Higher,
    Lower,
    Unclear,
    Same,
}

impl Review {
    pub fn new(plan: Plan, mut pairs: Vec<Pair>) -> Self {
        headroom_scenario::sort_by_rank(&mut pairs, |pair| (pair.seed.unwrap_or(0).into(), 0));
        let differences = differences(&plan.sides[0].text, &plan.sides[1].text);
        let mut review = Self { plan, differences, pairs, rows: Vec::new(), missing: Vec::new(), apps: Vec::new() };
        for metric in review.metrics() {
            match review.row(&metric) {
                Some(row) => review.rows.push(row),
                None => review.missing.extend(review.plan.metrics.contains(&metric).then_some(metric)),
            }
        }
        let turnaround = |scope| review.row(&Metric { measure: Measure::Turnaround, scope });
        let mut apps: Vec<_> =
            review.scopes().into_iter().filter(|it| it.kind() == "app").filter_map(turnaround).collect();
        apps.sort_by(|a, b| b.paired.difference.mean.total_cmp(&a.paired.difference.mean));
        Self { apps, ..review }
    }

    /// Lost work is never shown without the other kind, into which a policy could merely move it.
    fn metrics(&self) -> Vec<Metric> {
        let asked =
            if self.plan.metrics.is_empty() { USUAL.map(Metric::from).to_vec() } else { self.plan.metrics.clone() };
        let mut metrics = Vec::new();
        for metric in asked {
            let other = (metric.measure == Measure::LostWork)
                .then(|| Metric { measure: Measure::OtherLostWork, ..metric.clone() });
            for metric in [metric].into_iter().chain(other) {
                if !metrics.contains(&metric) {
                    metrics.push(metric);
                }
            }
        }
        metrics
    }

    /// Those that any seed has: the cluster, then queues, users and apps.
    pub fn scopes(&self) -> Vec<Scope> {
        let mut seen = HashSet::new();
        let all = self.pairs.iter().flat_map(|pair| &pair.outcomes[0].scopes).map(|(scope, _)| scope);
        let mut scopes: Vec<_> = all.filter(|&scope| seen.insert(scope)).cloned().collect();
        scopes.sort_unstable();
        scopes
    }

    /// `None` if no seed has a figure for it on both sides.
    pub fn row(&self, metric: &Metric) -> Option<Row> {
        self.rows_of(&metric.scope, &[metric.measure]).pop()
    }

    /// Leaves out the measures that have no figure.
    pub fn rows_of(&self, scope: &Scope, measures: &[Measure]) -> Vec<Row> {
        let figures = self
            .pairs
            .iter()
            .filter_map(|Pair { seed, outcomes: [a, b], .. }| Some((*seed, a.of(scope)?, b.of(scope)?)));
        let figures: Vec<_> = figures.collect();
        let row = |&measure: &Measure| {
            let seeds = figures.iter().filter_map(|(seed, a, b)| Some((*seed, [a.get(measure)?, b.get(measure)?])));
            let seeds: Vec<_> = seeds.collect();
            let paired = Paired::of(seeds.iter().map(|&(_, figures)| figures))?;
            let judgement = self.judge(&paired, measure.describe().better);
            Some(Row { metric: Metric { measure, scope: scope.clone() }, paired, judgement, seeds })
        };
        measures.iter().filter_map(row).collect()
    }

    /// A run as written is no sample of anything, so any difference in it is a plain fact about that run.
    fn judge(&self, paired: &Paired, better: Better) -> Judgement {
        match (better, paired.difference.mean > 0.0) {
            _ if paired.is_same() => Judgement::Same,
            _ if self.plan.seeds > 0 && !paired.is_clear() => Judgement::Unclear,
            (Better::Higher, true) | (Better::Lower, false) => Judgement::Better,
            (Better::Higher, false) | (Better::Lower, true) => Judgement::Worse,
            (Better::Neither, true) => Judgement::Higher,
            (Better::Neither, false) => Judgement::Lower,
        }
    }

    pub fn worse_apps(&self) -> impl Iterator<Item = &Row> {
        self.apps.iter().filter(|row| row.judgement == Judgement::Worse)
    }

    /// The app to look into: the most delayed of those that are clearly worse, else the one with the worst single seed.
    pub fn most_hurt(&self) -> Option<&Row> {
        let worst = |row: &Row| row.worst_seeds().first().map(|(_, [a, b])| b - a);
        let hurt = self.apps.iter().filter_map(|row| Some((worst(row)?, row)));
        self.worse_apps().next().or_else(|| hurt.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row))
    }
}

impl Row {
    /// Those in which B's figure is the higher, by how much.
    pub fn worst_seeds(&self) -> Vec<(Option<u32>, [f64; 2])> {
        let mut seeds: Vec<_> = self.seeds.iter().copied().filter(|(_, [a, b])| b > a).collect();
        seeds.sort_by(|(_, [a, b]), (_, [other_a, other_b])| (other_b - other_a).total_cmp(&(b - a)));
        seeds
    }
}
