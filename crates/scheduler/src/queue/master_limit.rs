//! The limit on ApplicationMasters, and the activation of the apps that fit it.

use super::Member;
use super::app_order::Place;
use crate::calculator::Counting;
use crate::settings::AppOrder;
use crate::{App, AppId, Master, PartitionId, QueueId, Resources, Scheduler};

/// What the ApplicationMasters of a leaf may take of one partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MasterLimit {
    /// The guarantee, or the limit that the leaf last got from its parent if that is more.
    pub basis: Resources,
    pub for_queue: Resources,
    pub for_user: Resources,
}

/// Whether an app's ApplicationMaster may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activation {
    pub limit: MasterLimit,
    pub size: Resources,
    pub used_by_queue: Resources,
    pub used_by_user: Resources,
    /// The first ApplicationMaster passes whatever its size.
    pub passes: bool,
}

impl Scheduler {
    pub fn master_limit(&self, leaf: QueueId, partition: PartitionId) -> MasterLimit {
        self.weighted_master_limit(leaf, partition, 1.0)
    }

    fn weighted_master_limit(&self, leaf: QueueId, partition: PartitionId, weight: f32) -> MasterLimit {
        let (calculator, step) = (self.settings.calculator, self.settings.minimum_allocation);
        let queue = &self.queues[leaf];
        let (guarantee, share) =
            (queue.holdings[partition].guarantee, queue.settings.shares[partition].maximum_am_share);
        let offered = if partition == PartitionId::DEFAULT { queue.leaf.last_limit } else { Resources::NONE };
        let basis = if calculator.fits(guarantee, offered) { offered } else { guarantee };
        let for_queue = calculator.scale_up(basis, share, step);

        let even = 1.0 / queue.leaf.users.contenders().max(1) as f32;
        let per_user = ((queue.settings.minimum_user_limit_percent / 100.0).max(even) * weight).min(1.0);
        let factor = queue.settings.user_limit_factor;
        let is_unlimited = factor == -1.0 && self.settings.release.has_unlimited_users();
        let user_share = if is_unlimited { share } else { share * per_user * factor };
        let for_user = self.cluster_scale().min(calculator.scale_up(guarantee, user_share, step), for_queue);
        MasterLimit { basis, for_queue, for_user }
    }

    /// Tests a held-back app against the limits of its leaf.
    pub fn check_activation(&self, app: AppId) -> Activation {
        let app = self.live_app(app);
        let (partition, size) = (app.master.partition, app.master.size);
        let line = self.queues[app.queue].held_back_apps().iter().map(|&other| self.live_app(other));
        let first = line.filter(|other| other.master.partition == partition).find(|other| self.fits_queue_limit(other));
        let weight = self.user_weight(app.queue, first.unwrap_or(app).user);
        self.check_against(app.seat(), partition, size, self.weighted_master_limit(app.queue, partition, weight))
    }

    fn fits_queue_limit(&self, app: &App) -> bool {
        let Master { partition, size, .. } = app.master;
        self.has_room_for_master(app.queue, partition, size, self.master_limit(app.queue, partition))
    }

    fn has_room_for_master(&self, leaf: QueueId, partition: PartitionId, size: Resources, limit: MasterLimit) -> bool {
        let used = self.holding(leaf, partition).masters;
        !self.cluster_scale().is_positive(used) || self.settings.calculator.fits(used + size, limit.for_queue)
    }

    #[inline]
    fn check_against(
        &self,
        (leaf, member): (QueueId, Member),
        partition: PartitionId,
        size: Resources,
        limit: MasterLimit,
    ) -> Activation {
        let used_by_queue = self.holding(leaf, partition).masters;
        let used_by_user = self.queues[leaf].leaf.users.get(member).holdings[partition].masters;
        let fits = |used: Resources, limit: Resources| self.settings.calculator.fits(used + size, limit);
        let passes = !self.cluster_scale().is_positive(used_by_queue)
            || fits(used_by_queue, limit.for_queue) && fits(used_by_user, limit.for_user);
        Activation { limit, size, used_by_queue, used_by_user, passes }
    }

    /// Keeps the limit that a leaf was offered, as the basis of its ApplicationMaster limit.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn remember_limit<C: Counting>(&mut self, leaf: QueueId, limit: Resources) {
        let maximum = self.round_down::<C>(self.holding(leaf, PartitionId::DEFAULT).maximum);
        let limit = C::cluster_scale(self).min(maximum, limit);
        self.changes += u64::from(std::mem::replace(&mut self.queues[leaf].leaf.last_limit, limit) != limit);
    }

    /// An attempt that may run joins its leaf's line, and is activated at once if it fits.
    pub(crate) fn join_line(&mut self, id: AppId) {
        let (queue, _) = self.rejoin_leaf(id);
        let (position, app) = (self.place_in_line(id), self.apps[id].as_deref().expect("the app is live"));
        let leaf = &mut self.queues[app.queue].leaf;
        leaf.held_back.insert(position, app);
        leaf.users.count_apps(app.member, 0, 1);
        if self.totals.cluster != Resources::NONE {
            self.activate_apps(queue);
        }
    }

    fn place_in_line(&self, id: AppId) -> usize {
        let place = |app: AppId| Place::of(self.live_app(app), AppOrder::Fifo);
        self.queues[self.live_app(id).queue].held_back_apps().partition_point(|&other| place(other) < place(id))
    }

    /// Runs when an attempt starts or ends and when the cluster or its settings change, but not when use does.
    pub(crate) fn activate_apps(&mut self, leaf: QueueId) {
        if self.queues[leaf].settings.admission.has_weights || self.queues[leaf].miscounts_users() {
            return self.activate_one_by_one(leaf);
        }
        let mut from = 0;
        while let Some(position) = self.next_to_activate(leaf, from) {
            self.activate(leaf, position);
            from = position;
        }
    }

    /// Hadoop works out the limit for the first user that gets as far as that, and holds all later ones to it.
    fn activate_one_by_one(&mut self, leaf: QueueId) {
        let (mut limits, mut position) = (vec![None; self.partitions.len()], 0);
        while let Some(&id) = self.queues[leaf].held_back_apps().get(position) {
            let (Master { partition, size, .. }, user) = (self.live_app(id).master, self.live_app(id).user);
            let passes = self.fits_queue_limit(self.live_app(id)) && {
                let (seat, weight) = (self.rejoin_leaf(id), self.user_weight(leaf, user));
                let limit =
                    limits[partition.0 as usize].get_or_insert(self.weighted_master_limit(leaf, partition, weight));
                self.check_against(seat, partition, size, *limit).passes
            };
            match passes {
                true => self.activate(leaf, position),
                false => position += 1,
            }
        }
    }

    fn activate(&mut self, leaf: QueueId, position: usize) {
        let id = self.queues[leaf].held_back_apps()[position];
        let ((_, member), place) = (self.rejoin_leaf(id), self.place_of(id));
        self.set_active(id, true);
        let leaf = &mut self.queues[leaf].leaf;
        leaf.held_back.remove(position, member);
        leaf.active.insert(place);
        leaf.users.count_apps(member, 1, -1);
    }

    /// The first position in line, from `from` on, whose app passes.
    fn next_to_activate(&self, leaf: QueueId, from: usize) -> Option<usize> {
        let line = &self.queues[leaf].leaf.held_back;
        let first_in_partition = |(partition, least)| {
            let limit = self.master_limit(leaf, partition);
            if !self.has_room_for_master(leaf, partition, least, limit) {
                return None;
            }
            let passes = |member, size| self.check_against((leaf, member), partition, size, limit).passes;
            line.users().find(|&member| passes(member, least))?;
            let mut apps = line.apps()[from..].iter().map(|&app| self.live_app(app));
            apps.position(|app| app.master.partition == partition && passes(app.member, app.master.size))
        };
        line.least().filter_map(first_in_partition).min().map(|offset| from + offset)
    }

    /// Takes an attempt that has ended out of its leaf.
    ///
    /// One that was served while held back is taken for activated. It stays in line, and is activated as a ghost.
    pub(crate) fn withdraw(&mut self, id: AppId) {
        let ((leaf, member), is_parked) = (self.rejoin_leaf(id), self.live_app(id).attempt.is_parked);
        self.queues[leaf].leaf.users.are_miscounted |= is_parked;
        if self.remove_active_app(leaf, id) {
            let app = self.live_app_mut(id);
            app.is_ghost = !app.attempt.is_active && !is_parked;
            self.set_active(id, false);
            self.queues[leaf].leaf.users.count_apps(member, -1, 0);
        } else {
            if !is_parked {
                let position = self.place_in_line(id);
                self.queues[leaf].leaf.held_back.remove(position, member);
            }
            self.queues[leaf].leaf.users.count_apps(member, 0, -1);
        }
        self.queues[leaf].leaf.users.leave_if_idle(member);
        self.activate_apps(leaf);
    }

    fn set_active(&mut self, id: AppId, is_active: bool) {
        let app = self.live_app_mut(id);
        app.attempt.is_active = is_active;
        let ((leaf, member), master) = (app.seat(), app.master);
        let amount = if is_active { master.size } else { Resources::NONE - master.size };
        self.queues[leaf].holdings[master.partition].masters += amount;
        self.queues[leaf].leaf.users.charge_master(member, master.partition, amount);
    }
}
