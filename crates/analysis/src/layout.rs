//! Which scale a cluster is drawn at, and how its nodes are grouped for it.

use headroom_scenario::Scenario;
use headroom_scheduler::{NodeId, RackId, Table};

const MOST_WHOLE_NODES: usize = 12;
const MOST_COLUMNS: usize = 240;
/// A tile opens as columns, so a larger rack is split.
const MOST_NODES_IN_TILE: usize = 120;
/// Past this, racks are too small to be worth a tile each.
const MOST_RACK_TILES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Containers,
    Columns,
    Tiles,
}

/// A rack, a part of a large one, or several small ones.
pub struct Group {
    pub name: String,
    pub nodes: Vec<NodeId>,
}

pub struct Layout {
    pub scale: Scale,
    pub groups: Vec<Group>,
    group_of: Table<NodeId, usize>,
}

impl Layout {
    pub fn of(scenario: &Scenario) -> Self {
        let mut racks: Table<RackId, Vec<NodeId>> = scenario.racks.iter().map(|_| Vec::new()).collect();
        scenario.nodes.entries().for_each(|(id, node)| racks[node.rack].push(id));
        let range = |nodes: &[NodeId]| format!("n{}–{}", nodes[0].0 + 1, nodes[nodes.len() - 1].0 + 1);

        let mut groups = Vec::new();
        if racks.iter().filter(|nodes| !nodes.is_empty()).count() > MOST_RACK_TILES {
            let nodes: Vec<NodeId> = scenario.nodes.ids().collect();
            groups.extend(
                nodes.chunks(MOST_NODES_IN_TILE).map(|nodes| Group { name: range(nodes), nodes: nodes.into() }),
            );
        } else {
            for (name, rack) in scenario.racks.iter().zip(racks.iter()) {
                groups.extend(rack.chunks(MOST_NODES_IN_TILE).map(|nodes| {
                    let name =
                        if nodes.len() == rack.len() { name.clone() } else { format!("{name} {}", range(nodes)) };
                    Group { name, nodes: nodes.into() }
                }));
            }
        }

        let mut group_of: Table<NodeId, usize> = scenario.nodes.iter().map(|_| 0).collect();
        for (index, group) in groups.iter().enumerate() {
            group.nodes.iter().for_each(|&node| group_of[node] = index);
        }
        let scale = match scenario.nodes.len() {
            count if count <= MOST_WHOLE_NODES => Scale::Containers,
            count if count <= MOST_COLUMNS => Scale::Columns,
            _ => Scale::Tiles,
        };
        Self { scale, groups, group_of }
    }

    pub fn group(&self, node: NodeId) -> &Group {
        &self.groups[self.group_of[node]]
    }
}
