//! YARN-4287.

use crate::{debate, run};

/// Three containers prefer n30, which is in the rack n21 to n30. The app first asks just after n1's heartbeat.
fn forty_nodes(overrides: &[&str]) -> Vec<u32> {
    run(&debate("4287-forty-nodes-defaults"), overrides).nodes("allocate", "scan")
}

#[test]
fn three_containers_on_one_of_forty_nodes() {
    assert_eq!(forty_nodes(&[]), [2, 3, 4]);
    assert_eq!(forty_nodes(&["policy.locality=\"2.7.2\""]), [2, 3, 4]);
    assert_eq!(forty_nodes(&["policy.locality=draft"]), [2, 3, 4]);
    assert_eq!(forty_nodes(&["scheduler.rack-locality-additional-delay=0"]), [30, 30, 30]);
    assert_eq!(forty_nodes(&["policy.keep-node-delay=true"]), [30, 30, 30]);
}

#[test]
fn under_the_draft_a_rack_neighbour_takes_all_three() {
    let near = "apps.scan.tasks.0.hosts=[\"n9\"]";
    assert_eq!(forty_nodes(&[near, "policy.locality=draft"]), [2, 2, 2]);
    assert_eq!(forty_nodes(&[near, "policy.locality=draft", "policy.draft-caps-node-delay=false"]), [2, 3, 4]);
}

/// Three containers for a rack of 40 nodes, which beat in turn from n2. So node `n` is opportunity `n - 1`.
const ONE_RACK: &str = r#"
    version = 1
    duration = "10s"
    scheduler = { node-locality-delay = 5, rack-locality-additional-delay = 35 }
    nodes = [{ count = 40, memory = "1GB" }]
    queues."root.default".capacity = 100
    apps = [{ name = "scan", am = false, tasks = [{ count = 3, racks = ["r1"] }] }]"#;

#[test]
fn a_reset_spreads_rack_local_grants() {
    let opportunities =
        |overrides| run(ONE_RACK, overrides).nodes("allocate", "scan").iter().map(|node| node - 1).collect::<Vec<_>>();
    assert_eq!(opportunities(&[]), [6, 12, 18]);
    assert_eq!(opportunities(&["scheduler.rack-locality-full-reset=false"]), [6, 7, 8]);
}

#[test]
fn the_drafts_third_change_ends_the_trickle() {
    let last = |overrides: &[&str]| {
        let run = run(&debate("4287-trickle-full-reset"), overrides);
        *run.times("allocate", &run.end.state().scenario.apps.first().unwrap().name).last().unwrap()
    };
    let draft = ["policy.locality=draft", "policy.draft-caps-rack-delay=false", "policy.draft-caps-node-delay=false"];
    assert_eq!(last(&[]), 74);
    assert_eq!(last(&["scheduler.rack-locality-full-reset=false"]), 2);
    assert_eq!(last(&draft), 1);
    assert_eq!(last(&[&draft[..], &["policy.draft-keeps-count=false"]].concat()), last(&["policy.locality=\"2.7.2\""]));
}

/// 400 containers name a rack with no room, so the computed delay is 100 on these four nodes, three of which have room.
const FAR: &str = r#"
    version = 1
    duration = "1m"
    nodes = [{ count = 3, memory = "8GB" }, { rack = "r2", memory = "512MB" }]
    queues."root.default".capacity = 100
    apps = [{ name = "scan", am = false, tasks = [{ count = 400, racks = ["r2"] }] }]"#;

#[test]
fn each_set_of_rules_caps_the_off_switch_wait_differently() {
    let first = |overrides| run(FAR, overrides).times("allocate", "scan")[0];
    assert_eq!(first(&[]), 1);
    assert_eq!(first(&["policy.locality=\"2.7.2\""]), 33);
    assert_eq!(first(&["policy.locality=draft"]), 17);
    assert_eq!(first(&["policy.locality=draft", "policy.rack-locality-delay=1000"]), 33);
}

#[test]
fn a_rack_only_request_is_served_only_with_the_mend() {
    let text = debate("4287-rack-only");
    assert_eq!(run(&text, &[]).count("allocate", "pinned"), 0);
    assert_eq!(run(&text, &["policy.mend-rack-only=true"]).nodes("allocate", "pinned"), [3, 3]);
}

#[test]
fn a_task_runs_slower_away_from_its_data() {
    let slow = [
        "apps.scan.tasks.0.duration=10s",
        "apps.scan.tasks.0.rack-local-slowdown=1.5",
        "apps.scan.tasks.0.off-switch-slowdown=3",
        "duration=1m",
    ];
    let end = |more: &str| {
        run(&debate("4287-forty-nodes-defaults"), &[&slow[..], &[more]].concat()).times("finish", "scan")[2]
    };
    assert_eq!(end("policy.keep-node-delay=true"), 11);
    assert_eq!(end("apps.scan.tasks.0.hosts=[\"n9\"]"), 16);
    assert_eq!(end("policy.keep-node-delay=false"), 31);
}
