//! What a container does on a node that has a queue.

use headroom_scheduler::node_queue::Load;
use headroom_scheduler::settings::NodeRules;
use headroom_scheduler::{Container, Eviction, NodeEvent, NodeId};
use headroom_sim::Phase;

use super::{figure, row};
use crate::phrase;
use crate::scene::Scene;
use crate::units::{count, grouped, memory, span};
use crate::view::{Details, Moment, Phrase, Row};
use crate::wording::time;

/// How a node has got rid of a container, in the picture's word for it.
pub(super) fn removal(event: Option<NodeEvent>) -> &'static str {
    match event {
        Some(NodeEvent::Refuse(_)) => "Refused",
        Some(NodeEvent::Evict(Eviction::Shed { .. })) => "Shed",
        _ => "Evicted",
    }
}

impl Scene<'_> {
    /// `None` for a container that runs.
    pub(super) fn idle_details(&self, container: &Container) -> Option<Details> {
        let (stay, node) = (self.state.stay(container)?, self.words.node(container.node));
        let since = time(Moment::end_of(stay.since));
        let (status, headline) = match stay.phase {
            Phase::Running => return None,
            Phase::Absent => match self.words.promoted_by(container) {
                Some(promoted) => {
                    ("Stand-in", phrase!["It holds room on ", node, " until ", promoted, " is promoted."])
                }
                None => ("Granted", phrase!["It is on its way to ", node, "."]),
            },
            Phase::Waiting => {
                ("In line", phrase!["It has waited on ", node, " since ", since, self.hindrance(container)])
            }
            Phase::Paused => ("Paused", phrase!["It was paused on ", node, " at ", since, self.hindrance(container)]),
            Phase::Done => ("Finished", phrase!["It finished at ", since, ", which ", node, " has yet to report."]),
            Phase::TurnedOut => {
                let mut records = self.excerpt.made_at(stay.since).iter().rev();
                let last = records.find(|record| record.container().is_some_and(|(_, it)| it.id == container.id));
                let event = last.and_then(|last| last.on_node());
                let deed = event.map(|event| self.words.node_deed(event, phrase![]));
                (removal(event), phrase!["At ", since, " it ", deed.unwrap_or("leaves".into()), "."])
            }
        };
        let waits = stay.waits().then(|| self.now() - stay.since);
        let times = [(Some(stay.ran(self.now())).filter(|&ran| ran > 0), "of work done"), (waits, "in line")];
        let times = times.into_iter().filter_map(|(time, label)| Some(figure(span(time? / 1000 * 1000), label)));
        let figures = [figure(memory(container.size.memory), "memory")].into_iter().chain(times).collect();
        Some(Details { status: Some(status.into()), headline, figures, ..Details::default() })
    }

    /// Ends a sentence with why a container in line does not start.
    fn hindrance(&self, container: &Container) -> Phrase {
        let line = self.occupants(container.node).line.into_iter().filter(|other| self.phase(other) != Phase::Absent);
        let ahead = line.take_while(|other| other.id != container.id).count();
        let room =
            self.state.node_queue(container.node).map(|queue| queue.check_room(container.size, container.execution));
        match room.map(|room| room.short) {
            _ if ahead > 0 => phrase![format!(", and is behind {}.", count(ahead as u64, "container"))],
            Some(short) if short.any_positive() => {
                let settings = self.words.scenario.settings.node_manager.oversubscription;
                let samples = settings.is_some_and(|it| it.guaranteed_first || container.is_opportunistic());
                phrase![
                    ". It is next, once ",
                    lack(short),
                    " more is free",
                    if samples { " or a sample shows enough slack." } else { "." }
                ]
            }
            _ => phrase![". It fits, and starts when the node next looks at its line."],
        }
    }

    /// What runs outside the scheduler's books, and the bounds on the line.
    pub(super) fn line_rows(&self, node: NodeId) -> Vec<Row> {
        if !self.has_lines() {
            return Vec::new();
        }
        let inside = self.occupants(node).inside;
        let borrowed = inside.iter().filter(|container| container.is_opportunistic()).map(|it| it.size).sum();
        let settings = self.words.scenario.settings.node_manager;
        let admits = match settings.places() {
            _ if !settings.has_queue() && settings.rules == NodeRules::Before => "anything, unchecked".to_owned(),
            _ if !settings.has_queue() => "no opportunistic containers".to_owned(),
            0 => "what fits".to_owned(),
            places => format!(
                "{} in line",
                grouped(self.state.node_queue(node).map_or(places, |queue| queue.holds(places)).into())
            ),
        };
        let limit = self.scheduler.line_limit().filter(|&limit| limit < settings.places());
        let rows = [row("Opportunistic", self.words.size(borrowed) + " running"), row("Admits", admits)];
        rows.into_iter().chain(limit.map(|limit| row("Sheds beyond", grouped(limit.into())))).collect()
    }
}

fn lack(short: Load) -> String {
    match short {
        Load { memory: amount @ 1.., .. } => memory(amount),
        Load { vcores: amount @ 1.., .. } => count(amount as u64, "vcore"),
        Load { virtual_memory, .. } => format!("{} of virtual memory", memory(virtual_memory)),
    }
}
