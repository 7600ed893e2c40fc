//! What the last minutes say of the next: how fast room comes back by itself, and how fast guarantees are claimed.

use super::{Claim, Round};
use crate::{Id, Millis, PartitionId, Resources, Scheduler, Slot};

/// Turnover is measured over one to two of these.
const TURNOVER_PERIOD: Millis = 20_000;

/// Of one partition.
#[derive(Clone, Debug, Default)]
pub(super) struct Outlook {
    /// The MB so far of containers that ended by themselves, and whose leaves had no claim to the room.
    returned: i64,
    returns: Record,
    /// The MB of its guarantee that each leaf uses or asks for.
    claims: Record,
    growth: i64,
}

/// Amounts as rounds have seen them. A skipped round would have seen no change, so it makes no difference here.
#[derive(Clone, Debug, Default)]
struct Record {
    period: Millis,
    started: Millis,
    /// When the previous period began, when this one did, and now.
    seen: [Vec<i64>; 3],
}

impl Record {
    /// Returns how much each amount has grown since the previous period began.
    fn note(&mut self, now: Millis, period: Millis, amounts: Vec<i64>) -> impl Iterator<Item = i64> {
        let started = now - now % period;
        if self.period != period {
            self.seen.fill(amounts.clone());
        }
        for _ in 0..(started.saturating_sub(self.started) / period).min(2) {
            self.seen.rotate_left(1);
            self.seen[2] = self.seen[1].clone();
        }
        (self.period, self.started, self.seen[2]) = (period, started, amounts);
        let [before, _, latest] = &self.seen;
        latest.iter().enumerate().map(|(at, amount)| amount - before.get(at).unwrap_or(&0))
    }

    fn is_steady(&self) -> bool {
        self.seen[0] == self.seen[2] && self.seen[1] == self.seen[2]
    }
}

impl Scheduler {
    /// A container has ended by itself, and is still on its leaf's books.
    #[inline]
    pub(crate) fn note_return(&mut self, slot: Slot) {
        let container = &self.containers[slot].container;
        if let Some(outlook) = self.monitor.outlooks.get_mut(container.partition.index()) {
            let holding = &self.queues[container.queue].holdings[container.partition];
            let is_spare = holding.used.memory > holding.guarantee.memory || holding.pending == Resources::NONE;
            outlook.returned += if is_spare && !container.is_opportunistic() { container.size.memory } else { 0 };
        }
    }

    /// Takes in what a round sees. Returns the MB that should come back within `await-turnover`.
    pub(super) fn look_ahead(&mut self, round: &mut Round, partition: PartitionId) -> i64 {
        let (now, policy, outlooks) = (round.now, &self.settings.policy, &mut self.monitor.outlooks);
        if policy.keep_growth == 0 && policy.clearing.awaits_turnover == 0 {
            outlooks.clear();
            return 0;
        }
        outlooks.resize_with(self.partitions.len(), Outlook::default);
        let outlook = &mut outlooks[partition.index()];

        let claimed = |claim: &Claim| (claim.used - claim.reserved + claim.pending).memory.min(claim.guarantee.memory);
        let claims = self.queues.iter().zip(round.ledger.claims[partition].iter());
        let claims = claims.map(|(queue, claim)| if queue.is_leaf() { claimed(claim) } else { 0 });
        let growths = outlook.claims.note(now, policy.keep_growth.max(1), claims.collect());
        // One leaf that wakes says nothing of the others.
        let (sum, most) = growths.fold((0, 0), |(sum, most), growth| (sum + growth, growth.max(most)));
        let growth = if policy.keep_growth > 0 { (sum - most).max(0) } else { 0 };
        self.changes += u64::from(std::mem::replace(&mut outlook.growth, growth) != growth);
        round.reads_clock |= !outlook.claims.is_steady();

        let returned: i64 = outlook.returns.note(now, TURNOVER_PERIOD, vec![outlook.returned]).sum();
        let elapsed = (TURNOVER_PERIOD + now % TURNOVER_PERIOD).max(self.settings.preemption.interval);
        (returned as f64 * policy.clearing.awaits_turnover as f64 / elapsed as f64) as i64
    }

    /// The MB that `keep-growth` holds back from borrowers, as of the last round.
    #[inline]
    pub(crate) fn expected_growth(&self, partition: PartitionId) -> i64 {
        self.monitor.outlooks.get(partition.index()).map_or(0, |outlook| outlook.growth)
    }
}
