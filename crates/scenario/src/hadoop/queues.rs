//! The queue tree, and what each queue inherits.

use std::collections::BTreeSet;

use headroom_scheduler::settings::{
    AppOrder, ChildOrder, Creation, CreationKind, QueueAdmission, QueueMode, QueueSettings, QueueState, Share,
};
use headroom_scheduler::{Id, PartitionId, Resources};

use super::Config;
use super::admission::templates;
use super::allocation::maximum_allocation;
use super::capacities::{Capacities, Ground};
use crate::catalog::{Setting, queue, scheduler};
use crate::order::set_of;
use crate::problem::quoted;
use crate::{Partition, Problem, ProblemKind, limits};

const POLICY_PACKAGE: &str = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.";

pub(super) fn tree<'a>(config: &mut Config<'a>, ground: &Ground<'a>) -> QueueSettings {
    let mut builder = Builder {
        ground,
        user_limit_factor: config.number(&scheduler::USER_LIMIT_FACTOR),
        minimum_user_limit_percent: config.number(&scheduler::MINIMUM_USER_LIMIT),
        maximum_am_share: config.number(&scheduler::MAXIMUM_AM_SHARE),
        queues: 0,
        partitions: ground.partitions,
        config,
    };
    let above_root = Heritage {
        depth: 0,
        labels: set_of(["*"]),
        default_label: None,
        state: QueueState::Running,
        written_state: None,
        preemption_disabled: false,
        intra_queue_preemption_disabled: false,
        child_order: ChildOrder::Utilization,
        maximum_allocation: ground.maximum_allocation,
    };
    builder.queue("root", &above_root, None).0
}

pub(crate) fn is_queue_name(name: &str) -> bool {
    let is_forbidden = |character: char| matches!(character, '.' | ',') || character.is_control();
    (1..=limits::NAME_BYTES).contains(&name.len()) && name.trim() == name && !name.contains(is_forbidden)
}

/// What a queue passes to its children.
struct Heritage<'a> {
    depth: usize,
    labels: BTreeSet<&'a str>,
    default_label: Option<&'a str>,
    state: QueueState,
    written_state: Option<QueueState>,
    preemption_disabled: bool,
    intra_queue_preemption_disabled: bool,
    child_order: ChildOrder,
    maximum_allocation: Resources,
}

struct Builder<'a, 'b> {
    config: &'b mut Config<'a>,
    partitions: &'b [Partition],
    ground: &'b Ground<'a>,
    user_limit_factor: f32,
    minimum_user_limit_percent: f32,
    maximum_am_share: f32,
    queues: usize,
}

impl<'a> Builder<'a, '_> {
    fn queue(
        &mut self,
        path: &str,
        parent: &Heritage<'a>,
        above: Option<&Capacities<'a>>,
    ) -> (QueueSettings, Capacities<'a>) {
        let names = self.child_names(path, parent.depth);
        let mut creation = templates::creation(self.config, path);
        let is_leaf = names.as_ref().is_some_and(Vec::is_empty) && creation.is_none();
        if is_leaf && path == "root" {
            let problem = ProblemKind::Refused.because("`root` has no queues under it.");
            let hint =
                "Declare one as [queues.\"root.default\"], or list them in `yarn.scheduler.capacity.root.queues`.";
            self.config.report(queue::CHILDREN.of_queue(path), problem.with_hint(hint.to_owned()));
        }
        let is_reservable = self.config.of_queue(&queue::RESERVABLE, path, Setting::flag) == Some(true);
        if is_reservable && !is_leaf {
            let problem =
                ProblemKind::Refused.because(format!("{} is a parent, so it cannot be reservable.", quoted(path)));
            self.config.report(queue::RESERVABLE.of_queue(path), problem);
        }
        let own = self.inherit(path, parent, is_leaf);
        let am_share = self.config.of_queue(&queue::MAXIMUM_AM_SHARE, path, Setting::number);
        let am_share = am_share.unwrap_or(self.maximum_am_share);
        let capacities = Capacities::read(self.config, path, self.ground, above, am_share);
        let (children, their_capacities): (Vec<_>, Vec<_>) =
            names.iter().flatten().map(|name| self.queue(&[path, ".", name].concat(), &own, Some(&capacities))).unzip();
        if !children.is_empty() {
            capacities.check_children(self.config, self.ground, &their_capacities);
        }
        if let Some((creation, names)) = &mut creation {
            self.read_blueprints(path, names, &own, &capacities, creation);
        }
        let share = |Partition { label, .. }: &Partition| Share {
            accessible: label.is_empty() || may_use(&own.labels, label),
            ..capacities.share(label)
        };
        let mut settings = QueueSettings {
            name: path.rsplit('.').next().unwrap_or(path).into(),
            children,
            shares: self.partitions.iter().map(share).collect(),
            default_label: own.default_label.map(Into::into),
            state: own.state,
            is_reservable,
            priority: self.config.of_queue(&queue::PRIORITY, path, Setting::whole).unwrap_or(0) as i32,
            maximum_allocation: own.maximum_allocation,
            lists_allocation: self
                .config
                .text(&queue::MAXIMUM_ALLOCATION.of_queue(path))
                .is_some_and(|it| !it.is_empty()),
            preemption_disabled: own.preemption_disabled,
            intra_queue_preemption_disabled: own.intra_queue_preemption_disabled,
            child_order: own.child_order,
            app_order: AppOrder::Fifo,
            sorts_nodes: super::multi_node::sorts_nodes(self.config, path),
            user_limit_factor: self.user_limit_factor,
            minimum_user_limit_percent: self.minimum_user_limit_percent,
            maximum_am_share: am_share,
            maximum_applications: None,
            admission: QueueAdmission {
                creation: creation.map(|(creation, _)| creation),
                written_state: own.written_state,
                ..Default::default()
            },
        };
        if is_leaf {
            self.read_leaf(path, &mut settings);
            self.check_default_label(path, &own);
        }
        (settings, capacities)
    }

    fn partition(&self, label: &str) -> Option<PartitionId> {
        self.partitions.iter().position(|partition| partition.label == label).map(PartitionId::at)
    }

    /// Each blueprint is read as a child would be, but has no siblings.
    fn read_blueprints(
        &mut self,
        path: &str,
        names: &[&str],
        own: &Heritage<'a>,
        capacities: &Capacities<'a>,
        creation: &mut Creation,
    ) {
        let is_absolute = capacities.share("").is_absolute(self.mode());
        for name in names {
            let earlier = std::mem::take(self.config.problems);
            let (mut blueprint, _) = self.queue(&[path, ".", name].concat(), own, Some(capacities));
            blueprint.shares.iter_mut().for_each(|share| templates::settle(share, creation.kind));
            blueprint.admission.is_faulty = templates::excuse(self.config, earlier, creation.kind);
            creation.blueprints.push(blueprint);
        }
        if creation.kind != CreationKind::Flexible {
            let is_known = |label: &str| {
                if own.labels.contains("*") {
                    capacities.shares.contains_key(label)
                } else {
                    own.labels.contains(label)
                }
            };
            templates::check_legacy(self.config, path, self.ground, &is_known, is_absolute);
        }
    }

    fn mode(&self) -> QueueMode {
        QueueMode { is_legacy: self.ground.is_legacy, was_legacy: self.ground.is_legacy }
    }

    /// `None` if the list is refused.
    fn child_names(&mut self, path: &str, depth: usize) -> Option<Vec<&'a str>> {
        let field = queue::CHILDREN.of_queue(path);
        let list = self.config.text(&field).unwrap_or_default();
        let names: Vec<_> = list.split(',').filter(|name| !name.is_empty()).map(str::trim).collect();
        let mut seen = BTreeSet::new();
        let fault = if self.queues + names.len() > limits::QUEUES {
            limits::too_many(limits::QUEUES, "queues").message
        } else if (self.queues + names.len()) * self.partitions.len() > limits::QUEUE_SHARES {
            limits::too_many(limits::QUEUE_SHARES, "queues × partitions").message
        } else if depth >= limits::QUEUE_DEPTH && !names.is_empty() {
            format!("Queues may be nested at most {} deep.", limits::QUEUE_DEPTH)
        } else if let Some(name) = names.iter().find(|name| !is_queue_name(name)) {
            let most = limits::NAME_BYTES;
            format!("{} cannot name a queue: a name has 1 to {most} characters, and no dot.", quoted(name))
        } else if let Some(name) = names.iter().find(|&&name| !seen.insert(name)) {
            format!("{} lists {} twice.", quoted(path), quoted(name))
        } else {
            self.queues += names.len();
            return Some(names);
        };
        self.config.report(field, ProblemKind::BadInput.because(fault));
        None
    }

    fn inherit(&mut self, path: &str, parent: &Heritage<'a>, is_leaf: bool) -> Heritage<'a> {
        let labels = self.accessible_labels(path, parent);
        let own_label = self.config.text(&queue::DEFAULT_LABEL.of_queue(path)).map(str::trim);
        let written_state = self.written_state(path, parent.state);
        let mut flag = |setting, inherited| self.config.of_queue(setting, path, Setting::flag).unwrap_or(inherited);
        Heritage {
            depth: parent.depth + 1,
            default_label: own_label.or(parent.default_label.filter(|_| labels.is_superset(&parent.labels))),
            labels,
            preemption_disabled: flag(&queue::DISABLE_PREEMPTION, parent.preemption_disabled),
            intra_queue_preemption_disabled: flag(&queue::DISABLE_INTRA_QUEUE, parent.intra_queue_preemption_disabled),
            state: written_state.unwrap_or(parent.state),
            written_state,
            child_order: if is_leaf { None } else { self.child_order(path) }.unwrap_or(parent.child_order),
            maximum_allocation: maximum_allocation(self.config, self.ground, path, parent.maximum_allocation),
        }
    }

    fn accessible_labels(&mut self, path: &str, parent: &Heritage<'a>) -> BTreeSet<&'a str> {
        let field = queue::LABELS.of_queue(path);
        let Some(list) = self.config.text(&field).filter(|_| path != "root") else { return parent.labels.clone() };
        let mut labels = set_of(list.split(',').map(str::trim).filter(|label| !label.is_empty()));
        if labels.contains("*") {
            labels = set_of(["*"]);
        }
        if labels.len() > limits::LABELS {
            let message = format!("A queue may list at most {} labels.", limits::LABELS);
            self.config.report(field, ProblemKind::BadInput.because(message));
            return parent.labels.clone();
        }
        if let Some(label) = labels.iter().find(|label| !may_use(&parent.labels, label)) {
            let message = format!("{} lists the label {}, which its parent may not use.", quoted(path), quoted(label));
            self.config.report(field, ProblemKind::Refused.because(message));
        }
        labels
    }

    fn written_state(&mut self, path: &str, of_parent: QueueState) -> Option<QueueState> {
        let state = self.config.of_queue(&queue::STATE, path, Setting::choice)?;
        let state = if state == "STOPPED" { QueueState::Stopped } else { QueueState::Running };
        if state == QueueState::Running && of_parent == QueueState::Stopped {
            self.config.report(queue::STATE.of_queue(path), running_under_stopped(path));
        }
        Some(state)
    }

    fn child_order(&mut self, path: &str) -> Option<ChildOrder> {
        let field = queue::CHILD_ORDER.of_queue(path);
        let text = self.config.text(&field)?;
        match queue::CHILD_ORDER.choice(text) {
            Ok("priority-utilization") => Some(ChildOrder::PriorityUtilization),
            Ok(_) => Some(ChildOrder::Utilization),
            Err(mut problem) => {
                if queue::APP_ORDER.choice(text).is_ok() {
                    problem.hint = Some(format!("{} is a parent, and {} is for leaves.", quoted(path), quoted(text)));
                }
                self.config.report(field, problem);
                None
            }
        }
    }

    fn read_leaf(&mut self, path: &str, leaf: &mut QueueSettings) {
        leaf.app_order = self.app_order(path);
        // No run uses it, but Hadoop would not start if it were no number.
        self.config.of_queue(&queue::DEFAULT_PRIORITY, path, Setting::whole);
        let mut number = |setting, global| self.config.of_queue(setting, path, Setting::number).unwrap_or(global);
        leaf.user_limit_factor = number(&queue::USER_LIMIT_FACTOR, leaf.user_limit_factor);
        leaf.minimum_user_limit_percent = number(&queue::MINIMUM_USER_LIMIT, leaf.minimum_user_limit_percent);
        let most_apps = self.config.of_queue(&queue::MAXIMUM_APPLICATIONS, path, Setting::whole);
        leaf.maximum_applications = most_apps.filter(|&most| most >= 0).map(|most| most as i32);
    }

    fn app_order(&mut self, path: &str) -> AppOrder {
        let field = queue::APP_ORDER.of_queue(path);
        let Some(text) = self.config.text(&field) else { return AppOrder::Fifo };
        let problem = match text.strip_prefix(POLICY_PACKAGE).unwrap_or(text).trim() {
            name if name == "fair" || (name == "FairOrderingPolicy" && text.starts_with(POLICY_PACKAGE)) => {
                let by_size = self.config.of_queue(&queue::SIZE_BASED_WEIGHT, path, Setting::flag);
                return AppOrder::Fair { size_based_weight: by_size == Some(true) };
            }
            "FifoOrderingPolicy" if text.starts_with(POLICY_PACKAGE) => None,
            name @ ("fifo-with-partitions" | "fifo-for-pending-apps") => Some(
                ProblemKind::Unmodelled.because(format!("Not modelled: the order `{name}`. This run uses `fifo`.")),
            ),
            _ => queue::APP_ORDER.choice(text).err(),
        };
        if let Some(problem) = problem {
            self.config.report(field, problem);
        }
        AppOrder::Fifo
    }

    fn check_default_label(&mut self, path: &str, leaf: &Heritage<'_>) {
        let Some(expression) = leaf.default_label else { return };
        let mut labels = expression.split("&&").map(str::trim).filter(|label| !label.is_empty());
        let (name, label) = (quoted(path), quoted(expression));
        let problem = if labels.any(|label| !may_use(&leaf.labels, label)) {
            ProblemKind::Refused
                .because(format!("{name} has the default label {label}, which it may not use."))
                .with_hint(format!("Add it to the queue's `{}`.", queue::LABELS.key))
        } else if self.partition(expression).is_none() {
            ProblemKind::Doubtful
                .because(format!("{name} has the default label {label}, but no node has it, so its apps are rejected."))
                .with_hint("Give some nodes the label.".to_owned())
        } else {
            return;
        };
        self.config.report(queue::DEFAULT_LABEL.of_queue(path), problem);
    }
}

fn may_use(labels: &BTreeSet<&str>, label: &str) -> bool {
    labels.contains("*") || labels.contains(label)
}

pub(super) fn running_under_stopped(path: &str) -> Problem {
    ProblemKind::Refused.because(format!("{} cannot be RUNNING while its parent is STOPPED.", quoted(path)))
}
