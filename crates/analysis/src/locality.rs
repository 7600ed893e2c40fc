//! How near containers are to the places that their tasks name.

use headroom_scheduler::{Container, NodeId, Proximity};

use crate::scene::Scene;
use crate::view::{Locality, Nearness};

/// Long enough for rounding to leave a slowdown its decimals.
const SAMPLE_WORK: u64 = 1_000_000;

impl From<Proximity> for Locality {
    fn from(proximity: Proximity) -> Self {
        match proximity {
            Proximity::NodeLocal => Self::NodeLocal,
            Proximity::RackLocal => Self::RackLocal,
            Proximity::OffSwitch => Self::OffSwitch,
        }
    }
}

impl Scene<'_> {
    /// `None` unless its tasks name a place.
    pub(crate) fn nearness(&self, container: &Container) -> Option<Nearness> {
        let scenario = self.words.scenario;
        let tasks = scenario.apps[container.id.app].tasks.get(usize::try_from(container.request.group).ok()?)?;
        let locality = scenario.proximity(tasks, container.node)?.into();
        let slowdown = scenario.duration_on(tasks, container.node, SAMPLE_WORK) as f64 / SAMPLE_WORK as f64;
        Some(Nearness { locality, slowdown: if self.words.keeps_work(container) { 1.0 } else { slowdown } })
    }

    pub(crate) fn farthest_on(&self, node: NodeId) -> Option<Locality> {
        self.scheduler.containers_on(node).filter_map(|container| Some(self.nearness(container)?.locality)).max()
    }

    pub(crate) fn has_places(&self) -> bool {
        let mut groups = self.words.scenario.apps.iter().flat_map(|app| &app.tasks);
        groups.any(|tasks| !tasks.hosts.is_empty() || !tasks.racks.is_empty())
    }
}
