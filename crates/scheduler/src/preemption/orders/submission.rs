//! The newest app is drained first, however its leaf orders allocation.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};

pub(super) struct Submission;

impl VictimOrder for Submission {
    fn offer<'a>(&self, mut field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        crate::sort::by_key(&mut field.apps, |&app| Reverse(app));
        field.drain_in_turn(picker)
    }
}
