//! How attempts and apps start and end.

use super::{AppHolding, Ask, Attempt};
use crate::{
    AppEvent, AppId, ContainerEvent, Decision, Millis, Observer, ReleaseCause, RequestKey, Resources, Scheduler, Slot,
};

impl Scheduler {
    /// An app has lost its ApplicationMaster: it loses the rest of its containers, and starts over.
    pub fn handle_master_loss(&mut self, now: Millis, app: AppId, observer: &mut impl Observer) {
        self.end_attempt(app, observer);
        let master = &mut self.live_app_mut(app).master;
        master.partition = master.asks_for;
        self.start_attempt(now, app);
    }

    /// Ends an app for the reason that `event` gives.
    pub fn handle_app_end(&mut self, app: AppId, event: AppEvent, observer: &mut impl Observer) {
        observer.decided(self, Decision::App(event, app));
        self.end_attempt(app, observer);
        self.set_asking(app, false);
        self.watch_deadline(app, false);
        self.apps[app].take_if(|app| !app.is_ghost);
        self.live_apps -= 1;
    }

    pub(super) fn start_attempt(&mut self, now: Millis, id: AppId) {
        let holdings = self.partitions.iter().map(|_| AppHolding::default()).collect();
        let app = self.live_app(id);
        let (leaf, master) = (app.queue, app.master);
        let number = app.attempt.number + 1;
        let has_sorter = self.settings.multi_node.is_some_and(|multi_node| multi_node.sorting_interval.is_some());
        let (awaits_master, sorts_nodes) = (master.is_managed, has_sorter && self.queues[leaf].settings.sorts_nodes);
        self.live_app_mut(id).attempt =
            Attempt { number, started: now, awaits_master, sorts_nodes, holdings, ..Attempt::default() };

        self.run_or_park(id);
        if master.is_managed {
            let size = self.container_size(master.size);
            let ask = Ask {
                key: RequestKey::MASTER,
                count: 1,
                size,
                hosts: &[],
                racks: &[],
                relax_locality: true,
                label: None,
                constraints: &[],
            };
            self.place_request(id, ask, master.asks_for);
        }
    }

    fn end_attempt(&mut self, id: AppId, observer: &mut impl Observer) {
        let mut live: Vec<Slot> = self.containers_of(id).collect();
        crate::sort::by_key(&mut live, |&slot| self.container(slot).id);
        for slot in live {
            self.revoke_container(slot, ContainerEvent::Release(ReleaseCause::AttemptEnded), observer);
        }
        for slot in self.live_app(id).attempt.reservations().collect::<Vec<_>>() {
            self.drop_reservation(slot, observer);
        }
        for partition in self.partitions.ids() {
            // The attempt's own books keep the amount, which shows if it stays in its leaf as a ghost.
            let (leaf, wanted) = (self.live_app(id).queue, self.live_app(id).attempt.wanted(partition));
            self.add_demand(leaf, partition, Resources::NONE - wanted);
        }
        let attempt = &mut self.live_app_mut(id).attempt;
        attempt.requests.clear();
        (attempt.open_requests, attempt.served) = (0, 0);
        self.take_unplaced(id);
        self.withdraw(id);
        self.pass_turn(id);
        self.changes += 1;
    }

    /// The live containers of one request, by number.
    pub fn containers_of_request(&self, app: AppId, key: RequestKey) -> impl Iterator<Item = Slot> {
        let request = self.app(app).and_then(|app| app.attempt.request(key));
        request.into_iter().flat_map(|request| request.containers(&self.containers))
    }

    /// An app's live containers, by request and then by number.
    pub fn containers_of(&self, app: AppId) -> impl DoubleEndedIterator<Item = Slot> {
        let requests = self.app(app).map_or(&[][..], |app| &app.attempt.requests);
        requests.iter().flat_map(|request| request.containers(&self.containers))
    }
}
