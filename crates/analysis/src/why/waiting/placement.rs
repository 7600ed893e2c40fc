//! Opportunistic containers that have yet to be sent to a node.

use headroom_scenario::catalog::yarn;
use headroom_scheduler::{App, Unplaced, Vacancy};

use super::Cause;
use crate::phrase;
use crate::why::case::{Case, many};
use crate::why::keys::Knob;
use crate::why::{Change, Explanation};

impl Case<'_> {
    pub(super) fn unplaced(self, app: &App, request: &Unplaced) -> Cause {
        let barred = &self.words.scenario.apps[app.id].blacklisted_hosts;
        let check = |node| self.scheduler.check_vacancy(node, request.size, barred.contains(&node));
        let vacancies: Vec<_> = self.scheduler.nodes().ids().map(|node| (node, check(node))).collect();
        if let Some(&(node, _)) = vacancies.iter().find(|(_, vacancy)| vacancy.passes()) {
            let answer = phrase![
                self.words.node(node),
                " can take its opportunistic task, which is placed at a heartbeat of its AM once that node ranks \
                 among the least loaded."
            ];
            return Cause::new("next heartbeat of its AM", Explanation::new("next-placement", answer));
        }
        let places = self.settings().node_manager.places();
        let has_lines = vacancies.iter().any(|(_, vacancy)| matches!(vacancy, Vacancy::Line { .. }));
        let answer = match places {
            _ if !has_lines => {
                "Its opportunistic task has nowhere to go: every node is down, blacklisted or too small.".into()
            }
            0 => "Its opportunistic task has nowhere to go, because the nodes’ own queues have no places.".into(),
            _ => format!(
                "Its opportunistic task has nowhere to go, because every node’s own queue is full, at {}.",
                many(places as usize, "container")
            ),
        };
        let told = Explanation::new("lines-full", answer.into()).note(
            "Opportunistic containers bypass the scheduler’s queues and their limits, and wait on the nodes \
             themselves.",
        );
        match has_lines {
            true => Cause::new("nodes’ queues are full", told.key(Knob::of(&yarn::NODE_QUEUE_LENGTH).is(places)))
                .lead(self.longer_lines()),
            false => Cause::new("no node can take it", told),
        }
    }

    pub fn longer_lines(self) -> [Change; 2] {
        let places = self.settings().node_manager.places();
        let longer =
            |to: u32| Knob::of(&yarn::NODE_QUEUE_LENGTH).to(to, format!("Let {to} containers wait on each node"));
        [places.max(2).saturating_mul(2), places.max(2).saturating_mul(8)].map(longer)
    }
}
