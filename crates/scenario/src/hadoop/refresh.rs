//! A queue refresh: what it changes, what it keeps, and what Hadoop refuses.

use std::collections::BTreeMap;

use headroom_scheduler::settings::{QueueSettings, QueueState, Settings};

use super::queues::{running_under_stopped, written_state};
use super::{Config, settings, walk};
use crate::catalog::{queue, yarn};
use crate::order::sort_by_rank;
use crate::problem::quoted;
use crate::{Partition, ProblemKind};

/// The settings after `config` replaces `old`. Meaningful only if no error was reported.
pub(crate) fn refresh(config: &mut Config<'_>, partitions: &[Partition], old: &Settings) -> Settings {
    let mut new = settings(config, partitions, &old.custom_resources);
    if config.problems.errors() > 0 {
        return new;
    }
    let (before, after) = (old.maximum_allocation, new.maximum_allocation);
    for (setting, before, after) in
        [(&yarn::MAXIMUM_MEMORY, before.memory, after.memory), (&yarn::MAXIMUM_VCORES, before.vcores, after.vcores)]
    {
        if after < before {
            let message = format!("`{}` cannot be lowered without a restart.", setting.key);
            config.report(setting.field(), ProblemKind::Refused.because(message));
        }
    }
    carry_over(config, "root", &old.root, &mut new.root, QueueState::Running, false);
    Settings {
        calculator: old.calculator,
        minimum_allocation: old.minimum_allocation,
        maximum_app_priority: old.maximum_app_priority,
        placement: old.placement,
        node_manager: old.node_manager,
        policy: old.policy.clone(),
        ..new
    }
}

/// A queue that exists already keeps its place among its siblings, and its state unless that is written.
fn carry_over(
    config: &mut Config<'_>,
    path: &str,
    old: &QueueSettings,
    new: &mut QueueSettings,
    of_parent: QueueState,
    stopped_from_above: bool,
) {
    let previous = if stopped_from_above { QueueState::Stopped } else { old.state };
    new.state = written_state(config, path).unwrap_or(previous);
    if (previous, new.state, of_parent) == (QueueState::Stopped, QueueState::Running, QueueState::Stopped) {
        config.report(queue::STATE.of_queue(path), running_under_stopped(path));
    }
    if old.children.is_empty() != new.children.is_empty() {
        let stopped = old.state == QueueState::Stopped || new.state == QueueState::Stopped;
        let changed = if old.children.is_empty() { stopped } else { may_remove(config, path, &old.children) };
        return reshaped(config, path, changed, format!("turn {} from a leaf into a parent or back", quoted(path)));
    }
    let stops = stopped_from_above || (old.state, new.state) == (QueueState::Running, QueueState::Stopped);
    let mut places = BTreeMap::new();
    places.extend(old.children.iter().enumerate().map(|(place, child)| (child.name.as_str(), place)));
    sort_by_rank(&mut new.children, |child| (0, places.get(child.name.as_str()).copied().unwrap_or(usize::MAX)));
    for (place, before) in old.children.iter().enumerate() {
        let child_path = format!("{path}.{}", before.name);
        match new.children.get_mut(place).filter(|after| after.name == before.name) {
            Some(after) => carry_over(config, &child_path, before, after, new.state, stops),
            None => {
                let allowed = may_remove(config, path, std::slice::from_ref(before));
                return reshaped(config, path, allowed, format!("remove {}", quoted(&child_path)));
            }
        }
    }
}

fn may_remove(config: &Config<'_>, parent: &str, queues: &[QueueSettings]) -> bool {
    queues.iter().flat_map(walk).all(|(path, queue)| {
        let written = config.text(&queue::STATE.of_queue(&format!("{parent}.{path}")));
        queue.state == QueueState::Stopped || written == Some("STOPPED")
    })
}

fn reshaped(config: &mut Config<'_>, path: &str, hadoop_allows: bool, change: String) {
    let problem = match hadoop_allows {
        true => ProblemKind::BadInput.because(format!("Not modelled: a refresh that would {change}.")),
        false => ProblemKind::Refused.because(format!("A refresh cannot {change} until it is STOPPED.")),
    };
    config.report(queue::CHILDREN.of_queue(path), problem);
}
