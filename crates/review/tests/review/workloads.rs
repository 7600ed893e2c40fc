use headroom_scenario::edit::expand;
use headroom_scenario::{App, Scenario, load};
use headroom_sim::log;

use crate::{CONTENDED, changed, valid};

const WRITTEN: &str = r#"
[[apps]]
name = "etl"
queue = "a"
tasks = [{ count = 40, duration = "100s" }] # as measured

[[apps]]
name = "report"
queue = "b"
submit = "40s"
tasks = [{ count = 8 }]
"#;

fn preset(keys: &str) -> String {
    format!("duration = \"96h\"\nnodes = [{{ count = 10, memory = \"32GB\" }}]\n[[workloads]]\n{keys}")
}

fn work(app: &App) -> f64 {
    app.tasks.iter().map(|it| f64::from(it.count) * it.size.memory as f64 * it.duration.unwrap() as f64).sum()
}

#[test]
fn each_preset_offers_the_load_that_is_asked_for() {
    for (name, hours) in [("batch", 96), ("interactive", 8), ("ml", 96), ("mixed", 96)] {
        let scenario = valid(&preset(&format!("preset = \"{name}\"\nload = 0.8\nuntil = \"{hours}h\"")), 1);
        let load = scenario.apps.iter().map(work).sum::<f64>() / (320.0 * 1024.0 * f64::from(hours) * 3_600_000.0);
        assert!((0.72..0.88).contains(&load), "{name}: {load}");
    }
}

#[test]
fn arrivals_keep_their_rate_through_bursts_and_the_daily_rhythm() {
    let scenario = valid(&preset("per-hour = 100\nburst = \"1..5\"\ndaily-swing = 0.8\ndaily-peak = \"12h\""), 1);
    let in_hours =
        |hours: [u64; 2]| scenario.apps.iter().filter(|it| hours.contains(&(it.submit / 3_600_000 % 24))).count();
    assert!((9200..10_000).contains(&scenario.apps.len()), "{}", scenario.apps.len());
    assert!(in_hours([11, 12]) > 6 * in_hours([23, 0]));
    let in_bursts = scenario.apps.windows(2).filter(|pair| pair[1].submit - pair[0].submit <= 1000).count();
    assert!((0.6..0.75).contains(&(in_bursts as f64 / scenario.apps.len() as f64)));
}

#[test]
fn a_lognormal_has_its_median_and_95th_percentile() {
    let scenario = valid(&preset("jobs = 4000\ntasks = [{ duration = \"lognormal(100s, 400s)\" }]"), 1);
    let mut seconds: Vec<_> = scenario.apps.iter().map(|app| app.tasks[0].duration.unwrap() / 1000).collect();
    seconds.sort_unstable();
    assert!((95..=105).contains(&seconds[2000]) && (370..=430).contains(&seconds[3800]));
}

#[test]
fn a_change_leaves_all_other_draws_alone() {
    let sizes = |it: &Scenario| it.apps.iter().map(|app| (app.submit, app.tasks[0].clone())).collect::<Vec<_>>();
    let other_stage = changed(CONTENDED, &["workloads.0.tasks.1.count=50..60", "preemption.enabled=false"]);
    assert_eq!(sizes(&valid(CONTENDED, 5)), sizes(&valid(&other_stage, 5)));
    assert_ne!(sizes(&valid(CONTENDED, 5)), sizes(&valid(CONTENDED, 6)));

    let mixed = preset("preset = \"mixed\"\nuntil = \"1h\"");
    assert_eq!(valid(&mixed, 5).apps, valid(&changed(&mixed, &["nodes.0.count=20"]), 5).apps);
}

#[test]
fn a_seed_varies_written_apps_by_the_stated_amount() {
    let text = ["vary = 10\n", WRITTEN].concat();
    let drawn = |seed| {
        let apps = valid(&text, seed).apps;
        (apps.first().unwrap().tasks[0].clone(), apps.last().unwrap().submit)
    };
    assert_eq!((drawn(0).0.count, drawn(0).0.duration, drawn(0).1), (40, Some(100_000), 40_000));
    let all: Vec<_> = (1..200).map(drawn).collect();
    let counts = || all.iter().map(|(tasks, _)| tasks.count);
    assert_eq!((counts().min(), counts().max()), (Some(36), Some(44)));
    assert!(
        all.iter()
            .all(|(tasks, at)| tasks.duration.unwrap().abs_diff(100_000) <= 10_000 && at.abs_diff(40_000) <= 4000)
    );
}

#[test]
fn an_expanded_scenario_has_the_same_run() {
    let mixed = "duration = \"3m\"\n[[workloads]]\npreset = \"mixed\"\nqueue = [\"x\", \"y\"]\npriority = \"0..2\"";
    for text in [&[CONTENDED, WRITTEN].concat(), mixed, "duration = \"3m\"", "[[workloads]]\njobs = 0"] {
        for seed in [0, 4] {
            let expanded = expand(text, Some(seed)).unwrap();
            assert!(!expanded.contains("workloads") && expanded.contains('#') == text.contains('#'), "{expanded}");
            assert!(log::of(valid(&expanded, 0).into()) == log::of(valid(text, seed).into()), "{expanded}");
        }
    }
}

#[test]
fn a_mistake_in_a_class_is_reported_once_with_its_line() {
    let many_groups = format!("jobs = 50000\ntasks = [{}]", "{},".repeat(5000));
    let cases = [
        (many_groups.as_str(), 1, "at most 20,000,000 values to draw"),
        ("jobs = 9\ntasks = [{ count = \"9..1\" }]", 3, "is not a distribution"),
        ("jobs = 9\ntasks = [{ memory = [\"1GB\", \"lots\"] }]", 3, "is not a size"),
        ("jobs = 9\ntasks = [{ count = [] }]", 3, "values to choose from"),
        ("jobs = 9\nburst = \"0..3\"", 3, "must be from 1"),
        ("jobs = 9\nsubmit = \"1s\"", 3, "Unknown key"),
        ("jobs = 9\nload = 1", 3, "only one of"),
        ("tasks = [{}]", 1, "needs `jobs`"),
        ("per-hour = 1000000", 1, "at most 100,000 apps"),
        ("jobs = 500\ntasks = [{ count = 10000000 }]", 1, "at most 1,000,000,000 tasks"),
        ("jobs = 1\n[[workloads]]\njobs = 1", 3, "Two workloads are named `job`"),
        ("jobs = 1\n[[apps]]\nname = \"job-1\"", 1, "Two apps are named `job-1`"),
    ];
    for (keys, line, words) in cases {
        let text = format!("[[workloads]]\n{keys}");
        let errors: Vec<_> = load(&text).problems.into_iter().filter(|problem| problem.is_error()).collect();
        assert!(errors.len() == 1 && errors[0].message.contains(words), "{keys}: {errors:?}");
        assert_eq!(errors[0].line(&text), Some(line), "{keys}");
    }
}
