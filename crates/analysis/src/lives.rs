//! Which decisions belong to one container's life, from its reservation or grant to its end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use headroom_scheduler::{Container, ContainerEvent, ContainerId, Id};

/// The lives under way, each with its owner's handle for it.
pub(crate) struct Lives<T> {
    by_slot: Vec<Option<(ContainerId, T)>>,
    /// A reservation is found by its node, since Hadoop may drop it under another's name.
    by_node: Vec<Option<(ContainerId, T)>>,
}

pub(crate) struct Turn<T> {
    /// The life that the decision is part of. A mark can name a container that is long gone.
    pub life: Option<T>,
    /// The life that is over with it: the same one, or a reservation that it replaces.
    pub ended: Option<T>,
}

impl<T: Copy> Lives<T> {
    pub fn new(nodes: usize) -> Self {
        Self { by_slot: Vec::new(), by_node: vec![None; nodes] }
    }

    pub fn follow(&mut self, event: ContainerEvent, container: &Container, begin: impl FnOnce() -> T) -> Turn<T> {
        self.by_slot.resize(self.by_slot.len().max(container.slot.index() + 1), None);
        let (running, reserved) =
            (&mut self.by_slot[container.slot.index()], &mut self.by_node[container.node.index()]);
        let is_own = |open: &(ContainerId, T)| open.0 == container.id;
        let start = |open: &mut Option<(ContainerId, T)>, earlier: Option<(ContainerId, T)>| {
            let life = earlier.filter(is_own).map_or_else(begin, |(_, life)| life);
            *open = Some((container.id, life));
            (Some((container.id, life)), earlier.filter(|earlier| !is_own(earlier)))
        };
        let (life, ended) = match event {
            ContainerEvent::Reserve => {
                let earlier = reserved.take();
                start(reserved, earlier)
            }
            ContainerEvent::Allocate { was_reserved, .. } => start(running, reserved.take_if(|_| was_reserved)),
            ContainerEvent::Unreserve => (*reserved, reserved.take()),
            ContainerEvent::Finish | ContainerEvent::Kill(_) | ContainerEvent::Release(_) => {
                (running.filter(is_own), running.take_if(|open| is_own(open)))
            }
            _ => (running.filter(is_own).or(reserved.filter(is_own)), None),
        };
        Turn { life: life.map(|(_, life)| life), ended: ended.map(|(_, life)| life) }
    }

    pub fn under_way(&self) -> impl Iterator<Item = T> {
        self.by_slot.iter().chain(&self.by_node).flatten().map(|&(_, life)| life)
    }
}

/// Hands out the lowest free row, so that the lives in one row never overlap.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    free: BinaryHeap<Reverse<u32>>,
    count: u32,
}

impl Rows {
    pub fn take(&mut self) -> u32 {
        let row = self.free.pop().map_or(self.count, |Reverse(row)| row);
        self.count = self.count.max(row + 1);
        row
    }

    pub fn give_back(&mut self, row: u32) {
        self.free.push(Reverse(row));
    }
}
