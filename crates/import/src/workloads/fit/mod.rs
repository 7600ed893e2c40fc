//! Puts a trace's jobs on a cluster: that of the other files, or else one made for them.

mod demand;
mod nodes;
mod queues;

use std::collections::HashSet;

use headroom_scenario::catalog::{Setting, own, yarn};
use headroom_scenario::edit::Document;
use headroom_scenario::merge::Placed;
use headroom_scenario::units::{count as counted, format_time, spell_size};
use headroom_scenario::{Loaded, ProblemKind, Scenario, limits, load};

use self::demand::Demand;
use super::table;
use crate::Options;
use crate::found::Found;
use crate::parts::{self, App};

const HOUR_MS: u64 = 3_600_000;

pub(crate) fn fit(found: &mut Found, document: &mut Document, options: &Options) {
    let has_jobs = found.apps.iter().any(|app| app.is_from_trace);
    if has_jobs && options.replaces_workload {
        document.remove_workload();
    }
    adopt_heartbeats(found, document);
    start_at_zero(found);
    let demand = Demand::of(found);
    nodes::make(found, document, options.nodes, &demand);
    if !has_jobs {
        return;
    }
    allow_containers(found, document, &demand);
    let Loaded { scenario: Some(cluster), supplied, .. } = cluster(found, document) else { return };
    if supplied.queues.is_none() {
        queues::choose(found, &cluster);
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
        job.tasks.iter_mut().flat_map(|tasks| &mut tasks.not_before).for_each(|at| *at = at.saturating_sub(first));
    }
    if let Some(first) = jobs(found).map(|job| job.submit).min().filter(|&first| first > 24 * HOUR_MS) {
        let message = format!("The first job comes only after {}. Are the trace's times in ms?", format_time(first));
        say(found, ProblemKind::Doubtful, message);
    }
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

fn report_unknown_hosts(found: &mut Found) {
    let known: HashSet<_> = found.nodes.iter().map(|node| node.host.clone()).collect();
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
        let (jobs, largest) = (counted(oversized, "job"), spell_size(largest));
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
