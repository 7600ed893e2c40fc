//! The preemption monitor (`ProportionalCapacityPreemptionPolicy`).
//!
//! A round takes a snapshot of the queues, lets each selector choose victims from a shared budget, and only then
//! acts: a victim is warned when first chosen, and becomes killable when chosen again after the wait.

mod claims;
mod fifo;
mod ideal;
mod intra_queue;
mod killable;
mod ledger;
mod queue_priority;
mod reservation;
mod round;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use claims::Claim;
pub use ledger::{Debt, Ledger};
use round::{Round, Victim};

use crate::{Container, ContainerEvent, ContainerId, Millis, Observer, Scheduler, Selector, Slot};

/// What the monitor remembers between rounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Monitor {
    warned: BTreeMap<ContainerId, (Millis, Slot)>,
    /// The last round in lazy mode. The monitor knows only of what was killable before it.
    saw_killables_at: Millis,
    ledger: Option<Arc<Ledger>>,
}

impl Scheduler {
    pub fn handle_round(&mut self, now: Millis, observer: &mut impl Observer) {
        let settings = self.settings.preemption;
        if settings.lazy {
            self.monitor.saw_killables_at = now;
        }
        let mut round = Round::new(self, now);
        let mut moved = Vec::new();
        if settings.by_queue_priority.enabled {
            moved = self.select_by_queue_priority(&mut round, observer);
        }
        if settings.select_for_reservations {
            self.select_for_reservations(&mut round);
        }
        self.select_newest(&mut round, Selector::Fifo);
        self.monitor.ledger = Some(Arc::clone(&round.ledger));
        if settings.balance.enabled {
            self.select_newest(&mut round, Selector::Balance);
        }
        if settings.intra_queue.enabled && !round.has_failed {
            self.select_inside_queues(&mut round);
        }
        if !settings.observe_only {
            self.carry_out(&round, observer);
        }
        for slot in moved {
            self.announce_reservation(slot, observer);
        }
    }

    /// The ideal shares and debts by which the last round's FIFO selector went.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.monitor.ledger.as_deref()
    }

    /// Whether the passing of time alone may make a round go differently from one at `last_round`.
    pub fn monitor_is_waiting(&self, last_round: Millis) -> bool {
        let by_priority = self.settings.preemption.by_queue_priority;
        let mut reservations = self.reserved_nodes.iter().filter_map(|node| self.nodes[node].reservation);
        !self.monitor.warned.is_empty()
            || by_priority.enabled
                && reservations.any(|slot| self.container(slot).since + by_priority.reservation_delay > last_round)
    }

    /// How long a victim of this selector has between its warning and becoming killable.
    pub fn wait_before_kill(&self, selector: Selector) -> Millis {
        let settings = &self.settings.preemption;
        match settings.balance.wait_before_kill {
            own @ 1.. if selector == Selector::Balance => own,
            _ => settings.wait_before_kill,
        }
    }

    pub(crate) fn stop_monitor(&mut self) {
        self.forget_warnings(|_| true);
        self.monitor = Monitor::default();
    }

    fn carry_out(&mut self, round: &Round, observer: &mut impl Observer) {
        for &slot in &round.dropped_reservations {
            self.drop_reservation(slot, observer);
        }
        if round.has_failed {
            return;
        }
        for victim in round.victims_by_selector() {
            let (id, wait) = (victim.container.id, self.wait_before_kill(victim.selector));
            match self.monitor.warned.get(&id) {
                None => self.warn(round.now, victim, wait, observer),
                Some(&(since, _)) if since + wait <= round.now => {
                    self.monitor.warned.remove(&id);
                    self.condemn(round.now, victim.container, observer);
                }
                Some(_) => {}
            }
        }
        // This goes by the ordinary wait, so a warning for balance lapses long before its own wait is over.
        let lifetime = 2 * self.settings.preemption.wait_before_kill;
        self.forget_warnings(|since| since + lifetime < round.now);
    }

    fn warn(&mut self, now: Millis, victim: Victim, wait: Millis, observer: &mut impl Observer) {
        let Container { id, slot, .. } = victim.container;
        self.monitor.warned.insert(id, (now, slot));
        if self.containers.stage_of(id, slot).is_live() {
            self.live_app_mut(id.app).attempt.warnings.push((id, slot));
        }
        let container = self.amend(victim.container, |container| container.marked_at = Some(now));
        self.announce(
            ContainerEvent::Mark { selector: victim.selector, killable_from: now + wait },
            container,
            observer,
        );
    }

    /// Changes the record of a container that was seen as `seen`, and returns it as it is now.
    fn amend(&mut self, mut seen: Container, change: impl FnOnce(&mut Container)) -> Container {
        let recorded = &mut self.containers[seen.slot].container;
        let container = if recorded.id == seen.id { recorded } else { &mut seen };
        change(container);
        *container
    }

    fn forget_warnings(&mut self, has_lapsed: impl Fn(Millis) -> bool) {
        self.monitor.warned.retain(|&id, &mut (since, slot)| {
            let container = &mut self.containers[slot].container;
            if has_lapsed(since) && container.id == id {
                container.marked_at = None;
            }
            // Without its warning, the same choice of victim would be a new decision.
            self.changes += u64::from(has_lapsed(since));
            !has_lapsed(since)
        });
    }
}
