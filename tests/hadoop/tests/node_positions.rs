//! The positions of YARN-6706 on one node. Each script holds the decisions that it must cause.
//!
//! Only the shipped rules can be run on Hadoop; `node-scripts/` has those recordings.

use headroom_proof::node::script::play;

#[track_caller]
fn check(node: &str, steps: &str) {
    let node = node.replace("line=", "opportunistic-containers-max-queue-length=");
    let line = |step: &str| if step.starts_with("->") { format!("  {step}\n") } else { format!("{step}\n") };
    let steps = steps.replace("->", "\n->");
    let script = format!("node {node}\n{}", steps.lines().map(str::trim).map(line).collect::<String>());
    assert_eq!(play(&script).unwrap(), script);
}

#[test]
fn before_the_patch_a_guaranteed_container_that_fits_waits_for_an_exit() {
    let start = "guaranteed g1 2048 1 -> start g1
        opportunistic o1 4096 1 -> queue o1
        guaranteed g2 1024 1";
    check(
        "4096 4 line=2 policy.node-rules=before",
        &format!("{start} -> queue g2\nguaranteed g3 512 1 -> queue g3\nexit g1 -> start g2 -> start g3"),
    );
    for rules in ["patch", "shipped"] {
        check(&format!("4096 4 line=2 policy.node-rules={rules}"), &format!("{start} -> start g2"));
    }
}

#[test]
fn the_eleventh_opportunistic_container_is_refused_but_was_once_the_twelfth() {
    for (rules, held) in [("before", 11), ("patch", 10), ("shipped", 10)] {
        let arrival = |n| format!("opportunistic o{n} 512 1 -> {} o{n}\n", if n <= held { "queue" } else { "refuse" });
        let arrivals: String = (1..=12).map(arrival).collect();
        check(
            &format!("2048 4 line=10 policy.node-rules={rules}"),
            &format!("guaranteed g 2048 1 -> start g\n{arrivals}"),
        );
    }
}

#[test]
fn without_a_line_each_position_differs() {
    for (rules, opportunistic, second) in
        [("before", "start", "start"), ("patch", "refuse", "queue"), ("shipped", "refuse", "start")]
    {
        check(
            &format!("2048 2 policy.node-rules={rules}"),
            &format!(
                "opportunistic o 4096 1 -> {opportunistic} o
                guaranteed g1 2048 1 -> start g1
                guaranteed g2 2048 1 -> {second} g2"
            ),
        );
    }
    check("2048 2 policy.node-rules=patch", "opportunistic o 512 1 -> refuse o");
}

#[test]
fn the_first_pass_drains_the_line_before_its_length_is_tested() {
    let start = "guaranteed g 2048 1 -> start g
        opportunistic o1 4096 1 -> queue o1
        opportunistic o2 1024 1 -> queue o2";
    // It would fit, but the line is full behind a blocked head.
    let blocked = format!("{start}\nopportunistic o3 512 1 -> refuse o3\nexit o1\nopportunistic o4 512 1");
    check("4096 4 line=2 policy.node-rules=patch", &format!("{blocked} -> start o2 -> start o4"));
    check("4096 4 line=1 policy.node-rules=before", &format!("{blocked} -> queue o4"));
}

/// It starts more below 7,680 MB and 7.5 vcores, and evicts above 8,192 MB and 8 vcores.
const OVERSUBSCRIBING: &str = "10240 10 line=10 policy.oversubscription=true";

/// Four containers of 1 GB and 1 vcore run beyond a full node.
const OVERSUBSCRIBED: &str = "guaranteed g 10240 10 -> start g
    opportunistic o1 1024 1 -> queue o1
    opportunistic o2 1024 1 -> queue o2
    opportunistic o3 1024 1 -> queue o3
    opportunistic o4 1024 1 -> queue o4
    sample 1024 1000 -> start o1 -> start o2 -> start o3 -> start o4";

#[test]
fn opportunistic_containers_start_in_slack_only_at_a_sample_that_finds_both_kinds() {
    check(
        OVERSUBSCRIBING,
        "guaranteed g 10240 10 -> start g
        sample 1024 1000
        opportunistic o1 2048 1 -> queue o1
        opportunistic o2 2048 1 -> queue o2
        opportunistic o3 512 1 -> queue o3
        sample 1024 7001
        sample 7680 1000
        # 4,095 MB of slack: o2 is a megabyte short, and o3 does not overtake it.
        sample 3585 1000 -> start o1
        # Half a vcore of slack rounds up to one.
        sample 3585 7000 -> start o2",
    );
}

#[test]
fn a_guaranteed_container_needs_no_victim_on_a_full_but_idle_node() {
    let full = "opportunistic o1 5120 1 -> start o1\nopportunistic o2 5120 1 -> start o2";
    check(OVERSUBSCRIBING, &format!("{full}\nsample 2048 1000\nguaranteed g 4096 1 -> start g"));
    check(OVERSUBSCRIBING, &format!("{full}\nsample 7168 1000\nguaranteed g 4096 1 -> kill o2 -> queue g"));
    check("10240 10 line=10", &format!("{full}\nguaranteed g 4096 1 -> kill o2 -> queue g"));
}

#[test]
fn reclaiming_counts_on_what_is_available_only_if_both_kinds_are() {
    let arrival = |cpu| format!("{OVERSUBSCRIBED}\nsample 5632 {cpu}\nguaranteed h 3072 1 -> kill o4");
    check(OVERSUBSCRIBING, &format!("{} -> queue h", arrival(1000)));
    check(OVERSUBSCRIBING, &format!("{} -> kill o3 -> kill o2 -> queue h", arrival(7500)));
}

#[test]
fn memory_above_the_threshold_is_taken_back_at_once_by_request_not_by_use() {
    check(
        OVERSUBSCRIBING,
        &format!(
            "{OVERSUBSCRIBED}
            sample 8192 1000
            sample 9217 1000 -> kill o4 -> kill o3
            exit o4
            exit o3
            sample 9000 1000 -> kill o2"
        ),
    );
}

#[test]
fn no_more_is_taken_back_than_the_node_is_over_allocated_by() {
    check(
        OVERSUBSCRIBING,
        "opportunistic o1 9216 1 -> start o1
        opportunistic o2 1024 1 -> start o2
        opportunistic o3 1024 1 -> queue o3
        sample 10240 10000
        sample 1024 1000 -> start o3
        sample 10240 1000 -> kill o3
        exit o3
        sample 10240 1000",
    );
}

#[test]
fn cpu_is_acted_on_at_the_third_sample_running() {
    let (hot, cool) = ("sample 1024 9000", "sample 1024 8000");
    let samples =
        format!("{hot}\n{hot}\n{cool}\n{hot}\n{hot}\n{hot} -> kill o4\nexit o4\n{hot}\n{hot}\n{hot} -> kill o3");
    check(OVERSUBSCRIBING, &format!("{OVERSUBSCRIBED}\n{samples}"));
    // An excess of less than half a vcore rounds to none.
    let samples = "sample 1024 8499\nsample 1024 8500 -> kill o4";
    check(&format!("{OVERSUBSCRIBING} policy.cpu-preemption-count=0"), &format!("{OVERSUBSCRIBED}\n{samples}"));
}

#[test]
fn on_the_branch_a_sample_lets_opportunistic_containers_overtake_a_guaranteed_one() {
    let stuck = format!(
        "{OVERSUBSCRIBED}
        opportunistic o5 1024 1 -> queue o5
        sample 7680 1000
        guaranteed h 1024 1 -> kill o4 -> queue h
        exit o4
        sample 6656 1000"
    );
    check(OVERSUBSCRIBING, &format!("{stuck} -> start o5"));
    check(&format!("{OVERSUBSCRIBING} policy.mend-overtaking=true"), &format!("{stuck} -> start h"));
}
