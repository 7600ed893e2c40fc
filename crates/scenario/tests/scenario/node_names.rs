//! What names a node goes on naming that node, whatever an edit does to the numbers.

use headroom_scenario::catalog::own;
use headroom_scenario::edit::{Act, Document, List, fork, ghost};
use headroom_scenario::{Action, Section};

use crate::valid;

/// Each rack has one node that something names.
const SCENARIO: &str = r#"
nodes = [{ count = 2, rack = "first" }, { count = 2, rack = "second" }]
events = [
  { at = "1m", add-node = { count = 2, rack = "added" } },
  { at = "2m", remove-node = "n6" }, # The later of the two.
]
apps = [{ name = "a", blacklist = "first, n3", tasks = [{ hosts = ["n1", "n5"] }] }]
[[traces]]
jobs = '''
name|count|hosts
job|1
|1|n4 n6
'''
"#;

fn named_racks(text: &str) -> Vec<String> {
    let scenario = valid(text);
    let removed = scenario.events.iter().filter_map(|event| match &event.action {
        Action::RemoveNode(node) => Some(node),
        _ => None,
    });
    let of_apps =
        scenario.apps.iter().flat_map(|app| app.tasks.iter().flat_map(|it| &it.hosts).chain(&app.blacklisted_hosts));
    removed.chain(of_apps).map(|&node| scenario.racks[scenario.nodes[node].rack].clone()).collect()
}

#[test]
fn names_follow_their_nodes() {
    let edits: [fn(&mut Document); 5] = [
        |document| _ = document.add(List::Nodes),
        |document| document.set(&own::NODE_COUNT.of(Section::Nodes(0)), "7").unwrap(),
        |document| document.unset(&own::NODE_COUNT.of(Section::Nodes(0))),
        |document| document.apply_override("nodes.1.count=12").unwrap(),
        |document| document.merge(Document::parse("[[nodes]]\ncount = 3").unwrap()),
    ];
    assert_eq!(named_racks(SCENARIO), ["added", "first", "added", "second", "second", "added"]);
    for edit in edits {
        let mut document = Document::parse(SCENARIO).unwrap();
        edit(&mut document);
        let text = document.to_string();
        assert!(named_racks(&text) == named_racks(SCENARIO) && text.contains("# The later"), "{text}");
    }
}

#[test]
fn a_fork_that_adds_nodes_earlier_renames_the_later_ones_and_its_ghost_does_not() {
    let forked = fork(SCENARIO, 30_000, &Act::AddNodes(3)).unwrap();
    assert!(forked.contains(r#"remove-node = "n9""#) && named_racks(&forked) == named_racks(SCENARIO), "{forked}");
    assert!(ghost(&forked).unwrap().text.contains(r#"remove-node = "n6""#));
}

#[test]
fn an_expectation_follows_its_node() {
    let claims = r#"["ever, memory of node n3>3GB", "next kill is node n4", "containers of app n3 = 0"]"#;
    let mut document = Document::parse(&format!("{SCENARIO}[[expect]]\nthat = {claims}")).unwrap();
    document.apply_override("nodes.0.count=12").unwrap();
    let followed = r#"["ever, memory of node n13>3GB", "next kill is node n14", "containers of app n3 = 0"]"#;
    assert!(document.to_string().contains(followed), "{document}");
}
