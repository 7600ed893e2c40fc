//! Settings as an answer names them, and as a fix changes them.

use headroom_scenario::catalog::{self, Scope, Setting, queue};
use headroom_scheduler::{AppId, PartitionId, QueueId};

use super::case::Case;
use super::{Change, Key, Remedy};
use crate::shares::Configured;

/// One setting, of one queue if it is a queue's.
#[derive(Clone)]
pub(super) struct Knob {
    property: String,
    /// As `--set` takes it.
    path: String,
    name: String,
    remedy: Remedy,
}

impl Knob {
    pub fn of(setting: &Setting) -> Self {
        let (key, property) = (setting.key, setting.property());
        let (path, remedy) = match setting.scope {
            Scope::Policy => (format!("policy.{key}"), Remedy::Policy),
            Scope::Preemption => (format!("preemption.{key}"), Remedy::Hadoop),
            Scope::Scheduler => (format!("scheduler.{key}"), Remedy::Hadoop),
            _ => (format!("hadoop.\"{key}\""), Remedy::Hadoop),
        };
        let is_whole = setting.scope == Scope::Hadoop || property == catalog::MONITOR_SWITCH;
        let name = if is_whole { property.splitn(3, '.').last().unwrap_or(key) } else { key };
        Self { name: name.into(), property, path, remedy }
    }

    /// For a key of the scheduler's with a name in it.
    pub fn of_name(setting: &Setting, name: &str) -> Self {
        let name = setting.key.replace('*', name);
        let property = [catalog::SCHEDULER_PREFIX, &name].concat();
        Self { path: format!("scheduler.{}", quoted(&name)), name, property, remedy: Remedy::Hadoop }
    }

    pub fn is(&self, value: impl ToString) -> Key {
        let prefix = self.property.strip_suffix(&self.name).unwrap_or_default();
        Key { prefix: prefix.into(), name: self.name.clone(), value: value.to_string() }
    }

    /// `value` is TOML, and `title` says what it does.
    pub fn to(&self, value: impl ToString, title: impl Into<String>) -> Change {
        let keys = (self.remedy == Remedy::Hadoop).then(|| self.property.clone()).into_iter().collect();
        let set = vec![format!("{}={}", self.path, value.to_string())];
        Change { title: title.into(), set, keys, remedy: self.remedy }
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Case<'_> {
    pub fn knob(self, queue: QueueId, setting: &Setting) -> Knob {
        self.knob_named(queue, setting.key.into())
    }

    pub fn knob_named(self, queue: QueueId, name: String) -> Knob {
        let (path, name) = self.place_of_setting(queue, &name);
        let (rest, found) = ([&path, ".", &name].concat(), self.scheduler.find_queue(&path));
        let is_created = found.is_ok_and(|owner| self.scheduler.queues()[owner].created.is_some());
        // A table of its own would make a configured queue of a created one.
        let path = match is_created || name.starts_with("user-settings.") {
            true => format!("scheduler.{}", quoted(&rest)),
            false => format!("queues.{}.{name}", quoted(&path)),
        };
        Knob { property: [catalog::SCHEDULER_PREFIX, &rest].concat(), path, name, remedy: Remedy::Hadoop }
    }

    fn share_knob(self, queue: QueueId, partition: PartitionId, plain: &Setting, labelled: &Setting) -> Knob {
        match self.label(partition) {
            "" => self.knob(queue, plain),
            label => self.knob_named(queue, labelled.key.replace('*', label)),
        }
    }

    pub fn capacity_knob(self, queue: QueueId, partition: PartitionId) -> Knob {
        self.share_knob(queue, partition, &queue::CAPACITY, &queue::LABEL_CAPACITY)
    }

    pub fn maximum_knob(self, queue: QueueId, partition: PartitionId) -> Knob {
        self.share_knob(queue, partition, &queue::MAXIMUM_CAPACITY, &queue::LABEL_MAXIMUM)
    }

    pub fn master_share_knob(self, queue: QueueId, partition: PartitionId) -> Knob {
        self.share_knob(queue, partition, &queue::MAXIMUM_AM_SHARE, &queue::LABEL_AM_SHARE)
    }

    pub fn guarantee_of(self, queue: QueueId, partition: PartitionId) -> Configured {
        Configured::guarantee(self.settings(), &self.queue_settings(queue).shares[partition])
    }

    pub fn maximum_of(self, queue: QueueId, partition: PartitionId) -> Configured {
        Configured::maximum(self.settings(), &self.queue_settings(queue).shares[partition])
    }

    pub fn capacity_key(self, queue: QueueId, partition: PartitionId) -> Key {
        self.capacity_knob(queue, partition).is(self.guarantee_of(queue, partition).value(self.settings()))
    }

    pub fn maximum_key(self, queue: QueueId, partition: PartitionId) -> Key {
        self.maximum_knob(queue, partition).is(self.maximum_of(queue, partition).value(self.settings()))
    }

    /// A change to an app itself.
    pub fn app_change(self, app: AppId, key: &str, value: impl ToString, title: String) -> Change {
        let set = format!("apps.{}.{key}={}", quoted(&self.words.scenario.apps[app].name), value.to_string());
        Change { title, set: vec![set], keys: Vec::new(), remedy: Remedy::Workload }
    }
}
