//! `set` events.

use headroom_scenario::Action;
use headroom_scheduler::settings::{QueueState, Settings};

use crate::{TWO_QUEUES, problems, valid};

fn scenario(events: &[(u32, &str)]) -> String {
    let events = events.iter().map(|(at, changes)| format!("[[events]]\nat = {at}\nset = {{ {changes} }}\n"));
    format!("{TWO_QUEUES}[queues.\"root.b.x\"]\ncapacity = 100\n{}", events.collect::<String>())
}

fn refreshes(events: &[(u32, &str)]) -> Vec<Result<Box<Settings>, String>> {
    let outcome = |action| match action {
        Action::Refresh(outcome) => outcome,
        other => panic!("{other:?}"),
    };
    valid(&scenario(events)).events.into_iter().map(|event| outcome(event.action)).collect()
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
    let added = refreshes(&[(1, "queues.root.queues = ['c', 'b', 'a'], queues.'root.c'.capacity = 0")]);
    let names: Vec<_> = added[0].as_ref().unwrap().root.children.iter().map(|queue| &queue.name).collect();
    assert_eq!(names, ["a", "b", "c"]);
}

#[test]
fn a_child_stays_stopped_when_its_parent_restarts() {
    let outcomes = refreshes(&[(1, "queues.'root.b'.state = 'STOPPED'"), (2, "queues.'root.b'.state = 'RUNNING'")]);
    let b = &outcomes[1].as_ref().unwrap().root.children[1];
    assert_eq!((b.state, b.children[0].state), (QueueState::Running, QueueState::Stopped));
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
    // Hadoop does not ask whether `root.b` has drained, since its own key says STOPPED.
    assert_eq!(last.must_drain, ["root.a", "root.b.x"]);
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
