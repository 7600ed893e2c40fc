//! The keys of `[policy]` that change what nodes do.

use headroom_scheduler::Millis;
use headroom_scheduler::settings::{NodeManager, NodeRules, Oversubscription, QueuePolicy, Thresholds};

use super::entries::Entries;
use crate::catalog::{Setting, policy, yarn};
use crate::{Problem, ProblemKind, Section};

/// The YARN-1011 branch lowers an allocation threshold to this.
const HIGHEST_ALLOCATION_THRESHOLD: f64 = 0.95;

/// `has_profiles` tells whether some task says what it really uses.
pub(super) fn apply(top: &mut Entries<'_, '_>, has_profiles: bool, nodes: &mut NodeManager) {
    let written = top.get("policy").filter(|table| table.get_ref().is_table());
    if let Some(mut entries) = written.and_then(|table| Entries::of(table, Section::Policy, top.problems)) {
        nodes.rules = match entries.choice(&policy::NODE_RULES) {
            "before" => NodeRules::Before,
            "patch" => NodeRules::Patch,
            _ => NodeRules::Shipped,
        };
        nodes.oversubscription = oversubscription(&mut entries, nodes.policy);
    }
    // Otherwise each container uses what it was granted, and that fits.
    nodes.elastic_memory &= has_profiles || nodes.oversubscription.is_some() || nodes.rules == NodeRules::Before;
}

fn oversubscription(entries: &mut Entries<'_, '_>, queue: QueuePolicy) -> Option<Oversubscription> {
    let mut threshold = |general: &Setting, own: &Setting| {
        let general = entries.number(general);
        if entries.get(own.key).is_some() { entries.number(own) } else { general }
    };
    let mut allocation = |own| threshold(&policy::ALLOCATION_THRESHOLD, own).min(HIGHEST_ALLOCATION_THRESHOLD);
    let allocation =
        Thresholds { memory: allocation(&policy::MEMORY_ALLOCATION), cpu: allocation(&policy::CPU_ALLOCATION) };
    let preemption = Thresholds {
        memory: threshold(&policy::PREEMPTION_THRESHOLD, &policy::MEMORY_PREEMPTION),
        cpu: threshold(&policy::PREEMPTION_THRESHOLD, &policy::CPU_PREEMPTION),
    };
    let settings = Oversubscription {
        sample_interval: entries.whole(&policy::SAMPLE_INTERVAL) as Millis,
        allocation,
        preemption,
        cpu_count: entries.whole(&policy::CPU_COUNT) as u32,
        ratio: entries.number(&policy::OVERSUBSCRIPTION_RATIO),
        guaranteed_first: entries.flag(&policy::MEND_OVERTAKING),
    };
    if settings.sample_interval == 0 {
        let message = format!("`{}` must be at least 1ms.", policy::SAMPLE_INTERVAL.key);
        entries.report(policy::SAMPLE_INTERVAL.key, ProblemKind::BadInput.because(message));
    }
    if !entries.flag(&policy::OVERSUBSCRIPTION) {
        return None;
    }
    match obstacle(&settings, queue) {
        Some(problem) => entries.report(policy::OVERSUBSCRIPTION.key, problem),
        None => return Some(settings),
    }
    None
}

/// What turns oversubscription off although it is asked for.
fn obstacle(settings: &Oversubscription, queue: QueuePolicy) -> Option<Problem> {
    let Oversubscription { allocation, preemption, .. } = settings;
    let (cause, hint) = if allocation.memory <= 0.0 || allocation.cpu <= 0.0 {
        ("an allocation threshold is 0", "Raise it.".to_owned())
    } else if preemption.memory <= allocation.memory || preemption.cpu <= allocation.cpu {
        (
            "a preemption threshold is not above its allocation threshold",
            "Raise the one, or lower the other.".to_owned(),
        )
    } else if queue == QueuePolicy::ByLength(0) {
        ("no node has a place in line", format!("Set `{}` to 1 or more.", yarn::NODE_QUEUE_LENGTH.key))
    } else if queue == QueuePolicy::ByResources {
        ("nodes admit only what fits", format!("Set `{}` to BY_QUEUE_LEN.", yarn::NODE_QUEUE_POLICY.key))
    } else {
        return None;
    };
    Some(ProblemKind::Doubtful.because(format!("Oversubscription stays off, as {cause}.")).with_hint(hint))
}
