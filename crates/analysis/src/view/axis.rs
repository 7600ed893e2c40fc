//! The resource that heights and lengths stand for.

use arrayvec::ArrayString;
use headroom_scheduler::settings::Settings;
use headroom_scheduler::{CUSTOM_KINDS, Resources};
use serde::{Deserialize, Serialize};

use crate::units::{self, Unit};

/// MB, vcores or pieces, by the [`Axis`] that was asked for.
pub type Amount = i64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    #[default]
    Memory,
    Vcores,
    /// By its place among the scenario's custom resources, with as much of its name as fits a button.
    Custom(u8, ArrayString<16>),
}

impl Axis {
    pub const MOST: usize = 2 + CUSTOM_KINDS;

    pub fn all(settings: &Settings) -> impl Iterator<Item = Self> + Clone {
        [Self::Memory, Self::Vcores].into_iter().chain(Self::custom(settings))
    }

    /// `yarn.io/gpu` is known as `gpu`.
    pub fn custom(settings: &Settings) -> impl Iterator<Item = Self> + Clone {
        (0..).zip(&settings.custom_resources).map(|(kind, name)| {
            let mut short = ArrayString::new();
            _ = name.rsplit('/').next().unwrap_or(name).chars().try_for_each(|letter| short.try_push(letter));
            Self::Custom(kind, short)
        })
    }

    /// Its place in [`all`](Self::all).
    pub fn index(self) -> usize {
        match self {
            Self::Memory => 0,
            Self::Vcores => 1,
            Self::Custom(kind, _) => 2 + usize::from(kind),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Memory => "Memory",
            Self::Vcores => "vcores",
            Self::Custom(_, name) => name,
        }
    }

    /// `6 GB`, `2 vcores` or `1 gpu`.
    pub fn write(self, amount: Amount) -> String {
        match self {
            Self::Memory => units::memory(amount),
            _ if amount < 0 => format!("−{}", self.write(-amount)),
            Self::Vcores => units::count(amount.unsigned_abs(), "vcore"),
            Self::Custom(_, name) => format!("{} {name}", units::grouped(amount.unsigned_abs())),
        }
    }

    /// The unit for figures up to `largest`.
    pub fn unit(&self, largest: Amount) -> Unit<'_> {
        if *self == Self::Memory { Unit::for_memory(largest) } else { Unit { name: self.name(), size: 1 } }
    }

    pub fn of(self, resources: Resources) -> Amount {
        Self::amounts(resources)[self.index()]
    }

    /// By [`index`](Self::index).
    pub(crate) fn amounts(Resources { memory, vcores, custom: [first, second] }: Resources) -> [Amount; Self::MOST] {
        [memory, vcores, first, second]
    }
}
