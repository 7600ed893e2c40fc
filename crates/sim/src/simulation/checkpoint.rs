//! A simulation in little room, to go on from later.

use std::mem::take;
use std::sync::Arc;

use headroom_scheduler::{Millis, Shelf};

use super::Simulation;
use crate::Status;
use crate::master::Master;
use crate::workload::Work;

/// So many ApplicationMasters in a row are shared with the checkpoint before, if none of them has done anything since.
const BATCH: usize = 16;
/// Roughly, with what it holds on the heap.
const MASTER_BYTES: usize = 200;
/// A container's places in the lists of its NodeManager and its app.
const LISTED_BYTES: usize = 28;

#[derive(Debug)]
pub(crate) struct Checkpoint {
    /// All but what follows.
    rest: Simulation,
    shelf: Shelf,
    /// Of each container on the shelf.
    work: Vec<Work>,
    work_slots: usize,
    masters: Vec<Arc<[Master]>>,
    /// Roughly those that it does not share.
    pub bytes: usize,
}

impl Checkpoint {
    /// `simulation` stays as it is. `earlier` is of the same run.
    pub fn of(simulation: &mut Simulation, earlier: Option<&Self>) -> Self {
        let (masters, work) = (take(&mut simulation.workload.masters), take(&mut simulation.workload.work));
        let mut stock = simulation.scheduler.take_stock();
        let (rest, shelf) = (simulation.clone(), Shelf::of(&mut stock, earlier.map(|it| &it.shelf)));
        simulation.scheduler.put_stock(stock);
        let mut bytes = rest.scheduler.footprint() + rest.nodes.managers.footprint() + shelf.bytes;
        bytes += shelf.slots().len() * (size_of::<Work>() + LISTED_BYTES);

        let rests = |(now, then): (&Master, &Master)| now.status == then.status && now.status != Status::Live;
        let batch = |(index, batch): (usize, &[Master])| match earlier.map(|earlier| &earlier.masters[index]) {
            Some(shared) if batch.iter().zip(shared.iter()).all(rests) => Arc::clone(shared),
            _ => {
                bytes += batch.len() * MASTER_BYTES;
                batch.to_vec().into()
            }
        };
        let checkpoint = Self {
            masters: masters.chunks(BATCH).enumerate().map(batch).collect(),
            // A reservation has none.
            work: shelf.slots().map(|slot| work.get(slot.0 as usize).copied().unwrap_or_default()).collect(),
            work_slots: work.len(),
            rest,
            shelf,
            bytes,
        };
        (simulation.workload.masters, simulation.workload.work) = (masters, work);
        checkpoint
    }

    pub fn now(&self) -> Millis {
        self.rest.now
    }

    /// It goes on exactly as the original did.
    pub fn restore(&self) -> Simulation {
        let mut simulation = self.rest.clone();
        simulation.scheduler.put_stock(self.shelf.unpack());
        let workload = &mut simulation.workload;
        workload.masters = self.masters.iter().flat_map(|batch| batch.iter().cloned()).collect();
        workload.work = std::iter::repeat_n(Work::default(), self.work_slots).collect();
        for (slot, &work) in self.shelf.slots().zip(&self.work) {
            workload.work.get_mut(slot.0 as usize).into_iter().for_each(|place| *place = work);
        }
        simulation
    }
}

impl Simulation {
    /// What a [`crate::History`] would go on with, had it kept a checkpoint now and at `earlier`. For tests.
    #[doc(hidden)]
    pub fn through_checkpoint(&mut self, earlier: &mut Self) -> Self {
        Checkpoint::of(self, Some(&Checkpoint::of(earlier, None))).restore()
    }
}
