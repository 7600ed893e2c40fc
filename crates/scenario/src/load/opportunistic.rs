//! Opportunistic tasks, and tasks that say what they really use, that will not go as their writer expects.

use headroom_scheduler::Execution;
use headroom_scheduler::settings::{LoadMeasure, NodeRules, QueuePolicy, Settings};

use super::entries::{Entries, Value};
use crate::catalog::{Setting, own, yarn};
use crate::problem::Problems;
use crate::{App, Problem, ProblemKind, Scenario, Section, TaskGroup};

/// `written` has each app, or a job of each class, with its place and table in the file.
pub(super) fn check_tasks<'a>(
    scenario: &Scenario,
    written: impl Iterator<Item = (&'a App, Section, &'a Value<'a>)>,
    problems: &mut Problems,
) {
    for (app, section, value) in written {
        if app.oversubscribes
            && scenario.settings.node_manager.oversubscription.is_none()
            && let Some(mut entries) = Entries::of(value, section.clone(), problems)
        {
            let problem =
                ProblemKind::Doubtful.because("Nodes do not oversubscribe, so there is no unused room to take.");
            entries.report(
                own::APP_OVERSUBSCRIBES.key,
                problem.with_hint("Set `oversubscription` under `[policy]`.".to_owned()),
            );
        }
        for (index, tasks) in app.tasks.iter().enumerate() {
            if let Some((setting, problem)) = doubt(&scenario.settings, tasks)
                && let Some(table) = value.get_ref().get("tasks").and_then(|groups| groups.get_ref().get(index))
                && let Some(mut entries) = Entries::of(table, section.tasks(index), problems)
            {
                entries.report(setting.key, problem);
            }
        }
    }
}

fn doubt(settings: &Settings, tasks: &TaskGroup) -> Option<(&'static Setting, Problem)> {
    let ignored = |setting, message| Some((setting, ProblemKind::Doubtful.because(message)));
    if tasks.execution == Execution::Guaranteed && !settings.has_node_queues() && tasks.has_profile() {
        let setting = if tasks.memory_use.is_written() { &own::TASK_MEMORY_USE } else { &own::TASK_CPU_USE };
        let problem = ProblemKind::Doubtful.because("Real use is followed only on nodes that have a line.");
        Some((setting, problem.with_hint(format!("Set `{}` to 1 or more.", yarn::NODE_QUEUE_LENGTH.key))))
    } else if tasks.execution == Execution::Guaranteed {
        tasks.promote_after.and(ignored(&own::TASK_PROMOTE_AFTER, "Only opportunistic tasks can be promoted."))
    } else if !tasks.constraints.is_empty() {
        Some((&own::TASK_EXECUTION, ProblemKind::Refused.because("Only guaranteed containers can have constraints.")))
    } else if let Some((message, setting, value)) = obstacle(settings) {
        let hint = format!("Set `{}` to {value}.", setting.key);
        Some((&own::TASK_EXECUTION, ProblemKind::Doubtful.because(message).with_hint(hint)))
    } else if tasks.label.as_deref().is_some_and(|label| !label.is_empty()) {
        ignored(&own::TASK_LABEL, "Hadoop places opportunistic containers on any node, whatever its label.")
    } else if !tasks.relax_locality {
        ignored(&own::TASK_RELAX_LOCALITY, "Hadoop sends opportunistic containers elsewhere once these nodes are full.")
    } else {
        None
    }
}

/// What keeps every opportunistic container from running, and the setting that mends it.
fn obstacle(settings: &Settings) -> Option<(&'static str, &'static Setting, &'static str)> {
    Some(match (settings.node_manager.policy, settings.placement.load) {
        _ if !settings.placement.enabled => {
            ("Opportunistic containers are off, so these tasks get guaranteed ones.", &yarn::OPPORTUNISTIC, "true")
        }
        (QueuePolicy::ByLength(0), LoadMeasure::LengthThenResources | LoadMeasure::WaitTime)
            if settings.node_manager.rules == NodeRules::Before =>
        {
            return None;
        }
        (QueuePolicy::ByLength(0), _) => {
            ("No node has a place in line, so these tasks will never run.", &yarn::NODE_QUEUE_LENGTH, "1 or more")
        }
        (QueuePolicy::ByResources, LoadMeasure::Length) => (
            "Nodes that admit by resources report no places in line, so these tasks will never be placed.",
            &yarn::LOAD_MEASURE,
            "QUEUE_LENGTH_THEN_RESOURCES",
        ),
        _ => return None,
    })
}
