//! The request-aware selector meets YARN-4108's three requirements, in eager and in lazy mode.

use crate::lazy::{EIGHT_OR_ONE, FAIR, INSIDE, ONE_LEAF};
use crate::{EAGER, LAZY, Run, debate, hasty, run};

fn in_both_modes(text: &str, overrides: &[&str], check: impl Fn(Run)) {
    for mode in [EAGER, LAZY] {
        let run = run(text, &[overrides, &[mode, "policy.selector=request-aware"]].concat());
        assert_eq!(run.summary.wasted_kills, 0);
        check(run);
    }
}

#[test]
fn it_clears_one_node_where_hadoop_scatters() {
    in_both_modes(&debate("4108-scattered-lazy"), &[], |run| {
        assert_eq!((run.summary.marks, run.times("mark", "batch")[0]), (4, 21));
        assert_eq!(run.nodes("kill", "batch"), run.nodes("allocate", "query").repeat(4));
        assert_eq!(run.times("allocate", "query"), run.times("kill", "batch")[..1]);
    });
}

#[test]
fn one_large_victim_is_fewer_than_eight_small() {
    in_both_modes(&hasty(EIGHT_OR_ONE), &[], |run| assert_eq!((run.summary.kills, run.held(["query"])), (1, [8])));
}

#[test]
fn a_victim_may_be_larger_than_the_budget_and_than_the_excess() {
    let text = debate("4108-big-victim");
    in_both_modes(&text, &[], |run| assert_eq!(run.held(["batch", "query"]), [24, 8]));
    let small = ["apps.query.tasks.0.memory=1GB", "apps.query.tasks.0.count=3"];
    in_both_modes(&text, &small, |run| assert_eq!((run.summary.kills, run.held(["query"])), (1, [3])));
}

#[test]
fn it_takes_no_queue_below_its_guarantee() {
    let shares = ["queues.\"root.a\".capacity=80", "queues.\"root.b\".capacity=20", "apps.query.tasks.0.memory=1GB"];
    in_both_modes(&debate("4108-big-victim"), &shares, |run| assert_eq!(run.summary.marks, 0));
}

#[test]
fn it_clears_a_node_for_a_reservation_among_fragments() {
    in_both_modes(&debate("4108-reservation-lazy"), &[], |run| {
        assert_eq!((run.summary.kills, run.held(["query"])), (6, [8]))
    });
}

#[test]
fn it_stops_at_the_user_limit_even_with_raw_pending() {
    in_both_modes(&debate("4108-user-limit"), &["policy.raw-pending=true"], |run| {
        assert_eq!((run.summary.marks, run.summary.kills), (2, 2))
    });
}

#[test]
fn it_makes_room_under_a_parents_maximum() {
    in_both_modes(&debate("4108-parent-maximum"), &[], |run| assert_eq!(run.held(["first", "second"]), [8, 2]));
}

#[test]
fn it_kills_only_where_the_request_can_run() {
    let text = debate("4108-hard-locality-eager");
    assert!(run(&text, &[]).summary.wasted_kills > 20);
    let anywhere =
        ["apps.query.tasks.0.racks=[]", "apps.query.tasks.0.relax-locality=true", "apps.query.blacklist=[\"r1\"]"];
    let constrained = text.replace("racks = [\"r2\"]\nrelax-locality = false", "constraints = [\"disk=ssd\"]");
    for (text, overrides) in
        [(&text, &[][..]), (&text, &anywhere), (&constrained, &["nodes.1.attributes=[\"disk=ssd\"]"])]
    {
        in_both_modes(text, overrides, |run| {
            assert_eq!((run.summary.kills, run.count("finish", "query")), (4, 4));
            assert!(run.nodes("kill", "batch").iter().all(|&node| node > 2));
        });
    }
}

#[test]
fn it_preempts_inside_a_queue_by_priority_by_user_and_for_fairness() {
    let text = hasty(ONE_LEAF);
    let by_user = ["apps.new.user=other", "queues.\"root.default\".minimum-user-limit-percent=50"];
    for (overrides, held) in [
        (&[INSIDE, "apps.new.priority=5", "apps.new.tasks.0.count=6"][..], [14, 6]),
        (&[INSIDE, by_user[0], by_user[1]], [11, 9]),
        (&[FAIR, "policy.app-fair=true"], [10, 10]),
    ] {
        in_both_modes(&text, overrides, |run| {
            assert_eq!((run.held(["old", "new"]), run.summary.kills), (held, held[1] as u64))
        });
    }
}

#[test]
fn room_that_frees_itself_goes_to_the_request_and_spares_the_victims() {
    let text = debate("4108-scattered-lazy");
    in_both_modes(&text, &["apps.batch.tasks.0.duration=25s"], |run| {
        assert_eq!((run.summary.marks, run.summary.kills), (4, 0));
        assert!(run.times("allocate", "query")[0] < 36);
    });
}

#[test]
fn marks_are_revoked_when_the_request_goes_away() {
    let text = debate("4108-scattered-lazy")
        + "\n[[events]]\nat = \"25s\"\nkill-app = \"query\"\n[[apps]]\nname = \"idle\"\nqueue = \"b\"\nsubmit = \"1m\"\nam = false";
    in_both_modes(&text, &["policy.revoke=true"], |run| {
        assert_eq!((run.times("unmark", "batch"), run.summary.kills), (vec![27; 4], 0))
    });
}
