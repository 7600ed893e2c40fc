//! Every key of a scenario, described once. Parsing, forms, spelling hints and the reference page all read this.

use crate::{Field, Section, limits};

/// Declares a static for each row, and `ALL`.
macro_rules! settings {
    ($($support:ident in $scope:ident {$(
        $name:ident $key:literal $title:literal: $kind:expr $(=> $default:literal)?, $meaning:literal;
    )*})*) => {
        $($(
            #[doc = $meaning]
            pub static $name: Setting = Setting {
                scope: Scope::$scope,
                key: $key,
                title: $title,
                kind: $kind,
                default: settings!(@default $($default)?),
                meaning: $meaning,
                support: Support::$support,
            };
        )*)*
        pub(super) static ALL: &[&Setting] = &[$($(&$name,)*)*];
    };
    (@default) => { None };
    (@default $default:literal) => { Some($default) };
}

pub mod own;
pub mod policy;
pub mod positions;
pub mod preemption;
pub mod queue;
mod reference;
pub mod releases;
pub mod scheduler;
mod value;
pub mod workload;
pub mod yarn;

pub use reference::reference_page;
pub(crate) use value::parse_float;

pub const SCHEDULER_PREFIX: &str = "yarn.scheduler.capacity.";
pub const PREEMPTION_PREFIX: &str = "yarn.resourcemanager.monitor.capacity.preemption.";
/// What `enabled` under `[preemption]` stands for.
pub const MONITOR_SWITCH: &str = "yarn.resourcemanager.scheduler.monitor.enable";

#[derive(Debug, PartialEq)]
pub struct Setting {
    pub scope: Scope,
    /// As written in its table. A `*` stands for a name, such as a label's or a user's.
    pub key: &'static str,
    /// A label for a form.
    pub title: &'static str,
    pub kind: Kind,
    /// `None` where the meaning says what happens without it.
    pub default: Option<&'static str>,
    pub meaning: &'static str,
    pub support: Support,
}

/// The table in which a key is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Top,
    Nodes,
    Label,
    App,
    Tasks,
    Event,
    /// A class of jobs, which also takes the keys of an app.
    Workload,
    Trace,
    Variant,
    /// Behaviour that Hadoop has no property for.
    Policy,
    Hadoop,
    Scheduler,
    Preemption,
    /// Any queue.
    Queue,
    Parent,
    Leaf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Flag,
    Whole {
        min: i64,
        max: i64,
    },
    Number {
        min: f64,
        max: f64,
    },
    /// Memory with a unit. `min` is in MB.
    Size {
        min: i64,
    },
    /// A time with a unit.
    Time,
    /// A percentage, a weight such as `2w`, or amounts in brackets.
    Capacity,
    /// One of these, exactly.
    Choice(&'static [&'static str]),
    /// One of these, in any letter case.
    Word(&'static [&'static str]),
    /// One of these in any letter case, or a typed [rule](crate::rule).
    Rule(&'static [&'static str]),
    List,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Modelled,
    /// Any value but the default would change a real cluster's decisions, and is reported.
    Unmodelled,
    /// Hadoop knows it, but it changes no decision of a run.
    Irrelevant,
}

const INT: Kind = Kind::Whole { min: i32::MIN as i64, max: i32::MAX as i64 };
const LONG: Kind = Kind::Whole { min: i64::MIN, max: i64::MAX };
const MILLIS: Kind = Kind::Whole { min: 0, max: limits::TIME_MS };
const INTERVAL: Kind = Kind::Whole { min: 1, max: limits::TIME_MS };
const FRACTION: Kind = Kind::Number { min: 0.0, max: limits::FACTOR };
/// Hadoop's tools write -1 for "no limit".
const FACTOR: Kind = Kind::Number { min: -1.0, max: limits::FACTOR };

pub fn all() -> impl Iterator<Item = &'static Setting> {
    [own::ALL, workload::ALL, policy::ALL, yarn::ALL, scheduler::ALL, preemption::ALL, queue::ALL]
        .into_iter()
        .flatten()
        .copied()
}

pub fn in_scope(scope: Scope) -> impl Iterator<Item = &'static Setting> {
    all().filter(move |setting| setting.scope == scope)
}

/// A Hadoop property that the catalog knows.
#[derive(Clone, Copy, Debug)]
pub struct Resolved<'a> {
    pub setting: &'static Setting,
    /// The path of its queue, if it belongs to one.
    pub queue: Option<&'a str>,
    /// Its key within its table.
    pub key: &'a str,
}

pub fn resolve(property: &str) -> Option<Resolved<'_>> {
    let find = |settings: &[&'static Setting], queue, key| {
        settings.iter().find(|setting| setting.matches(key)).map(|&setting| Resolved { setting, queue, key })
    };
    if property == MONITOR_SWITCH {
        find(preemption::ALL, None, preemption::ENABLED.key)
    } else if let Some(key) = property.strip_prefix(PREEMPTION_PREFIX) {
        find(preemption::ALL, None, key).filter(|_| key != preemption::ENABLED.key)
    } else if let Some(rest) = property.strip_prefix(SCHEDULER_PREFIX) {
        if !rest.starts_with("root.") {
            return find(scheduler::ALL, None, rest);
        }
        let mut dots = (0..rest.len()).filter(|&at| rest.as_bytes()[at] == b'.').take(limits::QUEUE_DEPTH + 2);
        dots.find_map(|dot| find(queue::ALL, Some(&rest[..dot]), &rest[dot + 1..]))
    } else {
        find(yarn::ALL, None, property)
    }
}

/// The setting that describes a field.
pub fn describe(field: &Field) -> Option<&'static Setting> {
    let scope = match field.section {
        Section::Hadoop => return resolve(&field.key).map(|resolved| resolved.setting),
        Section::Top => Scope::Top,
        Section::Nodes(_) => Scope::Nodes,
        Section::Label(_) => Scope::Label,
        Section::App(_) => Scope::App,
        Section::Tasks(..) | Section::WorkloadTasks(..) => Scope::Tasks,
        Section::Workload(_) if in_scope(Scope::App).any(|setting| setting.key == field.key) => Scope::App,
        Section::Workload(_) => Scope::Workload,
        Section::Variant(_) => Scope::Variant,
        Section::Event(_) => Scope::Event,
        Section::Policy => Scope::Policy,
    };
    if let Some(key) = field.key.strip_prefix("add-node.").filter(|_| scope == Scope::Event) {
        return in_scope(Scope::Nodes).find(|setting| setting.key == key);
    }
    in_scope(scope).find(|setting| setting.key == field.key)
}

impl Setting {
    /// Hadoop's full name for a setting of the whole cluster.
    pub fn property(&self) -> String {
        match self.scope {
            Scope::Scheduler => [SCHEDULER_PREFIX, self.key].concat(),
            Scope::Preemption if self.key == preemption::ENABLED.key => MONITOR_SWITCH.into(),
            Scope::Preemption => [PREEMPTION_PREFIX, self.key].concat(),
            _ => self.key.into(),
        }
    }

    /// The field of a setting that a scenario has once.
    pub fn field(&self) -> Field {
        match self.scope {
            Scope::Top => self.of(Section::Top),
            Scope::Policy => self.of(Section::Policy),
            _ => Field::property(self.property()),
        }
    }

    pub fn of(&self, section: Section) -> Field {
        Field::new(section, self.key)
    }

    pub fn of_queue(&self, path: &str) -> Field {
        Field::property([SCHEDULER_PREFIX, path, ".", self.key].concat())
    }

    /// For the keys under `accessible-node-labels.*`.
    pub fn of_label(&self, path: &str, label: &str) -> Field {
        Field::property([SCHEDULER_PREFIX, path, ".", &self.key.replace('*', label)].concat())
    }

    /// For the keys under `multi-node-sorting.policy.*`.
    pub fn of_policy(&self, name: &str) -> Field {
        Field::property([SCHEDULER_PREFIX, &self.key.replace('*', name)].concat())
    }

    /// The values that it lists, if it lists any.
    pub fn choices(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Choice(choices) | Kind::Word(choices) | Kind::Rule(choices) => choices,
            _ => &[],
        }
    }

    /// Whether a value leaves things as they are without it.
    pub fn is_default(&self, value: &str) -> bool {
        let value = value.trim();
        let same_number = |default| parse_float::<f64>(value).is_some_and(|value| parse_float(default) == Some(value));
        value.is_empty()
            || self.default.is_some_and(|default| value.eq_ignore_ascii_case(default) || same_number(default))
    }

    #[inline]
    fn matches(&self, key: &str) -> bool {
        // Each property is tried against many settings, and nearly all differ from it at one end.
        let (own, other) = (self.key.as_bytes(), key.as_bytes());
        if own.first() != other.first() || own.last() != other.last() && own.last() != Some(&b'*') {
            return false;
        }
        match self.key.split_once('*') {
            Some((before, after)) => {
                key.strip_prefix(before).is_some_and(|rest| rest.len() > after.len() && rest.ends_with(after))
            }
            None => self.key == key,
        }
    }
}
