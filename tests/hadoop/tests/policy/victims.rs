//! YARN-3510, and the orders that YARN-4108's thread asked for.

use crate::{debate, hasty, run};

const APPS: [&str; 3] = ["big", "middle", "small"];

#[test]
fn fifty_thirty_twenty_give_up_thirty() {
    let (fifo, fair) = (debate("3510-fifo"), debate("3510-fair"));
    assert_eq!(run(&fifo, &[]).held(APPS), [50, 19, 1]);
    assert_eq!(run(&fair, &[]).held(APPS), [20, 30, 20]);
    for text in [fifo, fair] {
        assert_eq!(run(&text, &["policy.victims=level"]).held(APPS), [25, 25, 20]);
    }
}

#[test]
fn an_order_of_victims_is_apart_from_the_order_of_allocation() {
    let fair = debate("3510-fair");
    let priorities =
        ["hadoop.\"yarn.cluster.max-application-priority\"=9", "apps.big.priority=1", "apps.small.priority=1"];
    assert_eq!(run(&fair, &["policy.victims=submission"]).held(APPS), [50, 19, 1]);
    assert_eq!(run(&fair, &[&priorities[..], &["policy.victims=priority"]].concat()).held(APPS), [50, 1, 19]);
    assert_eq!(run(&fair, &["policy.victims=demand", "apps.small.tasks.0.count=99"]).held(APPS), [39, 30, 1]);
    assert_eq!(run(&debate("3510-fifo"), &["policy.victims=demand"]).held(APPS), [20, 30, 20]);
}

#[test]
fn a_size_based_weight_spares_the_app_with_more_demand() {
    let weighted = ["policy.victims=level", "apps.big.tasks.0.count=49", "apps.small.tasks.0.count=100000"];
    let weight = "queues.\"root.a\".\"ordering-policy.fair.enable-size-based-weight\"=true";
    let heavy = [&weighted[..], &["apps.owner.tasks.0.count=49", "duration=29s"]].concat();
    assert_eq!(run(&debate("3510-fair"), &heavy).held(APPS), [17, 17, 17]);
    assert_eq!(run(&debate("3510-fair"), &[&heavy[..], &[weight]].concat()).held(APPS), [16, 15, 20]);
}

#[test]
fn a_typed_rule_sorts_lowest_first() {
    let by = |rule: &str| run(&debate("3510-fifo"), &[&format!("policy.victims=\"{rule}\"")]).held(APPS);
    assert_eq!(by("-app.age"), [20, 30, 20]);
    assert_eq!(by("container.age"), [50, 19, 1]);
    assert_eq!(by("app.use != 30, -container.number"), [49, 1, 20]);
    assert_eq!(by("0 / 0"), [50, 19, 1]);
}

/// A has 10 maps and 40 reduces, and B has 10 maps.
const TIERS: &str = r#"
    version = 1
    duration = "1m"
    nodes = [{ count = 6, memory = "10GB" }]
    queues = { "root.a" = { capacity = 50, user-limit-factor = 2, maximum-am-resource-percent = 1 }, "root.b" = { capacity = 50 } }
    apps = [
        { name = "A", queue = "a", am = false, tasks = [{ count = 10, priority = 20 }, { count = 40, priority = 10 }] },
        { name = "B", queue = "a", am = false, tasks = [{ count = 10, priority = 20 }] },
        { name = "owner", queue = "b", am = false, submit = "10s", tasks = [{ count = 25 }] },
    ]"#;

/// A's maps, A's reduces and B's maps that die.
fn losses(overrides: &[&str]) -> [usize; 3] {
    let run = run(&hasty(TIERS), overrides);
    let reduces = run.events("kill", "A").iter().filter(|(_, victim)| victim.request.priority == 10).count();
    [run.count("kill", "A") - reduces, reduces, run.count("kill", "B")]
}

#[test]
fn levelling_takes_a_large_apps_reduces_before_a_small_apps_maps() {
    assert_eq!(losses(&["policy.victims=level", "apps.owner.tasks.0.count=10"]), [10, 0, 0]);
    assert_eq!(losses(&["policy.victims=level"]), [10, 15, 0]);
}

#[test]
fn container_priority_first_takes_every_map_before_a_reduce() {
    assert_eq!(losses(&["policy.victims=container-priority-first"]), [10, 5, 10]);
    let in_small_bites =
        ["policy.victims=container-priority-first", "preemption.natural_termination_factor=0.2", "duration=10m"];
    assert_eq!(losses(&in_small_bites), [10, 5, 10]);
}
