//! Why preemption has not made room for a request, by what a round would do at this moment.

use headroom_scenario::catalog::{policy, preemption, queue, scheduler};
use headroom_scheduler::policy::{Selection, Victims};
use headroom_scheduler::settings::{AppOrder, IntraQueueOrder};
use headroom_scheduler::trace::{Candidacy, RoundTrace};
use headroom_scheduler::{Container, NodeId, QueueId, Resources, Selector};

use super::Cause;
use super::diagnosis::Diagnosis;
use crate::phrase;
use crate::units::{clock, span};
use crate::view::Phrase;
use crate::why::Change;
use crate::why::case::{Case, number, percent, write};
use crate::why::keys::{Knob, quoted};
use crate::why::round::{Lull, Round};

impl Diagnosis<'_> {
    pub(super) fn with_hindrance(&self, mut cause: Cause, reserved: Option<NodeId>) -> Cause {
        let (case, leaf, partition) = (self.case, self.app.queue, self.ceilings.partition);
        let settings = case.settings().preemption;
        let trace = case.scheduler.clone().trace_round(case.now);
        let round = Round::new(case, &trace, partition, None);
        let victims = self.victims(&trace);
        let lull = if victims.is_empty() { round.lull(Some(leaf)) } else { self.under_way(&victims, reserved) };
        let lull = match settings.enabled {
            false => switched_off(self.case, lull, !victims.is_empty()),
            true if settings.observe_only => Round::observing(),
            true => lull,
        };
        if !lull.clause.0.is_empty() {
            cause.told.answer = joined(cause.told.answer, lull.clause);
        }
        cause.told.notes.push(lull.note);
        cause.told.keys.extend(lull.keys);
        if settings.enabled {
            cause = cause.map(|told| told.tables([round.ledger_table("A preemption round now", Some(leaf))]));
        }
        let own = std::mem::take(&mut cause.leads);
        let leads = lull.leads.into_iter().map(|change| vec![change]).chain(self.usual_leads(reserved.is_some()));
        let cause = leads.fold(cause, Cause::lead);
        let mut cause = cause.lead(case.guarantee_ladder(leaf, partition));
        cause.leads.extend(own);
        cause
    }

    /// The containers that are killable or would be chosen, if that could be for this request's sake.
    fn victims(&self, trace: &RoundTrace) -> Vec<Container> {
        let (case, leaf, partition) = (self.case, self.app.queue, self.ceilings.partition);
        let is_owed = Round::new(case, trace, partition, None).is_owed(leaf);
        let is_owed_inside = trace.dues.iter().any(|due| due.app == self.app.id && due.due.memory > due.held.memory);
        let serves = |victim: &Container, selector: Option<Selector>| match selector {
            _ if victim.partition != partition || victim.is_reservation || victim.id.app == self.app.id => false,
            Some(Selector::IntraQueue | Selector::AppFair) => victim.queue == leaf && is_owed_inside,
            Some(Selector::RequestAware) => {
                trace.promises.iter().any(|it| it.app == self.app.id && it.victims.contains(&(victim.id, victim.slot)))
            }
            _ => victim.queue != leaf && is_owed,
        };
        let chosen =
            trace.candidates.iter().filter(|it| it.fate == Candidacy::Chosen && it.container.killable_at.is_none());
        let chosen = chosen.filter(|it| !trace.has_failed && serves(&it.container, Some(it.selector)));
        let chosen = chosen.map(|it| Container { marked_by: Some(it.selector), ..it.container });
        let live = self.nodes.iter().flat_map(|(_, prospect)| case.scheduler.containers_on(prospect.node));
        chosen.chain(live.filter(|it| it.killable_at.is_some() && serves(it, it.marked_by)).copied()).collect()
    }

    fn under_way(&self, victims: &[Container], reserved: Option<NodeId>) -> Lull {
        let (case, size, nodes) = (self.case, self.request.size, self.case.scheduler.nodes());
        let settings = case.settings().preemption;
        let mut victims = victims.to_vec();
        headroom_scheduler::sort::by_key(&mut victims, |victim| victim.node);
        let by_node: Vec<&[Container]> = victims.chunk_by(|a, b| a.node == b.node).collect();
        let total = |victims: &[Container]| victims.iter().map(|victim| victim.size).sum::<Resources>();
        let is_wanted = |node: NodeId| match reserved {
            Some(reserved) => node == reserved,
            None => nodes[node].reservation.is_none() && self.suitable().any(|it| it.node == node),
        };
        let wait = |victim: &Container| case.scheduler.wait_before_kill(victim.marked_by.unwrap_or(Selector::Fifo));
        let due =
            |victim: &Container| victim.killable_at.unwrap_or(victim.marked_at.unwrap_or(case.now) + wait(victim));
        let enough = by_node
            .iter()
            .filter(|own| case.fits(size, nodes[own[0].node].vacant() + total(own)) && is_wanted(own[0].node));
        let cleared = enough.filter_map(|own| Some((own.iter().map(due).max()?, &own[0]))).min_by_key(|&(due, _)| due);
        if let Some((due, victim)) = cleared {
            let is_balance = victim.marked_by == Some(Selector::Balance) && wait(victim) != settings.wait_before_kill;
            let knob = Knob::of(if is_balance { &preemption::BALANCE_WAIT } else { &preemption::WAIT_BEFORE_KILL });
            let note = phrase![
                format!("A victim is warned first, and gets {} to finish. Those on ", span(wait(victim))),
                case.words.node(victim.node),
                format!(" can be killed from {} at the earliest.", clock(due))
            ];
            let leads = is_balance.then(|| case.balancing()).or(case.shorter_wait()).into_iter().collect();
            return Lull {
                clause: "preemption must wait before it kills".into(),
                note,
                keys: vec![knob.is(wait(victim))],
                leads,
            };
        }
        let axis = case.tightest(size, reserved.map_or(size, |node| nodes[node].room()));
        let most = by_node.iter().map(|own| axis.of(total(own))).max().unwrap_or_default();
        let places: Vec<NodeId> = by_node.iter().map(|own| own[0].node).collect();
        let clause = match reserved {
            Some(node) if places.contains(&node) => "preemption has marked too little there",
            Some(_) => "preemption has marked nothing there",
            None => "preemption has marked too little on any one node",
        };
        let order = if case.settings().policy.victims == Victims::Hadoop { "by age" } else { "in a fixed order" };
        let spread = if places.len() > 1 { format!(", at most {} on each.", axis.write(most)) } else { ".".into() };
        let note = phrase![
            format!(
                "Victims are picked {order}, not by where room is needed. The {} now chosen or killable is on ",
                write(axis, total(&victims))
            ),
            case.nodes(&places),
            spread
        ];
        let aimed = Knob::of(&preemption::SELECT_FOR_RESERVATIONS);
        let (keys, leads) = match reserved.is_some() && !settings.select_for_reservations {
            true => (vec![aimed.is(false)], vec![case.aim_at_reservations()]),
            false => (Vec::new(), Vec::new()),
        };
        Lull { clause: clause.into(), note, keys, leads }
    }

    /// What an operator would think of trying, so that each is either proven or ruled out.
    fn usual_leads(&self, is_reserved: bool) -> Vec<Vec<Change>> {
        let (case, leaf) = (self.case, self.app.queue);
        let (settings, rules) = (case.settings().preemption, &case.settings().policy);
        let has_neighbours = case.scheduler.queues()[leaf].active_apps().any(|app| app != self.app.id);
        let on = |change: Change| match settings.enabled {
            true => change,
            false => case.preemption_switch().1.and(change),
        };
        let is_hadoops = rules.selection == Selection::Hadoop;
        let haste =
            Knob::of(&preemption::TERMINATION_FACTOR).to(1, "").and(Knob::of(&preemption::ROUND_BUDGET).to(1, ""));
        let haste = Change { title: "Take back all that is owed in one round".into(), ..haste };
        let inside = settings.intra_queue;
        let aimed = |change: Change| {
            if settings.select_for_reservations { change } else { case.aim_at_reservations().and(change) }
        };
        let eager = |change: Change| {
            if settings.lazy { change.and(Knob::of(&scheduler::LAZY_PREEMPTION).to(false, "")) } else { change }
        };
        let utmost = aimed(eager(haste.clone().and(Knob::of(&preemption::DEAD_ZONE).to(0, ""))));
        let utmost = Change { title: "Preempt as hard as Hadoop can".into(), ..utmost };
        let evened = Knob::of(&policy::APP_FAIR).to(true, "Preempt until they hold the same");
        let evened = case.fair_order(leaf).and(evened);
        let leads = [
            (is_hadoops && is_reserved && !settings.select_for_reservations).then(|| on(case.aim_at_reservations())),
            (settings.enabled && settings.lazy)
                .then(|| Knob::of(&scheduler::LAZY_PREEMPTION).to(false, "Preempt eagerly")),
            case.shorter_wait().filter(|_| settings.enabled),
            (settings.enabled && (settings.termination_factor < 1.0 || settings.round_budget < 1.0)).then_some(haste),
            (has_neighbours && case.queue_settings(leaf).app_order == AppOrder::Fifo).then(|| case.fair_order(leaf)),
            (has_neighbours && !inside.enabled)
                .then(|| on(Knob::of(&preemption::INTRA_QUEUE).to(true, "Preempt inside queues"))),
            (has_neighbours && inside.enabled && inside.order == IntraQueueOrder::UserLimitFirst).then(|| {
                Knob::of(&preemption::INTRA_QUEUE_ORDER)
                    .to(quoted("priority_first"), "Put app priorities before user limits")
            }),
            is_hadoops.then(|| on(utmost)),
            is_hadoops.then(|| {
                on(Knob::of(&policy::SELECTOR).to(quoted("request-aware"), "Clear a node for each waiting request"))
            }),
            (has_neighbours && !rules.app_fair).then(|| on(evened)),
            (settings.enabled && settings.lazy && !is_reserved && !rules.mends.reservation_room)
                .then(|| Knob::of(&policy::MEND_RESERVATION_ROOM).to(true, "Let it reserve a node on a full cluster")),
        ];
        let budgets =
            [0.15, 0.25, 0.5, 1.0].into_iter().filter(|&to| is_hadoops && is_reserved && to > settings.round_budget);
        let ample = |to| {
            Knob::of(&preemption::ROUND_BUDGET)
                .to(number(to), format!("Let one round take {} of the cluster", percent(to)))
        };
        let ladder = budgets.map(|to| on(aimed(ample(to)))).collect();
        leads.into_iter().flatten().map(|change| vec![change]).chain([ladder]).collect()
    }
}

/// `lull` is what preemption would make of it. Without a clause, that it is off is beside the point.
fn switched_off(case: Case<'_>, lull: Lull, would_help: bool) -> Lull {
    let ((key, on), clause) = (case.preemption_switch(), Phrase::from("preemption is off"));
    if would_help {
        let note = "Its queue is owed room that others hold, but must wait until their containers finish.".into();
        return Lull { clause, note, keys: vec![key], leads: vec![on] };
    }
    let leads = [on.clone()].into_iter().chain(lull.leads.iter().map(|lead| on.clone().and(lead.clone()))).collect();
    match lull.keys.is_empty() {
        true => Lull {
            clause: Phrase::default(),
            note: phrase!["Preemption is off, and would not help. ", lull.note],
            leads,
            ..lull
        },
        false => {
            let keys = [key].into_iter().chain(lull.keys).collect();
            Lull { clause, note: phrase!["Turning it on would not be enough. ", lull.note], keys, leads }
        }
    }
}

/// `sentence` ends in a full stop, which moves behind the clause.
fn joined(mut sentence: Phrase, clause: Phrase) -> Phrase {
    sentence.0.last_mut().and_then(|last| last.text.pop());
    phrase![sentence, ", and ", clause, "."]
}

impl Case<'_> {
    pub fn shorter_wait(self) -> Option<Change> {
        let wait = self.settings().preemption.wait_before_kill / 3000 * 1000;
        (wait > 0).then(|| {
            Knob::of(&preemption::WAIT_BEFORE_KILL).to(wait, format!("Wait only {} before a kill", span(wait)))
        })
    }

    pub fn aim_at_reservations(self) -> Change {
        Knob::of(&preemption::SELECT_FOR_RESERVATIONS).to(true, "Select victims where a reservation waits")
    }

    pub fn fair_order(self, leaf: QueueId) -> Change {
        let title = format!("Serve the apps of {} fairly, not oldest first", self.words.queue_name(leaf));
        self.knob(leaf, &queue::APP_ORDER).to(quoted("fair"), title)
    }

    /// Its own wait must be short too, or each warning lapses first.
    pub fn balancing(self) -> Change {
        let wait = Knob::of(&preemption::BALANCE_WAIT).to(self.settings().preemption.wait_before_kill, "");
        let change = Knob::of(&preemption::BALANCE).to(true, "").and(wait);
        Change { title: "Balance the queues above their guarantees, with the usual wait".into(), ..change }
    }
}
