use std::sync::Arc;

use headroom_analysis::view::Subject;
use headroom_review::expect::{Claim, Suite, Verdict, expectations, judge};
use headroom_review::{Measure, trial};
use headroom_scheduler::{Container, ContainerEvent, Decision, Id};
use headroom_sim::{Entry, Simulation};

use crate::{CONTENDED, figure, valid};

/// etl fills the cluster, and a query then claims its guarantee.
const CLAIMED: &str = r#"
duration = "10m"
preemption = { enabled = true, natural_termination_factor = 1.0, total_preemption_per_round = 0.5 }
scheduler.maximum-am-resource-percent = 0.5
nodes = [{ count = 2 }]
queues."root.batch" = { capacity = 50, user-limit-factor = 2 }
queues."root.adhoc" = { capacity = 50 }
apps = [
    { name = "etl", queue = "batch", user = "ana", tasks = [{ count = 15, duration = "4m" }] },
    { name = "query", queue = "adhoc", submit = "30s", tasks = [{ count = 3, duration = "1m" }] },
]
variants = [{ name = "off", set.preemption.enabled = false }]
"#;

#[track_caller]
fn verdict(claim: &str) -> Verdict {
    judge(&valid(CLAIMED, 0).into(), &[claim.parse().unwrap()], &|_| ()).unwrap().remove(0)
}

#[test]
fn claims_are_true_or_false_of_a_run() {
    let pairs = [
        ("at 0:29, containers of app etl = 16", "at 0:29, containers of app query > 0"),
        ("at 29s, memory of user ana = 100%", "at 0:00:29, memory of node n1 < 8GB"),
        ("am-kills = 0", "kills of queue batch == 0"),
        ("at 0:30, kills = 0", "by 2m, kills ≤ 3"),
        ("by 2:00, containers of queue root.adhoc >= 4", "by 0:40, containers of queue adhoc >= 1"),
        ("always, memory of queue adhoc <= 4GB", "always, memory of queue batch <= 50%"),
        ("from 0:20 to 0:40, containers = 16", "from 0:20, containers = 16"),
        ("ever, marked of app etl > 0", "ever, marked of app query > 0"),
        ("at 0:31, pending of queue adhoc = 1GB", "at 0:31, guarantee of queue adhoc != 8GB"),
        ("at 0:40, ideal of queue batch = 15GB", "at 0:40, maximum of queue batch < 100%"),
        ("next kill is queue batch", "after 0, next allocation is app query"),
        ("not next eviction is app etl", "after 9:00, next kill is app etl"),
        ("no kill-loop", "not no kill-loop"),
        ("time-to-guarantee-max of queue adhoc < 2m", "time-to-guarantee-max of queue adhoc <= 10s"),
        ("kills of queue root > 0", "not at 0:10, wait of queue adhoc > 1s"),
    ];
    for (holds, fails) in pairs {
        assert!(verdict(holds).is_met, "{holds}: {:?}", verdict(holds));
        assert!(!verdict(fails).is_met, "{fails}: {:?}", verdict(fails));
    }
}

#[test]
fn a_verdict_has_the_moment_of_the_log() {
    let mut log: Vec<Entry> = Vec::new();
    Simulation::new(valid(CLAIMED, 0).into()).run(&mut log);
    let kills = log.iter().filter_map(|entry| match entry.decision {
        Decision::Container(ContainerEvent::Kill(_), victim) => Some((entry.at, victim.id)),
        _ => None,
    });
    let kills: Vec<_> = kills.collect();
    let (at, victim) = kills[0];
    let next = verdict(&format!("after 0:30, next kill is etl #{}", victim.number));
    assert_eq!((next.is_met, next.moment.at, next.subject), (true, at, Some(Subject::from(victim))));
    assert_eq!(verdict("kills = 0").moment.at, at);
    assert_eq!(verdict("kills <= 1").moment.at, kills[1].0);
    assert_eq!(verdict("from 0:20, containers of app etl = 16").moment.at, at);
}

#[test]
fn levels_equal_a_count_on_the_nodes() {
    for (seed, lazy) in [(1, false), (2, true), (3, true)] {
        let text = crate::changed(CONTENDED, &[&format!("scheduler.lazy-preemption-enabled={lazy}")]);
        let scenario = Arc::new(valid(&text, seed));
        let (mut simulation, mut claims) = (Simulation::new(Arc::clone(&scenario)), Vec::<Claim>::new());
        for second in (0..400).step_by(7) {
            while simulation.step_until(second * 1000, &mut ()) {}
            let scheduler = simulation.state().scheduler;
            let held = || scheduler.nodes().ids().flat_map(|node| scheduler.containers_on(node));
            let count = |is_so: fn(&&Container) -> bool| held().filter(|it| !it.is_reservation).filter(is_so).count();
            let on_first = held().filter(|it| it.node.index() == 0 && !it.is_reservation);
            let facts = [
                format!("containers = {}", count(|_| true)),
                format!("killable = {}", count(|it| it.killable_at.is_some())),
                format!("reservations = {}", scheduler.nodes().iter().filter(|it| it.reservation.is_some()).count()),
                format!("memory of node n1 = {}MB", on_first.map(|it| it.size.memory).sum::<i64>()),
            ];
            claims.extend(facts.map(|fact| format!("at {second}s, {fact}").parse::<Claim>().unwrap()));
        }
        for (claim, verdict) in claims.iter().zip(judge(&scenario, &claims, &|_| ()).unwrap()) {
            assert!(verdict.is_met, "seed {seed}, {claim}: {}", verdict.found);
        }
    }
}

#[test]
fn measures_equal_those_of_a_trial() {
    let outcome = trial(CLAIMED, None).unwrap();
    for measure in [Measure::LostWork, Measure::Starvation, Measure::WaitP95, Measure::Utilisation] {
        for scope in ["", " of queue adhoc", " of user ana", " of app query"] {
            let metric = [measure.key(), scope].concat();
            assert_eq!(verdict(&format!("{metric} >= 0")).value, Some(figure(&outcome, &metric)), "{metric}");
        }
    }
}

#[test]
fn an_expectation_holds_for_its_variant_and_all_its_seeds() {
    let tables = r#"
[[expect]]
that = ["kills = 0", "start of app query < 1m"]
variant = "off"
[[expect]]
that = "at 0:20, containers of app etl = 16"
seeds = 8
"#;
    let suite = Suite::of(&[CLAIMED, tables].concat()).unwrap();
    let checked = suite.check().unwrap();
    assert_eq!(checked.iter().map(|it| it.verdict.is_met).collect::<Vec<_>>(), [true, false, false]);
    let too_small: Vec<_> =
        (1..=8).filter(|&seed| valid(CLAIMED, seed).apps.iter().next().unwrap().tasks[0].count < 15).collect();
    assert_eq!((checked[2].run.seed, checked[2].broken_runs as usize), (Some(too_small[0]), too_small.len()));
    for broken in &checked[1..] {
        let alone = Suite::of(&suite.scenario_of(broken)).unwrap().check().unwrap();
        assert_eq!(alone.into_iter().map(|it| it.verdict).collect::<Vec<_>>(), std::slice::from_ref(&broken.verdict));
    }
}

#[test]
fn a_slip_is_an_error_on_its_line() {
    let slips = [
        ("that = 'kils = 0'", "Did you mean `kills`?"),
        ("that = 'kills'", "compares nothing"),
        ("that = 'wait <= 60'", "not a time"),
        ("that = 'memory <= 8'", "needs a unit"),
        ("that = 'always, kills = 0'", "only with `at`"),
        ("that = 'at 2:00 kills = 0'", "comma"),
        ("that = 'from 2m to 1m, containers = 0'", "ends before"),
        ("that = 'no kills'", "`kills = 0`"),
        ("that = 'kills of node n1 = 0'", "There is no `kills of node n1`"),
        ("that = 'kills of queue adhco = 0'", "Did you mean `adhoc`?"),
        ("that = 'next kill is node n3'", "n1 to n2"),
        ("that = 'at 11m, kills = 0'", "past the scenario's duration"),
        ("that = 'kills = 0'\nvariant = 'of'", "Did you mean `off`?"),
        ("taht = 'kills = 0'", "Did you mean `that`?"),
        ("that = 3", "is text"),
    ];
    for (table, told) in slips {
        let text = format!("{CLAIMED}[[expect]]\n{table}");
        let problem = Suite::of(&text).map_err(|mut all| all.remove(0)).and_then(|suite| suite.check()).unwrap_err();
        assert!(problem.to_string().contains(told), "{table}: {problem}");
        assert_eq!(problem.line(&text), Some(CLAIMED.lines().count() + 2), "{table}");
    }
    for text in ["[expect]\nthat = 'kills = 0'", "expect = ['kills = 0']", "[[expect]]"] {
        assert!(expectations(text).is_err(), "{text}");
    }
}
