//! An ApplicationMaster's heartbeat: collecting containers and asking for more.

use std::collections::BTreeSet;

use super::{Blacklist, Places, Request};
use crate::queue::LimitKind;
use crate::settings::AppOrder;
use crate::store::Stage;
use crate::{AppId, Constraint, InvalidRequest, NodeId, PartitionId, RackId, RequestKey, Resources, Scheduler, Slot};

/// A request as an ApplicationMaster sends it. It replaces the last one with its key.
#[derive(Clone, Copy, Debug)]
pub struct Ask<'a> {
    pub key: RequestKey,
    pub count: u32,
    pub size: Resources,
    pub hosts: &'a [NodeId],
    pub racks: &'a [RackId],
    pub relax_locality: bool,
    /// `None` means the queue's default.
    pub label: Option<&'a str>,
    /// With any, it names no hosts, racks or label.
    pub constraints: &'a [Constraint],
}

impl Scheduler {
    /// An ApplicationMaster's heartbeat. The containers granted since its last one are appended to `collected`.
    #[inline]
    pub fn handle_master_heartbeat(&mut self, app: AppId, collected: &mut Vec<Slot>) {
        let attempt = &mut self.apps[app].as_deref_mut().expect("the app is live").attempt;
        for slot in attempt.uncollected.drain(..) {
            self.containers[slot].stage = Stage::Collected;
            attempt.awaits_master = false;
            collected.push(slot);
        }
        self.look_up_headroom(app);
    }

    /// The live containers that were marked since this was last called. Each heartbeat tells of them.
    pub fn take_warnings(&mut self, app: AppId) -> Vec<Slot> {
        let attempt = &mut self.live_app_mut(app).attempt;
        let warnings = std::mem::take(&mut attempt.warnings);
        if std::mem::take(&mut attempt.loses_warnings) {
            return Vec::new();
        }
        let mut seen = BTreeSet::new();
        let live =
            warnings.into_iter().filter(|&(id, slot)| self.containers.stage_of(id, slot).is_live() && seen.insert(id));
        live.map(|(_, slot)| slot).collect()
    }

    /// Whether a heartbeat that asks for nothing would change anything.
    #[inline]
    pub fn awaits_master_heartbeat(&self, app: AppId) -> bool {
        let attempt = &self.live_app(app).attempt;
        !(attempt.uncollected.is_empty() && attempt.stand_ins.is_empty() && attempt.unplaced.is_empty())
            || self.outdated_headroom(app).is_some()
    }

    pub fn handle_blacklist(&mut self, app: AppId, hosts: &[NodeId], racks: &[RackId]) {
        let mut blacklist = Blacklist { hosts: hosts.to_vec(), racks: racks.to_vec() };
        crate::sort::by(&mut blacklist.hosts, Ord::cmp);
        crate::sort::by(&mut blacklist.racks, Ord::cmp);
        self.changes += u64::from(!blacklist.is_empty());
        self.live_app_mut(app).attempt.blacklist = blacklist;
    }

    /// Takes all of `asks`, or none if one is invalid. Constrained ones need a call of their own, or Hadoop drops them.
    pub fn handle_asks(&mut self, app: AppId, asks: &[Ask<'_>]) -> Result<(), InvalidRequest> {
        let leaf = self.live_app(app).queue;
        let check = |ask: &Ask<'_>| match ask.constraints {
            [] => self.check_request(leaf, ask.size, ask.label),
            // Nothing checks the size of a constrained request.
            _ => Ok((self.container_size(ask.size), self.check_request(leaf, Resources::NONE, None)?.1)),
        };
        let checked: Result<Vec<_>, _> = asks.iter().map(check).collect();

        for (ask, (size, partition)) in asks.iter().zip(checked?) {
            self.place_request(app, Ask { size, ..*ask }, partition);
        }
        self.look_up_headroom(app);
        let weighs_demand = self.queues[leaf].settings.app_order == AppOrder::Fair { size_based_weight: true };
        if weighs_demand {
            // Reordering an app that is held back puts it among those that are served, a slip of Hadoop's.
            self.unsettle_app(app);
        }
        Ok(())
    }

    pub(super) fn place_request(&mut self, app: AppId, ask: Ask<'_>, partition: PartitionId) {
        if let Err(at) = self.live_app(app).attempt.search(ask.key) {
            let hosts: Vec<_> = ask.hosts.iter().map(|&host| (host, self.nodes[host].spec.rack)).collect();
            let places = Places::new(&hosts, ask.racks, ask.relax_locality);
            let request = Request::new(ask.key, self.live_app(app).queue, places, ask.constraints.to_vec());
            self.live_app_mut(app).attempt.requests.insert(at, request);
        }
        let attempt = &mut self.live_app_mut(app).attempt;
        attempt.request_mut(ask.key).places.want_everywhere(ask.count);
        if !attempt.asked_partitions.contains(&partition) {
            attempt.asked_partitions.push(partition);
        }
        self.reshape_request(app, ask.key, ask.size, partition, |_| ask.count);
    }

    /// Asks again for a container that ended before its ApplicationMaster heard of it. A constrained one is lost.
    ///
    /// Hadoop asks for a promotion's stand-in again as for an ordinary container, which its app has no use for.
    pub(crate) fn restore_request(&mut self, slot: Slot) {
        let record = self.containers[slot];
        let (container, rack) = (record.container, self.nodes[record.container.node].spec.rack);
        let key = container.request.of_tasks();
        let request = self.live_app_mut(container.id.app).attempt.request_mut(key);
        if request.is_constrained() {
            return;
        }
        if key != container.request {
            request.places.tie_to(container.node, rack);
        }
        request.places.adjust(container.node, rack, record.proximity, 1);
        self.reshape_request(container.id.app, key, container.size, record.asked_partition, |old| old + 1);
    }

    fn reshape_request(
        &mut self,
        id: AppId,
        key: RequestKey,
        size: Resources,
        partition: PartitionId,
        count: impl FnOnce(u32) -> u32,
    ) {
        let attempt = &mut self.live_app_mut(id).attempt;
        let position = attempt.position(key);
        attempt.served = attempt.served.min(position);
        let request = &mut attempt.requests[position];
        let (old_partition, old_count, old_amount) =
            (request.partition, request.pending, request.size * request.pending);
        let count = count(old_count);
        (request.size, request.partition, request.pending) = (size, partition, count);
        let was_open = std::mem::replace(&mut request.is_open, count > 0);
        attempt.open_requests = attempt.open_requests + u32::from(count > 0) - u32::from(was_open);
        let has_stopped_asking = attempt.open_requests == 0;
        self.add_pending(id, old_partition, Resources::NONE - old_amount);
        self.add_pending(id, partition, size * count);
        self.note_taker(id, key.group, size);

        // A user with only held-back apps is not made active, neither now nor when they are activated.
        let (leaf, member) = self.live_app(id).seat();
        let user = self.queues[leaf].leaf.users.get(member);
        if has_stopped_asking {
            self.set_asking(id, false);
        } else if old_count == 0 && count > 0 && (user.active_apps > 0 || !user.is_present) {
            self.set_asking(id, true);
        }
        self.changes += 1;
    }

    /// Takes one container off a request, for a grant.
    #[inline]
    pub(crate) fn fill_request(&mut self, id: AppId, position: usize) {
        let attempt = &mut self.live_app_mut(id).attempt;
        let request = &mut attempt.requests[position];
        request.pending -= 1;
        let (partition, size) = (request.partition, request.size);
        if request.is_constrained() {
            if self.settings.release.counts_constrained_grants() {
                self.add_pending(id, partition, Resources::NONE - size);
            }
            return;
        }
        request.is_open = request.pending > 0;
        attempt.open_requests -= u32::from(!request.is_open);
        if attempt.open_requests == 0 {
            self.set_asking(id, false);
        }
        self.add_pending(id, partition, Resources::NONE - size);
    }

    #[inline]
    fn add_pending(&mut self, id: AppId, partition: PartitionId, amount: Resources) {
        let app = self.live_app_mut(id);
        app.attempt.holdings[partition].pending += amount;
        let leaf = app.queue;
        self.add_demand(leaf, partition, amount);
    }

    pub(super) fn set_asking(&mut self, id: AppId, asks: bool) {
        let app = self.live_app_mut(id);
        if std::mem::replace(&mut app.is_asking, asks) != asks {
            let ((leaf, member), user) = (app.seat(), app.user);
            if asks && !self.queues[leaf].leaf.users.get(member).is_asking() {
                self.join_leaf(leaf, user);
            }
            self.queues[leaf].leaf.users.count_asking_app(member, asks);
        }
    }

    /// Hadoop tells each ApplicationMaster its headroom, and computes the user limit for that if it must.
    #[inline]
    pub(crate) fn look_up_headroom(&mut self, app: AppId) {
        while let Some(partition) = self.outdated_headroom(app) {
            self.refresh_user_limit(self.live_app(app).queue, partition, LimitKind::Active);
        }
    }

    #[inline]
    fn outdated_headroom(&self, app: AppId) -> Option<PartitionId> {
        let app = self.live_app(app);
        let partitions = match app.attempt.asked_partitions.as_slice() {
            _ if !app.attempt.hears_headroom => &[],
            [] => &[PartitionId::DEFAULT][..],
            asked => asked,
        };
        let users = &self.queues[app.queue].leaf.users;
        partitions.iter().copied().find(|&partition| users.current_limit(partition, LimitKind::Active).is_none())
    }
}
