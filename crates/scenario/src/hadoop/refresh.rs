//! A queue refresh: what it keeps of the running settings, and the words for what Hadoop refuses.

use headroom_scheduler::settings::{MultiNode, Settings};
use headroom_scheduler::{Objection, Queue, QueueId, Resources, Table, Veto};

use super::queues::running_under_stopped;
use super::{Config, admission, allocation, settings};
use crate::catalog::{queue, scheduler, yarn};
use crate::problem::quoted;
use crate::{Partition, ProblemKind};

/// The settings after `config` replaces `old`, on partitions of these sizes. Meaningful only if no error was reported.
///
/// Whether the queues can take them is for the scheduler to say.
pub(crate) fn refresh(
    config: &mut Config<'_>,
    partitions: &[Partition],
    sizes: &[Resources],
    old: &Settings,
) -> Settings {
    let mut new = settings::read(config, partitions, &old.custom_resources, Some((old, sizes)));
    let skips_reserved = config.flag(&scheduler::SKIP_RESERVED_NODES);
    let admission = &mut new.admission;
    (admission.acls_enabled, admission.lifetime_interval) =
        (old.admission.acls_enabled, old.admission.lifetime_interval);
    admission.groups.clone_from(&old.admission.groups);
    Settings {
        calculator: old.calculator,
        minimum_allocation: old.minimum_allocation,
        maximum_app_priority: old.maximum_app_priority,
        multi_node: old.multi_node.map(|old| MultiNode { skips_reserved, ..old }),
        placement: old.placement,
        node_manager: old.node_manager,
        policy: old.policy.clone(),
        ..new
    }
}

/// Why a scheduler refused a refresh to `file`. `path_of` names its queues.
pub fn refusal_reason<'a>(refusal: Veto, file: &Settings, path_of: &dyn Fn(QueueId) -> &'a str) -> String {
    let (path, objection) = match refusal {
        Veto::File => return "It cannot read the file.".into(),
        Veto::Mapping(position, fault) => return admission::bad_target(file, position, fault),
        Veto::Queue(queue, objection) => (path_of(queue), objection),
    };
    let (before, after) = match objection {
        Objection::Removal => ("A refresh cannot remove ", " until it is STOPPED."),
        Objection::Conversion => ("A refresh cannot make a parent of ", " until it is STOPPED."),
        Objection::Draining => ("The stopped queue ", " still has apps."),
        Objection::CreationSwitch => ("A refresh cannot switch legacy queue creation on or off for the parent ", "."),
        Objection::StoppedParent => return running_under_stopped(path).message,
        Objection::LowerAllocation => ("The largest container of ", " cannot be lowered without a restart."),
        Objection::Template => ("The template does not suit ", "."),
        Objection::Overcommitted => ("The percentages of the leaves of ", " add up to more than its own."),
        Objection::ListedChild => ("No refresh works while ", " both lists and creates leaves."),
        Objection::MixedKinds => {
            ("In legacy mode, ", " creates queues, so its children must have weights and it no absolute amounts.")
        }
    };
    [before, &quoted(path), after].concat()
}

/// Reports a refusal at the property that is most to blame.
pub(crate) fn report_refusal(config: &mut Config<'_>, refusal: Veto, file: &Settings, queues: &Table<QueueId, Queue>) {
    let (id, objection) = match refusal {
        Veto::File => return,
        Veto::Mapping(position, fault) => return admission::report_target(config, file, queues, position, fault),
        Veto::Queue(id, objection) => (id, objection),
    };
    let path = &*queues[id].path;
    let field = match objection {
        Objection::Removal | Objection::Draining => {
            queue::CHILDREN.of_queue(&queues[queues[id].parent.unwrap_or(id)].path)
        }
        Objection::Conversion | Objection::ListedChild => queue::CHILDREN.of_queue(path),
        Objection::CreationSwitch => queue::AUTO_CREATE.of_queue(path),
        Objection::StoppedParent => queue::STATE.of_queue(path),
        Objection::LowerAllocation => allocation::source(config, path).unwrap_or_else(|| {
            let is_memory = file.maximum_allocation.memory < queues[id].settings.maximum_allocation.memory;
            if is_memory { &yarn::MAXIMUM_MEMORY } else { &yarn::MAXIMUM_VCORES }.field()
        }),
        Objection::Template | Objection::Overcommitted | Objection::MixedKinds => queue::CAPACITY.of_queue(path),
    };
    config.report(field, ProblemKind::Refused.because(refusal_reason(refusal, file, &|id| &queues[id].path)));
}

/// The paths whose own key says `STOPPED`.
pub(super) fn stopped_paths(config: &Config<'_>) -> Vec<String> {
    let stopped = config.properties.iter().filter(|property| property.value == "STOPPED");
    let keys = stopped.filter_map(|property| crate::catalog::resolve(&property.name));
    keys.filter(|it| it.setting == &queue::STATE).filter_map(|it| it.queue.map(Into::into)).collect()
}
