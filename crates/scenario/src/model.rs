//! A valid scenario, with every name resolved and everything missing supplied.

use headroom_scheduler::settings::Settings;
use headroom_scheduler::{
    AppId, Attributes, AttributesId, Constraint, Execution, Lineup, Millis, NodeId, PartitionId, Proximity, RackId,
    Resources, Scheduler, Submission, Table, UserId,
};
pub use headroom_scheduler::{NodeSpec as Node, Partition};
use serde::{Deserialize, Serialize};

use crate::Profile;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub duration: Millis,
    pub heartbeat_interval: Millis,
    pub settings: Settings,
    pub policy: Policy,
    /// The default partition, then each label in the order in which nodes first carry it.
    pub partitions: Table<PartitionId, Partition>,
    /// The racks of the nodes in order of first use, then any that only apps name.
    pub racks: Table<RackId, String>,
    pub attributes: Table<AttributesId, Attributes>,
    /// A node's name is `n` and its position, counted from 1. Those that events add come last, in the order in which they join.
    pub nodes: Table<NodeId, Node>,
    pub users: Table<UserId, String>,
    /// By submit time, then file order.
    pub apps: Table<AppId, App>,
    /// What generated apps are drawn from.
    pub classes: Vec<JobClass>,
    /// In file order.
    pub events: Vec<Event>,
}

impl Scenario {
    /// The scheduler as it is just before time 0.
    pub fn scheduler(&self) -> Scheduler {
        self.scheduler_with(Lineup::ALL)
    }

    pub fn scheduler_with(&self, lineup: Lineup) -> Scheduler {
        Scheduler::new(&self.settings, &self.partitions, &self.attributes, &self.nodes, lineup)
    }

    pub fn submission(&self, app: AppId) -> Submission<'_> {
        let App { name, queue, user, priority, lifetime, master, .. } = &self.apps[app];
        let (user, priority, lifetime, master) = (*user, *priority, *lifetime, *master);
        let (user_name, groups) = (&self.users[user], self.settings.admission.groups_of(&self.users[user]));
        Submission { app, name, queue, user, user_name, groups, priority, lifetime, master }
    }

    /// Whether it needs no other selectors, at the start or after any refresh.
    pub fn can_run_with(&self, lineup: Lineup) -> bool {
        let mut files = self.events.iter().filter_map(|event| event.action.file());
        lineup.suits(&self.settings) && files.all(|file| lineup.suits(file))
    }

    /// In the order in which they happen, which is that of [`Scheduler::refreshes`].
    pub fn refreshes(&self) -> Vec<&Event> {
        let mut events = self.events.iter().filter(|event| matches!(event.action, Action::Refresh(_))).collect();
        headroom_scheduler::sort::by_key(&mut events, |event: &&Event| event.at);
        events
    }

    /// Whether these tasks get opportunistic containers, for which the ResourceManager must allow them.
    #[inline]
    pub fn is_opportunistic(&self, tasks: &TaskGroup) -> bool {
        self.settings.placement.enabled && tasks.execution == Execution::Opportunistic
    }

    /// How near a node is to the places that these tasks name, if they name any. The scheduler may book it as farther.
    pub fn proximity(&self, tasks: &TaskGroup, node: NodeId) -> Option<Proximity> {
        let rack = self.nodes[node].rack;
        if tasks.hosts.contains(&node) {
            Some(Proximity::NodeLocal)
        } else if tasks.racks.contains(&rack) || tasks.hosts.iter().any(|&host| self.nodes[host].rack == rack) {
            Some(Proximity::RackLocal)
        } else {
            (!tasks.hosts.is_empty() || !tasks.racks.is_empty()).then_some(Proximity::OffSwitch)
        }
    }

    /// How long `work` takes one of these tasks on a node. A task that names only racks is at home in them.
    #[inline]
    pub fn duration_on(&self, tasks: &TaskGroup, node: NodeId, work: Millis) -> Millis {
        if tasks.rack_local_slowdown == 1.0 && tasks.off_switch_slowdown == 1.0 {
            return work;
        }
        let factor = match self.proximity(tasks, node) {
            Some(Proximity::RackLocal) if !tasks.hosts.is_empty() => tasks.rack_local_slowdown,
            Some(Proximity::OffSwitch) => tasks.off_switch_slowdown,
            _ => 1.0,
        };
        (work as f64 * factor).round() as Millis
    }

    /// Whether a run follows what containers really use, which it does only on nodes that have queues.
    pub fn measures_use(&self) -> bool {
        let nodes = &self.settings.node_manager;
        self.settings.has_node_queues()
            && (nodes.oversubscription.is_some() || nodes.elastic_memory || self.apps.iter().any(App::has_profile))
    }
}

impl App {
    /// The times after its submission at which one of its task groups may first be asked for.
    pub fn late_asks(&self) -> impl Iterator<Item = Millis> {
        self.tasks.iter().map(|tasks| tasks.not_before).filter(|&at| at > self.submit)
    }

    pub(crate) fn has_profile(&self) -> bool {
        self.tasks.iter().any(TaskGroup::has_profile)
    }
}

impl TaskGroup {
    pub(crate) fn has_profile(&self) -> bool {
        self.memory_use.is_written() || self.cpu_use.is_written()
    }
}

/// Behaviour that Hadoop has no property for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub executor: Executor,
}

/// What starts and stops the containers on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Executor {
    /// Any that comes with Hadoop. It kills a container that it is told to pause.
    Stock,
    Pausing,
}

/// How an ApplicationMaster goes about its tasks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MasterKind {
    /// A container for each task, one stage after another.
    Stages,
    /// The next stage starts early, once this share of the present one has finished, and waits for the rest.
    MapReduce { slow_start: f64 },
    /// A group's containers share its work, and all end when that is done.
    Pool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct App {
    pub name: String,
    /// A short name or a path, as written: the scheduler decides whether it exists.
    pub queue: String,
    pub user: UserId,
    pub submit: Millis,
    pub priority: i32,
    /// In seconds, if it asks for one.
    pub lifetime: Option<i64>,
    /// The size of the ApplicationMaster's container; `None` for an unmanaged one.
    pub master: Option<Resources>,
    pub master_kind: MasterKind,
    /// Whether it releases the containers that it is warned about, instead of waiting for their death.
    pub hands_back: bool,
    /// Whether its guaranteed tasks will take opportunistic containers from the second round.
    pub oversubscribes: bool,
    pub blacklisted_hosts: Vec<NodeId>,
    pub blacklisted_racks: Vec<RackId>,
    pub tasks: Vec<TaskGroup>,
    /// If it was generated, its position in [`Scenario::classes`].
    pub class: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobClass {
    /// Its jobs are named this, a dash and a number.
    pub name: String,
    /// Its position in `[[workloads]]`. A `mixed` entry makes several classes.
    pub entry: usize,
    /// Empty if it starts from none.
    pub preset: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskGroup {
    pub count: u32,
    pub size: Resources,
    /// `None` for tasks that never end.
    pub duration: Option<Millis>,
    pub priority: i32,
    pub stage: i32,
    /// A time of the run, before which it is not asked for.
    pub not_before: Millis,
    /// Without repeats, like `racks`.
    pub hosts: Vec<NodeId>,
    pub racks: Vec<RackId>,
    pub relax_locality: bool,
    /// Factors of `duration`; see [`Scenario::duration_on`].
    pub rack_local_slowdown: f64,
    pub off_switch_slowdown: f64,
    /// As written: the scheduler decides whether it exists. Empty means the default partition.
    pub label: Option<String>,
    /// As asked for; see [`Scenario::is_opportunistic`].
    pub execution: Execution,
    /// Counted from when an opportunistic container is placed.
    pub promote_after: Option<Millis>,
    pub memory_use: Profile,
    pub cpu_use: Profile,
    /// All must hold. With any, there are no hosts, racks or label.
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Millis,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    KillApp(AppId),
    RemoveNode(NodeId),
    AddNodes(Vec<NodeId>),
    /// A queue refresh, with all the settings in the file. What is running by then may yet make Hadoop refuse it.
    Refresh(Result<Box<Settings>, Refused>),
}

/// A refresh that Hadoop would refuse even on an idle cluster. Later ones do not have its change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refused {
    pub reason: String,
    /// The settings in the file, if Hadoop can read them. It then finds the fault only as it applies them.
    pub file: Option<Box<Settings>>,
    /// Whether it can read the old file again. Absolute amounts may compare differently once there are nodes.
    pub reloads: bool,
}

impl Action {
    /// The settings that a refresh tries to put in force.
    pub fn file(&self) -> Option<&Settings> {
        match self {
            Self::Refresh(Ok(file) | Err(Refused { file: Some(file), .. })) => Some(file),
            _ => None,
        }
    }
}
