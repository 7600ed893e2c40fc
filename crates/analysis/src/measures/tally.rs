//! One leaf's running sums.

use headroom_scheduler::Millis;
use headroom_sim::Rounds;

/// Memory is in MB, and its integrals in MB·ms.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub allocations: u64,
    pub marks: u64,
    pub killable_events: u64,
    /// How many events each round sends again, and up to when those are counted.
    pub repeats: u64,
    repeats_counted_until: Millis,
    pub kills: u64,
    pub wasted_kills: u64,
    pub evictions: u64,
    pub pauses: u64,
    pub refusals: u64,
    pub finished_tasks: u64,
    pub lost_work: i128,
    pub other_lost_work: i128,
    pub starvation: i128,
    starvation_counted_until: Millis,
    pub used: i64,
    pub demand: i64,
    pub guarantee: i64,
}

impl Tally {
    pub fn new(guarantee: i64) -> Self {
        Self { guarantee, ..Self::default() }
    }

    #[inline]
    pub fn lack(&self) -> i64 {
        (self.demand.min(self.guarantee) - self.used).max(0)
    }

    #[inline]
    pub fn advance(&mut self, now: Millis) {
        self.starvation += i128::from(self.lack()) * i128::from(now.saturating_sub(self.starvation_counted_until));
        self.starvation_counted_until = now;
    }

    /// Rounds that change nothing are skipped, so repeats are counted from the timetable.
    pub fn count_repeats(&mut self, rounds: &Rounds, until: Millis) {
        self.killable_events += self.repeats * rounds.count(self.repeats_counted_until, until);
        self.repeats_counted_until = self.repeats_counted_until.max(until);
    }
}
