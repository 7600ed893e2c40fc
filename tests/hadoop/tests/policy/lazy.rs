//! YARN-4108: the switches of lazy preemption and of balancing.

use crate::{EAGER, LAZY, debate, hasty, run};

const BALANCE: &str = "preemption.preemption-to-balance-queue-after-satisfied.enabled=true";

/// Queues q0, q1… with these guarantees, use and pending, on 100 GB. Returns the marks of the first contested round.
///
/// Hadoop's own tests mock the user limit away. Above a guarantee, it lets only one more container count as pending.
fn marks(queues: &[(u32, u32, u32)], overrides: &[&str]) -> Vec<usize> {
    let mut text = "version = 1\nduration = \"14s\"\nnodes = [{ count = 10, memory = \"10GB\" }]\n".to_owned();
    for (at, (guarantee, used, pending)) in queues.iter().enumerate() {
        text += &format!(
            "[queues.\"root.q{at}\"]\ncapacity = {guarantee}\nuser-limit-factor = 100\nmaximum-am-resource-percent = 1\n"
        );
        for (name, submit, count) in [("runs", 0, used), ("waits", 10, pending)] {
            text += &format!(
                "[[apps]]\nname = \"{name}{at}\"\nqueue = \"q{at}\"\nam = false\nsubmit = \"{submit}s\"\ntasks = [{{ count = {count} }}]\n"
            );
        }
    }
    let run = run(
        &hasty(&text),
        &[overrides, &["preemption.max_ignored_over_capacity=0", "policy.raw-pending=true"]].concat(),
    );
    (0..queues.len()).map(|at| run.count("mark", &format!("runs{at}"))).collect()
}

#[test]
fn only_2_8_balances_two_queues_above_their_guarantees() {
    let queues = [(40, 55, 10), (40, 45, 10), (20, 0, 0)];
    assert_eq!(marks(&queues, &[]), [0, 0, 0]);
    assert_eq!(marks(&queues, &["policy.balancing=\"2.8\""]), [5, 0, 0]);
}

#[test]
fn the_balancing_selector_takes_two_more_from_each() {
    let queues = [(30, 10, 30), (30, 40, 30), (30, 50, 30), (10, 0, 0)];
    assert_eq!(marks(&queues, &[]), [0, 5, 15, 0]);
    assert_eq!(marks(&queues, &[BALANCE]), [0, 7, 17, 0]);
}

#[test]
fn the_shipped_gate_ends_balancing() {
    let with = |gate: &str| run(&debate("4108-balance-lazy"), &[&format!("policy.kill-gate={gate}")]);
    assert_eq!(with("under-guarantee").held(["early", "late"]), [14, 6]);
    assert_eq!(with("under-ideal").held(["early", "late"]), [10, 10]);
    assert_eq!(with("always").held(["early", "late"]), [10, 10]);
}

/// The marks on n1 are of no use to `query`. `third` has its guarantee and wants more.
const BYSTANDER: &str = r#"
    version = 1
    duration = "40s"
    nodes = [{ count = 2, memory = "8GB" }]
    queues = { "root.a" = { capacity = 25, user-limit-factor = 2 }, "root.b" = { capacity = 25 }, "root.c" = { capacity = 50, user-limit-factor = 2 } }
    apps = [
        { name = "batch", queue = "a", am = false, blacklist = ["n2"], tasks = [{ count = 8 }] },
        { name = "third", queue = "c", am = false, submit = "2s", tasks = [{ count = 12 }] },
        { name = "query", queue = "b", am = false, submit = "10s", blacklist = ["n1"], tasks = [{ count = 4 }] },
    ]"#;

#[test]
fn without_a_gate_a_bystander_uses_the_marks_and_so_does_the_victim() {
    let with = |gate: &str| run(&hasty(BYSTANDER), &[LAZY, &format!("policy.kill-gate={gate}")]);
    assert_eq!(with("under-ideal").summary.kills, 0);
    let open = with("always");
    assert_eq!((open.summary.kills, open.held(["batch", "third"])), (4, [5, 11]));
}

#[test]
fn the_drafts_parent_test_keeps_a_leaf_from_its_sibling() {
    let text = debate("4108-parent-maximum");
    assert_eq!(run(&text, &[]).held(["first", "second"]), [8, 2]);
    assert_eq!(run(&text, &["policy.parent-test=true"]).held(["first", "second"]), [10, 0]);
}

#[test]
fn without_the_credit_a_full_cluster_never_kills() {
    let text = debate("4108-one-node-lazy");
    assert_eq!(run(&text, &[]).summary.kills, 8);
    assert_eq!(run(&text, &["policy.parent-headroom=no-credit"]).summary.kills, 0);
}

#[test]
fn in_2_8_a_parent_at_its_maximum_grants_elsewhere_and_then_kills() {
    let text = debate("4108-parent-maximum");
    let (shipped, older) = (run(&text, &[]), run(&text, &["policy.parent-maximum=kill-after"]));
    assert_eq!((shipped.nodes("allocate", "second"), shipped.nodes("kill", "first")), (vec![2, 2], vec![2, 2]));
    assert_eq!((older.nodes("allocate", "second"), older.nodes("kill", "first")), (vec![2, 1], vec![2, 2]));
}

#[test]
fn repeated_marks_change_only_the_count_of_events() {
    let text = debate("4108-scattered-lazy");
    let (once, repeated) = (run(&text, &[]), run(&text, &["policy.repeat-marks=true"]));
    assert!(once.log == repeated.log);
    // Four containers are killable from 0:36, and 48 more rounds follow until 3:00.
    assert_eq!((once.summary.killable_events, repeated.summary.killable_events), (4, 4 + 4 * 48));
}

#[test]
fn raw_pending_kills_for_a_user_at_its_limit() {
    let text = debate("4108-user-limit");
    let (capped, raw) = (run(&text, &[]).summary, run(&text, &["policy.raw-pending=true"]).summary);
    assert_eq!((capped.kills, capped.wasted_kills), (2, 0));
    assert!(raw.kills > 20 && raw.wasted_kills > 15, "{raw:?}");
}

#[test]
fn the_newest_killable_container_can_die_first() {
    let text = debate("4108-stale-mark");
    let one = ["apps.second.tasks.0.count=1", "policy.victims=\"container.number\""];
    let victim = |order: &str| run(&text, &[&one[..], &[order]].concat()).events("kill", "batch")[0].1.id.number;
    assert_eq!((victim("policy.kill-order=longest-killable"), victim("policy.kill-order=newest")), (1, 2));
}

/// `batch` is 8 GB over on a full cluster, with three containers of 8 GB and eight of 1 GB. `query` needs 8 GB.
pub const EIGHT_OR_ONE: &str = r#"
    version = 1
    duration = "2m"
    nodes = [{ count = 4, memory = "8GB" }]
    queues = { "root.a" = { capacity = 75, user-limit-factor = 2 }, "root.b" = { capacity = 25 } }
    apps = [
        { name = "batch", queue = "a", am = false, tasks = [{ count = 3, memory = "8GB" }, { count = 8, priority = 2 }] },
        { name = "query", queue = "b", am = false, submit = "20s", tasks = [{ memory = "8GB" }] },
    ]"#;

#[test]
fn eight_small_or_one_large() {
    let text = hasty(EIGHT_OR_ONE);
    for mode in [EAGER, LAZY] {
        let (small, large) = (run(&text, &[mode]), run(&text, &[mode, "policy.victims=\"-container.size\""]));
        assert_eq!((small.summary.kills, small.held(["query"])), (8, [8]));
        assert_eq!((large.summary.kills, large.held(["query"])), (1, [8]));
    }
}

#[test]
fn by_default_the_first_round_marks_two_small_ones() {
    let defaults = ["preemption.enabled=true", "preemption.total_preemption_per_round=1", "duration=22s"];
    let run = run(EIGHT_OR_ONE, &defaults);
    let targets =
        run.end.state().scheduler.ledger().unwrap().debts.first().unwrap().iter().map(|debt| debt.target.memory);
    assert_eq!((targets.max(), run.summary.marks), (Some(1638), 2));
}

#[test]
fn scattered_small_victims_serve_no_one() {
    let (eager, lazy) =
        (run(&debate("4108-scattered-eager"), &["duration=40s"]), run(&debate("4108-scattered-lazy"), &[]));
    assert_eq!((eager.summary.kills, eager.summary.wasted_kills, eager.count("allocate", "query")), (4, 4, 0));
    assert_eq!((lazy.summary.marks, lazy.summary.kills, lazy.count("reserve", "query")), (4, 0, 0));

    let older = run(&debate("4108-scattered-lazy"), &["policy.parent-maximum=kill-after", "duration=40s"]);
    assert_eq!((older.count("reserve", "query"), older.summary.kills), (1, 4));
}

/// One user's two apps in a leaf that `old` has filled.
pub const ONE_LEAF: &str = r#"
    version = 1
    duration = "5m"
    hadoop."yarn.cluster.max-application-priority" = 9
    nodes = [{ count = 2, memory = "10GB" }]
    queues."root.default" = { capacity = 100, user-limit-factor = 2, maximum-am-resource-percent = 1 }
    apps = [
        { name = "old", am = false, tasks = [{ count = 20 }] },
        { name = "new", am = false, submit = "10s", tasks = [{ count = 20 }] },
    ]"#;
pub const INSIDE: &str = "preemption.intra-queue-preemption.enabled=true";
pub const FAIR: &str = "queues.\"root.default\".ordering-policy=fair";

#[test]
fn the_user_limit_blocks_preemption_by_priority() {
    let (text, urgent) = (hasty(ONE_LEAF), "apps.new.priority=5");
    let priority_first = "preemption.intra-queue-preemption.preemption-order-policy=priority_first";
    assert_eq!(run(&text, &[INSIDE, urgent]).held(["old", "new"]), [20, 0]);
    assert_eq!(run(&text, &[INSIDE, urgent, priority_first]).held(["old", "new"]), [1, 19]);
}

#[test]
fn only_app_fair_evens_out_one_users_apps() {
    let text = hasty(ONE_LEAF);
    assert_eq!(run(&text, &[FAIR, INSIDE]).held(["old", "new"]), [20, 0]);
    let even = run(&text, &[FAIR, "policy.app-fair=true"]);
    assert_eq!((even.held(["old", "new"]), even.summary.kills), ([10, 10], 10));
    assert_eq!(run(&text, &[FAIR, "policy.app-fair=true", "apps.new.tasks.0.count=3"]).held(["old", "new"]), [17, 3]);
}

#[test]
fn an_event_can_change_the_policy() {
    let text = debate("4108-balance-lazy") + "\n[[events]]\nat = \"1m\"\nset.policy.kill-gate = \"always\"";
    assert_eq!(run(&text, &[]).times("kill", "early"), [60, 82, 106]);
}
