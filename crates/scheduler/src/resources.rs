//! Amounts of memory, CPU and custom resources.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// How many custom resources, such as GPUs, a cluster may have.
pub const CUSTOM_KINDS: usize = 2;
/// With memory and vcores.
pub const KINDS: usize = 2 + CUSTOM_KINDS;

/// An amount of every resource. Differences may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    /// In MB.
    pub memory: i64,
    pub vcores: i64,
    /// In the order of `Settings::custom_resources`.
    pub custom: [i64; CUSTOM_KINDS],
}

impl Resources {
    pub const NONE: Self = Self::new(0, 0);

    pub const fn new(memory: i64, vcores: i64) -> Self {
        Self { memory, vcores, custom: [0; CUSTOM_KINDS] }
    }

    #[inline]
    pub fn amounts(self) -> [i64; KINDS] {
        [self.memory, self.vcores, self.custom[0], self.custom[1]]
    }

    #[inline]
    pub fn from_fn(mut amount: impl FnMut(usize) -> i64) -> Self {
        Self { memory: amount(0), vcores: amount(1), custom: [amount(2), amount(3)] }
    }

    #[inline]
    pub(crate) fn map(self, f: impl Fn(i64) -> i64) -> Self {
        Self::from_fn(|kind| f(self.amounts()[kind]))
    }

    #[inline]
    pub(crate) fn zip(self, other: Self, f: impl Fn(i64, i64) -> i64) -> Self {
        Self::from_fn(|kind| f(self.amounts()[kind], other.amounts()[kind]))
    }

    /// The smaller amount of each resource.
    #[inline]
    pub fn each_min(self, other: Self) -> Self {
        self.zip(other, i64::min)
    }

    /// The larger amount of each resource.
    #[inline]
    pub fn each_max(self, other: Self) -> Self {
        self.zip(other, i64::max)
    }

    /// With negative amounts raised to zero.
    #[inline]
    pub fn non_negative(self) -> Self {
        self.each_max(Self::NONE)
    }

    /// The same, but custom resources stay as they are, as in Hadoop's subtraction that is meant to stop at zero.
    pub(crate) fn floored(self) -> Self {
        Self { custom: self.custom, ..self.non_negative() }
    }

    /// Whether no resource is above its amount in `other`, whatever the calculator.
    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.each_max(other) == other
    }

    /// Multiplies and truncates.
    #[inline]
    pub(crate) fn scaled(self, by: impl Into<f64>) -> Self {
        let by = by.into();
        self.map(|amount| (amount as f64 * by) as i64)
    }
}

impl Add for Resources {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for Resources {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul<u32> for Resources {
    type Output = Self;

    #[inline]
    fn mul(self, count: u32) -> Self {
        self.map(|amount| amount * i64::from(count))
    }
}

impl AddAssign for Resources {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Resources {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Resources {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::NONE, Self::add)
    }
}
