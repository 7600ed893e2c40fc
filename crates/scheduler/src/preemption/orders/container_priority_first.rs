//! Levelling in tiers: no app loses a more urgent container while any app has one of its least urgent left.

use std::ops::ControlFlow;

use super::level::level;
use super::{Field, Picker, VictimOrder};
use crate::{App, Container};

pub(super) struct ContainerPriorityFirst;

impl VictimOrder for ContainerPriorityFirst {
    fn offer<'a>(&self, field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        level(&field, picker, tier)
    }
}

/// How many less urgent priorities its app has. Waiting tasks count, or a tier would move up as the one below is killed.
fn tier(app: &App, container: &Container) -> usize {
    if container.is_reservation {
        return 0;
    }
    let open = app.attempt.requests.iter().filter(|request| request.pending > 0 || request.running() > 0);
    let priorities = open.map(|request| request.key.priority);
    let (_, tier) = priorities.fold((container.request.priority, 0), |(highest, tier), priority| {
        if priority > highest { (priority, tier + 1) } else { (highest, tier) }
    });
    tier
}
