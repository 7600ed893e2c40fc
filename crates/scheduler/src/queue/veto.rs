//! Why a running scheduler refuses a refresh, although it would start with the same file.

use crate::settings::{CreationKind, QueueSettings, QueueState};
use crate::{BadTarget, QueueId, Resources, Scheduler};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Veto {
    /// Hadoop would not start with the file either.
    File,
    /// By the rule's position.
    Mapping(usize, BadTarget),
    Queue(QueueId, Objection),
}

/// What a refresh may not do to a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// Remove it while it runs.
    Removal,
    /// Make a parent of it while it runs.
    Conversion,
    /// Either of those, while it is stopped but still has apps.
    Draining,
    /// Switch a parent's legacy creation on or off.
    CreationSwitch,
    /// Start it under a stopped parent.
    StoppedParent,
    LowerAllocation,
    /// Give a created queue, or a legacy parent, a template that it cannot take.
    Template,
    /// Anything, while a parent that must cover its leaves has a smaller share than they have of it.
    Overcommitted,
    /// Anything, while a legacy parent has a child that it did not create.
    ListedChild,
    /// In legacy mode, give a parent's created queues siblings without weights, or that parent absolute amounts.
    MixedKinds,
}

impl Scheduler {
    /// What Hadoop checks before it changes anything. `new` is what the file has at the queue's path.
    pub(super) fn check_fate(&self, id: QueueId, new: Option<&QueueSettings>) -> Result<(), Objection> {
        let queue = &self.queues[id];
        let is_written_stopped = || self.settings.stopped_paths.iter().any(|path| **path == *queue.path);
        let is_managed = |new: &QueueSettings| {
            new.admission.creation.as_ref().is_some_and(|creation| creation.kind != CreationKind::Flexible)
        };
        let objection = match new {
            _ if queue.is_managed_leaf() => return Ok(()),
            Some(new) if !queue.is_leaf() && is_managed(new) != self.is_managed_parent(id) => {
                return Err(Objection::CreationSwitch);
            }
            Some(new) if !queue.is_leaf() || new.is_leaf() => return Ok(()),
            Some(new) if new.state == QueueState::Stopped && self.settings.release.converts_under_stopped_parent() => {
                return Ok(());
            }
            None if queue.created.is_some() => return Ok(()),
            _ if is_written_stopped() => return Ok(()),
            Some(_) => Objection::Conversion,
            None => Objection::Removal,
        };
        let mut apps = self.apps.iter().flatten().filter(|app| !app.is_ghost);
        match queue.settings.state {
            QueueState::Running => Err(objection),
            _ if apps.any(|app| self.ancestry(app.queue).any(|above| above == id)) => Err(Objection::Draining),
            _ => Ok(()),
        }
    }

    /// The file's own queues agree already. Created ones count as weighted, and so does the lack of any.
    pub(super) fn check_kinds(&self, parent: QueueId, children: &[QueueId]) -> Result<(), Objection> {
        let has_weights = children.is_empty() || children.iter().any(|&child| self.queues[child].created.is_some());
        let is_absolute = self.queues[parent].settings.shares.iter().any(|share| share.absolute != Resources::NONE);
        let is_mixed = is_absolute && parent != QueueId::ROOT || children.iter().any(|&it| self.is_unweighted(it));
        match self.settings.queue_mode.is_legacy && has_weights && is_mixed {
            true => Err(Objection::MixedKinds),
            false => Ok(()),
        }
    }

    /// Whether a queue has a percentage or amounts of anything.
    pub(crate) fn is_unweighted(&self, queue: QueueId) -> bool {
        self.queues[queue].settings.shares.iter().any(|it| it.fraction() > 0.0 || it.absolute != Resources::NONE)
    }

    pub(super) fn check_mappings(&self) -> Result<(), Veto> {
        let mut rules = self.settings.admission.mappings.iter().enumerate();
        rules.try_for_each(|(position, rule)| self.check_mapping(rule).map_err(|it| Veto::Mapping(position, it)))
    }
}
