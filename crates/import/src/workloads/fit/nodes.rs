//! Nodes for a trace that comes without a cluster, or for one whose size the user has chosen.

use headroom_scenario::catalog::own;
use headroom_scenario::edit::{Document, List};
use headroom_scenario::units::{count as counted, spell_size};
use headroom_scenario::{ProblemKind, limits};

use super::{Demand, cluster, say};
use crate::found::Found;
use crate::parts::{Node, NodeKind};
use crate::workloads::sls_nodes::{self, NODE};

const NODES_IN_A_RACK: usize = 40;
const FEWEST_NODES: usize = 10;
/// The mean use of a cluster that is made for a trace, which leaves room for its peaks.
const MEAN_USE: f64 = 0.5;

/// `wanted` replaces the nodes that have no label.
pub(super) fn make(found: &mut Found, document: &mut Document, wanted: Option<usize>, demand: &Demand) {
    let has_nodes = !found.nodes.is_empty() || document.count(List::Nodes) > 0;
    let sls_size = found.setting(NODE[0].0).and_then(|_| sls_nodes::size(found, NODE).ok());
    if wanted.is_none() && (has_nodes || demand.span == 0 && sls_size.is_none()) {
        return;
    }
    if !has_nodes {
        found.nodes = std::mem::take(&mut found.traces.nodes);
        found.close_file();
        if wanted.is_none() && !found.nodes.is_empty() {
            let (nodes, NodeKind { memory, vcores, .. }) =
                (counted(found.nodes.len() as u64, "node"), &found.nodes[0].kind);
            let size = format!("{} and {vcores} vcores", spell_size(*memory));
            return say(
                found,
                ProblemKind::Supplied,
                format!("The cluster is the {nodes} of the trace, each with {size}."),
            );
        }
    }
    let Some(cluster) = cluster(found, document).scenario else { return };
    let model = cluster.nodes.iter().find(|node| node.partition == Default::default()).or(cluster.nodes.iter().next());
    let own_size = model.map(|node| (node.size.memory, node.size.vcores));
    let Some((memory, vcores)) = sls_size.filter(|_| !has_nodes).or(own_size) else { return };
    let (memory, vcores) =
        if has_nodes { (memory, vcores) } else { (memory.max(demand.memory), vcores.max(demand.vcores)) };
    let count = wanted.unwrap_or_else(|| match (demand.mean_use() / MEAN_USE / memory.max(1) as f64).ceil() as usize {
        few @ ..=NODES_IN_A_RACK => few.max(FEWEST_NODES),
        many => many.min(limits::NODES).next_multiple_of(NODES_IN_A_RACK),
    });
    let count = count.min(limits::NODES);

    let groups = (0..document.count(List::Nodes)).map(|index| List::Nodes.section(index));
    let unlabelled: Vec<_> =
        groups.filter(|group| document.get(&own::NODE_LABEL.of(group.clone())).is_none()).collect();
    document.remove_all(&unlabelled);
    found.nodes.retain(|node| node.kind.label.is_some());
    found.nodes.extend((0..count).map(|index| {
        let rack = Some(format!("r{}", index / NODES_IN_A_RACK + 1));
        Node { kind: NodeKind { rack, memory, vcores, ..NodeKind::default() }, ..Node::default() }
    }));
    found.close_file();
    let mut message = format!(
        "The cluster has {}, each with {} and {vcores} vcores.",
        counted(count as u64, "node"),
        spell_size(memory)
    );
    if wanted.is_none() && count > FEWEST_NODES {
        message += " The jobs keep about half of them busy.";
    }
    say(found, ProblemKind::Supplied, message);
}
