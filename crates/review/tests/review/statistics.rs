use headroom_review::{Estimate, Paired, trial};
use headroom_scenario::dice::{Dice, Seed};

use crate::{CONTENDED, changed, figure};

#[test]
fn an_interval_is_the_textbook_one() {
    // The mean is 5 and its standard error 1, with 3 degrees of freedom.
    let [low, high] = Estimate::of(&[2.0, 6.0, 6.0, 6.0]).unwrap().interval.unwrap();
    assert!((low - 1.8176).abs() < 1e-9 && (high - 8.1824).abs() < 1e-9);
    assert_eq!(Estimate::of(&[2.0]).unwrap().interval, None);
}

/// Of 4,000 studies of so many seeds, the share whose interval holds the true difference.
fn coverage(seeds: usize, truth: f64, mut pair: impl FnMut(&mut Dice) -> [f64; 2]) -> f64 {
    let dice = &mut Seed(7).dice();
    let intervals = (0..4000).map(|_| Paired::of((0..seeds).map(|_| pair(dice))).unwrap().difference.interval.unwrap());
    intervals.filter(|[low, high]| (*low..=*high).contains(&truth)).count() as f64 / 4000.0
}

#[test]
fn intervals_cover_about_95_percent() {
    for seeds in [3, 12, 40] {
        let covered = coverage(seeds, 2.0, |dice| {
            let shared = 100.0 * dice.exponential();
            [shared + dice.normal(), shared + 2.0 + dice.normal()]
        });
        assert!((0.94..=0.96).contains(&covered), "{covered} with {seeds} seeds");
    }
    let skewed = coverage(40, 1.0, |dice| [dice.exponential(), 2.0 * dice.exponential()]);
    assert!((0.93..=0.96).contains(&skewed), "{skewed}");
}

#[test]
fn intervals_cover_about_95_percent_of_real_runs() {
    let eager = changed(CONTENDED, &["duration=4m", "workloads.0.until=2m", "workloads.0.jobs=5"]);
    let lazy = changed(&eager, &["scheduler.lazy-preemption-enabled=true"]);
    let starvation = |seed| [&eager, &lazy].map(|text| figure(&trial(text, Some(seed)).unwrap(), "starvation"));
    let population: Vec<_> = (1..=100).map(starvation).collect();
    let truth = Paired::of(population.iter().copied()).unwrap().difference.mean;
    let covered = coverage(100, truth, |dice| *dice.pick(&population).unwrap());
    assert!((0.92..=0.97).contains(&covered), "{covered}");
}
