//! The words for what a node does about its real use.

use headroom_scheduler::{Container, MemoryShortage, NodeEvent, NodeId, Overuse};

use super::Wording;
use crate::journal::Record;
use crate::phrase;
use crate::units::{count, percent};
use crate::view::Phrase;

/// `94% memory use`
pub(super) fn reading(overuse: Overuse) -> String {
    match overuse {
        Overuse::Memory { percent } => format!("{percent}% memory use"),
        Overuse::Cpu { percent } => format!("{percent}% CPU use"),
    }
}

impl Wording<'_> {
    /// `beat` is what one app is granted in one node's second round.
    pub(super) fn second_round(self, first: &Container, beat: &[Record]) -> Phrase {
        let gets = format!(" gets {} there, outside its queue.", count(beat.len() as u64, "opportunistic container"));
        phrase![self.node(first.node), " heartbeats, and reports room that is unused. ", self.app(first.id.app), gets]
    }

    /// `beat` is the victims of one sample.
    pub(super) fn relief(self, node: NodeId, overuse: Overuse, beat: &[Record]) -> Phrase {
        let Some(settings) = self.scenario.settings.node_manager.oversubscription else { return Phrase::default() };
        let above = match overuse {
            Overuse::Memory { .. } => percent(settings.preemption.memory),
            Overuse::Cpu { .. } => {
                format!(
                    "{} for {}",
                    percent(settings.preemption.cpu),
                    count(u64::from(settings.cpu_count) + 1, "sample")
                )
            }
        };
        let verb = |record: &Record| match record.on_node() {
            Some(NodeEvent::Pause { is_ignored: false, .. }) => "pauses ",
            Some(NodeEvent::Pause { is_ignored: true, .. }) => "fails to pause again ",
            _ => "evicts ",
        };
        let deeds = beat.chunk_by(|a, b| verb(a) == verb(b));
        let deeds =
            deeds.map(|victims| phrase![verb(&victims[0]), self.containers(&victims.iter().collect::<Vec<_>>())]);
        phrase![self.node(node), format!(" samples {}, above {above}. It ", reading(overuse)), Phrase::list(deeds), "."]
    }

    pub(super) fn memory_kill(self, victim: &Container, shortage: MemoryShortage) -> Phrase {
        let choice = match (victim.is_opportunistic(), shortage.is_above_request) {
            (true, true) => ", which is opportunistic and above its request.",
            (true, false) => ", the last opportunistic container to start.",
            (false, true) => ", which is guaranteed but above its request.",
            (false, false) => ", the last to start, although it is guaranteed.",
        };
        let need = format!(" runs out of memory: its containers need {}%. It kills ", shortage.percent);
        phrase![self.node(victim.node), need, self.container(victim.id), choice]
    }
}
