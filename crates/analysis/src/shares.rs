//! A queue's configured guarantee and maximum, as the queue mode in force reads them.

use headroom_scheduler::settings::{Basis, Capacity, Settings, Share, Vector};
use headroom_scheduler::{KINDS, Resources};

use crate::why::number;

/// A number for each resource, and what it is a number of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Configured([(f64, Basis); KINDS]);

impl Configured {
    pub fn guarantee(settings: &Settings, share: &Share) -> Self {
        match (settings.queue_mode.is_legacy, share.capacity) {
            (false, _) => share.vector.map_or(Self::percent(0.0), Self::vector),
            (true, Capacity::Percent(percent)) => Self::percent(percent),
            (true, Capacity::Weight(weight)) => Self([(weight.into(), Basis::Weight); KINDS]),
            (true, Capacity::Absolute) => Self::amounts(share.absolute),
        }
    }

    pub fn maximum(settings: &Settings, share: &Share) -> Self {
        let all = Self::percent(100.0);
        match (settings.queue_mode.is_legacy, share.capacity) {
            (false, _) => share.maximum_vector.filter(|parts| parts[0].value > 0.0).map_or(all, Self::vector),
            (true, Capacity::Absolute) if share.absolute_maximum == Resources::NONE => all,
            (true, Capacity::Absolute) => Self::amounts(share.absolute_maximum),
            (true, _) => Self::percent(share.maximum_percent),
        }
    }

    fn percent(percent: f32) -> Self {
        Self([(percent.into(), Basis::Percent); KINDS])
    }

    fn vector(parts: Vector) -> Self {
        Self(parts.map(|part| (part.value.into(), part.basis)))
    }

    pub fn amounts(amounts: Resources) -> Self {
        Self(amounts.amounts().map(|amount| (amount as f64, Basis::Absolute)))
    }

    /// The one percentage or weight that stands for every resource, if there is one.
    pub fn plain(self) -> Option<(f64, Basis)> {
        Some(self.0[0]).filter(|&first| first.1 != Basis::Absolute && self.0 == [first; KINDS])
    }

    pub fn as_percent(self) -> Option<f64> {
        self.plain().filter(|&(_, basis)| basis == Basis::Percent).map(|(percent, _)| percent)
    }

    /// Whether, as a maximum, it is lower than none at all.
    pub fn limits(self) -> bool {
        self.as_percent().is_none_or(|percent| percent < 100.0)
    }

    /// The memory that it names outright.
    pub fn absolute_memory(self) -> Option<i64> {
        (self.0[0].1 == Basis::Absolute).then_some(self.0[0].0 as i64)
    }

    pub fn times(self, factor: f64) -> Self {
        Self(self.0.map(|(value, basis)| match basis {
            Basis::Absolute => ((value * factor).ceil(), basis),
            Basis::Percent => ((value * factor).min(100.0), basis),
            Basis::Weight => (value.max(0.5) * factor, basis),
        }))
    }

    /// As a property's value.
    pub fn value(self, settings: &Settings) -> String {
        let part = |(value, basis)| number(value) + ["", "%", "w"][basis as usize];
        if let Some(plain) = self.plain() {
            return part(plain).trim_end_matches('%').into();
        }
        let names = ["memory", "vcores"].into_iter().chain(settings.custom_resources.iter().map(String::as_str));
        let parts: Vec<String> = names.zip(self.0).map(|(name, own)| [name, "=", &part(own)].concat()).collect();
        ["[", &parts.join(","), "]"].concat()
    }

    /// For a reader: `30%`, `weight 2`, or `64 GB, 50% of vcores`.
    pub fn describe(self, settings: &Settings) -> String {
        let part = |name: &str, (value, basis): (f64, Basis)| match (basis, name) {
            (Basis::Percent, "") => number(value) + "%",
            (Basis::Weight, "") => format!("weight {}", number(value)),
            (Basis::Percent, _) => format!("{}% of {name}", number(value)),
            (Basis::Weight, _) => format!("weight {} for {name}", number(value)),
            (Basis::Absolute, "memory") => crate::units::memory(value as i64),
            (Basis::Absolute, _) => format!("{} {name}", number(value)),
        };
        if let Some(plain) = self.plain() {
            return part("", plain);
        }
        let names = ["memory", "vcores"].into_iter().chain(settings.custom_resources.iter().map(String::as_str));
        names.zip(self.0).map(|(name, own)| part(name, own)).collect::<Vec<_>>().join(", ")
    }
}
