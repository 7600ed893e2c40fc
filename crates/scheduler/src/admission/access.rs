//! Access control lists.

use crate::{QueueId, Rejection, Scheduler};

impl Scheduler {
    /// A user needs a place on a list of the queue, or of any queue above it.
    pub fn check_access(&self, path: &str, user: &str) -> Result<(), Rejection> {
        let (settings, groups) = (&self.settings.admission, self.settings.admission.groups_of(user));
        let Some(queue) = self.find_queue(path).ok().filter(|_| settings.acls_enabled) else { return Ok(()) };
        let mut registered = self.ancestry(queue).filter_map(|queue| self.queues[queue].desk.registered.as_ref());
        match registered.any(|settings| settings.admission.lets_in(user, groups)) {
            true => Ok(()),
            false => Err(Rejection::Forbidden(queue)),
        }
    }

    pub(crate) fn check_priority(&self, queue: QueueId, user: &str, priority: i32) -> Result<(), Rejection> {
        let (settings, groups) = (&self.settings.admission, self.settings.admission.groups_of(user));
        let registered = self.queues[queue].desk.registered.as_ref().filter(|_| settings.acls_enabled);
        let lists = registered.map_or(&[][..], |settings| &settings.admission.priorities);
        let highest = lists.iter().filter(|(acl, _)| acl.allows(user, groups)).map(|&(_, highest)| highest).max();
        match lists.is_empty() || highest >= Some(priority) {
            true => Ok(()),
            false => Err(Rejection::PriorityForbidden { queue, highest }),
        }
    }
}
