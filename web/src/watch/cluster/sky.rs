//! The space above the nodes, which overhanging reservations, kills and callouts share.

use headroom_analysis::view::{Amount, Node};

/// In hundredths of the tallest node.
const LEAST_HEIGHT: i64 = 27;
/// A callout is about as wide as this share of the row.
const CALLOUT_SHARE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// In hundredths of the tallest node. It grows in steps, so that the picture seldom moves.
pub fn height(nodes: &[Node], tallest: Amount) -> i64 {
    let tops = nodes.iter().filter_map(|node| Some(node.size - node.free + node.reservation.as_ref()?.size));
    let tops = tops.chain(nodes.iter().map(|node| node.size + node.excess));
    // An evicted container needs its place above what overflows.
    let overflows = nodes.iter().filter(|node| node.meter.is_some() && node.overflow() > 0);
    let tops = tops.chain(overflows.map(|node| node.size + node.overflow() + tallest / 5));
    let needed = (tops.max().unwrap_or(0) - tallest) * 100 / tallest + 2;
    LEAST_HEIGHT + ((needed - LEAST_HEIGHT).max(0) + 24) / 25 * 25
}

/// Which side of its node each callout goes, most important first; `None` for one that would cover another.
pub fn sides(columns: &[usize], node_count: usize) -> Vec<Option<Side>> {
    let width = (node_count as f64 * CALLOUT_SHARE).ceil() as isize;
    let mut taken: Vec<_> = Vec::new();
    let place = |&column: &usize| {
        let (column, count) = (column as isize, node_count as isize);
        let mut choices = [(Side::Right, column + 1..column + 1 + width), (Side::Left, column - width..column)];
        if column * 2 >= count {
            choices.reverse();
        }
        let (side, cover) = choices.into_iter().find(|(_, cover)| {
            let is_clear = |other: &std::ops::Range<isize>| other.end <= cover.start || cover.end <= other.start;
            cover.start >= 0 && cover.end <= count && taken.iter().all(is_clear)
        })?;
        taken.extend([cover, column..column + 1]);
        Some(side)
    };
    columns.iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callouts_point_inwards_and_never_overlap() {
        assert_eq!(sides(&[8, 1], 10), [Some(Side::Left), Some(Side::Right)]);
        assert_eq!(sides(&[6, 4], 10), [Some(Side::Left), None]);
        assert_eq!(sides(&[8, 3], 10), [Some(Side::Left), Some(Side::Left)]);
        assert_eq!(sides(&[0], 1), [None]);
    }
}
