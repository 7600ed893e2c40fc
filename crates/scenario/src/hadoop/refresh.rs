//! A queue refresh: what it changes, what it keeps, and what Hadoop refuses.

use std::collections::BTreeMap;

use headroom_scheduler::Resources;
use headroom_scheduler::settings::{CreationKind, MultiNode, QueueSettings, QueueState, Settings};

use super::queues::{running_under_stopped, written_state};
use super::{Config, allocation, settings, walk};
use crate::catalog::{queue, scheduler, yarn};
use crate::order::sort_by_rank;
use crate::problem::quoted;
use crate::{Partition, ProblemKind};

/// The settings after `config` replaces `old`, on partitions of these sizes. Meaningful only if no error was reported.
///
/// The mappings' targets are left for the caller to check.
pub(crate) fn refresh(
    config: &mut Config<'_>,
    partitions: &[Partition],
    sizes: &[Resources],
    old: &Settings,
) -> Settings {
    let mut new = settings::read(config, partitions, &old.custom_resources, Some((old, sizes)));
    let skips_reserved = config.flag(&scheduler::SKIP_RESERVED_NODES);
    if config.problems.errors() > 0 {
        return new;
    }
    // A change that a draining queue held up stays in the file, so this refresh tries it again.
    let must_drain = old.must_drain.iter().filter(|path| !is_written_stopped(config, path)).cloned().collect();
    let mut carrier = Carrier { config, must_drain };
    carrier.carry_over("root", &old.root, &mut new.root, QueueState::Running, false);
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
        must_drain: carrier.must_drain,
        ..new
    }
}

fn is_written_stopped(config: &Config<'_>, path: &str) -> bool {
    config.text(&queue::STATE.of_queue(path)) == Some("STOPPED")
}

struct Carrier<'a, 'b> {
    config: &'b mut Config<'a>,
    must_drain: Vec<String>,
}

impl Carrier<'_, '_> {
    /// A queue that exists already keeps its place among its siblings, and its state unless that is written.
    fn carry_over(
        &mut self,
        path: &str,
        old: &QueueSettings,
        new: &mut QueueSettings,
        of_parent: QueueState,
        stopped_from_above: bool,
    ) {
        let is_managed = |queue: &QueueSettings| {
            queue.admission.creation.as_ref().is_some_and(|it| it.kind != CreationKind::Flexible)
        };
        if !old.is_leaf() && is_managed(old) != is_managed(new) {
            let message =
                format!("A refresh cannot change `{}` of the parent {}.", queue::AUTO_CREATE.key, quoted(path));
            return self.config.report(queue::AUTO_CREATE.of_queue(path), ProblemKind::Refused.because(message));
        }
        match (old.is_leaf(), new.is_leaf()) {
            (true, false) if new.state == QueueState::Stopped => return,
            (true, false) => return self.require_stopped(path, old, path, "make a parent of"),
            (false, true) => return old.children.iter().for_each(|child| self.remove(path, child)),
            (true, true) => self.check_allocation(path, old, new),
            (false, false) => self.check_childless(path, new),
        }
        let previous = if stopped_from_above { QueueState::Stopped } else { old.state };
        new.state = written_state(self.config, path).unwrap_or(previous);
        if (previous, new.state, of_parent) == (QueueState::Stopped, QueueState::Running, QueueState::Stopped) {
            self.config.report(queue::STATE.of_queue(path), running_under_stopped(path));
        }
        let stops = stopped_from_above || (old.state, new.state) == (QueueState::Running, QueueState::Stopped);
        let mut places = BTreeMap::new();
        places.extend(old.children.iter().enumerate().map(|(place, child)| (child.name.as_str(), place)));
        sort_by_rank(&mut new.children, |child| (0, places.get(child.name.as_str()).copied().unwrap_or(usize::MAX)));
        let mut kept = new.children.iter_mut().peekable();
        for before in &old.children {
            match kept.next_if(|after| after.name == before.name) {
                Some(after) => self.carry_over(&[path, ".", &before.name].concat(), before, after, new.state, stops),
                None => self.remove(path, before),
            }
        }
    }

    fn remove(&mut self, parent: &str, top: &QueueSettings) {
        for (path, queue) in walk(top) {
            let path = [parent, ".", &path].concat();
            if !is_written_stopped(self.config, &path) {
                self.require_stopped(&path, queue, parent, "remove");
            }
        }
    }

    /// A queue that was told to stop is only draining until its last app ends. `lister` is the queue whose list changed.
    fn require_stopped(&mut self, path: &str, old: &QueueSettings, lister: &str, verb: &str) {
        if old.state == QueueState::Stopped {
            return self.must_drain.push(path.into());
        }
        let message = format!("A refresh cannot {verb} {} until it is STOPPED.", quoted(path));
        self.config.report(queue::CHILDREN.of_queue(lister), ProblemKind::Refused.because(message));
    }

    /// Created queues count as weighted, and so does the lack of any.
    fn check_childless(&mut self, path: &str, new: &QueueSettings) {
        let is_flexible = new.admission.creation.as_ref().is_some_and(|it| it.kind == CreationKind::Flexible);
        let has_amounts = new.shares.iter().any(|share| share.absolute != Resources::NONE);
        if is_flexible
            && has_amounts
            && new.children.is_empty()
            && path != "root"
            && self.config.flag(&scheduler::LEGACY_MODE)
        {
            let message = format!(
                "In legacy mode, no refresh works while {} has absolute amounts and creates queues.",
                quoted(path)
            );
            self.config.report(queue::CAPACITY.of_queue(path), ProblemKind::Refused.because(message));
        }
    }

    fn check_allocation(&mut self, path: &str, old: &QueueSettings, new: &QueueSettings) {
        let (before, after) = (old.maximum_allocation, new.maximum_allocation);
        if !before.is_within(after) {
            let global = if after.memory < before.memory { &yarn::MAXIMUM_MEMORY } else { &yarn::MAXIMUM_VCORES };
            let field = allocation::source(self.config, path).unwrap_or_else(|| global.field());
            let message = format!("The largest container of {} cannot be lowered without a restart.", quoted(path));
            if self.config.problems.errors() == 0 {
                self.config.report(field, ProblemKind::Refused.because(message));
            }
        }
    }
}
