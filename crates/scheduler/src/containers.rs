//! Where containers and reservations are kept while a node or an app knows of them.

mod shelf;

use std::ops::{Index, IndexMut};

pub use shelf::Shelf;

use crate::{Container, ContainerId, Id, PartitionId, Proximity, Scheduler, Slot, Table};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Record {
    pub container: Container,
    pub stage: Stage,
    /// Differs from the container's partition if it borrows a labelled node.
    pub asked_partition: PartitionId,
    pub proximity: Proximity,
    /// A reservation can move to another node once.
    pub has_moved: bool,
    /// A reservation is announced when the input that made or moved it is over, so not at all if it is dropped first.
    pub is_announced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Reserved,
    /// Its ApplicationMaster has not heard of it yet.
    Granted,
    Collected,
    /// Its node has reported the start.
    Started,
    /// Ended for its app and queue, but its node has yet to say so.
    Stopping,
    Gone,
}

impl Stage {
    pub fn is_live(self) -> bool {
        matches!(self, Self::Granted | Self::Collected | Self::Started)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Containers {
    records: Table<Slot, Record>,
    vacant: Vec<Slot>,
}

impl Containers {
    pub fn insert(&mut self, mut record: Record) -> Slot {
        let slot = self.vacant.pop().unwrap_or(Slot::at(self.records.len()));
        record.container.slot = slot;
        if slot.index() == self.records.len() {
            self.records.push(record);
        } else {
            self.records[slot] = record;
        }
        slot
    }

    /// The record stays readable until the next `insert`.
    pub fn free(&mut self, slot: Slot) {
        self.records[slot].stage = Stage::Gone;
        self.vacant.push(slot);
    }

    /// The stage of the container `id`, which was last seen in `slot`.
    #[inline]
    pub fn stage_of(&self, id: ContainerId, slot: Slot) -> Stage {
        let record = &self.records[slot];
        if record.container.id == id { record.stage } else { Stage::Gone }
    }

    pub fn capacity(&self) -> usize {
        self.records.len()
    }
}

impl Scheduler {
    /// Whether a container that asked for no label is on a labelled node.
    pub fn is_borrowing(&self, container: &Container) -> bool {
        let record = self.containers.records.get(container.slot.index());
        let record = record.filter(|record| record.container.id == container.id);
        container.partition != PartitionId::DEFAULT
            && record.is_some_and(|it| it.asked_partition == PartitionId::DEFAULT)
    }
}

impl Index<Slot> for Containers {
    type Output = Record;

    #[inline]
    fn index(&self, slot: Slot) -> &Record {
        &self.records[slot]
    }
}

impl IndexMut<Slot> for Containers {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Record {
        &mut self.records[slot]
    }
}
