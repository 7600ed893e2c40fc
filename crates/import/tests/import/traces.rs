use headroom_import::export::{Form, export};
use headroom_import::{Options, import};
use headroom_scenario::merge::Source;
use headroom_scenario::units::{format_size, format_time};
use headroom_scenario::{Scenario, edit};

use crate::{imported, merged, problems, valid};

const SLS_JOBS: &str = include_str!("../files/sls-jobs.json");
const SLS_NODES: &str = include_str!("../files/sls-nodes.json");
const SYNTH: &str = include_str!("../files/synth.json");
const RUMEN: &str = include_str!("../files/rumen.json");
const DYNOYARN: &str = include_str!("../files/dynoyarn.jsonl");
const SWIM: &str = include_str!("../files/swim.tsv");
const CLUSTER: &str =
    "[[nodes]]\ncount = 3\n[queues.\"root.batch\"]\ncapacity = 20\n[queues.\"root.big\"]\ncapacity = 80\n";

#[track_caller]
pub fn scenario(texts: &[&str]) -> Scenario {
    let merged = merged(texts);
    valid(merged.text.as_ref().unwrap_or_else(|| panic!("{:#?}", problems(&merged))))
}

pub fn with_options(texts: &[&str], options: &Options) -> headroom_import::Imported {
    import(
        &texts.iter().map(|text| Source { name: "file".into(), text: text.to_string() }).collect::<Vec<_>>(),
        options,
    )
}

/// Each as `NAME QUEUE USER SUBMIT: STAGE/COUNTxMEMORY DURATION [HOSTS], …`.
pub fn apps(scenario: &Scenario) -> Vec<String> {
    let lines = scenario.apps.iter().map(|app| {
        let groups = app.tasks.iter().map(|tasks| {
            let (memory, duration) = (format_size(tasks.size.memory), format_time(tasks.duration.unwrap()));
            let hosts: String = tasks.hosts.iter().map(|host| format!(" n{}", host.0 + 1)).collect();
            format!("{}/{}x{memory} {duration}{hosts}", tasks.stage, tasks.count)
        });
        let (user, submit) = (&scenario.users[app.user], format_time(app.submit));
        format!("{} {} {user} {submit}: {}", app.name, app.queue, groups.collect::<Vec<_>>().join(", "))
    });
    lines.collect()
}

/// One job a second, each with maps and reduces.
pub fn long_swim(jobs: usize) -> String {
    (0..jobs).map(|job| format!("job{job}\t{}\t1\t{}\t{job}\t0\n", job + 1, job << 24)).collect()
}

#[test]
fn sls_jobs_run_on_sls_nodes_with_the_runner_s_sizes() {
    let property = |name, value| format!("<property><name>yarn.sls.{name}</name><value>{value}</value></property>");
    let sizes = [property("nm.memory.mb", 8192), property("container.memory.mb", 2048)].concat();
    let runner = format!("<configuration>{sizes}{}</configuration>", property("nm.heartbeat.interval.ms", 500));
    let scenario = scenario(&[SLS_JOBS, &runner, SLS_NODES]);
    assert_eq!(
        apps(&scenario),
        [
            "sort batch ann 2s: 1/3x2GB 10s n2 n1, 2/1x3GB 5s",
            "probe adhoc default 9s: 1/1x2GB 4s",
            "probe-2 adhoc default 9s: 1/1x2GB 4s"
        ]
    );
    assert_eq!(scenario.apps.last().unwrap().tasks[0].not_before, 9500);
    assert_eq!(scenario.nodes.iter().map(|node| node.size.memory).collect::<Vec<_>>(), [4096, 8192, 8192]);
    assert!(!scenario.partitions.last().unwrap().exclusive);
    assert_eq!((scenario.heartbeat_interval, scenario.apps.iter().next().unwrap().master.unwrap().memory), (500, 2048));
}

#[test]
fn without_other_nodes_a_trace_runs_on_its_own() {
    let scenario = scenario(&[SLS_JOBS]);
    assert_eq!(scenario.nodes.iter().map(|node| node.size.memory).collect::<Vec<_>>(), [10_240; 2]);
    assert_eq!(self::scenario(&[&format!("{{\"num.nodes\": 9, \"num.racks\": 2}}{SLS_JOBS}")]).nodes.len(), 11);
}

#[test]
fn many_durations_become_few_groups_with_the_same_work() {
    let tasks = (1..=100).chain([9000]).map(|seconds| format!("{{\"container.duration.ms\": {seconds}000}}"));
    let scenario = scenario(&[&format!("{{\"job.tasks\": [{}]}}", tasks.collect::<Vec<_>>().join(","))]);
    let groups = &scenario.apps.iter().next().unwrap().tasks;
    let work: u64 = groups.iter().map(|tasks| u64::from(tasks.count) * tasks.duration.unwrap()).sum();
    assert!(groups.len() <= 8 && work.abs_diff(14_050_000) < 50, "{groups:?}");
    assert_eq!(groups.last().map(|tasks| (tasks.count, tasks.duration)), Some((1, Some(9_000_000))));
}

#[test]
fn synth_draws_by_its_weights_and_distributions() {
    let scenario = scenario(&[SYNTH]);
    assert_eq!((scenario.nodes.len(), scenario.racks.len(), scenario.apps.len()), (6, 2, 150));
    let old: Vec<_> = scenario.apps.iter().filter(|app| app.queue == "batch").collect();
    assert!((100..125).contains(&old.len()) && old.iter().all(|app| (10_000..100_000).contains(&app.submit)));
    let maps = || old.iter().flat_map(|app| &app.tasks).map(|tasks| (tasks.count as usize, tasks.duration.unwrap()));
    let count: usize = maps().map(|(count, _)| count).sum();
    assert!((19..=20).contains(&(count / old.len())), "{count}");
    assert!((29_000..31_000).contains(&(maps().map(|(count, time)| count * time as usize).sum::<usize>() / count)));
    assert_eq!(apps(&scenario)[149], "new-150 adhoc bo 3m 20s: 2/3x1GB 8s");
}

#[test]
fn rumen_takes_the_attempt_that_succeeded_and_the_hosts_of_the_data() {
    assert_eq!(
        apps(&scenario(&[RUMEN])),
        ["job_7_0002 batch bo 0s: 1/1x1GB 1s", "job_7_0001 batch ann 4s: 1/1x2GB 12s n1, 2/1x1GB 7s"]
    );
    assert_eq!(
        problems(&merged(&[RUMEN])),
        ["file0:1 Failed and speculative attempts, in 1 job: each task runs once."]
    );
}

#[test]
fn dynoyarn_s_requests_follow_each_other_and_fit_the_cluster() {
    let scenario = scenario(&[DYNOYARN]);
    assert_eq!(
        apps(&scenario),
        [
            "application_7_1 batch ann 0s: 1/2x1GB 4s, 1/1x1GB 6s, 2/2x12GB 9s",
            "application_7_2 adhoc bo 250ms: 1/1x1GB 1s 500ms"
        ]
    );
    assert_eq!(scenario.settings.maximum_allocation.memory, 12_288);
}

#[test]
fn swim_s_bytes_become_tasks() {
    let scenario = scenario(&[SWIM]);
    let counts = scenario.apps.iter().map(|app| (app.submit, app.tasks.iter().map(|tasks| tasks.count).collect()));
    assert_eq!(counts.collect::<Vec<_>>(), [(4000, vec![1]), (30_000, vec![3, 5]), (31_000, vec![20_000, 1])]);
    let saved = format!("\u{feff}A day of jobs\r\n\r\n{};;;;;\r\n", SWIM.replace('\t', ";").replace('\n', "\r\n"));
    assert_eq!(self::scenario(&[&saved]), scenario);
}

#[test]
fn a_trace_runs_on_the_queues_of_a_cluster_before_or_after_it() {
    for files in [[CLUSTER, SLS_JOBS], [SLS_JOBS, CLUSTER]] {
        let scenario = scenario(&files);
        assert_eq!(scenario.apps.iter().map(|app| &app.queue).collect::<Vec<_>>(), ["batch", "big", "big"]);
        assert_eq!(scenario.nodes.len(), 3);
    }
    let spread = scenario(&[CLUSTER, &long_swim(1000)]);
    assert!((750..850).contains(&spread.apps.iter().filter(|app| app.queue == "big").count()));
}

#[test]
fn a_job_that_a_mapping_places_is_left_to_it() {
    let scenario =
        scenario(&[&format!("scheduler.queue-mappings = \"u:ann:batch\"\n{CLUSTER}"), "user,duration\nann,1\nbo,1\n"]);
    assert_eq!(scenario.apps.iter().map(|app| app.queue == "default").collect::<Vec<_>>(), [true, false]);
}

#[test]
fn an_exported_workload_reads_back() {
    let text = merged(&[RUMEN, DYNOYARN, SLS_NODES]).text.unwrap();
    let exported = export(&text, &[], Form::Sls).unwrap();
    let (original, again) = (valid(&text), scenario(&[&exported.files[0].text, &exported.files[1].text]));
    assert_eq!(
        (apps(&again), &again.nodes, &again.partitions),
        (apps(&original), &original.nodes, &original.partitions)
    );
    assert_eq!(exported.notes.len(), 1);
    let endless = export("[[apps]]\nname = \"a\"\ntasks = [{}]", &[], Form::Sls).unwrap();
    assert!(endless.notes[1].contains("tasks that never end"));
}

#[test]
fn a_trace_can_replace_the_apps_and_the_nodes() {
    let earlier = format!("duration = \"1s\"\n{CLUSTER}[[apps]]\nname = \"job0\"\n[[events]]\nkill-app = \"job0\"\n");
    assert_eq!(scenario(&[&earlier, SWIM]).apps.len(), 4);
    let options = Options { nodes: Some(100), replaces_workload: true, ..Options::default() };
    let scenario = valid(&with_options(&[&earlier, SWIM], &options).merged.text.unwrap());
    assert_eq!(
        (scenario.apps.len(), scenario.events.len(), scenario.nodes.len(), scenario.racks.len()),
        (3, 0, 100, 3)
    );
    assert!(scenario.duration > 3_600_000 && scenario.nodes.iter().all(|node| node.size.memory == 8192));
}

#[test]
fn a_long_trace_is_written_as_rows_that_hold_the_same_jobs() {
    let (few, many) = (merged(&[&long_swim(200)]).text.unwrap(), merged(&[&long_swim(201)]).text.unwrap());
    assert!(!few.contains("[[traces]]") && !many.contains("[[apps]]"));
    assert_eq!(apps(&valid(&few)), apps(&valid(&many))[..200]);
    assert_eq!(valid(&edit::expand(&many, None).unwrap()), valid(&many));
}

#[test]
fn a_broken_trace_is_named_with_its_cause_and_line() {
    let cases = [
        (&SLS_JOBS[..SLS_JOBS.len() - 10], "file0:9 This JSON is cut short"),
        (&SLS_JOBS.replace("9000", "\"soon\""), "file0:8 `job.start.ms` must be a number, not `soon`."),
        (&SLS_JOBS.replace("\"dag\"", "\"spark\""), "file0:8 SLS knows `mapreduce`, `dag` and `stream`, not `spark`."),
        (&SLS_JOBS.replace("t\": 2}", "t\": 1e14}"), "file0:1 `count` must be from 0 to 10000000"),
        (&SYNTH.replace("150", "1e9"), "file0:0 A trace may have at most 100,000 jobs."),
        (&SYNTH.replace("\"class_weight\": 1", "\"class_weight\": 0"), "file0:1 `job_classes` needs an entry whose"),
        (&DYNOYARN.replace("[1500, 99000]", "[]"), "file0:2 A request needs an `averageRuntime`"),
        (
            &format!("{SWIM}job3\t40\t9\t12"),
            "file0:4 A job of a SWIM trace has five numbers, but its shuffle bytes is missing.",
        ),
    ];
    for (text, expected) in cases {
        let found = problems(&imported(&[text]).merged);
        assert!(found.iter().any(|problem| problem.starts_with(expected)), "{expected}\n{found:#?}");
    }
}

#[test]
fn two_files_may_share_a_label() {
    let scenario = valid(&crate::merged(&[SLS_NODES, SLS_NODES]).text.unwrap());
    assert_eq!(
        scenario.partitions.iter().map(|it| (&*it.label, it.exclusive)).collect::<Vec<_>>(),
        [("", true), ("ssd", false)]
    );
}
