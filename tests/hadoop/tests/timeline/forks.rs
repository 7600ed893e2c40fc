//! Acting on a running cluster leaves the past alone, and keeps the old run as a ghost.

use headroom_proof::load;
use headroom_scenario::edit::{Act, Document, NewApp, fork, ghost, restart_note};
use headroom_scheduler::Millis;
use headroom_sim::log;

use crate::{decisions, file, random_scenarios};

fn log_of(text: &str) -> String {
    log::of(headroom_scenario::load(text).into_result().unwrap().into())
}

fn past(text: &str, at: Millis) -> Vec<String> {
    let is_past = |line: &&str| line[5..].split(',').next().unwrap().parse::<Millis>().unwrap() < at;
    log_of(text).lines().take_while(is_past).map(String::from).collect()
}

fn set(overrides: &[&str]) -> Act {
    Act::Set(overrides.iter().map(|&text| text.into()).collect())
}

fn acts(first_app: &str) -> [Act; 6] {
    [
        Act::Submit(NewApp { count: Some(5), duration: "20s".into(), ..NewApp::default() }),
        Act::KillApp(first_app.into()),
        Act::AddNodes(2),
        Act::RemoveNode("n1".into()),
        set(&["preemption.enabled=true", "preemption.monitoring_interval=700"]),
        set(&["policy.selector=request-aware", "policy.locality=2.7.2"]),
    ]
}

#[test]
fn the_past_stays_and_the_ghost_is_the_old_run() {
    let (mut forks, mut changed) = (0, 0);
    for (seed, text) in random_scenarios(20) {
        let (log, scenario, whole) = (decisions(&text), load(&text).unwrap(), log_of(&text));
        let at = log[log.len() / 2].at + 1;
        for act in acts(&scenario.apps.iter().next().unwrap().name) {
            let Ok(forked) = fork(&text, at, &act) else { continue };
            assert_eq!(past(&forked, at), past(&text, at), "seed {seed}, {act:?}");
            let ghost = ghost(&forked).unwrap();
            assert_eq!((ghost.at, &log_of(&ghost.text)), (at, &whole), "seed {seed}, {act:?}");
            (forks, changed) = (forks + 1, changed + u32::from(log_of(&forked) != whole));
        }
    }
    assert!(forks > 100 && changed > 50, "{forks} forks, {changed} with another future");
}

#[test]
fn what_was_supplied_stays_as_it_was() {
    for act in acts("default-job") {
        assert_eq!(past(&fork("", 30_000, &act).unwrap(), 30_000), past("", 30_000), "{act:?}");
    }
}

#[test]
fn a_generated_workload_stays_as_it_was() {
    let text = "duration = \"5m\"\nnodes = [{ count = 4 }]\nworkloads = [{ preset = \"interactive\" }]";
    assert!(past(text, 200_000).len() > 10);
    for act in acts("").into_iter().filter(|act| !matches!(act, Act::KillApp(_))) {
        let forked = fork(text, 200_000, &act).unwrap();
        assert_eq!(past(&forked, 200_000), past(text, 200_000), "{act:?}");
        assert_eq!(log_of(&ghost(&forked).unwrap().text), log_of(text), "{act:?}");
    }
}

#[test]
fn a_setting_that_is_read_at_start_reruns_from_zero() {
    let (text, change) = (file("web/examples/scattered-marks"), "yarn.scheduler.minimum-allocation-mb=2048");
    let forked = fork(&text, 60_000, &set(&[change])).unwrap();
    let forked = fork(&forked, 70_000, &set(&["yarn.scheduler.minimum-allocation-mb=4096"])).unwrap();
    assert!(load(&forked).unwrap().events.is_empty() && restart_note(change).is_some());
    assert_ne!(past(&forked, 60_000), past(&text, 60_000));
    let ghost = ghost(&forked).unwrap();
    assert_eq!((ghost.at, load(&ghost.text).unwrap()), (0, load(&text).unwrap()));
    assert_eq!(restart_note("policy.revoke=true"), None);
}

#[test]
fn forgetting_the_ghost_keeps_the_acts() {
    let text = fork(&file("web/examples/scattered-marks"), 0, &Act::Rerun(vec!["policy.revoke=true".into()])).unwrap();
    let forked = fork(&text, 50_000, &Act::KillApp("etl".into())).unwrap();
    let mut document = Document::parse(&forked).unwrap();
    document.forget_ghost();
    assert_eq!(ghost(&document.to_string()), None);
    assert_eq!(load(&document.to_string()).unwrap(), load(&forked).unwrap());
}

#[test]
fn an_act_that_cannot_be_done_says_why() {
    let text = file("web/examples/scattered-marks");
    let refusal = |at, act: Act| fork(&text, at, &act).unwrap_err().to_string();
    assert!(refusal(1, set(&["queues.\"root.ml\".capacity=99"])).starts_with("Hadoop would refuse this refresh."));
    assert!(refusal(1, set(&["nodes.0.count=3"])).contains("neither a Hadoop property"));
    assert!(refusal(1, Act::KillApp("train".into())).contains("has not been submitted"));
    assert!(refusal(1, Act::RemoveNode("n99".into())).contains("n99"));
    assert!(refusal(1, Act::Submit(NewApp { name: "etl".into(), ..NewApp::default() })).contains("etl"));
    assert!(refusal(Millis::MAX, Act::AddNodes(1)).contains("duration"));
}
