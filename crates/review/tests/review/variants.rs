use headroom_review::variants;
use headroom_scenario::edit::{Document, differences};

use crate::{CONTENDED, changed, valid};

const VARIANTS: &str = r#"
[[variants]]
name = "As it is"

[[variants]]
name = "Lazy, on more nodes"
set.scheduler.lazy-preemption-enabled = true
set.queues."root.a".user-limit-factor = 2 # a comment
set.nodes.0.count = 12
"#;

#[test]
fn a_variant_is_its_overrides() {
    let text = [CONTENDED, VARIANTS].concat();
    let [plain, lazy] = &variants(&text).unwrap()[..] else { panic!() };
    assert_eq!(valid(&plain.apply(&text).unwrap(), 3), valid(CONTENDED, 3));
    let overrides =
        ["scheduler.lazy-preemption-enabled=true", "queues.\"root.a\".user-limit-factor=2", "nodes.0.count=12"];
    assert_eq!(lazy.overrides, overrides);
    assert_eq!(valid(&lazy.apply(&text).unwrap(), 3), valid(&changed(CONTENDED, &overrides), 3));

    let mut document = Document::parse(&text).unwrap();
    document.set_variant(0, &lazy.overrides).unwrap();
    assert_eq!(variants(&document.to_string()).unwrap()[0].overrides, overrides);
}

#[test]
fn a_mistake_in_a_variant_has_its_line() {
    let text =
        VARIANTS.replace("count = 12", "count = \"many\"").replace("queues.\"root.a\"", "queues.\"root.default\"");
    let problems = variants(&text).unwrap()[1].apply(&text).unwrap_err();
    assert_eq!(problems[0].line(&text), Some(9));
    assert!(problems[0].message.starts_with("In the variant `Lazy, on more nodes`: `count` must be a whole number"));
    let twice = "[[variants]]\nname = \"x\"\n[[variants]]\nname = \"x\"";
    assert_eq!(variants(twice).unwrap_err().line(twice), Some(4));
}

#[test]
fn differences_ignore_spellings_and_stated_defaults() {
    let overrides =
        ["preemption.monitoring_interval=3000", "nodes.0.memory=16384", "nodes.0.count=7", "policy.repeat-marks=true"];
    let found = differences(CONTENDED, &changed(CONTENDED, &overrides));
    let found: Vec<_> =
        found.iter().map(|it| (&*it.key, it.values.each_ref().map(|it| it.as_deref().unwrap()))).collect();
    assert_eq!(found, [("nodes.0.count", ["6", "7"]), ("policy.repeat-marks", ["false", "true"])]);
}
