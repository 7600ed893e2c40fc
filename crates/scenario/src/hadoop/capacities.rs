//! A queue's capacities and maxima, by label.

use std::collections::{BTreeMap, BTreeSet};

use headroom_scheduler::settings::{Basis, Calculator, Capacity, Share};
use headroom_scheduler::{Release, Resources};

use super::{Config, Properties, amounts, releases};
use crate::catalog::{SCHEDULER_PREFIX, Setting, queue};
use crate::edit::{capacity_field, maximum_field};
use crate::problem::quoted;
use crate::{Field, Partition, Problem, ProblemKind, limits};

const LARGEST_WEIGHT: f32 = 10_000.0;

/// The labels for which each queue has a key. Since 3.4, root counts those of every path, declared or not.
pub(super) type ConfiguredLabels<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// What the capacities of all queues are read against.
pub(super) struct Ground<'a> {
    pub labels: ConfiguredLabels<'a>,
    pub is_legacy: bool,
    pub calculator: Calculator,
    pub resources: &'a [String],
    pub maximum_allocation: Resources,
    pub partitions: &'a [Partition],
    /// Of each partition, by which the dominant calculator compares. At the start no node has registered yet.
    pub sizes: &'a [Resources],
}

impl Ground<'_> {
    pub fn size_of(&self, label: &str) -> Resources {
        let mut sizes = self.partitions.iter().zip(self.sizes);
        sizes.find(|(partition, _)| partition.label == label).map_or(Resources::NONE, |(_, &size)| size)
    }

    /// An amount for a message.
    pub fn write(&self, amount: Resources) -> String {
        let custom = self.resources.iter().zip(amount.custom).filter(|&(_, amount)| (1..i64::MAX).contains(&amount));
        let custom: String = custom.map(|(name, amount)| format!(",{name}={amount}")).collect();
        format!("`[memory={},vcores={}{custom}]`", amount.memory, amount.vcores)
    }
}

pub(super) fn configured_labels<'a>(config: &mut Config<'a>) -> ConfiguredLabels<'a> {
    let properties: &Properties = config.properties;
    let mut labels = ConfiguredLabels::new();
    for property in properties.iter() {
        let key = property.name.strip_prefix(SCHEDULER_PREFIX);
        let Some((path, rest)) = key.and_then(|key| key.split_once(".accessible-node-labels.")) else { continue };
        let Some((label, _)) = rest.split_once('.').filter(|(label, _)| !label.is_empty()) else {
            let message =
                format!("{} must go on with a label and a key, such as `gpu.capacity`.", quoted(&property.name));
            config.report(Field::property(&property.name), ProblemKind::Refused.because(message));
            continue;
        };
        labels.entry(path).or_default().insert(label);
        let all = labels.entry(if config.release() > Release::V3_3 { "root" } else { "" }).or_default();
        all.insert(label);
        if all.len() > limits::LABELS {
            let message = format!("The queues may name at most {} labels.", limits::LABELS);
            config.report(Field::property(&property.name), ProblemKind::BadInput.because(message));
            break;
        }
    }
    labels
}

/// One queue's shares of the labels that it has keys for, whether or not a node has them.
pub(super) struct Capacities<'a> {
    pub path: String,
    /// The default partition is the empty label.
    pub shares: BTreeMap<&'a str, Share>,
    /// Root has 100% whatever is written, but a weight there still loosens the check on its children.
    pub is_weighted_root: bool,
    /// False once a value was reported, after which a complaint about sums would only mislead.
    pub readable: bool,
}

impl<'a> Capacities<'a> {
    pub fn read(
        config: &mut Config<'_>,
        path: &str,
        ground: &Ground<'a>,
        parent: Option<&Self>,
        am_share: f32,
    ) -> Self {
        let errors = config.problems.errors();
        let mut own = Self { path: path.into(), shares: BTreeMap::new(), is_weighted_root: false, readable: true };
        for label in std::iter::once("").chain(ground.labels.get(path).into_iter().flatten().copied()) {
            let mut share = Share { is_written: true, maximum_percent: 100.0, ..Share::NONE };
            for (field, read) in
                [(capacity_field(path, label), capacity as Read), (maximum_field(path, label), maximum)]
            {
                let Some(text) = config.text(&field) else { continue };
                let checked = releases::check_capacity(config.release(), text);
                if let Err(problem) = checked
                    .and_then(|()| read(&mut share, text, (path == "root", label, config.release()), ground.resources))
                {
                    config.report(field, problem);
                }
            }
            if config.release() == Release::V3_3
                && share.capacity == Capacity::Absolute
                && share.absolute == Resources::NONE
            {
                share.capacity = Capacity::Percent(0.0);
            }
            if path == "root" {
                own.is_weighted_root |= matches!(share.capacity, Capacity::Weight(_));
                let whole = Share::of(Capacity::Percent(100.0));
                (share.capacity, share.vector) = (whole.capacity, whole.vector);
            }
            share.maximum_vector.take_if(|_| ground.is_legacy);
            let own_am_share = (!label.is_empty()).then(|| queue::LABEL_AM_SHARE.of_label(path, label));
            let own_am_share =
                own_am_share.and_then(|field| config.read(&queue::LABEL_AM_SHARE, field, Setting::number));
            share.maximum_am_share = own_am_share.unwrap_or(am_share);
            let ceiling = parent.map_or(Resources::NONE, |parent| parent.share(label).absolute_maximum);
            if let Err(problem) = bound(&mut share, ceiling, ground, path) {
                let written = Some(maximum_field(path, label)).filter(|field| config.text(field).is_some());
                config.report(written.unwrap_or_else(|| capacity_field(path, label)), problem);
            }
            own.shares.insert(label, share);
        }
        if config.problems.errors() == errors && ground.is_legacy && path != "root" {
            own.check_one_kind(config);
        }
        own.readable = config.problems.errors() == errors;
        own
    }

    pub fn share(&self, label: &str) -> Share {
        self.shares.get(label).copied().unwrap_or(Share::NONE)
    }

    pub fn has_weight_as_maximum(&self, label: &str) -> bool {
        let share = self.share(label);
        share.vector.and(share.maximum_vector).iter().flatten().any(|part| part.basis == Basis::Weight)
    }

    fn check_one_kind(&self, config: &mut Config<'_>) {
        let is_absolute = |label: &str| self.share(label).capacity == Capacity::Absolute;
        if let Some(label) = self.shares.keys().find(|label| is_absolute(label) != is_absolute("")) {
            let (path, of_label) = (quoted(&self.path), of_label(label));
            let message = format!("The capacity of {path} and that{of_label} must both be absolute, or neither.");
            let field = capacity_field(&self.path, if is_absolute("") { "" } else { label });
            config.report(field, ProblemKind::Refused.because(message).with_hint(super::siblings::mixing_hint()));
        }
    }
}

pub(crate) fn of_label(label: &str) -> String {
    if label.is_empty() { String::new() } else { format!(" for label {}", quoted(label)) }
}

/// Reads one value into a share. It is told whether the queue is root, the label, the release and the custom resources.
type Read = fn(&mut Share, &str, (bool, &str, Release), &[String]) -> Result<(), Problem>;

fn capacity(
    share: &mut Share,
    text: &str,
    (is_root, _, release): (bool, &str, Release),
    custom: &[String],
) -> Result<(), Problem> {
    share.absolute = amounts::absolute(text, custom)?;
    share.capacity = match text.strip_suffix('w') {
        Some(weight) => match queue::CAPACITY.number(weight)? {
            -1.0 => Capacity::Percent(0.0),
            weight @ 0.0..=LARGEST_WEIGHT => Capacity::Weight(weight),
            weight => {
                let message = format!("A weight must be from 0 to {LARGEST_WEIGHT}, not {weight}.");
                return Err(ProblemKind::Refused.because(message));
            }
        },
        None if amounts::is_absolute(text) => Capacity::Absolute,
        None if is_root || amounts::is_vector(text) => Capacity::Percent(0.0),
        None => Capacity::Percent(percentage(number(&queue::CAPACITY, text)?)?),
    };
    share.vector = if is_root { None } else { amounts::vector(text, custom, release)? };
    Ok(())
}

fn maximum(
    share: &mut Share,
    text: &str,
    (is_root, label, release): (bool, &str, Release),
    custom: &[String],
) -> Result<(), Problem> {
    share.absolute_maximum = amounts::absolute(text, custom)?;
    share.maximum_percent = match label {
        _ if amounts::is_absolute(text) || amounts::is_vector(text) => 100.0,
        "" => Some(number(&queue::MAXIMUM_CAPACITY, text)?).filter(|&percent| percent != -1.0).unwrap_or(100.0),
        _ if is_root || text.ends_with('w') => 100.0,
        _ => percentage(number(&queue::MAXIMUM_CAPACITY, text)?)?,
    };
    share.maximum_vector = if is_root { None } else { amounts::vector(text, custom, release)? };
    Ok(())
}

fn number(setting: &Setting, text: &str) -> Result<f32, Problem> {
    setting.number(text).map_err(|problem| match text.contains(['[', '=']) {
        true => problem.with_hint("Or write amounts in brackets, as in `[memory=8Gi,vcores=4]`.".to_owned()),
        false => problem,
    })
}

fn percentage(percent: f32) -> Result<f32, Problem> {
    match percent {
        0.0..=100.0 => Ok(percent),
        _ => Err(ProblemKind::Refused.because(format!("A capacity must be from 0 to 100, not {percent}."))),
    }
}

/// Holds absolute amounts within the queue's absolute maximum, and that within its parent's, which it may inherit.
fn bound(share: &mut Share, ceiling: Resources, ground: &Ground<'_>, path: &str) -> Result<(), Problem> {
    let within = |what: &str, own: Resources, whose: &str, most: Resources| {
        if most == Resources::NONE || !ground.calculator.exceeds(ground.sizes.iter().copied().sum(), own, most) {
            return Ok(());
        }
        let (path, own, most) = (quoted(path), ground.write(own), ground.write(most));
        Err(ProblemKind::Refused.because(format!("The {what} of {path} is {own}, above {whose} maximum of {most}.")))
    };
    within("maximum", share.absolute_maximum, "its parent's", ceiling)?;
    if share.absolute_maximum == Resources::NONE && share.absolute != Resources::NONE {
        share.absolute_maximum = ceiling;
        return within("capacity", share.absolute, "its parent's", ceiling);
    }
    within("capacity", share.absolute, "its", share.absolute_maximum)
}
