//! What a node does with a container that has just arrived. This is what YARN-6706 changed.

mod before;
mod patch;
mod shipped;

use super::{NodeQueue, Orders, Tenant};
use crate::Execution;
use crate::settings::NodeRules;

pub(super) trait Rules<K> {
    /// Whether a node whose line has no places starts such a container without looking at its room.
    fn starts_unchecked(&self, execution: Execution) -> bool;

    /// How many opportunistic containers a line of so many places really holds.
    fn holds(&self, places: u32) -> u32 {
        places
    }

    fn receive(&self, queue: &mut NodeQueue<K>, tenant: Tenant<K>, orders: &mut Orders<K>);
}

#[inline]
pub(super) fn of<'a, K: Copy + PartialEq + 'a>(rules: NodeRules) -> &'a dyn Rules<K> {
    match rules {
        NodeRules::Before => &before::Before,
        NodeRules::Patch => &patch::Patch,
        NodeRules::Shipped => &shipped::Shipped,
    }
}
