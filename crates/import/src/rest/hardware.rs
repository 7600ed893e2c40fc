//! Nodes for a cluster of which only the size is known, or only what runs on it.

use headroom_scenario::limits;
use headroom_scenario::units::spell_size;

use super::{Live, Size, counted};
use crate::found::Found;
use crate::parts::{App, Node, NodeKind};

const NODE_MEMORY: i64 = 64 << 10;
const MEMORY_PER_VCORE: i64 = 4 << 10;
/// A cluster of one node shows nothing of placement.
const FEWEST_NODES: i64 = 4;

pub(super) fn supply(apps: &[App], live: &[Live], found: &mut Found) {
    let tasks = || apps.iter().flat_map(|app| &app.tasks).chain(live.iter().flat_map(|live| &live.wanted));
    let sizes = tasks().map(|tasks| tasks.memory).chain(apps.iter().filter_map(|app| Some(app.master?.0)));
    let largest = sizes.max().unwrap_or(0).max(8 << 10);
    let (mut partitions, mut source) = (found.seen.partitions.clone(), "the size that the reply gives");
    if partitions.is_empty() && !live.is_empty() {
        let (memory, _) = held(live, None);
        let stated = found.seen.memory.filter(|&stated| stated >= memory).map(|stated| (stated + 512) / 1024 * 1024);
        source = if stated.is_some() { "the size that the apps' shares imply" } else { "room for what the apps hold" };
        let mut labels: Vec<_> = tasks().map(|tasks| tasks.label.clone().unwrap_or_default()).collect();
        labels.push(String::new());
        labels.sort();
        labels.dedup();
        let stated = stated.filter(|_| labels.len() == 1);
        partitions.extend(labels.into_iter().take(limits::LABELS).map(|label| {
            let (memory, vcores) = held(live, Some(&label));
            let roomy = (memory + memory / 4) / NODE_MEMORY * NODE_MEMORY + FEWEST_NODES * NODE_MEMORY.max(largest);
            let memory = stated.unwrap_or(roomy);
            (label, Size { memory, vcores: (2 * vcores).max(memory / MEMORY_PER_VCORE), others: Vec::new() })
        }));
    }
    if partitions.is_empty() {
        return;
    }
    let total = partitions.iter().map(|(_, size)| size.memory).fold(0, i64::saturating_add);
    for (label, size) in &partitions {
        let most = (size.memory / largest).min(limits::NODES as i64 / partitions.len() as i64).max(1);
        found.nodes.extend(spread(label, size, (size.memory / NODE_MEMORY).max(FEWEST_NODES).min(most)));
    }
    let (nodes, total) = (counted(found.nodes.len(), "node"), spell_size(total));
    found.assume(format!(
        "No nodes are given, so there are {nodes} with {total}, {source}. Add the nodes reply to have yours."
    ));
}

/// The memory and vcores that apps hold, under a label or in all.
fn held(live: &[Live], label: Option<&str>) -> (i64, i64) {
    let sizes = live.iter().flat_map(|live| &live.held).filter(|(its, _)| label.is_none_or(|label| label == its));
    sizes.fold((0, 0), |(memory, vcores), (_, size)| {
        ((memory + size.memory).min(1 << 44), (vcores + size.vcores).min(1 << 44))
    })
}

/// Nodes that add up to a size, as far as can be in whole GB.
fn spread(label: &str, total: &Size, count: i64) -> impl Iterator<Item = Node> {
    let vcores = if total.vcores > 0 { total.vcores } else { total.memory / MEMORY_PER_VCORE };
    (0..count).map(move |index| {
        let part = |amount: i64| amount / count + i64::from(index < amount % count);
        let kind = NodeKind {
            rack: None,
            memory: part(total.memory / 1024) * 1024 + if index == 0 { total.memory % 1024 } else { 0 },
            vcores: part(vcores).max(1),
            label: Some(label.to_owned()).filter(|label| !label.is_empty()),
            resources: total.others.iter().map(|(name, amount)| (name.clone(), part(*amount))).collect(),
        };
        Node { kind, ..Node::default() }
    })
}
