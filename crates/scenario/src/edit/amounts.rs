//! Capacities and maxima in brackets, edited a resource at a time.

use headroom_scheduler::{PartitionId, QueueId, Resources, Scheduler};

use super::{Document, EditError, capacity_field, maximum_field};
use crate::Field;
use crate::hadoop::amounts::{entries, in_mebibytes};
use crate::problem::quoted;
use crate::units::{format_size, parse_size};

const MEMORY: &str = "memory";

/// Memory, vcores, then the custom ones.
pub fn resource_names(custom: &[String]) -> impl Iterator<Item = &str> {
    [MEMORY, "vcores"].into_iter().chain(custom.iter().map(String::as_str))
}

/// Amounts in the order of [`resource_names`], as a capacity or maximum.
pub fn in_brackets(amounts: Resources, custom: &[String]) -> String {
    join_numbers(&resource_names(custom).map(String::from).zip(amounts.amounts()).collect::<Vec<_>>(), |amount| amount)
}

fn join_numbers(amounts: &[(String, i64)], change: impl Fn(i64) -> i64) -> String {
    let write = |name: &str, amount| if name == MEMORY { memory(amount) } else { amount.to_string() };
    join(amounts.iter().map(|(name, amount)| (name.clone(), write(name, change(*amount)))))
}

/// The absolute amounts in a value.
fn numbers(text: &str) -> Vec<(String, i64)> {
    let plain = |name: String| if is_named(&name, MEMORY) { MEMORY.into() } else { name };
    entries(text).into_iter().filter_map(|(name, value)| Some((plain(name), number(&value)?))).collect()
}

fn join(pairs: impl Iterator<Item = (String, String)>) -> String {
    format!("[{}]", pairs.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(","))
}

fn memory(megabytes: i64) -> String {
    if megabytes > 0 && megabytes % 1024 == 0 { format!("{}Gi", megabytes / 1024) } else { megabytes.to_string() }
}

/// An absolute amount as a number, of MB if it has a unit.
fn number(written: &str) -> Option<i64> {
    let digits = written.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let amount = digits.parse().ok()?;
    if digits == written { Some(amount) } else { in_mebibytes(amount, &written[digits.len()..]) }
}

fn is_named(written: &str, resource: &str) -> bool {
    written == resource || (written, resource) == ("memory-mb", MEMORY)
}

impl Document {
    pub fn has_brackets(&self, field: &Field) -> bool {
        self.get(field).is_some_and(|text| text.contains('['))
    }

    /// One resource's part of a value in brackets: a size such as `64GB`, a number, a percentage or a weight.
    pub fn part(&self, field: &Field, resource: &str) -> Option<String> {
        let (_, value) = entries(&self.get(field)?).into_iter().rfind(|(name, _)| is_named(name, resource))?;
        Some(number(&value).filter(|&amount| resource == MEMORY && amount > 0).map_or(value, format_size))
    }

    /// Sets it, in the same forms. A value that has no brackets yet starts from `otherwise`.
    ///
    /// Empty text removes the part, and without memory the whole value goes, as Hadoop would not heed it.
    pub fn set_part(&mut self, field: &Field, resource: &str, text: &str, otherwise: &str) -> Result<(), EditError> {
        let (written, text) = (self.get(field).filter(|it| it.contains('[')), text.trim());
        let value = parse_size(text).ok().filter(|_| resource == MEMORY).map_or_else(|| text.replace(' ', ""), memory);
        if value.contains(|it: char| !it.is_ascii_alphanumeric() && !".%".contains(it)) {
            return Err(EditError(format!("{} is no amount, percentage or weight.", quoted(text))));
        }
        let mut parts = entries(written.as_deref().unwrap_or(otherwise));
        match parts.iter_mut().rfind(|(name, _)| is_named(name, resource)) {
            Some(part) => part.1 = value,
            None => parts.push((resource.into(), value)),
        }
        parts.retain(|(_, value)| !value.is_empty());
        let has_memory = parts.iter().any(|(name, _)| is_named(name, MEMORY));
        self.set(field, &if has_memory { join(parts.into_iter()) } else { String::new() })
    }

    /// Turns the shares of a parent's children into the amounts that they come to, or their amounts into percentages.
    ///
    /// Legacy mode allows amounts only all the way down, so there it turns the whole tree.
    pub fn switch_amounts(&mut self, parent: &str, scheduler: &Scheduler) -> Result<(), EditError> {
        let parent = scheduler.find_queue(parent).map_err(|_| EditError::no_place())?;
        let queues = scheduler.queues();
        let had_amounts =
            queues[parent].children.iter().any(|&it| self.has_brackets(&capacity_field(&queues[it].path, "")));
        let parents =
            if scheduler.settings().queue_mode.is_legacy { scheduler.subtree(QueueId::ROOT) } else { vec![parent] };
        for partition in scheduler.partitions().ids() {
            for &parent in &parents {
                match had_amounts {
                    true => self.write_percentages(scheduler, parent, partition)?,
                    false => self.write_amounts(scheduler, parent, partition)?,
                }
            }
        }
        Ok(())
    }

    fn write_amounts(
        &mut self,
        scheduler: &Scheduler,
        parent: QueueId,
        partition: PartitionId,
    ) -> Result<(), EditError> {
        let (queues, custom) = (scheduler.queues(), &scheduler.settings().custom_resources);
        let (label, above) = (&scheduler.partitions()[partition].label, &queues[parent].holdings[partition]);
        // Hadoop's floats make 448 GB into 458,751 MB.
        let neat = |size: Resources| Resources { memory: size.memory + i64::from(size.memory % 1024 == 1023), ..size };
        let mut left = neat(above.guarantee.each_min(above.maximum));
        for child in
            queues[parent].children.iter().map(|&it| &queues[it]).filter(|it| it.settings.shares[partition].is_written)
        {
            let holding = &child.holdings[partition];
            let (most, is_limited) = (neat(holding.maximum), holding.maximum != above.maximum);
            let guarantee = neat(holding.guarantee).each_min(most).each_min(left);
            left -= guarantee;
            self.set(&capacity_field(&child.path, label), &in_brackets(guarantee, custom))?;
            self.set(
                &maximum_field(&child.path, label),
                &if is_limited { in_brackets(most, custom) } else { String::new() },
            )?;
        }
        Ok(())
    }

    fn write_percentages(
        &mut self,
        scheduler: &Scheduler,
        parent: QueueId,
        partition: PartitionId,
    ) -> Result<(), EditError> {
        let (queues, label) = (scheduler.queues(), &scheduler.partitions()[partition].label);
        let children = queues[parent].children.iter().map(|&child| &queues[child]);
        let children: Vec<_> = children.filter(|child| child.settings.shares[partition].is_written).collect();
        let percent = |own: i64, all: i64| ((own as f64 / all.max(1) as f64 * 1e4).round() / 100.0).to_string();
        let sum = children.iter().map(|child| child.holdings[partition].guarantee.memory).sum();
        for child in &children {
            let (holding, ceiling) = (&child.holdings[partition], queues[parent].holdings[partition].maximum.memory);
            self.set(&capacity_field(&child.path, label), &percent(holding.guarantee.memory, sum))?;
            let most = Some(holding.maximum.memory).filter(|&most| most < ceiling);
            self.set(&maximum_field(&child.path, label), &most.map(|most| percent(most, ceiling)).unwrap_or_default())?;
        }
        self.rebalance(&children.iter().map(|child| child.path.to_string()).collect::<Vec<_>>(), label, None)
    }

    /// Gives `new` an equal part of the absolute amounts that its siblings have between them.
    pub(super) fn carve_amounts(&mut self, siblings: &[String], label: &str, new: &str) -> Result<(), EditError> {
        let (mut taken, parts) = (Vec::<(String, i64)>::new(), siblings.len() as i64 + 1);
        for field in siblings.iter().map(|sibling| capacity_field(sibling, label)) {
            let own = numbers(&self.get(&field).unwrap_or_default());
            for (resource, amount) in &own {
                match taken.iter_mut().find(|(known, _)| known == resource) {
                    Some((_, sum)) => *sum += amount / parts,
                    None => taken.push((resource.clone(), amount / parts)),
                }
            }
            self.set(&field, &join_numbers(&own, |amount| amount - amount / parts))?;
        }
        self.set(&capacity_field(new, label), &join_numbers(&taken, |sum| sum))
    }

    pub(super) fn divide_amounts(&mut self, whole: &str, queues: &[String], label: &str) -> Result<(), EditError> {
        let each = join_numbers(&numbers(whole), |amount| amount / queues.len().max(1) as i64);
        queues.iter().try_for_each(|path| self.set(&capacity_field(path, label), &each))
    }

    /// Whether a queue's capacity is nothing but absolute amounts.
    pub(super) fn has_amounts(&self, path: &str, label: &str) -> bool {
        let parts = entries(&self.get(&capacity_field(path, label)).unwrap_or_default());
        !parts.is_empty() && parts.iter().all(|(_, value)| number(value).is_some())
    }
}
