//! The draft of YARN-4287: 2.7.2 with three changes, each of which can be left out.

use super::before::Before;
use super::{LocalityDelays, LocalityRule};
use crate::settings::Settings;

pub(super) struct Draft;

impl LocalityRule for Draft {
    fn delays(&self, settings: &Settings, nodes: i32, computed: f32) -> LocalityDelays {
        let (draft, mut delays) = (settings.policy.locality.draft, Before.delays(settings, nodes, computed));
        if draft.caps_rack_delay {
            delays.off_switch = delays.off_switch.min(draft.rack_delay as f32);
        }
        if draft.caps_node_delay {
            delays.rack_local = delays.rack_local.min(delays.off_switch as i32);
        }
        delays
    }

    fn restarts_after_rack(&self, settings: &Settings) -> bool {
        !settings.policy.locality.draft.keeps_count
    }
}
