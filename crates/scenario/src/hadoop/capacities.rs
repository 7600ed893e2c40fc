//! A queue's capacities by label, and the sums on which Hadoop insists.

use std::collections::{BTreeMap, BTreeSet};

use headroom_scheduler::settings::{Capacity, Share};

use super::{Config, Properties};
use crate::catalog::{SCHEDULER_PREFIX, Setting, queue};
use crate::edit::capacity_field;
use crate::problem::quoted;
use crate::{Field, Problem, ProblemKind, limits};

/// How far from 100% a sum may be, as a fraction.
const TOLERANCE: f32 = 0.0005;
const LARGEST_WEIGHT: f32 = 10_000.0;

/// What Hadoop holds for a label that a queue has no key for.
pub(super) const NO_SHARE: Share =
    Share { accessible: false, capacity: Capacity::Percent(0.0), maximum_percent: 0.0, maximum_am_share: 0.0 };

/// The labels for which each queue has a key. Root counts those of every path, declared or not.
pub(super) type ConfiguredLabels<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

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
        let all = labels.entry("root").or_default();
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
    path: String,
    /// The default partition is the empty label.
    shares: BTreeMap<&'a str, Share>,
    /// Root has 100% whatever is written, but a weight there still loosens the check on its children.
    weighted: bool,
    /// False once a value was reported, after which a complaint about sums would only mislead.
    readable: bool,
}

impl<'a> Capacities<'a> {
    pub fn read(config: &mut Config<'_>, path: &str, labels: &ConfiguredLabels<'a>, am_share: f32) -> Self {
        let errors = config.problems.errors();
        let mut capacities = Self { path: path.into(), shares: BTreeMap::new(), weighted: false, readable: true };
        for label in std::iter::once("").chain(labels.get(path).into_iter().flatten().copied()) {
            let written = capacity(config, path, label);
            capacities.weighted |= matches!(written, Capacity::Weight(_));
            let own_am_share = (!label.is_empty()).then(|| queue::LABEL_AM_SHARE.of_label(path, label));
            let own_am_share =
                own_am_share.and_then(|field| config.read(&queue::LABEL_AM_SHARE, field, Setting::number));
            let share = Share {
                accessible: false,
                capacity: if path == "root" { Capacity::Percent(100.0) } else { written },
                maximum_percent: maximum(config, path, label, written),
                maximum_am_share: own_am_share.unwrap_or(am_share),
            };
            capacities.shares.insert(label, share);
        }
        capacities.readable = config.problems.errors() == errors;
        capacities
    }

    pub fn share(&self, label: &str) -> Share {
        self.shares.get(label).copied().unwrap_or(NO_SHARE)
    }

    fn fraction(&self, label: &str) -> f32 {
        match self.share(label).capacity {
            Capacity::Percent(percent) => percent / 100.0,
            Capacity::Weight(_) => 0.0,
        }
    }

    /// The checks of Hadoop's `AbstractParentQueue.setChildQueues`.
    pub fn check_children(&self, config: &mut Config<'_>, children: &[Self]) {
        let allow_zero = config.of_queue(&queue::ALLOW_ZERO_SUM, &self.path, Setting::flag).unwrap_or(false);
        if !self.readable || children.iter().any(|child| !child.readable) {
            return;
        }
        if self.path != "root" {
            self.check_one_mode(config, std::slice::from_ref(self));
        }
        if self.check_one_mode(config, children) {
            return;
        }
        let strict = !self.weighted && !allow_zero;
        for label in self.shares.keys() {
            let sum: f32 = children.iter().map(|child| child.fraction(label)).sum();
            let (own, path) = (self.fraction(label), quoted(&self.path));
            let of_label = if label.is_empty() { String::new() } else { format!(" for label {}", quoted(label)) };
            if (1.0 - sum).abs() <= TOLERANCE {
                if strict && own <= 0.0 {
                    let message = format!("{path} has no capacity{of_label}, so its children can have none either.");
                    config.report(capacity_field(&self.path, label), ProblemKind::Refused.because(message));
                }
            } else if sum > TOLERANCE || (strict && own > TOLERANCE) {
                let percent = (f64::from(sum) * 1e5).round() / 1e3;
                let message = format!("The capacities{of_label} under {path} add up to {percent}, not 100.");
                let fields = children.iter().rev().map(|child| capacity_field(&child.path, label));
                let written =
                    fields.chain([capacity_field(&self.path, label)]).find(|field| config.text(field).is_some());
                let problem = ProblemKind::Refused.because(message).with_hint(breakdown(children, label));
                config.report(written.unwrap_or_else(|| queue::CHILDREN.of_queue(&self.path)), problem);
            }
        }
    }

    /// Whether the queues use weights, over this parent's labels. They must not use percentages as well.
    fn check_one_mode(&self, config: &mut Config<'_>, queues: &[Self]) -> bool {
        let mut shares = queues.iter().flat_map(|queue| self.shares.keys().map(move |&label| (queue, label)));
        let weighted = shares.clone().find(|(queue, label)| matches!(queue.share(label).capacity, Capacity::Weight(_)));
        let Some((weighted, label)) = weighted else { return false };
        if let Some((other, _)) = shares.find(|(queue, label)| queue.fraction(label) > 0.0) {
            let (first, second) = (quoted(&weighted.path), quoted(&other.path));
            let message =
                format!("{first} has a weight and {second} a percentage. Siblings must all use one or the other.");
            config.report(capacity_field(&weighted.path, label), ProblemKind::Refused.because(message));
        }
        true
    }
}

fn breakdown(children: &[Capacities<'_>], label: &str) -> Option<String> {
    let parts = children.iter().map(|child| {
        let (Capacity::Percent(amount) | Capacity::Weight(amount)) = child.share(label).capacity;
        format!("{} has {amount}", quoted(child.path.rsplit('.').next().unwrap_or_default()))
    });
    (children.len() <= 8).then(|| parts.collect::<Vec<_>>().join(", ") + ".")
}

fn capacity(config: &mut Config<'_>, path: &str, label: &str) -> Capacity {
    let field = capacity_field(path, label);
    let Some(text) = config.text(&field) else { return NO_SHARE.capacity };
    let read = match text.strip_suffix('w') {
        Some(weight) => queue::CAPACITY.number(weight).and_then(|weight| match weight {
            -1.0 => Ok(NO_SHARE.capacity),
            0.0..=LARGEST_WEIGHT => Ok(Capacity::Weight(weight)),
            _ => {
                Err(ProblemKind::Refused.because(format!("A weight must be from 0 to {LARGEST_WEIGHT}, not {weight}.")))
            }
        }),
        None if path == "root" => Ok(NO_SHARE.capacity),
        None if is_absolute(text) => Err(absolute(text)),
        None => queue::CAPACITY.number(text).and_then(percentage).map(Capacity::Percent),
    };
    read.map_err(|problem| config.report(field, problem)).unwrap_or(NO_SHARE.capacity)
}

fn maximum(config: &mut Config<'_>, path: &str, label: &str, capacity: Capacity) -> f32 {
    let field = match label {
        "" => queue::MAXIMUM_CAPACITY.of_queue(path),
        _ => queue::LABEL_MAXIMUM.of_label(path, label),
    };
    let Some(text) = config.text(&field) else { return 100.0 };
    let read = match label {
        _ if path == "root" && (!label.is_empty() || is_absolute(text)) => Ok(100.0),
        _ if is_absolute(text) => Err(absolute(text)),
        "" => queue::MAXIMUM_CAPACITY.number(text).map(|percent| if percent == -1.0 { 100.0 } else { percent }),
        _ => queue::MAXIMUM_CAPACITY.number(text).and_then(percentage),
    };
    let percent = read.map_err(|problem| config.report(field.clone(), problem)).unwrap_or(100.0);
    if percent < 0.0 {
        config.report(
            field,
            ProblemKind::BadInput.because("A maximum cannot be negative, except for -1, which means 100."),
        );
    } else if matches!(capacity, Capacity::Percent(guaranteed) if guaranteed > percent)
        && path.rfind('.') == Some("root".len())
    {
        // Further down, the two are percentages of different things.
        let message =
            format!("The maximum of {} is below its capacity, so it can never use its guarantee.", quoted(path));
        config.report(field, ProblemKind::Doubtful.because(message));
    }
    percent
}

fn percentage(percent: f32) -> Result<f32, Problem> {
    match percent {
        0.0..=100.0 => Ok(percent),
        _ => Err(ProblemKind::Refused.because(format!("A capacity must be from 0 to 100, not {percent}."))),
    }
}

fn is_absolute(text: &str) -> bool {
    text.trim_start().starts_with('[')
}

fn absolute(text: &str) -> Problem {
    ProblemKind::BadInput
        .because(format!("Not modelled: absolute capacities, such as {}. Hadoop has them.", quoted(text)))
        .with_hint("To run this, write it as a percentage of the parent queue.".to_owned())
}
