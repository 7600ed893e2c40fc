//! The words for opportunistic containers, and for what a node's own queue does.

use headroom_scheduler::{Container, ContainerId, Eviction, NodeEvent, NodeId, Reason, Refusal};

use super::Wording;
use super::node_use::reading;
use crate::journal::Record;
use crate::phrase;
use crate::units::count;
use crate::view::Phrase;

/// More containers or nodes than this are counted, not named.
const MOST_NAMED: usize = 3;

impl Wording<'_> {
    /// `beat` is the opportunistic containers that one app is given at one heartbeat.
    pub(super) fn placement(self, first: &Container, beat: &[Record]) -> Phrase {
        let mut nodes: Vec<NodeId> = Vec::new();
        for (_, placed) in beat.iter().filter_map(Record::container) {
            nodes.extend((!nodes.contains(&placed.node)).then_some(placed.node));
        }
        let place = match nodes.len() {
            ..=MOST_NAMED => Phrase::list(nodes.iter().map(|&node| self.node(node))),
            number => count(number as u64, "node").into(),
        };
        let containers = count(beat.len() as u64, "opportunistic container");
        phrase![self.app(first.id.app), format!(" heartbeats and gets {containers} on "), place, ", outside any queue."]
    }

    pub(super) fn node_caption(self, event: NodeEvent, container: &Container, beat: &[Record]) -> Phrase {
        let (name, node) = (self.container(container.id), self.node(container.node));
        if let Some(claimant) = beat.iter().find_map(Record::claimant) {
            return self.reclaiming(claimant, container.node, beat);
        }
        if let Some((node, overuse)) = beat[0].overuse() {
            return self.relief(node, overuse, beat);
        }
        match event {
            NodeEvent::Evict(Eviction::OutOfMemory(shortage)) => self.memory_kill(container, shortage),
            NodeEvent::Start if container.is_opportunistic() => {
                phrase![node, " has room to spare, and starts ", name, "."]
            }
            NodeEvent::Start => phrase![node, " starts ", name, "."],
            NodeEvent::Resume => phrase![node, " has room again, and resumes ", name, " where it left off."],
            NodeEvent::Enqueue if container.is_opportunistic() => {
                phrase![name, " cannot start yet, and joins the line on ", node, "."]
            }
            NodeEvent::Enqueue => phrase![name, " is guaranteed, but must wait on ", node, " until it fits."],
            NodeEvent::Evict(Eviction::Shed { limit }) => {
                let bound = format!(" heartbeats, and is told to keep its line to {limit}. It sheds ");
                phrase![node, bound, self.containers(&beat.iter().collect::<Vec<_>>()), "."]
            }
            _ => phrase![name, " ", self.node_deed(event, phrase![" on ", node]), "."],
        }
    }

    fn reclaiming(self, claimant: ContainerId, node: NodeId, beat: &[Record]) -> Phrase {
        let those = |wanted: fn(NodeEvent) -> bool| -> Vec<&Record> {
            beat.iter().filter(|record| record.on_node().is_some_and(wanted)).collect()
        };
        let deeds = [
            ("evicts ", those(|event| matches!(event, NodeEvent::Evict(Eviction::MakeRoom(_))))),
            ("cannot pause, so it evicts ", those(|event| matches!(event, NodeEvent::Evict(Eviction::CannotPause(_))))),
            ("pauses ", those(|event| matches!(event, NodeEvent::Pause { is_ignored: false, .. }))),
            ("fails to pause again ", those(|event| matches!(event, NodeEvent::Pause { is_ignored: true, .. }))),
        ];
        let deeds = deeds.iter().filter(|(_, victims)| !victims.is_empty());
        let deeds = Phrase::list(deeds.map(|(verb, victims)| phrase![*verb, self.containers(victims)]));
        let has_started = !those(|event| matches!(event, NodeEvent::Start | NodeEvent::Resume)).is_empty();
        let outcome = if has_started { " to start it." } else { "." };
        phrase![self.container(claimant), " is guaranteed but does not fit. ", self.node(node), " ", deeds, outcome]
    }

    pub(super) fn containers(self, records: &[&Record]) -> Phrase {
        let containers = records.iter().filter_map(|record| record.container());
        match records.len() {
            ..=MOST_NAMED => Phrase::list(containers.map(|(_, container)| self.container(container.id))),
            number => count(number as u64, "opportunistic container").into(),
        }
    }

    /// What follows the container's name. `place` names the node, or is empty.
    pub(crate) fn node_deed(self, event: NodeEvent, place: Phrase) -> Phrase {
        match event {
            NodeEvent::Enqueue => phrase!["joins the line", place],
            NodeEvent::Start => phrase!["starts", place],
            NodeEvent::Resume => phrase!["resumes", place],
            NodeEvent::Refuse(Refusal::LineFull { places }) => {
                phrase!["is refused", place, format!(", as the line is full at {places}")]
            }
            NodeEvent::Refuse(Refusal::NoRoom) => {
                phrase!["is refused", place, ", as it does not fit beside all that runs and waits"]
            }
            NodeEvent::Evict(Eviction::MakeRoom(claimant)) => {
                phrase!["is evicted", place, " to fit ", self.container(claimant)]
            }
            NodeEvent::Evict(Eviction::CannotPause(claimant)) => {
                phrase!["is evicted", place, " to fit ", self.container(claimant), ", as the executor cannot pause"]
            }
            NodeEvent::Evict(Eviction::Shed { limit }) => {
                phrase!["is shed", place, format!(", to keep the line to {limit}")]
            }
            NodeEvent::Evict(Eviction::Overuse(overuse)) => phrase!["is evicted", place, ", at ", reading(overuse)],
            NodeEvent::Evict(Eviction::OutOfMemory(_)) => phrase!["is killed", place, ", as memory has run out"],
            NodeEvent::Pause { reason: Reason::Overuse(overuse), is_ignored: false } => {
                phrase!["is paused", place, ", at ", reading(overuse)]
            }
            NodeEvent::Pause { reason: Reason::Overuse(overuse), is_ignored: true } => {
                phrase!["is told to pause at ", reading(overuse), ", but can pause only once"]
            }
            NodeEvent::Pause { reason: Reason::Claimant(claimant), is_ignored: false } => {
                phrase!["is paused", place, " to fit ", self.container(claimant)]
            }
            NodeEvent::Pause { reason: Reason::Claimant(claimant), is_ignored: true } => {
                phrase!["is told to pause for ", self.container(claimant), ", but can pause only once"]
            }
        }
    }

    /// The container whose promotion a stand-in is for.
    pub(crate) fn promoted_by(self, stand_in: &Container) -> Option<Phrase> {
        Some(self.container(ContainerId { number: stand_in.request.promotes?.get(), ..stand_in.id }))
    }
}
