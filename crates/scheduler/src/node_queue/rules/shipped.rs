//! What Hadoop released: the patch, but a node without a line starts guaranteed containers unchecked again (YARN-7185).

use super::Rules;
use super::patch::Patch;
use crate::Execution;
use crate::node_queue::{NodeQueue, Orders, Tenant};

pub(super) struct Shipped;

impl<K: Copy + PartialEq> Rules<K> for Shipped {
    fn starts_unchecked(&self, execution: Execution) -> bool {
        execution == Execution::Guaranteed
    }

    fn receive(&self, queue: &mut NodeQueue<K>, tenant: Tenant<K>, orders: &mut Orders<K>) {
        Patch.receive(queue, tenant, orders);
    }
}
