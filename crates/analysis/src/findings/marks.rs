//! What goes wrong in preemption rounds: marks that are stale, lapse, overshoot or never come.

use std::collections::BTreeMap;

use headroom_scheduler::{Container, ContainerEvent, ContainerId, Millis, QueueId, Resources, Selector};
use headroom_sim::State;

use super::found::Found;
use super::probe::{Probe, Ration};
use super::{Kind, PATIENCE};
use crate::phrase;
use crate::units::{clock, count, span};
use crate::view::Subject;

#[derive(Default)]
pub(super) struct Marks {
    /// From when each container that was warned for balance could become killable.
    for_balance: BTreeMap<ContainerId, Millis>,
    /// The first and the last mark of the round that is under way.
    round: Option<(Container, Container)>,
    stale: Ration,
    overshoot: Ration,
    failure: Ration,
}

impl Marks {
    #[inline]
    pub fn follow(&mut self, state: State<'_>, event: ContainerEvent, container: &Container, found: &mut Found) {
        match event {
            ContainerEvent::Mark { selector, killable_from } => {
                self.round = Some((self.round.map_or(*container, |(first, _)| first), *container));
                if selector == Selector::Balance {
                    self.note_balance(state, container, killable_from, found);
                }
            }
            ContainerEvent::Unmark | ContainerEvent::Killable => _ = self.for_balance.remove(&container.id),
            _ => {}
        }
    }

    fn note_balance(&mut self, state: State<'_>, marked: &Container, killable_from: Millis, found: &mut Found) {
        if let Some(earlier) = self.for_balance.insert(marked.id, killable_from).filter(|&from| state.now <= from) {
            found.raise(state, Kind::LapsedWarning, marked.id.into(), &|words| {
                let lapse = format!(
                    " is warned afresh. Its last warning lapsed before its wait was over at {}, and so will this one.",
                    clock(earlier)
                );
                phrase![words.container(marked.id), lapse]
            });
        }
    }

    #[inline]
    pub fn settle(&mut self, state: State<'_>, found: &mut Found) {
        if self.round.is_some() {
            self.review_round(state, found);
        }
    }

    fn review_round(&mut self, state: State<'_>, found: &mut Found) {
        let Some((first, last)) = self.round.take() else { return };
        let is_suspect = first.marked_by != last.marked_by && !state.scheduler.settings().policy.mends.overshoot;
        if is_suspect && !found.has(Kind::Overshoot) && self.overshoot.allows(state.scheduler, found) {
            check_overshoot(state, found);
        }
        if !found.has(Kind::PhantomDemand) && state.scenario.attributes.len() > 1 {
            check_demand(state, &last, found);
        }
    }

    pub fn survey(&mut self, state: State<'_>, found: &mut Found) {
        self.for_balance.retain(|_, killable_from| *killable_from >= state.now);
        let (scheduler, settings) = (state.scheduler, state.scheduler.settings());
        let (root, preemption) = (&scheduler.queues()[QueueId::ROOT], settings.preemption);
        if !preemption.enabled {
            return;
        }
        let has_killables = root.total(|holding| holding.killable) != Resources::NONE;
        if has_killables && !settings.policy.mends.revoke && !found.has(Kind::StaleMarks) {
            let mut all = scheduler.nodes().entries().filter(|(_, node)| node.killable != Resources::NONE);
            let has_old = all.any(|(node, _)| scheduler.containers_on(node).any(|it| is_long_killable(it, state.now)));
            if has_old && self.stale.allows(scheduler, found) {
                check_staleness(state, found);
            }
        }
        let may_fail = settings.placement.enabled
            && (preemption.balance.enabled || preemption.intra_queue.enabled)
            && !settings.policy.mends.opportunistic
            && root.total(|holding| holding.pending) != Resources::NONE;
        if may_fail && !found.has(Kind::LostRound) && self.failure.allows(scheduler, found) {
            check_failure(state, found);
        }
    }
}

fn is_long_killable(container: &Container, now: Millis) -> bool {
    container.killable_at.is_some_and(|since| since + PATIENCE <= now)
}

/// A mark is stale if the mend would withdraw it.
fn check_staleness(state: State<'_>, found: &mut Found) {
    let answer = Probe::refreshed(state.scheduler, |it| it.policy.mends.revoke = true).round(state.now);
    let withdrawn = answer.containers(|event| event == ContainerEvent::Unmark);
    let stale: Vec<_> = withdrawn.map(|it| state.scheduler.container(it.slot)).collect();
    let Some(oldest) = stale.iter().find(|it| is_long_killable(it, state.now)) else { return };
    found.raise(state, Kind::StaleMarks, oldest.id.into(), &|words| {
        let age = span(state.now - oldest.killable_at.unwrap_or_default());
        let others = match stale.len() as u64 - 1 {
            0 => String::new(),
            others => format!(" The same goes for {}.", count(others, "other")),
        };
        phrase![
            words.container(oldest.id),
            format!(" has been killable for {age}, though no round would choose it now. "),
            "It can die with no new warning.",
            others
        ]
    });
}

/// Selectors overshoot if, once the wait is over, they would condemn fewer containers with the mend.
fn check_overshoot(state: State<'_>, found: &mut Found) {
    let waits = [Selector::Fifo, Selector::Balance].map(|selector| state.scheduler.wait_before_kill(selector));
    let later = state.now + waits[0].max(waits[1]);
    let plain = Probe::refreshed(state.scheduler, |_| ()).round(later);
    let mended = Probe::refreshed(state.scheduler, |it| it.policy.mends.overshoot = true).round(later);
    let (taken, needed) = (plain.victims().count() as u64, mended.victims().count() as u64);
    let needless = plain.victims().find(|victim| mended.victims().all(|other| other.id != victim.id));
    if let Some(victim) = needless.filter(|_| needed < taken) {
        found.raise(state, Kind::Overshoot, victim.id.into(), &|words| {
            phrase![
                format!("The selectors choose {} where {needed} would do. ", count(taken, "container")),
                words.container(victim.id),
                " is marked for a debt that an earlier selector’s victim already pays."
            ]
        });
    }
}

/// A round fails if it has no victim, although it has one that began as opportunistic without the later selectors.
fn check_failure(state: State<'_>, found: &mut Found) {
    let mut shorter = Probe::refreshed(state.scheduler, |it| {
        (it.preemption.balance.enabled, it.preemption.intra_queue.enabled) = (false, false);
    });
    let answer = shorter.round(state.now);
    let Some(culprit) = answer.victims().find(|victim| victim.is_opportunistic() || victim.is_promoted) else { return };
    if Probe::refreshed(state.scheduler, |_| ()).round(state.now).victims().next().is_none() {
        found.raise(state, Kind::LostRound, culprit.id.into(), &|words| {
            phrase![
                "The monitor chooses ",
                words.container(culprit.id),
                ", which began as opportunistic and has no queue name. A later selector throws, and the round is lost."
            ]
        });
    }
}

/// Looks for an app whose books say that it wants more than its requests do.
fn check_demand(state: State<'_>, victim: &Container, found: &mut Found) {
    let others = state.scheduler.queues().entries().filter(|&(queue, _)| queue != victim.queue);
    let apps = others.flat_map(|(_, queue)| queue.active_apps()).filter_map(|app| state.scheduler.app(app));
    for app in apps {
        let phantom = app.attempt.holdings[victim.partition].pending - app.attempt.wanted(victim.partition);
        if phantom.memory > 0 {
            return found.raise(state, Kind::PhantomDemand, Subject::App(app.id.0), &|words| {
                phrase![
                    words.container(victim.id),
                    " is marked while ",
                    words.app(app.id),
                    format!(" seems to want {} that it already has. ", words.size(phantom)),
                    "A grant to a request with constraints does not lower what is pending."
                ]
            });
        }
    }
}
