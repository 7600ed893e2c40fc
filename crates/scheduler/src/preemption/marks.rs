//! Acting on a round's choices: warning its victims, and condemning those whose wait is over.

use super::round::{Round, Victim};
use crate::{Container, ContainerEvent, Millis, NodeId, Observer, Occasion, Promise, Scheduler, Selector, Slot};

#[derive(Clone, Copy, Debug)]
pub(super) struct Warning {
    since: Millis,
    pub slot: Slot,
    selector: Selector,
}

impl Scheduler {
    /// How long a victim of this selector has between its warning and becoming killable.
    pub fn wait_before_kill(&self, selector: Selector) -> Millis {
        let settings = &self.settings.preemption;
        match settings.balance.wait_before_kill {
            own @ 1.. if selector == Selector::Balance => own,
            _ => settings.wait_before_kill,
        }
    }

    pub(super) fn carry_out(&mut self, round: &Round, observer: &mut impl Observer) {
        for &slot in &round.dropped_reservations {
            self.drop_reservation(slot, observer);
        }
        if round.has_failed {
            return;
        }
        self.adopt_promises(&round.promises);
        if self.settings.policy.mends.revoke {
            self.revoke_marks(round, observer);
        }
        // Hadoop may kill on a warning in the round in which it lapses. A promise may only if rounds are too rare to do better.
        let (ordinary, interval) = (self.settings.preemption.wait_before_kill, self.settings.preemption.interval);
        if !round.promises.is_empty() && interval <= ordinary {
            self.forget_warnings(|warning| warning.since + 2 * ordinary < round.now);
        }
        for &victim in round.victims_by_selector() {
            // Hadoop's own selectors start a killable container's wait afresh if they choose it again.
            let is_ours = matches!(victim.selector, Selector::AppFair | Selector::RequestAware);
            if (is_ours || self.settings.policy.mends.revoke) && self.is_killable(&victim.container) {
                continue;
            }
            if !self.monitor.warned.contains_key(&victim.container.id) {
                self.warn(round.now, victim, observer);
            } else if victim.selector != Selector::RequestAware && self.has_waited(round.now, victim) {
                self.condemn(round.now, victim, observer);
            }
        }
        if !round.promises.is_empty() {
            for node in self.reserved_nodes.iter().collect::<Vec<_>>() {
                self.call_in_promises(round.now, node, observer);
            }
        }
        // Hadoop goes by the ordinary wait, so a warning for balance lapses long before its own wait is over.
        let for_balance =
            if self.settings.policy.mends.balance_wait { self.wait_before_kill(Selector::Balance) } else { ordinary };
        self.forget_warnings(|warning| {
            warning.since + 2 * if warning.selector == Selector::Balance { for_balance } else { ordinary } < round.now
        });
    }

    fn has_waited(&self, now: Millis, victim: Victim) -> bool {
        let warning = self.monitor.warned.get(&victim.container.id);
        warning.is_some_and(|warning| warning.since + self.wait_before_kill(victim.selector) <= now)
    }

    fn warn(&mut self, now: Millis, Victim { container, selector }: Victim, observer: &mut impl Observer) {
        let Container { id, slot, .. } = container;
        self.monitor.warned.insert(id, Warning { since: now, slot, selector });
        if self.containers.stage_of(id, slot).is_live() {
            self.live_app_mut(id.app).attempt.warnings.push((id, slot));
        }
        let container = self.amend(container, |it| (it.marked_at, it.marked_by) = (Some(now), Some(selector)));
        let killable_from = now + self.wait_before_kill(selector);
        self.announce(ContainerEvent::Mark { selector, killable_from }, container, observer);
    }

    pub(super) fn adopt_promises(&mut self, promises: &[Promise]) {
        let mut promises = promises.to_vec();
        crate::sort::by_key(&mut promises, |promise| promise.node);
        let has_none = |node: &NodeId| promises.binary_search_by_key(node, |promise| promise.node).is_err();
        let promised = self.reserved_nodes.iter().filter(|&node| !self.nodes[node].promises.is_empty());
        for node in promised.filter(has_none).collect::<Vec<_>>() {
            self.set_promises(node, Vec::new());
        }
        for own in promises.chunk_by(|a, b| a.node == b.node) {
            self.set_promises(own[0].node, own.to_vec());
        }
    }

    /// A promise's victims are condemned together, once the last has had its wait.
    fn call_in_promises(&mut self, now: Millis, node: NodeId, observer: &mut impl Observer) {
        let mut position = 0;
        while let Some(promise) = self.nodes[node].promises.get(position) {
            let waiting = self.live_victims(promise).filter(|it| !self.is_killable(it));
            let waiting: Vec<_> =
                waiting.map(|&container| Victim { container, selector: Selector::RequestAware }).collect();
            // With no wait at all, a victim still has until the next round.
            let is_due = |&victim: &Victim| self.has_waited(now, victim) && victim.container.marked_at != Some(now);
            if !waiting.is_empty() && waiting.iter().all(is_due) {
                if self.settings.preemption.lazy {
                    waiting.into_iter().for_each(|victim| self.condemn(now, victim, observer));
                } else if self.keep_promise(now, node, position, Occasion::Round, observer) {
                    continue;
                }
            }
            position += 1;
        }
    }

    /// Changes the record of a container that was seen as `seen`, and returns it as it is now.
    pub(super) fn amend(&mut self, mut seen: Container, change: impl FnOnce(&mut Container)) -> Container {
        let recorded = &mut self.containers[seen.slot].container;
        let container = if recorded.id == seen.id { recorded } else { &mut seen };
        change(container);
        *container
    }

    pub(super) fn forget_warnings(&mut self, has_lapsed: impl Fn(&Warning) -> bool) {
        self.monitor.warned.retain(|&id, warning| {
            let container = &mut self.containers[warning.slot].container;
            if has_lapsed(warning) && container.id == id {
                container.marked_at = None;
            }
            // Without its warning, the same choice of victim would be a new decision.
            self.changes += u64::from(has_lapsed(warning));
            !has_lapsed(warning)
        });
    }
}
