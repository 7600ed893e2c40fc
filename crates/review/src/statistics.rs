//! Means with 95% confidence intervals, by Student's t.

use serde::{Deserialize, Serialize};

/// The 97.5th percentile of Student's t, from 1 degree of freedom up.
const FEW_DEGREES: [f64; 10] = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281];
const NORMAL: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub count: usize,
    pub mean: f64,
    /// It takes two values to have one.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// `None` without values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let count = values.len();
        let mean = mean(values.iter().copied())?;
        let interval = (count > 1).then(|| {
            let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
            let margin = student(count - 1) * (squares / ((count - 1) * count) as f64).sqrt();
            [mean - margin, mean + margin]
        });
        Some(Self { count, mean, interval })
    }
}

/// One measure of A and of B, on the same seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paired {
    /// The means.
    pub a: f64,
    pub b: f64,
    /// B − A, seed by seed.
    pub difference: Estimate,
    /// In how many seeds B's is the higher, and the lower.
    pub higher: usize,
    pub lower: usize,
}

impl Paired {
    /// `None` without pairs.
    pub fn of(pairs: impl IntoIterator<Item = [f64; 2]>) -> Option<Self> {
        let pairs: Vec<_> = pairs.into_iter().collect();
        let differences: Vec<_> = pairs.iter().map(|[a, b]| b - a).collect();
        Some(Self {
            a: mean(pairs.iter().map(|[a, _]| *a))?,
            b: mean(pairs.iter().map(|[_, b]| *b))?,
            difference: Estimate::of(&differences)?,
            higher: differences.iter().filter(|&&difference| difference > 0.0).count(),
            lower: differences.iter().filter(|&&difference| difference < 0.0).count(),
        })
    }

    /// Whether A and B are equal in every seed.
    pub fn is_same(&self) -> bool {
        self.higher + self.lower == 0
    }

    /// Whether the interval leaves out 0.
    pub fn is_clear(&self) -> bool {
        self.difference.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.fold(0.0, |sum, value| sum + value) / count as f64)
}

/// Past the table, the Cornish–Fisher series is right to four decimals.
fn student(degrees: usize) -> f64 {
    FEW_DEGREES.get(degrees - 1).copied().unwrap_or_else(|| {
        let (z2, n) = (NORMAL * NORMAL, degrees as f64);
        let terms = [
            (z2 + 1.0) / 4.0,
            ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
            (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
            ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92160.0,
        ];
        NORMAL * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / n))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_gives_the_published_quantiles() {
        for (degrees, quantile) in [(11, 2.2010), (20, 2.0860), (39, 2.0227), (100, 1.9840)] {
            assert!((student(degrees) - quantile).abs() < 1e-4, "{degrees}: {}", student(degrees));
        }
    }
}
