//! Whatever is done to a file, importing it gives a scenario or a reason, and exporting onto it never panics.

use headroom_import::export::{Form, export};
use headroom_scenario::edit::Document;
use headroom_scenario::merge::Source;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{forms, merged, problems, replies, xml};

const SCRAPS: [&str; 20] = [
    "",
    "\n",
    "\"",
    ".",
    "=",
    "[",
    "{}",
    "-1",
    "é",
    "0",
    "1e99",
    "9223372036854775807",
    "null",
    "root",
    "${",
    "<",
    "/>",
    ":",
    "\\",
    " ",
];

fn damaged() -> impl Strategy<Value = String> {
    let files = [xml::SCHEDULER, xml::SITE, replies::SCHEDULER, replies::NODES, replies::APPS].map(String::from);
    let texts: Vec<_> = forms::forms().into_iter().map(|(_, text)| text).chain(files.clone()).chain(files).collect();
    let changes = prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&SCRAPS[..])), 1..3);
    (prop::sample::select(texts), changes).prop_map(|(text, changes)| {
        let mut tokens: Vec<_> =
            text.as_bytes().chunk_by(|one, next| one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()).collect();
        for (index, scrap) in changes {
            *index.get_mut(&mut tokens) = scrap.as_bytes();
        }
        String::from_utf8_lossy(&tokens.concat()).into_owned()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_file_gives_toml_or_a_reason(text in damaged()) {
        for files in [&[&*text][..], &[xml::SCHEDULER, &text], &["[[nodes]]\ncount = 3\n", &text, replies::APPS]] {
            let merged = merged(files);
            let problems = problems(&merged);
            let is_scenario = merged.text.as_ref() == Some(&text);
            prop_assert!(merged.text.map_or(!problems.is_empty(), |text| is_scenario || Document::parse(&text).is_ok()));
        }
        for form in [Form::Patch, Form::Xml, Form::Rest] {
            _ = export("[queues.\"root.prod\"]\ncapacity = 100\n", &[Source { name: "a".into(), text: text.clone() }], form);
        }
    }
}
