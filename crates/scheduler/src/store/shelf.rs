//! A scheduler's containers and nodes in little room, for a copy that is kept and not run.

use std::mem::take;
use std::sync::Arc;

use super::{Record, Stage, Store};
use crate::{Id, Millis, Node, NodeId, Scheduler, Slot, Table};

/// So many kinds are remembered while packing. One that is forgotten is only stored again.
const RECENT_KINDS: usize = 509;
const RECENT_NODE_KINDS: usize = 16;
/// The vacant slots are a stack, whose bottom seldom moves. So many in a row are shared with the shelf before.
const VACANT_BATCH: usize = 1024;

/// The bulk of a scheduler, while that is out of it.
pub struct Stock {
    containers: Store,
    nodes: Table<NodeId, Node>,
}

/// Most containers differ from many others only in their number, node and time, and most nodes in their containers.
#[derive(Debug, Default)]
pub struct Shelf {
    slots: usize,
    kinds: Vec<Record>,
    items: Vec<Item>,
    vacant: Vec<Arc<[Slot]>>,
    node_kinds: Vec<Node>,
    /// Each node's kind, and how many of `listed` are its containers.
    nodes: Vec<(u32, u32)>,
    listed: Vec<Slot>,
    /// Roughly those that it does not share.
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug)]
struct Item {
    slot: Slot,
    kind: u32,
    number: u32,
    node: NodeId,
    since: Millis,
}

impl Item {
    fn of_kind(self, mut record: Record) -> Record {
        let container = &mut record.container;
        (container.slot, container.id.number) = (self.slot, self.number);
        (container.node, container.since) = (self.node, self.since);
        record
    }
}

impl Shelf {
    /// `stock` stays as it is.
    pub fn of(stock: &mut Stock, earlier: Option<&Self>) -> Self {
        let mut shelf = Self::default();
        shelf.add_containers(&stock.containers.records);
        shelf.add_vacant(&stock.containers.vacant, earlier.map_or(&[], |earlier| &earlier.vacant));
        shelf.add_nodes(&mut stock.nodes);
        shelf
    }

    fn add_containers(&mut self, records: &[Record]) {
        let (Self { kinds, items, .. }, mut recent) = (&mut *self, [0; RECENT_KINDS]);
        for record in records.iter().filter(|record| record.stage != Stage::Gone) {
            let it = &record.container;
            let key = it.id.app.index() * 61 + usize::from(it.request.group as u8) * 7 + record.stage as usize;
            let kind = &mut recent[key % RECENT_KINDS];
            let item = Item { slot: it.slot, kind: *kind, number: it.id.number, node: it.node, since: it.since };
            if kinds.get(*kind as usize).is_none_or(|&kind| item.of_kind(kind) != *record) {
                *kind = kinds.len() as u32;
                kinds.push(*record);
            }
            items.push(Item { kind: *kind, ..item });
        }
        // It fills the vacant slots.
        kinds.extend(records.first().map(|&any| Record { stage: Stage::Gone, ..any }));
        kinds.shrink_to_fit();
        items.shrink_to_fit();
        self.bytes += size_of_val(&**kinds) + size_of_val(&**items);
        self.slots = records.len();
    }

    fn add_vacant(&mut self, vacant: &[Slot], earlier: &[Arc<[Slot]>]) {
        for (index, batch) in vacant.chunks(VACANT_BATCH).enumerate() {
            let shared = earlier.get(index).filter(|shared| ***shared == *batch).cloned();
            self.bytes += if shared.is_some() { 0 } else { size_of_val(batch) };
            self.vacant.push(shared.unwrap_or_else(|| batch.into()));
        }
    }

    fn add_nodes(&mut self, nodes: &mut [Node]) {
        let Self { node_kinds: kinds, listed, .. } = self;
        self.nodes.reserve_exact(nodes.len());
        for node in nodes {
            let containers = take(&mut node.containers);
            let mut recent = (0..kinds.len()).rev().take(RECENT_NODE_KINDS);
            let kind = recent.find(|&kind| kinds[kind] == *node).unwrap_or_else(|| {
                kinds.push(node.clone());
                kinds.len() - 1
            });
            self.nodes.push((kind as u32, containers.len() as u32));
            listed.extend_from_slice(&containers);
            node.containers = containers;
        }
        kinds.shrink_to_fit();
        listed.shrink_to_fit();
        self.bytes += size_of_val(&**kinds) + size_of_val(&*self.nodes) + size_of_val(&**listed);
    }

    /// Those that are in use.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot> {
        self.items.iter().map(|item| item.slot)
    }

    pub fn unpack(&self) -> Stock {
        let mut records: Table<Slot, Record> = match self.kinds.last() {
            Some(&vacant) => std::iter::repeat_n(vacant, self.slots).collect(),
            None => Table::default(),
        };
        for item in &self.items {
            records[item.slot] = item.of_kind(self.kinds[item.kind as usize]);
        }
        let mut listed = &self.listed[..];
        let node = |&(kind, count): &(u32, u32)| {
            let containers = listed.split_off(..count as usize).unwrap_or_default().to_vec();
            Node { containers, ..self.node_kinds[kind as usize].clone() }
        };
        Stock {
            containers: Store { records, vacant: self.vacant.concat() },
            nodes: self.nodes.iter().map(node).collect(),
        }
    }
}

impl Scheduler {
    /// The scheduler is of no use until [`Self::put_stock`] has put it back.
    pub fn take_stock(&mut self) -> Stock {
        Stock { containers: take(&mut self.containers), nodes: take(&mut self.nodes) }
    }

    pub fn put_stock(&mut self, stock: Stock) {
        (self.containers, self.nodes) = (stock.containers, stock.nodes);
    }
}
