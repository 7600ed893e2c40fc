//! `compare`, `expand`, `test`, `search` and `sweep`.

use std::fs;

use serde_json::{Value, json};

use crate::{SCENARIO, command, headroom};

const VARIED: &str = r#"duration = "3m"
nodes = [{ count = 2 }]
workloads = [{ preset = "interactive", jobs = 6, until = "1m" }]

[[variants]]
name = "Larger"
set.nodes.0.count = 8
"#;

#[test]
fn compare_agrees_with_run_and_finds_no_difference_between_a_file_and_itself() {
    let compared = headroom(&["compare", "in", "--json"], VARIED).json();
    let (a, b) =
        (headroom(&["run", "in", "--json"], VARIED), headroom(&["run", "in", "--variant", "Larger", "--json"], VARIED));
    assert_eq!(compared["measures"]["starvation"]["a"], a.json()["starvation"]);
    assert_eq!(compared["measures"]["starvation"]["b"], b.json()["starvation"]);
    assert!(compared["first-difference"]["t"].is_u64());

    let same = headroom(&["compare", "in", "in", "--seeds", "3", "--json"], VARIED).json();
    assert_eq!((&same["first-difference"], &same["measures"]["wait"]["judgement"]), (&Value::Null, &json!("same")));
}

#[test]
fn compare_prints_a_verdict_or_a_report_whose_link_gives_the_same() {
    let arguments = ["compare", "in", "--seeds", "8", "--measure", "wait"];
    let plain = headroom(&arguments, VARIED).out;
    assert!(plain.contains("B cuts mean task wait by"), "{plain}");
    let markdown = headroom(&[&arguments[..], &["--report", "markdown"]].concat(), VARIED).out;
    let link = markdown.split("[Open this review](").nth(1).and_then(|rest| rest.split(')').next()).unwrap();
    assert_eq!(headroom(&["compare", link], "").out, plain);
}

#[test]
fn a_mistake_in_a_variant_is_bad_input_with_its_line() {
    for command in ["compare", "check"] {
        let outcome = headroom(&[command, "in"], VARIED.replace("= 8", "= -8"));
        assert!(outcome.status == 2 && outcome.errors.contains("in:7:"), "{}", outcome.errors);
    }
    assert!(headroom(&["compare", "in", "-b", "Largr"], VARIED).errors.contains("Did you mean `Larger`?"));
    assert_eq!(headroom(&["compare", "in"], SCENARIO).status, 2);
    let misspelt =
        headroom(&["check", "in"], ["\nmeasures = [\"wait of app a,b\", \"kils\"]\n", VARIED].concat()).errors;
    assert!(misspelt.contains("in:2:") && misspelt.contains("Did you mean `kills`?"), "{misspelt}");
}

#[test]
fn expand_writes_out_the_run_of_a_seed() {
    let expanded = headroom(&["expand", "in", "--seed", "7"], VARIED).out;
    assert_eq!(expanded.matches("[[apps]]").count(), 6);
    let log = headroom(&["run", "in", "--log", "-"], expanded).out;
    assert_eq!(log, headroom(&["run", "in", "--set", "seed=7", "--log", "-"], VARIED).out);
}

const GUARD: &str = "[[nodes]]\ncount = 2\n[[apps]]\nname = \"job\"\nqueue = \"a\"\ntasks = [{ count = 40 }]\n\n\
    [[expect]]\nthat = \"always, memory of queue a <= 50%\"\n";

#[test]
fn test_guards_a_configuration_with_a_folder_of_checks() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("checks/deep")).unwrap();
    fs::write(folder.path().join("checks/deep/cap.toml"), GUARD).unwrap();
    let test = |factor: &str| {
        let properties = [("queues", "a,b"), ("a.capacity", "50"), ("b.capacity", "50"), ("a.user-limit-factor", "2")];
        let xml = properties.into_iter().chain([("a.maximum-capacity", factor)]).map(|(name, value)| {
            format!("<property><name>yarn.scheduler.capacity.root.{name}</name><value>{value}</value></property>")
        });
        let xml = format!("<configuration>{}</configuration>", xml.collect::<String>());
        fs::write(folder.path().join("capacity-scheduler.xml"), xml).unwrap();
        let output =
            command(&["test", "capacity-scheduler.xml", "checks", "--json"]).current_dir(&folder).output().unwrap();
        (output.status.code().unwrap(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    assert_eq!(test("50").0, 0);
    let (status, json) = test("100");
    let broken = &json["expectations"][0];
    assert_eq!(
        (status, &broken["met"], &broken["line"], &broken["value"]),
        (1, &json!(false), &json!(9), &json!(9216.0))
    );

    fs::write(folder.path().join("checks/slip.toml"), GUARD.replace("memory of", "memroy of")).unwrap();
    let (status, json) = test("50");
    let error = json["problems"].as_array().unwrap().iter().find(|it| it["severity"] == "error").unwrap();
    assert_eq!((status, &error["file"], &error["line"]), (2, &json!("checks/slip.toml"), &json!(9)));
    assert_eq!(json["expectations"][0]["met"], true);
}

#[test]
fn test_with_nothing_to_check_does_not_pass() {
    assert_eq!(headroom(&["test", "in"], SCENARIO).status, 2);
    assert_eq!(headroom(&["test", "in", "--expect", "kills = 0"], SCENARIO).status, 0);
}

#[test]
fn test_of_one_variant_leaves_out_the_others() {
    let expect = |variant, nodes| format!("[[expect]]\nthat = 'guarantee = {nodes}GB'\nvariant = '{variant}'\n");
    let variants = "[[variants]]\nname = 'x'\nset.nodes.0.count = 1\n[[variants]]\nname = 'y'\n";
    let scenario = ["duration = '1s'\n", SCENARIO, variants, &expect("x", 8), &expect("y", 8)].concat();
    assert_eq!(headroom(&["test", "in", "--variant", "x"], &scenario).status, 0);
    assert_eq!(headroom(&["test", "in", "--variant", "y"], &scenario).status, 1);
}

#[test]
fn search_prints_a_scenario_that_test_fails() {
    let found = headroom(&["search", "in", "--expect", "kills = 0"], "preemption.enabled = true");
    assert_eq!(found.status, 1, "{}", found.errors);
    let tested = headroom(&["test", "in"], &found.out);
    assert!(tested.status == 1 && tested.out.contains("BROKEN  kills = 0"), "{}", tested.out);
    assert_eq!(headroom(&["search", "in", "--expect", "kills = 0", "--attempts", "5"], "duration = \"1m\"").status, 0);
}

#[test]
fn sweep_names_the_settings_that_meet_a_goal() {
    let scenario = "nodes = [{}]\napps = [{ name = \"job\", tasks = [{ count = 12, duration = \"1m\" }] }]";
    let sweep = |goal| {
        headroom(&["sweep", "in", "--vary", "nodes.0.count=1,3", "--seeds", "2", "--goal", goal, "--json"], scenario)
    };
    let met = sweep("wait <= 15s");
    assert_eq!((met.status, &met.json()["choices"][0]["set"]), (0, &json!(["nodes.0.count=3"])));
    assert_eq!(sweep("makespan <= 1s").status, 1);
}
