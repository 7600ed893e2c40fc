//! Waits for room on a node.

use headroom_scenario::catalog::yarn;
use headroom_scheduler::{App, NodeId, PartitionId, RequestKey, Resources};

use super::Cause;
use super::diagnosis::{Diagnosis, Standing};
use crate::phrase;
use crate::units::{clock, grouped};
use crate::view::{Axis, Figure, Moment};
use crate::why::case::{Case, many, sum, write};
use crate::why::keys::{Knob, quoted};
use crate::why::{Change, Explanation};
use crate::wording::{constraints, time};

impl Case<'_> {
    pub(super) fn no_nodes(self, app: &App, partition: PartitionId) -> Cause {
        let has_any = self.scheduler.nodes().iter().any(|node| node.is_up());
        let answer = match self.label(partition) {
            _ if !has_any => "The cluster has no nodes, so every queue’s guarantee and every limit is zero.".into(),
            "" => "It asks for no label, and every node has one, so all of its limits are zero.".into(),
            label => format!("It needs a node labelled {label} and none is up, so all of its limits are zero."),
        };
        let nodes = self.scheduler.nodes().iter().filter(|node| node.spec.partition == partition);
        let next = nodes.filter(|node| !node.has_joined).filter_map(|node| node.spec.joins_at).min();
        let note = match next {
            Some(at) => phrase![
                "Limits are shares of the nodes that are up. The first such node joins at ",
                time(Moment::end_of(at)),
                "."
            ],
            None if has_any => phrase!["Limits are shares of the nodes that are up, so raising one will not help."],
            None => phrase![
                "Limits are shares of the nodes that are up, so no queue setting will help. Check that the \
                 NodeManagers are running and healthy."
            ],
        };
        let told = Explanation::new("no-nodes", answer.into()).note(note).tables([self.labels_table(app.queue)]);
        let others = self
            .scheduler
            .partitions()
            .ids()
            .filter(|&it| it != partition && self.scheduler.partition_size(it).memory > 0);
        let (knob, name) =
            (self.knob(app.queue, &headroom_scenario::catalog::queue::DEFAULT_LABEL), self.words.queue_name(app.queue));
        let send =
            |to: PartitionId| knob.to(quoted(self.label(to)), format!("Send the apps of {name} to {}", self.place(to)));
        Cause::new("no nodes", told).lead(others.take(2).map(send))
    }

    pub(super) fn unwanted_reservation(self, node: NodeId) -> Cause {
        let answer = phrase![
            "Its request has been served elsewhere, so ",
            self.words.node(node),
            " drops this reservation at its next heartbeat."
        ];
        Cause::new("no longer wanted", Explanation::new("unwanted", answer))
    }

    pub fn next_heartbeat(self, node: NodeId) -> String {
        clock(headroom_sim::Heartbeats::of(self.words.scenario).next_of(node, self.now + 1))
    }
}

impl Diagnosis<'_> {
    /// Free and killable room on a node, against the request.
    pub(super) fn room_sum(&self, id: NodeId) -> (Axis, Vec<Figure>) {
        let (case, node, name) = (self.case, &self.case.scheduler.nodes()[id], self.case.words.node(id));
        let axis = case.tightest(self.request.size, node.room());
        let (free, killable) = (format!("free on {name}"), format!("killable on {name}"));
        let terms = [(node.free, free.as_str()), (node.killable, killable.as_str())];
        let shown = if case.settings().preemption.lazy && case.settings().preemption.enabled { 2 } else { 1 };
        (axis, sum(axis, &terms[..shown], (self.request.size, "asked for")))
    }

    pub(super) fn unsuitable(&self, best: Standing) -> Cause {
        let (case, request) = (self.case, self.request);
        let group = |key: &str| format!("tasks.{}.{key}", request.key.group);
        let (reason, brief, answer) = match best {
            Standing::TooSmall => return self.too_large(),
            Standing::WrongAttributes => (
                "attributes",
                "no node has its attributes",
                format!("It needs a node with {}, and there is none.", constraints(&request.constraints)),
            ),
            Standing::Blacklisted => {
                ("blacklist", "blacklisted", "Its AM has blacklisted every node that could run it.".into())
            }
            _ => (
                "named-hosts",
                "its hosts are unavailable",
                format!(
                    "It accepts only the hosts or racks that it names, and none of them is available in {}.",
                    case.place(self.ceilings.partition)
                ),
            ),
        };
        let told = Explanation::new(reason, answer.into())
            .note("This comes from the app’s own request, so no queue setting will help.");
        let relax =
            case.app_change(self.app.id, &group("relax-locality"), true, "Let its tasks run on other nodes".into());
        Cause::new(brief, told).lead((best == Standing::NotNamed && request.key.promotes.is_none()).then_some(relax))
    }

    fn too_large(&self) -> Cause {
        let (case, size) = (self.case, self.request.size);
        let sizes = self.those(Standing::TooSmall).map(|it| case.scheduler.nodes()[it.node].spec.size);
        let beside_memory = Resources { memory: 0, ..size };
        let largest = sizes.max_by_key(|node| (case.fits(beside_memory, *node), node.memory)).unwrap_or_default();
        let axis = case.tightest(size, largest);
        let answer = phrase!["No node that it may use is large enough for ", self.wanted(), ", even when empty."];
        let told = Explanation::new("node-too-small", answer)
            .with_figures(sum(axis, &[(largest, "largest such node")], (size, "asked for")))
            .note("A container must fit on one node, so no queue setting will help.");
        Cause::new("no node is large enough", told).lead(self.shrink(largest).filter(|_| axis == Axis::Memory))
    }

    pub(super) fn shrink(&self, room: Resources) -> Option<Change> {
        let step = self.case.settings().minimum_allocation.memory.max(1);
        let memory = room.memory / step * step;
        let key = match self.request.key {
            RequestKey::MASTER => "am.memory".into(),
            key => format!("tasks.{}.memory", key.group),
        };
        let title =
            format!("Ask for {} in place of {}", Axis::Memory.write(memory), write(Axis::Memory, self.request.size));
        (1..self.request.size.memory)
            .contains(&memory)
            .then(|| self.case.app_change(self.app.id, &key, format!("\"{memory}MB\""), title))
    }

    pub(super) fn no_room(&self) -> Cause {
        let (case, size, nodes) = (self.case, self.request.size, self.case.scheduler.nodes());
        let lack = |id: NodeId| {
            let axis = case.tightest(size, nodes[id].room());
            1000 * axis.of(size - nodes[id].room()) / axis.of(size).max(1)
        };
        let roomiest = self.suitable().map(|it| it.node).min_by_key(|&node| lack(node)).unwrap_or_default();
        let (axis, figures) = self.room_sum(roomiest);
        let scope = if self.suitable().count() < nodes.iter().filter(|it| it.is_up()).count() {
            " that it may use"
        } else {
            ""
        };
        let answer = phrase![format!("No node{scope} has the {} that {} needs", write(axis, size), self.wanted()), "."];
        let told = match self.fragments(axis) {
            Some(note) => Explanation::new("fragments", answer).note(note),
            None => Explanation::new("full", answer),
        }
        .with_figures(figures);
        let mut cause = Cause::new("no node has room", told);
        let spec = &case.words.scenario.apps[self.app.id];
        let asked = usize::try_from(self.request.key.group).map_or(spec.master, |group| Some(spec.tasks[group].size));
        if let Some(asked) = asked.filter(|asked| axis == Axis::Memory && asked.memory < size.memory) {
            let (knob, step) = (Knob::of(&yarn::MINIMUM_MEMORY), case.settings().minimum_allocation.memory);
            let note = format!(
                "It asked for {} MB, which is rounded up to a multiple of {} MB.",
                grouped(asked.memory as u64),
                grouped(step as u64)
            );
            let finer = |to: i64| knob.to(to, format!("Round requests to multiples of {to} MB"));
            cause = cause
                .map(|told| told.note(note).key(knob.is(step)))
                .lead([step / 2, step / 4, step / 8].into_iter().filter(|&to| to >= 64).map(finer));
        }
        self.with_idle_labels(cause).lead(self.shrink(nodes[roomiest].free).filter(|_| axis == Axis::Memory))
    }

    /// Says so if the room that is idle would be enough, were it on one node.
    pub(super) fn fragments(&self, axis: Axis) -> Option<String> {
        let (size, nodes) = (self.request.size, || self.suitable().map(|it| &self.case.scheduler.nodes()[it.node]));
        let idle: Resources = nodes().map(|node| node.free.non_negative()).sum();
        let at_once: i64 = nodes().map(|node| axis.of(node.spec.size) / axis.of(size).max(1)).sum();
        let is_in_pieces = self.case.fits(size, idle) && !nodes().any(|node| self.case.fits(size, node.free));
        is_in_pieces.then(|| {
            format!(
                "The idle room comes to {}, but in pieces that are too small: a container must fit on one node. Even \
                 when empty, these nodes hold only {} of {}.",
                write(axis, idle),
                many(at_once as usize, "container"),
                write(axis, size)
            )
        })
    }

    /// Points out the nodes that stand idle under another label.
    fn with_idle_labels(&self, cause: Cause) -> Cause {
        let (case, own) = (self.case, self.ceilings.partition);
        let mut others =
            case.scheduler.nodes().entries().filter(|(_, node)| node.is_up() && node.spec.partition != own);
        let Some((id, node)) = others.find(|(_, node)| case.fits(self.request.size, node.free)) else { return cause };
        let label = case.label(node.spec.partition);
        let note = match label {
            "" => phrase![case.words.node(id), " has room, but lacks the label ", case.label(own), "."],
            _ => phrase![
                case.words.node(id),
                " has room, but is labelled ",
                label,
                ", which this request does not ask for."
            ],
        };
        let is_lendable = own == PartitionId::DEFAULT && case.scheduler.partitions()[node.spec.partition].exclusive;
        let lend = Change {
            title: format!("Make the label {label} non-exclusive, so that others can borrow its nodes"),
            set: vec![format!("labels.{}.exclusive=false", quoted(label))],
            ..Change::default()
        };
        cause.map(|told| told.note(note)).lead(is_lendable.then_some(lend))
    }
}
