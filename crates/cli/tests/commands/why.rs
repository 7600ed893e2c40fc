//! `why`.

use serde_json::json;

use crate::headroom;

const ACCEPTED: &str = include_str!("../../../../web/examples/questions/accepted.toml");

#[test]
fn why_names_the_key_that_binds_and_a_fix_that_ends_the_wait() {
    let answer = headroom(&["why", "in", "third", "--at", "0:30", "--json"], ACCEPTED).json();
    assert_eq!(answer["keys"], json!(["yarn.scheduler.capacity.root.default.maximum-am-resource-percent"]));
    assert_eq!(answer["text"], include_str!("../../../analysis/tests/answers/accepted.txt"));
    let set = answer["fixes"][0]["set"][0].as_str().unwrap();
    let fixed = headroom(&["why", "in", "third", "--at", "30s", "--set", set, "--json"], ACCEPTED).json();
    assert_eq!((&fixed["reason"], &fixed["fixes"]), (&json!("untroubled"), &json!([])));
}

#[test]
fn why_finds_a_container_that_died_long_ago_and_refuses_an_unknown_name() {
    let scenario = include_str!("../../../../web/examples/scattered-marks.toml");
    let story = headroom(&["why", "in", "index#23", "--no-fixes"], scenario).out;
    assert!(story.contains("Why was this killed?\nbatch was 26 GB over its ideal share"), "{story}");
    let unknown = headroom(&["why", "in", "idnex"], scenario);
    assert!(unknown.errors.contains("`index`"), "{}", unknown.errors);
    assert_eq!(unknown.status, 2);
}

#[test]
fn why_refuses_a_short_name_that_two_queues_have() {
    let queues = ["p", "p.a", "q", "q.a"].map(|path| format!("queues.\"root.{path}\".capacity = \"1w\"\n")).concat();
    assert!(headroom(&["why", "in", "a"], &queues).errors.contains("Several queues are named `a`"));
    assert_eq!(headroom(&["why", "in", "root.q.a", "--at", "0"], &queues).status, 0);
}
