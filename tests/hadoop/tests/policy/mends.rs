//! Each of Hadoop's quirks bites, and its mend stops it.

use crate::{LAZY, debate, hasty, run};

#[test]
fn a_stale_mark_kills_unannounced_unless_it_is_revoked() {
    let text = debate("4108-stale-mark");
    let (stale, revoked) = (run(&text, &[]), run(&text, &["policy.revoke=true"]));
    assert_eq!((stale.times("mark", "batch"), stale.times("kill", "batch")), (vec![12, 12], vec![241, 242]));
    assert_eq!(revoked.times("unmark", "batch"), [60, 60]);
    assert_eq!(
        (revoked.times("mark", "batch"), revoked.times("kill", "batch")),
        (vec![12, 12, 240, 240], vec![256, 257])
    );
}

/// The marks are for `first`, which leaves. Then `batch`, on n1, is all that is left of its queue.
const SHRUNK: &str = r#"
    version = 1
    duration = "3m"
    nodes = [{ count = 2, memory = "8GB" }]
    events = [{ at = "1m", kill-app = "first" }, { at = "1m", kill-app = "filler" }]
    queues = { "root.a" = { capacity = 62.5, user-limit-factor = 2, maximum-am-resource-percent = 1 }, "root.b" = { capacity = 37.5 } }
    apps = [
        { name = "filler", queue = "a", am = false, tasks = [{ count = 8 }] },
        { name = "batch", queue = "a", am = false, submit = "2s", tasks = [{ count = 8 }] },
        { name = "first", queue = "b", am = false, submit = "10s", blacklist = ["n1"], tasks = [{ count = 2 }] },
        { name = "second", queue = "b", am = false, submit = "2m", blacklist = ["n2"], tasks = [{ count = 2 }] },
    ]"#;

#[test]
fn a_stale_mark_kills_in_a_queue_below_its_guarantee() {
    assert_eq!(run(&hasty(SHRUNK), &[LAZY]).times("kill", "batch"), [121, 122]);
    assert_eq!(run(&hasty(SHRUNK), &[LAZY, "policy.revoke=true"]).summary.kills, 0);
}

#[test]
fn revoking_lets_marks_add_up_over_rounds() {
    let gentle = ["preemption.natural_termination_factor=0.2", "policy.revoke=true", "duration=10m"];
    let run = run(&debate("4108-one-node-lazy"), &gentle);
    assert_eq!((run.summary.marks, run.summary.kills), (8, 8));
}

#[test]
fn a_reservation_shuts_its_own_gate() {
    // The reservation is all of b's guarantee.
    let shut =
        ["queues.\"root.a\".capacity=75", "queues.\"root.b\".capacity=25", "preemption.max_ignored_over_capacity=0"];
    let text = headroom_proof::amended(&debate("4108-scattered-lazy"), &shut).unwrap();
    let reserve = [
        "apps.query.tasks.0.memory=8GB",
        "apps.query.tasks.0.duration=1h",
        "policy.mend-reservation-room=true",
        "policy.revoke=true",
        "policy.mend-overshoot=true",
        "preemption.select_based_on_reserved_containers=true",
    ];
    let stuck = run(&text, &reserve);
    assert_eq!((stuck.count("reserve", "query"), stuck.held(["query"]), stuck.summary.kills), (1, [0], 0));
    let mended = run(&text, &[&reserve[..], &["policy.mend-reservation-gate=true"]].concat());
    assert_eq!((mended.held(["query"]), mended.summary.kills), ([8], 8));
}

#[test]
fn a_full_cluster_accepts_a_reservation_only_with_the_mend() {
    let (text, selector) = (debate("4108-scattered-lazy"), "preemption.select_based_on_reserved_containers=true");
    assert_eq!(run(&text, &[selector]).count("reserve", "query"), 0);
    let mended = run(&text, &[selector, "policy.mend-reservation-room=true"]);
    assert_eq!((mended.count("reserve", "query"), mended.count("finish", "query"), mended.summary.kills), (1, 1, 4));
}

#[test]
fn balancing_kills_once_its_warnings_last() {
    let text = debate("4108-balance-default-wait");
    assert_eq!(run(&text, &[]).summary.kills, 0);
    assert_eq!(run(&text, &["policy.mend-balance-wait=true"]).times("kill", "early"), [306, 609]);
}

#[test]
fn victims_in_the_askers_own_leaf_live_on_without_the_mend() {
    let text = debate("4108-same-leaf-lazy");
    let (overfull, mended) = (run(&text, &[]), run(&text, &["policy.mend-same-leaf=true"]));
    assert_eq!((overfull.held(["low"]), overfull.summary.kills), ([10], 0));
    assert!(overfull.end.state().scheduler.nodes().iter().any(|node| node.free.memory < 0));
    assert_eq!(mended.held(["low", "high"]), [6, 4]);
}

/// `p` is at its maximum, with marks on n2. `second` must run on n1, where the marks are another queue's.
const TWO_DEBTS: &str = r#"
    version = 1
    duration = "40s"
    nodes = [{ count = 2, memory = "10GB" }]
    apps = [
        { name = "first", queue = "a1", am = false, blacklist = ["n1"], tasks = [{ count = 10 }] },
        { name = "filler", queue = "other", am = false, blacklist = ["n2"], tasks = [{ count = 10 }] },
        { name = "second", queue = "a2", am = false, submit = "10s", blacklist = ["n2"], tasks = [{}] },
        { name = "stuck", queue = "idle", am = false, submit = "10s", blacklist = ["r1"], tasks = [{ count = 2 }] },
    ]
    [queues]
    "root.p" = { capacity = 50, maximum-capacity = 50 }
    "root.p.a1" = { capacity = 50, user-limit-factor = 2 }
    "root.p.a2" = { capacity = 50 }
    "root.other" = { capacity = 25, user-limit-factor = 2 }
    "root.idle" = { capacity = 25 }"#;

#[test]
fn another_queues_victim_takes_a_parent_past_its_maximum_without_the_mend() {
    let causes = |mend: &str| {
        let run = run(&hasty(TWO_DEBTS), &[LAZY, mend]);
        [run.count("allocate", "second"), run.count("kill", "filler"), run.count("kill", "first")]
    };
    // The second kill is the parent's, to get back within its maximum.
    assert_eq!(causes("policy.mend-limits=false"), [1, 1, 1]);
    assert_eq!(causes("policy.mend-limits=true"), [0, 0, 0]);
}

/// Each node has 1 GB free beside a container of 3 GB, so `query` reserves one.
const OVERSHOOT: &str = r#"
    version = 1
    duration = "20s"
    preemption.select_based_on_reserved_containers = true
    nodes = [{ count = 4, memory = "4GB" }]
    queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
    apps = [
        { name = "batch", queue = "a", am = false, tasks = [{ count = 4, memory = "3GB" }] },
        { name = "query", queue = "b", am = false, submit = "10s", tasks = [{ count = 2, memory = "4GB" }] },
    ]"#;

#[test]
fn selectors_overshoot_together_without_the_mend() {
    let marks = |mend: &str| run(&hasty(OVERSHOOT), &["preemption.natural_termination_factor=0.2", mend]).summary.marks;
    assert_eq!((marks("policy.mend-overshoot=false"), marks("policy.mend-overshoot=true")), (2, 1));
}
