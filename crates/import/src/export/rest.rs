//! The changes as the body of a PUT to `/ws/v1/cluster/scheduler-conf`.
//!
//! Hadoop removes queues, then adds queues, then updates queues, then sets the rest. Adding or removing a queue
//! edits its parent's list by itself.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;

use headroom_scenario::catalog::{self, SCHEDULER_PREFIX, queue};
use headroom_scenario::quoted;

use super::changes::{Baseline, Changes};
use super::markup::escaped;

/// A key with its new value, or without one to unset it.
type Entries<'a> = Vec<(&'a str, Option<&'a str>)>;

pub(super) fn body(baseline: &Baseline, changes: &Changes, notes: &mut Vec<String>) -> Option<String> {
    let [old, new] =
        [&baseline.queues, &changes.queues].map(|paths| paths.iter().map(String::as_str).collect::<HashSet<_>>());
    let [old_children, new_children] = [&baseline.queues, &changes.queues].map(|paths| children(paths));
    let (mut of_queues, mut global) = (BTreeMap::<&str, Entries<'_>>::new(), Entries::new());
    for change in &changes.list {
        let Some(rest) = change.name.strip_prefix(SCHEDULER_PREFIX) else { continue };
        let splits = || rest.rmatch_indices('.').map(|(dot, _)| (&rest[..dot], &rest[dot + 1..]));
        let is_queue = |&(path, _): &(&str, &str)| new.contains(path) || old.contains(path);
        let known = catalog::resolve(&change.name).and_then(|known| Some((known.queue?, known.key))).filter(is_queue);
        match known.or_else(|| splits().find(is_queue)) {
            Some((path, _)) if !new.contains(path) => {}
            Some((path, key))
                if key == queue::CHILDREN.key && follows_by_itself(path, &old_children, &new_children) => {}
            Some((path, key)) => of_queues.entry(path).or_default().push((key, change.new.as_deref())),
            None => global.push((&change.name, change.new.as_deref())),
        }
    }
    // Hadoop forgets a queue's ordering policy when that gains its first child, or loses its last.
    for (name, value) in baseline.written.iter().filter(|(name, _)| !changes.has(name)) {
        let path = name.strip_prefix(SCHEDULER_PREFIX).and_then(|rest| rest.strip_suffix(".ordering-policy"));
        let keeps_a_child =
            |path| old_children.get(path).is_some_and(|all| all.iter().any(|child| new.contains(child)));
        if let Some(path) =
            path.filter(|&it| new.contains(it) && old_children.get(it) != new_children.get(it) && !keeps_a_child(it))
        {
            of_queues.entry(path).or_default().push((queue::CHILD_ORDER.key, Some(value)));
        }
    }

    let mut out = String::new();
    for path in baseline.queues.iter().filter(|path| !new.contains(&***path) && new.contains(parent(path))) {
        _ = writeln!(out, "  <remove-queue>{}</remove-queue>", escaped(path));
        notes.push(format!("Hadoop removes {} only once it is STOPPED and has no apps.", quoted(path)));
    }
    for path in changes.queues.iter().filter(|path| !old.contains(&***path)) {
        queue_element(&mut out, "add-queue", path, &of_queues.remove(&**path).unwrap_or_default());
        if old.contains(parent(path))
            && !old_children.contains_key(parent(path))
            && new_children[parent(path)][0] == path
        {
            notes.push(format!(
                "Hadoop gives the leaf {} children only once it is STOPPED and has no apps.",
                quoted(parent(path))
            ));
        }
    }
    of_queues.iter().for_each(|(path, entries)| queue_element(&mut out, "update-queue", path, entries));
    if !global.is_empty() {
        _ = write!(out, "  <global-updates>\n{}  </global-updates>\n", written(&global, "    "));
    }
    (!out.is_empty()).then(|| format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<sched-conf>\n{out}</sched-conf>\n"))
}

type Children<'a> = HashMap<&'a str, Vec<&'a str>>;

fn parent(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

fn children(paths: &[String]) -> Children<'_> {
    let mut children = Children::new();
    paths.iter().for_each(|path| children.entry(parent(path)).or_default().push(path));
    children
}

/// Whether removing and appending leaves a parent's children in the order that the scenario has.
fn follows_by_itself(path: &str, old: &Children<'_>, new: &Children<'_>) -> bool {
    let [old, new] = [old, new].map(|children| children.get(path).map_or(&[][..], Vec::as_slice));
    let wanted: HashSet<_> = new.iter().collect();
    new.starts_with(&old.iter().copied().filter(|child| wanted.contains(child)).collect::<Vec<_>>())
}

fn queue_element(out: &mut String, tag: &str, path: &str, entries: &Entries<'_>) {
    let (path, entries) = (escaped(path), written(entries, "      "));
    _ = write!(
        out,
        "  <{tag}>\n    <queue-name>{path}</queue-name>\n    <params>\n{entries}    </params>\n  </{tag}>\n"
    );
}

fn written(entries: &Entries<'_>, indent: &str) -> String {
    let entry = |&(key, value): &(&str, Option<&str>)| {
        let value = value.map(|value| format!("<value>{}</value>", escaped(value))).unwrap_or_default();
        format!("{indent}<entry><key>{}</key>{value}</entry>\n", escaped(key))
    };
    entries.iter().map(entry).collect()
}
