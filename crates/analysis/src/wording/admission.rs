//! The words for how an app is let in, or turned away.

use headroom_scheduler::settings::{Acl, Mapping, MappingAction, Matcher};
use headroom_scheduler::{AppId, Arrival, Obstacle, ParallelLimit, Rejection};

use super::Wording;
use crate::phrase;
use crate::units::count;
use crate::view::Phrase;

impl Wording<'_> {
    /// What follows the app's name.
    pub(super) fn arrival(self, arrival: Arrival, app: AppId) -> Phrase {
        let (named, queue) = (&self.scenario.apps[app].queue, self.queue(arrival.queue));
        let placed = match arrival.mapping {
            None => phrase![format!("is submitted to queue {named}")],
            Some(rule) if named == "default" => phrase![format!("is mapped by rule {} to queue ", rule + 1), queue],
            Some(rule) => phrase![format!("names queue {named}, but is mapped by rule {} to ", rule + 1), queue],
        };
        let parked = arrival.parked_by.map(|limit| phrase![". It must wait, as ", self.parallel_limit(limit, app)]);
        phrase![placed, if arrival.is_founder { ", which is created for it" } else { "" }, parked.unwrap_or_default()]
    }

    pub(crate) fn parallel_limit(self, ParallelLimit { queue, limit }: ParallelLimit, app: AppId) -> Phrase {
        let who = queue.map_or_else(|| self.user(app).into(), |queue| phrase!["queue ", self.queue(queue)]);
        phrase![who, format!(" may run {} at a time", count(limit.max(0) as u64, "app"))]
    }

    pub(crate) fn user(&self, app: AppId) -> &str {
        &self.scenario.users[self.scenario.apps[app].user]
    }

    pub(super) fn rejection(self, rejection: Rejection, app: AppId) -> Phrase {
        let (named, user) = (&self.scenario.apps[app].queue, self.user(app));
        let apps = |limit: i32| count(limit.max(0) as u64, "app");
        match rejection {
            Rejection::UnknownQueue => phrase![format!("there is no queue {named}")],
            Rejection::AmbiguousQueue => phrase![format!("several queues are called {named}")],
            Rejection::ParentQueue => phrase![format!("{named} is a parent queue, and only leaves take apps")],
            Rejection::StoppedQueue(queue) => phrase![self.queue(queue), " is stopped"],
            Rejection::QueueFull { queue, limit } => phrase![self.queue(queue), " is at its limit of ", apps(limit)],
            Rejection::UserFull { queue, limit } => {
                phrase!["its user is at the limit of ", apps(limit), " in ", self.queue(queue)]
            }
            Rejection::InvalidMaster(request) => phrase!["for its AM, ", self.invalid(request)],
            Rejection::ByMapping(rule) => phrase![format!("mapping rule {} gives it no queue", rule + 1)],
            Rejection::Forbidden(queue) => phrase![format!("no ACL lets {user} submit to "), self.queue(queue)],
            Rejection::NotCreated(parent, obstacle) => {
                let reason = match obstacle {
                    Obstacle::TooDeep => "it would be too many levels down".into(),
                    Obstacle::TooMany(most) => format!("it may have only {}", count(most.max(0) as u64, "queue")),
                    Obstacle::Unweighted => "the queues in it have no weights".into(),
                    Obstacle::Full => "its guarantee is all given out".into(),
                    Obstacle::BadTemplate => "its template is faulty".into(),
                };
                phrase![self.queue(parent), " cannot create its queue, as ", reason]
            }
            Rejection::Unmapped(queue) => phrase![self.queue(queue), " takes only apps that a mapping sends to it"],
            Rejection::PriorityForbidden { queue, highest } => {
                let allowed = highest.map_or("no priority".into(), |highest| format!("priorities up to {highest}"));
                phrase![format!("{user} may use {allowed} in "), self.queue(queue)]
            }
        }
    }
}

/// `group dev → root.users.%user`
pub fn mapping(rule: &Mapping) -> String {
    let who = match rule.matcher {
        Matcher::Everyone => "everyone",
        Matcher::User => "user ",
        Matcher::Group => "group ",
        Matcher::App => "app ",
    };
    let name = if rule.matcher == Matcher::Everyone { "" } else { &rule.name };
    let verb = match rule.action {
        MappingAction::Reject => "rejected",
        MappingAction::SetDefault => "the default is ",
        _ => "",
    };
    [who, name, " → ", verb, &rule.target].concat()
}

/// `ann, bo and group dev`
pub(crate) fn acl(acl: &Acl) -> String {
    let names = acl.users.iter().cloned().chain(acl.groups.iter().map(|group| format!("group {group}")));
    match Phrase::list(names.map(Phrase::from)).to_string() {
        _ if acl.is_open => "everyone".into(),
        names if names.is_empty() => "nobody".into(),
        names => names,
    }
}
