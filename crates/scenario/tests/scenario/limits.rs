//! Past a limit, and on nonsense, a scenario is refused with the cause.

use std::{env, fs};

use headroom_scenario::{ProblemKind, limits, load};

#[test]
fn the_table_is_current() {
    const HEADING: &str = "## The limits\n\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/limits.md");
    let stored = fs::read_to_string(path).unwrap().replace('\r', "");
    let (prose, table) = stored.split_once(HEADING).unwrap();
    match env::var_os("UPDATE") {
        Some(_) => fs::write(path, [prose, HEADING, &limits::table()].concat()).unwrap(),
        None => assert!(table == limits::table(), "run `UPDATE=1 cargo test -p headroom-scenario`"),
    }
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let first = load(text).problems.swap_remove(0);
    assert!(first.kind == ProblemKind::BadInput && first.message.contains(cause), "{cause}: {first:?}");
}

#[test]
fn nonsense_is_refused() {
    for (text, cause) in [
        ("hadoop.yarn.resourcemanager.nodemanagers.heartbeat-interval-ms = 0", "must be from 1 to"),
        ("policy.sample-interval = 0", "sample-interval"),
        ("queues.\"root.a\".capacity = nan", "must be from"),
        ("duration = '100000h'", "must be from 0s to"),
        ("queues.root.queues = 'a,a'", "twice"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn what_is_too_large_or_too_deep_is_refused() {
    let labels = numbered(limits::LABELS, |label| format!("[[nodes]]\nlabel = 'l{label}'\n"));
    let children = |count| format!("[queues.root]\nqueues = '{}'\n", numbered(count, |queue| format!("q{queue},")));
    let rows = format!("[[traces]]\njobs = '''\nname|count\na\n{}'''", "|1\n".repeat(limits::TASK_GROUPS + 1));
    let users =
        numbered(limits::GROUPED_USERS + 1, |user| format!("{{name='{user:05}',user='{user:05}',groups='g'}},"));
    for (text, cause) in [
        (format!("a = {}{}", "[".repeat(10_000), "]".repeat(10_000)), "not valid TOML"),
        (labels.clone() + "[[nodes]]\nlabel = 'more'", "at most 100 labels"),
        (children(limits::QUEUES + 1), "at most 20,000 queues"),
        (labels + &children(2500), "queues × partitions"),
        (format!("a = [{}]", "1,".repeat(limits::FILE_VALUES + 1)), "commas and line breaks"),
        (
            "[[events]]\nset.policy.revoke = true\n".repeat(300)
                + &numbered(1000, |queue| format!("[queues.\"root.q{queue}\"]\ncapacity = '1w'\n")),
            "too many `set` events",
        ),
        (rows, "at most 500,000 task groups"),
        (format!("apps = [{users}]"), "users with groups"),
        (
            format!("apps = [{{ name = 'a', tasks = [{}] }}]", "{ count = 10000000 },".repeat(101)),
            "1,000,000,000 tasks",
        ),
        (format!("apps = [{{ name = '{}' }}]", "a".repeat(256)), "longer than 255 bytes"),
        (format!("policy.victims = '{}1'", "(".repeat(17)), "16 deep"),
        (format!("policy.victims = '{}1'", "1+".repeat(250)), "500 bytes"),
        ("duration = '8760h'\nworkloads = [{ per-hour = 1000000 }]".into(), "at most 100,000 apps"),
    ] {
        assert_refused(&text, cause);
    }
}

#[test]
fn a_flood_of_mistakes_is_counted() {
    let problems = load(&numbered(10_000, |key| format!("duration{key} = 1\n"))).problems;
    assert_eq!(problems[0].hint.as_deref(), Some("Did you mean `duration`?"));
    assert_eq!((problems.len() - 1, &*problems.last().unwrap().message), (103, "9900 more problems are not shown."));
}
