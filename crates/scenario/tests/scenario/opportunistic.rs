use headroom_scenario::edit::Document;
use headroom_scenario::{Executor, catalog};

use crate::{problems, valid};

const ON: &str = "\"yarn.resourcemanager.opportunistic-container-allocation.enabled\" = true\n";
const LINE: &str = "\"yarn.nodemanager.opportunistic-containers-max-queue-length\" = 4\n";
const BY_RESOURCES: &str = "\"yarn.nodemanager.opportunistic-containers-queue-policy\" = \"BY_RESOURCES\"\n";

fn scenario(tasks: &str, hadoop: &[&str]) -> String {
    format!("[[apps]]\nname = \"scan\"\n[[apps.tasks]]\n{tasks}\n[hadoop]\n{}", hadoop.concat())
}

#[test]
fn opportunistic_tasks_that_will_not_go_as_written_are_named_with_their_line() {
    let asked = "execution = \"opportunistic\"";
    assert_eq!(problems(&scenario(asked, &[ON, LINE])), [""; 0]);
    for (tasks, hadoop, expected) in [
        (asked, &[LINE][..], "4 Doubtful: Opportunistic containers are off"),
        (asked, &[ON], "4 Doubtful: No node has a place in line"),
        (asked, &[ON, BY_RESOURCES], "4 Doubtful: Nodes that admit by resources report no places"),
        ("promote-after = \"5s\"", &[ON, LINE], "4 Doubtful: Only opportunistic tasks can be promoted"),
        ("execution = \"oportunistic\"", &[], "4 BadInput: `execution` must be `guaranteed` or `opportunistic`"),
        (
            &format!("{asked}\nlabel = \"gpu\""),
            &[ON, LINE],
            "5 Doubtful: Hadoop places opportunistic containers on any",
        ),
        (&format!("{asked}\nrelax-locality = false"), &[ON, LINE], "5 Doubtful: Hadoop sends opportunistic containers"),
    ] {
        let found = problems(&scenario(tasks, hadoop));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn a_refresh_keeps_the_settings_of_node_queues() {
    let text = scenario("", &[ON]) + "[[events]]\n[events.set.hadoop]\n" + LINE;
    assert!(problems(&text)[0].contains("That takes a restart"));
    let loaded = valid(&text);
    assert_eq!(loaded.events[0].action, headroom_scenario::Action::Refresh(Ok(Box::new(loaded.settings.clone()))));
}

#[test]
fn the_policy_table_comes_and_goes_with_its_keys() {
    let mut document = Document::parse("version = 1\n").unwrap();
    document.apply_override("policy.executor=pausing").unwrap();
    assert_eq!(document.to_string(), "version = 1\n\n[policy]\nexecutor = \"pausing\"\n");
    assert_eq!(valid(&document.to_string()).policy.executor, Executor::Pausing);
    document.unset(&catalog::policy::EXECUTOR.field());
    assert_eq!(document.to_string(), "version = 1\n");
    assert!(problems("[policy]\nexecuter = \"stock\"")[0].contains("Did you mean `executor`?"));
}
