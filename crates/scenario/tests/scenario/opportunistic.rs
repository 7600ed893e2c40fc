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

#[test]
fn a_profile_holds_each_step_until_the_next() {
    let loaded = valid(&scenario("memory-use = \"20%, 90% from 1m 30s\"\ncpu-use = [\"0% from 5s\"]", &[LINE]));
    let tasks = &loaded.apps.iter().next().unwrap().tasks[0];
    assert_eq!([89_999, 90_000].map(|ran| tasks.memory_use.at(ran)), [(20, 90_000), (90, u64::MAX)]);
    assert_eq!([0, 5000].map(|ran| tasks.cpu_use.at(ran)), [(100, 5000), (0, u64::MAX)]);
}

#[test]
fn a_bad_profile_is_named_with_its_line() {
    let long = format!("\"{}\"", "1%,".repeat(101));
    for (written, expected) in [
        ("0.4", "write a percentage in quotes"),
        ("\"40\"", "is not a step such as"),
        ("\"40% at 5s\"", "is not a step such as"),
        ("\"-1%\"", "needs a whole percentage from 0 to 1000"),
        ("\"1001%\"", "needs a whole percentage from 0 to 1000"),
        ("\"40% from soon\"", "is not a time"),
        ("\"40%, 50%\"", "must start later than the step before it"),
        (&long, "it may have 100 steps, not 101"),
    ] {
        let found = problems(&scenario(&format!("cpu-use = {written}"), &[LINE]));
        assert!(found.len() == 1 && found[0].starts_with("4 BadInput") && found[0].contains(expected), "{found:?}");
    }
    assert!(problems(&scenario("cpu-use = \"5%\"", &[]))[0].starts_with("4 Doubtful: Real use is followed only"));
}

#[test]
fn oversubscription_says_why_it_stays_off() {
    let with = |keys: &str, hadoop: &[&str]| scenario("", hadoop) + "[policy]\noversubscription = true\n" + keys;
    for (keys, hadoop, expected) in [
        ("", &[][..], "no node has a place in line"),
        ("", &[BY_RESOURCES], "nodes admit only what fits"),
        ("cpu-allocation-threshold = 0", &[LINE], "an allocation threshold is 0"),
        ("memory-preemption-threshold = 0.75", &[LINE], "is not above its allocation threshold"),
    ] {
        let found = problems(&with(keys, hadoop));
        assert!(found.len() == 1 && found[0].contains(expected), "{found:?}");
        assert_eq!(valid(&with(keys, hadoop)).settings.node_manager.oversubscription, None);
    }
    assert!(problems(&with("sample-interval = 0", &[LINE]))[0].contains("at least 1ms"));

    let text = with("allocation-threshold = 1\ncpu-allocation-threshold = 0.5\npreemption-threshold = 1", &[LINE]);
    let allocation = valid(&text).settings.node_manager.oversubscription.unwrap().allocation;
    assert_eq!((allocation.memory, allocation.cpu), (0.95, 0.5));
}

#[test]
fn an_app_that_takes_unused_room_is_told_if_there_is_none() {
    let found = problems("[[apps]]\nname = \"scan\"\noversubscribes = true");
    assert!(found.len() == 1 && found[0].starts_with("3 Doubtful: Nodes do not oversubscribe"), "{found:?}");
}
