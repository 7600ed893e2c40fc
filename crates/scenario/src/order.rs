//! Sorting that keeps the page small.
//!
//! Each use of the standard sorts compiles to a copy of its own, as does each `collect` into a B-tree.

use std::collections::BTreeSet;

/// A stable sort. Only the ranks are sorted, so one copy serves every type of item.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl FnMut(&T) -> (u64, usize)) {
    items.sort_by_cached_key(rank);
}

pub(crate) fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}
