//! MapReduce: reduces start while maps still run, and give way when the maps have nowhere to run.
//!
//! The lowest unfinished stage is the maps, and the one after it the reduces.

use headroom_scenario::{App, MasterKind};

use super::Master;

/// How many reduces are wanted while maps are unfinished.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    /// The stage of the reduces.
    pub stage: i32,
    finished_maps: u64,
    maps: u64,
    is_open: bool,
    maps_are_stalled: bool,
}

impl Ramp {
    /// The same share of `reduces` as has finished of the maps, rounded up.
    pub fn share_of(self, reduces: u32) -> u32 {
        if self.is_open { (u64::from(reduces) * self.finished_maps).div_ceil(self.maps) as u32 } else { 0 }
    }
}

impl Master {
    pub(super) fn ramp(&self, spec: &App, map_stage: i32) -> Option<Ramp> {
        let MasterKind::MapReduce { slow_start } = spec.master_kind else { return None };
        let stage = self.unfinished(spec).map(|(tasks, _)| tasks.stage).filter(|&stage| stage > map_stage).min()?;
        let map_groups = || spec.tasks.iter().zip(&self.groups).filter(|(tasks, _)| tasks.stage == map_stage);
        let maps: u64 = map_groups().map(|(tasks, _)| u64::from(tasks.count)).sum();
        let finished_maps: u64 = map_groups().map(|(_, group)| u64::from(group.progress.finished)).sum();
        let maps_are_stalled = map_groups().all(|(_, group)| group.started == 0);
        let is_open = !maps_are_stalled && finished_maps as f64 >= slow_start * maps as f64;
        Some(Ramp { stage, finished_maps, maps, is_open, maps_are_stalled })
    }

    /// The last group of reduces that holds a container, if no map does.
    pub(super) fn reduce_to_shed(&self, spec: &App, ramp: Ramp) -> Option<usize> {
        let mut groups = spec.tasks.iter().zip(&self.groups);
        groups.rposition(|(tasks, group)| ramp.maps_are_stalled && tasks.stage == ramp.stage && group.started > 0)
    }
}
