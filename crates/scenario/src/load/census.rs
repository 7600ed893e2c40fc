//! The size of each partition as events add and remove nodes. Whether Hadoop accepts a refresh can depend on it.

use headroom_scheduler::{Id, Millis, NodeId, Resources};

use super::cluster::Cluster;
use crate::order::sort_by_rank;
use crate::{Action, Event};

pub(super) struct Census<'a> {
    cluster: &'a Cluster,
    /// When and by which event a node comes up or goes down, the earliest last.
    changes: Vec<((Millis, usize), NodeId, bool)>,
    is_up: Vec<bool>,
    sizes: Vec<Resources>,
}

impl<'a> Census<'a> {
    /// `events` have their positions in the file.
    pub fn new(cluster: &'a Cluster, events: &[(usize, Event)]) -> Self {
        let mut changes = Vec::new();
        for (index, Event { at, action }) in events {
            match action {
                Action::AddNodes(nodes) => changes.extend(nodes.iter().map(|&node| ((*at, *index), node, true))),
                Action::RemoveNode(node) => changes.push(((*at, *index), *node, false)),
                _ => {}
            }
        }
        sort_by_rank(&mut changes, |&(turn, ..)| turn);
        changes.reverse();
        let (is_up, sizes) = (vec![false; cluster.nodes.len()], vec![Resources::NONE; cluster.partitions.len()]);
        let mut census = Self { cluster, changes, is_up, sizes };
        for (id, node) in cluster.nodes.entries() {
            census.set(id, node.joins_at.is_none());
        }
        census
    }

    /// The sizes just before an event. It must be asked in the order in which events happen.
    pub fn before(&mut self, at: Millis, index: usize) -> &[Resources] {
        while let Some((_, node, is_up)) = self.changes.pop_if(|(turn, ..)| *turn < (at, index)) {
            self.set(node, is_up);
        }
        &self.sizes
    }

    fn set(&mut self, id: NodeId, is_up: bool) {
        if std::mem::replace(&mut self.is_up[id.index()], is_up) != is_up {
            let node = &self.cluster.nodes[id];
            self.sizes[node.partition.index()] += if is_up { node.size } else { Resources::NONE - node.size };
        }
    }
}
