//! As in 2.7.2: the wait to go off-switch has no cap, and every rack-local grant restarts the count.

use super::{LocalityDelays, LocalityRule};
use crate::settings::Settings;

pub(super) struct Before;

impl LocalityRule for Before {
    fn delays(&self, settings: &Settings, nodes: i32, computed: f32) -> LocalityDelays {
        LocalityDelays { rack_local: nodes.min(settings.locality.node_delay), off_switch: computed }
    }

    fn restarts_after_rack(&self, _: &Settings) -> bool {
        true
    }
}
