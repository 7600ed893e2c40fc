//! When the jobs of a class are submitted.

use headroom_scheduler::Millis;

use super::entries::Entries;
use crate::catalog::workload;
use crate::dice::Seed;
use crate::limits;
use crate::order::sort_by_rank;

const DAY: f64 = 24.0 * 3_600_000.0;

#[derive(Clone, Copy)]
pub(super) enum Amount {
    Jobs(usize),
    /// Jobs a millisecond, over a whole day.
    Rate(f64),
}

/// In order. `None` if there are more than `most`, or the `draws` run out.
pub(super) fn draw(
    class: &mut Entries<'_, '_>,
    amount: Amount,
    duration: Millis,
    seed: Seed,
    most: usize,
    draws: &mut usize,
) -> Option<Vec<Millis>> {
    let from = class.whole(&workload::FROM) as f64;
    let until = class.optional_whole(&workload::UNTIL).map_or(duration as f64, |until| until as f64).max(from);
    let (swing, peak) = (class.number(&workload::DAILY_SWING), class.whole(&workload::DAILY_PEAK) as f64);
    let burst = class.mean(&workload::BURST).unwrap_or(1.0);
    let is_kept = |at: f64, chance: f64| chance * (1.0 + swing) < 1.0 + swing * rhythm(at - peak);

    let (mut dice, mut times, mut at) = (seed.dice(), Vec::new(), from);
    // Arrivals are drawn at the peak's rate and thinned. In the trough of a full swing, few are kept.
    for arrival in 0.. {
        *draws = draws.checked_sub(1)?;
        match amount {
            Amount::Jobs(jobs) if times.len() >= jobs => break,
            Amount::Jobs(_) => at = from + dice.fraction() * (until - from),
            Amount::Rate(rate) => at += dice.exponential() * burst / (rate * (1.0 + swing)),
        }
        if at > until || at.is_nan() {
            break;
        }
        if is_kept(at, dice.fraction()) {
            class.seed = Some(seed.at(arrival));
            let jobs = class.whole(&workload::BURST) as usize;
            let jobs = if let Amount::Jobs(all) = amount { jobs.min(all - times.len()) } else { jobs };
            let mut next = at as i64;
            for job in 0..jobs {
                times.push(next.min(limits::TIME_MS) as Millis);
                class.seed = Some(seed.at(arrival).at(job));
                next += class.whole(&workload::BURST_GAP);
            }
        }
        if times.len() > most {
            return None;
        }
    }
    class.seed = None;
    sort_by_rank(&mut times, |&at| (at, 0));
    Some(times)
}

/// A smooth wave: 1 at the peak, -1 half a day from it, and 0 on the whole.
fn rhythm(since_peak: f64) -> f64 {
    let days = since_peak / DAY;
    let nearness = (2.0 * (days - days.floor()) - 1.0).abs();
    2.0 * nearness * nearness * (3.0 - 2.0 * nearness) - 1.0
}
