//! The nodes of a [`Scene`], at the scale that suits their number.

use headroom_scheduler::{Container, ContainerEvent, Eviction, NodeEvent, NodeId};
use headroom_sim::Phase;

use crate::journal::Record;
use crate::layout::{Group, Scale};
use crate::scene::Scene;
use crate::view::{
    Amount, Block, BlockState, Callout, Cluster, Column, Histogram, Line, Load, Node, Rack, Role, Subject, Tile,
};
use crate::wording;

/// A longer rack continues in another row, so that each fits a phone.
const MOST_COLUMNS_IN_ROW: usize = 25;
/// With more containers than this on a node, each would be a hairline.
const MOST_BLOCKS: usize = 64;
/// A longer line gives up its last place to the number of the rest.
const MOST_IN_LINE: usize = 12;
const MOST_BINS: Amount = 32;

impl Scene<'_> {
    pub(crate) fn cluster(&self, beating: Option<NodeId>) -> Cluster {
        let open = self.selected_node();
        let whole = open.filter(|_| !matches!(self.query.selection, Some(Subject::Rack(_))));
        let nodes = whole.map(|node| self.node(node, beating)).into_iter().collect();
        let groups = self.run.layout.groups.iter();
        let meter = self.scheduler.nodes().ids().next().and_then(|node| self.meter(node));
        let (has_meters, has_thresholds) = (meter.is_some(), meter.is_some_and(|meter| meter.thresholds.is_some()));
        let empty = Cluster { has_lines: self.has_lines(), has_meters, has_thresholds, ..Cluster::default() };
        let empty = Cluster { has_promises: self.makes_promises(), has_places: self.has_places(), ..empty };
        match self.run.layout.scale {
            Scale::Containers => {
                Cluster { nodes: self.scheduler.nodes().ids().map(|id| self.node(id, beating)).collect(), ..empty }
            }
            Scale::Columns => {
                Cluster { racks: groups.flat_map(|group| self.racks(group, beating)).collect(), nodes, ..empty }
            }
            Scale::Tiles => {
                let open = open.map(|node| self.run.layout.group(node));
                Cluster {
                    tiles: groups.map(|group| self.tile(group, open)).collect(),
                    rooms: Some(self.rooms()),
                    racks: open.map(|group| self.racks(group, beating)).unwrap_or_default(),
                    nodes,
                    ..empty
                }
            }
        }
    }

    /// What is free and what is killable. A node whose lazily killed containers have yet to stop has less than
    /// nothing free, and still counts them as killable; the two cancel.
    pub(crate) fn room(&self, node: NodeId) -> (Amount, Amount) {
        let node = &self.scheduler.nodes()[node];
        let free = self.amount(node.free).max(0);
        if node.is_up() { (free, (self.amount(node.room()) - free).max(0)) } else { (0, 0) }
    }

    /// By how much the containers that live on overfill a node. Only lazy preemption inside one leaf does that.
    pub(crate) fn excess(&self, node: NodeId) -> Amount {
        let stopping: Amount =
            self.scheduler.stopping_on(node).filter(|it| !it.is_opportunistic()).map(|it| self.amount(it.size)).sum();
        let is_binding = self.counts(self.query.axis) && self.scheduler.nodes()[node].is_up();
        if is_binding { (-self.amount(self.scheduler.nodes()[node].free) - stopping).max(0) } else { 0 }
    }

    pub(crate) fn role(&self, container: &Container) -> Role {
        if self.state.waits_for_maps(container) {
            Role::EarlyReduce
        } else if self.scheduler.is_borrowing(container) {
            Role::Borrower
        } else {
            Role::Plain
        }
    }

    pub(crate) fn reservation_on(&self, node: NodeId) -> Option<&Container> {
        self.scheduler.nodes()[node].reservation.map(|slot| self.scheduler.container(slot))
    }

    fn node(&self, id: NodeId, beating: Option<NodeId>) -> Node {
        let (node, (free, killable)) = (&self.scheduler.nodes()[id], self.room(id));
        let (reservation, is_binding) = (self.reservation_on(id), self.counts(self.query.axis));
        let occupants = self.occupants(id);
        let killed = self.just_killed[id].iter().map(|victim| self.block(victim));
        let turned_out = self.just_turned_out[id].iter().map(|&(event, container)| {
            let state = match event {
                NodeEvent::Refuse(_) => BlockState::Refused,
                NodeEvent::Evict(Eviction::Shed { .. }) => BlockState::Shed,
                _ => BlockState::Evicted,
            };
            Block { state, ..self.block(container) }
        });
        let handed_back = self.just_handed_back.iter().filter(|container| container.node == id);
        let handed_back = handed_back.map(|container| Block { state: BlockState::HandedBack, ..self.block(container) });
        Node {
            id: id.0,
            rack: self.words.scenario.racks[node.spec.rack].clone(),
            label: self.label(&[id]),
            attributes: wording::attributes(self.scheduler.attributes_of(id)),
            absence: match node.spec.joins_at {
                _ if node.is_lost => Some("lost".into()),
                Some(at) if !node.has_joined => Some(format!("joins {}", crate::units::clock(at))),
                _ => None,
            },
            is_lost: node.is_lost,
            is_beating: beating == Some(id),
            size: self.amount(node.spec.size),
            free,
            killable,
            excess: self.excess(id),
            containers: self.blocks(&occupants.inside),
            line: self.has_lines().then(|| self.line(&occupants.line)),
            meter: self.meter(id),
            reservation: reservation.map(|reservation| self.block(reservation)),
            promised: self.promised(id),
            just_killed: killed.chain(turned_out).chain(handed_back).collect(),
            kill_callout: self.kill_callout(id).filter(|_| is_binding),
            reservation_callout: reservation
                .filter(|_| is_binding)
                .and_then(|reservation| self.reservation_callout(reservation)),
        }
    }

    fn line(&self, waiting: &[&Container]) -> Line {
        let shown = if waiting.len() > MOST_IN_LINE { MOST_IN_LINE - 1 } else { waiting.len() };
        let block = |container: &&Container| {
            let state = match self.phase(container) {
                Phase::Absent => BlockState::Arriving,
                Phase::Paused => BlockState::Paused,
                _ => BlockState::Waiting,
            };
            Block { state, ..self.block(container) }
        };
        Line { first: waiting[..shown].iter().map(block).collect(), more: (waiting.len() - shown) as u32 }
    }

    fn blocks(&self, containers: &[&Container]) -> Vec<Block> {
        let is_crowded = containers.len() > MOST_BLOCKS;
        let (mut blocks, mut kinds) = (Vec::<Block>::new(), Vec::new());
        for &container in containers {
            let is_selected = self.selected.is_some_and(|selected| selected.id == container.id);
            let Container { id, is_master, marked_at, killable_at, .. } = *container;
            let kind = (
                id.app,
                container.execution,
                self.role(container),
                is_master,
                is_selected,
                marked_at,
                killable_at.is_some(),
                self.nearness(container),
            );
            let like = is_crowded.then(|| kinds.iter().rposition(|other| *other == kind)).flatten();
            match like.map(|like| &mut blocks[like]) {
                Some(block) => (block.count, block.size) = (block.count + 1, block.size + self.amount(container.size)),
                None => {
                    blocks.push(self.block(container));
                    kinds.push(kind);
                }
            }
        }
        blocks
    }

    fn block(&self, container: &Container) -> Block {
        let is_grant = |record: &Record| matches!(record.container(), Some((ContainerEvent::Allocate { .. }, granted)) if granted.id == container.id);
        let state = match self.countdown(container) {
            _ if container.killable_at.is_some() => BlockState::Killable,
            Some((from, to)) => BlockState::Marked { left: to.saturating_sub(self.now()), wait: to - from },
            None if self.fresh_beat().iter().any(is_grant) => BlockState::New,
            None if self.just_spared.contains(&container.id) => BlockState::Spared,
            None => BlockState::Running,
        };
        Block {
            subject: container.id.into(),
            app: self.words.scenario.apps[container.id.app].name.clone(),
            number: container.id.number,
            count: 1,
            tint: self.words.palette.app(container.id.app),
            size: self.amount(container.size),
            is_master: container.is_master,
            is_opportunistic: container.is_opportunistic(),
            role: self.role(container),
            extras: self.words.amounts(&[], container.size),
            nearness: self.nearness(container),
            state,
        }
    }

    fn kill_callout(&self, node: NodeId) -> Option<Callout> {
        let beat = Some(self.fresh_beat()).filter(|_| self.query.linger == 0)?;
        let victims = || beat.iter().filter_map(Record::killed);
        let victim = victims().next().filter(|victim| victim.node == node)?;
        let write = |amount| self.words.axis.write(amount);
        let Some((ContainerEvent::Allocate { .. }, granted)) = beat[0].container() else {
            let age = crate::units::span(self.now() - victim.since);
            if self.just_killed[node].len() > 1 {
                return Some(Callout {
                    title: "Killed".into(),
                    arithmetic: format!("{} at once", self.just_killed[node].len()),
                });
            }
            let fate = if self.words.keeps_work(victim) { "kept by its pool" } else { "lost" };
            return Some(Callout { title: "Killed".into(), arithmetic: format!("{age} of work {fate}") });
        };
        // A victim that had not started has given its room back already.
        let is_gone = |victim: &&Container| self.scheduler.stopping_on(node).all(|other| other.id != victim.id);
        let returned: Amount = victims().filter(is_gone).map(|victim| self.amount(victim.size)).sum();
        let asked = self.amount(granted.size);
        let free = self.amount(self.scheduler.nodes()[node].free) + asked - returned;
        let killed: Amount = victims().map(|victim| self.amount(victim.size)).sum();
        Some(Callout {
            title: format!("Killed to fit {}", self.words.container_name(granted.id)),
            arithmetic: format!("{} free + {} killable = {}", write(free), write(killed), write(free + killed)),
        })
    }

    fn reservation_callout(&self, reservation: &Container) -> Option<Callout> {
        let is_meant = match self.query.selection.filter(|_| self.selected.is_some_and(|it| it.is_reservation)) {
            Some(selection) => selection == reservation.id.into(),
            None if self.query.linger > 0 => false,
            None => self.fresh_beat().iter().filter_map(Record::container).any(|(_, it)| it.id == reservation.id),
        };
        let write = |amount| self.words.axis.write(amount);
        let ((free, killable), asked) = (self.room(reservation.node), self.amount(reservation.size));
        let killable_words = if killable > 0 { write(killable) } else { "nothing".into() };
        (is_meant && asked > free).then(|| Callout {
            title: match asked - free - killable {
                ..=0 => "Fits only by killing".into(),
                missing => format!("{} short", write(missing)),
            },
            arithmetic: format!("{} asked, {} free, {killable_words} killable", write(asked), write(free)),
        })
    }

    fn racks(&self, group: &Group, beating: Option<NodeId>) -> Vec<Rack> {
        let column = |&id: &NodeId| Column {
            id: id.0,
            is_beating: beating == Some(id),
            is_promised: !self.scheduler.nodes()[id].promises.is_empty(),
            farthest: self.farthest_on(id),
            load: self.load(&[id]),
        };
        let rows = group.nodes.len().div_ceil(MOST_COLUMNS_IN_ROW);
        let row = |nodes: &[NodeId]| Rack {
            name: group.name.clone(),
            label: self.label(nodes),
            columns: nodes.iter().map(column).collect(),
        };
        group.nodes.chunks(group.nodes.len().div_ceil(rows)).map(row).collect()
    }

    fn tile(&self, group: &Group, open: Option<&Group>) -> Tile {
        Tile {
            subject: Subject::Rack(group.nodes[0].0),
            name: group.name.clone(),
            label: self.label(&group.nodes),
            is_open: open.is_some_and(|open| std::ptr::eq(open, group)),
            load: self.load(&group.nodes),
        }
    }

    pub(crate) fn load(&self, nodes: &[NodeId]) -> Load {
        let mut load = Load { real_use: self.real_share(nodes), ..Load::default() };
        for &id in nodes {
            let node = &self.scheduler.nodes()[id];
            load.size += self.amount(node.spec.size);
            load.absent_nodes += u32::from(!node.is_up());
            load.reservations += u32::from(node.reservation.is_some());
            load.kills += self.just_killed[id].len() as u32;
            load.evictions += self.just_turned_out[id].len() as u32;
            for container in self.scheduler.containers_on(id) {
                let (size, hue) = (self.amount(container.size), self.words.palette.app(container.id.app).hue);
                match self.phase(container) {
                    Phase::Waiting | Phase::Paused => load.waiting += 1,
                    Phase::Absent | Phase::Done | Phase::TurnedOut => {}
                    Phase::Running if container.killable_at.is_some() => load.killable += size,
                    Phase::Running if container.is_opportunistic() => load.opportunistic[usize::from(hue)] += size,
                    Phase::Running => load.used[usize::from(hue)] += size,
                }
                load.marks += u32::from(container.marked_at.is_some() && container.killable_at.is_none());
            }
        }
        load
    }

    /// The label that all these nodes have, if they agree.
    pub(crate) fn label(&self, nodes: &[NodeId]) -> String {
        let mut partitions = nodes.iter().map(|&node| self.scheduler.nodes()[node].spec.partition);
        let shared = partitions.next().filter(|&first| partitions.all(|other| other == first));
        shared.map(|partition| self.scheduler.partitions()[partition].label.clone()).unwrap_or_default()
    }

    fn rooms(&self) -> Histogram {
        let nodes = self.scheduler.nodes();
        let largest = nodes.iter().map(|node| self.amount(node.spec.size)).max().unwrap_or(0).max(1);
        let step = (((largest + MOST_BINS - 1) / MOST_BINS) as u64).next_power_of_two() as Amount;
        let request = self.selected_size().map(|size| self.amount(size));
        let (mut bins, mut fitting) = (vec![0; (largest / step + 1) as usize], 0);
        for node in nodes.iter().filter(|node| node.is_up()) {
            let room = self.amount(node.room()).clamp(0, largest);
            bins[(room / step) as usize] += 1;
            fitting += u32::from(request.is_some_and(|size| room >= size));
        }
        Histogram { step, bins, request: request.map(|size| (size, fitting)) }
    }
}
