//! A user's own rule. Ties go as under `submission`.

use std::cmp::{Ordering, Reverse};
use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};
use crate::policy::Rule;

impl VictimOrder for Rule {
    fn offer<'a>(&self, mut field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        crate::sort::by_key(&mut field.apps, |&app| Reverse(app));
        let all = field.apps.iter().flat_map(|&app| field.scheduler.possessions(app));
        let mut containers: Vec<_> = all.filter(|container| !picker.is_spoken_for(container)).enumerate().collect();
        let mut keys = Vec::new();
        containers.iter().for_each(|(_, container)| self.evaluate(field.scheduler, field.now, container, &mut keys));

        let keys_of = |at: usize| &keys[at * self.keys.len()..][..self.keys.len()];
        crate::sort::by(&mut containers, |a, b| keys_of(a.0).partial_cmp(keys_of(b.0)).unwrap_or(Ordering::Equal));
        containers.into_iter().try_for_each(|(_, container)| picker.consider(container).map_continue(drop))
    }
}
