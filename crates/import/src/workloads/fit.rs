//! Puts a trace's jobs on a cluster: that of the other files, or else one made for them.

use std::collections::HashMap;

use headroom_scenario::catalog::{Setting, own, yarn};
use headroom_scenario::dice::Seed;
use headroom_scenario::edit::{Document, List};
use headroom_scenario::merge::Placed;
use headroom_scenario::units::{format_size, format_time};
use headroom_scenario::{Loaded, ProblemKind, Scenario, limits, load, quoted, sort_by_rank};
use headroom_scheduler::settings::QueueState;
use headroom_scheduler::{Scheduler, Submission};

use super::sls_nodes::{self, NODE};
use super::{counted, table};
use crate::Options;
use crate::found::Found;
use crate::parts::{self, App, Node, NodeKind};

const NODES_IN_A_RACK: usize = 40;
const FEWEST_NODES: usize = 10;
/// The mean use of a cluster that is made for a trace, which leaves room for its peaks.
const MEAN_USE: f64 = 0.5;
const HOUR_MS: u64 = 3_600_000;
const MOST_QUEUES_NAMED: usize = 8;

/// What the jobs ask of a cluster.
#[derive(Default)]
struct Demand {
    /// In MB·ms.
    work: f64,
    /// When the last job would end if it never waited.
    span: u64,
    memory: i64,
    vcores: i64,
}

pub(crate) fn fit(found: &mut Found, document: &mut Document, options: &Options) {
    let has_jobs = found.apps.iter().any(|app| app.is_from_trace);
    if has_jobs && options.replaces_workload {
        document.remove_workload();
    }
    adopt_heartbeats(found, document);
    start_at_zero(found);
    let demand = Demand::of(found);
    make_nodes(found, document, options.nodes, &demand);
    if !has_jobs {
        return;
    }
    allow_containers(found, document, &demand);
    let Loaded { scenario: Some(cluster), supplied, .. } = cluster(found, document) else { return };
    if supplied.queues.is_none() {
        choose_queues(found, &cluster);
    }
    report_unknown_hosts(found);
    check_room(found, &cluster, &demand);
    if document.get(&own::DURATION.field()).is_none() {
        // A run ends with its last app, so this need only be long enough.
        let memory = cluster.nodes.iter().map(|node| node.size.memory).sum::<i64>().max(1);
        let longest =
            demand.span.saturating_add((2.0 * demand.work / memory as f64) as u64).min(limits::TIME_MS as u64 / 2);
        found.duration = found.duration.max(Some((longest.div_ceil(HOUR_MS) + 1) * HOUR_MS));
    } else if cluster.duration < demand.span {
        let (duration, span) = (format_time(cluster.duration), format_time(demand.span.next_multiple_of(60_000)));
        say(
            found,
            ProblemKind::Doubtful,
            format!("The run's `duration` is {duration}, but the jobs take {span} or more."),
        );
    }
}

fn say(found: &mut Found, kind: ProblemKind, message: String) {
    found.problems.push(Placed { source: None, problem: kind.because(message) });
}

fn jobs(found: &mut Found) -> impl Iterator<Item = &mut App> {
    found.apps.iter_mut().filter(|app| app.is_from_trace)
}

/// The scenario with the nodes that were found, and none of the apps.
fn cluster(found: &mut Found, document: &Document) -> Loaded {
    let (apps, mut document) = (std::mem::take(&mut found.apps), document.clone());
    let nodes = parts::write(found, &mut document).text;
    found.apps = apps;
    document.merge(Document::parse(&nodes).unwrap_or_default());
    load(&document.to_string())
}

fn adopt_heartbeats(found: &mut Found, document: &mut Document) {
    let (field, default) = (yarn::HEARTBEAT_INTERVAL.field(), |it: &String| yarn::HEARTBEAT_INTERVAL.is_default(it));
    if let Some(interval) = found.setting("yarn.sls.nm.heartbeat.interval.ms").filter(|it| !default(it)) {
        _ = document.set(&field, &interval);
    }
    if found.setting("yarn.sls.am.heartbeat.interval.ms").is_some_and(|interval| interval.trim() != "1000") {
        say(found, ProblemKind::Unmodelled, "SLS's interval of AM heartbeats: an AM beats every second.".into());
    }
}

/// Times that count from 1970 come to count from the first job, of whichever file.
fn start_at_zero(found: &mut Found) {
    let is_dated = |job: &&mut App| job.submit as f64 >= table::EPOCH_MS;
    let first = jobs(found).filter(is_dated).map(|job| job.submit).min().unwrap_or_default();
    for job in jobs(found).filter(is_dated) {
        job.submit -= first;
        job.tasks.iter_mut().flat_map(|tasks| &mut tasks.not_before).for_each(|at| *at -= first);
    }
    if let Some(first) = jobs(found).map(|job| job.submit).min().filter(|&first| first > 24 * HOUR_MS) {
        let message = format!("The first job comes only after {}. Are the trace's times in ms?", format_time(first));
        say(found, ProblemKind::Doubtful, message);
    }
}

impl Demand {
    fn of(found: &mut Found) -> Self {
        let mut demand = Self::default();
        for job in jobs(found) {
            let mut stages = Vec::new();
            for tasks in &job.tasks {
                let duration = tasks.duration.unwrap_or_default();
                demand.work += tasks.count as f64 * tasks.memory as f64 * duration as f64;
                stages.push((tasks.stage.unwrap_or(1), u64::MAX - duration));
            }
            stages.sort_unstable();
            stages.dedup_by_key(|&mut (stage, _)| stage);
            demand.span =
                demand.span.max(stages.iter().fold(job.submit, |end, (_, it)| end.saturating_add(u64::MAX - it)));
            for (memory, vcores) in job.tasks.iter().map(|tasks| (tasks.memory, tasks.vcores)).chain(job.master) {
                (demand.memory, demand.vcores) = (demand.memory.max(memory), demand.vcores.max(vcores));
            }
        }
        Self { span: demand.span.min(limits::TIME_MS as u64), ..demand }
    }

    /// In MB, on average.
    fn mean_use(&self) -> f64 {
        self.work / self.span.max(1) as f64
    }
}

/// `wanted` replaces the nodes that have no label.
fn make_nodes(found: &mut Found, document: &mut Document, wanted: Option<usize>, demand: &Demand) {
    let has_nodes = !found.nodes.is_empty() || document.count(List::Nodes) > 0;
    let sls_size = found.setting(NODE[0].0).and_then(|_| sls_nodes::size(found, NODE).ok());
    if wanted.is_none() && (has_nodes || demand.span == 0 && sls_size.is_none()) {
        return;
    }
    if !has_nodes {
        found.nodes = std::mem::take(&mut found.traces.nodes);
        found.close_file();
        if wanted.is_none() && !found.nodes.is_empty() {
            let (nodes, NodeKind { memory, vcores, .. }) =
                (counted(found.nodes.len() as u64, "node"), &found.nodes[0].kind);
            let size = format!("{} and {vcores} vcores", format_size(*memory));
            return say(
                found,
                ProblemKind::Supplied,
                format!("The cluster is the {nodes} of the trace, each with {size}."),
            );
        }
    }
    let Some(cluster) = cluster(found, document).scenario else { return };
    let model = cluster.nodes.iter().find(|node| node.partition == Default::default()).or(cluster.nodes.iter().next());
    let own_size = model.map(|node| (node.size.memory, node.size.vcores));
    let Some((memory, vcores)) = sls_size.filter(|_| !has_nodes).or(own_size) else { return };
    let (memory, vcores) =
        if has_nodes { (memory, vcores) } else { (memory.max(demand.memory), vcores.max(demand.vcores)) };
    let count = wanted.unwrap_or_else(|| match (demand.mean_use() / MEAN_USE / memory.max(1) as f64).ceil() as usize {
        few @ ..=NODES_IN_A_RACK => few.max(FEWEST_NODES),
        many => many.min(limits::NODES).next_multiple_of(NODES_IN_A_RACK),
    });
    let count = count.min(limits::NODES);

    for group in (0..document.count(List::Nodes)).rev().map(|index| List::Nodes.section(index)) {
        if document.get(&own::NODE_LABEL.of(group.clone())).is_none() {
            document.remove(&group);
        }
    }
    found.nodes.retain(|node| node.kind.label.is_some());
    found.nodes.extend((0..count).map(|index| {
        let rack = Some(format!("r{}", index / NODES_IN_A_RACK + 1));
        Node { kind: NodeKind { rack, memory, vcores, ..NodeKind::default() }, ..Node::default() }
    }));
    found.close_file();
    let mut message = format!(
        "The cluster has {}, each with {} and {vcores} vcores.",
        counted(count as u64, "node"),
        format_size(memory)
    );
    if wanted.is_none() && count > FEWEST_NODES {
        message += " The jobs keep about half of them busy.";
    }
    say(found, ProblemKind::Supplied, message);
}

/// The trace's containers did run somewhere, so Hadoop's default is not the limit that they ran under.
fn allow_containers(found: &mut Found, document: &mut Document, demand: &Demand) {
    let limits: [(&Setting, i64); 2] = [(&yarn::MAXIMUM_MEMORY, demand.memory), (&yarn::MAXIMUM_VCORES, demand.vcores)];
    for (setting, largest) in limits {
        let is_above = setting.default.and_then(|default| default.parse().ok()).is_some_and(|most: i64| largest > most);
        if is_above
            && document.get(&setting.field()).is_none()
            && document.set(&setting.field(), &largest.to_string()).is_ok()
        {
            say(
                found,
                ProblemKind::Supplied,
                format!("`{}` is raised to {largest}, for the largest container.", setting.key),
            );
        }
    }
}

/// A queue that the cluster lacks becomes one that it has. Jobs that name none are spread by the guarantees.
fn choose_queues(found: &mut Found, cluster: &Scenario) {
    let scheduler = cluster.scheduler();
    let mut leaves = Vec::new();
    for (id, queue) in scheduler.queues().entries() {
        let guarantee = queue.holdings.iter().next().map_or(0, |holding| holding.guarantee.memory);
        if queue.is_leaf() && queue.settings.state == QueueState::Running {
            let is_unique = scheduler.find_queue(queue.name()) == Ok(id);
            leaves.push((if is_unique { queue.name() } else { &queue.path }, guarantee as u64));
        }
    }
    sort_by_rank(&mut leaves, |&(_, guarantee)| (u64::MAX - guarantee, 0));
    leaves.truncate(leaves.iter().filter(|(_, guarantee)| *guarantee > 0).count().max(1));
    let sums: Vec<_> =
        leaves.iter().scan(0, |sum, (_, guarantee)| Some(*sum + guarantee).inspect(|next| *sum = *next)).collect();
    let Some(&total) = sums.last() else { return };

    let (mut stand_ins, mut moves, mut spread) = (HashMap::new(), Vec::new(), 0);
    let is_leaf = |name: &str| scheduler.find_queue(name).is_ok_and(|id| scheduler.queues()[id].is_leaf());
    for (job, number) in jobs(found).zip(0..) {
        if is_placed_by_cluster(&scheduler, job) {
            continue;
        }
        let leaf = match job.queue.take() {
            Some(own) if is_leaf(&own) => own,
            Some(own) => stand_ins
                .entry(own.clone())
                .or_insert_with(|| {
                    let short = own.rsplit('.').next().filter(|short| is_leaf(short));
                    let in_any_case = || leaves.iter().map(|leaf| leaf.0).find(|leaf| leaf.eq_ignore_ascii_case(&own));
                    let leaf = short.or_else(in_any_case).unwrap_or(leaves[moves.len() % leaves.len()].0).to_owned();
                    moves.push(format!("{} in {}", quoted(&own), quoted(&leaf)));
                    leaf
                })
                .clone(),
            None => {
                spread += 1;
                let point = (Seed(0).of(own::APP_QUEUE.key).at(number).dice().fraction() * total as f64) as u64;
                leaves[sums.partition_point(|&sum| sum <= point).min(leaves.len() - 1)].0.to_owned()
            }
        };
        job.queue = Some(leaf);
    }
    if !moves.is_empty() {
        let more = if moves.len() > MOST_QUEUES_NAMED {
            format!(", and {} more", moves.len() - MOST_QUEUES_NAMED)
        } else {
            String::new()
        };
        moves.truncate(MOST_QUEUES_NAMED);
        let message = format!("The cluster lacks queues that the trace names, so it runs {}{more}.", moves.join(", "));
        say(found, ProblemKind::Supplied, message);
    }
    if spread > 0 && leaves.len() > 1 {
        let (jobs, leaves) = (counted(spread, "job"), leaves.len());
        say(
            found,
            ProblemKind::Supplied,
            format!("No queue is named for {jobs}: they go to {leaves} leaves, in proportion to their guarantees."),
        );
    }
}

/// Whether a mapping chooses its queue, or the one that it names would be created.
fn is_placed_by_cluster(scheduler: &Scheduler, job: &App) -> bool {
    let user_name = job.user.as_deref().or(own::APP_USER.default).unwrap_or_default();
    let submission = Submission {
        app: Default::default(),
        name: &job.name,
        queue: job.queue.as_deref().or(own::APP_QUEUE.default).unwrap_or_default(),
        user: Default::default(),
        user_name,
        groups: scheduler.settings().admission.groups_of(user_name),
        lifetime: None,
        priority: 0,
        master: None,
    };
    matches!(scheduler.map_app(&submission, &mut |_, _| ()), Ok(Some(_))) || scheduler.can_create(submission.queue)
}

fn report_unknown_hosts(found: &mut Found) {
    let known: std::collections::HashSet<_> = found.nodes.iter().map(|node| node.host.clone()).collect();
    let is_astray = |job: &&mut App| job.tasks.iter().flat_map(|tasks| &tasks.hosts).any(|host| !known.contains(host));
    let astray = jobs(found).filter(is_astray).count() as u64;
    if astray > 0 {
        let message = format!(
            "Hosts that the cluster does not have are left out of the preferences of {}.",
            counted(astray, "job")
        );
        say(found, ProblemKind::Supplied, message);
    }
}

fn check_room(found: &mut Found, cluster: &Scenario, demand: &Demand) {
    let sizes = || cluster.nodes.iter().map(|node| node.size.memory);
    let largest = sizes().max().unwrap_or_default().min(cluster.settings.maximum_allocation.memory);
    let is_oversized = |job: &&mut App| job.tasks.iter().any(|tasks| tasks.memory > largest);
    let oversized = jobs(found).filter(is_oversized).count() as u64;
    if oversized > 0 {
        let (jobs, largest) = (counted(oversized, "job"), format_size(largest));
        say(
            found,
            ProblemKind::Doubtful,
            format!("The cluster's largest container is {largest}, so {jobs} that need more will fail."),
        );
    }
    let load = demand.mean_use() / sizes().sum::<i64>().max(1) as f64;
    if load > 1.0 && demand.span > HOUR_MS / 4 {
        let needed = counted((load * cluster.nodes.len() as f64).ceil() as u64, "node");
        let message = format!(
            "The jobs would keep {needed} like these busy, and the cluster has {}, so they will pile up.",
            cluster.nodes.len()
        );
        say(found, ProblemKind::Doubtful, message + " Choose more nodes in the import, or with --nodes.");
    }
}
