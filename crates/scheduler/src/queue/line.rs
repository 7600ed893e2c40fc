//! The apps that a leaf's ApplicationMaster limit holds back.

use std::collections::BTreeMap;

use super::Member;
use crate::{App, AppId, PartitionId, Resources};

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// The most urgent first.
    apps: Vec<AppId>,
    /// How many of them each user has, and for each partition the least that any has needed. If that much would pass
    /// for none of these users, a long line need not be looked at.
    users: BTreeMap<Member, u32>,
    least: BTreeMap<PartitionId, Resources>,
}

impl Line {
    pub fn apps(&self) -> &[AppId] {
        &self.apps
    }

    pub fn users(&self) -> impl Iterator<Item = Member> {
        self.users.keys().copied()
    }

    pub fn least(&self) -> impl Iterator<Item = (PartitionId, Resources)> {
        self.least.iter().map(|(&partition, &size)| (partition, size))
    }

    pub fn insert(&mut self, position: usize, app: &App) {
        self.apps.insert(position, app.id);
        *self.users.entry(app.member).or_default() += 1;
        let least = self.least.entry(app.master.partition).or_insert(app.master.size);
        *least = least.each_min(app.master.size);
    }

    pub fn remove(&mut self, position: usize, member: Member) {
        self.apps.remove(position);
        let count = self.users.entry(member).or_default();
        *count -= 1;
        if *count == 0 {
            self.users.remove(&member);
        }
    }
}
