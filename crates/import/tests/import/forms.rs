//! The same settings in each wrapper give the same scenario.

use crate::{imported, merged, problems, valid};

const FORMS: [(&str, &str); 13] = [
    ("Hadoop XML", include_str!("../forms/whole.xml")),
    ("Hadoop XML", include_str!("../forms/fragment.xml")),
    ("Lines of key=value", include_str!("../forms/plain.properties")),
    ("Lines of key=value", include_str!("../forms/spaced.properties")),
    ("Docker environment", include_str!("../forms/docker.txt")),
    ("Docker environment", include_str!("../forms/exported.txt")),
    ("REST scheduler-conf", include_str!("../forms/scheduler-conf.json")),
    ("Ambari configuration", include_str!("../forms/ambari.json")),
    ("EMR configuration", include_str!("../forms/emr.json")),
    ("Cloudera configuration", include_str!("../forms/cloudera.json")),
    ("EMR configuration", include_str!("../forms/emr.yaml")),
    ("Settings in YAML", include_str!("../forms/compose.yaml")),
    ("Settings in JSON", include_str!("../forms/prefixed.json")),
];

/// Each with the name of its format, and with each kind of line end.
pub fn forms() -> Vec<(&'static str, String)> {
    FORMS.iter().flat_map(|&(format, text)| ["\n", "\r\n", "\r"].map(|end| (format, text.replace('\n', end)))).collect()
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
        let line = 1 + text[..text.find("lots").unwrap()].replace("\r\n", "\n").matches(['\n', '\r']).count();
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
fn turning_asynchronous_scheduling_off_is_kept_for_the_release_that_has_it_on() {
    let text = merged(&["release = \"3.5\"", "yarn.scheduler.capacity.schedule-asynchronously.enable=false"]).text;
    let problems = headroom_scenario::load(&text.unwrap()).problems;
    assert!(problems.iter().all(|problem| !problem.message.contains("asynchronous")), "{problems:?}");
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
        ("```yaml\nyarn.scheduler.capacity.root.queues: a\n```".into(), "backticks"),
        ("# From the active one\n{\"apps\": null}".into(), "starts with a comment"),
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
