//! A scheduler's containers in little room, for a copy that is kept and not run.

use super::{Record, Stage};
use crate::{Id, Millis, NodeId, Scheduler, Slot};

/// So many kinds are remembered while packing. One that is forgotten is only stored again.
const RECENT_KINDS: usize = 509;

/// Most containers differ from many others only in their number, node and time.
#[derive(Debug)]
pub struct Shelf {
    slots: usize,
    kinds: Vec<Record>,
    items: Vec<Item>,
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
    fn of(records: &[Record]) -> Self {
        let (mut kinds, mut items, mut recent) = (Vec::<Record>::new(), Vec::new(), [0; RECENT_KINDS]);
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
        Self { slots: records.len(), kinds, items }
    }

    /// Those that are in use.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot> {
        self.items.iter().map(|item| item.slot)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.kinds) + size_of_val(&*self.items) + size_of::<Slot>() * self.slots
    }
}

impl Scheduler {
    /// Takes the containers out. The scheduler is of no use until [`Self::unshelve`] has put them back.
    pub fn shelve(&mut self) -> Shelf {
        Shelf::of(&std::mem::take(&mut self.containers.records))
    }

    pub fn unshelve(&mut self, Shelf { slots, kinds, items }: &Shelf) {
        let Some(&vacant) = kinds.last() else { return };
        self.containers.records = std::iter::repeat_n(vacant, *slots).collect();
        for item in items {
            self.containers.records[item.slot] = item.of_kind(kinds[item.kind as usize]);
        }
    }
}
