//! Stable sorts that share one compiled copy, for use off the hot paths.
//!
//! Each call of a slice's own `sort` compiles a copy of its own, which adds about 2 kB to what the page downloads.

use std::cmp::Ordering;

pub fn by_key<T: Clone, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn by<T: Clone>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
        *items = order.into_iter().map(|position| items[position].clone()).collect();
    }
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}
