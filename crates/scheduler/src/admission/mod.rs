//! Where an app goes, whether its user may send it there, when it may run and for how long.

mod access;
mod chores;
mod creation;
mod entitlement;
mod mapping;
mod old_mapping;
mod parallel;
pub(crate) mod settings;

use std::sync::Arc;

pub(crate) use chores::Chores;
pub use mapping::{BadTarget, RuleOutcome};
pub use parallel::ParallelLimit;

use entitlement::Template;

use crate::settings::QueueSettings;
use crate::{AppId, Millis, PartitionId, QueueId, Scheduler, Table, UserId};

/// The attempts of one queue or user that limits on parallel apps have let run, and those that they have not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turns {
    running: i32,
    /// In order of arrival. A parent queue keeps none.
    pub parked: Vec<AppId>,
}

/// One user, across all queues.
#[derive(Clone, Debug, Default)]
pub(crate) struct Account {
    name: Arc<str>,
    turns: Turns,
}

/// What admission keeps of one queue.
#[derive(Clone, Debug, Default)]
pub(crate) struct Desk {
    pub turns: Turns,
    /// Its settings at the last refresh, by which its ACLs go. A queue that an app has created since has none.
    pub registered: Option<Arc<QueueSettings>>,
    /// Of an app to a leaf, or of one that made a child of a parent.
    pub last_submission: Option<Millis>,
    /// Whether its capacity was absolute when it was last set up.
    pub is_absolute: bool,
    /// A legacy parent's, for each partition.
    pub templates: Table<PartitionId, Template>,
}

impl Scheduler {
    pub(crate) fn open_account(&mut self, user: UserId, name: &str) {
        while self.accounts.len() <= user.0 as usize {
            self.accounts.push(Account::default());
        }
        if *self.accounts[user].name != *name {
            self.accounts[user].name = name.into();
        }
    }

    /// Puts the queues' ACLs into force.
    pub(crate) fn register_queues(&mut self) {
        for queue in self.queues.iter_mut().filter(|queue| queue.is_named) {
            queue.desk.registered = Some(Arc::clone(&queue.settings));
        }
    }

    /// What a user's limits in a leaf are multiplied by.
    pub fn user_weight(&self, leaf: QueueId, user: UserId) -> f32 {
        let weighted = self.ancestry(leaf).map(|queue| &self.queues[queue].settings.admission);
        let mut weighted = weighted.take_while(|admission| admission.has_weights);
        weighted.find_map(|admission| admission.user_weights.get(&self.accounts[user].name).copied()).unwrap_or(1.0)
    }
}
