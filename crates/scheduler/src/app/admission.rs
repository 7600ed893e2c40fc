//! Which apps and requests are let in.

use super::{App, Attempt, Master};
use crate::queue::Member;
use crate::settings::QueueState;
use crate::{
    AppEvent, AppId, Arrival, Decision, Id, InvalidRequest, Millis, Observer, PartitionId, QueueId, Rejection,
    Resources, Scheduler, UserId,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Submission<'a> {
    pub app: AppId,
    pub name: &'a str,
    /// A short name or a path.
    pub queue: &'a str,
    pub user: UserId,
    pub user_name: &'a str,
    /// The primary one first.
    pub groups: &'a [String],
    /// In seconds, if it asks for one.
    pub lifetime: Option<i64>,
    pub priority: i32,
    /// `None` for an unmanaged ApplicationMaster.
    pub master: Option<Resources>,
}

impl Scheduler {
    /// Rejects an app, or lets it in and starts its first attempt.
    pub fn handle_submission(&mut self, now: Millis, submission: Submission<'_>, observer: &mut impl Observer) {
        while self.apps.len() <= submission.app.index() {
            self.apps.push(None);
        }
        let event = match self.admit(now, submission) {
            Ok((app, arrival)) => {
                self.apps[submission.app] = Some(Box::new(app));
                self.live_apps += 1;
                self.watch_deadline(submission.app, true);
                let parked_by = self.parallel_limit(submission.app);
                self.start_attempt(now, submission.app);
                AppEvent::Submit(Arrival { parked_by, ..arrival })
            }
            Err(rejection) => AppEvent::Reject(rejection),
        };
        self.changes += 1;
        observer.decided(self, Decision::App(event, submission.app));
    }

    /// The checks are in Hadoop's order, which decides the reason that is given.
    fn admit(&mut self, now: Millis, submission: Submission<'_>) -> Result<(App, Arrival), Rejection> {
        let mapped = self.map_app(&submission, &mut |_, _| {})?;
        let path = mapped.as_ref().map_or(submission.queue, |(_, path)| path);
        // An app that names the mapped queue's short name keeps that for its first checks, whichever queue it finds.
        let (mapped_parent, short_name) = self.split_path(path);
        let keeps_name = short_name.eq_ignore_ascii_case(submission.queue);
        let whole_path = path;
        let path = match self.settings.release.has_mapping_rules() || mapped.is_none() {
            true => path,
            false if keeps_name => submission.queue,
            false => short_name,
        };
        let named = self.find_queue(if keeps_name { submission.queue } else { path });
        let target = if self.settings.release.has_mapping_rules() { self.find_queue(path) } else { named };

        let mut master = self.check_master(named.ok(), submission.master).map_err(Rejection::InvalidMaster)?;
        let priority = submission.priority.min(self.settings.maximum_app_priority);
        named.map_or(Ok(()), |queue| self.check_priority(queue, &submission, priority))?;
        self.check_access(if self.find_queue(path).is_ok() { path } else { whole_path }, &submission)?;
        if target == Err(Rejection::UnknownQueue) && self.settings.release.creates_queue_first() {
            self.find_or_create_queue(now, path)?;
        }
        let lifetime = self.lifetime(path, submission.lifetime);

        let limit = self.settings.maximum_applications;
        if self.live_apps as i32 >= limit {
            return Err(Rejection::QueueFull { queue: QueueId::ROOT, limit });
        }
        let may_create = mapped.is_some() || self.settings.release.creates_flexibly();
        let queue = match target {
            Err(Rejection::UnknownQueue) if may_create => self.find_or_create_queue(now, whole_path)?,
            _ => target?,
        };
        if !self.queues[queue].is_leaf() {
            return Err(Rejection::ParentQueue);
        }
        let parent = self.queues[queue].parent.map(|parent| &*self.queues[parent].path);
        if self.queues[queue].is_managed_leaf() && (mapped.is_none() || parent != mapped_parent) {
            return Err(Rejection::Unmapped(queue));
        }
        if named.is_err() && master.is_managed {
            master.asks_for = self.check_request(queue, Resources::NONE, None).map_err(Rejection::InvalidMaster)?.1;
        }
        self.open_account(submission.user, submission.user_name);
        let app = App {
            id: submission.app,
            queue,
            user: submission.user,
            submitted: now,
            priority,
            master,
            deadline: lifetime.map(|seconds| now + (seconds as Millis).min(u32::MAX.into()) * 1000),
            attempt: Attempt::default(),
            member: self.find_seat(queue, submission.user)?,
            is_asking: false,
            is_ghost: false,
        };
        self.queues[queue].desk.last_submission = Some(now);
        let mapping = mapped.map(|(rule, _)| rule as u32);
        Ok((app, Arrival { queue, mapping, is_founder: target.is_err(), parked_by: None }))
    }

    fn find_or_create_queue(&mut self, now: Millis, path: &str) -> Result<QueueId, Rejection> {
        self.find_queue(path).or_else(|_| self.create_queue(now, path))
    }

    fn check_master(&self, queue: Option<QueueId>, asked: Option<Resources>) -> Result<Master, InvalidRequest> {
        let Some(asked) = asked else {
            let size = self.settings.minimum_allocation;
            return Ok(Master {
                size,
                partition: PartitionId::DEFAULT,
                asks_for: PartitionId::DEFAULT,
                is_managed: false,
            });
        };
        let queue = queue.filter(|&queue| self.queues[queue].is_leaf());
        let (size, partition) =
            self.check_request(queue.unwrap_or(QueueId::ROOT), asked, queue.is_none().then_some(""))?;
        Ok(Master {
            size: size.each_min(self.maximum_container_in(queue.unwrap_or(QueueId::ROOT))),
            partition,
            asks_for: partition,
            is_managed: true,
        })
    }

    fn find_seat(&mut self, id: QueueId, user: UserId) -> Result<Member, Rejection> {
        let is_stopped = |queue: &QueueId| self.queues[*queue].settings.state == QueueState::Stopped;
        if let Some(stopped) = self.ancestry(id).find(is_stopped) {
            return Err(Rejection::StoppedQueue(stopped));
        }
        if self.queues[id].is_managed_leaf() && !self.settings.release.creates_ordinary_leaves() {
            return Ok(self.join_leaf(id, user));
        }
        let (limit, for_user) = self.app_limits(id);
        if self.queues[id].app_count() as i32 >= limit {
            return Err(Rejection::QueueFull { queue: id, limit });
        }
        // A user that is turned away here has joined all the same, and counts when limits are shared among everyone.
        let (member, queue) = (self.join_leaf(id, user), &self.queues[id]);
        let user = queue.leaf.users.get(member);
        if user.active_apps + user.held_back_apps >= for_user {
            return Err(Rejection::UserFull { queue: id, limit: for_user });
        }
        Ok(member)
    }

    /// How many pending and running apps a leaf may have, and one user in it.
    pub fn app_limits(&self, leaf: QueueId) -> (i32, i32) {
        let (limit, settings) = (self.queues[leaf].leaf.maximum_apps, &self.queues[leaf].settings);
        let (percent, factor) = (settings.minimum_user_limit_percent, settings.user_limit_factor);
        let is_unlimited = factor == -1.0 && self.settings.release.has_unlimited_users();
        (limit, if is_unlimited { limit } else { limit.min((limit as f32 * (percent / 100.0) * factor) as i32) })
    }

    /// The largest container that may be asked for: the configured maximum, capped by the largest node.
    #[cfg_attr(for_speed, inline(always))]
    pub fn maximum_container(&self) -> Resources {
        let configured = self.settings.maximum_allocation;
        self.totals.largest.map_or(configured, |largest| configured.each_min(largest))
    }

    /// The same for one leaf, which may have a lower maximum of its own.
    pub fn maximum_container_in(&self, leaf: QueueId) -> Resources {
        let (queue, largest) = (&self.queues[leaf], self.maximum_container());
        if !queue.is_named || !queue.is_leaf() { largest } else { largest.each_min(queue.settings.maximum_allocation) }
    }

    /// The size of the container that a request for `asked` gets. Rounding may take it past its queue's maximum.
    #[cfg_attr(for_speed, inline(always))]
    pub fn container_size(&self, asked: Resources) -> Resources {
        self.settings.calculator.container_size(asked, self.settings.minimum_allocation, self.maximum_container())
    }

    /// The rounded size and the partition of a request from this leaf, if it is valid.
    pub fn check_request(
        &self,
        leaf: QueueId,
        asked: Resources,
        label: Option<&str>,
    ) -> Result<(Resources, PartitionId), InvalidRequest> {
        let maximum = self.maximum_container_in(leaf);
        if !asked.is_within(maximum) {
            return Err(InvalidRequest::TooLarge { asked, maximum });
        }
        let settings = &self.queues[leaf].settings;
        let is_default = label.is_none();
        let partition = match label.or(settings.default_label.as_deref()) {
            None | Some("") => PartitionId::DEFAULT,
            Some(label) => {
                let known = self.partitions.entries().find(|(_, partition)| partition.label == label);
                // The switch for labels is tested before the queue's default is filled in.
                known.filter(|_| self.settings.labels_enabled || is_default).ok_or(InvalidRequest::UnknownLabel)?.0
            }
        };
        if !settings.shares[partition].accessible {
            return Err(InvalidRequest::LabelDenied(partition));
        }
        Ok((self.container_size(asked), partition))
    }
}
