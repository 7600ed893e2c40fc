//! What asks for too much work is refused before that starts.

use crate::headroom;

const ENDLESS: &str = include_str!("../endless.toml");

#[track_caller]
fn assert_refused(arguments: &[&str], file: &str, cause: &str) {
    let outcome = headroom(arguments, file);
    assert!(outcome.status == 2 && outcome.errors.contains(cause), "{}: {}", outcome.status, outcome.errors);
}

#[test]
fn a_run_that_would_never_end_is_refused_and_a_long_quiet_one_is_not() {
    assert_refused(&["run", "in"], ENDLESS, "would never end");
    assert_eq!(headroom(&["run", "in", "--set", "preemption.enabled=false"], ENDLESS).status, 0);
}

#[test]
fn products_of_counts_are_refused() {
    let axes = ["--vary", "nodes.0.count=1..50 by 1", "--vary", "nodes.0.vcores=1..50 by 1"];
    assert_refused(&[&["sweep", "in", "--seeds", "41"], &axes[..]].concat(), "", "at most 100,000 runs");
    let variant = |number| {
        format!("[[variants]]\nname = '{number}'\n[[expect]]\nthat = 'kills = 0'\nvariant = '{number}'\nseeds = 2000\n")
    };
    assert_refused(&["test", "in"], &(0..50).map(variant).collect::<String>(), "at most 100,000 runs");
}

#[test]
fn a_huge_file_that_no_override_can_mend_is_refused_at_its_line() {
    let file = format!("version = 1\napps = [{}]", "1,".repeat(610_000));
    assert_refused(&["check", "in", "--set", "duration=5m"], &file, "at most 100,000 entries.\n--> in:2");
}
