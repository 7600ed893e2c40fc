//! Between times and pixels.

use std::fmt::Write;

use headroom_analysis::view::Burst;
use headroom_scheduler::Millis;

const SECOND: Millis = 1000;
const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
/// The height of a lane's own coordinates.
pub const LANE_UNITS: f32 = 1000.0;

/// The time under a pointer, rounded to about a pixel so that it reads well.
pub fn time_at(x: f64, width: f64, end: Millis) -> Millis {
    if x >= width {
        return end;
    }
    let per_pixel = end as f64 / width;
    let grain = [SECOND, 100, 10].into_iter().find(|&grain| grain as f64 <= per_pixel).unwrap_or(1);
    (x * per_pixel) as Millis / grain * grain
}

/// A style that sets `--at` to how far along the run `at` is, from 0 to 1.
pub fn place(at: Millis, end: Millis) -> String {
    format!("--at:{}e-5", at * 100_000 / end.max(1))
}

/// The time between labels that stand at least `spacing` pixels apart.
pub fn label_step(end: Millis, width: f64, spacing: f64) -> Millis {
    let least = (end as f64 * spacing / width.max(spacing)) as Millis;
    let within_an_hour = [SECOND, MINUTE].into_iter().flat_map(|unit| [1, 2, 5, 10, 15, 30].map(|times| times * unit));
    let mut steps = within_an_hour.chain([1, 2, 3, 6, 12].map(|times| times * HOUR));
    steps.find(|&step| step >= least).unwrap_or_else(|| least.next_multiple_of(24 * HOUR))
}

/// Merges the bursts that start within `gap` of the first of their group.
pub fn merge(bursts: &[Burst], gap: Millis) -> Vec<Burst> {
    let mut merged: Vec<Burst> = Vec::new();
    for &burst in bursts {
        match merged.last_mut() {
            Some(last) if burst.first.at - last.first.at < gap => {
                (last.last_at, last.count) = (burst.last_at, last.count.saturating_add(burst.count));
            }
            _ => merged.push(burst),
        }
    }
    merged
}

/// An SVG path through `values`, one unit apart.
pub fn line(values: impl Iterator<Item = f32>, peak: f32) -> String {
    let mut levels = values.map(|value| (LANE_UNITS - value / peak * LANE_UNITS).round() as i32);
    let mut level = levels.next().unwrap_or(LANE_UNITS as i32);
    let (mut path, mut x) = (format!("M0 {level}"), 1);
    for y in levels {
        if y != level {
            write!(path, "H{x}l.9 {}", y - level).ok();
        }
        (level, x) = (y, x + 1);
    }
    path + &format!("H{x}")
}

/// The area beneath a [`line`].
pub fn area(line: &str) -> String {
    format!("{line}V{}H0Z", LANE_UNITS as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_lands_on_a_round_time_within_the_run() {
        assert_eq!([-5.0, 260.3, 900.0].map(|x| time_at(x, 700.0, 342_050)), [0, 127_100, 342_050]);
    }

    #[test]
    fn labels_fall_on_round_times() {
        assert_eq!([0, 342_000, 24 * HOUR].map(|end| label_step(end, 730.0, 56.0)), [SECOND, 30 * SECOND, 2 * HOUR]);
    }
}
