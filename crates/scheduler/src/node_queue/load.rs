//! The three amounts by which a NodeManager counts. They are allocations: nothing is measured.

use std::iter::Sum;
use std::ops::{Add, Sub};

use crate::Resources;
use crate::settings::NodeManager;

/// Memory is in MB. Differences may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    pub memory: i64,
    pub virtual_memory: i64,
    pub vcores: i64,
}

impl Load {
    /// Virtual memory is cut to whole MB for each container and for the node, so parts can exceed their whole.
    pub(super) fn of(size: Resources, settings: &NodeManager) -> Self {
        let virtual_memory = (size.memory as f32 * settings.virtual_memory_ratio) as i64;
        Self { memory: size.memory, virtual_memory, vcores: size.vcores }
    }

    pub fn any_positive(self) -> bool {
        self.memory > 0 || self.virtual_memory > 0 || self.vcores > 0
    }

    pub(super) fn each_max(self, other: Self) -> Self {
        self.zip(other, i64::max)
    }

    fn zip(self, other: Self, f: fn(i64, i64) -> i64) -> Self {
        Self {
            memory: f(self.memory, other.memory),
            virtual_memory: f(self.virtual_memory, other.virtual_memory),
            vcores: f(self.vcores, other.vcores),
        }
    }
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, i64::add)
    }
}

impl Sub for Load {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, i64::sub)
    }
}

impl Sum for Load {
    fn sum<I: Iterator<Item = Self>>(loads: I) -> Self {
        loads.fold(Self::default(), Self::add)
    }
}
