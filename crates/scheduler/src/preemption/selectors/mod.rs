//! Selectors: each chooses victims for one kind of need, from what is left of the round's budget.

mod app_fair;
mod fifo;
mod intra_queue;
mod queue_priority;
mod request_aware;
mod reservation;

use super::trace::Due;
use super::{Purpose, Round};
use crate::policy::Selection;
use crate::settings::{AppOrder, Settings};
use crate::{AppId, Millis, PartitionId, QueueId, Resources, Scheduler, Selector};

trait Select {
    /// Adds victims to the round. It changes nothing in the scheduler but caches and where reservations stand.
    fn select(&self, scheduler: &mut Scheduler, round: &mut Round);
}

/// What an app holds of a partition beside its ApplicationMaster, and what it should.
#[derive(Clone, Copy, Debug)]
struct AppDue {
    app: AppId,
    held: Resources,
    due: Resources,
}

impl Round {
    fn note_dues(&mut self, partition: PartitionId, dues: impl FnOnce() -> Vec<AppDue>) {
        let noted = |AppDue { app, held, due }| Due { app, partition, held, due };
        self.trace.note(|trace| trace.dues.extend(dues().into_iter().map(noted)));
    }
}

#[derive(Clone, Copy)]
enum Kind {
    QueuePriority,
    Reservations,
    Fifo,
    Balance,
    IntraQueue,
    AppFair,
    RequestAware,
}

/// The selectors that these settings turn on, in the order in which they run.
fn turned_on(settings: &Settings) -> impl Iterator<Item = Kind> + use<> {
    let (settings, policy) = (settings.preemption, &settings.policy);
    let is_hadoops = policy.selection == Selection::Hadoop;
    let all = [
        (is_hadoops && settings.by_queue_priority.enabled, Kind::QueuePriority),
        (is_hadoops && settings.select_for_reservations, Kind::Reservations),
        (is_hadoops, Kind::Fifo),
        (is_hadoops && settings.balance.enabled, Kind::Balance),
        (is_hadoops && settings.intra_queue.enabled, Kind::IntraQueue),
        (is_hadoops && policy.app_fair, Kind::AppFair),
        (!is_hadoops, Kind::RequestAware),
    ];
    all.into_iter().filter_map(|(is_on, kind)| is_on.then_some(kind))
}

/// The selectors whose code a scheduler carries. Only a program that must start small wants fewer than all.
#[derive(Clone, Copy, Debug)]
pub struct Lineup(fn(Kind) -> Option<&'static dyn Select>);

impl Lineup {
    pub const ALL: Self = Self(|kind| match kind {
        Kind::QueuePriority => Some(&queue_priority::ByQueuePriority),
        Kind::Reservations => Some(&reservation::ForReservations),
        Kind::Fifo | Kind::Balance => Self::BASIC.0(kind),
        Kind::IntraQueue => Some(&intra_queue::IntraQueue),
        Kind::AppFair => Some(&app_fair::AppFair),
        Kind::RequestAware => Some(&request_aware::RequestAware),
    });

    /// Enough for Hadoop's defaults. A round panics under settings that it does not [suit](Self::suits).
    pub const BASIC: Self = Self(|kind| match kind {
        Kind::Fifo => Some(&fifo::Fifo(Selector::Fifo)),
        Kind::Balance => Some(&fifo::Fifo(Selector::Balance)),
        _ => None,
    });

    pub fn suits(self, settings: &Settings) -> bool {
        turned_on(settings).all(|kind| self.0(kind).is_some())
    }
}

impl Scheduler {
    pub(super) fn select(&mut self, now: Millis, purpose: Purpose) -> Round {
        let mut round = Round::new(self, now, purpose);
        self.run_selectors(&mut round);
        round
    }

    pub(super) fn run_selectors(&mut self, round: &mut Round) {
        for kind in turned_on(&self.settings) {
            if !round.has_failed {
                self.lineup.0(kind).expect("the lineup suits the settings").select(self, round);
            }
        }
    }

    /// Whether a queue uses enough of its guarantee for its apps to preempt each other.
    fn is_busy_leaf(&self, queue: QueueId, partition: PartitionId) -> bool {
        self.queues[queue].is_leaf()
            && self.utilization(queue, partition) >= self.settings.preemption.intra_queue.minimum_threshold
    }

    fn allows_preemption_inside(&self, leaf: QueueId) -> bool {
        let settings = &self.queues[leaf].settings;
        !settings.preemption_disabled && !settings.intra_queue_preemption_disabled
    }

    /// Whether `app-fair` takes the place of Hadoop's shares. A FIFO leaf would hand the room straight back.
    fn is_evened_out(&self, leaf: QueueId) -> bool {
        self.settings.policy.app_fair && self.queues[leaf].settings.app_order != AppOrder::Fifo
    }

    /// The leaves in which some app waits, and may preempt another.
    fn contested_leaves(&self, round: &Round) -> Vec<(QueueId, PartitionId)> {
        let all = round.tree.iter().flat_map(|&queue| self.partitions.ids().map(move |partition| (queue, partition)));
        let is_contested = |&(leaf, partition): &(QueueId, PartitionId)| {
            self.queues[leaf].leaf.active.len() > 1
                && self.holding(leaf, partition).pending != Resources::NONE
                && self.is_busy_leaf(leaf, partition)
                && self.allows_preemption_inside(leaf)
        };
        all.filter(is_contested).collect()
    }
}
