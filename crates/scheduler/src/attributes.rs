//! Node attributes, and the placement constraints that test them (YARN-3409).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{NodeId, Request, Scheduler};

/// A node's attributes, by name.
pub type Attributes = BTreeMap<String, String>;

/// `name=value` or `name!=value`. A node without the attribute meets only the second.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint {
    pub name: String,
    pub value: String,
    pub must_equal: bool,
}

impl Constraint {
    pub fn admits(&self, attributes: &Attributes) -> bool {
        (attributes.get(&self.name) == Some(&self.value)) == self.must_equal
    }
}

impl Scheduler {
    pub fn attributes_of(&self, node: NodeId) -> &Attributes {
        &self.attributes[self.nodes[node].spec.attributes]
    }

    #[inline]
    pub fn meets_constraints(&self, request: &Request, node: NodeId) -> bool {
        request.constraints.iter().all(|constraint| constraint.admits(self.attributes_of(node)))
    }
}
