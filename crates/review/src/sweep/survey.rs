//! What the runs of a sweep amount to.

use headroom_analysis::export::as_text;
use headroom_analysis::units::count;

use super::{Sample, Score, Sweep};
use crate::{Better, Estimate, Unit, wording};

#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    pub sweep: Sweep,
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    /// For each metric, over the seeds that have a figure.
    pub estimates: Vec<Option<Estimate>>,
    /// No other point is as good on both of the first two metrics, and better on one.
    pub is_on_frontier: bool,
    pub score: Score,
    /// Why it could not be run.
    pub refusal: Option<String>,
}

impl Point {
    pub fn mean(&self, metric: usize) -> Option<f64> {
        self.estimates[metric].map(|estimate| estimate.mean)
    }
}

impl Survey {
    /// `samples` are those of all [`Sweep::runs`], in order. It fails only if no point could be run.
    pub fn new(sweep: Sweep, samples: Vec<Result<Sample, String>>) -> Result<Self, String> {
        let point = |samples: &[Result<Sample, String>]| match samples.iter().cloned().collect::<Result<Vec<_>, _>>() {
            Ok(samples) => {
                let estimate = |at| Estimate::of(&samples.iter().filter_map(|it| it.figures[at]).collect::<Vec<_>>());
                let estimates = (0..sweep.metrics.len()).map(estimate).collect();
                Point { estimates, score: Score::of(&sweep.goals, &samples), ..Point::default() }
            }
            Err(cause) => {
                Point { estimates: vec![None; sweep.metrics.len()], refusal: Some(cause), ..Point::default() }
            }
        };
        let points: Vec<_> = samples.chunks(sweep.seeds.max(1) as usize).map(point).collect();
        if points.iter().all(|point| point.refusal.is_some()) {
            return Err(points.into_iter().find_map(|point| point.refusal).unwrap_or_default());
        }
        let mut survey = Self { sweep, points };
        let costs: Vec<_> =
            (0..survey.points.len()).map(|point| survey.cost(point, 0).zip(survey.cost(point, 1))).collect();
        for (point, own) in survey.points.iter_mut().zip(&costs) {
            let is_beaten =
                |own: (f64, f64)| costs.iter().flatten().any(|&it| it.0 <= own.0 && it.1 <= own.1 && it != own);
            point.is_on_frontier = own.is_some_and(|own| !is_beaten(own));
        }
        Ok(survey)
    }

    /// A mean, signed so that lower is better.
    pub fn cost(&self, point: usize, metric: usize) -> Option<f64> {
        let is_gain = self.sweep.metrics[metric].measure.describe().better == Better::Higher;
        self.points[point].mean(metric).map(|mean| if is_gain { -mean } else { mean })
    }

    /// From the best on the first metric to the best on the second.
    pub fn frontier(&self) -> Vec<usize> {
        let mut points: Vec<_> = (0..self.points.len()).filter(|&point| self.points[point].is_on_frontier).collect();
        points.sort_by(|&a, &b| self.cost(a, 0).unwrap_or_default().total_cmp(&self.cost(b, 0).unwrap_or_default()));
        points
    }

    /// A mean, and half the width of its interval if it has any.
    pub fn figure(&self, point: usize, metric: usize) -> (String, Option<String>) {
        let unit = self.sweep.metrics[metric].measure.describe().unit;
        let Some(Estimate { mean, interval, .. }) = self.points[point].estimates[metric] else {
            return ("–".into(), None);
        };
        let margin = interval.map(|[_, high]| high - mean).filter(|&margin| margin >= 0.005);
        (wording::figure(mean, unit), margin.map(|margin| format!("± {}", wording::figure(margin, unit))))
    }

    /// Its value on each axis, after that axis's title.
    pub fn name(&self, point: usize) -> String {
        let values = self.sweep.axes.iter().zip(self.sweep.values(point));
        values.map(|(axis, value)| format!("{} = {value}", axis.title())).collect::<Vec<_>>().join(", ")
    }

    pub fn basis(&self) -> String {
        let points = count(self.points.len() as u64, "point");
        match self.sweep.seeds {
            0 => format!("{points}, each run once as written"),
            seeds => format!("{points}, each the mean of the same {}", count(seeds.into(), "seed")),
        }
    }

    /// What the frontier comes to, in a sentence.
    pub fn summary(&self) -> String {
        let frontier = self.frontier();
        let title = |metric: usize| self.sweep.metrics[metric].to_string().replace('-', " ");
        let (Some(&first), Some(&last)) = (frontier.first(), frontier.last()) else {
            return format!("No point has a figure for both {} and {}.", title(0), title(1));
        };
        let course = |metric: usize| {
            let [from, to] = [first, last].map(|point| self.figure(point, metric).0);
            let verb = if self.points[first].mean(metric) < self.points[last].mean(metric) { "rises" } else { "falls" };
            let is_work = self.sweep.metrics[metric].measure.describe().unit == Unit::GbSeconds;
            format!("{} {verb} from {from} to {to}{}", title(metric), if is_work { " GB·s" } else { "" })
        };
        let is_one_place = self.cost(first, 0) == self.cost(last, 0);
        match frontier.len() {
            all if is_one_place && all == self.points.len() => {
                format!("Nothing here changes {} or {}.", title(0), title(1))
            }
            _ if is_one_place => format!("{} is best for both {} and {}.", self.name(first), title(0), title(1)),
            _ => format!("Along the frontier, {} as {}.", course(1), course(0)),
        }
    }

    /// A line for each point and metric.
    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let keys = self.sweep.axes.iter().map(|axis| as_text(&axis.key).into());
        let columns = ["measure", "mean", "low", "high", "runs", "frontier", "runs-meeting-goals"].map(String::from);
        let mut lines: Vec<Vec<String>> = vec![keys.chain(columns).collect()];
        for (position, point) in self.points.iter().enumerate() {
            for (metric, estimate) in self.sweep.metrics.iter().zip(&point.estimates) {
                let Some(Estimate { count, mean, interval }) = estimate else { continue };
                let [low, high] = interval.map_or_else(Default::default, |ends| ends.map(|end| end.to_string()));
                let met = if self.sweep.goals.is_empty() { String::new() } else { point.score.met.to_string() };
                let figures = [mean.to_string(), low, high, count.to_string(), point.is_on_frontier.to_string(), met];
                let values = self.sweep.values(position).into_iter().map(|value| as_text(value).into());
                lines.push(values.chain([metric.to_string()]).chain(figures).collect());
            }
        }
        lines.iter().for_each(|line| writer.write_record(line).expect("memory takes lines of one length"));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }
}
