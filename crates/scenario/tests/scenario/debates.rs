//! The scenarios that Hadoop's logs were recorded from.

use std::fs;

#[test]
fn every_debate_loads_with_nothing_supplied() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hadoop/debates")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
    assert!(scenarios.len() > 20);
    for path in scenarios {
        let loaded = headroom_scenario::load(&fs::read_to_string(&path).unwrap());
        assert_eq!(loaded.problems, [], "{}", path.display());
        assert!(loaded.scenario.is_some());
    }
}
