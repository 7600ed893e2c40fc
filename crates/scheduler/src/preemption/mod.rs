//! The preemption monitor (`ProportionalCapacityPreemptionPolicy`).
//!
//! A round takes a snapshot of the queues, lets each selector choose victims from a shared budget, and only then
//! acts: a victim is warned when first chosen, and becomes killable when chosen again after the wait.

mod beneficiaries;
mod claims;
mod ideal;
mod killable;
mod ledger;
mod marks;
mod orders;
mod outlook;
mod patience;
mod revoke;
mod round;
mod selectors;
pub mod trace;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use beneficiaries::Beneficiaries;
pub use claims::Claim;
pub use ledger::{Debt, Ledger};
use marks::Warning;
use outlook::Outlook;
use round::{Purpose, Round};
pub use selectors::Lineup;

use crate::policy::KillGate;
use crate::{ContainerEvent, ContainerId, Millis, Observer, QueueId, Scheduler};

/// What the monitor remembers between rounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Monitor {
    warned: BTreeMap<ContainerId, Warning>,
    /// The last round in lazy mode. The monitor knows only of what was killable before it.
    saw_killables_at: Millis,
    ledger: Option<Arc<Ledger>>,
    last_ledger: Option<Arc<Ledger>>,
    /// The last round went by a rule that may read the time.
    reads_clock: bool,
    /// Since when each leaf has needed victims in every round, if any are spared.
    waiting_since: BTreeMap<QueueId, Millis>,
    /// By partition. Empty unless a switch goes by them.
    outlooks: Vec<Outlook>,
}

impl Scheduler {
    pub fn handle_round(&mut self, now: Millis, observer: &mut impl Observer) {
        let settings = self.settings.preemption;
        self.begin_round(now);
        let round = self.select(now, Purpose::Acting);
        self.note_ledgers(&round);
        self.note_waiting(now, &round.needy_leaves);
        self.monitor.reads_clock = round.reads_clock;
        for &reservation in &round.moved {
            self.announce(ContainerEvent::Unreserve, reservation, observer);
        }
        if !settings.observe_only {
            self.carry_out(&round, observer);
        }
        for reservation in &round.moved {
            self.announce_reservation(reservation.slot, observer);
        }
    }

    fn begin_round(&mut self, now: Millis) {
        if self.settings.preemption.lazy {
            self.monitor.saw_killables_at = now;
        }
    }

    fn note_ledgers(&mut self, round: &Round) {
        let before = self.monitor.last_ledger.replace(Arc::clone(&round.ledger));
        self.monitor.ledger.clone_from(&round.main_ledger);
        if self.settings.policy.lazy.gate == KillGate::UnderIdeal {
            self.changes += u64::from(before.is_none_or(|before| before.debts != round.ledger.debts));
        }
    }

    /// The ideal shares and debts by which the last round's main selector went.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.monitor.ledger.as_deref()
    }

    /// The same, or the balancing selector's if that ran after it.
    pub fn last_ledger(&self) -> Option<&Ledger> {
        self.monitor.last_ledger.as_deref()
    }

    /// Whether the passing of time alone may make a round go differently from one at `last_round`.
    pub fn monitor_is_waiting(&self, last_round: Millis) -> bool {
        let by_priority = self.settings.preemption.by_queue_priority;
        let mut reservations = self.reserved_nodes.iter().filter_map(|node| self.nodes[node].reservation);
        !self.monitor.warned.is_empty()
            || self.monitor.reads_clock
            || by_priority.enabled
                && reservations.any(|slot| self.container(slot).since + by_priority.reservation_delay > last_round)
    }

    pub(crate) fn stop_monitor(&mut self) {
        self.forget_warnings(|_| true);
        self.adopt_promises(&[]);
        self.monitor = Monitor::default();
    }
}
