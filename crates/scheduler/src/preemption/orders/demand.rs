//! The app that uses and asks for the most memory is drained first, and the newest among equals.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};

pub(super) struct Demand;

impl VictimOrder for Demand {
    fn offer<'a>(&self, mut field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        let scheduler = field.scheduler;
        crate::sort::by_key(&mut field.apps, |&app| Reverse((scheduler.live_app(app).attempt.demand().memory, app)));
        field.drain_in_turn(picker)
    }
}
