//! Building the queue tree from settings, at the start and at each refresh.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Holding, Leaf, Queue, Users};
use crate::settings::{Preemption, QueueSettings, Settings};
use crate::{QueueId, Rejection, Scheduler};

impl Scheduler {
    /// A queue refresh. Queues keep their apps and their place among their siblings.
    ///
    /// `settings` must have the same calculator, resources and minimum allocation. If they would do away with a queue
    /// that is still draining, the queues stay as they are.
    pub fn handle_refresh(&mut self, settings: &Settings) {
        if let Some(detour) = &settings.detour {
            self.handle_refresh(detour);
        }
        self.held_up_by = self.draining_queue(settings);
        self.settings = Arc::new(match self.held_up_by {
            None => Settings { detour: None, ..settings.clone() },
            // Whoever owns the clock has timed the rounds by the new settings already.
            Some(_) => {
                let Preemption { enabled, interval, .. } = settings.preemption;
                let preemption = Preemption { enabled, interval, ..self.settings.preemption };
                Settings { preemption, ..Settings::clone(&self.settings) }
            }
        });
        if !settings.preemption.enabled {
            self.stop_monitor();
        }
        self.configure_queues();
        self.run_all_parked();
    }

    /// The queue for whose apps' sake the last refresh was refused.
    pub fn held_up_by(&self) -> Option<QueueId> {
        self.held_up_by
    }

    fn draining_queue(&self, settings: &Settings) -> Option<QueueId> {
        let blocks = |&id: &QueueId| {
            let queue = &self.queues[id];
            let new = (queue.path.split('.').skip(1))
                .try_fold(&settings.root, |parent, name| parent.children.iter().find(|child| child.name == name));
            let has_apps = self
                .apps
                .iter()
                .flatten()
                .any(|app| !app.is_ghost && self.ancestry(app.queue).any(|above| above == id));
            has_apps && new.is_none_or(|new| queue.is_leaf() && !new.is_leaf())
        };
        settings.must_drain.iter().filter_map(|path| self.find_queue(path).ok()).find(blocks)
    }

    /// The queue with this path or short name.
    pub fn find_queue(&self, name: &str) -> Result<QueueId, Rejection> {
        self.queue_names.get(name).ok_or(Rejection::UnknownQueue)?.ok_or(Rejection::AmbiguousQueue)
    }

    pub(crate) fn configure_queues(&mut self) {
        let settings = Arc::clone(&self.settings);
        self.configure_queue(&settings.root, None);
        self.name_queues();
        self.register_queues();
        self.entitle_afresh();
        self.resize_queues();
    }

    pub(crate) fn name_queues(&mut self) {
        let mut names = BTreeMap::new();
        let present = || self.queues.entries().filter(|(_, queue)| !queue.is_removed);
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

    /// Takes a queue and all below it out of the tree. The caller then names and resizes the queues.
    pub(crate) fn remove_queue(&mut self, id: QueueId) {
        for queue in self.subtree(id) {
            self.queues[queue].is_removed = true;
        }
        if let Some(parent) = self.queues[id].parent {
            crate::node::remove(&mut self.queues[parent].children, id);
        }
    }

    fn configure_queue(&mut self, settings: &QueueSettings, parent: Option<QueueId>) -> QueueId {
        let path = match parent {
            Some(parent) => format!("{}.{}", self.queues[parent].path, settings.name),
            None => settings.name.clone(),
        };
        let own = Arc::new(settings.without_children());
        let old = self.find_queue(&path).ok();
        // A leaf that becomes a parent, or the other way round, is a new queue in the old one's place.
        let kept = old.filter(|&old| self.queues[old].is_leaf() == settings.is_leaf());
        let id = kept.unwrap_or_else(|| self.add_queue(path, parent, &own));
        (self.queues[id].settings, self.queues[id].created) = (own, None);
        self.apply_to_apps(id);
        if let Some(parent) = parent.filter(|_| kept.is_none()) {
            let siblings = &mut self.queues[parent].children;
            let place = old.and_then(|old| siblings.iter().position(|&sibling| sibling == old));
            siblings.insert(place.unwrap_or(siblings.len()), id);
        }

        let mut listed: Vec<QueueId> =
            settings.children.iter().map(|child| self.configure_queue(child, Some(id))).collect();
        crate::sort::by(&mut listed, Ord::cmp);
        for child in self.queues[id].children.clone() {
            match self.queues[child].created {
                Some(_) => self.reconfigure_created(child, id),
                None if listed.binary_search(&child).is_err() => self.remove_queue(child),
                None => {}
            }
        }
        id
    }

    /// What new settings do to a queue's apps before the queues are sized.
    pub(crate) fn apply_to_apps(&mut self, id: QueueId) {
        self.reorder_all_apps(id);
        if self.settings.release.activates_before_resizing() {
            self.queues[id].leaf.last_limit = self.totals.cluster;
            self.activate_apps(id);
        }
    }

    pub(crate) fn add_queue(
        &mut self,
        path: String,
        parent: Option<QueueId>,
        settings: &Arc<QueueSettings>,
    ) -> QueueId {
        self.queues.push(Queue {
            path: path.into(),
            parent,
            children: Vec::new(),
            settings: Arc::clone(settings),
            is_removed: false,
            created: None,
            holdings: self.partitions.iter().map(|_| Holding::default()).collect(),
            leaf: Leaf { users: Users::new(self.partitions.len()), ..Leaf::default() },
            shares_name: false,
            desk: Default::default(),
        })
    }
}

impl QueueSettings {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty() && self.admission.creation.is_none()
    }

    fn without_children(&self) -> Self {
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
