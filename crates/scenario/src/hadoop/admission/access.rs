//! Users' groups, and access control lists.

use headroom_scheduler::settings::{Acl, ByName, QueueAdmission, Settings};

use crate::ProblemKind;
use crate::catalog::{Setting, queue, yarn};
use crate::hadoop::Config;
use crate::problem::quoted;

fn tokens(text: &str, separator: char) -> impl Iterator<Item = &str> {
    text.split(separator).filter(|token| !token.is_empty())
}

/// Hadoop trims nothing here.
pub(super) fn groups(config: &mut Config<'_>) -> ByName<Vec<String>> {
    let mut groups = ByName::default();
    for entry in tokens(config.text(&yarn::GROUPS.field()).unwrap_or_default(), ';') {
        let mut sides = tokens(entry, '=');
        match (sides.next(), sides.next(), sides.next()) {
            (Some(user), list, None) => groups.set(user, distinct(tokens(list.unwrap_or_default(), ','))),
            _ => {
                let message = format!("A user's groups are written as `ann=dev,ops;`, not {}.", quoted(entry));
                config.report(yarn::GROUPS.field(), ProblemKind::Refused.because(message));
            }
        }
    }
    groups
}

/// Without repeats or empty ones, in order.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    names.filter(|name| !name.is_empty() && seen.insert(*name)).map(String::from).collect()
}

pub(super) fn list(text: &str) -> Vec<String> {
    distinct(text.split([',', '\n']).map(str::trim))
}

/// Users, then a space, then groups.
fn acl(text: &str) -> Acl {
    match text.split_once(' ').unwrap_or((text, "")) {
        (users, groups) if users.trim() == "*" || groups.trim() == "*" => Acl { is_open: true, ..Acl::default() },
        (users, groups) => Acl { is_open: false, users: list(users), groups: list(groups) },
    }
}

pub(super) fn read_lists(config: &mut Config<'_>, path: &str, is_leaf: bool, admission: &mut QueueAdmission) {
    let unset = if path == "root" { "*" } else { "" };
    let read = |setting: &Setting| acl(config.text(&setting.of_queue(path)).unwrap_or(unset));
    (admission.submitters, admission.administrators) = (read(&queue::SUBMIT_ACL), read(&queue::ADMINISTER_ACL));

    let field = queue::PRIORITY_ACL.of_queue(path);
    let text = config.text(&field).filter(|_| is_leaf).unwrap_or_default();
    let entries = text.split(']').filter_map(|part| Some(part.split_once('[')?.1.trim()));
    for entry in entries.filter(|entry| !entry.is_empty()) {
        match priority_entry(entry) {
            Some(read) => admission.priorities.push(read),
            None => {
                let message = format!("A priority ACL reads as `[user=ann max_priority=5]`, not {}.", quoted(entry));
                config.report(field.clone(), ProblemKind::Refused.because(message));
            }
        }
    }
}

/// Hadoop takes the first list of names for users and the second for groups, whatever their keys say.
fn priority_entry(entry: &str) -> Option<(Acl, i32)> {
    let (mut lists, mut highest) = (Vec::new(), None);
    let pairs = entry.split(' ').filter_map(|pair| pair.trim_end_matches('=').split_once('='));
    for (key, value) in pairs.map(|(key, rest)| (key, rest.split('=').next().unwrap_or(rest))) {
        match key.trim().to_ascii_lowercase().as_str() {
            "user" | "group" => lists.push(value.trim()),
            "max_priority" => highest = Some(value.parse().ok()?),
            "default_priority" => _ = value.parse::<i32>().ok()?,
            _ => return None,
        }
    }
    Some((acl([lists.first()?, " ", lists.get(1).unwrap_or(&"")].concat().trim()), highest?))
}

/// The two usual reasons why a list keeps nobody out.
pub(super) fn warn_of_idle_lists(config: &mut Config<'_>, settings: &Settings) {
    let root = &settings.root.admission;
    let is_open = root.submitters.is_open || root.administrators.is_open;
    if !settings.admission.acls_enabled && !root.submitters.is_open {
        let message = format!("The ACLs keep nobody out, since `{}` is not true.", yarn::ACLS_ENABLED.key);
        config.report(queue::SUBMIT_ACL.of_queue("root"), ProblemKind::Doubtful.because(message));
    } else if settings.admission.acls_enabled && is_open {
        let restricted = settings.root.walk().filter(|(_, queue)| !queue.admission.submitters.is_open);
        let written =
            restricted.map(|(path, _)| queue::SUBMIT_ACL.of_queue(&path)).find(|it| config.text(it).is_some());
        let Some(field) = written else { return };
        let open = if root.submitters.is_open { &queue::SUBMIT_ACL } else { &queue::ADMINISTER_ACL };
        let message = format!("This ACL keeps nobody out, since `{}` of `root` lets everyone in.", open.key);
        config.report(field, ProblemKind::Doubtful.because(message).with_hint("Set that to a space.".to_owned()));
    }
}
