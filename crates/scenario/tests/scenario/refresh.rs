//! `set` events.

use headroom_scenario::Action;
use headroom_scheduler::settings::{QueueState, Settings};
use headroom_scheduler::{QueueId, Scheduler};

use crate::{TWO_QUEUES, problems, valid};

fn scenario(events: &[(u32, &str)]) -> String {
    let events = events.iter().map(|(at, changes)| format!("[[events]]\nat = {at}\nset = {{ {changes} }}\n"));
    format!("{TWO_QUEUES}[queues.\"root.b.x\"]\ncapacity = 100\n{}", events.collect::<String>())
}

/// The queues after all the refreshes, on an idle cluster.
fn after(events: &[(u32, &str)]) -> Scheduler {
    let scenario = valid(&scenario(events));
    let mut scheduler = scenario.scheduler();
    scenario.refreshes().iter().for_each(|event| scheduler.handle_refresh(event.action.file().unwrap()));
    scheduler
}

fn state(scheduler: &Scheduler, path: &str) -> QueueState {
    scheduler.queues()[scheduler.find_queue(path).unwrap()].settings.state
}

fn refreshes(events: &[(u32, &str)]) -> Vec<Result<Box<Settings>, String>> {
    let outcome = |action| match action {
        Action::Refresh(outcome) => outcome,
        other => panic!("{other:?}"),
    };
    valid(&scenario(events)).events.into_iter().map(|event| outcome(event.action).map_err(|it| it.reason)).collect()
}

#[test]
fn refreshes_add_up_in_time_order_and_a_refused_one_changes_nothing() {
    let events = [
        (3, "queues.'root.a'.priority = 7"),
        (2, "queues.'root.a' = { capacity = 60, user-limit-factor = 5 }"),
        (1, "preemption.enabled = true"),
    ];
    let [Ok(last), Err(reason), Ok(first)] = &refreshes(&events)[..] else { panic!() };
    assert_eq!(reason, "The capacities under `root` add up to 110, not 100.");
    assert!(first.preemption.enabled && last.preemption.enabled);
    assert_eq!((last.root.children[0].priority, last.root.children[0].user_limit_factor), (7, 1.0));
    assert!(problems(&scenario(&events))[0].starts_with("12 Doubtful: Hadoop refuses this refresh"));
}

#[test]
fn a_new_queue_comes_after_the_old_ones() {
    let added = after(&[(1, "queues.root.queues = ['c', 'b', 'a'], queues.'root.c'.capacity = 0")]);
    let names: Vec<_> = added.queues()[QueueId::ROOT].children.iter().map(|&it| added.queues()[it].name()).collect();
    assert_eq!(names, ["a", "b", "c"]);
}

#[test]
fn a_child_stays_stopped_when_its_parent_restarts() {
    let queues = after(&[(1, "queues.'root.b'.state = 'STOPPED'"), (2, "queues.'root.b'.state = 'RUNNING'")]);
    assert_eq!((state(&queues, "root.b"), state(&queues, "root.b.x")), (QueueState::Running, QueueState::Stopped));
}

#[test]
fn a_stopped_queue_may_go_or_become_a_parent() {
    let outcomes = refreshes(&[
        (1, "queues.'root.a' = { queues = 'y', state = 'RUNNING' }, queues.'root.a.y'.capacity = 100"),
        (2, "queues.'root.a'.state = 'STOPPED', queues.'root.b'.state = 'STOPPED'"),
        (
            3,
            "queues.'root.a' = { queues = 'y', state = 'RUNNING', capacity = 100 }, queues.'root.a.y'.capacity = 100, \
             queues.root.queues = 'a'",
        ),
    ]);
    assert_eq!(outcomes[0], Err("A refresh cannot make a parent of `root.a` until it is STOPPED.".into()));
    let last = outcomes[2].as_ref().unwrap();
    assert_eq!((last.root.children.len(), last.root.children[0].children[0].state), (1, QueueState::Running));
}

#[test]
fn some_changes_need_a_restart() {
    let outcomes = refreshes(&[
        (1, "hadoop.'yarn.scheduler.maximum-allocation-mb' = 4096"),
        (2, "queues.root.queues = 'a', queues.'root.a'.capacity = 100"),
        (3, "hadoop.'yarn.scheduler.minimum-allocation-mb' = 512"),
    ]);
    assert!(outcomes[0].as_ref().unwrap_err().contains("cannot be lowered"));
    assert!(outcomes[1].as_ref().unwrap_err().contains("cannot remove `root.b` until it is STOPPED"));
    assert_eq!(outcomes[2].as_ref().unwrap().minimum_allocation.memory, 1024);
}

#[test]
fn stopping_a_queue_as_it_goes_is_no_slip() {
    let changes = "queues.root.queues = 'b', queues.'root.b'.capacity = 100, queues.'root.a'.state = 'STOPPED'";
    assert_eq!(problems(&scenario(&[(1, changes)])), [""; 0]);
}

#[test]
fn a_refusal_that_comes_too_late_is_told_apart() {
    let changes =
        "queues.root.queues = 'a,b,c', queues.'root.c'.capacity = 0, queues.'root.b'.maximum-allocation-mb = 2048";
    let [problem] = &problems(&scenario(&[(1, changes)]))[..] else { panic!() };
    assert!(problem.contains("only after changing the queues. The largest container of `root.b.x`"), "{problem}");
    let [problem] = &problems(&scenario(&[(1, "scheduler.queue-mappings = 'u:ana:nowhere'")]))[..] else { panic!() };
    assert!(problem.contains("so it changes nothing. Mapping rule 1"), "{problem}");
}
