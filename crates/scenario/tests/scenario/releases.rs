//! Releases, vendors' defaults, and the settings of multi-node placement.

use headroom_scenario::catalog::releases::VENDORS;
use headroom_scenario::catalog::{own, scheduler};
use headroom_scenario::edit::{Document, differences};
use headroom_scenario::{ProblemKind, load};
use headroom_scheduler::Release;
use headroom_scheduler::settings::Settings;

const CLUSTER: &str = "apps = []\n[[nodes]]\n[queues.\"root.a\"]\ncapacity = 100\n";

fn text(overrides: &[&str]) -> String {
    let mut document = Document::parse(CLUSTER).unwrap();
    overrides.iter().for_each(|change| document.apply_override(change).unwrap());
    document.to_string()
}

fn settings(overrides: &[&str]) -> Settings {
    load(&text(overrides)).into_result().unwrap().settings
}

#[track_caller]
fn assert_only(overrides: &[&str], kind: ProblemKind, words: &str) {
    let problems = load(&text(overrides)).problems;
    assert!(matches!(&problems[..], [it] if it.kind == kind && it.message.contains(words)), "{problems:?}");
}

#[test]
fn a_release_may_be_written_as_text_or_as_a_number() {
    assert_eq!(own::RELEASE.choices(), Release::ALL.map(Release::name));
    assert_eq!(settings(&[]).release, Release::V3_4);
    assert_eq!(settings(&["release=3.3"]).release, Release::V3_3);
    assert_eq!(load(&format!("release = 3.5\n{CLUSTER}")).scenario.unwrap().settings.release, Release::V3_5);
    assert_only(&["release=2.7"], ProblemKind::BadInput, "`3.3` or `3.4` or `3.5`");
}

#[test]
fn a_key_that_a_release_lacks_is_named_and_has_no_effect() {
    let overrides = ["release=3.3", "scheduler.user-limit-factor=3"];
    assert_only(&overrides, ProblemKind::Doubtful, "came with 3.4");
    assert_eq!(settings(&overrides).root.children[0].user_limit_factor, 1.0);
    assert_eq!(settings(&overrides[1..]).root.children[0].user_limit_factor, 3.0);
}

#[test]
fn hadoop_3_3_refuses_values_that_came_later() {
    for (change, words) in [("capacity=\"2w\"", "weights"), ("minimum-user-limit-percent=33.3", "decimals")] {
        let change = format!("queues.\"root.a\".{change}");
        assert_only(&["release=3.3", &change], ProblemKind::Refused, words);
        assert_eq!(load(&text(&[&change])).problems, []);
    }
}

#[test]
fn asynchronous_scheduling_is_named_wherever_it_would_be_on() {
    assert_only(&["release=3.5"], ProblemKind::Unmodelled, "asynchronously by default");
    assert_only(&["scheduler.schedule-asynchronously.enable=true"], ProblemKind::Unmodelled, "asynchronous");
    assert_eq!(load(&text(&["release=3.5", "scheduler.schedule-asynchronously.enable=false"])).problems, []);
}

#[test]
fn a_vendor_stands_for_its_values_and_yields_to_those_written() {
    assert!(own::VENDOR.choices()[1..].iter().eq(VENDORS.iter().map(|vendor| &vendor.name)));
    for vendor in VENDORS {
        let name = format!("vendor={}", vendor.name);
        let written: Vec<_> = vendor.defaults.iter().map(|(it, value)| format!("{}={value}", it.property())).collect();
        assert_eq!(settings(&[&name]), settings(&written.iter().map(String::as_str).collect::<Vec<_>>()));
    }
    let overrides = ["vendor=cloudera", "scheduler.node-locality-delay=40"];
    assert_eq!(settings(&overrides).locality.node_delay, 40);
    let found = differences(&text(&overrides[..1]), &text(&overrides));
    assert_eq!(found[0].values, [Some("0".into()), Some("40".into())]);
}

#[test]
fn multi_node_placement_needs_a_sorting_policy_with_a_class() {
    let switch = "scheduler.multi-node-placement-enabled=true";
    assert_only(&[switch], ProblemKind::Doubtful, "only one node");
    assert_only(&["scheduler.\"multi-node-sorting.policy\"=mine"], ProblemKind::Refused, "has no class");
    let [names, chosen, class] =
        scheduler::stock_sorting_policy().map(|(field, value)| format!("{}={value}", field.key));
    assert_eq!(load(&text(&[switch, &names, &chosen, &class])).problems, []);
    assert_eq!(settings(&[switch, &names, &chosen, &class]).sorting_timer(), Some(1000));
}
