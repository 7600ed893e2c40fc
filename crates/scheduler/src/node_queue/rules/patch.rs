//! The patch of YARN-6706: every container goes through its line, and every arrival makes a pass over both.

use super::Rules;
use crate::Execution;
use crate::node_queue::{NodeQueue, Orders, Tenant};

pub(super) struct Patch;

impl<K: Copy + PartialEq> Rules<K> for Patch {
    fn starts_unchecked(&self, _: Execution) -> bool {
        false
    }

    fn receive(&self, queue: &mut NodeQueue<K>, tenant: Tenant<K>, orders: &mut Orders<K>) {
        if tenant.execution == Execution::Opportunistic {
            queue.start_what_fits(orders);
        }
        if queue.admit(tenant, orders) {
            queue.start_what_fits(orders);
            // It joined last, so it still waits if anything in its line does.
            if !queue.line(tenant.execution).is_empty() {
                queue.leave_waiting(tenant, orders);
            }
        }
    }
}
