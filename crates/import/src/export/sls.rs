//! A scenario's apps and nodes, as input for Hadoop's Scheduler Load Simulator.
//!
//! Every number is written as a string, since some releases of SLS read nothing else.

use headroom_scenario::{App, MasterKind, Problem, Scenario, TaskGroup, load};
use headroom_scheduler::{Execution, Id, NodeId, Resources};
use serde_json::{Map, Value, json};

use super::{Exported, file};
use crate::workloads::sls_jobs::{MAP_PRIORITY, REDUCE_PRIORITY};

const JOBS_FILE: &str = "sls-jobs.json";
const NODES_FILE: &str = "sls-nodes.json";

/// What SLS has no place for, and how to tell that an app has it.
type Loss = (&'static str, fn(&App) -> bool);
const LOSSES: [Loss; 7] = [
    ("apps without tasks", |app| groups(app).next().is_none()),
    ("stages after the second, which join it", |app| stages(app).len() > 2),
    ("tasks that never end, which last for the run's duration", |app| groups(app).any(|it| it.duration.is_none())),
    ("priorities of apps", |app| app.priority != 0),
    ("AMs that are unmanaged, start reduces early, share work or hand containers back", |app| {
        app.master.is_none() || app.master_kind != MasterKind::Stages || app.hands_back
    }),
    ("blacklists, lifetimes and `not-before`", |app| {
        app.blacklisted_hosts.len() + app.blacklisted_racks.len() > 0
            || app.lifetime.is_some()
            || groups(app).any(|tasks| tasks.not_before > 0)
    }),
    ("racks, strict locality, slowdowns, constraints and labels that differ within an app", |app| {
        groups(app).any(|tasks| {
            !(tasks.racks.is_empty() && tasks.relax_locality && tasks.constraints.is_empty())
                || tasks.rack_local_slowdown * tasks.off_switch_slowdown != 1.0
                || tasks.label != label(app)
        })
    }),
];

pub(super) fn export(text: &str) -> Result<Exported, Problem> {
    let scenario = load(text).into_result().map_err(|mut problems| problems.swap_remove(0))?;
    let jobs = scenario.apps.iter().filter(|app| groups(app).next().is_some()).map(|app| job(&scenario, app));
    let mut racks = vec![Vec::new(); scenario.racks.len()];
    for (id, node) in scenario.nodes.entries().filter(|(_, node)| node.joins_at.is_none()) {
        let (mut entry, partition) = (size(&scenario, "", node.size), &scenario.partitions[node.partition]);
        entry.insert("node".into(), name(id).into());
        if !partition.label.is_empty() {
            entry.insert("labels".into(), format!("{}(exclusive={})", partition.label, partition.exclusive).into());
        }
        racks[node.rack.index()].push(entry);
    }
    let racks = scenario.racks.iter().zip(racks).filter(|(_, nodes)| !nodes.is_empty());
    let racks = racks.map(|(rack, nodes)| json!({ "rack": rack.trim_start_matches('/'), "nodes": nodes }));
    let files = vec![file(JOBS_FILE, lines(jobs)), file(NODES_FILE, lines(racks))];

    let mut notes = vec![format!(
        "Run `slsrun.sh --tracetype=SLS --tracelocation={JOBS_FILE} --nodes={NODES_FILE} --output-dir=out`, with \
         the scenario's capacity-scheduler.xml. The SLS of Hadoop 3.4.3 fails on any `job.tasks`, its own sample's too."
    )];
    let losses = LOSSES.iter().filter(|(_, has)| scenario.apps.iter().any(has)).map(|(what, _)| *what);
    let losses = losses.chain((!scenario.events.is_empty()).then_some("events"));
    notes.extend(losses.map(|what| format!("SLS has no place for {what}.")));
    Ok(Exported { files, changes: Vec::new(), notes })
}

fn lines(objects: impl Iterator<Item = Value>) -> String {
    objects.map(|object| format!("{object}\n")).collect()
}

fn name(node: NodeId) -> String {
    format!("n{}", node.index() + 1)
}

fn groups(app: &App) -> impl Iterator<Item = &TaskGroup> {
    app.tasks.iter().filter(|tasks| tasks.count > 0)
}

fn stages(app: &App) -> Vec<i32> {
    let mut stages: Vec<_> = groups(app).map(|tasks| tasks.stage).collect();
    stages.sort_unstable();
    stages.dedup();
    stages
}

/// That which all its tasks ask for.
fn label(app: &App) -> Option<String> {
    groups(app).next()?.label.clone().filter(|first| groups(app).all(|tasks| tasks.label.as_ref() == Some(first)))
}

fn size(scenario: &Scenario, prefix: &str, size: Resources) -> Map<String, Value> {
    let custom = scenario.settings.custom_resources.iter().map(String::as_str).zip(size.custom.map(i64::from));
    let amounts = [("memory-mb", size.memory), ("vcores", size.vcores)].into_iter().chain(custom);
    amounts.map(|(name, amount)| ([prefix, name].concat(), amount.to_string().into())).collect()
}

fn job(scenario: &Scenario, app: &App) -> Value {
    let (first_stage, mut longest, mut entries) = (stages(app)[0], [0, 0], Vec::new());
    for (tasks, request) in groups(app).zip(1..) {
        let is_reduce = tasks.stage != first_stage;
        let duration = tasks.duration.unwrap_or(scenario.duration).clamp(1, i32::MAX as u64);
        longest[usize::from(is_reduce)] = duration.max(longest[usize::from(is_reduce)]);
        let mut entry = size(scenario, "container.", tasks.size);
        let is_opportunistic = tasks.execution == Execution::Opportunistic;
        let fields = [
            ("container.type", if is_reduce { "reduce" } else { "map" }.to_owned()),
            ("container.priority", if is_reduce { REDUCE_PRIORITY } else { MAP_PRIORITY }.to_string()),
            ("container.duration.ms", duration.to_string()),
            ("container.execution.type", if is_opportunistic { "OPPORTUNISTIC" } else { "GUARANTEED" }.to_owned()),
            // SLS gives all tasks with one id the size of the first.
            ("container.allocation.id", u32::to_string(&request)),
        ];
        entry.extend(fields.map(|(key, value)| (key.to_owned(), value.into())));
        // A task of SLS has one host, so they are dealt out.
        let turns = (tasks.hosts.len() as u32).clamp(1, tasks.count);
        for turn in 0..turns {
            entry.insert("count".into(), ((tasks.count + turns - 1 - turn) / turns).to_string().into());
            if let Some(&host) = tasks.hosts.get(turn as usize) {
                let rack = scenario.racks[scenario.nodes[host].rack].trim_start_matches('/');
                entry.insert("container.host".into(), format!("/{rack}/{}", name(host)).into());
            }
            entries.push(entry.clone());
        }
    }
    let mut job = app.master.map(|master| size(scenario, "am.", master)).unwrap_or_default();
    let fields = [
        ("am.type", Some("mapreduce".into())),
        ("job.id", Some(app.name.clone())),
        ("job.user", Some(scenario.users[app.user].clone())),
        ("job.queue.name", Some(app.queue.clone())),
        ("job.start.ms", Some(app.submit.to_string())),
        ("job.end.ms", Some((app.submit + longest[0] + longest[1]).to_string())),
        ("job.label.expression", label(app)),
    ];
    job.extend(fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.into()))));
    job.insert("job.tasks".into(), entries.into());
    job.into()
}
