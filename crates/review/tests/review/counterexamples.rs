use headroom_review::Variant;
use headroom_review::expect::Suite;
use headroom_review::search::{Aim, Counterexample, Harm, Search, USUAL_ATTEMPTS};
use headroom_review::trial;

use crate::{CONTENDED, changed, figure, valid};

/// No nodes, queues or apps: the search gets no help.
const PREEMPTING: &str = "preemption.enabled = true\n";
const LAZY: &str = "scheduler.lazy-preemption-enabled=true";

fn variant(name: &str, overrides: &[&str]) -> Variant {
    Variant { name: name.into(), overrides: overrides.iter().map(|&it| it.into()).collect(), spans: Vec::new() }
}

fn breaking(claim: &str) -> Aim {
    Aim { a: None, b: Variant::default(), harm: Harm::Breaks(claim.parse().unwrap()) }
}

fn find(text: &str, aim: Aim, attempts: u32) -> Option<Counterexample> {
    let search = Search::new(text, vec![aim], false).unwrap();
    let hit = (0..attempts).find_map(|attempt| search.attempt(attempt))?;
    Some(search.shrink(&hit, &|texts, test| texts.iter().map(test).collect()))
}

#[track_caller]
fn assert_small(found: &Counterexample) {
    let scenario = valid(&found.scenario, 0);
    assert!(scenario.nodes.len() <= 4 && scenario.apps.len() <= 3, "{}", found.scenario);
}

fn verdicts(found: &Counterexample) -> Vec<bool> {
    Suite::of(&found.scenario).unwrap().check().unwrap().iter().map(|checked| checked.verdict.is_met).collect()
}

#[test]
fn an_eager_kill_loop_is_found_unaided() {
    let found = find(PREEMPTING, breaking("no kill-loop"), USUAL_ATTEMPTS).unwrap();
    assert_small(&found);
    assert_eq!(verdicts(&found), [false]);
    assert!(figure(&trial(&found.scenario, None).unwrap(), "wasted-kills") >= 2.0, "{}", found.scenario);
}

#[test]
fn lazy_preemption_starves_a_request_that_eager_serves() {
    let harm = Harm::Breaks("time-to-guarantee-max <= 5m".parse().unwrap());
    let aim = Aim { a: Some(variant("eager", &[])), b: variant("lazy", &[LAZY]), harm };
    let found = find(PREEMPTING, aim, USUAL_ATTEMPTS).unwrap();
    assert_small(&found);
    assert_eq!(verdicts(&found), [true, false]);
    let [eager, lazy] = [&[][..], &[LAZY]].map(|overrides| trial(&changed(&found.scenario, overrides), None).unwrap());
    let is_starved = |app: &headroom_scenario::App| {
        let start = format!("start of app {}", app.name);
        figure(&lazy, &start) > figure(&eager, &start) + 120.0
    };
    assert!(valid(&found.scenario, 0).apps.iter().any(is_starved), "{}", found.scenario);
}

#[test]
fn b_is_worse_by_the_margin() {
    let harm = Harm::worsens("start".parse().unwrap(), Some("2m")).unwrap();
    let aim = Aim { a: Some(variant("eager", &[])), b: variant("lazy", &[LAZY]), harm };
    let found = find(PREEMPTING, aim, USUAL_ATTEMPTS).unwrap();
    assert_small(&found);
    let start = |overrides| figure(&trial(&changed(&found.scenario, overrides), None).unwrap(), "start");
    assert!(start(&[LAZY]) > start(&[]) + 120.0, "{}", found.scenario);
}

#[test]
fn what_cannot_happen_is_not_found() {
    assert_eq!(find("", breaking("kills = 0"), 30), None);
    let harm = Harm::worsens("lost-work".parse().unwrap(), None).unwrap();
    assert_eq!(find(PREEMPTING, Aim { a: Some(variant("a", &[])), b: variant("b", &[]), harm }, 10), None);
}

#[test]
fn settings_and_written_queues_stay() {
    let found = find(CONTENDED, breaking("kills of queue c = 0"), USUAL_ATTEMPTS).unwrap();
    assert_eq!(valid(&found.scenario, 0).settings, valid(CONTENDED, 0).settings);
    assert_eq!(verdicts(&found), [false]);
}

#[test]
fn a_name_that_no_scenario_has_is_refused() {
    let refusal = Search::new(CONTENDED, vec![breaking("kills of queue nowhere = 0")], false).unwrap_err();
    assert_eq!(refusal.message, "There is no queue `nowhere`.");
}

#[test]
fn a_misspelt_change_is_refused() {
    let aim = Aim { b: variant("b", &["scheduler.lazy-preemption=true"]), ..breaking("kills = 0") };
    assert!(Search::new(PREEMPTING, vec![aim], false).unwrap_err().message.starts_with("No run reads"));
}

#[test]
fn each_app_of_a_counterexample_could_run_alone() {
    let found = find(PREEMPTING, breaking("start <= 2m"), USUAL_ATTEMPTS).unwrap();
    let scenario = valid(&found.scenario, 0);
    let room = scenario.scheduler().cluster_size().memory;
    for app in scenario.apps.iter() {
        let largest = app.tasks.iter().map(|tasks| tasks.size.memory).max().expect("it has tasks");
        assert!(largest + app.master.unwrap_or_default().memory <= room, "{}", found.scenario);
    }
}
