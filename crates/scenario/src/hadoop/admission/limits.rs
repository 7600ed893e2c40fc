//! Limits on parallel apps, lifetimes and users' weights, with what each queue inherits of them.

use headroom_scheduler::Release;
use headroom_scheduler::settings::{Admission, ByName, Creation, QueueAdmission, QueueSettings};

use super::{access, templates};
use crate::catalog::{SCHEDULER_PREFIX, Setting, queue, scheduler, yarn};
use crate::hadoop::Config;
use crate::problem::quoted;
use crate::{Field, Problem, ProblemKind};

pub(super) fn of_cluster(config: &mut Config<'_>) -> Admission {
    let lifetime_interval = match config.global(&yarn::LIFETIME_INTERVAL, Setting::whole) {
        interval @ 1.. => interval,
        _ => crate::hadoop::config::default_of(&yarn::LIFETIME_INTERVAL, Setting::whole),
    };
    let mut admission = Admission {
        parallel_apps_per_user: i32::MAX,
        lifetime_interval: lifetime_interval as u64,
        ..Admission::default()
    };
    for property in config.properties.iter() {
        let key = property.name.strip_prefix(SCHEDULER_PREFIX).and_then(|key| key.strip_prefix("user."));
        let Some(user) = key.and_then(|key| key.strip_suffix(queue::PARALLEL_APPS.key)) else { continue };
        let read = match user.strip_suffix('.') {
            Some(user) => plain_int(&property.value).map(|limit| admission.parallel_apps_by_user.set(user, limit)),
            None if user.is_empty() => (scheduler::USER_PARALLEL_APPS.whole(&property.value))
                .map(|limit| admission.parallel_apps_per_user = limit as i32),
            None => continue,
        };
        if let Err(problem) = read {
            let hint = "Hadoop starts all the same, and fails on the first app that it applies to.".to_owned();
            let problem = Problem { kind: ProblemKind::Doubtful, ..problem }.with_hint(hint);
            config.report(Field::property(&property.name), problem);
        }
    }
    admission
}

/// Unlike most numbers, these take no spaces around them.
fn plain_int(text: &str) -> Result<i32, Problem> {
    let key = queue::PARALLEL_APPS.key;
    text.parse()
        .map_err(|_| ProblemKind::Refused.because(format!("`{key}` must be digits alone, not {}.", quoted(text))))
}

pub(super) fn of_queues(config: &mut Config<'_>, root: &mut QueueSettings) {
    let parallel_apps = config.int(&scheduler::PARALLEL_APPS);
    let mut weights = Vec::new();
    for property in config.properties.iter() {
        let key = property.name.strip_prefix(SCHEDULER_PREFIX).and_then(|key| key.strip_suffix(".weight"));
        let Some((path, user)) = key.and_then(|key| key.split_once(".user-settings.")) else { continue };
        // Hadoop 3.3 overlooks the weight of a user whose name has other characters.
        if config.release() == Release::V3_3 && !user.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            continue;
        }
        weights.push(Weight { path, user, field: Field::property(&property.name), value: 1.0 });
    }
    headroom_scheduler::sort::by_key(&mut weights, |weight| weight.path);
    Reader { config, parallel_apps, weights, inherited: Vec::new() }.queue("root", root, None);
}

#[derive(Clone)]
struct Weight<'a> {
    path: &'a str,
    user: &'a str,
    field: Field,
    value: f32,
}

/// In seconds.
#[derive(Clone, Copy)]
struct Lifetimes {
    maximum: i64,
    default: i64,
    /// Whether this queue or one above it sets the default.
    has_default: bool,
}

struct Reader<'a, 'b> {
    config: &'b mut Config<'a>,
    parallel_apps: i32,
    /// By path.
    weights: Vec<Weight<'a>>,
    /// Those of the queues from the root down to the one being read.
    inherited: Vec<Weight<'a>>,
}

impl Reader<'_, '_> {
    fn queue(&mut self, path: &str, queue: &mut QueueSettings, above: Option<Lifetimes>) {
        let (lifetimes, inherited, is_leaf) = (self.lifetimes(path, above), self.inherited.len(), queue.is_leaf());
        let parallel_apps = self.config.of_queue(&queue::PARALLEL_APPS, path, |_, text| plain_int(text));
        queue.admission = QueueAdmission {
            parallel_apps: parallel_apps.unwrap_or(self.parallel_apps),
            maximum_lifetime: lifetimes.maximum,
            default_lifetime: lifetimes.default,
            user_weights: self.own_weights(path),
            has_weights: !self.inherited.is_empty(),
            ..std::mem::take(&mut queue.admission)
        };
        access::read_lists(self.config, path, is_leaf, &mut queue.admission);
        if is_leaf {
            self.check_weights(path, queue.minimum_user_limit_percent);
        }
        for child in &mut queue.children {
            self.queue(&[path, ".", &child.name].concat(), child, Some(lifetimes));
        }
        if let Some(Creation { kind, blueprints, .. }) = &mut queue.admission.creation {
            for blueprint in blueprints {
                let (path, earlier) = ([path, ".", &blueprint.name].concat(), std::mem::take(self.config.problems));
                self.queue(&path, blueprint, Some(lifetimes));
                templates::finish(self.config, &path, blueprint, *kind);
                blueprint.admission.is_faulty |= templates::excuse(self.config, earlier, *kind);
            }
        }
        self.inherited.truncate(inherited);
    }

    fn lifetimes(&mut self, path: &str, above: Option<Lifetimes>) -> Lifetimes {
        let mut read = |setting| self.config.of_queue(setting, path, Setting::whole).filter(|&seconds| seconds >= 0);
        let (maximum, own) = (read(&queue::MAXIMUM_LIFETIME), read(&queue::DEFAULT_LIFETIME));
        let Some(above) = above else {
            let (maximum, default) = (maximum.unwrap_or(-1), own.unwrap_or(-1));
            // In Hadoop 3.3 root too takes its maximum for want of a default.
            let default = if default <= 0 && self.config.release() == Release::V3_3 { maximum } else { default };
            return Lifetimes { maximum, default, has_default: own.is_some() };
        };
        let maximum = maximum.unwrap_or(above.maximum);
        // Without a maximum, this loses the parent's default.
        let default = own.unwrap_or(if above.has_default { above.default.min(maximum) } else { maximum });
        if maximum > 0 && default > maximum {
            let message =
                format!("The default lifetime of {}, {default} s, tops its maximum, {maximum} s.", quoted(path));
            self.config.report(queue::DEFAULT_LIFETIME.of_queue(path), ProblemKind::Refused.because(message));
        }
        let has_default = above.has_default || own.is_some();
        Lifetimes { maximum, default: if default > 0 { default } else { maximum }, has_default }
    }

    fn own_weights(&mut self, path: &str) -> ByName<f32> {
        let (mut own, first) = (ByName::default(), self.weights.partition_point(|weight| weight.path < path));
        for weight in self.weights[first..].iter().take_while(|weight| weight.path == path) {
            let value = self.config.read(&queue::USER_WEIGHT, weight.field.clone(), Setting::number).unwrap_or(1.0);
            own.set(weight.user, value);
            self.inherited.push(Weight { value, ..weight.clone() });
        }
        own
    }

    fn check_weights(&mut self, leaf: &str, minimum_percent: f32) {
        let most = 100.0 / minimum_percent.min(100.0);
        let is_wrong = |&(at, weight): &(usize, &Weight<'_>)| {
            (weight.value < 0.0 || weight.value > most)
                && self.inherited[at + 1..].iter().all(|it| it.user != weight.user)
        };
        if let Some((_, Weight { user, field, value, .. })) = self.inherited.iter().enumerate().find(is_wrong) {
            let message =
                format!("The weight of {} in {} must be from 0 to {most}, not {value}.", quoted(user), quoted(leaf));
            let hint = format!("The bound is 100 over the leaf's `{}`.", queue::MINIMUM_USER_LIMIT.key);
            self.config.report(field.clone(), ProblemKind::Refused.because(message).with_hint(hint));
        }
    }
}
