//! Which policies the scheduling monitor runs.

use headroom_scheduler::settings::Settings;

use crate::ProblemKind;
use crate::catalog::{scheduler, yarn};
use crate::hadoop::Config;
use crate::problem::quoted;

pub const MANAGEMENT_POLICY: &str =
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueManagementDynamicEditPolicy";
pub const DELETION_POLICY: &str =
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy";

pub(super) fn read(config: &mut Config<'_>, settings: &mut Settings) {
    let (field, preemption) = (yarn::MONITOR_POLICIES.field(), yarn::MONITOR_POLICIES.default.unwrap_or_default());
    let listed = super::access::list(config.text(&field).filter(|list| !list.trim().is_empty()).unwrap_or(preemption));
    // So far it says whether the monitor is on.
    let is_on = settings.preemption.enabled;
    let runs = |policy: &str| is_on && listed.iter().any(|name| name == policy);
    settings.preemption.enabled = runs(preemption);
    settings.admission.management_interval =
        Some(config.millis(&yarn::MANAGEMENT_INTERVAL)).filter(|_| runs(MANAGEMENT_POLICY));
    settings.admission.removes_queues = runs(DELETION_POLICY);
    settings.admission.idle_seconds = config.millis(&scheduler::QUEUE_EXPIRY);

    if let Some(other) =
        listed.iter().find(|name| ![preemption, MANAGEMENT_POLICY, DELETION_POLICY].contains(&name.as_str()))
    {
        let message = format!("Not modelled: the monitor policy {}. This run leaves it out.", quoted(other));
        config.report(field, ProblemKind::Unmodelled.because(message));
    } else if is_on && !runs(preemption) && config.properties.iter().any(|it| it.name.contains(".preemption.")) {
        let message = "Preemption has settings, but is not among the monitor's policies.";
        config.report(field, ProblemKind::Doubtful.because(message));
    }
}
