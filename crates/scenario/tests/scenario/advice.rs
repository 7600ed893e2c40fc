//! Warnings about what Hadoop loads without a word.

use headroom_scenario::advise;
use headroom_scenario::edit::Document;

use crate::valid;

const MIXED: &str = "scheduler.legacy-queue-mode.enabled = false";
const DOMINANT: &str =
    "scheduler.resource-calculator = 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator'";

/// The advice on two queues in a cluster of 640 GB, each with its line. `a` is on line 2, and `b` on line 3.
fn advice(top: &str, a: &str, b: &str) -> Vec<String> {
    let text = format!("{top}\nqueues.'root.a' = {{ {a} }}\nqueues.'root.b' = {{ {b} }}\n");
    let problems = advise(&text, &Document::parse(&text).unwrap(), &valid(&text).scheduler());
    problems.iter().map(|problem| format!("{}: {}", problem.line(&text).unwrap_or(0), problem.message)).collect()
}

#[test]
fn a_sound_or_stopped_queue_gets_none() {
    assert_eq!(advice("", "capacity = 100", "capacity = 0, maximum-capacity = 0, state = 'STOPPED'"), [""; 0]);
    assert_eq!(advice(MIXED, "capacity = '[memory=64Gi,vcores=50%]'", "capacity = '1w'"), [""; 0]);
}

#[test]
fn a_queue_that_can_never_run_a_job_is_named_with_the_cause() {
    let amounts = "capacity = '[memory=64Gi,vcores=8]'";
    for (top, a, b, cause) in [
        ("", "capacity = 100", "capacity = 0", "its share of the scheduler's 10000 apps rounds down to 0"),
        (
            "",
            "capacity = 50",
            "capacity = 50, max-parallel-apps = 0",
            "`max-parallel-apps` lets no app of `root.b` run",
        ),
        ("", "capacity = 50", "capacity = 50, maximum-applications = 0", "`maximum-applications` is 0"),
        (
            "",
            "capacity = 50",
            "capacity = 50, user-limit-factor = 0",
            "one user's share of its 5000 apps rounds down to 0",
        ),
        (
            "",
            "capacity = 100",
            "capacity = 0, maximum-capacity = 0.1",
            "its maximum of 655 MB holds no container of 1 GB",
        ),
        (
            "",
            "capacity = 50",
            "capacity = 50, maximum-allocation = 'memory=4096,vcores=2'",
            "its largest container has no memory",
        ),
        (
            DOMINANT,
            amounts,
            "capacity = '[memory=1Gi]', maximum-capacity = '[memory=8Gi]'",
            "its maximum has 0 vcores, and a container needs 1",
        ),
        (MIXED, "capacity = 50", "capacity = '1e1'", "Hadoop reads no capacity for it"),
    ] {
        assert_eq!(advice(top, a, b), [format!("3: `root.b` can never run a job: {cause}.")]);
    }
}

#[test]
fn a_value_that_does_not_say_what_it_seems_to_is_named() {
    let amounts = "capacity = '[memory=64Gi,vcores=8]'";
    for (top, a, b, words) in [
        ("", amounts, "capacity = '[memory=64GB,vcores=8]'", "has an unknown unit, so `64GB` is ignored"),
        (MIXED, amounts, "capacity = '[memory=64GB,vcores=8]'", "has an unknown unit, so `64GB` loses its unit"),
        ("", amounts, "capacity = '[memory=1Gi,gpu=1]'", "names `gpu`, which is no resource here"),
        ("", amounts, "capacity = '[vcores=8]'", "names no memory"),
        ("", amounts, "capacity = '[memory=50%,vcores=8]'", "which legacy mode ignores"),
        ("", amounts, "capacity = '[memory=1Gi]', maximum-capacity = 50", "is a percentage, and has no effect"),
        ("", "capacity = 50", "capacity = 50, maximum-capacity = '[memory=1Gi]'", "is absolute, and has no effect"),
        ("", "capacity = 50", "capacity = 50, maximum-capacity = 30", "is below its guarantee"),
        ("", amounts, "capacity = '[memory=1Ti,vcores=8]'", "under `root` add up to 1088 GB, and there is 640 GB"),
        (MIXED, "capacity = 70", "capacity = 50", "The percentages under `root` add up to 120"),
    ] {
        let found = advice(top, a, b);
        assert!(matches!(&found[..], [only] if only.starts_with("3: ") && only.contains(words)), "{b}: {found:?}");
    }
}
