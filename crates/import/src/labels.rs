//! What a cluster with labels needs in order to run anything, where no file gives it.
//!
//! A scenario is supplied with plain nodes and with apps that name no label, and neither would do here.

use std::collections::BTreeSet;

use headroom_scenario::catalog::{Setting, queue, yarn};
use headroom_scenario::edit::paths_from;
use headroom_scenario::{Supplied, limits, quoted};

use crate::found::{Found, Given};
use crate::parts::{App, Node, NodeKind, Tasks};

const NODES_OF_A_LABEL: usize = 2;
const MOST_APPS: usize = 12;

pub(crate) fn complete(found: &mut Found, given: Given) {
    if given.nodes > 0 {
        return;
    }
    if found.nodes.is_empty() {
        supply_nodes(found);
    } else if !given.queues && !found.settings.has_queues() && found.apps.is_empty() && !given.apps {
        supply_queue(found);
    } else if found.nodes.iter().all(|node| node.kind.label.is_some()) && found.apps.is_empty() && !given.apps {
        supply_apps(found);
    }
    found.close_file();
}

fn paths(found: &Found) -> Vec<String> {
    paths_from(|path| found.setting(&queue::CHILDREN.of_queue(path).key))
}

fn is_leaf(path: &str, found: &Found) -> bool {
    found.setting(&queue::CHILDREN.of_queue(path).key).is_none()
}

/// Hadoop rejects an app whose queue's default label is on no node.
fn supply_nodes(found: &mut Found) {
    let leaves = paths(found).into_iter().filter(|path| is_leaf(path, found));
    let labels = leaves.filter_map(|path| found.setting(&queue::DEFAULT_LABEL.of_queue(&path).key));
    let is_name =
        |label: &String| !label.is_empty() && label.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    let labels: BTreeSet<_> =
        labels.map(|label| label.trim().to_owned()).filter(is_name).take(limits::LABELS).collect();
    let Some(first) = labels.first() else { return };
    let size = |setting: &Setting| found.setting(setting.key)?.trim().parse().ok().filter(|&size| size > 0);
    let kind = NodeKind {
        memory: size(&yarn::NODE_MEMORY).unwrap_or(Supplied::NODE_MEMORY),
        vcores: size(&yarn::NODE_VCORES).unwrap_or(Supplied::NODE_VCORES),
        ..NodeKind::default()
    };
    let labelled = labels.iter().flat_map(|label| [Some(label); NODES_OF_A_LABEL]);
    for label in [None; Supplied::NODES].into_iter().chain(labelled) {
        found.nodes.push(Node { kind: NodeKind { label: label.cloned(), ..kind.clone() }, ..Node::default() });
    }
    found.assume(format!(
        "No nodes are given, so there are {} without a label, and {NODES_OF_A_LABEL} with each label that is a queue's default, such as {}.",
        Supplied::NODES,
        quoted(first)
    ));
}

fn supply_queue(found: &mut Found) {
    let labels: BTreeSet<_> = found.nodes.iter().map(|node| node.kind.label.clone()).collect();
    let Some(Some(first)) = labels.first() else { return };
    let (leaf, place) = ("root.default", (found.source, 0));
    found.settings.infer(queue::CHILDREN.of_queue("root").key, "default", place);
    found.settings.infer(queue::CAPACITY.of_queue(leaf).key, 100, place);
    found.settings.infer(queue::DEFAULT_LABEL.of_queue(leaf).key, first, place);
    for (label, path) in labels.iter().flatten().flat_map(|label| [(label, "root"), (label, leaf)]) {
        found.settings.infer(queue::LABEL_CAPACITY.of_label(path, label).key, 100, place);
    }
    found.assume(
        "No queues are given, and every node has a label. So there is one, `root.default`, with all of each label.",
    );
}

fn supply_apps(found: &mut Found) {
    let labels: BTreeSet<_> = found.nodes.iter().filter_map(|node| node.kind.label.as_ref()).collect();
    let has_share = |path: &str, label: &str| {
        let share = found.setting(&queue::LABEL_CAPACITY.of_label(path, label).key);
        share.is_some_and(|share| share.trim().parse() != Ok(0.0))
    };
    let leaves = paths(found).into_iter().filter(|path| is_leaf(path, found));
    let places = leaves.flat_map(|path| {
        let shared = labels.iter().filter(|label| has_share(&path, label));
        shared.map(|&label| (path.clone(), label)).collect::<Vec<_>>()
    });
    let app = |(index, (path, label)): (usize, (String, &String))| {
        let nodes = found.nodes.iter().filter(|node| node.kind.label.as_ref() == Some(label));
        let count = nodes.map(|node| node.kind.memory as u64 / 2048).sum::<u64>().clamp(1, 100_000);
        let (duration, label) = (Some(120_000), Some(label.clone()));
        App {
            name: format!("{}-job", path.rsplit('.').next().unwrap_or_default()),
            queue: Some(path),
            user: Some(format!("user{}", index + 1)),
            submit: index as u64 * 20_000,
            is_unmanaged: true,
            tasks: vec![Tasks { count, memory: 2048, vcores: 1, duration, label, ..Tasks::default() }],
            ..App::default()
        }
    };
    found.apps = places.take(MOST_APPS).enumerate().map(app).collect();
    if !found.apps.is_empty() {
        found.assume(
            "No apps are given, and every node has a label. So an app is made up for each leaf's share of a label, \
             with its AM outside the cluster.",
        );
    }
}
