use headroom_scenario::edit::{Document, expand, with_overrides};

use crate::{TWO_QUEUES, problems, valid};

const TRACE: &str = "[[traces]]\njobs = '''
name | queue | submit | am.memory | count | memory | duration | stage | hosts
one  | a     | 5s     | 2GB       | 3     | 2GB    | 1m       |       | n1 n2
     |       |        |           | 1     |        | 10s      | 2

two  | b     | 5s
'''\n";

const APPS: &str = r#"[[apps]]
name = "one"
queue = "a"
submit = "5s"
am.memory = "2GB"
tasks = [{ count = 3, memory = "2GB", duration = "1m", hosts = ["n1", "n2"] }, { duration = "10s", stage = 2 }]
[[apps]]
name = "two"
queue = "b"
submit = "5s"
"#;

#[test]
fn rows_are_apps() {
    assert_eq!(valid(TRACE), valid(APPS));
    assert_eq!(valid(&TRACE.replace('\n', "\r\n")), valid(APPS));
}

#[test]
fn an_override_of_a_traced_job_keeps_its_turn() {
    let change = ["apps.one.tasks.0.count=9".to_owned(), "apps.two.priority=0".to_owned()];
    for change in [&change[..1], &change[1..]] {
        let changed = with_overrides(TRACE, change).unwrap();
        assert_eq!(valid(&changed), valid(&with_overrides(APPS, change).unwrap()));
        assert_eq!(valid(&expand(&changed, None).unwrap()), valid(&changed));
    }
}

#[test]
fn traced_jobs_follow_a_renamed_queue() {
    let mut document = Document::parse(&[TWO_QUEUES, TRACE].concat()).unwrap();
    document.rename_queue("root.a", "c").unwrap();
    assert_eq!(valid(&document.to_string()).apps, valid(&APPS.replace("\"a\"", "\"c\"")).apps);
}

#[test]
fn a_mistake_is_placed_on_its_row() {
    let cases = [
        ("10s", "soon", "5 BadInput: `duration`: `soon` is not a time"),
        ("two ", "one ", "7 BadInput: Two apps are named `one`."),
        ("two ", "", "7 BadInput: This job needs a `name`."),
        ("| stage", "| stag", "3 BadInput: The first row names each column once, and `stag` is not one. Did you mean"),
        ("n2", "n2|", "4 BadInput: This row has too many cells."),
    ];
    for (right, wrong, expected) in cases {
        let found = problems(&TRACE.replace(right, wrong));
        assert!(found[0].starts_with(expected), "{found:?}");
    }
    let stray = problems(&[TWO_QUEUES, &TRACE.replace("| b ", "| c ")].concat());
    assert!(stray[0].contains("There is no leaf queue `c`, so `two` will be rejected."), "{stray:?}");
}
