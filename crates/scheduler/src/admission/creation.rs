//! Queues that come into being when an app needs them, and go again when they are idle.

use std::sync::Arc;

use crate::settings::{Capacity, Creation, CreationKind, QueueSettings};
use crate::{Millis, Obstacle, QueueId, Rejection, Scheduler};

impl Creation {
    /// The settings of a leaf or parent of this name, before it is named and sized.
    pub fn blueprint(&self, name: &str, is_leaf: bool) -> Option<&QueueSettings> {
        let named = |name: &str| self.blueprints.iter().find(|it| it.name == name && it.is_leaf() == is_leaf);
        named(name).or_else(|| named(""))
    }
}

/// What must be created for a path: under which queue, and each name with its blueprint from the top down.
pub(super) type Plan<'a> = (QueueId, Vec<(&'a str, &'a QueueSettings)>);

impl Scheduler {
    pub(super) fn creation(&self, parent: QueueId) -> Option<&Creation> {
        self.queues[parent].settings.admission.creation.as_ref()
    }

    /// How the parent of this path creates queues, if it exists and does.
    pub(super) fn creator_above(&self, path: &str) -> Option<CreationKind> {
        Some(self.creation(self.find_queue(path.rsplit_once('.')?.0).ok()?)?.kind)
    }

    /// A mapping looks two levels up, whatever depth is allowed.
    pub(super) fn seems_creatable(&self, path: &str) -> bool {
        let missing_parent = path.rsplit_once('.').map(|(parent, _)| parent).filter(|it| self.find_queue(it).is_err());
        self.creator_above(path).is_some()
            || missing_parent.and_then(|parent| self.creator_above(parent)) == Some(CreationKind::Flexible)
    }

    pub(super) fn plan<'a>(&'a self, path: &'a str) -> Result<Plan<'a>, Rejection> {
        let is_path = path.starts_with("root.") && !path.split('.').any(str::is_empty);
        let longest = self.split_path(path).0.map_or(0, str::len);
        let mut dots = path.rmatch_indices('.').filter(|&(dot, _)| is_path && dot <= longest);
        let deepest = dots.find_map(|(dot, _)| Some((self.find_queue(&path[..dot]).ok()?, &path[dot + 1..])));
        let (parent, rest) = deepest.filter(|it| self.creation(it.0).is_some()).ok_or(Rejection::UnknownQueue)?;

        let levels = if self.settings.release.creates_flexibly() { usize::MAX } else { 1 };
        let (mut steps, mut creation) = (Vec::new(), self.creation(parent));
        let mut names = rest.splitn(levels, '.').peekable();
        while let Some(name) = names.next() {
            let blueprint = creation.and_then(|creation| creation.blueprint(name, names.peek().is_none()));
            let blueprint = blueprint.ok_or(Rejection::NotCreated(parent, Obstacle::TooDeep))?;
            steps.push((name, blueprint));
            creation = blueprint.admission.creation.as_ref();
        }
        Ok((parent, steps))
    }

    /// Whether nothing stands in the way of the first of the queues that a path lacks.
    pub fn can_create(&self, path: &str) -> bool {
        self.plan(path).is_ok_and(|(parent, steps)| self.check_creation(parent, steps[0].1).is_ok())
    }

    /// Creates a leaf, and the parents that it lacks. Those stay even if the leaf cannot be made.
    pub(crate) fn create_queue(&mut self, now: Millis, path: &str) -> Result<QueueId, Rejection> {
        let (mut queue, steps) = self.plan(path)?;
        let steps: Vec<_> =
            steps.into_iter().map(|(name, it)| QueueSettings { name: name.into(), ..it.clone() }).collect();
        for blueprint in steps {
            let parent = queue;
            let kind = self.check_creation(parent, &blueprint).map_err(|it| Rejection::NotCreated(parent, it))?;
            let state = blueprint.admission.written_state.unwrap_or(self.queues[parent].settings.state);
            queue = self.add_queue(Some(parent), QueueSettings { state, ..self.with_weights(blueprint, parent) });
            self.queues[queue].desk.registered = self.last_registered(&self.queues[queue].path).cloned();
            (self.queues[queue].created, self.queues[queue].is_removed) = (Some(kind), self.queues[parent].is_removed);
            self.queues[parent].children.push(queue);
            self.queues[parent].desk.last_submission = Some(now);
            self.name_queue(queue);
            if kind != CreationKind::Flexible {
                self.entitle_newcomer(queue, parent);
            }
            match self.settings.release.creates_ordinary_leaves() {
                true => self.size_newcomer(queue, parent),
                false => self.resize_under(parent),
            }
        }
        Ok(queue)
    }

    fn check_creation(&self, parent: QueueId, blueprint: &QueueSettings) -> Result<CreationKind, Obstacle> {
        let (creation, children) = (self.creation(parent).ok_or(Obstacle::TooDeep)?, &self.queues[parent].children);
        let has_weight = |&child: &QueueId| self.queues[child].settings.shares.iter().any(|it| it.weight().is_some());
        let is_weighted = children.iter().any(has_weight) && !children.iter().any(|&child| self.is_unweighted(child));
        let is_unweighted = self.settings.queue_mode.is_legacy && !children.is_empty() && !is_weighted;
        match creation.kind {
            _ if children.len() as i64 >= creation.most_queues.into() => Err(Obstacle::TooMany(creation.most_queues)),
            CreationKind::Flexible if is_unweighted => Err(Obstacle::Unweighted),
            _ if blueprint.admission.is_faulty => Err(Obstacle::BadTemplate),
            CreationKind::Legacy { must_fit: true } if !self.has_room_for(parent) => Err(Obstacle::Full),
            kind => Ok(kind),
        }
    }

    fn with_weights(&self, mut settings: QueueSettings, parent: QueueId) -> QueueSettings {
        let above = &self.queues[parent].settings;
        if self.settings.queue_mode.is_legacy
            && self.creation(parent).is_some_and(|it| it.kind == CreationKind::Flexible)
        {
            // It gets a weight for each of its parent's labels, even where that brings it nothing.
            for (own, of_parent) in settings.shares.iter_mut().zip(above.shares.iter()) {
                if own.weight().is_none() && (of_parent.is_written || of_parent.weight().is_some()) {
                    own.capacity = Capacity::Weight(1.0);
                }
            }
        }
        settings
    }

    /// What a created queue's template now says.
    pub(crate) fn settings_by_template(&self, id: QueueId) -> QueueSettings {
        let (queue, parent) = (&self.queues[id], self.queues[id].parent.unwrap_or(id));
        let blueprint = self.creation(parent).and_then(|creation| creation.blueprint(queue.name(), queue.is_leaf()));
        let blueprint = blueprint.unwrap_or(&queue.settings);
        self.with_weights(QueueSettings { name: queue.name().into(), ..blueprint.clone() }, parent)
    }

    /// What a refresh registered outlives its queue, and serves the next one of that path.
    pub(super) fn last_registered(&self, path: &str) -> Option<&Arc<QueueSettings>> {
        let mut removed = self.queues.iter().rev().filter(|queue| !queue.is_named && *queue.path == *path);
        removed.next()?.desk.registered.as_ref()
    }

    fn is_disposable(&self, id: QueueId) -> bool {
        let queue = &self.queues[id];
        queue.created == Some(CreationKind::Flexible)
            && !queue.is_removed
            && queue.settings.admission.expires
            && queue.children.is_empty()
            && queue.app_count() == 0
    }

    /// Marks the empty queues. Those that were marked already are removed, unless they had a submission lately.
    ///
    /// Tells whether it found any.
    pub(super) fn expire_queues(&mut self, now: Millis) -> bool {
        let empty: Vec<QueueId> = self.queues.ids().filter(|&id| self.is_disposable(id)).collect();
        let marked = std::mem::take(&mut self.chores.marked_queues);
        for &id in &empty {
            let is_idle = |last: Millis| (now - last) / 1000 > self.settings.admission.idle_seconds;
            if marked.binary_search(&id).is_err() {
                self.chores.marked_queues.push(id);
            } else if self.queues[id].desk.last_submission.is_none_or(is_idle) {
                let parent = self.queues[id].parent.unwrap_or(QueueId::ROOT);
                crate::node::remove(&mut self.queues[parent].children, id);
                (self.queues[id].is_removed, self.queues[id].is_named) = (true, false);
                self.chores.last_expiry = Some((now, id));
                self.name_queues();
                self.resize_under(parent);
            }
        }
        !empty.is_empty()
    }
}
