//! One variant's total as a multiple of another's, on the same seeds.

use headroom_review::{Estimate, Figures, Measure};

pub struct Ratio {
    pub value: f64,
    /// Half the width of the 95% interval.
    margin: f64,
}

impl Ratio {
    /// The interval is Student's t on each seed's `b − ratio × a`, so it allows for the chance in both totals.
    ///
    /// `None` if A's total is 0.
    fn of_values(a: &[f64], b: &[f64]) -> Option<Self> {
        let base = Estimate::of(a).filter(|base| base.mean > 0.0)?.mean;
        let value = Estimate::of(b)?.mean / base;
        let residues: Vec<_> = a.iter().zip(b).map(|(a, b)| b - value * a).collect();
        let [low, high] = Estimate::of(&residues)?.interval?;
        Some(Self { value, margin: (high - low) / 2.0 / base })
    }

    pub fn of(measure: Measure, a: &[Figures], b: &[Figures]) -> Option<Self> {
        Self::of_values(&values(measure, a), &values(measure, b))
    }

    /// `0.28 (0.26 to 0.30)`
    pub fn as_multiple(&self) -> String {
        format!("{:.2} ({:.2} to {:.2})", self.value, (self.value - self.margin).max(0.0), self.value + self.margin)
    }

    /// `+3.2% ± 0.4`
    pub fn as_change(&self) -> String {
        format!("{:+.1}% ± {:.1}", 100.0 * (self.value - 1.0), 100.0 * self.margin).replace('-', "−")
    }
}

pub fn values(measure: Measure, runs: &[Figures]) -> Vec<f64> {
    runs.iter().map(|figures| figures.get(measure).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_seeds_do_not_share_widens_the_interval() {
        let written = |b: &[f64]| Ratio::of_values(&[10.0, 20.0, 90.0], b).unwrap().as_multiple();
        assert_eq!(written(&[5.0, 10.0, 45.0]), "0.50 (0.50 to 0.50)");
        // The residues are 1, −1 and 0, and t is 4.30.
        assert_eq!(written(&[6.0, 9.0, 45.0]), "0.50 (0.44 to 0.56)");
        assert!(Ratio::of_values(&[0.0, 0.0], &[1.0, 2.0]).is_none());
    }
}
