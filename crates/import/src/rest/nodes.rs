//! `/ws/v1/cluster/nodes`

use std::collections::BTreeSet;

use headroom_scenario::units::spell_size;
use headroom_scenario::{Problem, ProblemKind, limits};

use super::{Size, counted, is_reply, listed};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{Node, NodeKind};
use crate::tree::Tree;

pub(crate) const FORMAT: Format = Format {
    name: "REST nodes",
    stage: Stage::Nodes,
    // A rack in a file of the load simulator may start with `nodes` too, but that is a list.
    recognises: |file| is_reply(file, &["nodes", "node"]) && !file.first_value().starts_with('['),
    read,
};

const STATES: &str = "NEW RUNNING UNHEALTHY DECOMMISSIONING DECOMMISSIONED LOST REBOOTED SHUTDOWN";

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let reply = Tree::read(file)?;
    let has_state = |node: &Tree<'_>, states: &str| {
        let state = node.text("state").unwrap_or("RUNNING").trim();
        states.split(' ').any(|known| known.eq_ignore_ascii_case(state))
    };
    if let Some(node) = listed(&reply, "nodes", "node").find(|node| !has_state(node, STATES)) {
        return Err(ProblemKind::BadInput
            .because("This node has no `state` that the ResourceManager gives.")
            .at(node.span()));
    }
    let is_up = |node: &&Tree<'_>| has_state(node, "RUNNING");
    let (up, down): (Vec<_>, Vec<_>) = listed(&reply, "nodes", "node").partition(is_up);
    if up.is_empty() {
        return Err(ProblemKind::BadInput.because("This reply lists no running node."));
    } else if up.len() > limits::NODES {
        return Err(limits::too_many(limits::NODES, "nodes"));
    }
    let mut nodes = up.iter().map(|&tree| node(tree)).collect::<Result<Vec<_>, _>>()?;
    // A reply's order is arbitrary, and equal nodes make one group only side by side.
    nodes.sort_by_cached_key(|Node { host, kind, .. }| {
        (kind.label.clone(), kind.rack.clone(), kind.memory, kind.vcores, kind.resources.clone(), host.clone())
    });

    if let Some(first) = down.first() {
        let message = format!("Left out: {} in a state other than RUNNING.", counted(down.len(), "node"));
        found.report(ProblemKind::Unmodelled.because(message).at(first.span()));
    }
    if up.iter().any(|node| node.amount("availableGPUs") + node.amount("usedGPUs") > 0) {
        found.leave_out(super::FOREIGN_GPUS);
    }
    let labels: BTreeSet<_> = nodes.iter().filter_map(|node| node.kind.label.as_deref()).collect();
    if !labels.is_empty() {
        found.assume("The reply does not say whether labels are exclusive, so they are, as is Hadoop's default.");
    }
    let racks: BTreeSet<_> = nodes.iter().map(|node| &node.kind.rack).collect();
    let read = format!(
        "{} on {}, with {} and {} vcores{}.",
        counted(nodes.len(), "node"),
        counted(racks.len(), "rack"),
        spell_size(nodes.iter().map(|node| node.kind.memory).sum()),
        nodes.iter().map(|node| node.kind.vcores).sum::<i64>(),
        if labels.is_empty() { String::new() } else { format!(", under {}", counted(labels.len(), "label")) },
    );
    found.nodes.append(&mut nodes);
    Ok(read)
}

/// Older releases give no total, and what is available is negative on a node that is overdrawn.
fn node(tree: &Tree<'_>) -> Result<Node, Problem> {
    let sum = |used, free| (tree.amount(used) as f64 + tree.number(free).unwrap_or(0.0)).min(1e12) as i64;
    let mut size = Size::of(tree, "totalResource");
    if size.memory == 0 {
        size = Size::of(tree, "availableResource");
        for (name, used) in Size::of(tree, "usedResource").others {
            match size.others.iter_mut().find(|(other, _)| *other == name) {
                Some((_, free)) => *free += used,
                None => size.others.push((name, used)),
            }
        }
        size.memory = sum("usedMemoryMB", "availMemoryMB");
        size.vcores = sum("usedVirtualCores", "availableVirtualCores");
    }
    if size.memory <= 0 {
        let message = "This node has no memory: neither `totalResource`, nor `usedMemoryMB` and `availMemoryMB`.";
        return Err(ProblemKind::BadInput.because(message).at(tree.span()));
    }
    let kind = NodeKind {
        rack: tree.text("rack").map(|rack| rack.trim_start_matches('/').to_owned()).filter(|rack| !rack.is_empty()),
        memory: size.memory,
        vcores: size.vcores.max(1),
        label: tree.text("nodeLabels").filter(|label| !label.is_empty()).map(String::from),
        resources: size.others,
    };
    Ok(Node { host: tree.text("nodeHostName").unwrap_or_default().into(), kind, at: tree.at })
}
