//! Textbook heap, sort and tree, for the places where a tie or an inconsistent comparison decides who is preempted.
//!
//! Rust's own collections leave those cases open, and may panic on them. These settle them as Java's do.

use std::cmp::Ordering;

/// A binary min-heap in which an item moves only past strictly larger ones.
pub(crate) struct Heap<T>(Vec<T>);

impl<T: Copy> Heap<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// In storage order, the smallest first.
    pub fn items(&self) -> &[T] {
        &self.0
    }

    pub fn push(&mut self, item: T, compare: impl Fn(T, T) -> Ordering) {
        let mut at = self.0.len();
        self.0.push(item);
        while at > 0 && compare(item, self.0[(at - 1) / 2]).is_lt() {
            self.0.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    pub fn pop(&mut self, compare: impl Fn(T, T) -> Ordering) -> Option<T> {
        let items = &mut self.0;
        let smallest = (!items.is_empty()).then(|| items.swap_remove(0))?;
        let mut at = 0;
        while 2 * at + 1 < items.len() {
            let left = 2 * at + 1;
            let child = left + usize::from(left + 1 < items.len() && compare(items[left], items[left + 1]).is_gt());
            if compare(items[at], items[child]).is_le() {
                break;
            }
            items.swap(at, child);
            at = child;
        }
        Some(smallest)
    }
}

/// A stable binary insertion sort that starts from the leading run, as Java sorts fewer than 32 items.
pub(crate) fn sort<T: Copy>(items: &mut [T], compare: impl Fn(T, T) -> Ordering) {
    let falls = |pair: &[T]| compare(pair[1], pair[0]).is_lt();
    let Some(falling) = items.windows(2).next().map(falls) else { return };
    let run = 1 + items.windows(2).take_while(|pair| falls(pair) == falling).count();
    if falling {
        items[..run].reverse();
    }
    for next in run..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = (low + high) / 2;
            if compare(items[next], items[middle]).is_lt() { high = middle } else { low = middle + 1 }
        }
        items[low..=next].rotate_right(1);
    }
}

/// The order in which a red-black tree holds `items` after inserting them one by one.
pub(crate) fn tree_order<T: Copy>(items: &[T], compare: impl Fn(T, T) -> Ordering) -> Vec<T> {
    let mut root = None;
    for &item in items {
        let mut top = insert(root.take(), item, &compare);
        top.red = false;
        root = Some(top);
    }
    let mut ordered = Vec::with_capacity(items.len());
    collect(&root, &mut ordered);
    ordered
}

type Tree<T> = Option<Box<Branch<T>>>;

struct Branch<T> {
    item: T,
    red: bool,
    sides: [Tree<T>; 2],
}

fn is_red<T>(tree: &Tree<T>) -> bool {
    tree.as_ref().is_some_and(|branch| branch.red)
}

fn insert<T: Copy>(tree: Tree<T>, item: T, compare: &impl Fn(T, T) -> Ordering) -> Box<Branch<T>> {
    let Some(mut top) = tree else { return Box::new(Branch { item, red: true, sides: [None, None] }) };
    let side = usize::from(compare(item, top.item).is_gt());
    let mut child = insert(top.sides[side].take(), item, compare);
    if !child.red || !child.sides.iter().any(is_red) {
        top.sides[side] = Some(child);
        return top;
    }
    top.red = true;
    if let Some(uncle) = top.sides[1 - side].as_mut().filter(|uncle| uncle.red) {
        (uncle.red, child.red) = (false, false);
        top.sides[side] = Some(child);
        return top;
    }
    if let Some(inner) = child.sides[1 - side].take_if(|inner| inner.red) {
        child = lift(inner, child, 1 - side);
    }
    child.red = false;
    lift(child, top, side)
}

/// Rotates `child`, which hung on `side` of `parent`, above it.
fn lift<T>(mut child: Box<Branch<T>>, mut parent: Box<Branch<T>>, side: usize) -> Box<Branch<T>> {
    parent.sides[side] = child.sides[1 - side].take();
    child.sides[1 - side] = Some(parent);
    child
}

fn collect<T: Copy>(tree: &Tree<T>, ordered: &mut Vec<T>) {
    if let Some(branch) = tree {
        collect(&branch.sides[0], ordered);
        ordered.push(branch.item);
        collect(&branch.sides[1], ordered);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_three_sort_under_a_consistent_order() {
        let shuffled: Vec<u32> = (0..101).map(|n| n * 37 % 101).collect();
        let sorted: Vec<u32> = (0..101).collect();
        let compare = |a: u32, b: u32| a.cmp(&b);

        let mut heap = Heap::new();
        shuffled.iter().for_each(|&item| heap.push(item, compare));
        assert_eq!(std::iter::from_fn(|| heap.pop(compare)).collect::<Vec<_>>(), sorted);

        let mut items = shuffled.clone();
        sort(&mut items, compare);
        assert_eq!(items, sorted);
        assert_eq!(tree_order(&shuffled, compare), sorted);
    }

    #[test]
    fn the_heap_yields_ties_first_then_from_the_back() {
        let mut heap = Heap::new();
        (0..4).for_each(|item| heap.push(item, |_, _| Ordering::Equal));
        assert_eq!(std::iter::from_fn(|| heap.pop(|_, _| Ordering::Equal)).collect::<Vec<_>>(), [0, 3, 2, 1]);
    }
}
