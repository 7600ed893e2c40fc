//! Access control lists.

use crate::settings::QueueSettings;
use crate::{QueueId, Rejection, Scheduler, Submission};

impl Scheduler {
    /// A user needs a place on a list of the queue, or of any queue above it.
    pub fn check_access(&self, path: &str, submission: &Submission<'_>) -> Result<(), Rejection> {
        let (settings, user, groups) = (&self.settings.admission, submission.user_name, submission.groups);
        let lets_in = |queue: &QueueSettings| queue.admission.lets_in(user, groups);
        let nearest = match self.find_queue(path) {
            _ if !settings.acls_enabled => return Ok(()),
            Ok(queue) => queue,
            Err(_) => {
                // The templates' lists count only for the app that creates the queue, and again after a refresh.
                let Ok((parent, steps)) = self.plan(path) else { return Ok(()) };
                let missing = path.match_indices('.').map(|(dot, _)| &path[..dot]).chain([path]);
                let mut remembered =
                    missing.skip(self.ancestry(parent).count()).filter_map(|it| self.last_registered(it));
                let is_listed =
                    steps.iter().any(|(_, blueprint)| lets_in(blueprint)) || remembered.any(|it| lets_in(it));
                if is_listed && !self.settings.release.creates_ordinary_leaves() {
                    return Ok(());
                }
                parent
            }
        };
        let mut registered = self.ancestry(nearest).filter_map(|queue| self.queues[queue].desk.registered.as_ref());
        if registered.any(|it| lets_in(it)) { Ok(()) } else { Err(Rejection::Forbidden(nearest)) }
    }

    pub fn check_priority(&self, queue: QueueId, submission: &Submission<'_>, priority: i32) -> Result<(), Rejection> {
        let (settings, user, groups) = (&self.settings.admission, submission.user_name, submission.groups);
        let registered = self.queues[queue].desk.registered.as_ref().filter(|_| settings.acls_enabled);
        let lists = registered.map_or(&[][..], |settings| &settings.admission.priorities);
        let highest = lists.iter().filter(|(acl, _)| acl.allows(user, groups)).map(|&(_, highest)| highest).max();
        match lists.is_empty() || highest >= Some(priority) {
            true => Ok(()),
            false => Err(Rejection::PriorityForbidden { queue, highest }),
        }
    }
}
