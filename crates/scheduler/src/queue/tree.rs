//! Building the queue tree from settings, at the start and at each refresh.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Holding, Leaf, Queue, Users};
use crate::settings::{QueueSettings, Settings};
use crate::{QueueId, Rejection, Scheduler};

impl Scheduler {
    /// A queue refresh. Queues keep their apps and their place among their siblings.
    ///
    /// `settings` must have every queue that there is, and the same calculator, resources and minimum allocation.
    pub fn handle_refresh(&mut self, settings: &Settings) {
        self.settings = Arc::new(settings.clone());
        if !settings.preemption.enabled {
            self.stop_monitor();
        }
        self.configure_queues();
    }

    /// The queue with this path or short name.
    pub fn find_queue(&self, name: &str) -> Result<QueueId, Rejection> {
        self.queue_names.get(name).ok_or(Rejection::UnknownQueue)?.ok_or(Rejection::AmbiguousQueue)
    }

    pub(crate) fn configure_queues(&mut self) {
        let settings = Arc::clone(&self.settings);
        self.configure_queue(&settings.root, None);

        let mut names = BTreeMap::new();

        for (id, queue) in self.queues.entries() {
            names.entry(queue.name().to_owned()).and_modify(|only| *only = None).or_insert(Some(id));
        }
        self.queues.iter_mut().for_each(|queue| queue.shares_name = names.get(queue.name()) == Some(&None));
        names.extend(self.queues.entries().map(|(id, queue)| (queue.path.to_string(), Some(id))));
        self.queue_names = Arc::new(names);
        self.resize_queues();
    }

    fn configure_queue(&mut self, settings: &QueueSettings, parent: Option<QueueId>) -> QueueId {
        let path = match parent {
            Some(parent) => format!("{}.{}", self.queues[parent].path, settings.name),
            None => settings.name.clone(),
        };
        let own = Arc::new(settings.without_children());
        let id = self.find_queue(&path).unwrap_or_else(|_| self.add_queue(path, parent, &own));
        self.queues[id].settings = own;

        self.reorder_all_apps(id);

        let mut children: Vec<QueueId> =
            settings.children.iter().map(|child| self.configure_queue(child, Some(id))).collect();
        crate::sort::by(&mut children, Ord::cmp);
        self.queues[id].children = children;
        id
    }

    fn add_queue(&mut self, path: String, parent: Option<QueueId>, settings: &Arc<QueueSettings>) -> QueueId {
        self.queues.push(Queue {
            path: path.into(),
            parent,
            children: Vec::new(),
            settings: Arc::clone(settings),

            holdings: self.partitions.iter().map(|_| Holding::default()).collect(),
            leaf: Leaf { users: Users::new(self.partitions.len()), ..Leaf::default() },
            shares_name: false,
        })
    }
}

impl QueueSettings {
    fn without_children(&self) -> Self {
        Self {
            name: self.name.clone(),
            children: Vec::new(),
            shares: self.shares.clone(),
            default_label: self.default_label.clone(),
            ..*self
        }
    }
}
