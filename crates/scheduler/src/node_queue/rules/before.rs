//! Before YARN-6706 an arrival made no pass over the lines. It started only if nothing at all waited.

use super::Rules;
use crate::Execution;
use crate::node_queue::{NodeQueue, Orders, Tenant};

pub(super) struct Before;

impl<K: Copy + PartialEq> Rules<K> for Before {
    fn starts_unchecked(&self, _: Execution) -> bool {
        true
    }

    /// The test was "no longer than the limit", and came before the container joined.
    fn holds(&self, places: u32) -> u32 {
        places + 1
    }

    fn receive(&self, queue: &mut NodeQueue<K>, tenant: Tenant<K>, orders: &mut Orders<K>) {
        if queue.length() == 0 && queue.may_start(&tenant, queue.slack_for(tenant.execution)) {
            queue.start(tenant, orders);
        } else if queue.admit(tenant, orders) {
            queue.leave_waiting(tenant, orders);
        }
    }
}
