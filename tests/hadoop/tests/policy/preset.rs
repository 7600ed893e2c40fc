//! `preset = "headroom"`: what each of its switches does.

use headroom_proof::amended;

use crate::run;

const PRESET: &str = "policy.preset=headroom";

/// `old` has n2 and `young` has n1 when `owner` comes for half of one. Both borrow.
const AGES: &str = r#"
    version = 1
    duration = "20m"
    preemption.enabled = true
    scheduler = { per-node-heartbeat.maximum-offswitch-assignments = 100, user-limit-factor = 10 }
    policy = { keep-free = 0, keep-growth = "0s" }
    nodes = [{ count = 2, memory = "8GB" }]
    queues = { "root.a".capacity = 25, "root.b".capacity = 25, "root.c".capacity = 50 }
    apps = [
        { name = "old", queue = "a", am = false, tasks = [{ count = 2, memory = "4GB" }] },
        { name = "young", queue = "b", am = false, submit = "100s", tasks = [{ count = 8 }] },
        { name = "owner", queue = "c", am = false, submit = "2m", tasks = [{ memory = "4GB" }] },
    ]"#;

#[test]
fn the_cheapest_node_is_the_one_with_least_work() {
    assert_eq!(run(AGES, &[PRESET]).held(["old", "young", "owner"]), [8, 4, 4]);
    assert_eq!(run(AGES, &[PRESET, "policy.clearing=least-memory"]).held(["old", "young", "owner"]), [4, 8, 4]);
}

#[test]
fn old_containers_are_spared_until_patience_ends() {
    let served = |more: &str| run(AGES, &[PRESET, "apps.owner.submit=10m", more]).times("allocate", "owner");
    assert_eq!(served("policy.spare-after=0s"), [615]);
    assert_eq!(served("policy.patience=1m"), [675]);
    assert_eq!(served("policy.patience=5m"), [915]);
}

#[test]
fn room_is_kept_from_borrowers_only_while_a_guarantee_is_unused() {
    let held =
        |more: &[&str]| run(AGES, &[&["policy.keep-free=25", "duration=119s"], more].concat()).held(["old", "young"]);
    assert_eq!(held(&[]), [8, 4]);
    assert_eq!(held(&["queues.\"root.b\".capacity=75", "queues.\"root.c\".capacity=0"]), [8, 8]);
}

#[test]
fn a_leaf_whose_am_fills_its_guarantee_can_still_start_a_task() {
    let shares = ["queues.\"root.a\".capacity=12.5", "queues.\"root.b\".capacity=37.5", "nodes.0.count=1"];
    let whole_node = ["policy.keep-free=50", "apps.old.am=true", "apps.old.tasks.0.memory=7GB", "duration=10s"];
    assert_eq!(run(AGES, &[&shares[..], &whole_node].concat()).held(["old"]), [8]);
}

#[test]
fn an_event_can_take_the_preset_back() {
    let text = amended(AGES, &[PRESET]).unwrap() + "\n[[events]]\nat = \"1s\"\nset.policy.preset = \"hadoop\"";
    assert_eq!(run(&text, &[]).end.state().scheduler.settings(), run(AGES, &[]).end.state().scheduler.settings());
}

/// `owner` is owed room under `right`, where `neighbour` has borrowed it. `cousin` has younger containers, and borrows only inside `left`.
const PARENTS: &str = r#"
    version = 1
    duration = "2m"
    preemption.enabled = true
    scheduler = { per-node-heartbeat.maximum-offswitch-assignments = 100, user-limit-factor = 10 }
    policy = { preset = "headroom", keep-free = 0, keep-growth = "0s" }
    nodes = [{ count = 4, memory = "8GB" }]
    apps = [
        { name = "neighbour", queue = "c", am = false, tasks = [{ count = 16 }] },
        { name = "cousin", queue = "a", am = false, submit = "30s", tasks = [{ count = 16 }] },
        { name = "owner", queue = "d", am = false, submit = "1m", tasks = [{ count = 4 }] },
    ]
    [queues]
    "root.left".capacity = 50
    "root.left.a".capacity = 50
    "root.left.b".capacity = 50
    "root.right".capacity = 50
    "root.right.c".capacity = 50
    "root.right.d".capacity = 50"#;

#[test]
fn a_parent_keeps_its_guarantee_although_its_leaf_borrows() {
    assert_eq!(run(PARENTS, &[]).held(["neighbour", "cousin", "owner"]), [12, 16, 4]);
}

#[test]
fn room_is_kept_while_several_leaves_claim_more() {
    // `a` and `c` claim 8 GB each within the last minute or two, and one of them counts.
    let growing = ["policy.keep-growth=1m", "apps.neighbour.submit=29s", "apps.neighbour.tasks.0.count=8"];
    let greedy = [
        "apps.cousin.tasks.0.count=30",
        "apps.owner.submit=1h",
        "scheduler.per-node-heartbeat.maximum-offswitch-assignments=1",
    ];
    let held = |more: &str| run(PARENTS, &[&growing[..], &greedy, &[more]].concat()).held(["cousin"]);
    assert_eq!([held("duration=119s"), held("duration=130s")], [[16], [24]]);
}

#[test]
fn no_one_is_warned_for_room_that_is_about_to_come_back() {
    let busy = ["apps.neighbour.tasks.0.count=9000", "apps.neighbour.tasks.0.duration=3s", "apps.cousin.submit=1h"];
    let marks = |more: &str| run(PARENTS, &[&busy[..], &[more]].concat());
    let (waiting, hasty) = (marks("policy.await-turnover=3s"), marks("policy.await-turnover=0s"));
    assert!(waiting.summary.marks == 0 && hasty.summary.marks > 0);
    assert_eq!(waiting.held(["owner"]), [4]);
}

#[test]
fn a_reservation_does_not_make_its_leaf_a_borrower() {
    let text = r#"
        version = 1
        duration = "1m"
        policy.keep-free = 4
        nodes = [{ count = 2, memory = "7GB" }]
        queues = { "root.a".capacity = 25, "root.b".capacity = 75 }
        apps = [{ name = "etl", queue = "b", tasks = [{ count = 2, memory = "5GB", hosts = ["n2"] }] }]"#;
    assert_eq!(run(text, &[]).held(["etl"]), [11]);
}
