//! `run` and `fork`.

use std::fs;

use serde_json::json;

use crate::{SCENARIO, STALE, command, headroom};

const DEBATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hadoop/debates/4108-big-victim");

#[test]
fn run_sums_up_what_its_log_says() {
    let file = format!("{DEBATE}.toml");
    let recorded = fs::read_to_string(format!("{DEBATE}.jsonl")).unwrap();
    let log = headroom(&["run", &file, "--log", "-"], "").out;
    assert_eq!(log.lines().count(), recorded.lines().count());
    assert!(log.lines().zip(recorded.lines()).all(|(ours, theirs)| ours.starts_with(theirs.trim_end_matches('}'))));

    let summary = headroom(&["run", &file, "--json"], "").json();
    assert_eq!([&summary["allocations"], &summary["kills"], &summary["lost-work"]], [4.0, 0.0, 0.0]);
    let raised = ["--set", "preemption.total_preemption_per_round=1.0"];
    assert_eq!(headroom(&[&["run", &file, "--json"][..], &raised].concat(), "").json()["kills"], 1);
    assert!(headroom(&["run", &file], "").out.contains("\nall "));
}

#[test]
fn run_does_not_write_its_log_over_its_input() {
    let outcome = headroom(&["run", "in", "--log", "./in"], SCENARIO);
    assert_eq!(outcome.status, 2);
    assert!(outcome.errors.contains("it is one of the input files"), "{}", outcome.errors);
}

#[test]
fn a_run_lists_its_findings_with_their_mends() {
    let finding = &headroom(&["run", STALE, "--json"], "").json()["findings"][0];
    assert_eq!((&finding["kind"], &finding["mend"]), (&json!("stale-marks"), &json!("policy.revoke=true")));
    assert!(headroom(&["run", STALE], "").out.contains("1 finding:\n\nStale marks (at 1:00)\n  batch #15 has been"));
    assert_eq!(headroom(&["run", STALE, "--json", "--set", "policy.revoke=true"], "").json()["findings"], json!([]));
}

#[test]
fn a_run_exports_each_format_to_a_place_of_its_own() {
    assert!(headroom(&["run", STALE, "--csv", "-", "--log", "log"], "").out.starts_with("t,event,app,"));
    assert!(headroom(&["run", STALE, "--perfetto", "-"], "").json()["traceEvents"].is_array());
    for clash in [["--csv", "-", "--log", "-"], ["--csv", "out", "--log", "./out"], ["--log", "log", "--csv", "in"]] {
        assert_eq!(headroom(&[&["run", "in"], &clash[..]].concat(), SCENARIO).status, 2);
    }
}

#[test]
fn a_forked_run_is_set_beside_its_ghost() {
    let forked = headroom(&["fork", STALE, "--at", "30s", "--change", "policy.revoke=true"], "").out;
    let ghost = &headroom(&["run", "in", "--json"], &forked).json()["ghost"];
    assert_eq!(
        (&ghost["at"], &ghost["contrasts"][0]),
        (&json!(30_000), &json!({ "name": "Kills", "ghost": "2", "now": "2" }))
    );
    assert!(headroom(&["run", "in"], &forked).out.contains("Forked at 0:30"));
    let restart = headroom(&["fork", STALE, "--at", "30s", "--change", "policy.executor=pausing"], "");
    assert!(restart.errors.contains("only at start-up") && restart.out.contains("[ghost]"), "{}", restart.errors);
    assert_eq!(headroom(&["fork", STALE, "--at", "30s", "--kill-app", "nobody"], "").status, 2);
}

#[test]
fn every_command_reads_a_time_as_the_page_shows_it() {
    for command in [&["link", STALE][..], &["fork", STALE, "--add-nodes", "1"], &["why", STALE, "n1"]] {
        let [clock, units] = ["1:30", "90s"].map(|at| headroom(&[command, &["--at", at]].concat(), ""));
        assert_eq!((clock.status, clock.out), (0, units.out), "{}", clock.errors);
    }
}

#[test]
fn a_file_is_replaced_only_once_every_export_has_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let (log, old) = (folder.path().join("log"), "old\n".repeat(100_000));
    fs::write(&log, &old).unwrap();
    let run = |csv| command(&["run", STALE, "--log", "log", "--csv", csv]).current_dir(&folder).output().unwrap();
    assert!(!run("absent/csv").status.success() && fs::read_to_string(&log).unwrap() == old);
    assert!(run("csv").status.success() && !fs::read_to_string(&log).unwrap().contains("old\n"));
}
