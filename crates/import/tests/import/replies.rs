//! A full cluster, on which one queue holds far more than its share.

use std::sync::Arc;

use headroom_scheduler::Resources;
use headroom_sim::Simulation;

use crate::{imported, merged, problems, valid};

pub const SCHEDULER: &str = include_str!("../files/scheduler.json");
pub const NODES: &str = include_str!("../files/nodes.json");
pub const APPS: &str = include_str!("../files/apps.json");

/// Each app's name, and the memory that it holds and the tasks that it lacks once the run has reached the present.
fn present(texts: &[&str]) -> Vec<(String, i64, u32)> {
    let imported = imported(texts);
    let scenario = Arc::new(valid(&imported.merged.text.unwrap()));
    let mut simulation = Simulation::new(scenario.clone());
    while simulation.step_until(imported.present.unwrap() + 60_000, &mut ()) {}
    let state = simulation.state();
    let apps = scenario.apps.entries().map(|(id, app)| {
        let groups = app.tasks.iter().enumerate().map(|(group, tasks)| (tasks, state.progress(id, group).running));
        let (used, lacking) = groups.fold((Resources::NONE, 0), |(used, lacking), (tasks, running)| {
            (used + tasks.size * running, lacking + tasks.count - running)
        });
        (app.name.clone(), used.memory, lacking)
    });
    apps.collect()
}

#[test]
fn the_run_arrives_at_what_the_apps_hold_and_wait_for() {
    let expected = [("nightly-load-0002", 24576, 10), ("weekly-report-0003", 4096, 4), ("dashboard-0004", 0, 1)];
    let expected = expected.map(|(name, used, lacking)| (name.to_owned(), used, lacking));
    assert_eq!(present(&[APPS, SCHEDULER, NODES]), expected);
    assert_eq!(present(&[SCHEDULER, APPS]), expected);
}

#[test]
fn the_schedulers_reply_alone_gives_the_same_use() {
    let figures: Vec<_> = present(&[SCHEDULER]).into_iter().map(|(_, used, lacking)| (used, lacking)).collect();
    assert_eq!(figures, [(24576, 10), (4096, 4), (0, 1)]);
    let text = merged(&[SCHEDULER]).text.unwrap();
    assert!(text.contains("[queues.\"root.adhoc\"]\ncapacity = 60\nordering-policy = \"fair\"\n"), "{text}");
    assert_eq!(valid(&text).nodes.iter().map(|node| node.size.memory).sum::<i64>(), 32768);
}

#[test]
fn a_configuration_wins_over_the_reply() {
    let lines = "yarn.scheduler.capacity.root.queues=etl,adhoc\n\
                 yarn.scheduler.capacity.root.etl.capacity=10\nyarn.scheduler.capacity.root.adhoc.capacity=90";
    let text = merged(&[lines, SCHEDULER]).text.unwrap();
    assert!(text.contains("capacity = 90") && !text.contains("fair") && text.contains("[[apps]]"));
}

#[test]
fn nodes_are_grouped_and_lose_their_names() {
    let merged = merged(&[NODES]);
    assert_eq!(problems(&merged), ["file0:6 Left out: 1 node in a state other than RUNNING."]);
    let group = |rack| format!("\n[[nodes]]\ncount = 2\nrack = \"rack{rack}\"\nmemory = \"8GB\"\nvcores = 8\n");
    assert_eq!(merged.text.unwrap(), format!("version = 1\nimported-names = \"replace\"\n{}{}", group(1), group(2)));
}

#[test]
fn a_reply_in_xml_is_read_like_one_in_json() {
    fn element(key: &str, value: &serde_json::Value) -> String {
        match value {
            serde_json::Value::Array(items) => items.iter().map(|item| element(key, item)).collect(),
            serde_json::Value::Object(entries) => {
                format!("<{key}>{}</{key}>", entries.iter().map(|(key, value)| element(key, value)).collect::<String>())
            }
            other => format!("<{key}>{}</{key}>", other.to_string().trim_matches('"')),
        }
    }
    let in_xml = [("scheduler", SCHEDULER), ("nodes", NODES), ("apps", APPS)]
        .map(|(key, json)| element(key, &serde_json::from_str::<serde_json::Value>(json).unwrap()[key]));
    assert_eq!(
        merged(&in_xml.each_ref().map(String::as_str)).text.unwrap(),
        merged(&[SCHEDULER, NODES, APPS]).text.unwrap()
    );
}

#[test]
fn an_ended_app_runs_again_with_its_memory_seconds() {
    let ended = format!("{{\"app\": {}}}", APPS.lines().nth(4).unwrap());
    let scenario = valid(&merged(&[&ended]).text.unwrap());
    let app = scenario.apps.iter().next().unwrap();
    let tasks = &app.tasks[0];
    assert_eq!(
        (app.master.unwrap().memory, tasks.size.memory, tasks.count, tasks.duration),
        (2048, 2048, 4, Some(100_000))
    );
}

#[test]
fn an_app_that_a_group_let_in_is_let_in_again() {
    let lists =
        ["root.acl_submit_applications= ", "root.acl_administer_queue= ", "root.etl.acl_submit_applications=loader"];
    let lines = lists
        .iter()
        .chain(&["root.adhoc.acl_submit_applications= staff"])
        .map(|line| format!("yarn.scheduler.capacity.{line}\n"));
    let settings = lines.collect::<String>() + "yarn.acl.enable=true";
    assert_eq!(present(&[&settings, SCHEDULER, APPS]), present(&[SCHEDULER, APPS]));
}
