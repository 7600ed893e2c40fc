//! What is said of a file that is wrong.

use headroom_scenario::catalog::{own, queue};
use headroom_scenario::{Section, limits, load};

use crate::{TWO_QUEUES, problems};

#[track_caller]
fn check(text: &str, expected: &str) {
    let found = problems(text);
    assert!(found.len() == 1 && found[0].starts_with(expected), "{found:#?}");
}

#[test]
fn all_problems_come_at_once_each_on_its_field() {
    let text = r#"
        [[nodes]]
        memroy = "8GB"
        [queues."root.a"]
        capacity = 90
        user-limit-facter = 2
        [[apps]]
        name = "etl"
        queue = "a"
        [[apps.tasks]]
        duration = "5 parsecs"
        "#;
    assert_eq!(
        problems(text),
        [
            "3 BadInput: Unknown key `memroy`. Did you mean `memory`?",
            "5 Refused: The capacities under `root` add up to 90, not 100. `a` has 90.",
            "11 BadInput: `duration`: `5 parsecs` is not a time such as \"20s\" or \"1h 30m\".",
            "6 Doubtful: `yarn.scheduler.capacity.root.a.user-limit-facter` is not a setting that Headroom knows, \
             and has no effect. Did you mean `user-limit-factor`?",
        ]
    );
    let fields: Vec<_> = load(text).problems.into_iter().filter_map(|problem| problem.field).collect();
    assert_eq!(fields[1..3], [queue::CAPACITY.of_queue("root.a"), own::TASK_DURATION.of(Section::Tasks(0, 0))]);
}

#[test]
fn slips_are_named() {
    check("[[nodes]]\nmemory = 8GB", "2 BadInput: This is not valid TOML");
    check("```json\n// nodes\n{\"nodes\": 2}\n```", "1 BadInput: This is JSON");
    check("[nodes]\ncount = 2", "1 BadInput: `nodes` must be a list of tables. Start each with [[nodes]]");
    check(
        "[queues.root.a]\ncapacity = 100\n[queues.\"root.b\"]\ncapacity = 100",
        "1 BadInput: A queue's path must be one",
    );
    check(
        "[queues.\"root.a\"]\ncapacity = \"100%\"",
        "2 Refused: `capacity` must be a number, not `100%`. Hadoop takes no",
    );
    check(
        "preemption.monitoring_interval = \"3s\"",
        "1 Refused: `monitoring_interval` must be a whole number, not `3s`. Hadoop needs it as 3000.",
    );
    check("preemption.enabled = \"yes\"", "1 Doubtful: `enabled` must be `true` or `false`");
    check("[[apps]]\nname = \"a\"\n[[events]]\nkill-app = \"A\"", "4 BadInput: There is no app `A`. Did you mean `a`?");
    check(
        "nodes = [{}]\nevents = [{ remove-node = \"n2\" }]",
        "2 BadInput: There is no node `n2`. The nodes are named n1 to n1.",
    );
    check(
        &format!("{TWO_QUEUES}[[apps]]\nname = \"x\"\nqueue = \"root.bb\""),
        "7 Doubtful: There is no leaf queue `root.bb`",
    );
    assert!(
        problems("preemption.lazy-preemption-enabled = true")[0].ends_with("`lazy-preemption-enabled` of [scheduler]?")
    );
}

#[test]
fn a_syntax_error_names_its_likely_cause() {
    for (text, cause) in [
        ("duration = 5m", "needs quotes: \"5m\"."),
        ("duration = “5m”", "Use straight quotes."),
        ("version =\u{a0}1", "Retype its spaces."),
        ("```toml\nversion = 1\n```", "belong to Markdown."),
        ("[{ \"Classification\": \"yarn-site\" }]", "lines of backticks."),
    ] {
        assert!(problems(text)[0].ends_with(cause), "{:?}", problems(text));
    }
}

#[test]
fn what_hadoop_refuses_is_refused() {
    let of_a = |lines: &str| format!("[queues.\"root.a\"]\ncapacity = 100\n{lines}");
    let child = "[queues.\"root.a.x\"]\ncapacity = 100";
    check(
        &of_a("[queues.\"root.b\"]\ncapacity = \"1w\""),
        "4 Refused: `root.b` has a weight and `root.a` a percentage",
    );
    check(&of_a(&format!("ordering-policy = \"fair\"\n{child}")), "3 Refused: `ordering-policy` must be `utilization`");
    check(
        &of_a(&format!("state = \"STOPPED\"\n{child}\nstate = \"RUNNING\"")),
        "6 Refused: `root.a.x` cannot be RUNNING",
    );
    check(
        &of_a(&format!("accessible-node-labels = []\n{child}\naccessible-node-labels = \"*\"")),
        "6 Refused: `root.a.x` lists",
    );
    check(&of_a("[queues.\"root.a.x\"]\ncapacity = 0"), "4 Refused: The capacities under `root.a` add up to 0");
    check(&of_a("accessible-node-labels.gpu.capacity = 60"), "3 Refused: The capacities for label `gpu` under `root`");
    check(
        "hadoop.\"yarn.scheduler.minimum-allocation-mb\" = 9000",
        "1 Refused: `yarn.scheduler.minimum-allocation-mb` is 9000",
    );
    assert_eq!(problems(&of_a("[queues.\"root.b\"]\ncapacity = 0.04")), [""; 0]);
    assert_eq!(problems(&of_a("allow-zero-capacity-sum = true\n[queues.\"root.a.x\"]")), [""; 0]);
}

#[test]
fn what_is_not_modelled_is_named_unless_it_changes_nothing() {
    check("scheduler.workflow-priority-mappings = \"etl:a:1\"", "1 Unmodelled: Not modelled: workflow priorities.");
    assert_eq!(problems(&format!("{TWO_QUEUES}reservable = false")), [""; 0]);
}

#[test]
fn nonsense_and_excess_are_bad_input() {
    check("version = 2\nwhatever = 1", "1 BadInput: This scenario has format 2");
    check("preemption.monitoring_interval = 0", "1 BadInput: `monitoring_interval` must be from 1");
    check("preemption.natural_termination_factor = nan", "1 BadInput: `natural_termination_factor` must be from 0");
    check("nodes = [{ count = -1 }]", "1 BadInput: `count` must be from 0 to 100000");
    check("nodes = [{ count = 60000 }, { count = 60000 }]", "1 BadInput: A scenario may have at most 100,000 nodes");
    check("nodes = [{ memory = \"17TB\" }]", "1 BadInput: `memory` must be from 1MB to 16TB");
    check("apps = [{ name = \"a\" },\n{ name = \"a\" }]", "2 BadInput: Two apps are named `a`");
    check(&"#".repeat(limits::FILE_BYTES + 1), "0 BadInput: A file may have at most 16 MB");
    check(&"[[a]]\n".repeat(limits::TABLE_MARKS), "0 BadInput: A scenario may have at most 800,000 of `[`");
    let nested = (1..=40).map(|depth| format!("[queues.\"root{}\"]\ncapacity = 100\n", ".q".repeat(depth)));
    assert!(problems(&nested.collect::<String>())[0].contains("nested at most 32 deep"));
}

#[test]
fn a_flood_of_problems_is_cut_short() {
    let found = problems(&"[[nodes]]\nx = 1\n".repeat(500));
    assert_eq!((found.len(), &*found[100]), (101, "0 Doubtful: 400 more problems are not shown."));
}

#[test]
fn a_queue_that_is_yet_to_be_created_goes_by_a_wildcard() {
    let text = "[queues.\"root.a\"]\ncapacity = 100\n\"auto-queue-creation-v2.enabled\" = true\n\
                \"auto-queue-creation-v2.leaf-template.capacity\" = 50";
    let found = crate::problems(text);
    assert!(found.iter().any(|it| it.contains("`root.a.*` must have a weight")), "{found:?}");
}
