//! What asks for too much work is refused before that starts.

use crate::headroom;

/// Only n1 will do for `picky`, and the round frees room elsewhere. So `etl` is killed and granted again, for ten years.
const ENDLESS: &str = r#"
duration = "87600h"
preemption = { enabled = true, max_wait_before_kill = 0, natural_termination_factor = 1.0 }
nodes = [{ count = 4 }]
queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
[[apps]]
name = "etl"
queue = "a"
tasks = [{ count = 40 }]
[[apps]]
name = "picky"
queue = "b"
am = false
submit = "30s"
tasks = [{ count = 4, memory = "8GB", hosts = ["n1"], relax-locality = false }]
"#;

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
