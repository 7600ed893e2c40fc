//! Where a row's dots and interval go, on the page and in a report.

use crate::Row;

/// The half-widths that a scale may have, as shares of A's mean.
const EXTENTS: [f64; 8] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// More would only be a smear.
const MOST_DOTS: usize = 200;

/// The axis that some rows share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    extent: f64,
    is_relative: bool,
}

/// Each position is in percent of the strip's width or height. What is off the scale stands at its edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Strip {
    /// Across and down, for each seed. The height only keeps dots apart.
    pub dots: Vec<[f64; 2]>,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
}

impl Scale {
    /// Where its two labels stand, either side of 0 at 50.
    pub const MARKS: [f64; 2] = [12.0, 88.0];

    /// For different measures: each difference is a share of A's mean, or of B's if A has none.
    pub fn relative(rows: &[Row]) -> Self {
        let needed = rows.iter().map(|row| reach(row) / base(row)).fold(0.0, f64::max);
        Self { extent: EXTENTS.into_iter().find(|&extent| extent * 1.25 >= needed).unwrap_or(4.0), is_relative: true }
    }

    /// For one measure of several apps.
    pub fn absolute(rows: &[Row]) -> Self {
        Self { extent: rows.iter().map(reach).fold(f64::MIN_POSITIVE, f64::max), is_relative: false }
    }

    /// Of a relative scale.
    pub fn labels(self) -> [String; 2] {
        ["−", "+"].map(|sign| format!("{sign}{}%", (self.extent * 100.0 + 0.5) as u32))
    }

    pub fn strip(self, row: &Row) -> Strip {
        let unit = self.extent * if self.is_relative { base(row) } else { 1.0 };
        let tenths = |position: f64| (position * 10.0).round() / 10.0;
        let place = |difference: f64| tenths((50.0 + (Self::MARKS[1] - 50.0) * difference / unit).clamp(2.0, 98.0));
        let dot = |(index, (_, [a, b])): (usize, &(_, [f64; 2]))| [place(b - a), (20 + index * 37 % 61) as f64];
        Strip {
            dots: row.seeds.iter().take(MOST_DOTS).enumerate().map(dot).collect(),
            mean: place(row.paired.difference.mean),
            interval: row.paired.difference.interval.map(|ends| ends.map(place)),
        }
    }
}

fn base(row: &Row) -> f64 {
    [row.paired.a, row.paired.b].into_iter().find(|&mean| mean > 0.0).unwrap_or(1.0)
}

/// How far from 0 the mean and four seeds in five lie.
fn reach(row: &Row) -> f64 {
    let mut sizes: Vec<_> = row.seeds.iter().map(|(_, [a, b])| (b - a).abs()).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    sizes[sizes.len() * 4 / 5].max(row.paired.difference.mean.abs())
}
