//! Where containers and reservations are kept while a node or an app knows of them.

mod shelf;

use std::ops::{Index, IndexMut};

pub use shelf::{Shelf, Stock};

use crate::{
    AppId, Container, ContainerId, Execution, Id, Millis, NodeId, PartitionId, Proximity, RequestKey, Resources,
    Scheduler, Slot, Table,
};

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
pub(crate) struct Store {
    records: Table<Slot, Record>,
    vacant: Vec<Slot>,
}

impl Store {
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
    /// An app's next container, as a guaranteed one that asked for no label. It has no slot yet.
    #[inline]
    pub(crate) fn new_record(
        &mut self,
        now: Millis,
        app: AppId,
        request: RequestKey,
        size: Resources,
        node: NodeId,
    ) -> Record {
        let partition = self.nodes[node].spec.partition;
        let app = self.live_app_mut(app);
        app.attempt.last_container += 1;
        let container = Container {
            id: ContainerId { app: app.id, attempt: app.attempt.number, number: app.attempt.last_container },
            slot: Slot::default(),
            node,
            queue: app.queue,
            partition,
            size,
            request,
            execution: Execution::Guaranteed,
            is_promoted: false,
            is_of_second_round: false,
            is_master: request == RequestKey::MASTER,
            has_ambiguous_queue: false,
            is_reservation: false,
            since: now,
            marked_at: None,
            marked_by: None,
            killable_at: None,
        };
        Record {
            container,
            stage: Stage::Reserved,
            asked_partition: PartitionId::DEFAULT,
            proximity: Proximity::OffSwitch,
            has_moved: false,
            is_announced: false,
        }
    }

    /// Whether a container that asked for no label is on a labelled node.
    pub fn is_borrowing(&self, container: &Container) -> bool {
        let record = self.containers.records.get(container.slot.index());
        let record = record.filter(|record| record.container.id == container.id);
        container.partition != PartitionId::DEFAULT
            && record.is_some_and(|it| it.asked_partition == PartitionId::DEFAULT)
    }
}

impl Index<Slot> for Store {
    type Output = Record;

    #[inline]
    fn index(&self, slot: Slot) -> &Record {
        &self.records[slot]
    }
}

impl IndexMut<Slot> for Store {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Record {
        &mut self.records[slot]
    }
}
