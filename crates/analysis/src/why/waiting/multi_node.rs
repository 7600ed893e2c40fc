//! Waits beside a node that has room, because multi-node placement does not get to it.

use headroom_scenario::catalog::{own, scheduler};
use headroom_scheduler::checks::{Verdict, Veto};
use headroom_scheduler::{NodeId, Rehearsal, Release, Subject};

use super::Cause;
use super::diagnosis::Diagnosis;
use crate::phrase;
use crate::why::keys::{Knob, quoted};
use crate::why::{Change, Explanation, Remedy};

impl Diagnosis<'_> {
    /// `node` is reserved for the request, and has room for it by now.
    pub(super) fn unretried(&self, node: NodeId) -> Option<Cause> {
        let case = self.case;
        case.settings().multi_node.filter(|_| !case.scheduler.retries_reservations(self.ceilings.partition))?;
        let answer =
            phrase![case.words.node(node), " is reserved for it and has room, but the reservation is not retried."];
        let note = "In Hadoop 3.3, multi-node placement retries reservations only while the cluster is full.";
        let told = Explanation::new("not-retried", answer).note(note).key(Knob::of(&scheduler::MULTI_NODE).is(true));
        Some(Cause::new("its reservation is not retried", told).lead([upgrade()]).lead([by_heartbeats()]))
    }

    /// `open` has room for the request. `None` if multi-node placement has no part in the answer.
    pub(super) fn under_multi_node(&self, open: NodeId, rehearsal: &Rehearsal) -> Option<Cause> {
        let (case, name) = (self.case, self.case.words.node(open));
        case.settings().multi_node?;
        let considered = |(subject, verdict): &(Subject, Verdict)| match (*subject, verdict) {
            (Subject::Node(node), Verdict::Considered) => Some(node),
            _ => None,
        };
        let (first, chosen) = (self.nodes[0].1.node, rehearsal.checks.iter().rev().find_map(considered));
        let is_old = case.settings().release == Release::V3_3;
        let (reason, brief, answer, note, fix) = match rehearsal.taker {
            Some((app, key, Ok(()))) if (app, key) == (self.app.id, self.request.key) => {
                let node = case.words.node(chosen.unwrap_or(first));
                let answer = phrase!["Nothing holds it back: the next heartbeat of any node takes it to ", node, "."];
                let note = "Under multi-node placement a request goes through the nodes in the order in which they \
                            were last sorted, the least allocated first.";
                return Some(Cause::new("next heartbeat", Explanation::new("next-heartbeat", answer).note(note)));
            }
            _ if !self.app.attempt.sorts_nodes && first != open && self.nodes.len() > 1 => (
                "no-sorting-policy",
                "offered only one node",
                phrase![name, " has room, but the app is only ever offered ", case.words.node(first), "."],
                "Multi-node placement is on and its queue has no sorting policy, so Hadoop tries one node and no other.",
                Some(sorting_policy()),
            ),
            Some((_, _, Err(Veto::NodeTaken))) => (
                "reserved-node-first",
                "a reserved node is chosen",
                phrase![
                    name,
                    " has room, but ",
                    case.words.node(chosen.unwrap_or(first)),
                    " is chosen first, and is reserved or gone."
                ],
                "Multi-node placement stops at the first node with enough free, even one that it may not use. The last \
                 check then refuses, and nobody else is tried.",
                (!is_old).then(|| Knob::of(&scheduler::SKIP_RESERVED_NODES).to(true, "Pass over reserved nodes")),
            ),
            _ if case.scheduler.is_given_up_as_full(self.ceilings.partition) => (
                "counted-as-full",
                "the cluster counts as full",
                phrase![name, " has room, but with its reservations the cluster counts as full."],
                "In Hadoop 3.3, multi-node placement then only retries reservations.",
                Some(upgrade()),
            ),
            _ if is_old && self.request.is_constrained() && self.nodes.len() > 1 => (
                "constraints-unserved",
                "constraints are not served",
                phrase![name, " has room and the right attributes, but the request is offered no node."],
                "In Hadoop 3.3, multi-node placement does not serve requests with constraints.",
                Some(upgrade()),
            ),
            _ => return None,
        };
        let told = Explanation::new(reason, answer).note(note).key(Knob::of(&scheduler::MULTI_NODE).is(true));
        Some(Cause::new(brief, told).lead(fix).lead([by_heartbeats()]))
    }
}

fn sorting_policy() -> Change {
    let properties = scheduler::stock_sorting_policy();
    let set = properties.iter().map(|(field, value)| format!("hadoop.{}={}", quoted(&field.key), quoted(value)));
    let keys = properties.iter().map(|(field, _)| field.key.clone()).collect();
    Change { title: "Sort the nodes by what is allocated".into(), set: set.collect(), keys, remedy: Remedy::Hadoop }
}

fn by_heartbeats() -> Change {
    Knob::of(&scheduler::MULTI_NODE).to(false, "Offer each node at its own heartbeat")
}

fn upgrade() -> Change {
    let set = vec![format!("{}={}", own::RELEASE.key, quoted(Release::V3_4.name()))];
    Change { title: "Upgrade to Hadoop 3.4".into(), set, keys: Vec::new(), remedy: Remedy::Hadoop }
}
