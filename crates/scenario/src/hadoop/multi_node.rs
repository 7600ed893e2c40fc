//! Multi-node placement and its sorting policies.

use headroom_scheduler::settings::{MultiNode, Settings};

use super::Config;
use super::config::default_of;
use crate::catalog::{Setting, queue, scheduler};
use crate::problem::quoted;
use crate::{Field, ProblemKind};

pub(super) fn read(config: &mut Config<'_>) -> Option<MultiNode> {
    let names = config.text(&scheduler::SORTING_POLICIES.field()).unwrap_or_default();
    let mut sorting_interval = None;
    // Hadoop keeps one sorter for a class, so the last name sets the pace for all.
    for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        if name != "default" {
            check_class(config, name, scheduler::SORTING_POLICIES.field());
        }
        let setting = &scheduler::SORTING_INTERVAL;
        let written = config.read(setting, setting.of_policy(name), Setting::whole);
        sorting_interval = Some(written.unwrap_or(default_of(setting, Setting::whole)) as u64);
    }
    let skips_reserved = config.flag(&scheduler::SKIP_RESERVED_NODES);
    config.flag(&scheduler::MULTI_NODE).then_some(MultiNode { sorting_interval, skips_reserved })
}

/// Whether the queue has a sorting policy, its own or the scheduler's.
pub(super) fn sorts_nodes(config: &mut Config<'_>, path: &str) -> bool {
    let own = Some(queue::SORTING_POLICY.of_queue(path)).filter(|own| config.text(own).is_some());
    // The root answers for the scheduler's, so that a fault in it is told once.
    let is_checked = own.is_some() || path == "root";
    let field = own.unwrap_or_else(|| scheduler::SORTING_POLICY.field());
    let Some(name) = config.text(&field).filter(|name| !name.is_empty()) else { return false };
    if is_checked {
        check_class(config, name.trim(), field);
    }
    true
}

fn check_class(config: &mut Config<'_>, name: &str, named_by: Field) {
    let field = scheduler::SORTING_CLASS.of_policy(name);
    match config.text(&field).map(str::trim) {
        Some(scheduler::SORTING_BY_USAGE) => {}
        None | Some("") => {
            let problem = ProblemKind::Refused.because(format!("The sorting policy {} has no class.", quoted(name)));
            config.report(
                named_by,
                problem.with_hint(format!("Set `{}` to \"{}\".", field.key, scheduler::SORTING_BY_USAGE)),
            );
        }
        Some(_) => {
            let message = "Not modelled: sorting classes that do not come with Hadoop. This run uses Hadoop's.";
            config.report(field, ProblemKind::Unmodelled.because(message));
        }
    }
}

pub(super) fn warn_of_unsorted_leaves(config: &mut Config<'_>, settings: &Settings) {
    let Some(multi_node) = settings.multi_node else { return };
    let mut leaves = settings.root.walk().filter(|(_, queue)| queue.children.is_empty());
    if let Some((path, _)) = leaves.find(|(_, leaf)| !leaf.sorts_nodes || multi_node.sorting_interval.is_none()) {
        let message = format!("No sorting policy runs for {}, so its apps are offered only one node.", quoted(&path));
        let hint = format!(
            "List a policy in `{}`, and name it in `{}`.",
            scheduler::SORTING_POLICIES.key,
            scheduler::SORTING_POLICY.key
        );
        config.report(scheduler::MULTI_NODE.field(), ProblemKind::Doubtful.because(message).with_hint(hint));
    }
}
