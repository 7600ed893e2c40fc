//! Who must submit what, for a made-up app to get past the mappings and ACLs into a given queue.

use headroom_scheduler::settings::{CreationKind, Matcher, Settings};
use headroom_scheduler::{Lineup, QueueId, Scheduler, Submission};

use crate::catalog::own;

/// Of each kind of name, no more than this many are tried.
const MOST_TRIED: usize = 24;

pub(super) struct Submitter {
    pub user: String,
    /// Empty unless it needs some, and the static mapping gives it none.
    pub groups: Vec<String>,
    pub queue: String,
}

pub(super) struct Gate(Scheduler);

impl Gate {
    pub fn of(settings: &Settings) -> Self {
        let partitions = settings.root.shares.iter().map(|_| Default::default()).collect();
        Self(Scheduler::new(settings, &partitions, &Default::default(), &[], Lineup::BASIC))
    }

    /// `target` is a leaf, or a parent that is to create one. `stranger` is the user to try first.
    pub fn find_way(&self, target: &str, app: &str, stranger: &str) -> Option<Submitter> {
        let (queues, settings) = (self.0.queues(), &self.0.settings().admission);
        let id = self.0.find_queue(target).ok()?;
        let (mut users, mut groups) = (vec![stranger], Vec::new());
        let blueprints = queues[id].settings.admission.creation.iter().flat_map(|creation| &creation.blueprints);
        for queue in blueprints.chain(self.0.ancestry(id).map(|queue| &*queues[queue].settings)) {
            let lists = &queue.admission;
            for acl in
                [&lists.submitters, &lists.administrators].into_iter().chain(lists.priorities.iter().map(|it| &it.0))
            {
                users.extend(acl.users.first().map(String::as_str));
                groups.extend(acl.groups.first().map(String::as_str));
            }
        }
        for rule in settings.mappings.iter().filter(|rule| rule.target.contains(queues[id].name())) {
            match rule.matcher {
                Matcher::User => users.push(&rule.name),
                Matcher::Group => groups.push(&rule.name),
                _ => {}
            }
        }
        // A rule may name a queue after its user or group.
        let namesakes = target.rsplit('.').take(2);
        users.extend(namesakes.clone());
        groups.extend(namesakes);
        users.truncate(MOST_TRIED);
        groups.truncate(MOST_TRIED);

        let memberships = [Vec::new()].into_iter().chain(groups.iter().map(|&group| vec![group.to_owned()]));
        for groups in memberships.chain([groups.iter().map(|&group| group.to_owned()).collect()]) {
            for &user in &users {
                let named = if queues[id].is_leaf() { target.to_owned() } else { [target, ".", stranger].concat() };
                let mut names = [named, own::APP_QUEUE.default.unwrap_or_default().to_owned()];
                names.rotate_left(usize::from(!queues[id].is_leaf()));
                let known = settings.groups.get(user);
                for queue in names {
                    let tried = known.unwrap_or(&groups);
                    let submission =
                        Submission { name: app, queue: &queue, user_name: user, groups: tried, ..Default::default() };
                    if self.leads_to(&submission, id) {
                        let groups = if known.is_some() { Vec::new() } else { groups };
                        return Some(Submitter { user: user.into(), groups, queue });
                    }
                }
            }
        }
        None
    }

    fn leads_to(&self, submission: &Submission<'_>, target: QueueId) -> bool {
        let Ok(mapped) = self.0.map_app(submission, &mut |_, _| {}) else { return false };
        let (queue, path) = (&self.0.queues()[target], mapped.as_ref().map_or(submission.queue, |(_, path)| path));
        let arrives = match (&queue.settings.admission.creation, self.0.find_queue(path)) {
            (None, found) => found == Ok(target) && self.0.check_priority(target, submission, 0).is_ok(),
            (Some(creation), Err(_)) => {
                path.strip_prefix(&*queue.path).is_some_and(|rest| rest.starts_with('.'))
                    && (mapped.is_some() || creation.kind == CreationKind::Flexible)
                    && self.0.can_create(path)
            }
            (Some(_), Ok(_)) => false,
        };
        arrives && self.0.check_access(path, submission).is_ok()
    }
}
