//! The dominant calculator's shares. They stay out of line and take plain arrays, so that a caller under the memory
//! calculator computes memory alone.

use std::cmp::Ordering;

use super::quotient;
use crate::resources::KINDS;

type Amounts = [i64; KINDS];

#[inline(never)]
pub(super) fn largest_quotient(a: Amounts, b: Amounts) -> f32 {
    a.into_iter().zip(b).map(|(a, b)| quotient(a, b)).fold(0.0, f32::max)
}

#[inline(never)]
pub(super) fn compare_shares(whole: Amounts, a: Amounts, b: Amounts) -> Ordering {
    if whole[0] == 0 || whole.into_iter().fold(0, |signs, amount| signs | amount) < 0 {
        return compare_against_odd(&whole, &a, &b);
    }
    let difference = |kind: usize| if whole[kind] == 0 { 0 } else { a[kind] - b[kind] };
    let differences = [a[0] - b[0], difference(1), difference(2), difference(3)];
    order_of(differences).unwrap_or_else(|| compare_crossed(&whole, &a, &b))
}

/// An ideal share can be negative, and then more of that resource is a smaller share of it.
#[cold]
fn compare_against_odd(whole: &Amounts, a: &Amounts, b: &Amounts) -> Ordering {
    match *whole == [0; KINDS] {
        true => order_of(std::array::from_fn(|kind| a[kind] - b[kind])).unwrap_or(Ordering::Equal),
        false => order_of(std::array::from_fn(|kind| (a[kind] - b[kind]) * whole[kind].signum()))
            .unwrap_or_else(|| compare_crossed(whole, a, b)),
    }
}

/// `None` if each amount has more of something. Only then are shares needed.
#[inline]
fn order_of(differences: Amounts) -> Option<Ordering> {
    let has_less = differences.into_iter().fold(0, |signs, difference| signs | difference) < 0;
    let has_more = differences.into_iter().fold(0, |signs, difference| signs | -difference) < 0;
    (!(has_more && has_less)).then(|| has_more.cmp(&has_less))
}

#[inline(never)]
fn compare_crossed(whole: &Amounts, a: &Amounts, b: &Amounts) -> Ordering {
    match largest(shares(*whole, *a)).partial_cmp(&largest(shares(*whole, *b))) {
        Some(Ordering::Equal) | None => compare_lesser_shares(whole, a, b),
        Some(order) => order,
    }
}

#[inline(never)]
fn compare_lesser_shares(whole: &Amounts, a: &Amounts, b: &Amounts) -> Ordering {
    let [a, b] = [a, b].map(|amount| {
        let mut shares = shares(*whole, *amount);
        crate::tie_order::sort(&mut shares, |a, b| b.total_cmp(&a));
        shares
    });
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}

#[inline(never)]
pub(super) fn dominant_share(whole: Amounts, amount: Amounts) -> f64 {
    largest(shares(whole, amount))
}

/// A resource that the whole lacks has no say.
#[inline]
fn shares(whole: Amounts, amount: Amounts) -> [f64; KINDS] {
    let share =
        |kind: usize| if whole[kind] == 0 { f64::NEG_INFINITY } else { amount[kind] as f64 / whole[kind] as f64 };
    [share(0), share(1), share(2), share(3)]
}

#[inline]
fn largest(shares: [f64; KINDS]) -> f64 {
    shares.into_iter().fold(f64::NEG_INFINITY, |largest, share| if share > largest { share } else { largest })
}
