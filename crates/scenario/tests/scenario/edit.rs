use headroom_scenario::catalog::{own, preemption, queue};
use headroom_scenario::edit::{Document, List, NewEvent};
use headroom_scenario::{Action, Section};

use crate::{problems, valid};

pub const SAMPLE: &str = r#"# Two teams.
version = 1

[hadoop]
"yarn.resourcemanager.scheduler.monitor.enable" = true # for the demo

[[nodes]]
count = 4 # small

# The big one.
[queues."root.batch"]
capacity = 70

[queues."root.adhoc"]
capacity = 30
ordering-policy = "fair"

[[apps]]
name = "etl"
queue = "batch"

[[apps.tasks]]
count = 40

[[events]]
at = "1m"
kill-app = "etl"

[[events]]
at = "2m"
set.queues."root.batch".user-limit-factor = 2
"#;

/// The text after an edit, which must leave no problem.
#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let mut document = Document::parse(text).unwrap();
    edit(&mut document);
    assert_eq!(problems(&document.to_string()), [""; 0], "{document}");
    document.to_string()
}

fn overridden(text: &str, overrides: &[&str]) -> String {
    edited(text, |document| overrides.iter().for_each(|change| document.apply_override(change).unwrap()))
}

fn capacities(text: &str) -> Vec<String> {
    let document = Document::parse(text).unwrap();
    let capacity = |path: &String| Some(format!("{path} {}", document.get(&queue::CAPACITY.of_queue(path))?));
    document.queues().iter().filter_map(capacity).collect()
}

#[test]
fn a_value_changes_in_place_under_any_spelling() {
    let text = edited(SAMPLE, |document| {
        assert_eq!(document.get(&preemption::ENABLED.field()).as_deref(), Some("true"));
        document.set(&preemption::ENABLED.field(), "false").unwrap();
        document.set(&own::NODE_COUNT.of(Section::Nodes(0)), " 12 ").unwrap();
    });
    assert_eq!(text, SAMPLE.replace("true # for", "false # for").replace("4 # small", "12 # small"));
}

#[test]
fn a_new_value_is_typed_and_can_be_taken_back() {
    let fields = [
        (own::DURATION.field(), "90000", "duration = \"1m 30s\""),
        (own::MASTER_MEMORY.of(Section::App(0)), "2GB", "am = { memory = \"2GB\" }"),
        (own::TASK_HOSTS.of(Section::Tasks(0, 0)), "n1, n2", "hosts = [\"n1\", \"n2\"]"),
        (own::APP_USER.of(Section::App(0)), "007", "user = \"007\""),
        (preemption::INTRA_QUEUE.field(), "True", "[preemption]\nintra-queue-preemption.enabled = true"),
        (
            queue::SIZE_BASED_WEIGHT.of_queue("root.adhoc"),
            "true",
            "\"ordering-policy.fair.enable-size-based-weight\" = true",
        ),
    ];
    for (field, typed, written) in fields {
        let text = edited(SAMPLE, |document| document.set(&field, typed).unwrap());
        assert!(text.starts_with("# Two teams.\n") && text.contains(written), "{text}");
        assert!(valid(&edited(&text, |document| document.set(&field, "").unwrap())) == valid(SAMPLE));
    }
}

#[test]
fn an_override_works_with_or_without_the_quotes_that_a_shell_removes() {
    let quoted = [
        r#"queues."root.batch".capacity=60"#,
        r#"queues."root.adhoc"={capacity=40}"#,
        r#"apps.etl.tasks.0.memory="2GB""#,
    ];
    let bare = [
        "queues.root.batch.capacity=60",
        "yarn.scheduler.capacity.root.adhoc.capacity=40",
        "apps.0.tasks.0.memory=2GB",
    ];
    let expected =
        SAMPLE.replace("= 70", "= 60").replace("count = 40", "count = 40\nmemory = \"2GB\"").replace("= 30", "= 40");
    assert_eq!(overridden(SAMPLE, &quoted), expected);
    assert_eq!(overridden(SAMPLE, &bare), expected);
}

#[test]
fn an_override_leaves_one_spelling_and_quotes_a_longer_key() {
    let twice = "hadoop.\"yarn.scheduler.capacity.node-locality-delay\" = 1\nscheduler.node-locality-delay = 2\n";
    assert_eq!(overridden(twice, &["scheduler.node-locality-delay=3"]), "scheduler.node-locality-delay = 3\n");
    let dotted = "[queues.\"root.a\"]\ncapacity = 100\nordering-policy.fair.enable-size-based-weight = true\n";
    assert!(
        overridden(dotted, &["queues.\"root.a\".ordering-policy=fair"])
            .ends_with("ordering-policy = \"fair\"\n\"ordering-policy.fair.enable-size-based-weight\" = true\n")
    );
}

#[test]
fn an_override_that_has_no_place_says_why() {
    let error = |change| Document::parse(SAMPLE).unwrap().apply_override(change).unwrap_err().to_string();
    assert_eq!(error("queues.root.bacth.priority=1"), "There is no queue `root.bacth`. Did you mean `root.batch`?");
    assert_eq!(error("apps.elt.user=bo"), "There is no app `elt`. Did you mean `etl`?");
    assert_eq!(error("nodes.1.count=2"), "There is no entry `1` in a list of 1. They count from 0.");
    assert!(error("duration").starts_with("`duration` is not KEY=VALUE"));
}

#[test]
fn adding_and_removing_queues_keeps_the_sum() {
    let added = edited(SAMPLE, |document| drop(document.add_queue("root", "ml").unwrap()));
    assert_eq!(capacities(&added), ["root.batch 47", "root.adhoc 20", "root.ml 33"]);
    let removed = edited(&added, |document| document.remove_queue("root.adhoc").unwrap());
    assert_eq!(capacities(&removed), ["root.batch 59", "root.ml 41"]);
    let many =
        edited(SAMPLE, |document| (0..120).for_each(|n| drop(document.add_queue("root", &format!("q{n}")).unwrap())));
    assert!(capacities(&many).iter().all(|line| !line.ends_with(" 0")));
}

#[test]
fn a_leafs_first_child_takes_its_apps_and_limits() {
    let text = edited(&SAMPLE.replace("queue = \"batch\"", "queue = \"adhoc\""), |document| {
        document.add_queue("root.adhoc", "sql").unwrap();
    });
    assert!(text.contains("[queues.\"root.adhoc.sql\"]\ncapacity = 100\nordering-policy = \"fair\"\n"), "{text}");
    assert!(text.contains("queue = \"sql\""));
}

#[test]
fn a_new_name_reaches_everything_that_used_the_old() {
    let text = edited(SAMPLE, |document| {
        document.rename_queue("root.batch", "night").unwrap();
        document.rename_app(0, "load").unwrap();
        assert!(
            document.rename_queue("root.night", "adhoc").is_err()
                && document.rename_queue("root.night", "a.b").is_err()
        );
    });
    assert_eq!(text, SAMPLE.replace("batch", "night").replace("etl", "load"));

    let flat = "[scheduler]\nroot.queues = \"a\"\nroot.a.capacity = 100\n";
    let renamed = edited(flat, |document| drop(document.rename_queue("root.a", "b").unwrap()));
    assert_eq!(capacities(&renamed), ["root.b 100"]);
}

#[test]
fn lists_grow_and_shrink_in_either_style() {
    for text in [SAMPLE, "nodes = [{ count = 4 }]\napps = [{ name = \"etl\", tasks = [{}] }]\n"] {
        let grown = valid(&edited(text, |document| {
            assert_eq!(document.add(List::Nodes), Section::Nodes(1));
            assert_eq!(document.add(List::Apps), Section::App(1));
            assert_eq!(document.add(List::Tasks(0)), Section::Tasks(0, 1));
        }));
        assert_eq!((grown.nodes.len(), grown.apps.iter().map(|app| app.tasks.len()).collect()), (6, vec![2, 1]));
        let emptied =
            edited(text, |document| [Section::Nodes(0), Section::App(0)].iter().for_each(|it| document.remove(it)));
        assert!(valid(&emptied).nodes.is_empty() && valid(&emptied).apps.is_empty());
        let refilled = edited(&emptied, |document| drop(document.add(List::Nodes)));
        assert_eq!(valid(&refilled).nodes.len(), 2);
    }
}

#[test]
fn an_event_is_appended_and_reads_back() {
    let change = NewEvent::Set(queue::MAXIMUM_CAPACITY.of_queue("root.adhoc"), "50".into());
    let text = edited(SAMPLE, |document| drop(document.add_event(150_000, &change)));
    assert_eq!(
        text,
        format!("{SAMPLE}\n[[events]]\nat = \"2m 30s\"\nset.queues.\"root.adhoc\".maximum-capacity = 50\n")
    );
    assert!(matches!(valid(&text).events[2].action, Action::Refresh(Ok(_))));

    let field = own::SET.of(Section::Event(2));
    let rewritten = edited(&text, |document| document.set(&field, &document.get(&field).unwrap()).unwrap());
    assert!(valid(&rewritten) == valid(&text));
}

#[test]
fn what_an_event_sets_is_edited_one_property_at_a_time() {
    let (factor, switch) = (queue::USER_LIMIT_FACTOR.of_queue("root.batch"), preemption::ENABLED.field());
    let emptied = edited(SAMPLE, |document| {
        assert_eq!(document.changes(1), [(factor.clone(), "2".into())]);
        document.set_change(1, &factor, "").unwrap();
    });
    assert!(emptied.ends_with("at = \"2m\"\nset = {}\n"), "{emptied}");
    let refilled = edited(&emptied, |document| document.set_change(1, &switch, "false").unwrap());
    assert!(refilled.ends_with("at = \"2m\"\nset.preemption.enabled = false\n"), "{refilled}");
    assert_eq!(overridden(&emptied, &["events.1.set.preemption.enabled=false"]), refilled);
}

#[test]
fn an_opening_comment_that_is_not_toml_is_refused_as_by_the_loader() {
    for text in ["# A\0\nversion = 1\n", "# Title\rduration = \"5m\"\r\n"] {
        assert_eq!(Document::parse(text).err(), Some(headroom_scenario::check_syntax(text).unwrap_err()), "{text:?}");
    }
}
