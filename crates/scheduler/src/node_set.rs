//! A set of nodes that is quick to scan in heartbeat order.

use crate::{Id, NodeId};

#[derive(Clone, Debug, Default)]
pub struct NodeSet(Vec<u64>);

impl NodeSet {
    /// An empty set for a cluster of `nodes`.
    pub fn new(nodes: usize) -> Self {
        Self(vec![0; nodes.div_ceil(64)])
    }

    #[inline]
    pub fn set(&mut self, node: NodeId, member: bool) {
        let (word, bit) = (&mut self.0[node.index() / 64], node.index() % 64);
        *word = *word & !(1 << bit) | u64::from(member) << bit;
    }

    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.0[node.index() / 64] >> (node.index() % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Self::first_of([self], 0), |node| Self::first_of([self], node.index() + 1))
    }

    /// The first node at or after position `from` that is in any of `sets`.
    #[inline]
    pub fn first_of<const N: usize>(sets: [&Self; N], from: usize) -> Option<NodeId> {
        let mut wanted = u64::MAX << (from % 64);
        for index in from / 64..sets[0].0.len() {
            let word = sets.iter().fold(0, |word, set| word | set.0[index]) & wanted;
            if word != 0 {
                return Some(NodeId::at(index * 64 + word.trailing_zeros() as usize));
            }
            wanted = u64::MAX;
        }
        None
    }
}
