use std::{env, fs};

use headroom_scenario::catalog::{self, Scope, Support};
use headroom_scenario::edit::Document;

use crate::{TWO_QUEUES, problems, valid};

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md");
    if env::var_os("UPDATE").is_some() {
        fs::write(path, catalog::reference_page()).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(stored == catalog::reference_page(), "run `UPDATE=1 cargo test -p headroom-scenario`");
}

#[test]
fn writing_a_default_changes_nothing() {
    let plain = valid(TWO_QUEUES);
    for setting in catalog::all().filter(|setting| setting.key != "capacity" && !setting.key.contains('*')) {
        let field = match setting.scope {
            Scope::Top | Scope::Policy | Scope::Hadoop | Scope::Scheduler | Scope::Preemption => setting.field(),
            Scope::Queue | Scope::Leaf => setting.of_queue("root.a"),
            Scope::Parent => setting.of_queue("root"),
            _ => continue,
        };
        let mut document = Document::parse(TWO_QUEUES).unwrap();
        document.set(&field, setting.default.unwrap_or_default()).unwrap();
        assert_eq!(problems(&document.to_string()), [""; 0], "{}", setting.key);
        assert!(valid(&document.to_string()) == plain, "{}", setting.key);
    }
}

#[test]
fn every_modelled_property_of_the_cluster_reaches_the_scenario() {
    use catalog::Kind::{Choice, Flag, Rule, Word};
    // Oversubscription needs a line, and its own settings need it.
    let mut base = Document::parse(TWO_QUEUES).unwrap();
    base.set(&catalog::yarn::NODE_QUEUE_LENGTH.field(), "4").unwrap();
    let mut oversubscribing = Document::parse(&base.to_string()).unwrap();
    oversubscribing.set(&catalog::policy::OVERSUBSCRIPTION.field(), "true").unwrap();
    for setting in
        [Scope::Policy, Scope::Hadoop, Scope::Scheduler, Scope::Preemption].into_iter().flat_map(catalog::in_scope)
    {
        // These do nothing alone, and have tests of their own.
        let dependent = [
            &catalog::yarn::RESOURCE_TYPES,
            &catalog::yarn::CONSTRAINTS,
            &catalog::scheduler::JSON_MAPPINGS,
            &catalog::yarn::PLACEMENT_RULES,
            &catalog::yarn::AUTOCORRECT,
            &catalog::yarn::MONITOR_POLICIES,
            &catalog::yarn::MANAGEMENT_INTERVAL,
            &catalog::scheduler::CREATION_DEPTH,
            &catalog::scheduler::QUEUE_EXPIRY,
            &catalog::scheduler::MULTI_NODE,
            &catalog::scheduler::SORTING_POLICIES,
            &catalog::scheduler::SORTING_POLICY,
            &catalog::scheduler::SKIP_RESERVED_NODES,
        ];
        if dependent.iter().any(|other| other.key == setting.key) || setting.key.contains(".*.") {
            continue;
        }
        let other = match setting.kind {
            Flag => (setting.default == Some("false")).to_string(),
            Choice(choices) | Word(choices) | Rule(choices) => choices[1].into(),
            _ if setting == &catalog::scheduler::MAPPINGS => "u:ann:a".into(),
            _ if setting == &catalog::yarn::APP_NAME_MAPPINGS => "etl:a".into(),
            _ if setting.key.ends_with("-mb") => "2048".into(),
            _ if setting.scope == Scope::Policy && setting.key.ends_with("-threshold") => "0.78".into(),
            _ => "3".into(),
        };
        let is_prerequisite =
            [&catalog::policy::OVERSUBSCRIPTION, &catalog::yarn::NODE_QUEUE_POLICY].contains(&setting);
        let start = if is_prerequisite { &base } else { &oversubscribing }.to_string();
        let (plain, mut document) = (valid(&start), Document::parse(&start).unwrap());
        document.set(&setting.field(), &other).unwrap();
        let text = document.to_string();
        assert_eq!(valid(&text) != plain, setting.support == Support::Modelled, "{text}");
        assert_eq!(problems(&text).len(), usize::from(setting.support == Support::Unmodelled), "{text}");
    }
}
