//! The cluster at one moment, as plain data.

use headroom_scheduler::{Container, Holding, Node, NodeId, Queue, Resources};
use headroom_sim::State;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** `memory` is in MB. */
export interface Size { memory: number; vcores: number }
export interface Snapshot { queues: QueueState[]; nodes: NodeState[] }
/** Summed over all partitions. `used` includes `reserved`. */
export interface QueueState { path: string; guarantee: Size; maximum: Size; used: Size; reserved: Size; pending: Size }
export interface NodeState { name: string; free: Size; containers: ContainerState[] }
export interface ContainerState {
  app: string; attempt: number; container: number; size: Size; state: "allocated" | "reserved" | "marked" | "killable";
}
"#;

#[derive(Serialize)]
pub struct Snapshot<'a> {
    queues: Vec<QueueState<'a>>,
    nodes: Vec<NodeState<'a>>,
}

#[derive(Serialize)]
struct Size {
    memory: i64,
    vcores: i64,
}

#[derive(Serialize)]
struct QueueState<'a> {
    path: &'a str,
    guarantee: Size,
    maximum: Size,
    used: Size,
    reserved: Size,
    pending: Size,
}

#[derive(Serialize)]
struct NodeState<'a> {
    name: String,
    free: Size,
    containers: Vec<ContainerState<'a>>,
}

#[derive(Serialize)]
struct ContainerState<'a> {
    app: &'a str,
    attempt: u32,
    container: u32,
    size: Size,
    state: &'static str,
}

impl<'a> Snapshot<'a> {
    pub fn of(state: State<'a>) -> Self {
        let nodes = (0..).map(NodeId).zip(state.scheduler.nodes().iter());
        let present = nodes.filter(|(_, node)| node.has_joined && !node.is_lost);
        Self {
            queues: state.scheduler.queues().iter().map(QueueState::of).collect(),
            nodes: present.map(|(id, node)| NodeState::of(state, id, node)).collect(),
        }
    }
}

impl From<Resources> for Size {
    fn from(Resources { memory, vcores, .. }: Resources) -> Self {
        Self { memory, vcores }
    }
}

impl<'a> QueueState<'a> {
    fn of(queue: &'a Queue) -> Self {
        let total = |part: fn(&Holding) -> Resources| queue.total(part).into();
        Self {
            path: &queue.path,
            guarantee: total(|holding| holding.guarantee),
            maximum: total(|holding| holding.maximum),
            used: total(|holding| holding.used),
            reserved: total(|holding| holding.reserved),
            pending: total(|holding| holding.pending),
        }
    }
}

impl<'a> NodeState<'a> {
    fn of(state: State<'a>, id: NodeId, node: &Node) -> Self {
        let reservation = node.reservation.map(|slot| state.scheduler.container(slot));
        let containers = state.scheduler.containers_on(id).chain(reservation);
        Self {
            name: format!("n{}", id.0 + 1),
            free: node.free.into(),
            containers: containers.map(|container| ContainerState::of(state, container)).collect(),
        }
    }
}

impl<'a> ContainerState<'a> {
    fn of(state: State<'a>, container: &Container) -> Self {
        Self {
            app: &state.scenario.apps[container.id.app].name,
            attempt: container.id.attempt,
            container: container.id.number,
            size: container.size.into(),
            state: match container {
                Container { is_reservation: true, .. } => "reserved",
                Container { killable_at: Some(_), .. } => "killable",
                Container { marked_at: Some(_), .. } => "marked",
                _ => "allocated",
            },
        }
    }
}
