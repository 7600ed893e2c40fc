//! A node's own queue: who waits in it and why, and why it turns a container out. None of this is preemption.

use headroom_scenario::catalog::{policy, yarn};
use headroom_scheduler::node_queue::{Admission, Load, Room, Tenant, TenantState};
use headroom_scheduler::{Container, ContainerId, Eviction, Execution, NodeEvent, NodeId, Reason, Refusal, Slot};
use headroom_sim::State;

use super::case::{Case, figure, many};
use super::explanation::line;
use super::fixes::{Aim, Goal};
use super::inquiry::Inquiry;
use super::keys::{Knob, quoted};
use super::waiting::Cause;
use super::{Explanation, Line, Mark, Table};
use crate::journal::Record;
use crate::phrase;
use crate::units::{count, memory};
use crate::view::Figure;

const MOST_ROWS: usize = 6;

pub(super) fn is_setback(event: NodeEvent) -> bool {
    matches!(event, NodeEvent::Evict(_) | NodeEvent::Refuse(_) | NodeEvent::Pause { is_ignored: false, .. })
}

/// A load in the amount that is short, or else in memory.
fn written(room: Room, load: Load) -> String {
    match room.short {
        Load { memory: ..=0, vcores: 1.., .. } => count(load.vcores.max(0) as u64, "vcore"),
        Load { memory: ..=0, virtual_memory: 1.., .. } => format!("{} virtual", memory(load.virtual_memory)),
        _ => memory(load.memory),
    }
}

fn figures(room: Room, label: &str) -> Vec<Figure> {
    let sign = if room.passes() { '≥' } else { '<' };
    vec![
        figure(None, written(room, room.free), "free on the node"),
        figure(Some(sign), written(room, room.asked), label),
    ]
}

impl Case<'_> {
    /// The node's pass over its queue, check by check. Empty if it has none.
    pub fn line_table(self, state: State<'_>, node: NodeId, focus: Option<ContainerId>) -> Table {
        let Some(queue) = state.node_queue(node) else { return Table::default() };
        let row = |mark, tenant: &Tenant<Slot>, words: String| {
            let id = self.scheduler.container(tenant.key).id;
            let kind = if tenant.execution == Execution::Opportunistic { "opportunistic" } else { "guaranteed" };
            let label = phrase![self.words.container(id), format!(", {} {kind}", memory(tenant.size.memory))];
            line(if Some(id) == focus && mark != Mark::Refuses { Mark::Stressed } else { mark }, label, words)
        };
        let divider = |words: String| Line { mark: Mark::Divider, depth: 0, cells: vec![words.into()] };
        let waiting = queue.waiting().take(MOST_ROWS).enumerate().map(|(place, tenant)| {
            let room = queue.check_room(tenant.size, tenant.execution);
            match place {
                0 if room.passes() => row(Mark::Passes, tenant, "fits".into()),
                0 => row(Mark::Refuses, tenant, format!("{} short", written(room, room.short))),
                _ => row(Mark::Faint, tenant, "may not overtake".into()),
            }
        });
        let borrowers: Vec<_> =
            queue.running().iter().rev().filter(|it| it.execution == Execution::Opportunistic).collect();
        let running = borrowers.iter().take(MOST_ROWS).map(|tenant| match tenant.state {
            TenantState::Dying => row(Mark::Plain, tenant, "evicted".into()),
            TenantState::Pausing => row(Mark::Plain, tenant, "told to pause".into()),
            _ => row(Mark::Faint, tenant, "runs on".into()),
        });
        let mut rows: Vec<Line> = (queue.length() > 0)
            .then(|| divider(format!("{} waiting, in order", queue.length())))
            .into_iter()
            .chain(waiting)
            .collect();
        rows.extend(
            (!borrowers.is_empty())
                .then(|| divider(format!("{} may be evicted, the last to start first", borrowers.len()))),
        );
        rows.extend(running);
        let foot = match queue.check_admission(self.settings().minimum_allocation) {
            Admission::ByLength { waiting, limit } => {
                format!("Opportunistic containers have {waiting} of its {} in line.", many(limit as usize, "place"))
            }
            Admission::ByResources(_) => {
                "It admits an opportunistic container only if that fits beside all that runs and waits.".into()
            }
        };
        let shed = self
            .scheduler
            .line_limit()
            .map(|limit| format!(" At a heartbeat it sheds any beyond {limit}."))
            .unwrap_or_default();
        Table { foot: (foot + &shed).into(), ..Table::new("The node’s own queue", rows) }
    }

    pub fn explain_line_wait(self, state: State<'_>, container: &Container) -> Explanation {
        let Some(queue) = state.node_queue(container.node) else { return Explanation::default() };
        let (name, node) = (self.words.container(container.id), self.words.node(container.node));
        let ahead = queue.waiting().take_while(|tenant| tenant.key != container.slot).count();
        let room = queue.check_room(container.size, container.execution);
        let answer = match ahead {
            0 if room.passes() => phrase![
                name,
                " is first in the queue on ",
                node,
                " and fits, but the node looks again only when a container there starts or ends."
            ],
            0 => phrase![
                name,
                " is first in the queue on ",
                node,
                format!(", and starts once {} more is free there.", written(room, room.short))
            ],
            _ => phrase![
                name,
                " is behind ",
                many(ahead, "container"),
                " in the queue on ",
                node,
                ", where no one overtakes."
            ],
        };
        Explanation::new("node-queue", answer)
            .with_figures(if ahead == 0 { figures(room, "asked for") } else { Vec::new() })
            .note(
                "The scheduler has granted it already. It stays on this node even if another is idle, and no queue’s \
                 share or limit plays a part.",
            )
            .tables([self.line_table(state, container.node, Some(container.id))])
            .asking("Why is this waiting?")
    }

    fn setback(self, state: State<'_>, event: NodeEvent, victim: &Container, group: Option<u32>) -> Cause {
        let (words, node) = (self.words, self.words.node(victim.node));
        let table = self.line_table(state, victim.node, Some(victim.id));
        let told = |reason, answer| Explanation::new(reason, answer).tables([table.clone()]);
        let deed = phrase!["It ", words.node_deed(event, phrase![" on ", node.clone()]), "."];
        let length = Knob::of(&yarn::NODE_QUEUE_LENGTH).is(self.settings().node_manager.places());
        let cause = match event {
            NodeEvent::Evict(Eviction::MakeRoom(claimant) | Eviction::CannotPause(claimant))
            | NodeEvent::Pause { reason: Reason::Claimant(claimant), .. } => {
                let verb = if let NodeEvent::Pause { .. } = event { " paused" } else { " evicted" };
                let answer = phrase![
                    node,
                    verb,
                    " it, because it was opportunistic and the guaranteed ",
                    words.container(claimant),
                    " needed the room."
                ];
                let queue = state.node_queue(victim.node);
                let waiting =
                    queue.and_then(|queue| queue.waiting().find(|it| self.scheduler.container(it.key).id == claimant));
                let room = queue.zip(waiting).map(|(queue, it)| queue.check_room(it.size, it.execution));
                let told = told("evicted", answer)
                    .with_figures(room.map(|room| figures(room, "guaranteed, arriving")).unwrap_or_default());
                let told = told.note(
                    "An opportunistic container runs in room that the scheduler still counts as free, and gives to \
                     anyone.",
                );
                let pause =
                    Knob::of(&yarn::PAUSE).to(true, "").and(Knob::of(&policy::EXECUTOR).to(quoted("pausing"), ""));
                let pause = super::Change { title: "Pause it, with an executor that can".into(), ..pause };
                match event {
                    NodeEvent::Evict(Eviction::CannotPause(_)) => Cause::new(
                        "",
                        told.note("It was to be paused, but no executor that comes with Hadoop can pause."),
                    ),
                    _ => Cause::new("", told),
                }
                .lead([pause])
            }
            NodeEvent::Refuse(Refusal::LineFull { .. }) => {
                let note = "The ResourceManager goes by each node’s last report, so it can send more than the node \
                            has places for.";
                Cause::new("", told("refused", deed).note(note).key(length)).lead(self.longer_lines())
            }
            NodeEvent::Refuse(Refusal::NoRoom) => {
                let knob = Knob::of(&yarn::NODE_QUEUE_POLICY);
                let by_length =
                    self.longer_lines().map(|longer| knob.to(quoted("BY_QUEUE_LEN"), "Admit by length").and(longer));
                Cause::new("", told("refused", deed).key(knob.is("BY_RESOURCES"))).lead(by_length)
            }
            NodeEvent::Evict(Eviction::Shed { limit }) => {
                let (placement, places) = (self.settings().placement, self.settings().node_manager.places());
                let (lowest, highest) = (Knob::of(&yarn::LOWEST_LIMIT), Knob::of(&yarn::HIGHEST_LIMIT));
                let key = if limit as i32 == placement.highest_limit {
                    highest.is(limit)
                } else {
                    lowest.is(placement.lowest_limit)
                };
                let keep = super::Change {
                    title: format!("Shed nothing from a line of up to {places}"),
                    ..lowest.to(places, "").and(highest.to(places, ""))
                };
                let note = "At each heartbeat, the ResourceManager tells a node to drop what waits beyond the usual \
                            length of line.";
                Cause::new(
                    "",
                    told(
                        "shed",
                        phrase![node, format!(" dropped it from its own queue, to keep that to {limit} waiting.")],
                    )
                    .note(note)
                    .key(key),
                )
                .lead([keep])
            }
            _ => Cause::new(
                "",
                told("overuse", deed).note(
                    "The node ran more than it has, counting on its containers to use less than they asked for, and \
                     they did not.",
                ),
            ),
        };
        let note = phrase![
            "This was the node’s own doing, not preemption: no guarantee was weighed, no warning given, and no \
             preemption setting affects it."
        ];
        let guarantee = |group| {
            self.app_change(
                victim.id.app,
                &format!("tasks.{group}.execution"),
                quoted("guaranteed"),
                "Ask for guaranteed containers".into(),
            )
        };
        cause.map(|told| told.note(note)).lead(group.filter(|_| victim.is_opportunistic()).map(guarantee))
    }
}

impl Inquiry<'_> {
    /// `record` refuses, evicts or pauses a container.
    pub(super) fn setback(&mut self, record: Record) -> Explanation {
        let (Some(event), Some((_, victim))) = (record.on_node(), record.container()) else {
            return Explanation::default();
        };
        let cause = self
            .look(record.moment, |case, state| case.setback(state, event, victim, record.task.map(|task| task.group)));
        let goal = Goal {
            app: victim.id.app,
            at: record.moment.at,
            aim: Aim::Spared(record.task.map(|task| (task.group, task.index))),
        };
        match event {
            NodeEvent::Pause { .. } => cause.told.asking("Why was this paused?"),
            NodeEvent::Refuse(_) => cause.pursuing(goal).asking("Why was this refused?"),
            _ => cause.pursuing(goal).asking("Why was this evicted?"),
        }
    }
}
