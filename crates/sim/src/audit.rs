//! An observer for tests and fuzzing, which adds every account up again from the containers.

use std::collections::{BTreeMap, BTreeSet};

use headroom_scheduler::{Container, ContainerEvent, ContainerId, Decision, KillCause, QueueId, Resources, Scheduler};

use crate::{Entry, Observer, State, TaskId};

/// Checks after every step that the nodes', queues', users' and apps' books agree, and panics if they do not.
#[derive(Default)]
pub struct Auditor {
    live: BTreeMap<ContainerId, Option<TaskId>>,
    finished: BTreeSet<TaskId>,
    /// A grant counted on the room of its own leaf's killable containers, which Hadoop then spares.
    has_spared_victims: bool,
    /// Hadoop has refunded, or will refund, a container that it never charged for: an opportunistic one that was killed
    /// lazily, or one that was promoted although its stand-in was gone.
    has_false_refund: bool,
    /// The containers whose promotion has a live stand-in.
    stand_ins: BTreeSet<ContainerId>,
}

impl Observer for Auditor {
    fn record(&mut self, state: State<'_>, entry: &Entry) {
        let Decision::Container(event, container) = entry.decision else { return };
        match event {
            ContainerEvent::Allocate { .. } => {
                assert!(entry.task.is_none_or(
                    |task| !self.finished.contains(&task) && !self.live.values().any(|&other| other == Some(task))
                ));
                assert_eq!(self.live.insert(container.id, entry.task), None);
                self.stand_ins.extend(
                    container.request.promotes.map(|number| ContainerId { number: number.get(), ..container.id }),
                );
                let is_spared = |other: &Container| other.queue == container.queue && other.killable_at.is_some();
                self.has_spared_victims |= state.scheduler.containers_on(container.node).any(is_spared);
            }
            ContainerEvent::Kill(_) | ContainerEvent::Finish | ContainerEvent::Release(_) => {
                assert_eq!(self.live.remove(&container.id), Some(entry.task), "it ends twice, or with another task");
                self.finished.extend(entry.task.filter(|_| event == ContainerEvent::Finish));
                let is_lazy = matches!(event, ContainerEvent::Kill(cause) if cause != KillCause::Eager);
                self.has_false_refund |= is_lazy && container.is_opportunistic();
                if let Some(number) = container.request.promotes {
                    self.stand_ins.remove(&ContainerId { number: number.get(), ..container.id });
                }
            }
            ContainerEvent::Promote => self.has_false_refund |= !self.stand_ins.contains(&container.id),
            _ => {}
        }
    }

    fn settled(&mut self, state: State<'_>) {
        let scheduler = state.scheduler;
        let live = scheduler.nodes().ids().flat_map(|node| scheduler.containers_on(node));
        assert_eq!(live.count(), self.live.len());
        if self.has_false_refund {
            return;
        }
        let mut placed: Vec<&Container> = Vec::new();
        for (id, node) in scheduler.nodes().entries() {
            let running = total(scheduler.containers_on(id));
            assert_eq!(running + total(scheduler.stopping_on(id)) + node.free, node.spec.size);
            assert!(scheduler.settings().calculator.fits(running, node.spec.size) || self.has_spared_victims);
            placed.extend(scheduler.containers_on(id).chain(node.reservation.map(|slot| scheduler.container(slot))));
        }
        for queue in scheduler.subtree(QueueId::ROOT) {
            audit_queue(state, scheduler, queue, &placed);
        }
    }
}

/// Opportunistic containers are in none of the scheduler's books.
fn total<'a>(containers: impl Iterator<Item = &'a Container>) -> Resources {
    containers.filter(|container| !container.is_opportunistic()).map(|container| container.size).sum()
}

fn audit_queue(state: State<'_>, scheduler: &Scheduler, id: QueueId, placed: &[&Container]) {
    let is_below = |leaf| scheduler.ancestry(leaf).any(|above| above == id);
    let apps = || state.scenario.apps.ids().filter_map(|app| scheduler.app(app)).filter(|app| is_below(app.queue));
    for (partition, holding) in scheduler.queues()[id].holdings.entries() {
        let own = || placed.iter().copied().filter(|it| it.partition == partition && is_below(it.queue));
        let of_apps = || apps().map(|app| app.attempt.holdings[partition]);
        assert_eq!(holding.used, total(own()));
        assert_eq!(holding.used, of_apps().map(|app| app.used + app.reserved).sum());
        assert_eq!(holding.reserved, total(own().filter(|it| it.is_reservation)));
        let requests = apps().flat_map(|app| &app.attempt.requests).filter(|request| request.partition == partition);
        let wanted: Resources = requests.map(|request| request.size * request.pending).sum();
        let has_constraints =
            state.scenario.apps.iter().flat_map(|app| &app.tasks).any(|tasks| !tasks.constraints.is_empty());
        assert!(holding.pending == wanted || has_constraints && wanted.is_within(holding.pending));
        for (user, used) in
            scheduler.queues()[id].users(partition).filter(|_| !scheduler.queues()[id].miscounts_users())
        {
            assert_eq!(used, total(own().filter(|it| state.scenario.apps[it.id.app].user == user)));
        }
    }
}
