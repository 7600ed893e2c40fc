//! The app with the lowest priority is drained first, and the newest among equals.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};

pub(super) struct Priority;

impl VictimOrder for Priority {
    fn offer<'a>(&self, mut field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        let scheduler = field.scheduler;
        crate::sort::by_key(&mut field.apps, |&app| (scheduler.live_app(app).priority, Reverse(app)));
        field.drain_in_turn(picker)
    }
}
