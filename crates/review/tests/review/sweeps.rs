use headroom_review::sweep::{Choice, Run, Setup, Survey, Sweep};
use headroom_review::trial;

use crate::{CONTENDED, changed, figure};

/// Twelve tasks of a minute, on nodes that hold four each.
const BATCH: &str = r#"
vary = 0
nodes = [{ count = 1, memory = "8GB" }]
apps = [{ name = "etl", am = false, tasks = [{ count = 12, memory = "2GB", duration = "1m" }] }]
"#;

fn setup(axes: &[&str], goals: &[&str], seeds: u32) -> Setup {
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.into()).collect();
    Setup { axes: owned(axes), goals: owned(goals), seeds, ..Setup::default() }
}

fn survey(text: &str, setup: &Setup) -> (Survey, Vec<Choice>) {
    let sweep = Sweep::new(text, setup).unwrap();
    let take = |runs: Vec<Run>| runs.into_iter().map(|run| sweep.run(run, &|_| ())).collect();
    let survey = Survey::new(sweep.clone(), take(sweep.runs())).unwrap();
    let choices = survey.choices(take(survey.checks())).unwrap();
    (survey, choices)
}

#[test]
fn each_point_is_the_mean_of_its_trials_and_the_frontier_is_unbeaten() {
    let (wait, enabled) = ("preemption.max_wait_before_kill", "preemption.enabled");
    let (survey, _) =
        survey(CONTENDED, &setup(&[&format!("{wait}=0,30000"), &format!("{enabled}=true,false")], &[], 2));
    let means = [("0", true), ("30000", true), ("0", false), ("30000", false)].map(|(x, y)| {
        let text = changed(CONTENDED, &[&format!("{wait}={x}"), &format!("{enabled}={y}")]);
        let outcomes = [1, 2].map(|seed| trial(&text, Some(seed)).unwrap());
        ["lost-work", "starvation"].map(|metric| (figure(&outcomes[0], metric) + figure(&outcomes[1], metric)) / 2.0)
    });
    for (point, own) in survey.points.iter().zip(means) {
        assert_eq!([point.mean(0), point.mean(1)], own.map(Some));
        let is_beaten = means.iter().any(|other| other[0] <= own[0] && other[1] <= own[1] && *other != own);
        assert_eq!(point.is_on_frontier, !is_beaten);
    }
    // Without preemption nothing is lost, and with it less starves.
    assert!(survey.points[2].is_on_frontier && survey.points[..2].iter().any(|point| point.is_on_frontier));
}

#[test]
fn goals_are_checked_on_seeds_that_the_search_did_not_use() {
    let (survey, choices) =
        survey(BATCH, &setup(&["nodes.0.count=1..3"], &["makespan <= 150s", "utilisation >= 80%"], 3));
    assert_eq!(survey.points.iter().map(|point| point.score.met).collect::<Vec<_>>(), [0, 0, 3]);
    assert!(matches!(choices[..], [Choice { point: 2, .. }]) && choices[0].holds());
    let searched: Vec<_> = survey.sweep.runs().iter().map(|run| run.seed).collect();
    assert!(survey.checks().len() == 10 && survey.checks().iter().all(|run| !searched.contains(&run.seed)));
}

#[test]
fn a_lucky_seed_does_not_pass_the_check() {
    let text = BATCH.replace("vary = 0", "vary = 50");
    let tasks = figure(&trial(&text, Some(1)).unwrap(), "finished-tasks");
    let (survey, choices) = survey(&text, &setup(&["nodes.0.count=1,2"], &[&format!("finished-tasks = {tasks}")], 1));
    assert!(choices.len() == 2 && choices.iter().all(|choice| choice.searched.is_enough() && !choice.holds()));
    assert!(survey.advice(&choices).contains("seemed to meet the goals"));
}

#[test]
fn siblings_share_the_rest_and_a_refused_point_spoils_no_other() {
    let (survey, _) = survey(CONTENDED, &setup(&["queues.root.b.capacity=10,140"], &[], 0));
    let expected = ["queues.root.b.capacity=10", "queues.\"root.a\".capacity=60", "queues.\"root.c\".capacity=30"];
    assert_eq!(survey.sweep.overrides(0), expected);
    assert!(survey.sweep.write_point(0, CONTENDED).unwrap().contains("\"root.a\" = { capacity = 60,"));
    assert_eq!(survey.points.iter().map(|point| point.refusal.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_setup_lives_in_the_scenario() {
    let setup = setup(&["queues.\"root.a\".capacity=10..50"], &["kills = 0"], 4);
    let text = setup.write(CONTENDED).unwrap();
    assert_eq!(Setup::read(&text), Ok(setup));
    assert_eq!(crate::valid(&text, 0), crate::valid(CONTENDED, 0));
    assert_eq!(Setup::read("[sweep]\ngoal = 'x'").unwrap_err().hint.as_deref(), Some("Did you mean `goals`?"));
}

#[test]
fn a_misspelt_key_is_refused_and_not_found_harmless() {
    let refusal = Sweep::new(CONTENDED, &setup(&["preemption.max_wait_before_kil=1,2"], &[], 1)).unwrap_err();
    assert!(refusal.starts_with("No run reads") && refusal.contains("Did you mean"), "{refusal}");
}
