//! Headroom decides what Hadoop was recorded to decide.

use headroom_proof::compare::check;
use headroom_proof::recordings::{self, Recording};
use headroom_proof::{node, verdicts};

fn assert_all_match(recordings: &[Recording], at_least: usize, check: fn(&str, &str) -> anyhow::Result<()>) {
    assert!(recordings.len() >= at_least, "only {} recordings", recordings.len());
    let differences: Vec<String> = (recordings.iter())
        .filter_map(|it| check(&it.scenario, &it.log).err().map(|difference| format!("{}: {difference}", it.name)))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn the_debates() {
    assert_all_match(&recordings::written("debates").unwrap(), 22, check);
}

#[test]
fn the_examples_of_node_queues() {
    assert_all_match(&recordings::written("node-queues").unwrap(), 6, check);
}

#[test]
fn random_scenarios() {
    assert_all_match(&recordings::random().unwrap(), 300, check);
}

#[test]
fn verdicts_on_random_configurations() {
    assert_all_match(&verdicts::recordings().unwrap(), 300, verdicts::check);
}

#[test]
fn the_node_cases() {
    assert_all_match(&node::cases().unwrap(), 15, node::check);
}

#[test]
fn random_node_scripts() {
    assert_all_match(&node::random_recordings().unwrap(), 400, node::check);
}

#[test]
fn corners_that_random_scenarios_seldom_reach() {
    assert_all_match(&recordings::written("corners").unwrap(), 6, check);
}
