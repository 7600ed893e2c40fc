use headroom_scenario::catalog::positions::{ANY_RULE, DEBATES, Origin};
use headroom_scenario::catalog::{self, Kind, Scope};
use headroom_scenario::edit::{Document, NewEvent};
use headroom_scenario::{Action, rule};
use headroom_scheduler::policy::{KillGate, Operator, Term, Victims};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{TWO_QUEUES, problems, valid};

#[test]
fn every_switch_is_in_a_debate_with_every_position() {
    let switches = || DEBATES.iter().flat_map(|debate| debate.switches);
    for setting in catalog::in_scope(Scope::Policy) {
        let switch = switches().find(|switch| switch.setting == setting).expect(setting.key);
        let mut expected = if setting.kind == Kind::Flag { vec!["false", "true"] } else { setting.choices().to_vec() };
        let mut listed: Vec<_> =
            switch.positions.iter().map(|it| it.value).filter(|&value| value != ANY_RULE).collect();
        expected.sort();
        listed.sort();
        assert_eq!(listed, expected, "{}", setting.key);
        let mut shipped = switch.positions.iter().filter(|position| position.origin == Origin::Shipped);
        assert!(shipped.all(|position| Some(position.value) == setting.default), "{}", setting.key);
    }
}

fn postfix(text: &str) -> Vec<String> {
    let Ok(Victims::Rule(rule)) = rule::parse(text) else { panic!("{text}") };
    let word = |term: &Term| match term {
        Term::Number(number) => number.to_string(),
        Term::Fact(fact) => format!("{fact:?}"),
        Term::Operator(operator) => format!("{operator:?}"),
    };
    rule.keys.iter().map(|terms| terms.iter().map(word).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_rule_reads_as_arithmetic_does() {
    assert_eq!(postfix("1 - 2 - 3 * 4"), ["1 2 Subtract 3 4 Multiply Subtract"]);
    assert_eq!(postfix(" -App.Use*.5 ,\n max( 1, (2) ) "), ["0 AppUse Subtract 0.5 Multiply", "1 2 Max"]);
    assert_eq!(postfix("1 < 2 || !3 && 4 != 5"), ["1 2 Less 0 3 Equal 4 5 Unequal And Or"]);
    assert_eq!(rule::parse(" Level "), Ok(Victims::Level));
    assert!(
        matches!(rule::parse("1 >= 2"), Ok(Victims::Rule(rule)) if rule.keys[0][2] == Term::Operator(Operator::AtLeast))
    );
}

#[test]
fn a_mistake_in_a_rule_is_pointed_at() {
    for (text, place, said) in [
        ("levl", "levl", "`level`"),
        ("2 * container.agee", "container.agee", "`container.age`"),
        ("size", "size", "`container.size`"),
        ("(app.use + 1", "(", "never closed"),
        ("app.use) + 1", ")", "closes nothing"),
        ("app.use +", "app.use +", "ends where"),
        ("app.use ^ 2", "^ 2", "cannot be read"),
        ("1e999", "1e999", "knows no"),
    ] {
        let problem = rule::parse(text).unwrap_err();
        assert_eq!(&text[problem.span.clone().unwrap()], place, "{problem}");
        assert!(problem.to_string().contains(said), "{problem}");
    }
    assert_eq!(problems(&format!("{TWO_QUEUES}\n[policy]\nvictims = \"app.usee\"")).len(), 1);
}

#[test]
fn a_rule_has_limits() {
    assert!(rule::parse(&("-".repeat(499) + "1")).is_ok());
    assert!(rule::parse(&("-".repeat(500) + "1")).unwrap_err().message.contains("500 bytes"));
    assert!(rule::parse(&("(".repeat(17) + "1" + &")".repeat(17))).unwrap_err().message.contains("16 deep"));
    assert!(rule::parse(&("min(1, ".repeat(16) + "1 +" + &")".repeat(16))).is_err());
}

#[test]
fn an_event_keeps_the_switches_that_it_does_not_set() {
    let text = format!("{TWO_QUEUES}\n[policy]\nrevoke = true\n[[events]]\nset.policy.victims = \"level\"");
    let headroom_scenario::Action::Refresh(Ok(after)) = &valid(&text).events[0].action else { panic!() };
    assert!(after.policy.mends.revoke && after.policy.victims == Victims::Level);
    let late = problems(&text.replace("victims = \"level\"", "executor = \"pausing\""));
    assert!(late.len() == 1 && late[0].contains("restart"), "{late:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_rule_or_a_problem_within_it(text in "([-+*/(),!<=&| é1.]|min|app.use){0,30}") {
        if let Err(problem) = rule::parse(&text) {
            prop_assert!(text.get(problem.span.unwrap()).is_some());
        }
    }
}

#[test]
fn forms_and_overrides_edit_the_policy_that_an_event_sets() {
    let gate = catalog::policy::KILL_GATE.field();
    let mut document = Document::parse(TWO_QUEUES).unwrap();
    document.add_event(1000, &NewEvent::Set(gate.clone(), "always".into()));
    document.apply_override("events.0.set.policy.victims=-container.size").unwrap();
    let text = document.to_string();
    assert!(text.contains("set.policy.kill-gate = \"always\"\nset.policy.victims = \"-container.size\""), "{text}");
    let Action::Refresh(Ok(settings)) = &valid(&text).events[0].action else { panic!("{text}") };
    assert_eq!(settings.policy.lazy.gate, KillGate::Always);

    let victims = catalog::policy::VICTIMS.field();
    document.set_change(0, &gate, "").unwrap();
    assert_eq!(document.changes(0), [(victims.clone(), "-container.size".to_owned())]);
    document.set_change(0, &victims, "").unwrap();
    assert!(document.to_string().contains("set = {}"), "{document}");
}
