//! The container that was granted last goes first, whichever app has it. It has the least work to lose.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};

pub(super) struct Youngest;

impl VictimOrder for Youngest {
    fn offer<'a>(&self, field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        let all = field.apps.iter().flat_map(|&app| field.scheduler.possessions(app));
        let mut containers: Vec<_> = all.filter(|it| it.since >= field.earliest && !picker.is_spoken_for(it)).collect();
        crate::sort::by_key(&mut containers, |container| Reverse((container.is_reservation, container.since)));
        containers.into_iter().try_for_each(|container| picker.consider(container).map_continue(drop))
    }
}
