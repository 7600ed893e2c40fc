//! Capacities and maxima that do not come to what they say.

use headroom_scheduler::settings::{Basis, Capacity, Share};
use headroom_scheduler::{PartitionId, QueueId, Resources};

use super::Adviser;
use crate::catalog::{scheduler, yarn};
use crate::edit::{capacity_field, maximum_field};
use crate::hadoop::amounts::{self, in_mebibytes, kind_of};
use crate::hadoop::of_label;
use crate::problem::{did_you_mean, quoted};
use crate::units::spell_size;

/// What is wrong, and what to do about it.
type Fault = (String, String);

impl Adviser<'_> {
    /// Tells whether it found anything.
    pub(super) fn check_values(&mut self, queue: QueueId) -> bool {
        let (path, before) = (self.path(queue), self.found.len());
        for (partition, spec) in self.scheduler.partitions().entries().filter(|_| queue != QueueId::ROOT) {
            let (capacity, maximum) = (capacity_field(path, &spec.label), maximum_field(path, &spec.label));
            let mut faults = Vec::new();
            for (field, what) in [(capacity, "capacity"), (maximum, "maximum")] {
                let Some(text) = self.document.get(&field) else { continue };
                let fault = self.misread(&text);
                let fault = fault.or_else(|| self.idle_maximum(queue, partition, &text).filter(|_| what == "maximum"));
                faults.extend(fault.map(|fault| (field, what, fault)));
            }
            for (field, what, (fault, hint)) in faults {
                self.warn(field, format!("The {what} of {}{} {fault}.", quoted(path), of_label(&spec.label)), hint);
            }
        }
        self.found.len() > before
    }

    /// What Hadoop passes over in a value in brackets.
    fn misread(&self, text: &str) -> Option<Fault> {
        let (settings, entries) = (self.scheduler.settings(), amounts::entries(text));
        let (is_legacy, custom) = (settings.queue_mode.is_legacy, &settings.custom_resources);
        if !text.contains('[') {
            return None;
        }
        if is_legacy && entries.iter().any(|(_, value)| value.ends_with(['%', 'w'])) {
            let hint = format!("Set `{}` to false.", scheduler::LEGACY_MODE.key);
            return Some(("has a percentage or weight in brackets, which legacy mode ignores".into(), hint));
        }
        if is_legacy && !amounts::is_absolute(text) {
            return Some(("counts for nothing in legacy mode".into(), "Remove the spaces around its brackets.".into()));
        }
        for (name, value) in &entries {
            let unit = value.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
            if kind_of(name, custom).is_none() {
                let hint = did_you_mean(name, ["memory", "vcores"].into_iter().chain(custom.iter().map(|it| &**it)));
                let hint = hint.unwrap_or_else(|| format!("List it in `{}`.", yarn::RESOURCE_TYPES.key));
                return Some((format!("names {}, which is no resource here and is ignored", quoted(name)), hint));
            } else if in_mebibytes(0, unit).is_none() && !matches!(unit, "%" | "w") {
                let effect = if is_legacy { "is ignored" } else { "loses its unit" };
                let hint = "Hadoop knows `Mi`, `Gi` and `Ti`. A bare number is MB.".into();
                return Some((format!("has an unknown unit, so {} {effect}", quoted(value)), hint));
            }
        }
        let has_memory = entries.iter().any(|(name, _)| kind_of(name, custom) == Some(0));
        (!has_memory).then(|| ("names no memory, so it counts for nothing".into(), "Add `memory=` to it.".into()))
    }

    /// A maximum that does not bind, or binds below the guarantee.
    fn idle_maximum(&self, id: QueueId, partition: PartitionId, text: &str) -> Option<Fault> {
        let queues = self.scheduler.queues();
        let (share, holding) = (&queues[id].settings.shares[partition], &queues[id].holdings[partition]);
        let is_absolute = |&queue: &QueueId| queues[queue].settings.shares[partition].capacity == Capacity::Absolute;
        let hint = "In legacy mode, a maximum counts only if it is of the same kind as the capacity.";
        if !self.scheduler.settings().queue_mode.is_legacy {
            None
        } else if is_absolute(&id) && share.maximum_percent < 100.0 {
            Some(("is a percentage, and has no effect".into(), hint.into()))
        } else if amounts::is_absolute(text) && !self.scheduler.subtree(id).iter().any(is_absolute) {
            Some(("is absolute, and has no effect".into(), hint.into()))
        } else if holding.maximum.memory > 0 && holding.guarantee.memory > holding.maximum.memory + 1 {
            let hint = "A capacity is a part of the parent's guarantee, and a maximum of the parent's maximum.";
            (share.maximum_percent < 100.0)
                .then(|| ("is below its guarantee, which it can never use".into(), hint.into()))
        } else {
            None
        }
    }

    /// Siblings that together ask for more than their parent has. Of a branch that is cut down, only the top is named.
    pub(super) fn check_children(&mut self, parent: QueueId) {
        let (queues, mode) = (self.scheduler.queues(), self.scheduler.settings().queue_mode);
        let part_of_memory = |share: &Share, basis| match mode.is_legacy {
            true if basis == Basis::Absolute => share.absolute.memory as f64,
            true => 0.0,
            false => share.vector.map(|it| it[0]).filter(|it| it.basis == basis).map_or(0.0, |it| it.value.into()),
        };
        for (partition, spec) in self.scheduler.partitions().entries() {
            let part = |queue: QueueId, basis| part_of_memory(&queues[queue].settings.shares[partition], basis);
            let sum = |basis| queues[parent].children.iter().map(|&child| part(child, basis)).sum::<f64>();
            let last = |basis| queues[parent].children.iter().rfind(|&&child| part(child, basis) > 0.0);
            let (has, asked) = (queues[parent].holdings[partition].guarantee.memory, sum(Basis::Absolute) as i64);
            let is_whole = part(parent, Basis::Absolute) as i64 <= has || parent == QueueId::ROOT;
            let place = format!("{} under {}", of_label(&spec.label), quoted(self.path(parent)));
            let (basis, message, hint) = if self.scheduler.partition_size(partition) == Resources::NONE {
                continue;
            } else if asked > has && is_whole {
                let (asked, has, percent) = (spell_size(asked), spell_size(has), has * 100 / asked);
                let hint = format!("Hadoop cuts each down to {percent}% of its memory.");
                (Basis::Absolute, format!("The amounts{place} add up to {asked}, and there is {has}."), hint)
            } else if sum(Basis::Percent) > 100.05 {
                let message =
                    format!("The percentages{place} add up to {}.", (sum(Basis::Percent) * 100.0).round() / 100.0);
                (Basis::Percent, message, "The last queues get only what is left.".into())
            } else {
                continue;
            };
            if let Some(&child) = last(basis) {
                self.warn(capacity_field(self.path(child), &spec.label), message, hint);
            }
        }
    }
}
