//! Which of Hadoop's two files a file is, and keys that stand in the wrong one or are no longer read.

use headroom_scenario::catalog::{self, MONITOR_SWITCH, SCHEDULER_PREFIX, Scope, queue};
use headroom_scenario::{Problem, ProblemKind, limits, quoted};

use super::Entry;

/// The names that Hadoop 1 and early YARN had for a queue's keys, and today's.
const RETIRED: [(&str, &str); 2] =
    [(".acl_submit_jobs", "acl_submit_applications"), (".acl_administer_jobs", "acl_administer_queue")];

/// Whether it is named as the scheduler's file, or else as the site's.
fn by_name(path: &str) -> Option<bool> {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    Some(name.contains("capacity-scheduler")).filter(|&is_named_so| is_named_so || name.contains("yarn-site"))
}

/// A yarn-site.xml may hold some of the scheduler's keys too, so the name helps where the content is thin.
pub(crate) fn is_scheduler_file(name: &str, entries: &[Entry]) -> bool {
    let own = || entries.iter().filter_map(|entry| entry.name.strip_prefix(SCHEDULER_PREFIX));
    by_name(name).unwrap_or_else(|| own().any(|key| key.starts_with("root.")) && 2 * own().count() > entries.len())
}

pub(super) fn doubts(file_name: &str, entries: &[Entry]) -> Vec<Problem> {
    let role = by_name(file_name);
    entries
        .iter()
        .filter_map(|entry| Some(doubt(role, &entry.name)?.at(entry.name_span.clone())))
        .take(limits::PROBLEMS)
        .collect()
}

fn doubt(is_scheduler_file: Option<bool>, name: &str) -> Option<Problem> {
    let known = catalog::resolve(name)?;
    let (fault, hint) = if let Some((_, key)) = RETIRED.iter().find(|(old, _)| name.ends_with(old)) {
        ("is an old name, which Hadoop no longer reads.", format!("Today's is `{key}`."))
    } else if is_scheduler_file? && (name == MONITOR_SWITCH || known.setting.scope == Scope::Hadoop) {
        let fault = "belongs in yarn-site.xml. This run heeds it, but a cluster may not read it here.";
        (fault, "Move it there.".into())
    } else if !is_scheduler_file? && known.setting == &queue::CHILDREN && known.queue == Some("root") {
        let fault = "belongs in capacity-scheduler.xml. Hadoop reads that file last, so its queues replace these.";
        (fault, "Move the queues there, or give that file too.".into())
    } else {
        return None;
    };
    Some(ProblemKind::Doubtful.because(format!("{} {fault}", quoted(name))).with_hint(hint))
}
