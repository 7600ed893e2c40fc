//! What containers really use, as against what they were allocated.

use std::ops::{Add, Sub};

use crate::Resources;
use crate::settings::Thresholds;

/// Memory is in MB, and CPU in thousandths of a vcore. Differences may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub memory: i64,
    pub millicores: i64,
}

impl Usage {
    /// So many percent of an allocation's memory, and of its vcores.
    #[inline]
    pub fn of(size: Resources, memory_percent: u16, cpu_percent: u16) -> Self {
        let memory = size.memory * i64::from(memory_percent) / 100;
        Self { memory, millicores: size.vcores * i64::from(cpu_percent) * 10 }
    }

    /// The use at which a node of this size reaches the thresholds.
    pub fn at(thresholds: Thresholds, size: Resources) -> Self {
        let millicores = (thresholds.cpu * (size.vcores * 1000) as f64 + 0.5) as i64;
        Self { memory: (thresholds.memory * size.memory as f64) as i64, millicores }
    }

    /// With CPU as the nearest whole number of vcores.
    #[inline]
    pub fn rounded(self) -> Resources {
        Resources::new(self.memory, (self.millicores + 500).div_euclid(1000))
    }
}

impl Add for Usage {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { memory: self.memory + other.memory, millicores: self.millicores + other.millicores }
    }
}

impl Sub for Usage {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { memory: self.memory - other.memory, millicores: self.millicores - other.millicores }
    }
}
