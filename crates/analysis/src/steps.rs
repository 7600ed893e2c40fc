//! Stepping to heartbeats and rounds, which happen whether or not they decide anything.
//!
//! A round is the last thing in its millisecond, so it is named by that millisecond's end. A heartbeat is named by
//! the decisions made before the round, if one follows it and decides something, and else by one more than there are.

use headroom_scenario::Scenario;
use headroom_scheduler::{Millis, NodeId, Scheduler};
use headroom_sim::{Heartbeats, Rounds};

use crate::journal::{Excerpt, Record};
use crate::view::{Direction, Moment};

pub struct Timetable {
    heartbeats: Heartbeats,
    pub rounds: Rounds,
}

impl Timetable {
    pub fn of(scenario: &Scenario) -> Self {
        Self { heartbeats: Heartbeats::of(scenario), rounds: Rounds::of(scenario) }
    }

    pub fn has_round(&self, at: Millis) -> bool {
        self.rounds.next(at) == Some(at)
    }

    pub fn round(&self, from: Moment, direction: Direction) -> Option<Moment> {
        let at = match direction {
            Direction::Forward => self.rounds.next(from.at + Millis::from(from == Moment::end_of(from.at))),
            Direction::Back => self.rounds.previous(from.at.checked_sub(1)?),
        };
        at.map(Moment::end_of)
    }

    pub fn next_heartbeat_of(&self, node: NodeId, now: Millis) -> Millis {
        self.heartbeats.next_of(node, now + 1)
    }

    /// The nodes that beat in this millisecond.
    pub fn beating(&self, at: Millis, scheduler: &Scheduler) -> impl Iterator<Item = NodeId> {
        self.heartbeats.at(at).filter(|&node| scheduler.nodes()[node].is_up())
    }

    /// The time of the nearest heartbeat of the node given, or of any that is up.
    pub fn heartbeat(
        &self,
        from: Moment,
        direction: Direction,
        only: Option<NodeId>,
        scheduler: &Scheduler,
    ) -> Option<Millis> {
        let beats = &self.heartbeats;
        let nodes =
            scheduler.nodes().entries().filter(|&(id, node)| node.is_up() && only.is_none_or(|only| only == id));
        match direction {
            Direction::Forward => {
                let earliest = from.at + Millis::from(from != Moment::default());
                nodes.map(|(id, _)| beats.next_of(id, earliest)).min()
            }
            Direction::Back => nodes.filter_map(|(id, _)| beats.next_of(id, from.at).checked_sub(beats.interval)).max(),
        }
    }
}

/// The moment that names the heartbeat at `at`. `excerpt` is seen from the end of that millisecond.
pub fn after_heartbeat(at: Millis, excerpt: Excerpt<'_>) -> Moment {
    let made = excerpt.made_at(at);
    let decisions = made.iter().position(Record::is_by_round).unwrap_or(made.len() + 1);
    Moment { at, decisions: decisions as u32 }
}
