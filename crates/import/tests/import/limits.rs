//! A small file that stands for too much is refused before that is made.

use crate::{merged, problems, replies};

#[test]
fn what_a_file_multiplies_is_refused() {
    let task = |size| format!(r#"{{"container.duration.ms": 1, "container.memory-mb": {size}}}"#);
    let tasks = (1..=10).map(task).collect::<Vec<_>>().join(",");
    let hosts = (0..30).map(|host| format!(r#"{{"duration.ms": 1, "container.host": "h{host}"}}"#));
    let hosts = hosts.collect::<Vec<_>>().join(",");
    let entities = r#"<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><configuration>&b;</configuration>"#;
    for (text, cause) in [
        (format!(r#"{{"job.count": 1e9, "job.tasks": [{}]}}"#, task(1)), "at most 100,000 jobs"),
        (format!(r#"{{"job.count": 100000, "job.tasks": [{tasks}]}}"#), "at most 500,000 task groups"),
        (format!(r#"{{"job.count": 100000, "job.tasks": [{hosts}]}}"#), "at most 2,000,000 preferred hosts"),
        (r#"{"num.nodes": 10} {"num.nodes": 99991}"#.into(), "at most 100,000 nodes"),
        (format!(r#"{{"job.tasks": [{}{{}}]}}"#, "{},".repeat(800_000)), "at most 800,000 objects"),
        (
            replies::SCHEDULER.replace(r#""numActiveApplications": 1"#, r#""numActiveApplications": 1e9"#),
            "100,000 apps",
        ),
        (format!("name,duration\n{}", "a,".repeat(201)), "at most 200 columns"),
        (
            replies::SCHEDULER.replace(r#""numActiveApplications": 1"#, r#""numActiveApplications": 49000"#),
            "makes is too large",
        ),
        ("\n".repeat(2_000_001) + "x", "at most 2,000,000 lines"),
        (format!("yarn.scheduler.capacity.root.queues={}", "q,".repeat(20_001)), "at most 20,000 queues"),
        (entities.into(), "declares entities"),
    ] {
        let merged = merged(&[&text]);
        assert!(merged.text.is_none() && problems(&merged)[0].contains(cause), "{cause}: {:?}", problems(&merged));
    }
}
