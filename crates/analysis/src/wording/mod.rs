//! The words for things and for decisions, which the page, the command line and the JavaScript API share.

mod admission;
mod caption;
mod event;
mod happening;
mod node_queue;
mod node_use;

use headroom_scenario::{MasterKind, Scenario};
use headroom_scheduler::{
    AppId, Attributes, Constraint, Container, ContainerId, NodeId, QueueId, Resources, Selector, Table,
};
use headroom_sim::TaskId;

pub(crate) use self::admission::acl;
pub use self::admission::mapping;
use crate::palette::short_name;
use crate::view::{Axis, Link, Moment, Phrase, Subject};
use crate::{Palette, Tint, units};

/// Names the things of one run.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub scenario: &'a Scenario,
    pub palette: &'a Palette,
    pub queue_paths: &'a Table<QueueId, String>,
    /// Sizes are given in this resource.
    pub axis: Axis,
}

impl Wording<'_> {
    pub fn size(self, resources: Resources) -> String {
        self.axis.write(self.axis.of(resources))
    }

    /// What one container has, with any custom resources: `4 GB and 1 gpu`.
    pub fn portion(self, size: Resources) -> String {
        let first = if self.axis == Axis::Vcores { Axis::Vcores } else { Axis::Memory };
        self.amounts(&[first], size)
    }

    /// `6 GB and 2 vcores`
    pub fn full_size(self, size: Resources) -> String {
        self.amounts(&[Axis::Memory, Axis::Vcores], size)
    }

    /// The amounts on these axes, and on each custom one that has any.
    pub fn amounts(self, axes: &[Axis], size: Resources) -> String {
        let custom = Axis::custom(&self.scenario.settings).filter(|axis| axis.of(size) != 0);
        Phrase::list(axes.iter().copied().chain(custom).map(|axis| axis.write(axis.of(size)).into())).to_string()
    }

    /// Whether a container is one of a pool of executors, whose work outlives it.
    pub fn keeps_work(self, container: &Container) -> bool {
        self.scenario.apps[container.id.app].master_kind == MasterKind::Pool && !container.is_master
    }

    pub fn app(self, app: AppId) -> Phrase {
        self.of_app(app, self.scenario.apps[app].name.clone(), Subject::App(app.0))
    }

    pub fn container_name(self, id: ContainerId) -> String {
        format!("{} #{}", self.scenario.apps[id.app].name, id.number)
    }

    pub fn container(self, id: ContainerId) -> Phrase {
        self.of_app(id.app, self.container_name(id), id.into())
    }

    /// Counted from 1, with its group only if the app has several.
    pub fn task_name(self, task: TaskId) -> String {
        match self.scenario.apps[task.app].tasks.len() {
            1 => format!("task {}", task.index + 1),
            _ => format!("task {} of group {}", task.index + 1, task.group + 1),
        }
    }

    pub fn task(self, task: TaskId) -> Phrase {
        self.of_app(task.app, self.task_name(task), task.into())
    }

    pub fn node(self, node: NodeId) -> Phrase {
        let subject = Subject::Node(node.0);
        Phrase::link(subject.to_string(), Link::Select(subject), None)
    }

    pub fn queue_name(self, queue: QueueId) -> String {
        short_name(&self.queue_paths[queue]).to_owned()
    }

    pub fn queue_tint(self, queue: QueueId) -> Tint {
        self.palette.queue(&self.queue_paths[queue])
    }

    pub fn queue(self, queue: QueueId) -> Phrase {
        Phrase::link(self.queue_name(queue), Link::Select(Subject::Queue(queue.0)), Some(self.queue_tint(queue)))
    }

    fn of_app(self, app: AppId, text: String, subject: Subject) -> Phrase {
        Phrase::link(text, Link::Select(subject), Some(self.palette.app(app)))
    }
}

/// `disk=ssd, os=linux`
pub fn attributes(attributes: &Attributes) -> String {
    attributes.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

/// `disk!=hdd, os=linux`
pub fn constraints(constraints: &[Constraint]) -> String {
    let term = |it: &Constraint| [it.name.as_str(), if it.must_equal { "=" } else { "!=" }, &it.value].concat();
    constraints.iter().map(term).collect::<Vec<_>>().join(", ")
}

pub fn selector_name(selector: Selector) -> &'static str {
    match selector {
        Selector::QueuePriority => "queue priority",
        Selector::Reservation => "reserved container",
        Selector::Fifo => "FIFO, the main one",
        Selector::Balance => "balance",
        Selector::IntraQueue => "inside a queue",
        Selector::AppFair => "evening out apps",
        Selector::RequestAware => "request-aware",
    }
}

/// The time of `moment`, as a link to it.
pub fn time(moment: Moment) -> Phrase {
    Phrase::link(units::clock(moment.at), Link::Seek(moment), None)
}

/// For the start of a sentence.
fn in_words(number: usize) -> String {
    let words = ["No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
    words.get(number).map_or_else(|| units::grouped(number as u64), |&word| word.to_owned())
}

impl From<ContainerId> for Subject {
    fn from(ContainerId { app, attempt, number }: ContainerId) -> Self {
        Self::Container { app: app.0, attempt, number }
    }
}

impl From<TaskId> for Subject {
    fn from(TaskId { app, group, index }: TaskId) -> Self {
        Self::Task { app: app.0, group, index }
    }
}
