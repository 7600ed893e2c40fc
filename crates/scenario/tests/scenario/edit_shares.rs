//! Edits that touch labels, weights and what a run adds.

use headroom_scenario::catalog::{own, queue};
use headroom_scenario::edit::{Document, NewEvent, added_nodes_field, capacity_field};
use headroom_scenario::{Action, Section};

use crate::{problems, valid};

const LABELLED: &str = r#"
version = 1
apps = []
nodes = [{ memory = "16GB", resources = { gpu = 2 } }, { label = "x" }, { label = "y" }]
scheduler.resource-calculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"

[queues."root.a"]
capacity = 50
"accessible-node-labels.x.capacity" = 75
"accessible-node-labels.y.capacity" = 100

[queues."root.b"]
capacity = 50
"accessible-node-labels.x.capacity" = 25
"#;

/// The capacities of a label under root, in a document that has no problems.
#[track_caller]
fn shares(document: &Document, label: &str) -> String {
    assert_eq!(problems(&document.to_string()), [""; 0], "{document}");
    let share = |path: &String| document.get(&capacity_field(path, label)).unwrap_or("-".into());
    document.queues()[1..].iter().map(share).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_new_queue_gets_a_part_of_the_labels_that_all_its_siblings_share() {
    let mut document = Document::parse(LABELLED).unwrap();
    document.add_queue("root", "c").unwrap();
    document.add_queue("root.a", "first").unwrap();
    assert_eq!([shares(&document, "x"), shares(&document, "y")], ["50 100 17 33", "100 100 - -"]);
}

#[test]
fn a_removed_queue_leaves_its_labels_to_its_siblings() {
    let mut document = Document::parse(LABELLED).unwrap();
    document.remove_queue("root.a").unwrap();
    assert_eq!([shares(&document, "x"), shares(&document, "y")], ["100", "100"]);
}

#[test]
fn weights_and_percentages_turn_into_each_other() {
    let mut document = Document::parse(LABELLED).unwrap();
    document.switch_weights("root").unwrap();
    assert_eq!([shares(&document, ""), shares(&document, "x")], ["50w 50w", "75w 25w"]);
    document.set(&queue::CAPACITY.of_queue("root.a"), "150w").unwrap();
    document.share_label("y", "").unwrap();
    document.switch_weights("root").unwrap();
    assert_eq!([shares(&document, ""), shares(&document, "y")], ["75 25", "50 50"]);
}

#[test]
fn an_added_node_is_like_the_first_until_it_is_edited() {
    let mut document = Document::parse(LABELLED).unwrap();
    assert_eq!(document.get(&own::NODE_RESOURCES.of(Section::Nodes(0))).unwrap(), "gpu=2");
    document.add_event(5000, &NewEvent::AddNode);
    document.set(&added_nodes_field(0, &own::NODE_COUNT), "2").unwrap();
    let scenario = valid(&document.to_string());
    let added: Vec<_> =
        scenario.nodes.iter().filter(|node| node.joins_at == Some(5000)).map(|node| node.size).collect();
    assert_eq!(added, [scenario.nodes.first().unwrap().size; 2]);
}

#[test]
fn a_refresh_adds_a_queue_beside_those_that_earlier_ones_added() {
    let mut document = Document::parse(LABELLED).unwrap();
    document.add_queue_at(1000, &[], "root", "c").unwrap();
    document.add_queue_at(2000, &[0], "root", "d").unwrap();
    assert!(document.add_queue_at(3000, &[0, 1], "root", "c").is_err());
    assert_eq!(shares(&document, ""), "50 50");
    let Action::Refresh(Ok(settings)) = &valid(&document.to_string()).events[1].action else { panic!("{document}") };
    assert_eq!(settings.root.children.iter().map(|queue| &queue.name).collect::<Vec<_>>(), ["a", "b", "c", "d"]);
}
