//! Reading files and links: `check`, `import` and `link`.

use std::fs;
use std::io::Write;

use serde_json::json;

use crate::{SCENARIO, SCHEDULER, SITE, command, headroom};

#[test]
fn a_mistake_is_shown_with_file_line_and_hint() {
    let outcome = headroom(&["check", "in"], SCENARIO.replace("count", "cuont"));
    let expected = "error: Unknown key `cuont`.\n --> in:3:1\n  |\n3 | cuont = 2\n  | ^^^^^\n  |\n  = help: Did you mean `count`?\n";
    assert!(outcome.errors.starts_with(expected), "{}", outcome.errors);
    assert_eq!(outcome.status, 2);
}

#[test]
fn check_gives_the_sizes_that_hadoop_does() {
    let outcome = headroom(&["check", SCHEDULER, "--json"], "");
    let queues = json!([
        { "path": "root", "guaranteed-mb": 655_360, "maximum-mb": 655_360 },
        { "path": "root.prod", "guaranteed-mb": 458_751, "maximum-mb": 655_360 },
        { "path": "root.dev", "guaranteed-mb": 196_608, "maximum-mb": 327_680 },
    ]);
    assert_eq!((outcome.status, &outcome.json()["ok"], &outcome.json()["queues"]), (0, &json!(true), &queues));
    let capped = headroom(&["check", SCHEDULER, "--json", "--set", "queues.root.maximum-capacity=0"], "").json();
    assert_eq!([&capped["queues"][0]["maximum-mb"], &capped["queues"][1]["maximum-mb"]], [655_360, 0]);
    let table = headroom(&["check", SCHEDULER], "").out;
    let last: Vec<_> = table.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(last, ["root.dev", "196608", "30.0%", "327680", "50.0%"]);
}

#[test]
fn what_hadoop_would_refuse_fails_the_check() {
    let outcome = headroom(&["check", SCHEDULER, "--json", "--set", "queues.root.prod.capacity=60"], "");
    let problem = &outcome.json()["problems"][0];
    assert_eq!((outcome.status, &outcome.json()["ok"]), (1, &json!(false)));
    assert_eq!(
        [&problem["severity"], &problem["file"], &problem["line"]],
        [&json!("error"), &json!(SCHEDULER), &json!(10)]
    );
    assert!(problem["message"].as_str().unwrap().contains("add up to 90"));
}

#[test]
fn check_supplies_no_queues_to_a_capacity_scheduler_file() {
    let without_tree = fs::read_to_string(SCHEDULER).unwrap().replace("root.queues", "root.queue");
    assert_eq!(headroom(&["check", "in"], &without_tree).status, 1);
    assert_eq!(headroom(&["import", "in"], &without_tree).status, 0);
    assert_eq!(headroom(&["check", SITE], "").status, 0);
}

#[test]
fn input_that_cannot_be_read_is_not_ok_for_any_command() {
    for name in ["check", "import", "link"] {
        for (file, cause) in
            [("in", "cut short"), ("absent.toml", "Cannot read absent.toml"), ("#v1.eJwr", "cut short or damaged")]
        {
            let outcome = headroom(&[name, file, "--json"], "<configuration>");
            assert_eq!((outcome.status, &outcome.json()["ok"]), (2, &json!(false)), "{name} {file}");
            assert!(outcome.json()["problems"][0]["message"].as_str().unwrap().contains(cause), "{}", outcome.out);
        }
        assert_eq!(headroom(&[name], "").status, 2);
    }
}

#[test]
fn import_merges_files_and_says_what_it_would_supply() {
    let outcome = headroom(&["import", SCHEDULER, SITE], "");
    assert!(outcome.out.contains("[queues.\"root.prod\"]\ncapacity = 70\n") && !outcome.out.contains("[[nodes]]"));
    assert!(outcome.errors.contains("note: No nodes are given, so there are 10, each with 32 GB"));

    let complete = headroom(&["import", "--complete", "in"], &outcome.out).out;
    let again = headroom(&["import", "in"], &complete);
    assert_eq!((again.status, again.out, &*again.errors), (0, complete, ""));
}

#[test]
fn a_link_is_a_file_too() {
    let link = headroom(&["link", "in", "--set", "nodes.0.count=12"], SCENARIO).out;
    assert!(link.starts_with("http://127.0.0.1:8080/#v1."));
    let expected = SCENARIO.replace("= 2", "= 12");
    assert_eq!(headroom(&["import", link.trim()], "").out, expected);
    assert_eq!(headroom(&["import", "in"], &link).out, expected);
    let elsewhere = headroom(&["link", "in", "--json", "--base", "https://example.org/play/#old"], SCENARIO).json();
    assert!(elsewhere["link"].as_str().unwrap().starts_with("https://example.org/play/#v1."));
}

#[test]
fn a_file_saved_by_windows_reads_the_same() {
    let text = format!("\u{feff}{}", fs::read_to_string(SCHEDULER).unwrap().replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = headroom(&["import", SCHEDULER], "").out;
    assert_eq!(headroom(&["import", "in"], text).out, expected);
    assert_eq!(headroom(&["import", "in"], utf16).out, expected);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = command(&["import", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"nodes = []\napps = []\nqueues.\"root.a\".capacity = 100\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn an_import_carries_no_name_from_what_it_leaves_out() {
    let property = |key: &str, value: &str| {
        format!("<property><name>yarn.scheduler.capacity.{key}</name><value>{value}</value></property>")
    };
    let properties = [
        ("root.queues", "a"),
        ("root.a.capacity", "100"),
        ("workflow-priority-mappings", "login1:a:1"),
        ("mapping-rule-json-file", "/home/login2/rules.json"),
    ];
    let xml =
        format!("<configuration>{}</configuration>", properties.map(|(key, value)| property(key, value)).join("\n"));
    let outcome = headroom(&["import", "in"], xml);
    assert!(outcome.out.contains("root.a") && !outcome.out.contains("login"), "{}", outcome.out);
    assert_eq!(outcome.errors.matches("Not modelled").count(), 2, "{}", outcome.errors);
}

#[test]
fn a_link_replaces_imported_names_unless_they_are_to_be_kept() {
    let jobs = "Who,Runtime\nann,2\n";
    let linked = |options: &[&str]| {
        let link =
            headroom(&[&["link", "in", "--column", "Who=user", "--column", "2=duration:min"], options].concat(), jobs);
        headroom(&["import", "in"], link.out).out
    };
    assert!(linked(&[]).contains("user = \"u1\"") && linked(&[]).contains("duration = \"2m\""));
    assert!(linked(&["--keep-names"]).contains("user = \"ann\""));
}
