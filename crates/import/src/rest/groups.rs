//! No reply says which groups a user is in, but the queue that took the user's app does.

use std::collections::{HashMap, HashSet};

use headroom_scenario::catalog::{queue, scheduler, yarn};

use crate::found::Found;
use crate::parts::App;

/// Puts each user in the groups without which the configuration would turn that user's apps away.
pub(super) fn infer(apps: &mut [App], found: &mut Found) {
    let checks_access = found.setting(yarn::ACLS_ENABLED.key).is_some_and(|flag| flag.trim() == "true");
    let mappings = found.setting(&scheduler::MAPPINGS.property()).unwrap_or_default();
    let maps_by_group = mappings.contains("%primary_group");
    let mut groups = HashMap::<String, Vec<String>>::new();
    let mut seen = HashSet::new();
    let pairs = apps.iter().filter_map(|app| app.user.as_ref().zip(app.queue.as_ref()));
    for (user, path) in pairs.filter(|&pair| seen.insert(pair)) {
        let leaf = path.rsplit('.').next().filter(|_| maps_by_group).map(String::from);
        let listed = checks_access.then(|| admitting_group(user, path, found)).flatten();
        for group in leaf.into_iter().chain(listed) {
            let own = groups.entry(user.clone()).or_default();
            own.extend(Some(group).filter(|group| !own.contains(group)));
        }
    }
    if !groups.is_empty() {
        // A user's first app speaks for the rest.
        for app in apps {
            app.groups = app.user.as_ref().and_then(|user| groups.remove(user)).unwrap_or_default();
        }
        found.assume(
            "No reply gives users' groups. Each user is in a group that leads to the queue of that user's apps.",
        );
    }
}

/// The first group on the nearest access list, unless some list lets the user in already.
fn admitting_group(user: &str, queue: &str, found: &Found) -> Option<String> {
    let mut group = None;
    for path in &super::lineage(queue) {
        for setting in [&queue::SUBMIT_ACL, &queue::ADMINISTER_ACL] {
            let list =
                found.setting(&setting.of_queue(path).key).unwrap_or(if path == "root" { "*" } else { " " }.into());
            let (users, groups) = list.split_once(' ').unwrap_or((&list, ""));
            if list.trim() == "*" || users.split(',').any(|name| name == user) {
                return None;
            }
            group = group.or(groups.split(',').map(str::trim).find(|name| !name.is_empty()).map(String::from));
        }
    }
    group
}
