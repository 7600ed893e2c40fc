//! The small languages inside a scenario, and lessons. An input is the name of one, a line break, and a text in it.

use headroom_import::table::Meaning;
use headroom_lessons::Lesson;
use headroom_review::expect::{self, Claim};
use headroom_review::sweep::{Axis, Setup, Sweep};
use headroom_review::{Metric, View};
use headroom_scenario::{Scenario, catalog, rule, units};
use toml_writer::ToTomlValue;

use crate::scenario::{checked_load, simulate};
use crate::{Target, seeds};

pub(crate) const TARGET: Target = Target { name: "grammars", run, seeds, words };

/// A text goes in at each `#` that its grammar names, and the other marks stay comments.
const SCENARIO: &str = r#"duration = "20s"
[scheduler]
resource-calculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
#scheduler
[preemption]
enabled = true
[hadoop]
"yarn.acl.enable" = true
#hadoop
[policy]
#policy
[queues."root.a"]
#a
[queues."root.b"]
#b
[[nodes]]
count = 2
resources = { gpu = 2 }
attributes = { os = "linux" }
[[apps]]
name = "etl"
queue = "a"
user = "ann"
groups = ["ops"]
[[apps.tasks]]
count = 4
#tasks
[[apps]]
name = "report"
user = "bo.b"
"#;

/// What a grammar writes at which marks, with `$` for each line of its text in turn, and texts to start from.
type Grammar = (&'static str, &'static [(&'static str, &'static str)], &'static [&'static str]);

const HALF: &str = "capacity = 50";
static IN_SCENARIO: &[Grammar] = &[
    (
        "capacities",
        &[("#a", "capacity = $\nmaximum-capacity = $"), ("#b", "capacity = $")],
        &["50\n100\n50", "2w\n80.5\n1w", "[memory=4Gi,vcores=2,gpu=1]\n[memory=8192,vcores=4]\n[memory=1024,vcores=1]"],
    ),
    (
        "vectors",
        &[
            ("#a", "capacity = $\nmaximum-capacity = $"),
            ("#b", "capacity = $"),
            ("#scheduler", "legacy-queue-mode.enabled = false"),
        ],
        &["[memory=50%,vcores=2w,gpu=1]\n[memory=8192,vcores=100%]\n3w"],
    ),
    ("allocation", &[("#a", "capacity = 100\nmaximum-allocation = $")], &["memory-mb=4G,vcores=2"]),
    (
        "mappings",
        &[
            ("#scheduler", "queue-mappings = $\nqueue-mappings-override.enable = true"),
            ("#hadoop", "\"yarn.scheduler.queue-placement-rules.app-name\" = $"),
            ("#a", "capacity = '1w'"),
            ("#b", "capacity = '1w'\nauto-queue-creation-v2.enabled = true"),
        ],
        &[
            "u:ann:a,g:ops:root.b.%primary_group,u:%user:root.b.%secondary_group.%user\netl:a,%application:b.%application",
        ],
    ),
    (
        "json",
        &[
            ("#scheduler", "mapping-rule-format = 'json'\nmapping-rule-json = $"),
            ("#a", HALF),
            ("#b", "capacity = 50\nauto-create-child-queue.enabled = true"),
        ],
        &[
            r#"{"rules": [{"type": "user", "matches": "*", "policy": "primaryGroupUser", "parentQueue": "root.b", "create": true, "fallbackResult": "skip"}]}"#,
            r#"{"rules": [{"type": "group", "matches": "o\u0070s", "policy": "custom", "customPlacement": "%default.%specified", "value": null}, {"type": "application", "matches": "etl", "policy": "setDefaultQueue", "value": "a"}]}"#,
        ],
    ),
    (
        "acls",
        &[
            ("#a", "capacity = 100\nacl_submit_applications = $\nacl_application_max_priority = $"),
            (
                "#hadoop",
                "\"hadoop.user.group.static.mapping.overrides\" = $\n\"yarn.cluster.max-application-priority\" = 9",
            ),
        ],
        &[
            "ann,bob ops,dev\n[user=ann group=ops max_priority=5 default_priority=1][user=* max_priority=2]\nann=ops,dev;bob=;",
        ],
    ),
    (
        "tasks",
        &[
            ("#a", "capacity = 100"),
            ("#tasks", "memory = $\nduration = $\nconstraints = $\nresources = $\nmemory-use = $"),
        ],
        &["1.5GB\n1m 2s\nos=linux,disk!=hdd\ngpu=1\n20%, 90% from 3s"],
    ),
    (
        "distributions",
        &[
            ("#a", "capacity = 100"),
            ("#tasks", "[[workloads]]\njobs = 2\nburst = $\ntasks = [{ count = $, duration = $ }]"),
        ],
        &["1..3\nlognormal(2, 9)\nexponential(30s)"],
    ),
    (
        "rows",
        &[("#a", "capacity = 100"), ("#tasks", "[[traces]]\njobs = '''\nname|submit|count|memory|hosts\n$$$'''")],
        &["job|9s|4|2GB|n1 n2\n||1\netl"],
    ),
];

const ON_THEIR_OWN: [&str; 9] = [
    "rule\napp.priority, -min(container.age, 60) * (container.size / 2) >= 1 && !queue.use",
    "amount\n1h 30.5m",
    "amount\n1.5GB",
    "metric\nwait of queue adhoc",
    "axis\npreemption.max_wait_before_kill=0..60000 by 15000",
    "axis\nnodes.0.memory=8GB..64GB",
    "axis\npolicy.revoke=true, false",
    "column\nduration:min",
    "view\ncompare 0 1 7",
];

fn run(input: &str) {
    let (name, text) = input.split_once('\n').unwrap_or((input, ""));
    match name {
        "rule" => _ = rule::parse(text),
        "amount" => read_back_amounts(text),
        "metric" => _ = text.parse::<Metric>().map(|metric| metric.to_string()),
        "axis" => _ = text.parse::<Axis>().map(|axis| (axis.title(), axis.positions())),
        "column" => _ = text.parse::<Meaning>(),
        "view" => _ = View::parse(text),
        "claim" => claim(text),
        "checks" => checks(text),
        "lesson" => lesson(text),
        _ => IN_SCENARIO
            .iter()
            .filter(|it| it.0 == name)
            .filter_map(|it| scenario(it.1, text))
            .for_each(|it| simulate(it, 30)),
    }
}

fn scenario(marks: &[(&str, &str)], text: &str) -> Option<Scenario> {
    let (mut scenario, mut lines) = (SCENARIO.to_owned(), text.lines());
    for (mark, keys) in marks {
        let mut written = String::new();
        for piece in keys.split_inclusive('$') {
            written += piece.trim_end_matches('$');
            match piece.ends_with('$').then(|| lines.next().unwrap_or_default()) {
                Some(row) if keys.contains("'''") => written += &format!("{row}\n"),
                Some(value) => written += &value.to_toml_value(),
                None => {}
            }
        }
        scenario = scenario.replacen(&format!("{mark}\n"), &(written + "\n"), 1);
    }
    checked_load(&scenario)
}

fn read_back_amounts(text: &str) {
    if let Ok(size) = units::parse_size(text) {
        assert_eq!(units::parse_size(&units::format_size(size)), Ok(size));
    }
    if let Ok(time) = units::parse_time(text) {
        assert_eq!(units::parse_time(&units::format_time(time.unsigned_abs())), Ok(time));
    }
}

fn claim(text: &str) {
    _ = Claim::figure(text);
    let Ok(claim) = text.parse::<Claim>() else { return };
    let written = claim.to_string();
    assert!(written.parse::<Claim>().is_ok(), "{written} cannot be read back");
    let scenario = scenario(&[("#a", HALF), ("#b", HALF)], "").expect("it is valid");
    _ = expect::judge(&scenario.into(), &[claim.negated(), claim], &|_| ());
}

/// The tables that a run does not read.
fn checks(text: &str) {
    _ = (expect::expectations(text), headroom_review::stated_metrics(text));
    if let Ok(sweep) = Setup::read(text).map_err(|_| String::new()).and_then(|setup| Sweep::new(text, &setup)) {
        _ = sweep.write_point(sweep.points() - 1, text);
    }
}

fn lesson(text: &str) {
    let Ok(Some(lesson)) = Lesson::read(text) else { return };
    for step in lesson.steps.iter().take(2) {
        let positions = step.goal().map_or(&step.start, |goal| &goal.solution);
        _ = (lesson.describe(step, positions), step.allows(positions), lesson.scenario(positions));
    }
}

fn seeds() -> Vec<String> {
    let in_scenario =
        IN_SCENARIO.iter().flat_map(|(name, _, texts)| texts.iter().map(move |it| format!("{name}\n{it}")));
    let (lessons, examples) = (seeds::scenarios(&["web/lessons"]), seeds::scenarios(&["web/examples/checks"]));
    let quoted = lessons.iter().chain(&examples).flat_map(|text| text.split(['"', '{', '}']));
    let claims = seeds::distinct(quoted.filter(|text| text.parse::<Claim>().is_ok()));
    let named = [("lesson", lessons), ("checks", examples), ("claim", claims)].into_iter();
    let named = named.flat_map(|(name, texts)| texts.into_iter().map(move |text| format!("{name}\n{text}")));
    ON_THEIR_OWN.map(String::from).into_iter().chain(in_scenario).chain(named).collect()
}

fn words() -> Vec<String> {
    let seeds = seeds();
    let (lessons, others) = seeds.iter().cloned().partition::<Vec<_>, _>(|seed| seed.starts_with("lesson"));
    let keys = catalog::all().map(|setting| setting.key).chain(rule::NAMES.iter().map(|it| it.name)).map(String::from);
    keys.chain(seeds::words_of(&others)).chain(seeds::lines_of(&lessons).into_iter().step_by(4)).collect()
}

#[test]
fn each_grammar_starts_from_a_valid_scenario() {
    for (name, marks, texts) in IN_SCENARIO {
        assert!(texts.iter().all(|text| scenario(marks, text).is_some()), "{name}");
    }
}
