//! Which queues there are: their places in the tree, and their names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Holding, Leaf, Queue, Users};
use crate::settings::QueueSettings;
use crate::{PartitionId, QueueId, Rejection, Scheduler};

impl Scheduler {
    /// The queue with this path or short name.
    pub fn find_queue(&self, name: &str) -> Result<QueueId, Rejection> {
        self.queue_names.get(name).ok_or(Rejection::UnknownQueue)?.ok_or(Rejection::AmbiguousQueue)
    }

    pub(crate) fn start_queues(&mut self) {
        let settings = Arc::clone(&self.settings);
        self.plant(&settings.root, None);
        self.queues.iter_mut().for_each(|queue| queue.is_removed = false);
        self.name_queues();
        self.register_queues();
        self.resize_queues();
    }

    pub(crate) fn name_queues(&mut self) {
        let mut names = BTreeMap::new();
        let present = || self.queues.entries().filter(|(_, queue)| queue.is_named);
        for (id, queue) in present() {
            names.entry(queue.name().to_owned()).and_modify(|only| *only = None).or_insert(Some(id));
        }
        names.extend(present().map(|(id, queue)| (queue.path.to_string(), Some(id))));
        self.queues.iter_mut().for_each(|queue| queue.shares_name = names.get(queue.name()) == Some(&None));
        self.queue_names = Arc::new(names);
    }

    /// The same for one new queue.
    pub(crate) fn name_queue(&mut self, id: QueueId) {
        let (names, queue) = (Arc::make_mut(&mut self.queue_names), &self.queues[id]);
        if names.contains_key(queue.name()) {
            return self.name_queues();
        }
        names.extend([queue.name(), &queue.path].map(|name| (name.to_owned(), Some(id))));
    }

    /// The caller then sizes the queues.
    pub(crate) fn replace_children(&mut self, parent: QueueId, children: Vec<QueueId>) {
        if children == self.queues[parent].children {
            return;
        }
        let below = |scheduler: &Self| scheduler.subtree(parent).into_iter().skip(1);
        below(self).for_each(|queue| self.queues[queue].is_removed = true);
        self.queues[parent].children = children;
        below(self).for_each(|queue| self.queues[queue].is_removed = self.queues[parent].is_removed);
    }

    /// Makes a queue and all below it, outside the tree. Each takes its name, unless another queue has that path.
    pub(super) fn plant(&mut self, settings: &QueueSettings, parent: Option<QueueId>) -> QueueId {
        let id = self.add_queue(parent, settings.without_children());
        self.queues[id].is_named = self.find_queue(&self.queues[id].path).is_err();
        if self.is_managed_parent(id) {
            self.queues[id].desk.templates = self.read_templates(id, settings);
        }
        self.queues[id].children = settings.children.iter().map(|child| self.plant(child, Some(id))).collect();
        if self.settings.release.shares_apps_by_any_label() {
            // Its limit for each user is 0 until it is sized.
            self.queues[id].leaf.maximum_apps = 0;
        }
        id
    }

    /// What follows from a queue's settings before the queues are sized. Its amounts stay as they were.
    pub(super) fn set_up(&mut self, id: QueueId) {
        let mode = self.settings.queue_mode;
        for partition in self.partitions.ids() {
            let share = *self.share(id, partition);
            let above = self.queues[id].parent.map(|parent| self.holding(parent, partition));
            let (of_capacity, of_maximum) = above.map_or((1.0, 1.0), |it| (it.capacity, it.maximum_fraction));
            let holding = &mut self.queues[id].holdings[partition];
            let own = if mode.is_legacy { share.fraction().max(holding.weighted_share) } else { share.fraction() };
            (holding.part, holding.capacity) = (share.fraction(), super::sizes::part_of(own, of_capacity));
            holding.maximum_fraction = super::sizes::part_of(share.maximum_percent / 100.0, of_maximum);
            holding.stale_utilization = None;
        }
        self.queues[id].configured_by = Arc::clone(&self.settings);
        self.queues[id].desk.is_absolute = self.share(id, PartitionId::DEFAULT).is_absolute(mode);
        self.queues[id].leaf.maximum_apps = self.maximum_apps_before_sizing(id);
        self.queues[id].leaf.last_limit = self.totals.cluster;
        self.reorder_all_apps(id);
        for user in self.queues[id].leaf.users.present().map(|user| user.id).collect::<Vec<_>>() {
            self.join_leaf(id, user);
        }
        self.queues[id].leaf.users.outdate_limits();
    }

    /// It is not in the tree yet.
    pub(crate) fn add_queue(&mut self, parent: Option<QueueId>, settings: QueueSettings) -> QueueId {
        let path = match parent {
            Some(parent) => [&self.queues[parent].path, ".", &settings.name].concat(),
            None => settings.name.clone(),
        };
        let id = self.queues.push(Queue {
            path: path.into(),
            parent,
            children: Vec::new(),
            settings: Arc::new(settings),
            configured_by: Arc::clone(&self.settings),
            is_removed: true,
            is_named: true,
            created: None,
            holdings: self.partitions.iter().map(|_| Holding::default()).collect(),
            leaf: Leaf { users: Users::new(self.partitions.len()), ..Leaf::default() },
            shares_name: false,
            desk: Default::default(),
        });
        self.set_up(id);
        id
    }
}

impl QueueSettings {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty() && self.admission.creation.is_none()
    }

    /// It and every queue below it with its path, parents first.
    pub fn walk(&self) -> impl Iterator<Item = (String, &Self)> {
        let mut stack = vec![(self.name.clone(), self)];
        std::iter::from_fn(move || {
            let (path, queue) = stack.pop()?;
            stack.extend(queue.children.iter().rev().map(|child| ([&path, ".", &child.name].concat(), child)));
            Some((path, queue))
        })
    }

    pub(super) fn without_children(&self) -> Self {
        Self {
            name: self.name.clone(),
            children: Vec::new(),
            shares: self.shares.clone(),
            default_label: self.default_label.clone(),
            admission: self.admission.clone(),
            ..*self
        }
    }
}
