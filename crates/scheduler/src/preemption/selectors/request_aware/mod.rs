//! The selector that YARN-4108's title asks for: it chooses only containers that would satisfy a waiting request.
//!
//! For each container that a request is due, it finds the node that is cheapest to clear, and promises the room to that
//! request. A promise stands from round to round for as long as it could be made afresh on its node.

mod candidates;
mod market;
mod planner;

use std::sync::Arc;

use super::Select;
use crate::preemption::Round;
use crate::settings::Calculator;
use crate::{Scheduler, Selector};
use market::Market;
use planner::Planner;

pub(super) struct RequestAware;

impl Select for RequestAware {
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round) {
        round.tree.iter().for_each(|&queue| scheduler.settle_app_order(queue));
        scheduler.draw_up_debts(round, Selector::RequestAware);
        round.main_ledger = Some(Arc::clone(&round.ledger));

        let mut planner = Planner::new(scheduler);
        for partition in scheduler.partitions.ids() {
            let turnover = scheduler.look_ahead(round, partition);
            planner.serve(scheduler, round, Market::between_queues(scheduler, round, partition, turnover));
        }
        let inside = scheduler.settings.preemption.intra_queue.enabled;
        if !inside && !scheduler.settings.policy.app_fair {
            return;
        }
        for (leaf, partition) in scheduler.contested_leaves(round) {
            let (calculator, dues) = match scheduler.is_evened_out(leaf) {
                true => (Calculator::Memory, scheduler.fair_dues(round, leaf, partition)),
                false if !inside => continue,
                false => (scheduler.settings.calculator, scheduler.share_leaf(round, leaf, partition).dues()),
            };
            round.note_dues(partition, || dues.clone());
            let scale = calculator.against(scheduler.partition_size(partition));
            planner.serve(scheduler, round, Market::between_apps(partition, scale, &dues, round));
        }
    }
}
