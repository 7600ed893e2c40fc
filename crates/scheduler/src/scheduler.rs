//! The scheduler's state, and the ways to look at it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::admission::{Account, Chores};
use crate::allocation::{FruitlessOffers, SecondRound, SortedNodes};
use crate::calculator::{AsSet, Counting, Scale};
use crate::node_load::LoadMonitor;
use crate::preemption::{Lineup, Monitor};
use crate::settings::Settings;
use crate::store::{Stage, Store};
use crate::{
    App, AppId, Attributes, AttributesId, Container, ContainerEvent, Decision, Node, NodeId, NodeSet, NodeSpec,
    Observer, Partition, PartitionId, Queue, QueueId, Resources, Slot, Table, UserId, Veto,
};

/// A ResourceManager's Capacity Scheduler and its preemption monitor.
///
/// The `handle_*` methods are its inputs. Each takes effect in full before it returns, and tells an [`Observer`] of
/// every decision on the way. The caller owns the clock, and orders inputs that fall on one instant.
#[derive(Clone, Debug)]
pub struct Scheduler {
    pub(crate) settings: Arc<Settings>,
    pub(crate) partitions: Arc<Table<PartitionId, Partition>>,
    pub(crate) attributes: Arc<Table<AttributesId, Attributes>>,
    pub(crate) totals: Totals,
    pub(crate) nodes: Table<NodeId, Node>,
    pub(crate) roomy_nodes: NodeSet,
    pub(crate) reserved_nodes: NodeSet,
    pub(crate) queues: Table<QueueId, Queue>,
    /// By path and by short name; `None` for a short name that several queues have.
    pub(crate) queue_names: Arc<BTreeMap<String, Option<QueueId>>>,
    pub(crate) refreshes: Arc<Vec<Option<Veto>>>,
    pub(crate) is_half_refreshed: bool,
    /// `None` before an app is let in and after it ends.
    pub(crate) apps: Table<AppId, Option<Box<App>>>,
    pub(crate) live_apps: u32,
    pub(crate) accounts: Table<UserId, Account>,
    pub(crate) chores: Chores,
    pub(crate) containers: Store,
    pub(crate) monitor: Monitor,
    pub(crate) lineup: Lineup,
    pub(crate) loads: LoadMonitor,
    pub(crate) second_round: SecondRound,
    pub(crate) sorted: SortedNodes,
    pub(crate) fruitless: FruitlessOffers,
    pub(crate) changes: u64,
    pub(crate) resizes: u64,
}

/// Sums over the nodes that are up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub nodes: i32,
    pub cluster: Resources,
    pub partitions: Table<PartitionId, Resources>,
    /// The most that any node has of each resource.
    pub largest: Option<Resources>,
    pub has_shared_partition: bool,
}

impl Totals {
    pub fn add(&mut self, node: NodeSpec) {
        self.nodes += 1;
        self.cluster += node.size;
        self.partitions[node.partition] += node.size;
        self.largest = Some(node.size.each_max(self.largest.unwrap_or_default()));
    }
}

impl Scheduler {
    /// A scheduler with no apps. `nodes` includes those that join later.
    pub fn new(
        settings: &Settings,
        partitions: &Table<PartitionId, Partition>,
        attributes: &Table<AttributesId, Attributes>,
        nodes: &[NodeSpec],
        lineup: Lineup,
    ) -> Self {
        let mut scheduler = Self {
            settings: Arc::new(settings.clone()),
            partitions: Arc::new(partitions.clone()),
            attributes: Arc::new(attributes.clone()),
            totals: Totals::default(),
            nodes: nodes.iter().copied().map(Node::new).collect(),
            roomy_nodes: NodeSet::new(nodes.len()),
            reserved_nodes: NodeSet::new(nodes.len()),
            queues: Table::default(),
            queue_names: Arc::default(),
            refreshes: Arc::default(),
            is_half_refreshed: false,
            apps: Table::default(),
            live_apps: 0,
            accounts: Table::default(),
            chores: Chores::default(),
            containers: Store::default(),
            monitor: Monitor::default(),
            lineup,
            loads: LoadMonitor::default(),
            second_round: SecondRound::default(),
            sorted: SortedNodes::default(),
            fruitless: FruitlessOffers::default(),
            changes: 0,
            resizes: 0,
        };
        scheduler.nodes.ids().for_each(|node| scheduler.index_room(node));
        scheduler.count_nodes();
        scheduler.start_queues();
        scheduler.handle_monitor_settings(0);
        scheduler.start_load_monitor();
        scheduler.start_second_round();
        scheduler
    }

    fn count_nodes(&mut self) {
        let mut totals = Totals {
            partitions: self.partitions.iter().map(|_| Resources::NONE).collect(),
            has_shared_partition: self.partitions.iter().skip(1).any(|partition| !partition.exclusive),
            ..Totals::default()
        };
        self.nodes.iter().filter(|node| node.is_up()).for_each(|node| totals.add(node.spec));
        self.totals = totals;
    }

    /// Takes a node that has just been lost out of the totals.
    pub(crate) fn count_out(&mut self, lost: NodeId) {
        let (spec, totals) = (self.nodes[lost].spec, &mut self.totals);
        totals.nodes -= 1;
        totals.cluster -= spec.size;
        totals.partitions[spec.partition] -= spec.size;
        // Its neighbours are likely to be as large, which ends the search.
        let (before, (earlier, later)) = (totals.largest.take(), self.nodes.split_at(lost.0 as usize));
        for node in later.iter().chain(earlier.iter().rev()).filter(|node| node.is_up()) {
            let largest = node.spec.size.each_max(totals.largest.unwrap_or_default());
            totals.largest = Some(largest);
            if spec.size.is_within(largest) {
                totals.largest = before;
                break;
            }
        }
    }

    /// The settings in force, which a refresh replaces.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn partitions(&self) -> &Table<PartitionId, Partition> {
        &self.partitions
    }

    /// Everything on the nodes that are up.
    pub fn cluster_size(&self) -> Resources {
        self.totals.cluster
    }

    pub fn partition_size(&self, partition: PartitionId) -> Resources {
        self.totals.partitions[partition]
    }

    pub fn nodes(&self) -> &Table<NodeId, Node> {
        &self.nodes
    }

    pub fn queues(&self) -> &Table<QueueId, Queue> {
        &self.queues
    }

    /// An app that was let in and has not ended.
    #[inline]
    pub fn app(&self, app: AppId) -> Option<&App> {
        self.apps.get(app.0 as usize)?.as_deref().filter(|app| !app.is_ghost)
    }

    pub fn container(&self, slot: Slot) -> &Container {
        &self.containers[slot].container
    }

    /// The live containers on a node, oldest first. An opportunistic one takes none of its free room.
    pub fn containers_on(&self, node: NodeId) -> impl Iterator<Item = &Container> {
        self.on_node(node, Stage::is_live)
    }

    /// The containers that were ended, but hold their room on a node until its next heartbeat.
    pub fn stopping_on(&self, node: NodeId) -> impl Iterator<Item = &Container> {
        self.on_node(node, |stage| stage == Stage::Stopping)
    }

    fn on_node(&self, node: NodeId, wanted: fn(Stage) -> bool) -> impl Iterator<Item = &Container> {
        let records = self.nodes[node].containers.iter().map(|&slot| &self.containers[slot]);
        records.filter(move |record| wanted(record.stage)).map(|record| &record.container)
    }

    /// Grows with every change that could make some input act differently than it last did.
    #[inline]
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Grows whenever a queue may have come, gone or changed its size.
    #[inline]
    pub fn resizes(&self) -> u64 {
        self.resizes
    }

    /// Roughly the bytes that a clone takes.
    pub fn footprint(&self) -> usize {
        let per_queue = 400 + 320 * self.partitions.len();
        200 * (self.nodes.len() + self.containers.capacity())
            + per_queue * self.queues.len()
            + 8 * self.apps.len()
            + 1000 * self.live_apps as usize
    }

    #[inline]
    pub(crate) fn live_app(&self, app: AppId) -> &App {
        self.apps[app].as_deref().expect("the app is live")
    }

    #[inline]
    pub(crate) fn live_app_mut(&mut self, app: AppId) -> &mut App {
        self.apps[app].as_deref_mut().expect("the app is live")
    }

    #[inline]
    pub(crate) fn cluster_scale(&self) -> Scale {
        AsSet::cluster_scale(self)
    }

    #[inline]
    pub(crate) fn partition_scale(&self, partition: PartitionId) -> Scale {
        AsSet::partition_scale(self, partition)
    }

    #[inline]
    pub(crate) fn announce(&mut self, event: ContainerEvent, container: Container, observer: &mut impl Observer) {
        self.changes += 1;
        observer.decided(self, Decision::Container(event, container));
    }
}
