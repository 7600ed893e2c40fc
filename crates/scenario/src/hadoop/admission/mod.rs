//! The properties that decide where an app goes, whether it is let in, when it may run and for how long.

mod access;
mod json;
mod limits;
mod mappings;
pub(crate) mod monitors;
pub(super) mod templates;

use headroom_scheduler::settings::{Admission, Settings};

pub(super) use mappings::{bad_target, check_targets, report_target};

use super::Config;
use crate::catalog::{scheduler, yarn};

/// Fills in what concerns admission, once the rest of the settings are read.
pub(super) fn read(config: &mut Config<'_>, settings: &mut Settings) {
    settings.admission = Admission {
        mappings: mappings::read(config),
        mappings_are_json: config.text(&scheduler::MAPPINGS_FORMAT.field()) == Some("json"),
        mappings_override: config.flag(&scheduler::MAPPINGS_OVERRIDE),
        acls_enabled: config.flag(&yarn::ACLS_ENABLED),
        groups: access::groups(config),
        ..limits::of_cluster(config)
    };
    monitors::read(config, settings);
    limits::of_queues(config, &mut settings.root);
    access::warn_of_idle_lists(config, settings);
}
