//! The settings with which the scenario's ResourceManager starts.

use headroom_scheduler::Millis;
use headroom_scheduler::settings::Settings;

use super::apps::Workload;
use super::cluster::Cluster;
use super::properties;
use super::syntax::parse;
use crate::ProblemKind;
use crate::catalog::{Setting, yarn};
use crate::hadoop::{self, Config, Properties, Property};
use crate::problem::Problems;

/// Returns the nodes' heartbeat interval too.
pub(super) fn configure(
    properties: &mut Properties,
    cluster: &Cluster,
    workload: &Workload,
    problems: &mut Problems,
) -> (Settings, Millis) {
    let has_constraints =
        workload.apps.iter().flat_map(|(_, app)| &app.tasks).any(|tasks| !tasks.constraints.is_empty());
    if has_constraints {
        properties.set_if_absent(yarn::CONSTRAINTS.property(), "scheduler".into(), None);
    }
    let has_labels = cluster.partitions.len() > 1;
    if has_labels {
        properties.set_if_absent(yarn::LABELS_ENABLED.property(), "true".into(), None);
    }
    let mut config = Config { properties, problems };
    let settings = hadoop::settings(&mut config, &cluster.partitions, &cluster.resources.names);
    if has_constraints && config.global(&yarn::CONSTRAINTS, Setting::choice) != "scheduler" {
        let message = format!("Tasks with `constraints` need `{}` to be `scheduler`.", yarn::CONSTRAINTS.key);
        config.report(yarn::CONSTRAINTS.field(), ProblemKind::BadInput.because(message));
    }
    if has_labels && !settings.labels_enabled {
        let problem = ProblemKind::Refused.because("Node labels are turned off, but some nodes have one.");
        config.report(yarn::LABELS_ENABLED.field(), problem);
    }
    hadoop::audit(&mut config, hadoop::outline(&settings.root), properties.iter());
    (settings, config.millis(&yarn::HEARTBEAT_INTERVAL))
}

pub(super) fn add_supplied_queues(text: &str, properties: &mut Properties) {
    let (document, ignored) = (parse(text).unwrap_or_default(), &mut Problems::default());
    let mut queues = properties::flatten(&document, properties.release, ignored);
    properties::imply_children(&document, &mut queues, ignored);
    for Property { name, value, .. } in queues.iter().cloned() {
        properties.set_if_absent(name, value, None);
    }
}
