//! The `headroom` command as a shell sees it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const SCHEDULER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/files/capacity-scheduler.xml");
const SITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/files/yarn-site.xml");
const SCENARIO: &str = "# Mine\n[[nodes]]\ncount = 2\n\n[queues.\"root.a\"]\ncapacity = 100\n";

struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
    command.args(arguments).env("NO_COLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs in a folder that holds only the file `in`.
fn headroom(arguments: &[&str], file: impl AsRef<[u8]>) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), file).unwrap();
    let output = command(arguments).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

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
    assert!(outcome.errors.contains("note: No nodes are given, so there are 10, each with 32GB"));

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

const DEBATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hadoop/debates/4108-big-victim");

#[test]
fn run_sums_up_what_its_log_says() {
    let file = format!("{DEBATE}.toml");
    let recorded = fs::read_to_string(format!("{DEBATE}.jsonl")).unwrap();
    let log = headroom(&["run", &file, "--log", "-"], "").out;
    assert_eq!(log.lines().count(), recorded.lines().count());
    assert!(log.lines().zip(recorded.lines()).all(|(ours, theirs)| ours.starts_with(theirs.trim_end_matches('}'))));

    let summary = headroom(&["run", &file, "--json"], "").json();
    assert_eq!([&summary["allocations"], &summary["kills"], &summary["lost-work"]], [4.0, 0.0, 0.0]);
    let raised = ["--set", "preemption.total_preemption_per_round=1.0"];
    assert_eq!(headroom(&[&["run", &file, "--json"][..], &raised].concat(), "").json()["kills"], 1);
    assert!(headroom(&["run", &file], "").out.contains("\nall "));
}

#[test]
fn run_does_not_write_its_log_over_its_input() {
    let outcome = headroom(&["run", "in", "--log", "./in"], SCENARIO);
    assert_eq!(outcome.status, 2);
    assert!(outcome.errors.contains("it is one of the input files"), "{}", outcome.errors);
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

const STALE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hadoop/debates/4108-stale-mark.toml");

#[test]
fn a_run_lists_its_findings_with_their_mends() {
    let finding = &headroom(&["run", STALE, "--json"], "").json()["findings"][0];
    assert_eq!((&finding["kind"], &finding["mend"]), (&json!("stale-marks"), &json!("policy.revoke=true")));
    assert!(headroom(&["run", STALE], "").out.contains("1 finding:\n\nStale marks (at 1:00)\n  batch #15 has been"));
    assert_eq!(headroom(&["run", STALE, "--json", "--set", "policy.revoke=true"], "").json()["findings"], json!([]));
}

#[test]
fn a_run_exports_each_format_to_a_place_of_its_own() {
    assert!(headroom(&["run", STALE, "--csv", "-", "--log", "log"], "").out.starts_with("t,event,app,"));
    assert!(headroom(&["run", STALE, "--perfetto", "-"], "").json()["traceEvents"].is_array());
    for clash in [["--csv", "-", "--log", "-"], ["--csv", "out", "--log", "./out"], ["--log", "log", "--csv", "in"]] {
        assert_eq!(headroom(&[&["run", "in"], &clash[..]].concat(), SCENARIO).status, 2);
    }
}

#[test]
fn a_forked_run_is_set_beside_its_ghost() {
    let forked = headroom(&["fork", STALE, "--at", "30s", "--change", "policy.revoke=true"], "").out;
    let ghost = &headroom(&["run", "in", "--json"], &forked).json()["ghost"];
    assert_eq!(
        (&ghost["at"], &ghost["contrasts"][0]),
        (&json!(30_000), &json!({ "name": "Kills", "ghost": "2", "now": "2" }))
    );
    assert!(headroom(&["run", "in"], &forked).out.contains("Forked at 0:30"));
    let restart = headroom(&["fork", STALE, "--at", "30s", "--change", "policy.executor=pausing"], "");
    assert!(restart.errors.contains("only at start-up") && restart.out.contains("[ghost]"), "{}", restart.errors);
    assert_eq!(headroom(&["fork", STALE, "--at", "30s", "--kill-app", "nobody"], "").status, 2);
}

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

const ACCEPTED: &str = include_str!("../../../web/examples/questions/accepted.toml");

#[test]
fn why_names_the_key_that_binds_and_a_fix_that_ends_the_wait() {
    let answer = headroom(&["why", "in", "third", "--at", "0:30", "--json"], ACCEPTED).json();
    assert_eq!(answer["keys"], json!(["yarn.scheduler.capacity.root.default.maximum-am-resource-percent"]));
    assert_eq!(answer["text"], include_str!("../../analysis/tests/answers/accepted.txt"));
    let set = answer["fixes"][0]["set"][0].as_str().unwrap();
    let fixed = headroom(&["why", "in", "third", "--at", "30s", "--set", set, "--json"], ACCEPTED).json();
    assert_eq!((&fixed["reason"], &fixed["fixes"]), (&json!("untroubled"), &json!([])));
}

#[test]
fn why_finds_a_container_that_died_long_ago_and_refuses_an_unknown_name() {
    let scenario = include_str!("../../../web/examples/scattered-marks.toml");
    let story = headroom(&["why", "in", "index#23", "--no-fixes"], scenario).out;
    assert!(story.contains("Why was this killed?\nbatch was 26 GB over its ideal share"), "{story}");
    let unknown = headroom(&["why", "in", "idnex"], scenario);
    assert!(unknown.errors.contains("`index`"), "{}", unknown.errors);
    assert_eq!(unknown.status, 2);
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
