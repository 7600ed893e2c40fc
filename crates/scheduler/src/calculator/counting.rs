//! The hot paths are compiled a second time for the memory calculator, where three of four resources then cost nothing.

use super::Scale;
use crate::settings::Calculator;
use crate::{PartitionId, Scheduler};

/// Where a rule gets its calculator from.
pub(crate) trait Counting {
    fn of(set: Calculator) -> Calculator;

    #[inline]
    fn calculator(scheduler: &Scheduler) -> Calculator {
        Self::of(scheduler.settings.calculator)
    }

    #[inline]
    fn cluster_scale(scheduler: &Scheduler) -> Scale {
        Self::calculator(scheduler).against(scheduler.totals.cluster)
    }

    #[inline]
    fn partition_scale(scheduler: &Scheduler, partition: PartitionId) -> Scale {
        Self::calculator(scheduler).against(scheduler.totals.partitions[partition])
    }
}

/// From the settings. This is always right.
pub(crate) struct AsSet;

/// Only for [`by_calculator`].
pub(crate) struct ByMemory;

impl Counting for AsSet {
    #[inline]
    fn of(set: Calculator) -> Calculator {
        set
    }
}

impl Counting for ByMemory {
    #[inline]
    fn of(_: Calculator) -> Calculator {
        Calculator::Memory
    }
}

/// Calls a method of the scheduler with the quickest [`Counting`] that is right.
macro_rules! by_calculator {
    ($scheduler:ident.$method:ident($($argument:expr),*)) => {
        if cfg!(for_speed) && $scheduler.settings.calculator == $crate::settings::Calculator::Memory {
            $scheduler.$method::<$crate::calculator::ByMemory>($($argument),*)
        } else {
            $scheduler.$method::<$crate::calculator::AsSet>($($argument),*)
        }
    };
}
pub(crate) use by_calculator;
