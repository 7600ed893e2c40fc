//! Each finding on a scenario that has it, and none on those that are healthy.

use headroom_analysis::Recording;
use headroom_analysis::findings::{Finding, Kind, find};
use headroom_analysis::view::{Query, Subject};
use headroom_proof::{amended, load};

use crate::{file, random_scenarios};

fn findings(text: &str) -> Vec<Finding> {
    let scenario = headroom_scenario::load(text).into_result().unwrap();
    let until = scenario.duration;
    find(scenario.into(), until, &|_| ())
}

fn debate(name: &str, overrides: &[&str]) -> String {
    amended(&file(&format!("tests/hadoop/debates/{name}")), overrides).unwrap()
}

fn having(kind: Kind) -> String {
    let selector = "preemption.select_based_on_reserved_containers=true";
    let own = |name: &str| file(&format!("tests/hadoop/findings/{name}"));
    match kind {
        Kind::KillLoop => debate("4108-hard-locality-eager", &[]),
        Kind::WastedKills | Kind::StrandedFragments => debate("4108-scattered-eager", &[]),
        Kind::MasterDeadlock => own("am-deadlock"),
        Kind::IdleRoom => file("web/examples/user-limits"),
        Kind::ZeroGuarantee => own("zero-guarantee"),
        Kind::HeldUpRefresh => file("tests/hadoop/corners/still-draining"),
        Kind::HalfRefresh => file("tests/hadoop/corners/half-refreshed"),
        Kind::StaleMarks => debate("4108-stale-mark", &[]),
        Kind::ReservationShutsGate => debate(
            "4108-scattered-lazy",
            &[
                "queues.\"root.a\".capacity=75",
                "queues.\"root.b\".capacity=25",
                "preemption.max_ignored_over_capacity=0",
                "apps.query.tasks.0.memory=8GB",
                "policy.mend-reservation-room=true",
                "policy.revoke=true",
                "policy.mend-overshoot=true",
                selector,
            ],
        ),
        Kind::NoRoomToReserve => debate("4108-scattered-lazy", &[selector]),
        Kind::LapsedWarning => debate("4108-balance-default-wait", &[]),
        Kind::OverfullNode => debate("4108-same-leaf-lazy", &[]),
        Kind::LimitOverrun => own("limit-overrun"),
        Kind::Overshoot => file("web/examples/selectors-overshoot"),
        Kind::RackOnly => debate("4287-rack-only", &[]),
        Kind::PhantomDemand => own("phantom-demand"),
        Kind::LingeringWeight => own("lingering-weight"),
        Kind::ServedWhileHeldBack => own("served-while-held-back"),
        Kind::OpportunisticVictim => own("opportunistic-victim"),
        Kind::LostRound => {
            amended(&own("opportunistic-victim"), &["preemption.intra-queue-preemption.enabled=true"]).unwrap()
        }
        Kind::LostWarnings => own("lost-warnings"),
        Kind::UnpaidPromotion => own("unpaid-promotion"),
        Kind::DeadBorrower => own("dead-borrower"),
        Kind::EmptyParent => file("tests/hadoop/corners/empty-parent"),
        Kind::ForgottenUser => own("forgotten-user"),
        Kind::VirtualMemory => own("virtual-memory"),
    }
}

fn finding(text: &str, kind: Kind) -> Option<Finding> {
    findings(text).into_iter().find(|finding| finding.kind == kind)
}

#[test]
fn each_kind_is_raised_where_it_happens() {
    let missed: Vec<_> = Kind::ALL.iter().filter(|&&kind| finding(&having(kind), kind).is_none()).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn each_mend_removes_its_finding() {
    for &kind in Kind::ALL {
        if let Some(mend) = kind.mend_override() {
            assert_eq!(finding(&amended(&having(kind), &[mend]).unwrap(), kind), None);
        }
    }
}

#[test]
fn a_finding_leads_to_its_moment_and_subject() {
    let text = having(Kind::WastedKills);
    let Finding { moment, subject, cases, text: words, .. } = finding(&text, Kind::WastedKills).unwrap();
    assert_eq!(
        words.to_string(),
        "batch #32 is killed on n1. Two heartbeats later, no app that it died for has been given room there."
    );
    assert_eq!(subject, Subject::Container { app: 0, attempt: 1, number: 32 });
    let mut recording = Recording::new(load(&text).unwrap());
    while !recording.extend(1000) {}
    assert_eq!(cases, recording.summary().wasted_kills);
    let caption = recording.frame(Query { moment, ..Query::default() }).caption.text.to_string();
    assert!(caption.contains("batch #32") && caption.contains("kill"), "{caption}");
}

#[test]
fn a_deadlock_under_a_queues_maximum_is_not_just_idle_room() {
    let text = amended(&having(Kind::MasterDeadlock), &["nodes.0.count=2", "queues.\"root.a\".maximum-capacity=50"]);
    let found = findings(&text.unwrap());
    assert_eq!(found.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Kind::MasterDeadlock]);
}

#[test]
fn healthy_examples_raise_nothing() {
    let examples = [
        "app-priorities",
        "attributes",
        "blank",
        "borrowed-label",
        "dominant-resource",
        "exclusive-label",
        "executor-pool",
        "fair-ordering",
        "gpus",
        "hand-back",
        "locality",
        "mapreduce",
        "node-added",
        "node-lost",
        "refresh-preemption",
        "selector-app-priority",
        "weights",
    ];
    let others = ["debates/3510-fair", "debates/4108-one-node-lazy", "node-queues/promotion", "node-queues/reclaiming"];
    let paths = examples.map(|name| format!("web/examples/{name}"));
    for path in paths.into_iter().chain(others.map(|name| format!("tests/hadoop/{name}"))) {
        assert_eq!(findings(&file(&path)), [], "{path}");
    }
}

/// Work that comes in waves fills the cluster and waits its turn, which is no fault.
#[test]
fn busy_workloads_without_limits_raise_nothing() {
    for seed in 1..=20_u64 {
        let mut text = "[[nodes]]\ncount = 12\nmemory = \"16GB\"\n[scheduler]\nmaximum-am-resource-percent = 0.5\n\
                        user-limit-factor = 10\n"
            .to_owned();
        for app in 0..12 {
            let pick = |range: u64| (seed * 7919 + app * 104_729) % range;
            text += &format!(
                "[[apps]]\nname = \"job{app}\"\nqueue = \"q{}\"\nsubmit = \"{}s\"\n\
                 tasks = [{{ count = {}, duration = \"{}s\" }}]\n",
                pick(3),
                pick(301),
                pick(197) + 1,
                pick(89) + 10
            );
        }
        assert_eq!(findings(&text), [], "seed {seed}");
    }
}

#[test]
fn with_every_mend_on_no_mended_quirk_is_raised() {
    for (seed, text) in random_scenarios(60) {
        let text = amended(&text, &headroom_proof::generator::switches::all_mends()).unwrap();
        assert_eq!(findings(&text).into_iter().find(|finding| finding.kind.mend().is_some()), None, "seed {seed}");
    }
}
