//! As shipped: no wait is longer than the cluster has nodes, and two properties opt in to the rest.

use super::{LocalityDelays, LocalityRule};
use crate::settings::Settings;

pub(super) struct Shipped;

impl LocalityRule for Shipped {
    fn delays(&self, settings: &Settings, nodes: i32, computed: f32) -> LocalityDelays {
        let node_delay = settings.locality.node_delay;
        let off_switch = match settings.locality.rack_additional_delay {
            additional @ 0.. => nodes.min(node_delay.wrapping_add(additional)) as f32,
            _ => computed.min(nodes as f32),
        };
        LocalityDelays { rack_local: nodes.min(node_delay), off_switch }
    }

    fn restarts_after_rack(&self, settings: &Settings) -> bool {
        settings.locality.rack_full_reset
    }
}
