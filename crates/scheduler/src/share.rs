//! What a queue is configured to have of one partition.

use serde::{Deserialize, Serialize};

use crate::Resources;
use crate::resources::KINDS;

/// Which of Hadoop's two ways turns shares into amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueueMode {
    /// Siblings all have percentages, all weights or all absolute amounts. Otherwise each resource has a [`Part`].
    pub is_legacy: bool,
    /// As at the start. A refresh that leaves legacy mode changes the amounts, but not how fractions follow from them.
    pub was_legacy: bool,
}

/// Hadoop reads each capacity in the manner of both modes, whichever is in force.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// By `accessible-node-labels`. The default partition always is.
    pub accessible: bool,
    /// Whether the queue has any key for the label. For the default partition it always counts as having one.
    pub is_written: bool,
    pub capacity: Capacity,
    /// In percent of the parent's maximum, with Hadoop's -1 already read as 100.
    pub maximum_percent: f32,
    /// The label's own `maximum-am-resource-percent`, else the queue's.
    pub maximum_am_share: f32,
    /// The amounts of [`Capacity::Absolute`]. In either mode they break ties between siblings.
    pub absolute: Resources,
    /// Its own or its parent's; nothing if there is none.
    pub absolute_maximum: Resources,
    /// The guarantee and the maximum outside legacy mode. A queue without a guarantee is never sized there.
    pub vector: Option<Vector>,
    pub maximum_vector: Option<Vector>,
}

/// A guarantee as legacy mode reads it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Capacity {
    /// Of the parent's guarantee.
    Percent(f32),
    /// Against the weights of its siblings.
    Weight(f32),
    Absolute,
}

/// Memory, vcores and the custom resources. The places of resources that the cluster lacks repeat memory's part.
pub type Vector = [Part; KINDS];

/// A queue's part of one resource.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub value: f32,
    pub basis: Basis,
}

/// In the order in which they are served. Each takes from what those before it have left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    Absolute,
    Percent,
    Weight,
}

impl Share {
    /// For a label that a queue has no key for.
    pub const NONE: Self = Self {
        accessible: false,
        is_written: false,
        capacity: Capacity::Percent(0.0),
        maximum_percent: 0.0,
        maximum_am_share: 0.0,
        absolute: Resources::NONE,
        absolute_maximum: Resources::NONE,
        vector: None,
        maximum_vector: None,
    };

    /// The same percentage or weight of every resource, in both modes, and no maximum. It has no AM share yet.
    pub fn of(capacity: Capacity) -> Self {
        let part = match capacity {
            Capacity::Percent(value) => Part { value, basis: Basis::Percent },
            Capacity::Weight(value) => Part { value, basis: Basis::Weight },
            Capacity::Absolute => Part { value: 0.0, basis: Basis::Absolute },
        };
        let vector = Some([part; KINDS]);
        Self { accessible: true, is_written: true, capacity, maximum_percent: 100.0, vector, ..Self::NONE }
    }

    /// 0 unless it is a plain percentage.
    pub fn fraction(&self) -> f32 {
        if let Capacity::Percent(percent) = self.capacity { percent / 100.0 } else { 0.0 }
    }

    /// A vector with one weight for every resource counts too.
    pub fn weight(&self) -> Option<f32> {
        match (self.capacity, self.vector) {
            (Capacity::Weight(weight), _) => Some(weight),
            (_, Some(parts @ [first, ..])) if first.basis == Basis::Weight && parts == [first; KINDS] => {
                Some(first.value)
            }
            _ => None,
        }
    }

    /// Whether the guarantee is all absolute amounts.
    pub fn is_absolute(&self, mode: QueueMode) -> bool {
        match mode.is_legacy {
            true => self.capacity == Capacity::Absolute,
            false => self.vector.is_some_and(|parts| parts.iter().all(|part| part.basis == Basis::Absolute)),
        }
    }
}
