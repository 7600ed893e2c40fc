//! Leaves that can never run a job. One that is stopped is meant not to.

use headroom_scheduler::settings::{Capacity, QueueState};
use headroom_scheduler::{PartitionId, QueueId, Resources};

use super::Adviser;
use crate::Field;
use crate::catalog::{Setting, queue, scheduler};
use crate::edit::{capacity_field, maximum_field};
use crate::problem::quoted;
use crate::units::spell_size;

/// The key at fault, the cause, and what to do about it.
type DeadEnd = (Field, String, String);

impl Adviser<'_> {
    pub(super) fn check_leaf(&mut self, leaf: QueueId) {
        let is_stopped = self.scheduler.queues()[leaf].settings.state == QueueState::Stopped;
        if is_stopped || self.scheduler.cluster_size() == Resources::NONE {
            return;
        }
        let dead_end = self.no_room(leaf).or_else(|| self.no_apps(leaf)).or_else(|| self.no_containers(leaf));
        if let Some((field, cause, hint)) = dead_end {
            self.warn(field, format!("{} can never run a job: {cause}.", quoted(self.path(leaf))), hint);
        }
    }

    /// The nearest of these keys that the leaf or a queue above it has, else the list that names the leaf.
    fn nearest(&self, leaf: QueueId, fields: &dyn Fn(&str) -> Vec<Field>) -> Field {
        let mut candidates = self.scheduler.ancestry(leaf).flat_map(|queue| fields(self.path(queue)));
        let parent = self.scheduler.queues()[leaf].parent.unwrap_or(leaf);
        let written = candidates.find(|field| self.document.get(field).is_some());
        written.unwrap_or_else(|| queue::CHILDREN.of_queue(self.path(parent)))
    }

    fn own_key(&self, leaf: QueueId, settings: &[&Setting]) -> Field {
        let path = self.path(leaf);
        let mut own = settings.iter().map(|setting| setting.of_queue(path));
        own.find(|field| self.document.get(field).is_some()).unwrap_or_else(|| capacity_field(path, ""))
    }

    fn no_room(&self, leaf: QueueId) -> Option<DeadEnd> {
        let (settings, queue) = (self.scheduler.settings(), &self.scheduler.queues()[leaf]);
        let holds = |room| settings.calculator.fits(settings.minimum_allocation, room);
        let is_usable = |(partition, spec): (PartitionId, &crate::Partition)| {
            let has_own = queue.settings.shares[partition].accessible && holds(queue.holdings[partition].maximum);
            has_own || !spec.exclusive && holds(self.scheduler.partition_size(partition))
        };
        if self.scheduler.partitions().entries().any(is_usable) {
            return None;
        }
        let (share, most) =
            (&queue.settings.shares[PartitionId::DEFAULT], queue.holdings[PartitionId::DEFAULT].maximum);
        if self.scheduler.partition_size(PartitionId::DEFAULT) == Resources::NONE {
            let (cause, hint) =
                ("every node has a label, and it has a share of none", "Give it a capacity for a label.");
            return Some((self.own_key(leaf, &[&queue::LABELS]), cause.into(), hint.into()));
        }
        if !settings.queue_mode.is_legacy && share.vector.is_none() {
            let hint = "Outside legacy mode even a queue without a guarantee needs a `capacity`, such as 0.";
            return Some((self.own_key(leaf, &[]), "Hadoop reads no capacity for it".into(), hint.into()));
        }
        let least = settings.minimum_allocation;
        let cause = match most.memory < least.memory {
            true => {
                format!("its maximum of {} holds no container of {}", spell_size(most.memory), spell_size(least.memory))
            }
            false => format!("its maximum has {} vcores, and a container needs {}", most.vcores, least.vcores),
        };
        let hint = match share.capacity {
            Capacity::Absolute if most.memory >= least.memory => "An absolute maximum has none of what it leaves out.",
            _ => "Raise its maximum, or that of a queue above it.",
        };
        Some((self.nearest(leaf, &|path| vec![maximum_field(path, "")]), cause, hint.into()))
    }

    fn no_apps(&self, leaf: QueueId) -> Option<DeadEnd> {
        let (in_queue, for_user) = self.scheduler.app_limits(leaf);
        let (key, all) = (queue::MAXIMUM_APPLICATIONS.key, self.scheduler.settings().maximum_applications);
        let is_shut = |&queue: &QueueId| self.scheduler.queues()[queue].settings.admission.parallel_apps <= 0;
        if let Some(shut) = self.scheduler.ancestry(leaf).find(is_shut) {
            let own = Some(queue::PARALLEL_APPS.of_queue(self.path(shut))).filter(|it| self.document.get(it).is_some());
            let cause = format!("`{}` lets no app of {} run", queue::PARALLEL_APPS.key, quoted(self.path(shut)));
            return Some((own.unwrap_or_else(|| scheduler::PARALLEL_APPS.field()), cause, "Raise it.".into()));
        }
        if in_queue <= 0 {
            let is_derived = self.scheduler.queues()[leaf].settings.maximum_applications.is_none() && all > 0;
            let cause = match is_derived {
                true => format!("its share of the scheduler's {all} apps rounds down to 0"),
                false => format!("`{key}` is 0"),
            };
            let field = if all > 0 {
                self.own_key(leaf, &[&queue::MAXIMUM_APPLICATIONS])
            } else {
                scheduler::MAXIMUM_APPLICATIONS.field()
            };
            return Some((field, cause, format!("Set its own `{key}`.")));
        }
        (for_user <= 0).then(|| {
            let (factor, least) = (&queue::USER_LIMIT_FACTOR, &queue::MINIMUM_USER_LIMIT);
            let cause = format!("one user's share of its {in_queue} apps rounds down to 0");
            (
                self.own_key(leaf, &[factor, least]),
                cause,
                format!("Raise its `{key}`, `{}` or `{}`.", factor.key, least.key),
            )
        })
    }

    fn no_containers(&self, leaf: QueueId) -> Option<DeadEnd> {
        let largest = self.scheduler.queues()[leaf].settings.maximum_allocation;
        let lack = [("memory", largest.memory), ("vcores", largest.vcores)].into_iter().find(|&(_, most)| most <= 0)?.0;
        let settings = [&queue::MAXIMUM_ALLOCATION, &queue::MAXIMUM_MEMORY, &queue::MAXIMUM_VCORES];
        let field = self.nearest(leaf, &|path| settings.map(|setting| setting.of_queue(path)).into());
        let hint = match field.key.ends_with(queue::MAXIMUM_ALLOCATION.key) {
            true => "Write both, as in `memory-mb=4096,vcores=2`. After `memory=`, a bare number is bytes.",
            false => "Raise it, or write -1 for its parent's.",
        };
        Some((field, format!("its largest container has no {lack}"), hint.into()))
    }
}
