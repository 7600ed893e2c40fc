//! Editing capacities in brackets.

use headroom_scenario::edit::{Document, capacity_field, maximum_field};

use crate::valid;

/// 640 GB and 160 vcores, and two labelled nodes.
const TREE: &str = r#"
nodes = [{ count = 10, memory = "64GB", vcores = 16 }, { count = 2, label = "x" }]
queues."root.a" = { capacity = 70, maximum-capacity = 75 }
queues."root.b" = { capacity = 30 }
queues."root.b.c" = { capacity = "1w" }
queues."root.b.d" = { capacity = "2w" }
"#;

fn switched(mut document: Document) -> Document {
    document.switch_amounts("root", &valid(&document.to_string()).scheduler()).unwrap();
    document
}

fn capacities(document: &Document, label: &str) -> Vec<String> {
    valid(&document.to_string());
    document.queues().iter().filter_map(|path| document.get(&capacity_field(path, label))).collect()
}

#[test]
fn a_whole_tree_turns_into_amounts_and_back() {
    let document = switched(Document::parse(TREE).unwrap());
    let amounts = [
        "[memory=448Gi,vcores=111]",
        "[memory=192Gi,vcores=48]",
        "[memory=64Gi,vcores=16]",
        "[memory=128Gi,vcores=32]",
    ];
    assert_eq!(capacities(&document, ""), amounts);
    assert_eq!(document.get(&maximum_field("root.a", "")).unwrap(), "[memory=480Gi,vcores=120]");
    let document = switched(document);
    assert_eq!(capacities(&document, ""), ["70", "30", "33.33", "66.67"]);
    assert_eq!(document.get(&maximum_field("root.a", "")).unwrap(), "75");
}

#[test]
fn an_absolute_tree_stays_valid_as_queues_and_labels_come_and_go() {
    let mut document = switched(Document::parse(TREE).unwrap());
    document.share_label("x", "[memory=16Gi,vcores=16]").unwrap();
    document.add_queue("root.b", "e").unwrap();
    document.add_queue("root.a", "only").unwrap();
    document.remove_queue("root.b.c").unwrap();
    assert_eq!(
        capacities(&document, "")[1..],
        [
            "[memory=448Gi,vcores=111]",
            "[memory=192Gi,vcores=48]",
            "[memory=87382,vcores=22]",
            "[memory=65535,vcores=15]"
        ]
    );
    assert_eq!(capacities(&document, "x")[4], "[memory=2730,vcores=2]");
}

#[test]
fn one_resource_is_set_and_the_others_stay() {
    let (mut document, field) = (Document::parse(TREE).unwrap(), maximum_field("root.b", ""));
    document.set_part(&field, "memory", "1.5GB", "[memory=640Gi,vcores=160]").unwrap();
    document.set_part(&field, "vcores", "50 %", "").unwrap();
    assert_eq!(document.get(&field).unwrap(), "[memory=1536,vcores=50%]");
    assert_eq!(document.part(&field, "memory").unwrap(), "1536MB");
    assert!(document.set_part(&field, "vcores", "1,gpu=2", "").is_err());
    document.set_part(&field, "memory", "", "").unwrap();
    assert_eq!(document.get(&field), None);
}
