//! Nodes, racks and labels.

use std::collections::{BTreeMap, HashMap};

use headroom_scheduler::{
    Attributes, AttributesId, Constraint, Id, Millis, NodeId, PartitionId, RackId, Resources, Table,
};

use super::entries::{Entries, Value};
use super::resources::CustomResources;
use crate::catalog::{Scope, own};
use crate::problem::{Problems, quoted};
use crate::{Field, Node, Partition, Problem, ProblemKind, Section, limits};

/// Numbers names in the order of their first use.
#[derive(Default)]
pub(super) struct Names<I> {
    pub table: Table<I, String>,
    ids: HashMap<String, I>,
}

impl<I: Id> Names<I> {
    pub fn find(&self, name: &str) -> Option<I> {
        self.ids.get(name).copied()
    }

    pub fn intern(&mut self, name: &str) -> I {
        self.find(name).unwrap_or_else(|| {
            let id = self.table.push(name.into());
            self.ids.insert(name.into(), id);
            id
        })
    }
}

#[derive(Default)]
pub(super) struct Cluster {
    pub nodes: Table<NodeId, Node>,
    pub racks: Names<RackId>,
    pub partitions: Table<PartitionId, Partition>,
    pub resources: CustomResources,
    pub attributes: Table<AttributesId, Attributes>,
    /// How many of those have been tested against constraints.
    tested: usize,
    /// The nodes that each event adds, by its position in the file.
    pub added: BTreeMap<usize, Vec<NodeId>>,
}

impl Cluster {
    pub fn read(groups: &[Value<'_>], resources: CustomResources, problems: &mut Problems) -> Self {
        let mut cluster = Self { resources, ..Self::default() };
        cluster.attributes.push(Attributes::new());
        cluster.partitions.push(Partition { label: String::new(), exclusive: true });
        for (index, group) in groups.iter().enumerate() {
            if let Some(mut group) = Entries::of(group, Section::Nodes(index), problems) {
                cluster.add_group(&mut group, None);
            }
        }
        cluster
    }

    pub fn memory_at_start(&self) -> i64 {
        let added: usize = self.added.values().map(Vec::len).sum();
        self.nodes.iter().take(self.nodes.len() - added).map(|node| node.size.memory).sum()
    }

    /// The nodes that events add are numbered on from the others, in the order in which they join.
    pub fn read_additions(&mut self, events: &[Value<'_>], problems: &mut Problems) {
        let mut additions = Vec::new();
        for (index, event) in events.iter().enumerate() {
            // What else is wrong with an event is reported when the events are read.
            if let Some(mut event) = Entries::of(event, Section::Event(index), &mut Problems::default())
                && let Some(group) = event.get(own::ADD_NODE.key)
            {
                additions.push((event.whole(&own::EVENT_AT) as Millis, index, group));
            }
        }
        additions.sort_by_key(|&(at, index, _)| (at, index));
        for (at, index, group) in additions {
            let first = self.nodes.len();
            if let Some(group) = Entries::of(group, Section::Event(index), problems) {
                self.add_group(&mut group.with_prefix("add-node."), Some(at));
            }
            self.added.insert(index, (first..self.nodes.len()).map(NodeId::at).collect());
        }
    }

    fn add_group(&mut self, group: &mut Entries<'_, '_>, joins_at: Option<Millis>) {
        group.allow_only(Scope::Nodes, &[]);
        let count = group.whole(&own::NODE_COUNT) as usize;
        let size = Resources::new(group.whole(&own::NODE_MEMORY), group.whole(&own::NODE_VCORES));
        let size = self.resources.read(group, &own::NODE_RESOURCES, size);
        let attributes = group.terms(&own::NODE_ATTRIBUTES).into_iter().map(|term| (term.name, term.value));
        let attributes = Some(Attributes::from_iter(attributes)).filter(|attributes| !attributes.is_empty());
        let attributes = attributes.map(|attributes| self.attributes.push(attributes)).unwrap_or_default();
        let rack = group.name(&own::NODE_RACK).unwrap_or_default();
        if let Err(problem) = check_rack_name(&rack) {
            group.report(own::NODE_RACK.key, problem);
        }
        let label = group.name(&own::NODE_LABEL).unwrap_or_default();
        let partition = self.partition(&label).map_err(|problem| group.report(own::NODE_LABEL.key, problem));
        if self.nodes.len() + count > limits::NODES {
            return group.report(own::NODE_COUNT.key, limits::too_many(limits::NODES, "nodes"));
        }
        if count > 0 {
            let node = Node {
                rack: self.racks.intern(&rack),
                size,
                partition: partition.unwrap_or_default(),
                attributes,
                joins_at,
            };
            for _ in 0..count {
                self.nodes.push(node);
            }
        }
    }

    fn partition(&mut self, label: &str) -> Result<PartitionId, Problem> {
        if let Some(position) = self.partitions.iter().position(|partition| partition.label == label) {
            return Ok(PartitionId::at(position));
        }
        let well_formed = label.starts_with(|first: char| first.is_ascii_alphanumeric())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
        if !well_formed {
            let rule = "a letter or digit, followed by letters, digits, `-` and `_`";
            Err(ProblemKind::Refused.because(format!("{} cannot be a label, which is {rule}.", quoted(label))))
        } else if self.partitions.len() > limits::LABELS {
            Err(limits::too_many(limits::LABELS, "labels"))
        } else {
            Ok(self.partitions.push(Partition { label: label.into(), exclusive: true }))
        }
    }

    pub fn read_labels(&mut self, top: &mut Entries<'_, '_>) {
        let Some(labels) = top.get("labels") else { return };
        let Some(labels) = labels.get_ref().as_table() else {
            let problem =
                ProblemKind::BadInput.because("`labels` must hold a table for each label, as in [labels.gpu].");
            return top.report("labels", problem);
        };
        for (key, value) in labels {
            let section = Section::Label(key.get_ref().to_string());
            let Some(mut label) = Entries::of(value, section.clone(), top.problems) else { continue };
            label.allow_only(Scope::Label, &[]);
            let exclusive = label.flag(&own::EXCLUSIVE);
            match self.partitions.iter_mut().skip(1).find(|partition| partition.label == *key.get_ref()) {
                Some(partition) => partition.exclusive = exclusive,
                None => {
                    let problem = self.unknown_label(key.get_ref(), "so it does not exist", top.problems);
                    top.problems.push(problem.at(key.span()).about(Field::new(section, "")));
                }
            }
        }
    }

    /// Whether some node meets all these. It serves only a warning, so after many tests it just says yes.
    pub fn may_meet(&mut self, constraints: &[Constraint]) -> bool {
        const MOST_TESTED: usize = 2_000_000;
        self.attributes.iter().any(|node| {
            self.tested += 1;
            self.tested > MOST_TESTED || constraints.iter().all(|it| it.admits(node))
        })
    }

    pub fn unknown_label(&self, label: &str, consequence: &str, problems: &Problems) -> Problem {
        let known = self.partitions.iter().skip(1).map(|partition| partition.label.as_str());
        let message = format!("No node has the label {}, {consequence}.", quoted(label));
        ProblemKind::Doubtful.because(message).with_hint(problems.suggest(label, known))
    }

    pub fn node(&self, name: &str) -> Result<NodeId, Problem> {
        let count = self.nodes.len();
        node_number(name).filter(|&number| number <= count).map(|number| NodeId::at(number - 1)).ok_or_else(|| {
            let hint = (count > 0).then(|| format!("The nodes are named n1 to n{count}."));
            ProblemKind::BadInput.because(format!("There is no node {}.", quoted(name))).with_hint(hint)
        })
    }
}

/// From 1.
pub(crate) fn node_number(name: &str) -> Option<usize> {
    name.strip_prefix('n').filter(|digits| !digits.starts_with(['0', '+']))?.parse().ok()
}

/// Hadoop keeps hosts, racks and `*` in one namespace.
pub(super) fn check_rack_name(name: &str) -> Result<(), Problem> {
    if name == "*" || node_number(name).is_some() {
        let message = format!("{} cannot name a rack, since Hadoop would take it for a node or for all.", quoted(name));
        return Err(ProblemKind::BadInput.because(message));
    }
    Ok(())
}
