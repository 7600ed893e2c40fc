//! Comparing and rounding resources, in the number widths of Hadoop's two calculators.

mod counting;
mod dominant;

use std::cmp::Ordering;

pub(crate) use self::counting::{AsSet, ByMemory, Counting, by_calculator};
use self::dominant::{compare_shares, dominant_share, largest_quotient};
use crate::Resources;
use crate::resources::KINDS;
use crate::settings::{Calculator, Settings};

/// Whatever the memory calculator computes has one vcore, or none if it has no memory.
#[inline]
fn of_memory(memory: i64) -> Resources {
    Resources::new(memory, i64::from(memory > 0))
}

#[inline]
fn up_to(amount: i64, step: i64) -> i64 {
    if step <= 1 { amount } else { down_to(amount + step - 1, step) }
}

#[inline]
fn down_to(amount: i64, step: i64) -> i64 {
    match step {
        ..=1 => amount,
        // The usual steps need no division.
        _ if step & (step - 1) == 0 && amount >= 0 => amount & -step,
        _ => amount / step * step,
    }
}

/// `ceil` is a library call on processors without SSE4.
#[inline]
fn ceiling(value: impl Into<f64>) -> i64 {
    let value = value.into();
    let whole = value as i64;
    whole.saturating_add(i64::from((whole as f64) < value))
}

#[inline]
fn quotient(a: i64, b: i64) -> f32 {
    if a == 0 && b == 0 { 0.0 } else { a as f32 / b as f32 }
}

impl Calculator {
    /// Comparisons in terms of shares of `whole`.
    #[inline]
    pub(crate) fn against(self, whole: Resources) -> Scale {
        Scale { calculator: self, whole }
    }

    /// Whether `a` is the greater in terms of shares of `whole`.
    pub fn exceeds(self, whole: Resources, a: Resources, b: Resources) -> bool {
        self.against(whole).greater(a, b)
    }

    /// Applies `f` to each resource that counts.
    #[cfg_attr(for_speed, inline(always))]
    fn each(self, a: Resources, b: Resources, f: impl Fn(i64, i64) -> i64) -> Resources {
        #[inline(never)]
        fn each_kind(a: [i64; KINDS], b: [i64; KINDS], f: impl Fn(i64, i64) -> i64) -> Resources {
            Resources::from_fn(|kind| f(a[kind], b[kind]))
        }
        match self {
            Self::Memory => of_memory(f(a.memory, b.memory)),
            Self::Dominant => each_kind(a.amounts(), b.amounts(), f),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn any(self, amount: Resources, test: impl Fn(i64) -> bool) -> bool {
        match self {
            Self::Memory => test(amount.memory),
            Self::Dominant => amount.amounts().into_iter().any(test),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn fits(self, size: Resources, room: Resources) -> bool {
        !self.any_positive(size - room)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn any_positive(self, amount: Resources) -> bool {
        self.any(amount, |value| value > 0)
    }

    /// Whether a request for `size` fits, looking only at the resources that it asks for.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn has_all_asked(self, size: Resources, room: Resources) -> bool {
        !self.any_positive(size.zip(room, |size, room| i64::from(size > 0 && size > room)))
    }

    /// Without what it pays no heed to.
    #[inline]
    pub(crate) fn counted(self, amount: Resources) -> Resources {
        if self == Self::Memory { Resources::new(amount.memory, 0) } else { amount }
    }

    /// Whether `free` is below zero by a whole `size` or more.
    #[inline]
    pub(crate) fn is_overdrawn(self, free: Resources, size: Resources) -> bool {
        self.any_positive(free.zip(size, |free, size| i64::from(size > 0 && free + size <= 0)))
    }

    /// The largest quotient among the resources that count.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn ratio(self, a: Resources, b: Resources) -> f32 {
        match self {
            Self::Memory => quotient(a.memory, b.memory),
            Self::Dominant => largest_quotient(a.amounts(), b.amounts()),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn round_up(self, amount: Resources, step: Resources) -> Resources {
        self.each(amount, step, up_to)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn round_down(self, amount: Resources, step: Resources) -> Resources {
        self.each(amount, step, down_to)
    }

    /// The size of the container that a request for `asked` gets.
    #[inline]
    pub(crate) fn container_size(self, asked: Resources, minimum: Resources, maximum: Resources) -> Resources {
        self.each(self.round_up(asked.each_max(minimum), minimum), maximum, i64::min)
    }

    /// Multiplies, then rounds up to whole steps.
    #[inline]
    pub(crate) fn scale_up(self, amount: Resources, by: impl Into<f64>, step: Resources) -> Resources {
        let by = by.into();
        self.each(amount, step, |amount, step| {
            let product = amount as f64 * by;
            let whole = if self == Self::Memory { (product + 0.5) as i64 } else { ceiling(product as f32) };
            up_to(whole, step)
        })
    }

    /// Takes its own fraction of each resource.
    #[inline]
    pub(crate) fn portion(self, amount: Resources, fraction: impl Fn(usize) -> f32) -> Resources {
        let product = |kind: usize| amount.amounts()[kind] as f64 * f64::from(fraction(kind));
        match self {
            Self::Memory => of_memory((product(0) + 0.5) as i64),
            Self::Dominant => Resources::from_fn(|kind| ceiling(product(kind))),
        }
    }

    /// Multiplies, then rounds down to whole steps.
    pub(crate) fn scale_down(self, amount: Resources, by: f32, step: Resources) -> Resources {
        self.each(amount, step, |amount, step| down_to((amount as f64 * f64::from(by)) as i64, step))
    }

    /// One of `parts` equal parts, rounded up; nothing if there are none.
    #[inline]
    pub(crate) fn split(self, amount: Resources, parts: f32) -> Resources {
        self.each(amount, amount, |amount, _| if parts == 0.0 { 0 } else { ceiling(amount as f32 / parts) })
    }

    /// `percent` of `amount`, rounded up.
    #[inline]
    pub(crate) fn percent(self, amount: Resources, percent: f32) -> Resources {
        self.each(amount.scaled(percent), amount, |hundredfold, _| (hundredfold + 99) / 100)
    }
}

impl Settings {
    /// Whether `amount` has nothing left of some resource that counts.
    pub(crate) fn is_any_exhausted(&self, amount: Resources) -> bool {
        let kinds = if self.calculator == Calculator::Memory { 1 } else { 2 + self.custom_resources.len() };
        amount.amounts()[..kinds].iter().any(|&value| value <= 0)
    }
}

/// A calculator and the amount that shares are taken of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    calculator: Calculator,
    whole: Resources,
}

impl Scale {
    #[cfg_attr(for_speed, inline(always))]
    pub fn compare(self, a: Resources, b: Resources) -> Ordering {
        match self.calculator {
            Calculator::Memory => a.memory.cmp(&b.memory),
            Calculator::Dominant => compare_shares(self.whole.amounts(), a.amounts(), b.amounts()),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn less(self, a: Resources, b: Resources) -> bool {
        self.compare(a, b).is_lt()
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn greater(self, a: Resources, b: Resources) -> bool {
        self.compare(a, b).is_gt()
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn is_positive(self, amount: Resources) -> bool {
        self.greater(amount, Resources::NONE)
    }

    /// One of the two as a whole; `a` on a tie.
    #[cfg_attr(for_speed, inline(always))]
    pub fn min(self, a: Resources, b: Resources) -> Resources {
        if self.greater(a, b) { b } else { a }
    }

    /// One of the two as a whole; `a` on a tie.
    #[cfg_attr(for_speed, inline(always))]
    pub fn max(self, a: Resources, b: Resources) -> Resources {
        if self.less(a, b) { b } else { a }
    }

    /// The quotient of two dominant shares.
    #[cfg_attr(for_speed, inline(always))]
    pub fn divide(self, a: Resources, b: Resources) -> f32 {
        if self.calculator == Calculator::Memory {
            return quotient(a.memory, b.memory);
        }
        let result = {
            let share = |amount: Resources| dominant_share(self.whole.amounts(), amount.amounts()).max(0.0);
            (share(a) / share(b)) as f32
        };
        // The sign of a computed NaN depends on the processor, and would decide how it sorts.
        if result.is_nan() { f32::NAN } else { result }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_a_truncated_float_product() {
        assert_eq!(Resources::new(655_360, 160).scaled(0.7_f32), Resources::new(458_751, 111));
    }

    #[test]
    fn the_memory_calculator_grants_one_vcore() {
        let (minimum, maximum) = (Resources::new(1024, 1), Resources::new(8192, 4));
        let asked = Resources::new(1500, 3);
        assert_eq!(Calculator::Memory.container_size(asked, minimum, maximum), Resources::new(2048, 1));
        assert_eq!(Calculator::Dominant.container_size(asked, minimum, maximum), Resources::new(2048, 3));
    }

    #[test]
    fn the_dominant_share_decides_and_the_next_breaks_a_tie() {
        let scale = Calculator::Dominant.against(Resources::new(1000, 10));
        assert!(scale.less(Resources::new(400, 1), Resources::new(100, 5)));
        assert!(scale.greater(Resources::new(500, 2), Resources::new(100, 5)));
    }

    #[test]
    fn more_of_a_negative_whole_is_a_smaller_share() {
        let scale = Calculator::Dominant.against(Resources::new(2048, -1));
        assert!(scale.less(Resources::new(2048, 4), Resources::new(2048, -1)));
    }
}
