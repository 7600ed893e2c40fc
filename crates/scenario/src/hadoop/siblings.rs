//! What legacy mode demands of a parent's children taken together: Hadoop's `AbstractParentQueue.setChildQueues`.

use headroom_scheduler::settings::Capacity;
use headroom_scheduler::{Release, Resources};

use super::capacities::{Capacities, Ground, of_label};
use super::{Config, amounts};
use crate::ProblemKind;
use crate::catalog::{Setting, queue, scheduler};
use crate::edit::{capacity_field, maximum_field};
use crate::problem::quoted;

/// How far from 100% a sum may be, as a fraction.
const TOLERANCE: f32 = 0.0005;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Percent,
    Weight,
    Absolute,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Percent => "a percentage",
            Self::Weight => "a weight",
            Self::Absolute => "absolute amounts",
        }
    }
}

pub(super) fn mixing_hint() -> String {
    format!("To mix them, set `{}` to false.", scheduler::LEGACY_MODE.key)
}

impl Capacities<'_> {
    pub fn check_children(&self, config: &mut Config<'_>, ground: &Ground<'_>, children: &[Self]) {
        let allow_zero = config.of_queue(&queue::ALLOW_ZERO_SUM, &self.path, Setting::flag).unwrap_or(false);
        if !self.readable || children.iter().any(|child| !child.readable) {
            return;
        }
        if !ground.is_legacy {
            return self.check_vectors(config, ground, children);
        }
        if config.release() == Release::V3_3 {
            return self.check_children_as_before(config, ground, children);
        }
        let Some((theirs, own)) = self.kind_of(config, children).zip(self.kind_of(config, std::slice::from_ref(self)))
        else {
            return;
        };
        if theirs != own && self.path != "root" && [theirs, own].contains(&Kind::Absolute) {
            let (path, own, theirs) = (quoted(&self.path), own.name(), theirs.name());
            let message = format!("{path} has {own} and its children {theirs}. Both or neither must be absolute.");
            let problem = ProblemKind::Refused.because(message).with_hint(mixing_hint());
            return config.report(self.last_written(config, children, ""), problem);
        }
        for label in self.shares.keys() {
            match theirs {
                Kind::Percent => self.check_sum(config, children, label, own == Kind::Percent && !allow_zero),
                Kind::Absolute => self.check_amounts(config, ground, children, label),
                Kind::Weight => {}
            }
        }
        for child in children.iter().filter(|child| child.share("").capacity == Capacity::Absolute) {
            if let Some(label) = child.shares.keys().find(|&label| !self.shares.contains_key(label)) {
                let (path, of_label) = (quoted(&child.path), of_label(label));
                let message = format!("{path} has absolute amounts{of_label}, of which its parent has none.");
                config.report(capacity_field(&child.path, label), ProblemKind::Refused.because(message));
            }
        }
    }

    /// In Hadoop 3.3 the children of root may mix kinds in any order, and sums then go unchecked.
    fn check_children_as_before(&self, config: &mut Config<'_>, ground: &Ground<'_>, children: &[Self]) {
        let is_absolute = |queue: &Self| queue.share("").capacity == Capacity::Absolute;
        if let Some(other) =
            children.iter().find(|child| self.path != "root" && is_absolute(child) != is_absolute(self))
        {
            let (path, child) = (quoted(&self.path), quoted(&other.path));
            let message = format!("Both {path} and {child} must have absolute amounts, or neither.");
            return config.report(capacity_field(&other.path, ""), ProblemKind::Refused.because(message));
        }
        for label in self.shares.keys() {
            if !children.iter().any(is_absolute) {
                self.check_sum(config, children, label, true);
            }
            self.check_amounts(config, ground, children, label);
        }
    }

    /// The one kind that the queues use, over this parent's labels.
    fn kind_of(&self, config: &mut Config<'_>, queues: &[Self]) -> Option<Kind> {
        let mut users: [Option<(&Self, &str, Kind)>; 3] = [None; 3];
        for (queue, label) in queues.iter().flat_map(|queue| self.shares.keys().map(move |&label| (queue, label))) {
            let share = queue.share(label);
            let is_absolute = match config.release() >= Release::V3_5 {
                true => share.capacity == Capacity::Absolute,
                false => share.absolute != Resources::NONE,
            };
            let uses = [
                (Kind::Percent, share.fraction() > 0.0),
                (Kind::Weight, share.weight().is_some() || queue.is_weighted_root),
                (Kind::Absolute, is_absolute),
            ];
            for (kind, _) in uses.into_iter().filter(|&(_, is_used)| is_used) {
                users[kind as usize] = Some((queue, label, kind));
                // Hadoop forgets the percentages that came before an absolute queue.
                users[Kind::Percent as usize].take_if(|_| kind == Kind::Absolute);
            }
        }
        let mut used = [users[1], users[2], users[0]].into_iter().flatten();
        match (used.next(), used.next()) {
            (Some((first, label, kind)), Some((second, _, other))) if first.path != "root" => {
                let (one, two) = (quoted(&first.path), quoted(&second.path));
                let message =
                    format!("{one} has {} and {two} {}. Siblings must all use one kind.", kind.name(), other.name());
                let problem = ProblemKind::Refused.because(message).with_hint(mixing_hint());
                config.report(capacity_field(&first.path, label), problem);
                None
            }
            (first, _) => Some(first.map_or(Kind::Percent, |(_, _, kind)| kind)),
        }
    }

    fn check_sum(&self, config: &mut Config<'_>, children: &[Self], label: &str, strict: bool) {
        let sum: f32 = children.iter().map(|child| child.share(label).fraction()).sum();
        let (own, path, of_label) = (self.share(label).fraction(), quoted(&self.path), of_label(label));
        if (1.0 - sum).abs() <= TOLERANCE {
            if strict && own <= 0.0 {
                let message = format!("{path} has no capacity{of_label}, so its children can have none either.");
                let own = Some(capacity_field(&self.path, label)).filter(|field| config.text(field).is_some());
                let field = own.unwrap_or_else(|| self.last_written(config, children, label));
                config.report(field, ProblemKind::Refused.because(message));
            }
        } else if sum > TOLERANCE || (strict && own > TOLERANCE) {
            let percent = (f64::from(sum) * 1e5).round() / 1e3;
            let message = format!("The capacities{of_label} under {path} add up to {percent}, not 100.");
            let hint = breakdown(config, children, label);
            config.report(
                self.last_written(config, children, label),
                ProblemKind::Refused.because(message).with_hint(hint),
            );
        }
    }

    fn check_amounts(&self, config: &mut Config<'_>, ground: &Ground<'_>, children: &[Self], label: &str) {
        let (own, sum) = (self.share(label).absolute, children.iter().map(|child| child.share(label).absolute).sum());
        if own != Resources::NONE && ground.calculator.exceeds(ground.size_of(label), sum, own) {
            let (path, of_label, sum, own) =
                (quoted(&self.path), of_label(label), ground.write(sum), ground.write(own));
            let message = format!("The capacities{of_label} under {path} add up to {sum}, above its own {own}.");
            config.report(self.last_written(config, children, label), ProblemKind::Refused.because(message));
        }
    }

    /// Outside legacy mode, the only refusals are the crashes of the division itself.
    fn check_vectors(&self, config: &mut Config<'_>, ground: &Ground<'_>, children: &[Self]) {
        for (label, _) in self.shares.iter().filter(|(_, share)| share.vector.is_some() && self.path != "root") {
            let field = capacity_field(&self.path, label);
            let names = amounts::entries(config.text(&field).unwrap_or_default());
            if let Some((name, _)) = names.iter().find(|(name, _)| amounts::kind_of(name, ground.resources).is_none()) {
                config.report(field, ProblemKind::Refused.because(format!("There is no resource {}.", quoted(name))));
            }
        }
        for label in self.shares.keys() {
            for child in children.iter().filter(|child| child.has_weight_as_maximum(label)) {
                let problem = ProblemKind::Refused.because("A maximum cannot be a weight.");
                config.report(maximum_field(&child.path, label), problem);
            }
        }
    }

    /// Where to point when the children as a whole are at fault.
    fn last_written(&self, config: &Config<'_>, children: &[Self], label: &str) -> crate::Field {
        let mut fields = children.iter().rev().chain([self]).map(|queue| capacity_field(&queue.path, label));
        fields.find(|field| config.text(field).is_some()).unwrap_or_else(|| queue::CHILDREN.of_queue(&self.path))
    }
}

fn breakdown(config: &Config<'_>, children: &[Capacities<'_>], label: &str) -> Option<String> {
    let written = |child: &Capacities<'_>| config.text(&capacity_field(&child.path, label)).unwrap_or("0");
    if children.iter().any(|child| amounts::is_vector(written(child))) {
        let key = scheduler::LEGACY_MODE.key;
        return Some(format!(
            "Percentages and weights in brackets count only if `{key}` is false, and amounts need memory."
        ));
    }
    let parts = children.iter().map(|child| {
        let percent = if let Capacity::Percent(percent) = child.share(label).capacity { percent } else { 0.0 };
        format!("{} has {percent}", quoted(child.path.rsplit('.').next().unwrap_or_default()))
    });
    (children.len() <= 8).then(|| parts.collect::<Vec<_>>().join(", ") + ".")
}
