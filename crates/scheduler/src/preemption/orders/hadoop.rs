//! Hadoop's order: the app that would be served last is drained first.

use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};

pub(super) struct Hadoop;

impl VictimOrder for Hadoop {
    fn offer<'a>(&self, field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        field.drain_in_turn(picker)
    }
}
