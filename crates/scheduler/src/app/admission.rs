//! Which apps and requests are let in.

use super::{App, Attempt, Master};
use crate::queue::Member;
use crate::settings::QueueState;
use crate::{
    AppEvent, AppId, Decision, Id, InvalidRequest, Millis, Observer, PartitionId, QueueId, Rejection, Resources,
    Scheduler, UserId,
};

#[derive(Clone, Copy, Debug)]
pub struct Submission<'a> {
    pub app: AppId,
    /// A short name or a path.
    pub queue: &'a str,
    pub user: UserId,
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
            Ok(app) => {
                self.apps[submission.app] = Some(Box::new(app));
                self.live_apps += 1;
                self.start_attempt(now, submission.app);
                AppEvent::Submit
            }
            Err(rejection) => AppEvent::Reject(rejection),
        };
        self.changes += 1;
        observer.decided(self, Decision::App(event, submission.app));
    }

    fn admit(&mut self, now: Millis, submission: Submission<'_>) -> Result<App, Rejection> {
        let queue = self.find_queue(submission.queue)?;
        if !self.queues[queue].is_leaf() {
            return Err(Rejection::ParentQueue);
        }
        let master = match submission.master {
            Some(asked) => {
                let (size, partition) = self.check_request(queue, asked, None).map_err(Rejection::InvalidMaster)?;
                Master { size: size.each_min(self.maximum_container_in(queue)), partition, is_managed: true }
            }
            None => {
                Master { size: self.settings.minimum_allocation, partition: PartitionId::DEFAULT, is_managed: false }
            }
        };
        Ok(App {
            id: submission.app,
            queue,
            user: submission.user,
            submitted: now,
            priority: submission.priority.min(self.settings.maximum_app_priority),
            master,
            attempt: Attempt::default(),
            member: self.find_seat(queue, submission.user)?,
            is_asking: false,
            is_ghost: false,
        })
    }

    fn find_seat(&mut self, id: QueueId, user: UserId) -> Result<Member, Rejection> {
        let limit = self.settings.maximum_applications;
        if self.live_apps as i32 >= limit {
            return Err(Rejection::QueueFull { queue: QueueId::ROOT, limit });
        }
        let is_stopped = |queue: &QueueId| self.queues[*queue].settings.state == QueueState::Stopped;
        if let Some(stopped) = self.ancestry(id).find(is_stopped) {
            return Err(Rejection::StoppedQueue(stopped));
        }
        let queue = &mut self.queues[id];
        let limit = queue.leaf.maximum_apps;
        if (queue.leaf.active.len() + queue.held_back_apps().len()) as i32 >= limit {
            return Err(Rejection::QueueFull { queue: id, limit });
        }
        // A user that is turned away here has joined all the same, and counts when limits are shared among everyone.
        let member = queue.leaf.users.join(user);
        let (percent, factor) = (queue.settings.minimum_user_limit_percent, queue.settings.user_limit_factor);
        let limit = if factor == -1.0 { limit } else { limit.min((limit as f32 * (percent / 100.0) * factor) as i32) };
        let user = queue.leaf.users.get(member);
        if user.active_apps + user.held_back_apps >= limit {
            return Err(Rejection::UserFull { queue: id, limit });
        }
        Ok(member)
    }

    /// The largest container that may be asked for: the configured maximum, capped by the largest node.
    pub fn maximum_container(&self) -> Resources {
        let configured = self.settings.maximum_allocation;
        self.totals.largest.map_or(configured, |largest| configured.each_min(largest))
    }

    /// The same for one leaf, which may have a lower maximum of its own.
    pub fn maximum_container_in(&self, leaf: QueueId) -> Resources {
        let (queue, largest) = (&self.queues[leaf], self.maximum_container());
        if queue.is_removed { largest } else { largest.each_min(queue.settings.maximum_allocation) }
    }

    /// The size of the container that a request for `asked` gets. Rounding may take it past its queue's maximum.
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
