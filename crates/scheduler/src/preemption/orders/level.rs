//! Levelling (YARN-3510): the next victim always comes from the app that has the most left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::{Field, Picker, VictimOrder};
use crate::queue::fair_load;
use crate::settings::AppOrder;
use crate::{App, Container};

pub(super) struct Level;

impl VictimOrder for Level {
    fn offer<'a>(&self, field: Field<'a>, picker: &mut dyn Picker<'a>) -> ControlFlow<()> {
        level(&field, picker, |_, _| 0)
    }
}

/// What an app has left to give.
struct Stock<'a, I> {
    app: &'a App,
    /// In MB.
    held: i64,
    rest: I,
}

/// Levels over the containers of the lowest `tier`, then over those of the next.
pub(super) fn level<'a>(
    field: &Field<'a>,
    picker: &mut dyn Picker<'a>,
    tier: fn(&App, &Container) -> usize,
) -> ControlFlow<()> {
    let scheduler = field.scheduler;
    let mut stocks = Vec::new();
    for &app in &field.apps {
        let left = scheduler.possessions(app).filter(|it| !it.is_opportunistic() && !picker.is_spoken_for(it));
        let held = left.map(|container| container.size.memory).sum();
        stocks.push(Stock { app: scheduler.live_app(app), held, rest: scheduler.possessions(app).peekable() });
    }
    let place = |at: usize, stock: &Stock<'a, _>, next: &Container| {
        let is_weighted = scheduler.queues[next.queue].settings.app_order == AppOrder::Fair { size_based_weight: true };
        let load = fair_load(stock.held, stock.app.attempt.demand().memory, is_weighted);
        // The bits of floats that are not negative sort as the floats do.
        (Reverse(tier(stock.app, next)), load.to_bits(), stock.app.id, at)
    };
    let mut fullest = BinaryHeap::new();
    for (at, stock) in stocks.iter_mut().enumerate() {
        fullest.extend(stock.rest.peek().copied().map(|next| place(at, stock, next)));
    }
    while let Some((.., at)) = fullest.pop() {
        let stock = &mut stocks[at];
        if let Some(container) = stock.rest.next().filter(|it| !picker.is_spoken_for(it))
            && picker.consider(container)?
            && !container.is_opportunistic()
        {
            stock.held -= container.size.memory;
        }
        fullest.extend(stock.rest.peek().copied().map(|next| place(at, stock, next)));
    }
    ControlFlow::Continue(())
}
