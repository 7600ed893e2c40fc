//! The nodes, at three scales.

use headroom_scheduler::Millis;
use serde::{Deserialize, Serialize};

use super::{Amount, Locality, Nearness, Promised, Subject};
use crate::Tint;

/// A small cluster has only `nodes`. A middling one has `racks`, and a large one `tiles`;
/// these also have, at each finer scale, the part that holds the selection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    pub tiles: Vec<Tile>,
    /// Goes with `tiles`.
    pub rooms: Option<Histogram>,
    pub racks: Vec<Rack>,
    /// Whether the request-aware selector is at work.
    pub has_promises: bool,
    /// Whether any tasks name a host or a rack.
    pub has_places: bool,
    pub nodes: Vec<Node>,
    /// Whether nodes have queues of their own.
    pub has_lines: bool,
    /// Whether real use is drawn, and whether with thresholds.
    pub has_meters: bool,
    pub has_thresholds: bool,
}

impl Cluster {
    /// Whether containers are merged into bands, but for those on the selected node.
    pub fn is_merged(&self) -> bool {
        !self.racks.is_empty() || !self.tiles.is_empty()
    }
}

/// A node with every container on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: u32,
    pub rack: String,
    /// Empty without one.
    pub label: String,
    /// As in `disk=ssd, os=linux`.
    pub attributes: String,
    /// Why it is not up, in a word or two.
    pub absence: Option<String>,
    pub is_lost: bool,
    pub is_beating: bool,
    pub size: Amount,
    pub free: Amount,
    pub killable: Amount,
    /// By how much its guaranteed containers overfill it.
    pub excess: Amount,
    /// Oldest first, with opportunistic ones after all others.
    pub containers: Vec<Block>,
    /// `None` if nodes have no queues.
    pub line: Option<Line>,
    /// `None` unless real use is measured.
    pub meter: Option<Meter>,
    pub reservation: Option<Block>,
    pub promised: Option<Promised>,
    /// By preemption, then by the node itself, and then those that were handed back.
    pub just_killed: Vec<Block>,
    /// On `just_killed`.
    pub kill_callout: Option<Callout>,
    /// On the reservation, if it is selected or has just been made.
    pub reservation_callout: Option<Callout>,
}

/// What a node's containers really use, as a share of the node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meter {
    pub used: f64,
    /// `None` unless it oversubscribes.
    pub thresholds: Option<Thresholds>,
}

/// Below the first a node starts more containers, and above the second it evicts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub allocation: f64,
    pub preemption: f64,
}

/// The containers that wait on a node, in the order in which they will start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub first: Vec<Block>,
    pub more: u32,
}

impl Node {
    /// By how much the containers that it runs stand above its size.
    pub fn overflow(&self) -> Amount {
        (self.containers.iter().map(|block| block.size).sum::<Amount>() - self.size).max(0)
    }
}

impl Load {
    /// All that runs, which can be more than `size`.
    pub fn running(&self) -> Amount {
        self.used.iter().chain(&self.opportunistic).sum::<Amount>() + self.killable
    }
}

/// A container or a reservation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub subject: Subject,
    pub app: String,
    pub number: u32,
    /// More than 1 on a crowded node, where it also stands for the app's later containers in the same state.
    pub count: u32,
    pub tint: Tint,
    pub size: Amount,
    pub is_master: bool,
    pub is_opportunistic: bool,
    pub role: Role,
    /// Its custom resources, as in `1 gpu`.
    pub extras: String,
    /// `None` unless its tasks name a place.
    pub nearness: Option<Nearness>,
    pub state: BlockState,
}

impl Block {
    /// `etl #4`, or `etl ×40` if it stands for many.
    pub fn name(&self) -> String {
        if self.count > 1 { format!("{} ×{}", self.app, self.count) } else { format!("{} #{}", self.app, self.number) }
    }
}

/// What sets a container apart for as long as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Plain,
    /// It asked for no label, and is on a labelled node.
    Borrower,
    /// It can do nothing until its app's maps are done.
    EarlyReduce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockState {
    Running,
    /// Granted by the current decision.
    New,
    /// It can become killable once `left` of its `wait` has passed.
    Marked {
        left: Millis,
        wait: Millis,
    },
    Killable,
    /// Its mark has just been withdrawn.
    Spared,
    HandedBack,
    /// These three are in a line. One that is arriving is granted, and will find no room.
    Arriving,
    Waiting,
    Paused,
    /// These three are just gone, by their node's decision.
    Evicted,
    Shed,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callout {
    pub title: String,
    pub arithmetic: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rack {
    pub name: String,
    /// The label that its nodes share, if they do.
    pub label: String,
    pub columns: Vec<Column>,
}

/// A node whose containers are merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub id: u32,
    pub is_beating: bool,
    pub is_promised: bool,
    /// Of its containers whose tasks name a place.
    pub farthest: Option<Locality>,
    pub load: Load,
}

/// A rack, or part of a large one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub subject: Subject,
    pub name: String,
    /// The label that its nodes share, if they do.
    pub label: String,
    pub is_open: bool,
    pub load: Load,
}

/// What is on one node or several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub size: Amount,
    /// By hue, without what is killable.
    pub used: [Amount; Tint::HUES],
    pub killable: Amount,
    /// By hue, what runs outside the scheduler's books.
    pub opportunistic: [Amount; Tint::HUES],
    /// The share of `size` that is really used, if that is measured.
    pub real_use: Option<f64>,
    /// Containers in line, paused ones too.
    pub waiting: u32,
    /// Containers just evicted, shed or refused.
    pub evictions: u32,
    /// Containers that are marked and not yet killable.
    pub marks: u32,
    /// Containers just killed.
    pub kills: u32,
    pub reservations: u32,
    /// Lost, or yet to join.
    pub absent_nodes: u32,
}

/// How many nodes have how much room, which is what is free plus what is killable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// Bin `i` counts the nodes with at least `i × step`, and less than one step more.
    pub step: Amount,
    pub bins: Vec<u32>,
    /// The size of the selected request, and how many nodes have that much room.
    pub request: Option<(Amount, u32)>,
}
