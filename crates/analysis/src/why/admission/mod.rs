//! Why is it in this queue, why may it not go there, why must it wait its turn, and why was its time up?

mod access;
mod creation;
mod lifetime;
mod mapping;
mod parallel;

use headroom_scheduler::{AppId, QueueId};

use super::case::Case;

impl Case<'_> {
    /// The path or name of the queue that an app submitted now would go to.
    pub(super) fn destination(self, app: AppId) -> String {
        let submission = self.words.scenario.submission(app);
        let mapped = self.scheduler.map_app(&submission, &mut |_, _| {});
        mapped.ok().flatten().map_or_else(|| submission.queue.into(), |(_, path)| path)
    }

    fn groups(&self, app: AppId) -> &[String] {
        self.settings().admission.groups_of(self.user(app))
    }

    /// `User ann is in the groups dev and ops.`
    fn membership(self, app: AppId) -> String {
        let groups = crate::view::Phrase::list(self.groups(app).iter().map(|group| group.as_str().into()));
        match self.groups(app).len() {
            0 => format!("User {} is in no group.", self.user(app)),
            1 => format!("User {} is in the group {groups}.", self.user(app)),
            _ => format!("User {} is in the groups {groups}.", self.user(app)),
        }
    }

    fn path(&self, queue: QueueId) -> &str {
        &self.scheduler.queues()[queue].path
    }
}
