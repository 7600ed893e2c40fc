//! A file for each importer, and scenarios of each shape, of any size.

use std::path::{Path, PathBuf};
use std::{fs, io};

const LEAVES_OF_A_PARENT: usize = 10;

/// Writes files of `size` leaf queues, five times as many nodes, twice as many apps, or ten times as many rows.
///
/// `size` is a multiple of ten, up to 10,000. Each file stands alone, as in `headroom import FILE`.
pub fn write(folder: &Path, size: usize) -> io::Result<Vec<PathBuf>> {
    let (nodes, apps, rows, settings) = (5 * size, 2 * size, 10 * size, properties(size));
    let each = |separator, write: fn(&str, &str) -> String| {
        joined(settings.len(), separator, |at| write(&settings[at].0, &settings[at].1))
    };
    let elements = each("\n", |name, value| format!("<property><name>{name}</name><value>{value}</value></property>"));
    let pairs = each(",\n", |name, value| format!(r#"{{"name": "{name}", "value": "{value}"}}"#));
    let files = [
        ("capacity-scheduler.xml", format!("<configuration>\n{elements}\n</configuration>")),
        ("settings.properties", each("\n", |name, value| format!("{name}={value}"))),
        ("scheduler-conf.json", format!(r#"{{"property": [{pairs}]}}"#)),
        ("settings.yaml", format!("settings:\n{}", each("\n", |name, value| format!("  {name}: \"{value}\"")))),
        ("scheduler.json", scheduler_reply(size)),
        ("nodes.json", format!(r#"{{"nodes": {{"node": [{}]}}}}"#, joined(nodes, ",\n", node))),
        ("apps.json", format!(r#"{{"apps": {{"app": [{}]}}}}"#, joined(apps, ",\n", running_app))),
        ("sls-nodes.json", joined(nodes / 10, "\n", sls_rack)),
        ("sls-jobs.json", joined(apps, "\n", sls_job)),
        ("synth.json", synth(apps)),
        ("rumen.json", joined(apps, "\n", rumen_job)),
        ("dynoyarn.jsonl", joined(apps, "\n", dynoyarn_job)),
        ("swim.tsv", joined(rows, "\n", |job| format!("job{job}\t{}\t3\t{}\t{}\t9", 3 * job, job << 14, job % 3))),
        ("jobs.csv", format!("Job,Queue,User,Submitted,Tasks,Memory (GB),Duration (s)\n{}", joined(rows, "\n", row))),
        (
            "queues.toml",
            format!("apps = []\n[hadoop]\n{}", each("\n", |name, value| format!("\"{name}\" = \"{value}\""))),
        ),
        ("nodes.toml", joined(nodes / 10, "\n", |rack| format!("[[nodes]]\ncount = 10\nrack = \"r{rack}\""))),
        ("apps.toml", joined(apps, "\n", app_table)),
    ];
    fs::create_dir_all(folder)?;
    let write = |(name, text): (&str, String)| fs::write(folder.join(name), text + "\n").map(|()| folder.join(name));
    files.into_iter().map(write).collect()
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn properties(leaves: usize) -> Vec<(String, String)> {
    let parents = leaves / LEAVES_OF_A_PARENT;
    let mut all = vec![("queues".to_owned(), joined(parents, ",", |parent| format!("p{parent}")))];
    for parent in 0..parents {
        all.push((format!("p{parent}.capacity"), "1w".into()));
        all.push((format!("p{parent}.queues"), joined(LEAVES_OF_A_PARENT, ",", |leaf| format!("q{parent}x{leaf}"))));
        for leaf in 0..LEAVES_OF_A_PARENT {
            let keys = [("capacity", "1w"), ("maximum-applications", "100"), ("user-limit-factor", "2")];
            all.extend(keys.map(|(key, value)| (format!("p{parent}.q{parent}x{leaf}.{key}"), value.into())));
        }
    }
    all.into_iter().map(|(key, value)| (format!("yarn.scheduler.capacity.root.{key}"), value)).collect()
}

fn scheduler_reply(leaves: usize) -> String {
    let used = r#""resourcesUsed": {"memory": 4096, "vCores": 2}"#;
    let leaf = |parent, leaf| {
        format!(
            r#"{{"queueName": "q{parent}x{leaf}", "capacity": 0, "weight": 1, "numContainers": 2, {used},
            "users": {{"user": [{{"username": "u{parent}", "numActiveApplications": 1, {used}}}]}}}}"#
        )
    };
    let parents = joined(leaves / LEAVES_OF_A_PARENT, ",\n", |parent| {
        let children = joined(LEAVES_OF_A_PARENT, ",\n", |index| leaf(parent, index));
        format!(r#"{{"queueName": "p{parent}", "capacity": 0, "weight": 1, "queues": {{"queue": [{children}]}}}}"#)
    });
    format!(r#"{{"scheduler": {{"schedulerInfo": {{"queueName": "root", "queues": {{"queue": [{parents}]}}}}}}}}"#)
}

fn node(node: usize) -> String {
    format!(
        r#"{{"rack": "/r{}", "state": "RUNNING", "nodeHostName": "h{node}", "totalResource": {{"memory": 65536, "vCores": 16}}}}"#,
        node / 40
    )
}

fn running_app(app: usize) -> String {
    format!(
        r#"{{"id": "application_1_{app}", "name": "load", "user": "u{}", "queue": "q{}", "state": "RUNNING",
        "startedTime": {app}, "allocatedMB": 6144, "allocatedVCores": 3, "runningContainers": 3}}"#,
        app % 50,
        app % 20
    )
}

fn sls_rack(rack: usize) -> String {
    let nodes = joined(10, ", ", |node| format!(r#"{{"node": "h{rack}x{node}"}}"#));
    format!(r#"{{"rack": "r{rack}", "nodes": [{nodes}]}}"#)
}

fn sls_job(job: usize) -> String {
    let task =
        |task| format!(r#"{{"container.host": "/r/h{}", "container.duration.ms": {}}}"#, (job + task) / 4, 9000 + task);
    let tasks = joined(4, ", ", task);
    format!(
        r#"{{"job.id": "job{job}", "job.queue.name": "q{}", "job.start.ms": {}, "job.tasks": [{tasks}]}}"#,
        job % 20,
        1000 * job
    )
}

fn synth(jobs: usize) -> String {
    format!(
        r#"{{"num_nodes": 100, "num_jobs": {jobs}, "workloads": [{{"workload_weight": 1, "queue_name": "batch",
        "time_distribution": [{{"time": 0, "weight": 1}}, {{"time": {jobs}}}],
        "job_classes": [{{"class_weight": 1, "mtasks_avg": 20, "mtime_avg": 30, "map_max_memory_avg": 2048}}]}}]}}"#
    )
}

fn rumen_job(job: usize) -> String {
    let task = |task| {
        format!(
            r#"{{"attempts": [{{"hostName": "/r/h{}", "startTime": 1, "finishTime": {}}}]}}"#,
            (job + task) / 4,
            9000 + task
        )
    };
    format!(r#"{{"jobID": "job_{job}", "submitTime": {}, "mapTasks": [{}]}}"#, 1000 * job, joined(4, ", ", task))
}

fn dynoyarn_job(job: usize) -> String {
    let request = r#"{"numInstances": 4, "runtimes": [4000, 6000, 7000, 9000], "resource": {"memoryMB": 1024}}"#;
    format!(r#"{{"appId": "app{job}", "submitTime": {}, "resourceRequestSpecs": [{request}]}}"#, 1000 * job)
}

fn row(job: usize) -> String {
    let (day, hour, minute, second) = (14 + job / 86_400, job / 3600 % 24, job / 60 % 60, job % 60);
    format!("job{job},q{},u{},2024-03-{day} {hour:02}:{minute:02}:{second:02},8,2,45", job % 20, job % 50)
}

fn app_table(app: usize) -> String {
    format!(
        "[[apps]]\nname = \"job{app}\"\nqueue = \"q{}\"\nsubmit = \"{app}s\"\n\
         [[apps.tasks]]\ncount = 8\nmemory = \"2GB\"\nduration = \"45s\"",
        app % 20
    )
}
