//! Holding back from borrowers what would soon have to be taken from them again.

use crate::{PartitionId, QueueId, Resources, Scheduler};

/// Would a container for a leaf that has its guarantee leave enough free for those that do not? Amounts are in MB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loan {
    /// What would be neither used nor reserved.
    pub left: i64,
    /// `keep-free` of the partition and the expected growth, or its leaves' unused guarantees if those are less.
    pub kept: i64,
    /// What `keep-growth` adds to that.
    pub for_growth: i64,
    pub passes: bool,
}

impl Scheduler {
    /// `None` if nothing is kept from this leaf.
    #[inline]
    pub(super) fn check_loan(&self, leaf: QueueId, partition: PartitionId, size: Resources) -> Option<Loan> {
        let policy = &self.settings.policy;
        (policy.keep_free > 0.0 || policy.keep_growth > 0).then(|| self.assess_loan(leaf, partition, size))?
    }

    fn assess_loan(&self, leaf: QueueId, partition: PartitionId, size: Resources) -> Option<Loan> {
        let (own, root) = (self.holding(leaf, partition), self.holding(QueueId::ROOT, partition));
        let running = own.used - own.reserved;
        // A leaf that runs no task could otherwise wait for ever on an idle cluster.
        if self.cluster_scale().less(running, own.guarantee) || running.memory <= own.masters.memory {
            return None;
        }
        let whole = self.totals.partitions[partition];
        let always = whole.scaled(self.settings.policy.keep_free / 100.0).memory;
        let (left, most) = ((whole - root.used - size).memory, always + self.expected_growth(partition));
        if left >= most {
            return None;
        }
        let leaves = self
            .queues
            .iter()
            .filter(|queue| queue.is_leaf() && !queue.is_removed)
            .map(|queue| &queue.holdings[partition]);
        let kept = leaves.map(|holding| (holding.guarantee - holding.used).memory.max(0)).sum::<i64>().min(most);
        (kept > 0).then_some(Loan { left, kept, for_growth: (kept - always).max(0), passes: left >= kept })
    }
}
