//! Legacy queue creation: each leaf has its template's whole guarantee or none, while the parent's lasts.

use std::sync::Arc;

use crate::queue::sizes::part_of;
use crate::settings::{Capacity, CreationKind, QueueSettings, Share};
use crate::{Objection, PartitionId, QueueId, Resources, Scheduler, Table, Veto};

/// A parent's template for one partition, as Hadoop last worked it out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Template {
    share: Share,
    /// The guarantee and the maximum, as fractions of the parent's.
    parts: (f32, f32),
    /// The same as fractions of the partition.
    fractions: (f32, f32),
}

impl Scheduler {
    /// Whether a queue creates its leaves in the legacy way.
    pub fn is_managed_parent(&self, queue: QueueId) -> bool {
        self.creation(queue).is_some_and(|creation| creation.kind != CreationKind::Flexible)
    }

    /// By how much of a partition the leaves' guarantees may top their parent's.
    fn slack(&self) -> f32 {
        if self.settings.release.creates_ordinary_leaves() { 0.0001 } else { 0.001 }
    }

    /// `new` has the templates. They are measured against the parent as it stands, which at a refresh is the old one.
    pub(crate) fn read_templates(&self, parent: QueueId, new: &QueueSettings) -> Table<PartitionId, Template> {
        let blueprint = new.admission.creation.as_ref().and_then(|creation| creation.blueprint("", true));
        let is_old = self.settings.release.creates_ordinary_leaves();
        let read = |partition| {
            let mut share = blueprint.map_or(Share::NONE, |blueprint| blueprint.shares[partition]);
            let mut parts = (share.fraction(), share.maximum_percent / 100.0);
            let by_amounts = self.queues[parent].desk.is_absolute && share.is_written && !is_old;
            if by_amounts {
                // Both come from amounts, even where there are none.
                let (scale, above) = (self.cluster_scale(), self.share(parent, partition));
                let (own, ceiling) = (share.absolute_maximum, above.absolute_maximum);
                let most = if own == Resources::NONE { ceiling } else { scale.min(own, ceiling) };
                parts = (scale.divide(share.absolute, above.absolute), scale.divide(most, ceiling));
                if share.capacity != Capacity::Absolute {
                    (share.capacity, share.maximum_percent) = (Capacity::Percent(0.0), parts.1 * 100.0);
                }
            }
            let fractions = if by_amounts || is_old { self.fractions_of(parts, parent, partition) } else { (0.0, 0.0) };
            Template { share, parts, fractions }
        };
        self.partitions.ids().map(read).collect()
    }

    fn fractions_of(&self, parts: (f32, f32), parent: QueueId, partition: PartitionId) -> (f32, f32) {
        let holding = self.holding(parent, partition);
        (parts.0 * holding.capacity, parts.1 * holding.maximum_fraction)
    }

    fn template(&self, parent: QueueId, partition: PartitionId) -> Template {
        self.queues[parent].desk.templates[partition]
    }

    /// The partitions for which the template has keys.
    fn templated(&self, parent: QueueId) -> Vec<PartitionId> {
        self.partitions.ids().filter(|&partition| self.template(parent, partition).share.is_written).collect()
    }

    /// Hadoop 3.3 never brings a template up to date with its parent's size.
    fn size_templates(&mut self, parent: QueueId) {
        for partition in self.partitions.ids().filter(|_| !self.settings.release.creates_ordinary_leaves()) {
            let fractions = self.fractions_of(self.template(parent, partition).parts, parent, partition);
            self.queues[parent].desk.templates[partition].fractions = fractions;
        }
    }

    /// The fraction of the partition that a legacy parent's leaf has while it is entitled.
    pub(crate) fn template_capacity(&self, leaf: QueueId, partition: PartitionId) -> Option<f32> {
        let parent = self.queues[leaf].parent.filter(|_| self.queues[leaf].is_managed_leaf())?;
        Some(self.template(parent, partition).fractions.0)
    }

    pub(super) fn has_room_for(&self, parent: QueueId) -> bool {
        let (children, partition) = (&self.queues[parent].children, PartitionId::DEFAULT);
        let taken: f32 = children.iter().map(|&child| self.holding(child, partition).capacity).sum();
        // A parent that has nothing may have a share of NaN, which nothing exceeds.
        let exceeds = self.template(parent, partition).fractions.0 + taken > self.holding(parent, partition).capacity;
        !exceeds
    }

    pub(super) fn entitle_newcomer(&mut self, leaf: QueueId, parent: QueueId) {
        let is_old = self.settings.release.creates_ordinary_leaves();
        if self.queues[parent].desk.is_absolute && !is_old {
            self.queues[parent].desk.templates = self.read_templates(parent, &self.queues[parent].settings);
        }
        self.size_templates(parent);
        for partition in self.templated(parent) {
            let (each, holding) = (self.template(parent, partition).fractions.0, self.holding(parent, partition));
            let is_entitled = holding.capacity - holding.entitled_below + self.slack() >= each;
            self.queues[parent].holdings[partition].entitled_below += if is_entitled { each } else { 0.0 };
            self.apply_template(leaf, parent, partition, is_entitled);
        }
    }

    fn share_mut(&mut self, leaf: QueueId, partition: PartitionId) -> &mut Share {
        &mut Arc::make_mut(&mut self.queues[leaf].settings).shares[partition]
    }

    fn created_children(&self, parent: QueueId) -> Vec<QueueId> {
        self.queues[parent].children.iter().copied().filter(|&child| self.queues[child].created.is_some()).collect()
    }

    /// The first thing that a refresh does to a legacy parent.
    pub(crate) fn renew_template(&mut self, parent: QueueId, new: &QueueSettings) -> Result<(), Objection> {
        let (queue, part) = (&self.queues[parent], |&queue: &QueueId| self.holding(queue, PartitionId::DEFAULT).part);
        let kind = new.admission.creation.as_ref().map(|creation| creation.kind);
        // Hadoop compares fractions of two different wholes here.
        if kind == Some(CreationKind::Legacy { must_fit: true })
            && part(&parent) < queue.children.iter().map(part).sum()
        {
            return Err(Objection::Overcommitted);
        }
        let templates = self.read_templates(parent, new);
        let is_unfit = |template: &Template| match self.settings.release.creates_ordinary_leaves() {
            true => template.fractions.0 > template.fractions.1,
            false => !queue.desk.is_absolute && template.share.absolute != Resources::NONE,
        };
        if templates.iter().any(is_unfit) {
            return Err(Objection::Template);
        }
        self.queues[parent].desk.templates = templates;
        Ok(())
    }

    /// A refresh takes every leaf's guarantee, and hands them out again to those with apps.
    pub(crate) fn entitle_afresh(&mut self, parent: QueueId) -> Result<(), Veto> {
        let leaves = self.created_children(parent);
        for &leaf in &leaves {
            self.reconfigure(leaf, None)?;
            self.strip(leaf, parent);
        }
        for queue in leaves.iter().copied().chain([parent]) {
            self.queues[queue].holdings.iter_mut().for_each(|it| (it.is_entitled, it.entitled_below) = (false, 0.0));
        }
        if leaves.len() < self.queues[parent].children.len() {
            return Err(Veto::Queue(parent, Objection::ListedChild));
        }
        self.move_entitlements(parent);
        Ok(())
    }

    /// Hadoop goes through the parent's labels, but writes each one's maximum to the default partition.
    fn strip(&mut self, leaf: QueueId, parent: QueueId) {
        let is_known = |&it: &PartitionId| self.share(parent, it).is_written || self.holding(parent, it).is_booked;
        let known: Vec<_> = self.partitions.ids().filter(is_known).collect();
        let last = known.iter().copied().max_by_key(|&it| &self.partitions[it].label).unwrap_or_default();
        let (last, default) = (self.template(parent, last), PartitionId::DEFAULT);
        for partition in known {
            let share = self.share_mut(leaf, partition);
            let mut most = share.maximum_percent / 100.0;
            if partition == default {
                (share.maximum_percent, most) = (last.share.maximum_percent, last.parts.1);
            }
            share.vector =
                Share::of(Capacity::Percent(0.0)).vector.filter(|_| share.is_written || share.vector.is_some());
            share.maximum_vector = Share::of(Capacity::Percent(most * 100.0)).vector;
            if let Capacity::Percent(percent) = &mut share.capacity {
                *percent = 0.0;
            }
            let holding = &mut self.queues[leaf].holdings[partition];
            (holding.part, holding.capacity) = (0.0, 0.0);
        }
        self.queues[leaf].holdings[default].maximum_fraction = self.fractions_of(last.parts, parent, default).1;
    }

    /// A round of `QueueManagementDynamicEditPolicy`.
    pub(super) fn manage_queues(&mut self) {
        for parent in self.queues.ids() {
            let is_tended = self.creation(parent).is_some_and(|it| it.kind == CreationKind::Legacy { must_fit: false });
            if is_tended && self.queues[parent].is_named {
                self.move_entitlements(parent);
            }
        }
    }

    fn move_entitlements(&mut self, parent: QueueId) {
        self.size_templates(parent);
        self.templated(parent).into_iter().for_each(|partition| self.move_entitlements_in(parent, partition));
    }

    /// Empty leaves lose their guarantee, and the leaves with the oldest apps get one.
    fn move_entitlements_in(&mut self, parent: QueueId, partition: PartitionId) {
        let (leaves, each) = (self.created_children(parent), self.template(parent, partition).fractions.0);
        let is_entitled = |leaf: QueueId| self.holding(leaf, partition).is_entitled;
        let idle: Vec<_> =
            leaves.iter().copied().filter(|&it| is_entitled(it) && self.queues[it].app_count() == 0).collect();
        let oldest_app = |&leaf: &QueueId| {
            let apps = self.queues[leaf].active_apps().chain(self.queues[leaf].held_back_apps().iter().copied());
            Some((apps.map(|app| self.live_app(app).submitted).min()?, leaf))
        };
        let mut waiting: Vec<_> = leaves.iter().filter(|&&leaf| !is_entitled(leaf)).filter_map(oldest_app).collect();
        crate::sort::by(&mut waiting, Ord::cmp);
        let (holding, freed) = (self.holding(parent, partition), idle.iter().map(|_| each).sum::<f32>());
        let spare = holding.capacity - holding.entitled_below + freed + self.slack();
        waiting.truncate(if each > 0.0 { (spare / each) as usize } else { 0 });

        if !idle.is_empty() || !waiting.is_empty() {
            idle.into_iter().for_each(|leaf| self.entitle(leaf, parent, partition, false));
            waiting.into_iter().for_each(|(_, leaf)| self.entitle(leaf, parent, partition, true));
            self.rank_children(parent, partition);
            (self.changes, self.resizes) = (self.changes + 1, self.resizes + 1);
        }
    }

    fn entitle(&mut self, leaf: QueueId, parent: QueueId, partition: PartitionId, is_entitled: bool) {
        let (each, utilization) = (self.template(parent, partition).fractions.0, self.utilization(leaf, partition));
        self.queues[parent].holdings[partition].entitled_below += if is_entitled { each } else { -each };
        self.apply_template(leaf, parent, partition, is_entitled);
        if self.settings.release.creates_ordinary_leaves() {
            return self.activate_apps(leaf);
        }
        self.queues[leaf].holdings[partition].stale_utilization = Some(utilization);
        // Outside legacy mode, a leaf gets all its vectors back, and nothing only if they do not fit.
        for partition in self.templated(parent) {
            let (template, share) = (self.template(parent, partition).share, self.share_mut(leaf, partition));
            (share.vector, share.maximum_vector) = (template.vector, template.maximum_vector);
        }
        if !is_entitled {
            self.share_mut(leaf, PartitionId::DEFAULT).absolute = Resources::NONE;
        }
    }

    /// Only the leaf's amounts change, and no limit that follows from them. Since Hadoop 3.4 its maximum goes with its
    /// guarantee, until the queues are next sized.
    fn apply_template(&mut self, leaf: QueueId, parent: QueueId, partition: PartitionId, is_entitled: bool) {
        let Template { share: template, parts, fractions } = self.template(parent, partition);
        let share = self.share_mut(leaf, partition);
        let Share { absolute, accessible, maximum_am_share, .. } = *share;
        let absolute = if is_entitled { absolute } else { Resources::NONE };
        *share = Share { absolute, accessible, maximum_am_share, ..template };
        if let (Capacity::Percent(percent), false) = (&mut share.capacity, is_entitled) {
            *percent = 0.0;
        }
        let (part, above) = (if is_entitled { parts.0 } else { 0.0 }, self.holding(parent, partition));
        let (capacity, maximum) = match is_entitled {
            _ if self.settings.release.creates_ordinary_leaves() => {
                (part_of(part, above.capacity), part_of(parts.1, above.maximum_fraction))
            }
            true => fractions,
            false => (0.0, 0.0),
        };
        let whole = self.totals.partitions[partition];
        let is_absolute = template.is_absolute(self.settings.queue_mode) && capacity > 0.0;
        let holding = &mut self.queues[leaf].holdings[partition];
        holding.guarantee = if is_absolute { template.absolute } else { whole.scaled(capacity) };
        (holding.part, holding.capacity, holding.is_entitled) = (part, capacity, is_entitled);
        (holding.maximum, holding.maximum_fraction) = (whole.scaled(maximum), maximum);
    }
}
