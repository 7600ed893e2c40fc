//! What stands beside every wait: each ceiling with its numbers, and the nodes folded by reason.

use headroom_scheduler::{NodeId, QueueId};

use super::Cause;
use super::diagnosis::{Diagnosis, Limit, Standing};
use crate::phrase;
use crate::view::{Axis, Phrase};
use crate::why::case::{Case, many, write};
use crate::why::explanation::line;
use crate::why::{Line, Mark, Table};

/// Nodes without room are told apart by what they have, in up to so many groups.
const MOST_SIZES: usize = 4;

/// Nodes of one standing and, if they are short, with so much of the resource that they lack.
type Group = ((Standing, Axis, i64), Vec<NodeId>);

impl Diagnosis<'_> {
    pub(super) fn with_tables(&self, mut cause: Cause) -> Cause {
        // The round's tables were added last, and stay so.
        let at =
            cause.told.tables.iter().position(|table| !table.columns.is_empty()).unwrap_or(cause.told.tables.len());
        let ceilings = self.ceilings_table(&cause.told.reason);
        cause.told.tables.splice(at..at, [ceilings, self.nodes_table()]);
        let has_labels = cause.told.reason == "label-access";
        cause.map(|told| told.tables((!has_labels).then(|| self.case.labels_table(self.app.queue))))
    }

    fn ceilings_table(&self, reason: &str) -> Table {
        let (case, leaf, partition, limits) = (self.case, self.app.queue, self.ceilings.partition, self.limits());
        let is_the_reason = matches!(reason, "queue-maximum" | "user-limit" | "deadlock");
        let mark = |is_it: &dyn Fn(&Limit) -> bool| match limits.iter().position(is_it) {
            Some(0) if is_the_reason => Mark::Binds,
            found => Mark::of(found.is_none()),
        };
        let (whole, root) = (case.scheduler.partition_size(partition), case.holding(QueueId::ROOT, partition));
        let taken = if root.reserved.memory > 0 { "used or reserved" } else { "in use" };
        let size = match self.full_queue() {
            _ if reason == "booked" => Mark::Binds,
            full => Mark::of(full != Some(QueueId::ROOT)),
        };
        let mut rows = vec![line(
            size,
            format!("Size of {}", case.place(partition)),
            format!("{} {taken}", case.part_of(root.used, whole)),
        )];
        for queue in self
            .ceilings
            .queues
            .iter()
            .skip(1)
            .map(|ceiling| ceiling.queue)
            .filter(|_| self.ceilings.borrowing.is_none())
        {
            let (holding, label) = (case.holding(queue, partition), phrase!["Maximum of ", case.words.queue(queue)]);
            rows.push(line(
                mark(&|&it| it == Limit::Maximum(queue)),
                label,
                format!("uses {}", case.part_of(holding.used, holding.maximum)),
            ));
        }
        let (user, holding) = (self.ceilings.user, case.holding(leaf, partition));
        let label = format!("User limit of {}", case.user(self.app.id));
        rows.push(line(
            mark(&|it| matches!(it, Limit::User { .. })),
            label,
            format!("holds {}", case.part_of(user.used, user.limit)),
        ));
        let masters = case.scheduler.master_limit(leaf, self.app.master.partition).for_queue;
        let held = case.holding(leaf, self.app.master.partition).masters;
        if self.app.attempt.awaits_master {
            rows.push(line(Mark::Passes, "Limit on AMs", format!("let in, with {}", case.part_of(held, masters))));
        }
        let foot = phrase![
            "The guarantee of ",
            case.words.queue(leaf),
            format!(
                " is {}. That is what it is owed, not a ceiling.",
                write(case.tightest(holding.used, holding.guarantee), holding.guarantee)
            )
        ];
        Table { foot, ..Table::new("Ceilings", rows) }
    }

    fn nodes_table(&self) -> Table {
        let (case, nodes) = (self.case, self.case.scheduler.nodes());
        let mut groups: Vec<Group> = Vec::new();
        let mut sorted: Vec<_> = self
            .nodes
            .iter()
            .map(|&(standing, prospect)| {
                let (room, is_short) = (nodes[prospect.node].room(), standing == Standing::Short);
                let axis = if is_short { case.tightest(self.request.size, room) } else { Axis::Memory };
                ((standing, axis, if is_short { axis.of(room) } else { 0 }), prospect.node)
            })
            .collect();
        headroom_scheduler::sort::by_key(&mut sorted, |&((standing, axis, room), _)| {
            std::cmp::Reverse((standing, usize::MAX - axis.index(), room))
        });
        let mut is_mixed = false;
        for (kind, node) in sorted {
            let sizes = groups.iter().filter(|((standing, ..), _)| *standing == Standing::Short).count();
            match groups.last_mut() {
                Some((last, nodes)) if *last == kind => nodes.push(node),
                Some((_, nodes)) if kind.0 == Standing::Short && sizes == MOST_SIZES => {
                    nodes.push(node);
                    is_mixed = true;
                }
                _ => groups.push((kind, vec![node])),
            }
        }
        let is_limited = !self.limits().is_empty();
        let last_short = groups.iter().rposition(|((standing, ..), _)| *standing == Standing::Short);
        let noun = if case.holding(QueueId::ROOT, self.ceilings.partition).killable.memory > 0 {
            "free or killable"
        } else {
            "free"
        };
        let row = |(at, ((standing, axis, room), ids)): (usize, &Group)| {
            let words = match standing {
                Standing::Short if is_mixed && Some(at) == last_short => {
                    format!("{} {noun}, or less", axis.write(*room))
                }
                Standing::Short if *room <= 0 && *axis == Axis::Memory => "full".into(),
                Standing::Short => format!("only {} {noun}", axis.write(*room)),
                Standing::NothingToTrade if is_limited => Standing::Open.words().into(),
                other => other.words().into(),
            };
            let has_room = *standing >= Standing::Vetoed || is_limited && *standing == Standing::NothingToTrade;
            line(if *standing == Standing::Reserved { Mark::Plain } else { Mark::of(has_room) }, case.nodes(ids), words)
        };
        let mut rows: Vec<Line> = groups.iter().enumerate().map(row).collect();
        let up = nodes.entries().filter(|(_, node)| node.is_up());
        let others: Vec<_> =
            up.filter(|(_, node)| node.spec.partition != self.ceilings.partition).map(|(id, _)| id).collect();
        rows.extend((!others.is_empty()).then(|| line(Mark::Refuses, case.nodes(&others), "not of its label")));
        Table { aside: format!("for {}", case.words.portion(self.request.size)).into(), ..Table::new("Nodes", rows) }
    }
}

impl Standing {
    fn words(self) -> &'static str {
        match self {
            Self::WrongAttributes => "wrong attributes",
            Self::Blacklisted => "blacklisted by the app",
            Self::NotNamed => "not a host that it accepts",
            Self::TooSmall => "too small",
            Self::Short => "no room",
            Self::Taken => "room, but kept for another",
            Self::Gated => "room only if it could kill",
            Self::NothingToTrade => "room, but it is at a limit",
            Self::Reserved => "reserved by it",
            Self::NotBorrowedYet => "room, but labelled",
            Self::Distant => "room, but too far for now",
            Self::Vetoed | Self::Open => "enough room",
            Self::Freeing => "room at the next heartbeat",
            Self::Promised => "promised to it",
            Self::Ready => "reserved by it, with room",
        }
    }
}

impl Case<'_> {
    /// What a queue has of each label. Empty if there are none.
    pub fn labels_table(self, queue: QueueId) -> Table {
        let partitions = self.scheduler.partitions();
        let row = |partition| {
            let nodes =
                self.scheduler.nodes().iter().filter(|node| node.is_up() && node.spec.partition == partition).count();
            let guarantee = self.holding(queue, partition).guarantee;
            let (passes, state) = match self.queue_settings(queue).shares[partition].accessible {
                false => (false, "no access".into()),
                true if nodes == 0 => (false, "no nodes".into()),
                true if guarantee.memory == 0 => (false, "access, but no capacity".into()),
                true => (true, format!("{} guaranteed", write(Axis::Memory, guarantee))),
            };
            let label = Some(self.label(partition)).filter(|label| !label.is_empty()).unwrap_or("No label");
            line(Mark::of(passes), Phrase::from(format!("{label}, {}", many(nodes, "node"))), state)
        };
        let rows = partitions.ids().filter(|_| partitions.len() > 1).map(row).collect();
        Table::new(format!("Queue {} by label", self.words.queue_name(queue)), rows)
    }
}
