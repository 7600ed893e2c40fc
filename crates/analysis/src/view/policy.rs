//! What the debates' switches show: promises, victim orders and locality.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Amount, Phrase};
use crate::Tint;

/// The room that a node holds for the first app that it is promised to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Promised {
    pub app: String,
    pub tint: Tint,
    pub size: Amount,
    /// How many promises it has made to other apps.
    pub others: u32,
}

/// A leaf's containers as a victim order would give them up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub queue: Phrase,
    pub first: Vec<Candidate>,
    /// Of all that the order covers.
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub name: Phrase,
    pub tint: Tint,
    pub size: String,
    /// Empty under a named order.
    pub keys: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Locality {
    NodeLocal,
    RackLocal,
    OffSwitch,
}

impl Locality {
    pub const ALL: [Self; 3] = [Self::NodeLocal, Self::RackLocal, Self::OffSwitch];

    pub fn name(self) -> &'static str {
        ["node-local", "rack-local", "off-switch"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Node-local", "Rack-local", "Off-switch"][self as usize]
    }
}

/// Where a container truly is. The scheduler may have booked it as farther.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nearness {
    pub locality: Locality,
    /// How many times as long its task takes there.
    pub slowdown: f64,
}

impl Nearness {
    /// `1.5× as long`, unless it takes no longer.
    pub fn cost(self) -> Option<String> {
        (self.slowdown > 1.0).then(|| format!("{}× as long", self.slowdown))
    }
}

impl fmt::Display for Nearness {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.locality.name())?;
        self.cost().map_or(Ok(()), |cost| write!(out, ", {cost}"))
    }
}

/// A request's wait for a near node, in scheduling opportunities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delay {
    pub request: Phrase,
    pub missed: u32,
    /// How many it misses before it settles for each. `None` if it never will.
    pub rack_local: Option<u32>,
    pub off_switch: Option<u32>,
}
