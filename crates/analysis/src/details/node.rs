//! A node, or a rack of them.

use headroom_scheduler::{Container, Node, NodeId, Promise};
use headroom_sim::Phase;

use super::{MOST_ROWS, figure, joined, list, row, section, tinted_row};
use crate::layout::Group;
use crate::lines::Occupants;
use crate::phrase;
use crate::scene::Scene;
use crate::units::{clock, count, grouped, percent};
use crate::view::{Amount, Axis, Details, Figure, Moment, Phrase, Role, Row, Subject};
use crate::wording::{attributes, time};

impl Scene<'_> {
    pub(super) fn node_details(&self, id: NodeId) -> Details {
        let node = &self.scheduler.nodes()[id];
        let (Occupants { inside, line }, reservation) = (self.occupants(id), self.reservation_on(id));
        let waiting = if line.is_empty() { String::new() } else { format!(" with {} in line", line.len()) };
        let runs = format!("It runs {}{waiting}", count(inside.len() as u64, "container"));
        let excess = self.excess(id);
        let headline = match reservation {
            _ if node.is_lost => phrase!["It is lost, and heartbeats no more."],
            _ if !node.is_up() => phrase!["It has not joined the cluster yet."],
            _ if excess > 0 => {
                let excess = self.words.axis.write(excess);
                phrase![
                    runs,
                    format!(", {excess} more than fits: lazy preemption spared the victims in the asker’s own queue.")
                ]
            }
            Some(reservation) => phrase![runs, ", and is reserved for ", self.words.container(reservation.id), "."],
            None => match node.promises.first() {
                Some(first) => {
                    phrase![runs, ", and serves no one else until it has room for ", self.promisee(first), "."]
                }
                None => phrase![runs, "."],
            },
        };
        let (label, attributes) = (self.label(&[id]), attributes(self.scheduler.attributes_of(id)));
        let is_exclusive = self.scheduler.partitions()[node.spec.partition].exclusive;
        let has_several = self.counts(Axis::Vcores) && node.is_up();
        let stopping: Amount = self.scheduler.stopping_on(id).map(|container| self.amount(container.size)).sum();
        let sorted = self.scheduler.sorted_nodes(node.spec.partition);
        let place = sorted
            .iter()
            .position(|&other| other == id)
            .filter(|_| self.scheduler.settings().sorting_timer().is_some());
        let rows = [
            Some(row("Size", self.words.full_size(node.spec.size))),
            has_several.then(|| row("Free", self.free_of_each(node))),
            (!label.is_empty())
                .then(|| row("Label", label + if is_exclusive { ", exclusive" } else { ", open to borrowers" })),
            (!attributes.is_empty()).then(|| row("Attributes", attributes)),
            node.spec
                .joins_at
                .map(|at| row(if node.has_joined { "Joined" } else { "Joins" }, time(Moment::end_of(at)))),
            node.is_up().then(|| row("Next heartbeat", clock(self.run.timetable.next_heartbeat_of(id, self.now())))),
            place.map(|place| row("Last sorted", format!("{} of {}", place + 1, sorted.len()))),
            (stopping > 0).then(|| row("Stopping", self.words.axis.write(stopping))),
        ];
        let subject = Subject::Node(id.0);
        Details {
            title: subject.to_string(),
            subtitle: format!("node in rack {}", self.words.scenario.racks[node.spec.rack]),
            status: [
                (node.is_lost, "Lost"),
                (excess > 0, "Overfull"),
                (reservation.is_some(), "Reserved"),
                (!node.promises.is_empty(), "Promised"),
            ]
            .into_iter()
            .find_map(|(holds, word)| holds.then(|| word.into())),
            headline,
            figures: self.room_figures(&[id]),
            sections: vec![
                section("Node", rows.into_iter().flatten().chain(self.line_rows(id))),
                self.use_section(id),
                list("Promised to", &node.promises, |promise| self.promise_row(promise)),
                list("In line", line.into_iter(), |container| self.container_row(container)),
                list("Containers", inside.into_iter(), |container| self.container_row(container)),
            ],
            history: self.story(subject, |record| record.container().is_some_and(|(_, it)| it.node == id)),
            ..Details::default()
        }
    }

    pub(super) fn rack_details(&self, group: &Group) -> Details {
        let load = self.load(&group.nodes);
        let containers: usize = group.nodes.iter().map(|&node| self.occupants(node).inside.len()).sum();
        let counts = [
            ("Marked containers", load.marks),
            ("Reservations", load.reservations),
            ("Nodes that are not up", load.absent_nodes),
        ];
        let size = row("Size", self.words.axis.write(load.size));
        let in_line = self.has_lines().then(|| row("Containers in line", grouped(load.waiting.into())));
        let reservations = group.nodes.iter().filter_map(|&node| self.reservation_on(node));
        let is_within = |container: &Container| std::ptr::eq(self.run.layout.group(container.node), group);
        Details {
            title: group.name.clone(),
            subtitle: count(group.nodes.len() as u64, "node"),
            headline: phrase![format!("Its nodes run {}.", count(containers as u64, "container"))],
            figures: self.room_figures(&group.nodes),
            sections: vec![
                section(
                    "Rack",
                    [size]
                        .into_iter()
                        .chain(counts.map(|(name, number)| row(name, grouped(number.into()))))
                        .chain(in_line)
                        .chain(self.real_share(&group.nodes).map(|share| row("In use", percent(share)))),
                ),
                list("Reserved for", reservations, |reservation| self.container_row(reservation)),
            ],
            history: self.story(Subject::Rack(group.nodes[0].0), |record| {
                record.container().is_some_and(|(_, it)| is_within(it))
            }),
            ..Details::default()
        }
    }

    /// A resource that has run out is named too.
    fn free_of_each(&self, node: &Node) -> Phrase {
        let axes = Axis::all(self.scheduler.settings()).filter(|axis| axis.of(node.spec.size) > 0);
        Phrase::list(axes.map(|axis| axis.write(axis.of(node.free).max(0)).into()))
    }

    fn room_figures(&self, nodes: &[NodeId]) -> Vec<Figure> {
        let (free, killable) = nodes.iter().map(|&node| self.room(node)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        let write = |amount| self.words.axis.write(amount);
        vec![
            figure(write(free), "free"),
            joined('+', figure(write(killable), "killable")),
            joined('=', figure(write(free + killable), "room")),
        ]
    }

    fn promise_row(&self, promise: &Promise) -> Row {
        let victims =
            self.scheduler.containers_on(promise.node).filter(|it| promise.victims.contains(&(it.id, it.slot)));
        let names: Vec<Phrase> = victims.map(|victim| self.words.container(victim.id)).collect();
        let source = match names.len() {
            0 => phrase!["from free room"],
            1..=MOST_ROWS => phrase!["from ", Phrase::list(names)],
            many => phrase!["from ", count(many as u64, "container")],
        };
        tinted_row(self.words.palette.app(promise.app), self.promisee(promise), source)
    }

    fn container_row(&self, container: &Container) -> Row {
        let state = match container {
            Container { killable_at: Some(_), .. } => ", killable",
            Container { marked_at: Some(_), .. } => ", marked",
            Container { is_master: true, .. } => ", AM",
            _ if self.phase(container) == Phase::Paused => ", paused",
            _ if container.is_opportunistic() => ", opportunistic",
            _ if self.role(container) == Role::Borrower => ", borrowed",
            _ if self.role(container) == Role::EarlyReduce => ", waits for maps",
            _ => "",
        };
        let tint = self.words.palette.app(container.id.app);
        tinted_row(tint, self.words.container(container.id), self.words.portion(container.size) + state)
    }
}
