//! The properties that would give the queues of a scheduler's reply.

use headroom_scenario::catalog::SCHEDULER_PREFIX;
use headroom_scenario::{Problem, ProblemKind, limits, quoted};

use super::{Size, counted, label};
use crate::found::Found;
use crate::tree::Tree;

/// A figure of the reply, its key, and what Hadoop makes of it unasked.
const FIGURES: [(&str, &str, f64); 7] = [
    ("userLimit", "minimum-user-limit-percent", 100.0),
    ("userLimitFactor", "user-limit-factor", 1.0),
    ("queuePriority", "priority", 0.0),
    ("defaultPriority", "default-application-priority", 0.0),
    ("maxParallelApps", "max-parallel-apps", i32::MAX as f64),
    ("maxApplicationLifetime", "maximum-application-lifetime", -1.0),
    ("defaultApplicationLifetime", "default-application-lifetime", -1.0),
];
const TEMPLATES: [(&str, &str); 4] = [
    ("leafQueueTemplate", ""),
    ("autoQueueTemplateProperties", "auto-queue-creation-v2.template."),
    ("autoQueueParentTemplateProperties", "auto-queue-creation-v2.parent-template."),
    ("autoQueueLeafTemplateProperties", "auto-queue-creation-v2.leaf-template."),
];
const OPT_OUTS: [(&str, &str); 2] = [
    ("preemptionDisabled", "disable_preemption"),
    ("intraQueuePreemptionDisabled", "intra-queue-preemption.disable_preemption"),
];

pub(super) struct Queue<'t, 'a> {
    pub path: String,
    pub tree: &'t Tree<'a>,
    parent: Option<&'t Tree<'a>>,
}

/// Root first, and each parent before its children.
pub(super) fn walk<'t, 'a>(root: &'t Tree<'a>) -> Result<Vec<Queue<'t, 'a>>, Problem> {
    let (mut queues, mut stack) = (Vec::new(), vec![Queue { path: "root".into(), tree: root, parent: None }]);
    while let Some(queue) = stack.pop() {
        let first = stack.len();
        for tree in queue.tree.items("queues", "queue") {
            let refusal = |message: String| Err(ProblemKind::BadInput.because(message).at(tree.span()));
            let Some(name) = name_of(tree).filter(|name| name.len() <= limits::NAME_BYTES) else {
                return refusal(format!("This queue has no `queueName` of at most {} bytes.", limits::NAME_BYTES));
            };
            if queues.len() + stack.len() >= limits::QUEUES {
                return Err(limits::too_many(limits::QUEUES, "queues").at(tree.span()));
            }
            if tree.items("capacities", "queueCapacitiesByPartition").count() > limits::LABELS + 1 {
                return Err(limits::too_many(limits::LABELS, "labels").at(tree.span()));
            }
            stack.push(Queue { path: format!("{}.{name}", queue.path), tree, parent: Some(queue.tree) });
        }
        stack[first..].reverse();
        queues.push(queue);
    }
    if queues.len() == 1 {
        return Err(ProblemKind::BadInput.because("This reply lists no queue below root.").at(root.span()));
    }
    Ok(queues)
}

fn name_of<'t>(queue: &'t Tree<'_>) -> Option<&'t str> {
    queue.text("queueName")?.rsplit('.').next()
}

/// Hadoop allows no other children beside these, and makes them again when an app names them.
fn is_from_template(queue: &Tree<'_>) -> bool {
    queue.text("creationMethod") == Some("dynamicLegacy") || queue.flag("isAutoCreatedLeafQueue") == Some(true)
}

pub(super) fn infer(queues: &[Queue<'_, '_>], found: &mut Found) {
    let preempts = OPT_OUTS.map(|(key, _)| queues.iter().any(|queue| queue.tree.flag(key) == Some(false)));
    for queue in queues.iter().filter(|queue| !is_from_template(queue.tree)) {
        let mut keys = Keys(Vec::new());
        queue.shares(&mut keys);
        queue.limits(&mut keys);
        queue.admission(&mut keys);
        for ((flag, key), _) in OPT_OUTS.iter().zip(preempts).filter(|&(_, is_on)| is_on) {
            keys.put(key, queue.tree.flag(flag).filter(|&is_spared| is_spared));
        }
        for (key, value) in keys.0 {
            let name = format!("{SCHEDULER_PREFIX}{}.{key}", queue.path);
            found.settings.infer(name, value, (found.source, queue.tree.at));
        }
        if queue.tree.number("capacity").is_none() && queue.parent.is_some() {
            let message = format!("{} has no `capacity`, so this reply seems trimmed.", quoted(&queue.path));
            found.report(ProblemKind::Doubtful.because(message).at(queue.tree.span()));
        }
    }
    if needs_vectors(queues) {
        let name = format!("{SCHEDULER_PREFIX}legacy-queue-mode.enabled");
        found.settings.infer(name, false, (found.source, queues[0].tree.at));
    }
    let created = queues.iter().filter(|queue| queue.tree.text("creationMethod") == Some("dynamicFlexible")).count();
    if created > 0 {
        found.assume(format!(
            "Written as fixed queues, which never expire: {} that Hadoop created.",
            counted(created, "queue")
        ));
    }
}

/// Whether the reply shows what the legacy queue mode would refuse, or would report otherwise.
fn needs_vectors(queues: &[Queue<'_, '_>]) -> bool {
    let is_absolute = |tree: &Tree<'_>| tree.text("mode") == Some("absolute");
    queues.iter().any(|Queue { tree, parent, path }| {
        let modes = || tree.items("queues", "queue").filter_map(|child| child.text("mode"));
        let differs_from_parent = parent.is_some_and(|parent| is_absolute(parent) != is_absolute(tree));
        tree.text("mode") == Some("mixed")
            || modes().any(|mode| Some(mode) != modes().next())
            || differs_from_parent && path.matches('.').count() > 1
            || tree.number("weight") > Some(0.0) && tree.number("capacity") > Some(0.0)
    })
}

struct Keys(Vec<(String, String)>);

impl Keys {
    fn put(&mut self, key: &str, value: Option<impl ToString>) {
        self.0.extend(value.map(|value| (key.into(), value.to_string())));
    }
}

/// Without the noise of Hadoop's `float`, which makes 60.000004 of 60.
fn tidy(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

fn amounts(size: &Size) -> String {
    let others: String = size.others.iter().map(|(name, amount)| format!(",{name}={amount}")).collect();
    format!("[memory={},vcores={}{others}]", size.memory, size.vcores)
}

impl<'t, 'a> Queue<'t, 'a> {
    pub fn is_leaf(&self) -> bool {
        self.tree.get("queues").is_none() && self.tree.text("queueType") != Some("parent")
    }

    /// Its figures for each label. An old reply has those of the default partition in the queue itself.
    pub fn partitions(&self) -> impl Iterator<Item = (String, &'t Tree<'a>)> {
        let listed = self.tree.items("capacities", "queueCapacitiesByPartition");
        let own = self.tree.get("capacities").is_none().then_some(self.tree);
        listed.take(limits::LABELS + 1).chain(own).map(|shares| (label(shares.text("partitionName")), shares))
    }

    fn shares(&self, keys: &mut Keys) {
        let children = self.tree.items("queues", "queue").filter(|child| !is_from_template(child));
        let children: Vec<_> = children.filter_map(name_of).collect();
        keys.put("queues", (!children.is_empty()).then(|| children.join(",")));
        let labels = |tree: &Tree<'_>| {
            let labels: Vec<_> = tree.all("nodeLabels").filter_map(|label| label.text.as_deref()).collect();
            if labels.is_empty() { " ".into() } else { labels.join(",") }
        };
        let inherited =
            self.parent.map(|parent| if name_of(parent) == Some("root") { "*".into() } else { labels(parent) });
        let has_labels = self.tree.get("nodeLabels").is_some() || self.tree.get("capacities").is_some();
        keys.put(
            "accessible-node-labels",
            Some(labels(self.tree)).filter(|own| has_labels && inherited.is_some_and(|it| it != *own)),
        );
        keys.put(
            "default-node-label-expression",
            Some(label(self.tree.text("defaultNodeLabelExpression"))).filter(|it| !it.is_empty()),
        );

        for (label, shares) in self.partitions().filter(|(label, _)| self.parent.is_some() || self.shares_out(label)) {
            let prefix = if label.is_empty() { label } else { format!("accessible-node-labels.{label}.") };
            let capacity = self.capacity(shares).filter(|capacity| prefix.is_empty() || capacity != "0");
            // Any key under a label has Hadoop check that label's shares.
            if capacity.is_none() && !prefix.is_empty() {
                continue;
            }
            keys.put(&format!("{prefix}capacity"), capacity);
            // Some releases put the largest container there, when no amount is set.
            let (most, effective) =
                (Size::of(shares, "configuredMaxResource"), Size::of(shares, "effectiveMaxResource"));
            let is_set = Size::of(shares, "configuredMinResource").memory > 0 || most.memory == effective.memory;
            let maximum = match most.memory > 0 && is_set {
                true => Some(amounts(&most)),
                false => shares.number("maxCapacity").map(tidy).filter(|&it| it != 100.0).map(|it| it.to_string()),
            };
            keys.put(&format!("{prefix}maximum-capacity"), maximum);
            let for_masters = shares.number("maxAMLimitPercentage").map(|percent| tidy(percent / 100.0));
            let for_masters = for_masters.filter(|&share| self.is_leaf() && share != 0.1);
            keys.put(&format!("{prefix}maximum-am-resource-percent"), for_masters);
        }
    }

    /// Root reports all of every label, though Hadoop would refuse that setting unless its children shared it.
    fn shares_out(&self, label: &str) -> bool {
        let children = self.tree.items("queues", "queue");
        let mut shares = children.flat_map(|child| child.items("capacities", "queueCapacitiesByPartition"));
        let has_some = |shares: &Tree<'_>| self.capacity(shares).is_some_and(|capacity| capacity != "0");
        !label.is_empty() && shares.any(|shares| shares.text("partitionName") == Some(label) && has_some(shares))
    }

    fn capacity(&self, shares: &Tree<'_>) -> Option<String> {
        let entries = shares.items("queueCapacityVectorInfo", "capacityVectorEntries");
        let entries: Vec<_> = entries.filter_map(|it| it.text("resourceName").zip(it.text("resourceValue"))).collect();
        let plain = |value: &str| value.replace(".0%", "%").replace(".0w", "w").trim_end_matches(".0").to_owned();
        if let Some(&(_, first)) = entries.first() {
            if first.ends_with(['%', 'w']) && entries.iter().all(|&(_, value)| value == first) {
                return Some(plain(first).replace('%', ""));
            }
            let terms = entries
                .iter()
                .map(|&(name, value)| format!("{}={}", name.replace("memory-mb", "memory"), plain(value)));
            return Some(format!("[{}]", terms.collect::<Vec<_>>().join(",")));
        }
        let least = Size::of(shares, "configuredMinResource");
        if let Some(weight) = shares.number("weight").filter(|&weight| weight >= 0.0) {
            return Some(format!("{}w", tidy(weight)));
        } else if least.memory > 0 {
            return Some(amounts(&least));
        }
        let of_parent = self.parent.and_then(|parent| parent.number("absoluteCapacity")).unwrap_or(100.0);
        let implied = || Some(100.0 * shares.number("absoluteCapacity")? / of_parent).filter(|it| it.is_finite());
        shares.number("capacity").or_else(implied).map(|percent| tidy(percent).to_string())
    }

    fn limits(&self, keys: &mut Keys) {
        let tree = self.tree;
        for (figure, key, default) in FIGURES {
            keys.put(key, tree.number(figure).map(tidy).filter(|&value| value != default));
        }
        let unasked = 100.0 * tree.number("absoluteCapacity").unwrap_or(0.0);
        let is_labelled = self.partitions().any(|(label, shares)| !label.is_empty() && shares.amount("capacity") > 0);
        let is_set = |most: &f64| (most - unasked).abs() > 1.0 && !(is_labelled && *most > unasked);
        keys.put("maximum-applications", tree.number("maxApplications").filter(is_set));
        let order = tree.text("orderingPolicyInfo").unwrap_or_default().to_ascii_lowercase();
        keys.put("ordering-policy", ["fair", "priority-utilization"].into_iter().find(|it| order.starts_with(it)));
        let info = tree.text("orderingPolicyDisplayName").unwrap_or(&order).to_ascii_lowercase();
        keys.put("ordering-policy.fair.enable-size-based-weight", info.contains("sizebasedweight").then_some(true));
        let [own, inherited] = [tree, self.parent.unwrap_or(tree)].map(|it| Size::of(it, "maximumAllocation"));
        keys.put("maximum-allocation-mb", Some(own.memory).filter(|&most| most > 0 && most < inherited.memory));
        keys.put("maximum-allocation-vcores", Some(own.vcores).filter(|&most| most > 0 && most < inherited.vcores));
    }

    fn admission(&self, keys: &mut Keys) {
        let tree = self.tree;
        keys.put("state", matches!(tree.text("state"), Some("STOPPED" | "DRAINING")).then_some("STOPPED"));
        for list in tree.items("queueAcls", "queueAcl") {
            let key = match list.text("accessType") {
                Some("SUBMIT_APP") => "acl_submit_applications",
                Some("ADMINISTER_QUEUE") => "acl_administer_queue",
                _ => continue,
            };
            let default = if self.parent.is_none() { "*" } else { "" };
            keys.put(key, list.text("accessControlList").filter(|list| list.trim() != default));
        }
        for user in tree.items("users", "user") {
            let key = format!("user-settings.{}.weight", user.text("username").unwrap_or_default());
            keys.put(&key, user.number("userWeight").map(tidy).filter(|&weight| weight != 1.0));
        }
        let is_managed = tree.flag("autoCreateChildQueueEnabled") == Some(true);
        keys.put("auto-create-child-queue.enabled", is_managed.then_some(true));
        let is_flexible = tree.text("autoCreationEligibility") == Some("flexible");
        keys.put("auto-queue-creation-v2.enabled", is_flexible.then_some(true));
        for (template, prefix) in TEMPLATES {
            for property in tree.items(template, "property") {
                keys.put(&[prefix, property.text("name").unwrap_or_default()].concat(), property.text("value"));
            }
        }
    }
}
