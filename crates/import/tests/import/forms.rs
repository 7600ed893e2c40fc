//! The same settings in each wrapper give the same scenario.

use crate::{imported, merged, problems, valid};

const SETTINGS: [(&str, &str); 5] = [
    ("yarn.scheduler.capacity.root.queues", "a,b"),
    ("yarn.scheduler.capacity.root.a.capacity", "25"),
    ("yarn.scheduler.capacity.root.b.capacity", "75"),
    ("yarn.scheduler.capacity.root.b.disable_preemption", "true"),
    ("yarn.scheduler.minimum-allocation-mb", "512"),
];

fn each(separator: &str, write: impl Fn(&str, &str) -> String) -> String {
    SETTINGS.map(|(name, value)| write(name, value)).join(separator)
}

/// Each with the name of its format.
pub fn forms() -> Vec<(&'static str, String)> {
    let elements = each("", |name, value| format!("<property><name>{name}</name><value>{value}</value></property>"));
    let object = format!("{{{}}}", each(",\n", |name, value| format!("\"{name}\": \"{value}\"")));
    let pairs = each(",", |name, value| format!(r#"{{"name": "{name}", "value": "{value}"}}"#));
    let spelt = |name: &str| name.replace('_', "__").replace('-', "___").replace('.', "_");
    let (site, own) =
        (r#"{"name": "yarn_scheduler_minimum_allocation_mb", "value": "512"}"#, elements.rsplit_once("<property>"));
    let valve = format!(r#"{{"name": "safety_valve", "value": "{}"}}"#, own.unwrap().0);
    vec![
        ("Hadoop XML", format!("<configuration>{elements}</configuration>")),
        ("Hadoop XML", elements),
        ("Lines of key=value", each("\n", |name, value| format!("{name}={value}"))),
        ("Lines of key=value", format!("# Ours\r\n\r\n{}", each("\r\n", |name, value| format!("{name} = {value}")))),
        ("Docker environment", each("\n", |name, value| format!("YARN_CONF_{}={value}", spelt(name)))),
        ("Docker environment", each("\n", |name, value| format!("export YARN-SITE.XML_{name}=\"{value}\""))),
        ("REST scheduler-conf", format!(r#"{{"property": [{pairs}]}}"#)),
        ("Ambari configuration", format!(r#"{{"items": [{{"type": "capacity-scheduler", "properties": {object}}}]}}"#)),
        ("EMR configuration", format!(r#"[{{"Classification": "capacity-scheduler", "Properties": {object}}}]"#)),
        ("Cloudera configuration", format!(r#"{{"roleConfigGroups": [{{"configs": [{site}, {valve}]}}]}}"#)),
        (
            "EMR configuration",
            "Description: \"Runs on\nat the margin\"\nName: !Ref name\nConfigurations:\n  - Classification: yarn-site\n    ConfigurationProperties:\n"
                .to_owned()
                + &each("\n", |name, value| format!("      {name}: {value}")),
        ),
        ("Settings in YAML", format!("rm:\n  environment:\n{}", each("\n", |name, value| format!("    - YARN-SITE.XML_{name}={value}")))),
        ("Settings in JSON", object.replace("\"yarn.", "\"yarn:yarn.")),
    ]
}

#[test]
fn every_form_gives_the_same_scenario() {
    let expected = merged(&[&forms()[0].1]).text.unwrap();
    assert!(expected.contains("capacity = 75\ndisable_preemption = true") && expected.contains("= 512"));
    for (format, text) in forms() {
        let imported = imported(&[&format!("\u{feff}{text}")]);
        assert_eq!(problems(&imported.merged), [""; 0], "{text}");
        assert_eq!((&*imported.files[0].format, imported.merged.text.as_ref()), (format, Some(&expected)), "{text}");
    }
}

#[test]
fn a_mistake_is_placed_on_its_line_in_every_form() {
    for (_, text) in forms() {
        let text = text.replace("75", "lots");
        let line = 1 + text[..text.find("lots").unwrap()].matches('\n').count();
        let found = problems(&merged(&[&text]));
        assert!(found[0].starts_with(&format!("file0:{line} ")) && found[0].contains("lots"), "{found:?}\n{text}");
    }
}

#[test]
fn an_overlay_builds_on_the_queue_that_hadoop_ships() {
    let text = merged(&["YARN_CONF_yarn_scheduler_capacity_root_default_user___limit___factor=3"]).text.unwrap();
    assert_eq!(valid(&text).settings.root.children[0].user_limit_factor, 3.0);
}

#[test]
fn what_is_foreign_or_past_a_limit_is_named() {
    let attributes: String = (0..101).map(|index| format!(" a{index}=''")).collect();
    for (text, cause) in [
        ("<!DOCTYPE html><html><body>Sign in<br></body></html>".into(), "a web page"),
        (r#"{"RemoteException": {"message": "no"}}"#.into(), "a request that failed"),
        ("Configuration change only supported by MutableConfScheduler.".into(), "keeps its queues in a file"),
        (r#"{"scheduler": {"schedulerInfo": {"type": "fairScheduler"}}}"#.into(), "runs the Fair Scheduler"),
        (r#"{"nodes": {"node": [{"rack": "/a", "#.into(), "cut short"),
        (r#"{"name": "left-pad"}"#.into(), "none of the kinds"),
        ("Dear all,\nthe cluster is full.".into(), "neither a scenario"),
        ("dfs.namenode.name.dir=/data".into(), "no setting of YARN"),
        (format!("<configuration>{}", "<a b='/>'>".repeat(100_000)), "more than 120 levels"),
        (format!("{{\"apps\": {}", "[".repeat(100_000)), "more than 120 levels"),
        (format!("a: yarn.scheduler.\nb:\n{}x", "- ".repeat(200)), "more than 120 levels"),
        (format!("<configuration{attributes}/>"), "at most 100 attributes"),
    ] {
        let merged = merged(&[&text]);
        assert!(merged.text.is_none() && problems(&merged)[0].contains(cause), "{cause}: {:?}", problems(&merged));
    }
}
