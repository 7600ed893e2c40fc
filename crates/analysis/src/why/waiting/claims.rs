//! Waits for room that is reserved, promised or killable.

use headroom_scenario::catalog::{policy, preemption, scheduler};
use headroom_scheduler::{NodeId, QueueId};

use super::Cause;
use super::diagnosis::{Diagnosis, Standing};
use crate::phrase;
use crate::units::clock;
use crate::view::Axis;
use crate::why::Explanation;
use crate::why::case::{many, sum, write};
use crate::why::keys::{Knob, quoted};

impl Diagnosis<'_> {
    /// `is_subject` if the question was about the reservation itself, and not about its app.
    pub(super) fn reservation(&self, id: NodeId, is_subject: bool) -> Cause {
        let (case, size, node) = (self.case, self.request.size, &self.case.scheduler.nodes()[id]);
        let (name, (axis, figures)) = (case.words.node(id), self.room_sum(id));
        if let Some(promise) = node.promises.first() {
            let answer = phrase![
                "It has reserved ",
                name,
                ", but preemption has promised the room there to ",
                case.words.app(promise.app),
                "."
            ];
            return Cause::new("its node is promised", Explanation::new("promised-away", answer));
        }
        let prospect = self.nodes.iter().map(|(_, it)| it).find(|it| it.node == id);
        if prospect.is_some_and(|it| {
            it.is_blacklisted || !it.meets_constraints || it.eventually.is_none() || !case.fits(size, node.spec.size)
        }) {
            let answer = phrase![
                "Its reservation stands on ",
                name,
                ", a node that the request cannot use, and Hadoop does not give it up."
            ];
            return Cause::new("reserved on a useless node", Explanation::new("useless-reservation", answer));
        }
        if prospect.is_some_and(|it| it.locality.accepts.is_none()) {
            let answer =
                phrase!["It has reserved ", name, ", but lets offers pass again in the hope of a nearer node."];
            return Cause::new("waits for a nearer node", Explanation::new("locality", answer));
        }
        if case.fits(size, node.vacant()) {
            return self.frees(id);
        }
        if case.fits(size, node.room()) {
            let is_open = case.scheduler.check_gate(self.app.queue, node.spec.partition, true).passes;
            return if is_open { self.frees(id) } else { self.gated(id, true) };
        }
        let answer =
            phrase!["Its reservation on ", name.clone(), " is ", write(axis, size - node.room()), " short", "."];
        let mut told = Explanation::new("reservation", answer).with_figures(figures);
        if !is_subject {
            let meaning = format!(
                "No node had room for {}, so this one is kept for it until enough comes free there.",
                self.wanted()
            );
            told = told.note([meaning].into_iter().chain(self.fragments(axis)).collect::<Vec<_>>().join(" "));
        }
        Cause::new(phrase!["reserved on ", name], told).lead(self.shrink(node.free).filter(|_| axis == Axis::Memory))
    }

    pub(super) fn ready(&self, id: NodeId) -> Cause {
        if let Some(cause) = self.unretried(id) {
            return cause;
        }
        let node = self.case.words.node(id);
        let answer = phrase![
            "Its reservation on ",
            node.clone(),
            match self.case.settings().multi_node {
                Some(_) => " fits now, and is granted at the next heartbeat of any node.".into(),
                None => format!(
                    " fits now, and is granted at that node’s next heartbeat, at {}.",
                    self.case.next_heartbeat(id)
                ),
            }
        ];
        Cause::new(
            phrase!["next heartbeat, ", node],
            Explanation::new("next-heartbeat", answer).with_figures(self.room_sum(id).1),
        )
    }

    pub(super) fn freeing(&self) -> Cause {
        self.frees(self.soonest(Standing::Freeing))
    }

    fn frees(&self, id: NodeId) -> Cause {
        let node = self.case.words.node(id);
        let answer = phrase![
            "Containers on ",
            node.clone(),
            " have been stopped, and their room counts as free once the node reports that, at ",
            self.case.next_heartbeat(id),
            "."
        ];
        Cause::new(phrase!["room is freeing on ", node], Explanation::new("freeing", answer))
    }

    pub(super) fn promised(&self) -> Cause {
        let (case, id) = (self.case, self.soonest(Standing::Promised));
        let promises = &case.scheduler.nodes()[id].promises;
        let own = promises.iter().find(|it| (it.app, it.request) == (self.app.id, self.request.key));
        let victims: Vec<_> = case
            .scheduler
            .containers_on(id)
            .filter(|it| own.is_some_and(|own| own.victims.contains(&(it.id, it.slot))))
            .collect();
        let wait = case.settings().preemption.wait_before_kill;
        let due = victims
            .iter()
            .filter(|it| it.killable_at.is_none())
            .map(|it| it.marked_at.unwrap_or(case.now) + wait)
            .max();
        let ending = match due {
            Some(due) => {
                format!(", where {} can be killed for it from {}.", many(victims.len(), "marked container"), clock(due))
            }
            None => format!(", which next heartbeats at {}.", case.next_heartbeat(id)),
        };
        let told =
            Explanation::new("promised", phrase!["Preemption has promised it room on ", case.words.node(id), ending]);
        let key = Knob::of(&preemption::WAIT_BEFORE_KILL).is(wait);
        let cause =
            Cause::new(phrase!["promised ", case.words.node(id)], if due.is_some() { told.key(key) } else { told });
        cause.lead(case.shorter_wait().filter(|_| due.is_some()))
    }

    pub(super) fn taken(&self) -> Cause {
        let (case, id) = (self.case, self.soonest(Standing::Taken));
        let node = &case.scheduler.nodes()[id];
        let (verb, other) = match (node.promises.first(), node.reservation) {
            (Some(promise), _) => (" is promised to ", promise.app),
            (None, slot) => {
                (" is reserved for ", slot.map_or(self.app.id, |slot| case.scheduler.container(slot).id.app))
            }
        };
        let other = if other == self.app.id { "another of its own requests".into() } else { case.words.app(other) };
        let answer = phrase!["Every node with room is spoken for (", case.words.node(id), verb, other, ")."];
        let told = Explanation::new("taken", answer).note(
            "A reserved node takes no other container, even one that would fit, until the reserved one has started.",
        );
        Cause::new("nodes with room are reserved", told)
    }

    /// Some node has room, but the partition as a whole is booked.
    pub(super) fn booked(&self) -> Cause {
        let (case, partition, size) = (self.case, self.ceilings.partition, self.request.size);
        let (root, whole) =
            (case.holding(QueueId::ROOT, partition), case.scheduler.partition_size(self.request.partition));
        let whole = if self.ceilings.borrowing.is_some() { case.scheduler.partition_size(partition) } else { whole };
        let axis = case.tightest(root.used + size, whole);
        let terms = [(root.used - root.reserved, "running"), (root.reserved, "reserved"), (size, "asked for")];
        let answer = match axis.of(root.reserved) {
            0 => {
                format!("A node has room, but the queues’ accounts show {} as too full for it.", case.place(partition))
            }
            _ => format!(
                "A node has room, but with reservations counted as use, {} is too full for it.",
                case.place(partition)
            ),
        };
        let told = Explanation::new("booked", answer.into()).with_figures(sum(axis, &terms, (whole, "in all")));
        Cause::new("reservations fill the cluster", told)
    }

    pub(super) fn nothing_to_trade(&self) -> Cause {
        let node = self.case.words.node(self.soonest(Standing::NothingToTrade));
        let answer =
            phrase![node, " has room, but the app’s reservations for other tasks have used up what its limits allow."];
        let told = Explanation::new("nothing-to-trade", answer).note(
            "An app at a limit may swap a reservation for a container, but only one that was made for the same \
             request.",
        );
        Cause::new("its reservations use up its limit", told).lead(self.case.factor_ladder(self.app.queue, 0.0))
    }

    pub(super) fn gated(&self, id: NodeId, is_reserved: bool) -> Cause {
        let (case, leaf, partition) = (self.case, self.app.queue, self.ceilings.partition);
        let gate = case.scheduler.check_gate(leaf, partition, is_reserved);
        let bound = gate.bound.unwrap_or_default();
        let (axis, holding) = (case.tightest(gate.used, bound), case.holding(leaf, partition));
        let share = if bound == holding.guarantee { "guarantee" } else { "ideal share" };
        let obstacle = match gate.satisfied_parent {
            Some(parent) => phrase!["the parent queue ", case.words.queue(parent), " has its guarantee."],
            None => phrase![case.words.queue(leaf), format!(" has reached its {share}.")],
        };
        let answer = phrase![
            "Killable containers on ",
            case.words.node(id),
            " would make room, but none is killed for it, because ",
            obstacle
        ];
        let figures = sum(axis, &[(gate.used, "counted as used")], (bound, share));
        let lazy = Knob::of(&scheduler::LAZY_PREEMPTION);
        let mut told = Explanation::new("kill-gate", answer).key(lazy.is(true));
        if gate.satisfied_parent.is_none() {
            let counted = gate.used == holding.used && holding.reserved.memory > 0;
            let quirk = if counted {
                format!(
                    " Its {} of reservations count as use, although nothing runs in them.",
                    write(axis, holding.reserved)
                )
            } else {
                String::new()
            };
            told = told
                .with_figures(figures)
                .note(format!("Lazy preemption kills only for a queue that is below its {share}.{quirk}"));
        }
        let mend =
            Knob::of(&policy::MEND_RESERVATION_GATE).to(true, "Let a reservation kill, by not counting it as use");
        Cause::new("its queue may not kill", told)
            .lead([lazy.to(false, "Preempt eagerly")])
            .lead(is_reserved.then_some(mend))
            .lead(
                [
                    ("under-ideal", "Let a queue kill up to its ideal share"),
                    ("always", "Let any queue kill what is killable"),
                ]
                .map(|(gate, title)| Knob::of(&policy::KILL_GATE).to(quoted(gate), title)),
            )
    }
}
