//! Elastic memory control (YARN-4599, YARN-6677): who dies when a node's memory is really used up.

use super::{NodeQueue, Order, Orders, Tenant, TenantState};
use crate::{Execution, MemoryShortage};

impl<K: Copy + PartialEq> NodeQueue<K> {
    /// Kills one container if they use more than the node has: opportunistic before guaranteed, then one that is above
    /// its request, then the last to start. `memory_of` gives a container's use, unless it no longer runs.
    pub fn handle_memory_use(&mut self, memory_of: &dyn Fn(K) -> Option<i64>, orders: &mut Orders<K>) {
        let uses = || self.running.iter().enumerate().filter_map(|(at, it)| Some((at, it, memory_of(it.key)?)));
        let total: i64 = uses().map(|(.., memory)| memory).sum();
        let rank = |(at, tenant, memory): (usize, &Tenant<K>, i64)| {
            (tenant.execution == Execution::Opportunistic, memory > tenant.size.memory, at)
        };
        if let Some((_, is_above_request, at)) = uses().map(rank).max().filter(|_| total > self.capacity.memory) {
            let shortage = MemoryShortage { percent: self.percent_of_memory(total), is_above_request };
            self.running[at].state = TenantState::Dying;
            orders.push((self.running[at].key, Order::KillForMemory(shortage)));
        }
    }
}
