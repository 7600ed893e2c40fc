use headroom_review::parting::{Parting, first_difference};
use headroom_review::report::{Evidence, Report, csv};
use headroom_review::{Judgement, Plan, Review, Side, View};
use headroom_scenario::link;
use headroom_sim::log;
use serde_json::Value;

use crate::{CONTENDED, changed, valid};

/// Without preemption `second` waits for `first`'s tasks to end. With it, four of those die at 0:27.
const CONTEST: &str = r#"
duration = "10m"
scheduler.per-node-heartbeat.maximum-offswitch-assignments = 100
preemption = { natural_termination_factor = 1.0, total_preemption_per_round = 1.0 }
nodes = [{ memory = "8GB" }]
queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
apps = [
    { name = "first", queue = "a", am = false, tasks = [{ count = 8, duration = "2m" }] },
    { name = "second", queue = "b", am = false, submit = "10s", tasks = [{ count = 4, duration = "30s" }] },
]
measures = ["start of app second", "lost-work"]
variants = [{ name = "Preempt", set.preemption.enabled = true }]
"#;

fn review(plan: Plan) -> Review {
    let pairs = plan.runs().into_iter().map(|seed| plan.run(seed, &|_| ()).unwrap()).collect();
    Review::new(plan, pairs)
}

fn plan(a: &str, b: &str, seeds: u32) -> Plan {
    Plan { seeds, ..Plan::of([a, b].map(|text| Side { name: "x".into(), text: text.into() })).unwrap() }
}

#[test]
fn a_policy_does_not_differ_from_itself() {
    let review = review(plan(CONTENDED, CONTENDED, 4));
    assert!(review.rows.iter().chain(&review.apps).all(|row| row.judgement == Judgement::Same));
    assert_eq!(review.verdict().to_string(), "No difference: A and B are equal on every measure.");
    let parting = Parting::of(review.plan.scenarios(Some(1)).unwrap(), Some("job"), &|_| ());
    assert!(parting.forks.is_empty() && parting.differences.is_empty() && parting.setback.is_none());
}

#[test]
fn noise_is_no_clear_difference() {
    let review = review(plan(CONTENDED, &changed(CONTENDED, &["preemption.monitoring_interval=3001"]), 4));
    assert!(review.rows.iter().any(|row| row.judgement == Judgement::Unclear));
    assert_eq!(review.verdict().to_string(), "There is no clear difference between A and B.");
}

#[test]
fn a_verdict_names_the_gain_and_who_pays() {
    let plan = Plan::of_variants(CONTEST, [0, 1]).unwrap();
    assert_eq!(
        review(plan.clone()).verdict().to_string(),
        "B starts second’s first task 1 min 33 s sooner, but raises lost work by 104 GB·s. first finishes 57 s later."
    );
    let review = review(Plan { seeds: 20, ..plan });
    let judgements: Vec<_> = review.rows.iter().map(|row| row.judgement).collect();
    assert_eq!(judgements, [Judgement::Better, Judgement::Worse, Judgement::Same]);
    assert_eq!(review.worse_apps().map(|row| row.metric.scope.name()).collect::<Vec<_>>(), ["first"]);
}

#[test]
fn a_task_dies_here_and_lives_there() {
    let scenarios = Plan::of_variants(CONTEST, [0, 1]).unwrap().scenarios(None).unwrap();
    let parting = Parting::of(scenarios, Some("first"), &|_| ());
    assert_eq!(parting.forks.iter().map(|fork| fork.at).collect::<Vec<_>>(), [12_000, 27_000]);
    assert!(parting.forks[0].sides[1].caption.to_string().starts_with("A round marks first #8"));
    assert_eq!(parting.death_counts, [0, 4]);
    assert_eq!(parting.deaths[0].text().to_string(), "first’s task 8 dies in B, and lives in A.");
    assert_eq!(parting.setback.unwrap().moment, parting.deaths[0].moment);
}

#[test]
fn the_first_difference_is_that_of_the_logs() {
    let lazy = changed(CONTENDED, &["scheduler.lazy-preemption-enabled=true"]);
    for seed in 1..=5 {
        let scenarios = [CONTENDED, &lazy].map(|text| std::sync::Arc::new(valid(text, seed)));
        let [a, b] = scenarios.clone().map(log::of);
        let time = |line| serde_json::from_str::<Value>(line).unwrap()["t"].as_u64().unwrap();
        let expected = a.lines().zip(b.lines()).find(|(a, b)| a != b).map(|(a, b)| time(a).min(time(b)));
        assert_eq!(first_difference(scenarios), expected, "seed {seed}");
    }
}

fn reports(text: &str, seeds: u32) -> [String; 3] {
    let review = review(Plan { seeds, ..Plan::of_variants(text, [0, 1]).unwrap() });
    let evidence = Evidence::gather(&review.plan, review.suspect()).unwrap();
    let report = Report { review: &review, evidence: &evidence, base: "page", source: Some((text, View::first(2))) };
    [report.markdown(), report.html(), csv(&review)]
}

#[test]
fn a_reports_links_reproduce_it_and_lead_into_the_worst_seed() {
    let [markdown, ..] = reports(CONTEST, 5);
    let follow = |label: &str| {
        let address = markdown.split(label).nth(1).and_then(|rest| rest.split(['(', ')']).nth(1));
        link::decode(address.unwrap()).unwrap()
    };
    let whole = follow("[Open this review]");
    let plan = Plan::of_variants(&whole.scenario, View::parse(&whole.selection.unwrap()).unwrap().sides).unwrap();
    assert_eq!(review(plan).rows, review(Plan { seeds: 5, ..Plan::of_variants(CONTEST, [0, 1]).unwrap() }).rows);

    let worst = follow("[or in B]");
    let log = log::of(headroom_scenario::load(&worst.scenario).scenario.unwrap().into());
    assert!(worst.scenario.contains("seed = "));
    assert!(log.contains(&format!("{{\"t\":{},\"event\":\"kill\",\"app\":\"first\"", worst.moment.unwrap().0)));
}

#[test]
fn names_stay_text() {
    let name = "=<img src=x>|`@me` [a](b)";
    let [markdown, html, csv] = reports(&CONTEST.replace("first", name).replace("Preempt", name), 3);
    assert!(html.contains("=&lt;img src=x&gt;") && !html.contains("<img"));
    assert!(csv.contains(&format!("app,'{name},turnaround,mean,")) && !csv.contains(",="));
    let outside_code =
        markdown.replace(&format!("`` {name} ``"), "").replace(&format!("`` {} ``", name.replace('|', "\\|")), "");
    let outside_code: String = outside_code.split("``").step_by(2).collect();
    assert!(markdown.contains(name) && !outside_code.contains("<img") && !outside_code.contains("@me"), "{markdown}");
}
