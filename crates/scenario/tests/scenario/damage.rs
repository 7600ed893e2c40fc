//! Whatever is done to a file, reading and editing it never panic, and an edit never breaks its TOML.

use headroom_scenario::catalog::{own, queue};
use headroom_scenario::edit::{Document, List};
use headroom_scenario::merge::{Merged, Source};
use headroom_scenario::{Section, load};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::edit::SAMPLE;

const SCRAPS: &[&str] = &[
    "",
    "\n",
    "\"",
    ".",
    "=",
    "[",
    "]",
    "-",
    "é",
    "0",
    "nan",
    "1e99",
    "9223372036854775807",
    "[]",
    "[1]",
    "{}",
    "true",
    "root",
    "w",
    "${",
    "<",
    "queues",
    "nodes",
    "tasks",
    "set",
    "am",
    "labels",
    "accessible-node-labels.",
    "\nqueues = 'a,a'",
];

/// Replaces some words and signs of a text.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let tokens: Vec<_> = text.as_bytes().chunk_by(|left, right| is_word(left) && is_word(right)).collect();
    prop::collection::vec((0..tokens.len(), prop::sample::select(SCRAPS)), 1..4).prop_map(move |changes| {
        let mut tokens = tokens.clone();
        changes.into_iter().for_each(|(index, scrap)| tokens[index] = scrap.as_bytes());
        String::from_utf8(tokens.concat()).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scenario_loads_or_says_where_it_is_wrong(text in damaged(SAMPLE)) {
        let loaded = load(&text);
        prop_assert_eq!(loaded.scenario.is_none(), loaded.problems.iter().any(|problem| problem.is_error()));
        prop_assert!(loaded.problems.iter().filter_map(|problem| problem.span.clone()).all(|span| span.end <= text.len()));
    }

    #[test]
    fn edits_leave_toml(text in damaged(SAMPLE), change in damaged("queues.\"root.batch\".ordering-policy=fair")) {
        let Ok(mut document) = Document::parse(&text) else { return Ok(()) };
        document.write_supplied(&load(&text).supplied);
        _ = document.apply_override(&change);
        _ = document.add_queue("root.batch", "x");
        _ = document.rename_queue("root.batch", "y");
        _ = document.remove_queue("root.adhoc");
        _ = document.set(&queue::LABEL_CAPACITY.of_label("root.y", "gpu"), "100");
        _ = document.set(&own::MASTER_MEMORY.of(Section::App(0)), "2GB");
        [List::Nodes, List::Apps, List::Tasks(0), List::Events].into_iter().for_each(|list| drop(document.add(list)));
        document.remove(&Section::App(0));
        prop_assert!(Document::parse(&document.to_string()).is_ok(), "{}", document);
    }

    #[test]
    fn a_merge_gives_toml_or_a_reason(scenario in damaged(SAMPLE)) {
        for texts in [[SAMPLE, &scenario], [&scenario, SAMPLE]] {
            let mut merged = Merged::of(&texts.map(|text| Source { name: String::new(), text: text.into() }));
            let mut document = None;
            (0..2).for_each(|source| merged.add_scenario(source, &mut document));
            merged.finish(document.unwrap_or_default().to_string());
            prop_assert!(merged.text.map_or(!merged.problems.is_empty(), |text| Document::parse(&text).is_ok()));
        }
    }
}
