//! The settings of admission.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::settings::{QueueSettings, QueueState};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Admission {
    /// In the order in which they are tried.
    pub mappings: Vec<Mapping>,
    /// How they are written, which changes nothing.
    pub mappings_are_json: bool,
    /// Whether they also apply to an app that names a queue other than `default`.
    pub mappings_override: bool,
    pub acls_enabled: bool,
    /// Each user's groups, the primary one first.
    pub groups: ByName<Vec<String>>,
    /// How many apps a user may run at once, unless `parallel_apps_by_user` names it.
    pub parallel_apps_per_user: i32,
    pub parallel_apps_by_user: ByName<i32>,
    /// How often apps are checked for having outlived their lifetime.
    pub lifetime_interval: Millis,
    /// How often the guarantees of legacy created leaves are moved, if that monitor runs.
    pub management_interval: Option<Millis>,
    /// Whether the monitor runs that removes flexible created queues. It looks every `idle_seconds`.
    pub removes_queues: bool,
    pub idle_seconds: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QueueAdmission {
    /// Whoever is on either list may submit to this queue and all below it.
    pub submitters: Acl,
    pub administrators: Acl,
    /// Who may use priorities up to which. If it is empty, everyone may use any.
    pub priorities: Vec<(Acl, i32)>,
    pub parallel_apps: i32,
    /// In seconds. Neither applies unless it is positive.
    pub maximum_lifetime: i64,
    pub default_lifetime: i64,
    /// Its own, which go before those of the queues above it.
    pub user_weights: ByName<f32>,
    /// Whether it or any queue above it has some.
    pub has_weights: bool,
    /// With this it is a parent, even without children.
    pub creation: Option<Creation>,
    /// Without one, a refresh leaves a queue in the state that it has.
    pub written_state: Option<QueueState>,
    /// This and the next count in a blueprint only. Hadoop can make no queue of a faulty one.
    pub is_faulty: bool,
    pub expires: bool,
}

/// How a parent creates queues.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Creation {
    pub kind: CreationKind,
    /// Children, created or not.
    pub most_queues: i32,
    /// The settings of the leaves and parents that it would create. One without a name serves all other names.
    pub blueprints: Vec<QueueSettings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CreationKind {
    /// `auto-create-child-queue`. With `must_fit`, it makes no leaf whose guarantee it cannot cover.
    Legacy { must_fit: bool },
    /// `auto-queue-creation-v2`
    Flexible,
}

/// An access control list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Acl {
    pub is_open: bool,
    pub users: Vec<String>,
    pub groups: Vec<String>,
}

/// A rule that chooses an app's queue. Its texts may hold variables, such as `%user`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    pub matcher: Matcher,
    /// The name of the user, group or app that it is for.
    pub name: String,
    pub action: MappingAction,
    pub target: String,
    /// What happens if the target cannot be used.
    pub fallback: Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Matcher {
    Everyone,
    User,
    Group,
    App,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MappingAction {
    PlaceOrCreate,
    Place,
    /// Makes the target `%default` for the rules after it.
    SetDefault,
    Reject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fallback {
    NextRule,
    DefaultQueue,
    Reject,
}

/// A map from names that compiles to little.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByName<T>(Vec<(String, T)>);

impl<T> ByName<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.search(name).ok().map(|at| &self.0[at].1)
    }

    pub fn set(&mut self, name: &str, value: T) {
        match self.search(name) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name.to_owned(), value)),
        }
    }

    /// By name.
    pub fn entries(&self) -> &[(String, T)] {
        &self.0
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| other.as_str().cmp(name))
    }
}

impl Admission {
    pub fn has_monitors(&self) -> bool {
        self.management_interval.is_some() || self.removes_queues
    }

    pub fn groups_of(&self, user: &str) -> &[String] {
        self.groups.get(user).map_or(&[], Vec::as_slice)
    }

    pub fn parallel_apps_of(&self, user: &str) -> i32 {
        self.parallel_apps_by_user.get(user).copied().unwrap_or(self.parallel_apps_per_user)
    }
}

impl QueueAdmission {
    pub fn lets_in(&self, user: &str, groups: &[String]) -> bool {
        self.submitters.allows(user, groups) || self.administrators.allows(user, groups)
    }
}

impl Acl {
    pub fn allows(&self, user: &str, groups: &[String]) -> bool {
        self.is_open || self.users.iter().any(|it| it == user) || self.groups.iter().any(|it| groups.contains(it))
    }
}
