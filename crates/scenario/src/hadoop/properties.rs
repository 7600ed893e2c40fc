//! Hadoop's flat configuration, with the place where each property was written.

use std::collections::HashMap;
use std::ops::Range;

use headroom_scheduler::Release;

#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub name: String,
    pub value: String,
    /// `None`, like `value_span`, for one that Headroom supplied.
    pub key_span: Option<Range<usize>>,
    pub value_span: Option<Range<usize>>,
}

/// In the order in which they were first set.
#[derive(Clone, Default)]
pub(crate) struct Properties {
    list: Vec<Property>,
    positions: HashMap<String, usize, foldhash::fast::RandomState>,
    /// Who reads them.
    pub release: Release,
}

impl Properties {
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.positions.get(name).map(|&position| &self.list[position])
    }

    /// Returns the one that it replaces.
    pub fn set(&mut self, property: Property) -> Option<Property> {
        let position = *self.positions.entry(property.name.clone()).or_insert(self.list.len());
        match self.list.get_mut(position) {
            Some(earlier) => Some(std::mem::replace(earlier, property)),
            None => {
                self.list.push(property);
                None
            }
        }
    }

    pub fn set_if_absent(&mut self, name: String, value: String, span: Option<Range<usize>>) {
        if self.get(&name).is_none() {
            self.set(Property { name, value, key_span: span.clone(), value_span: span });
        }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Property> {
        self.list.iter()
    }
}
