//! Waits beside a node that has room: for a nearer one, for a heartbeat, or behind another request.

use headroom_scenario::catalog::{policy, queue, scheduler};
use headroom_scheduler::checks::{Fit, Verdict};
use headroom_scheduler::settings::AppOrder;
use headroom_scheduler::{AppId, NodeId, Proximity, Subject};

use super::Cause;
use super::diagnosis::{Diagnosis, Standing};
use crate::phrase;
use crate::units::grouped;
use crate::why::case::{figure, many};
use crate::why::explanation::line;
use crate::why::keys::Knob;
use crate::why::{Explanation, Mark, Table};

impl Diagnosis<'_> {
    pub(super) fn distant(&self) -> Cause {
        let (case, request) = (self.case, self.request);
        let Some(nearest) = self.those(Standing::Distant).min_by_key(|it| it.eventually) else {
            return Cause::default();
        };
        let (delays, locality, node) =
            (case.scheduler.locality_delays(request), case.settings().locality, case.words.node(nearest.node));
        let (in_rack, anywhere) = (delays.rack_local.max(0) as u64, delays.off_switch.max(0.0) as u64);
        let is_rack = nearest.eventually == Some(Proximity::RackLocal);
        let needed = if is_rack && nearest.locality.is_tied {
            in_rack
        } else if is_rack {
            in_rack.min(anywhere)
        } else {
            anywhere
        };
        let node_delay = Knob::of(&scheduler::NODE_LOCALITY_DELAY);
        let rack_delay = Knob::of(&scheduler::RACK_LOCALITY_DELAY);
        let is_stuck = nearest.locality.is_tied && !case.settings().policy.mends.rack_only;
        let answer = match is_stuck {
            true => phrase![
                node,
                " is in its rack and has room, but the request never gets past its wait for a nearer node."
            ],
            false => {
                phrase![node, " has room, but the request lets offers pass in the hope of a node nearer to its data."]
            }
        };
        let note = match is_stuck {
            true => {
                "This is a quirk of Hadoop’s: a request that is tied to racks must miss offers before it takes one, \
                 but its misses are not counted."
            }
            false if case.settings().multi_node.is_some() => {
                "Under multi-node placement each node that the request passes over is one offer, so the wait is short."
            }
            false => {
                "Each heartbeat of a node with room is one offer, so the wait is counted in offers, not in seconds. It \
                 is shorter than configured on a small cluster, or with few tasks left."
            }
        };
        let figures = vec![
            figure(None, grouped(request.missed.into()), "offers missed"),
            figure(Some('<'), grouped(needed), "before it settles"),
        ];
        let after = |offers: u64| format!("after {}", many(offers as usize, "missed offer"));
        let rows = [
            Some(line(Mark::Passes, "A host that it names", "at once")),
            Some(line(Mark::of(u64::from(request.missed) >= in_rack), "Another node in their racks", after(in_rack))),
            request
                .places
                .anywhere
                .then(|| line(Mark::of(u64::from(request.missed) >= anywhere), "Any node", after(anywhere))),
        ];
        let key =
            if is_rack { node_delay.is(locality.node_delay) } else { rack_delay.is(locality.rack_additional_delay) };
        let told = Explanation::new("locality", answer).with_figures(figures).note(note).key(key);
        let told = told.tables([Table::new("What it accepts", rows.into_iter().flatten().collect())]);
        let at_once = node_delay.to(0, "Take a node in the rack without waiting");
        Cause::new("waits for a nearer node", told)
            .lead([if is_rack { at_once } else { at_once.and(rack_delay.to(0, "Take any other too")) }])
            .lead(is_stuck.then(|| {
                Knob::of(&policy::MEND_RACK_ONLY).to(true, "Count the offers that a rack-only request misses")
            }))
    }

    pub(super) fn not_borrowed_yet(&self) -> Cause {
        let (case, node) = (self.case, self.soonest(Standing::NotBorrowedYet));
        let (missed, needed) = self.ceilings.borrowing.map(|it| (it.missed - 1, it.needed - 1)).unwrap_or_default();
        let answer = phrase![
            case.words.node(node),
            " has room but is labelled ",
            case.label(self.ceilings.partition),
            ", and a request borrows such a node only after it has missed an offer for every node."
        ];
        let figures = vec![
            figure(None, grouped(missed.into()), "offers missed"),
            figure(Some('<'), grouped(needed.into()), "before it borrows"),
        ];
        Cause::new("about to borrow a labelled node", Explanation::new("borrowing", answer).with_figures(figures))
    }

    /// Every check on the request itself passes, so the answer is in a whole offer of the node.
    pub(super) fn in_turn(&self) -> Cause {
        let (case, id, own) =
            (self.case, self.soonest(Standing::Open), Subject::Request(self.app.id, self.request.key));
        let (rehearsal, node) = (case.scheduler.clone().rehearse(id), case.words.node(id));
        if let Some(cause) = self.under_multi_node(id, &rehearsal) {
            return cause;
        }
        let other =
            |app: AppId| if app == self.app.id { "another of its own requests".into() } else { case.words.app(app) };
        let held_up = |reason, app: AppId, ending: &str, note: &str| {
            let told =
                Explanation::new(reason, phrase![node.clone(), " has room, but ", other(app), ending]).note(note);
            self.with_order(Cause::new(phrase!["behind ", other(app)], told), app)
        };
        let refusal = |wanted: &dyn Fn(AppId, Verdict) -> bool| {
            rehearsal.checks.iter().find_map(|&(subject, verdict)| match subject {
                Subject::Request(app, _) if subject != own && wanted(app, verdict) => Some(app),
                _ => None,
            })
        };
        let ends_turn = |verdict| match verdict {
            Verdict::Locality(check) => check.accepts.is_none() && !check.is_tied,
            Verdict::Borrowing(check) => !check.passes,
            Verdict::Fit(fit) => !matches!(fit, Fit::Grant { .. } | Fit::Reserve { .. }),
            _ => false,
        };
        if let Some((app, key, verdict)) = rehearsal.taker {
            return match verdict {
                Ok(()) if Subject::Request(app, key) == own => self.next(id),
                Ok(()) => held_up("in-line", app, " comes first.", &self.order(app)),
                Err(_) => held_up(
                    "behind-a-refusal",
                    app,
                    " comes first and is refused at the last check, which ends the heartbeat.",
                    "Hadoop offers the node to no one else once its first choice has failed.",
                ),
            };
        }
        if let Some(app) = refusal(&|_, verdict| matches!(verdict, Verdict::Headroom(check) if !check.passes)) {
            let note = "Hadoop keeps what is left under a limit for the first request that is too large for it, so \
                        that small ones cannot starve it.";
            return held_up(
                "held-for-another",
                app,
                " comes first, does not fit under its queue’s limit, and keeps others from that room.",
                note,
            );
        }
        if let Some(app) = refusal(&|app, verdict| app == self.app.id && ends_turn(verdict)) {
            return held_up(
                "own-request-first",
                app,
                " is more urgent and turns the node down.",
                "An app’s requests are served strictly in order of priority.",
            );
        }
        let is_full =
            |&(_, verdict): &(Subject, Verdict)| matches!(verdict, Verdict::QueueLimit(check) if !check.passes);
        let first = case.scheduler.queues()[self.app.queue].active_apps().find(|&app| app != self.app.id);
        if let Some(app) = first.filter(|_| rehearsal.checks.iter().any(is_full)) {
            let note =
                "A queue at its limit goes on only if each app in line has a reservation to give up in exchange.";
            return held_up(
                "queue-turn-ended",
                app,
                " is ahead of it and ends the turn of their queue, which is at its limit.",
                note,
            );
        }
        let is_unbooked = case
            .scheduler
            .ancestry(self.app.queue)
            .any(|queue| case.holding(queue, self.request.partition).pending.memory <= 0);
        let answer = phrase![
            node,
            " has room, but its queue’s accounts show nothing pending, so the offer passes the queue by."
        ];
        Cause::new("passed over", Explanation::new(if is_unbooked { "not-counted" } else { "unknown" }, answer))
    }

    fn next(&self, id: NodeId) -> Cause {
        let (case, node) = (self.case, self.case.words.node(id));
        let answer = phrase![
            "Nothing holds it back: ",
            node.clone(),
            " has room, and offers it at its next heartbeat, at ",
            case.next_heartbeat(id),
            "."
        ];
        let (told, limit) = (
            Explanation::new("next-heartbeat", answer),
            case.settings().per_heartbeat.maximum_off_switch_assignments.max(1),
        );
        let is_paced = self.request.pending > limit as u32 && !self.request.places.are_named();
        let note = format!(
            "Containers are handed out only at a node’s heartbeat, and at most {limit} at a time to requests that \
             name no host."
        );
        Cause::new(phrase!["next heartbeat, ", node], if is_paced { told.note(note) } else { told })
    }

    /// Why another app is offered a node first.
    fn order(&self, first: AppId) -> String {
        let (case, leaf) = (self.case, self.app.queue);
        match case.scheduler.app(first).map(|app| app.queue) {
            _ if first == self.app.id => "An app’s requests are served in order of priority.".into(),
            Some(queue) if queue != leaf => format!(
                "A node goes first to the queue that uses least of its guarantee, or has the higher priority. Just \
                 now that is {}.",
                case.words.queue_name(queue)
            ),
            _ if case.queue_settings(leaf).app_order == AppOrder::Fifo => {
                "Their queue serves apps by priority, and then the oldest first.".into()
            }
            _ => "Their queue serves first the app that holds least.".into(),
        }
    }

    fn with_order(&self, cause: Cause, first: AppId) -> Cause {
        let (case, leaf) = (self.case, self.app.queue);
        let is_neighbour = first != self.app.id && case.scheduler.app(first).is_some_and(|app| app.queue == leaf);
        match is_neighbour && case.queue_settings(leaf).app_order == AppOrder::Fifo {
            true => {
                cause.map(|told| told.key(case.knob(leaf, &queue::APP_ORDER).is("fifo"))).lead([case.fair_order(leaf)])
            }
            false => cause,
        }
    }
}
