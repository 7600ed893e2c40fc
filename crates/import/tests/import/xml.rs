use headroom_import::{Options, import};
use headroom_scenario::merge::Source;

use crate::{merged, problems, valid};

const TWO_QUEUES: &str = "[queues.\"root.a\"]\ncapacity = 50\n[queues.\"root.b\"]\ncapacity = 50\n";
pub const SCHEDULER: &str = include_str!("../files/capacity-scheduler.xml");
pub const SITE: &str = include_str!("../files/yarn-site.xml");

fn xml(properties: &[(&str, &str)]) -> String {
    let lines = properties
        .iter()
        .map(|(key, rest)| format!("<property><name>yarn.scheduler.capacity.{key}</name>{rest}</property>\n"));
    format!("<configuration>\n{}</configuration>", lines.collect::<String>())
}

#[test]
fn an_import_is_tidy_and_holds_only_scheduling() {
    let expected = r#"version = 1
imported-names = "replace"

[queues."root.prod"]
capacity = 70
user-limit-factor = 1.5

[queues."root.dev"]
capacity = 30
maximum-capacity = 50
acl_administer_queue = "ana"

[hadoop]
"yarn.nodemanager.resource.memory-mb" = 32768

[preemption]
enabled = true
"#;
    for files in [[SCHEDULER, SITE], [SITE, &format!("\u{feff}{}", SCHEDULER.replace('\n', "\r\n"))]] {
        let merged = merged(&files);
        assert_eq!(merged.text.as_deref(), Some(expected));
        assert_eq!(problems(&merged), [""; 0]);
    }
}

#[test]
fn the_last_value_wins_unless_one_is_final() {
    let merged = merged(&[&xml(&[
        ("node-locality-delay", "<value>1</value>"),
        ("node-locality-delay", "<value>2</value><final>true</final>"),
        ("node-locality-delay", "<value>3</value>"),
        ("maximum-applications", "<value>${env.APPS:-5}</value>"),
    ])]);
    let settings = valid(merged.text.as_ref().unwrap()).settings;
    assert_eq!((settings.locality.node_delay, settings.maximum_applications), (2, 5));
    assert!(problems(&merged)[1].starts_with("file0:4") && problems(&merged)[1].contains("marked final"));
}

#[test]
fn a_problem_points_into_the_file_or_override_that_caused_it() {
    let workload = "[[apps]]\nname = \"a\"\nqueue = \"prod\"\n";
    let second = "\n[[apps]]\nname = \"b\"\nqueue = \"dev\"\nsubmit = \"soon\"\n";
    let mut merged = merged(&[workload, &SCHEDULER.replace(">30<", ">40<"), second]);
    merged.apply_overrides(&["apps.a.priority=high".into()]);
    assert_eq!(
        problems(&merged),
        [
            "--set:1 `priority` must be a whole number, not `high`.",
            "file2:5 `submit`: `soon` is not a time such as \"20s\" or \"1h 30m\".",
            "file1:10 The capacities under `root` add up to 110, not 100.",
        ]
    );
}

#[test]
fn a_queue_tree_replaces_the_scenarios_and_a_stray_key_makes_no_queue() {
    let onto = merged(&[&format!("# Mine\n[[nodes]]\ncount = 3\n{TWO_QUEUES}"), SCHEDULER]).text.unwrap();
    let scenario = valid(&onto);
    assert!(onto.starts_with("# Mine\n") && scenario.nodes.len() == 3);
    assert_eq!(scenario.settings.root.children.iter().map(|queue| &queue.name).collect::<Vec<_>>(), ["prod", "dev"]);

    let stray = merged(&[SITE]);
    assert!(!stray.text.as_ref().unwrap().contains("prod"));
    assert!(problems(&stray)[0].starts_with("file0:6 `root.prod` is not in the queue tree"));
}

#[test]
fn an_override_reaches_a_supplied_part() {
    let mut merged = merged(&[""]);
    merged.apply_overrides(&["nodes.0.count=3".into(), "queues.root.default.user-limit-factor=2".into()]);
    let scenario = valid(merged.text.as_ref().unwrap());
    assert_eq!((scenario.nodes.len(), scenario.settings.root.children[0].user_limit_factor), (3, 2.0));
}

#[test]
fn an_empty_file_is_never_taken_in_silence() {
    let empty = |name: &str| import(&[Source { name: name.into(), text: "\n".into() }], &Options::default()).merged;
    assert_eq!(problems(&empty("a.toml")), ["a.toml:0 This file is empty."]);
    assert!(
        empty("a.toml").text.is_some()
            && ["capacity-scheduler.xml", "apps.json"].iter().all(|name| empty(name).text.is_none())
    );
}

#[test]
fn a_foreign_or_broken_file_is_named_for_what_it_is() {
    let growing = [
        ("maximum-applications", "<value>x${yarn.scheduler.capacity.node-locality-delay}</value>"),
        ("node-locality-delay", "<value>${yarn.scheduler.capacity.maximum-applications}</value>"),
    ];
    for (text, cause) in [
        (SCHEDULER.replace("</configuration>", ""), "file0:16 This XML is cut short"),
        (SCHEDULER.replace("</name><value>30", "</nome><value>30"), "file0:10 This is not well-formed XML"),
        (
            SCHEDULER.replace("yarn.scheduler.capacity.", "mapred.capacity-scheduler."),
            "file0:4 This file is for the scheduler of Hadoop 1",
        ),
        ("<allocations><queue name=\"a\"/></allocations>".into(), "file0:0 This is a Fair Scheduler allocation file"),
        (SITE.replace("yarn.", "dfs."), "file0:0 This Hadoop configuration holds no setting of YARN"),
        ("<!DOCTYPE c [<!ENTITY a \"b\">]><configuration/>".into(), "file0:1 This XML declares entities"),
        (xml(&growing), "file0:2 The variables in"),
    ] {
        let merged = merged(&[&text]);
        assert!(merged.text.is_none() && problems(&merged)[0].starts_with(cause), "{:#?}", problems(&merged));
    }
}

#[test]
fn a_key_in_the_wrong_file_or_under_an_old_name_is_pointed_out() {
    let named = |name: &str, text: &str| {
        problems(&import(&[Source { name: name.into(), text: text.into() }], &Options::default()).merged)
    };
    assert!(named("yarn-site.xml", SCHEDULER)[0].contains("root.queues` belongs in capacity-scheduler.xml"));
    assert!(named("capacity-scheduler.xml", SITE).iter().any(|it| it.contains("enable` belongs in yarn-site.xml")));
    assert!(named("a.xml", &xml(&[("root.acl_submit_jobs", "<value>x</value>")]))[0].contains("is an old name"));
}

#[test]
fn a_label_that_is_a_queues_default_gets_nodes() {
    let value = "<value>100</value>";
    let merged = merged(&[&xml(&[
        ("root.queues", "<value>ml</value>"),
        ("root.ml.capacity", value),
        ("root.ml.default-node-label-expression", "<value>gpu</value>"),
        ("root.accessible-node-labels.gpu.capacity", value),
        ("root.ml.accessible-node-labels.gpu.capacity", value),
    ])]);
    let scenario = valid(&merged.text.unwrap());
    assert_eq!((scenario.nodes.len(), scenario.partitions.len()), (12, 2));
}

#[test]
fn a_file_that_is_cut_anywhere_is_said_to_be() {
    let root = SCHEDULER.find("<configuration").unwrap();
    for end in (root + 1..SCHEDULER.trim_end().len()).step_by(7) {
        let found = problems(&merged(&[&SCHEDULER[..end]]));
        assert!(found[0].contains("cut short"), "{found:?}\n{}", &SCHEDULER[..end]);
    }
}
