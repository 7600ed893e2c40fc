use std::collections::BTreeMap;

use headroom_review::{Measure, Metric, Unit, trial};
use headroom_scenario::Scenario;
use serde_json::Value;

use crate::{CONTENDED, changed, figure, valid};

/// `a` fills a node of 8 GB at 1 s. From 10 s `b` wants its half; its victims die at 27 s, and it starts at 28 s.
const CONTEST: &str = r#"
    duration = "1m"
    scheduler.per-node-heartbeat.maximum-offswitch-assignments = 100
    preemption = { enabled = true, natural_termination_factor = 1.0, total_preemption_per_round = 1.0 }
    nodes = [{ memory = "8GB" }]
    queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
    apps = [
        { name = "first", queue = "a", am = false, tasks = [{ count = 8 }] },
        { name = "second", queue = "b", user = "late", am = false, submit = "10s", tasks = [{ count = 6 }] },
    ]"#;

#[test]
fn a_contest_has_the_figures_that_the_definitions_give() {
    let outcome = trial(CONTEST, None).unwrap();
    let expected = [
        ("lost-work of app first", 4.0 * 26.0),
        ("kills of queue a", 4.0),
        ("wasted-kills", 0.0),
        ("starvation of user late", 4.0 * 18.0),
        ("longest-starvation of queue root.b", 18.0),
        ("time-to-guarantee", (1.0 + 18.0) / 2.0),
        ("start of app second", 18.0),
        // Two of its tasks never start, and wait until the end.
        ("wait of app second", (4.0 * 18.0 + 2.0 * 50.0) / 6.0),
        ("wait-median", 1.0),
        ("wait-p95", 50.0),
        ("turnaround", (60.0 + 50.0) / 2.0),
        ("unfinished-apps", 2.0),
        ("utilisation", 100.0 * (8.0 * 59.0 - 4.0) / 480.0),
        ("useful-utilisation", 100.0 * (8.0 * 59.0 - 4.0 - 104.0) / 480.0),
    ];
    for (metric, value) in expected {
        assert!((figure(&outcome, metric) - value).abs() < 1e-9, "{metric} is {}", figure(&outcome, metric));
    }
    let (first, second) = ((4.0 * 26.0 + 4.0 * 59.0) / 480.0, 4.0 * 32.0 / 300.0);
    let fairness: f64 = (first + second) * (first + second) / (2.0 * (first * first + second * second));
    assert!((figure(&outcome, "fairness") - fairness).abs() < 1e-9);
    assert_eq!(outcome.get(&Measure::Locality.into()), None);
}

#[test]
fn a_rejected_app_counts_until_the_scenarios_duration() {
    let outcome = trial(&changed(CONTEST, &["apps.second.queue=nowhere", "apps.first.tasks.0.duration=20s"]), None);
    let outcome = outcome.unwrap();
    assert_eq!(["turnaround of app second", "wait of app second"].map(|it| figure(&outcome, it)), [50.0, 50.0]);
    assert_eq!(figure(&outcome, "unfinished-apps"), 1.0);
}

#[test]
fn locality_is_the_share_of_tasks_on_their_hosts() {
    let text = r#"
        nodes = [{ count = 2, memory = "2GB" }, { rack = "r2", memory = "4GB" }]
        apps = [{ name = "a", am = false, tasks = [{ count = 8, hosts = ["n1"], duration = "30m" }] }]"#;
    let outcome = trial(text, None).unwrap();
    assert_eq!(["locality", "off-switch"].map(|it| figure(&outcome, it)), [25.0, 50.0]);
}

#[test]
fn queues_users_and_apps_each_add_up_to_the_cluster() {
    use Measure::*;
    for seed in 1..=4 {
        let outcome = trial(CONTENDED, Some(seed)).unwrap();
        for measure in [LostWork, OtherLostWork, Starvation, Kills, WastedKills, Utilisation, FinishedTasks] {
            let whole = outcome.get(&Metric::from(measure)).unwrap();
            for kind in ["queue", "user", "app"] {
                let parts = outcome.scopes.iter().filter(|(scope, _)| scope.kind() == kind);
                let sum: f64 = parts.map(|(_, figures)| figures.get(measure).unwrap()).sum();
                assert!((sum - whole).abs() <= 1e-9 * whole, "{measure:?} by {kind}: {sum} is not {whole}");
            }
        }
    }
}

#[test]
fn lost_work_and_starvation_equal_a_recomputation_from_the_log() {
    let mut lost = 0.0;
    for text in [CONTENDED.into(), changed(CONTENDED, &["scheduler.lazy-preemption-enabled=true"])] {
        for seed in 1..=6 {
            let (outcome, recomputed) = (trial(&text, Some(seed)).unwrap(), recompute(valid(&text, seed)));
            assert_eq!(["lost-work", "starvation"].map(|it| figure(&outcome, it)), recomputed, "seed {seed}");
            lost += recomputed[0];
        }
    }
    assert!(lost > 1000.0, "the runs must preempt, but lost only {lost}");
}

/// Knows only the log's text, the apps as written and the guarantees of [`CONTENDED`].
fn recompute(scenario: Scenario) -> [f64; 2] {
    let log = headroom_sim::log::of(scenario.clone().into());
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spec = |name: &str| scenario.apps.iter().find(|app| app.name == name).unwrap();
    let number = |line: &Value, key: &str| line[key].as_i64().unwrap();

    // By app, attempt and number: since when, and how large. By live app: the tasks left in each group.
    let (mut running, mut left) = (BTreeMap::<(&str, i64, i64), (i64, i64)>::new(), BTreeMap::<&str, Vec<i64>>::new());
    let (mut lost, mut starved) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        let (now, app) = (number(line, "t"), line["app"].as_str().unwrap());
        let container = || (app, number(line, "attempt"), number(line, "container"));
        match line["event"].as_str().unwrap() {
            "app-submit" => _ = left.insert(app, spec(app).tasks.iter().map(|it| it.count.into()).collect()),
            "app-finish" => _ = left.remove(app),
            "allocate" => _ = running.insert(container(), (now, number(line, "memory"))),
            "release" => _ = running.remove(&container()),
            "finish" => {
                running.remove(&container());
                left.get_mut(app).unwrap()[number(line, "group") as usize] -= 1;
            }
            "kill" => lost += running.remove(&container()).map(|(since, memory)| memory * (now - since)).unwrap(),
            _ => {}
        }
        let until = lines.get(index + 1).map_or(scenario.duration as i64, |next| number(next, "t"));
        for (leaf, guarantee) in [("root.a", 48 << 10), ("root.b", 24 << 10), ("root.c", 24 << 10)] {
            let held = running.iter().filter(|((app, ..), _)| spec(app).queue == leaf);
            let demands = left.iter().filter(|(app, _)| spec(app).queue == leaf).map(|(app, left)| {
                let stage = spec(app).tasks.iter().zip(left).find(|(_, left)| **left > 0);
                1024 + stage.map_or(0, |(tasks, left)| tasks.size.memory * left)
            });
            let lack = demands.sum::<i64>().min(guarantee) - held.map(|(_, (_, memory))| memory).sum::<i64>();
            starved += lack.max(0) * (until - now);
        }
    }
    [lost, starved].map(|work| work as f64 / 1_024_000.0)
}

#[test]
fn the_page_of_measures_is_current() {
    let mut page = "<!-- Generated from crates/analysis/src/accounts/measure.rs by `UPDATE=1 cargo test -p headroom-review`. -->\n\
        # Measures\n\nA [review](reviews.md) has each of these for the cluster, and for every leaf queue, user and app. Percentiles \
        are by nearest rank. An app or task that never gets there counts until the end of the run: a task of a later stage, from when \
        its app's last stage began.\n\n\
        From its submission, an app's demand is its AM and the unfinished tasks of its lowest unfinished stage, whatever its limits. \
        A reservation is not use, and opportunistic tasks are neither use nor demand. The lost work of a container that began as \
        opportunistic counts only the time that it ran.\n\n\
        | Measure | Unit | Better | Is |\n|---|---|---|---|\n"
        .to_owned();
    for described in Measure::ALL.iter().map(|measure| measure.describe()) {
        let unit = match described.unit {
            Unit::Count => "count",
            Unit::Seconds => "s",
            Unit::GbSeconds => "GB·s",
            Unit::Percent => "%",
            Unit::Index => "0 to 1",
        };
        let better = format!("{:?}", described.better).to_lowercase();
        page += &format!("| `{}` | {unit} | {better} | {} |\n", described.key, described.meaning);
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/measures.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace('\r', "") == page,
        "run `UPDATE=1 cargo test -p headroom-review`"
    );
}

#[test]
fn a_short_name_that_two_queues_have_is_taken_for_neither() {
    let text = r#"
        duration = "10s"
        queues = { "root.p".capacity = 50, "root.p.a".capacity = 100, "root.q".capacity = 50, "root.q.a".capacity = 100 }
        apps = [{ name = "x", queue = "root.p.a" }, { name = "y", queue = "root.q.a" }]
    "#;
    let outcome = headroom_review::trial(text, None).unwrap();
    let allocations = |queue: &str| outcome.get(&format!("allocations of queue {queue}").parse().unwrap());
    assert_eq!(["root.q.a", "a"].map(allocations), [Some(1.0), None]);
}
