//! `/ws/v1/cluster/scheduler`: the queues as they stand, the cluster's size, and what each user holds.

use headroom_scenario::catalog::{self, preemption, yarn};
use headroom_scenario::{Problem, ProblemKind, limits};

use super::queues::{self, Queue};
use super::{Live, Size, counted, is_reply, label};
use crate::file::File;
use crate::formats::{Format, Stage};
use crate::found::Found;
use crate::parts::{App, Tasks};
use crate::tree::Tree;

pub(crate) const FORMAT: Format = Format {
    name: "REST scheduler",
    stage: Stage::Nodes,
    recognises: |file| is_reply(file, &["scheduler", "schedulerInfo"]),
    read,
};

fn read(file: &File<'_>, found: &mut Found) -> Result<String, Problem> {
    let reply = Tree::read(file)?;
    let root = reply.items("scheduler", "schedulerInfo").chain(reply.all("schedulerInfo")).next();
    let root = root.ok_or_else(|| ProblemKind::BadInput.because("This reply has no `schedulerInfo`."))?;
    let other = [("fairScheduler", "Fair"), ("fifoScheduler", "FIFO")];
    if let Some((_, name)) = other.iter().find(|(kind, _)| root.text("type").is_some_and(|its| its.ends_with(kind))) {
        let message = format!("This cluster runs the {name} Scheduler. Headroom runs the Capacity Scheduler.");
        return Err(ProblemKind::BadInput.because(message).at(root.span()));
    }
    let queues = queues::walk(root)?;
    let leaves = || queues.iter().filter(|queue| queue.is_leaf());

    let gives_queues = !found.settings.has_queues();
    if gives_queues {
        queues::infer(&queues, found);
        found.assume(
            "This reply has no mappings, locality delays or tuning of preemption, so those are Hadoop's defaults. \
             Add capacity-scheduler.xml and yarn-site.xml to have yours.",
        );
    }
    infer_site(root, &queues, found);
    let seen = &mut found.seen;
    (seen.scheduler, seen.partitions) = (Some(found.source), partitions(&queues));
    seen.of_users.clear();
    for leaf in leaves() {
        let name = leaf.path.rsplit('.').next().unwrap_or_default();
        seen.leaves.entry(name.into()).and_modify(|path| *path = None).or_insert(Some(leaf.path.clone()));
        let totals = Totals::of(leaf.tree);
        for user in leaf.tree.items("users", "user") {
            let (active, pending) = (user.amount("numActiveApplications"), user.amount("numPendingApplications"));
            if seen.of_users.len() as i64 + active + pending > limits::APPS as i64 {
                return Err(limits::too_many(limits::APPS, "apps").at(user.span()));
            }
            seen.of_users.extend(apps_of(user, (active, pending), leaf, &totals));
        }
    }
    let apps = counted(
        leaves().map(|leaf| leaf.tree.amount("numApplications") as usize).fold(0, usize::saturating_add),
        "app",
    );
    Ok(match gives_queues {
        true => format!("{} below root, with {apps}.", counted(queues.len() - 1, "queue")),
        false => format!("The cluster's size and the use by {apps}. The queues are those of the configuration."),
    })
}

/// What shows of yarn-site.xml.
fn infer_site(root: &Tree<'_>, queues: &[Queue<'_, '_>], found: &mut Found) {
    let place = (found.source, root.at);
    if queues.iter().any(|queue| queue.tree.get("resourcesUsed").is_some_and(|used| used.amount("GPUs") > 0)) {
        found.leave_out(super::FOREIGN_GPUS);
    }
    let largest = Size::of(root, "maximumAllocation");
    for (setting, most) in [(&yarn::MAXIMUM_MEMORY, largest.memory), (&yarn::MAXIMUM_VCORES, largest.vcores)] {
        if most > 0 && !setting.is_default(&most.to_string()) {
            found.settings.infer(setting.property(), most, place);
        }
    }
    let switches = [
        ("preemptionDisabled", catalog::MONITOR_SWITCH.into()),
        ("intraQueuePreemptionDisabled", preemption::INTRA_QUEUE.property()),
    ];
    for (key, switch) in switches {
        if queues.iter().any(|queue| queue.tree.flag(key) == Some(false)) {
            found.settings.infer(switch, true, place);
        }
    }
}

/// Older replies have no sizes, but a queue's use both in MB and as a share of the cluster.
fn partitions(queues: &[Queue<'_, '_>]) -> Vec<(String, Size)> {
    let stated = queues[0].partitions().map(|(label, shares)| (label, Size::of(shares, "effectiveMinResource")));
    let stated: Vec<_> = stated.filter(|(_, size)| size.memory > 0).collect();
    let implied = queues.iter().filter_map(|Queue { tree, .. }| {
        let percent = tree.number("absoluteUsedCapacity").filter(|&percent| percent > 0.001)?;
        Some((Size::of(tree, "resourcesUsed").memory as f64 * 100.0 / percent / 1024.0).round().min(1e9) as i64 * 1024)
    });
    let implied = implied.max().filter(|&memory| memory > 0).map(|memory| Size { memory, ..Size::default() });
    if stated.is_empty() { implied.map(|size| (String::new(), size)).into_iter().collect() } else { stated }
}

/// A user's totals, shared equally among that user's apps.
fn apps_of(
    user: &Tree<'_>,
    (active, pending): (i64, i64),
    leaf: &Queue<'_, '_>,
    totals: &Totals,
) -> impl Iterator<Item = Live> {
    let name = user.text("username").unwrap_or("user");
    let name = &name[..name.ceil_char_boundary(limits::NAME_BYTES + 1)];
    let by_label = |key| {
        let usages = user.items("resources", "resourceUsagesByPartition");
        let sizes = usages.map(|usage| (label(usage.text("partitionName")), Size::of(usage, key)));
        sizes.filter(|(_, size)| size.memory > 0).take(limits::LABELS + 1).collect::<Vec<_>>()
    };
    let (mut used, wanted) = (by_label("used"), by_label("pending"));
    if used.is_empty() {
        used.extend(Some((String::new(), Size::of(user, "resourcesUsed"))).filter(|(_, size)| size.memory > 0));
    }
    let share = (Size::of(user, "resourcesUsed").memory as f64 / totals.memory.max(1) as f64).min(1.0);
    let containers = (totals.containers as f64 * share).round() as i64;
    let masters = Size::of(user, "AMResourceUsed");
    let each_wanted = totals.each_wanted;

    (0..active + pending).map(move |index| {
        let part = |total: i64| if index < active { total / active + i64::from(index < total % active) } else { 0 };
        let held = used.iter().filter(|_| index < active).map(|(label, size)| {
            let others = size.others.iter().map(|(name, amount)| (name.clone(), part(*amount))).collect();
            (label.clone(), Size { memory: part(size.memory), vcores: part(size.vcores), others })
        });
        let wanted = wanted.iter().map(|(label, size)| Tasks {
            count: part((size.memory + each_wanted - 1) / each_wanted) as u64,
            memory: each_wanted,
            vcores: 1,
            label: Some(label.clone()),
            ..Tasks::default()
        });
        let app = App {
            name: format!("{}-job", leaf.path.rsplit('.').next().unwrap_or_default()),
            queue: Some(leaf.path.clone()),
            user: Some(name.into()),
            master: (masters.memory > 0 && active > 0).then(|| (masters.memory / active, masters.vcores / active)),
            at: user.at,
            ..App::default()
        };
        let held: Vec<_> = held.collect();
        let containers = if held.is_empty() { 0 } else { part(containers).max(1) };
        // What an app without containers waits for is its AM.
        let wanted = wanted.filter(|tasks| tasks.count > 0 && containers > 0).collect();
        Live { app, master_label: None, held, containers, wanted }
    })
}

/// Of one leaf.
struct Totals {
    memory: i64,
    containers: i64,
    /// The mean memory of the containers that it waits for.
    each_wanted: i64,
}

impl Totals {
    fn of(leaf: &Tree<'_>) -> Self {
        let usages = leaf.items("resources", "resourceUsagesByPartition");
        let wanted = usages.map(|usage| Size::of(usage, "pending").memory).fold(0, i64::saturating_add);
        Self {
            memory: Size::of(leaf, "resourcesUsed").memory,
            containers: leaf.amount("numContainers"),
            each_wanted: wanted.checked_div(leaf.amount("pendingContainers")).filter(|&mean| mean > 0).unwrap_or(1024),
        }
    }
}
