use headroom_import::export::{Exported, Form, export};
use headroom_import::{Options, import};
use headroom_scenario::edit::Document;
use headroom_scenario::merge::Source;

use crate::xml::{SCHEDULER, SITE};

fn originals() -> [Source; 2] {
    [("etc/capacity-scheduler.xml", SCHEDULER), ("yarn-site.xml", SITE)]
        .map(|(name, text)| Source { name: name.into(), text: text.into() })
}

fn scenario(sources: &[Source], change: impl FnOnce(&mut Document)) -> String {
    let mut document = Document::parse(&import(sources, &Options::default()).merged.text.unwrap()).unwrap();
    change(&mut document);
    document.to_string()
}

fn set(overrides: &[&str]) -> impl FnOnce(&mut Document) {
    move |document| overrides.iter().for_each(|text| document.apply_override(text).unwrap())
}

fn exported(sources: &[Source], form: Form, change: impl FnOnce(&mut Document)) -> Exported {
    export(&scenario(sources, change), sources, form).unwrap()
}

fn properties(text: &str) -> Vec<(String, String)> {
    let mut properties = Document::parse(text).unwrap().properties();
    properties.sort();
    properties
}

#[test]
fn without_a_change_the_file_comes_back_byte_for_byte() {
    let sources = originals();
    assert_eq!(
        exported(&sources, Form::Xml, |_| {}).files,
        [Source { name: "capacity-scheduler.xml".into(), text: SCHEDULER.into() }]
    );
    assert!([Form::Patch, Form::Rest].iter().all(|&form| exported(&sources, form, |_| {}).files.is_empty()));
}

#[test]
fn a_change_touches_only_its_own_lines() {
    let text = "<configuration>\r\n\t<!-- Ours -->\r\n\t<property>\r\n\t\t<name>yarn.scheduler.capacity.root.queues</name>\r\n\
                \t\t<value>a</value>\r\n\t</property>\r\n\r\n\t<property name='yarn.scheduler.capacity.root.a.capacity' value='100'/>\r\n\
                </configuration>\r\n";
    let sources = [Source { name: "capacity-scheduler.xml".into(), text: text.into() }];
    let result =
        exported(&sources, Form::Xml, set(&["queues.root.a.capacity=\"1w\"", "scheduler.node-locality-delay=3"]));
    let added =
        "/>\r\n\r\n\t<property><name>yarn.scheduler.capacity.node-locality-delay</name><value>3</value></property>";
    assert_eq!(result.files[0].text, text.replace("value='100'", "value=\"1w\"").replace("/>", added));
}

#[test]
fn importing_an_export_gives_the_scenarios_settings() {
    let edits: [fn(&mut Document); 4] = [
        |document| drop(document.add_queue("root.dev", "a<&>b").unwrap()),
        |document| document.remove_queue("root.dev").unwrap(),
        |document| drop(document.rename_queue("root.prod", "live").unwrap()),
        |document| set(&["preemption.enabled=false", "preemption.max_wait_before_kill=5"])(document),
    ];
    let lines = exported(&originals(), Form::Properties, |_| {}).files;
    for (edit, sources) in edits.into_iter().flat_map(|edit| [(edit, originals().to_vec()), (edit, lines.clone())]) {
        let changed = scenario(&sources, edit);
        let mut files = export(&changed, &sources, Form::Xml).unwrap().files;
        let is_replaced = |old: &Source| files.iter().any(|new| old.name.ends_with(&new.name));
        let unchanged = sources.iter().find(|old| old.name == "yarn-site.xml" && !is_replaced(old));
        files.extend(unchanged.cloned());
        assert_eq!(properties(&scenario(&files, |_| {})), properties(&changed));
    }
}

#[test]
fn a_value_that_refers_to_a_changed_one_keeps_its_meaning() {
    let factor = "yarn.scheduler.capacity.root.prod.user-limit-factor";
    let text = SCHEDULER.replace(">50<", ">${yarn.scheduler.capacity.root.prod.capacity}<");
    let sources = [Source { name: "capacity-scheduler.xml".into(), text }];
    let changed = scenario(&sources, set(&["queues.root.prod.capacity=60", "queues.root.dev.capacity=40"]));
    let files = export(&changed, &sources, Form::Xml).unwrap().files;
    assert!(files[0].text.contains(factor));
    assert_eq!(properties(&scenario(&files, |_| {})), properties(&changed));
}

#[test]
fn a_patch_shows_no_other_setting_and_no_form_shows_policy() {
    let change =
        || set(&["preemption.enabled=false", "scheduler.node-locality-delay=3", "policy.selector=request-aware"]);
    for form in [Form::Patch, Form::Xml, Form::Rest, Form::Properties] {
        let Exported { files, changes, notes } = exported(&originals(), form, change());
        assert!(changes.len() == 2 && notes[0].starts_with("`[policy]` is not exported"));
        assert!(
            files[0].text.contains("node-locality-delay") && files.iter().all(|file| !file.text.contains("selector"))
        );
    }
    let patch = exported(&originals(), Form::Patch, change()).files.remove(0).text;
    assert!(patch.starts_with("--- a/capacity-scheduler.xml\n") && patch.contains("+++ b/yarn-site.xml\n"));
    assert!(SITE.contains("a-real-secret") && !patch.contains("a-real-secret"), "{patch}");
}

#[test]
fn the_rest_body_adds_and_removes_queues_by_hadoops_own_means() {
    let body = exported(&originals(), Form::Rest, |document| {
        document.rename_queue("root.dev", "test").unwrap();
        document.unset(&headroom_scenario::catalog::queue::USER_LIMIT_FACTOR.of_queue("root.prod"));
        set(&["scheduler.node-locality-delay=3"])(document);
    });
    let expected = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>
<sched-conf>
  <remove-queue>root.dev</remove-queue>
  <add-queue>
    <queue-name>root.test</queue-name>
    <params>
      <entry><key>capacity</key><value>30</value></entry>
      <entry><key>maximum-capacity</key><value>50</value></entry>
      <entry><key>acl_administer_queue</key><value>ana</value></entry>
    </params>
  </add-queue>
  <update-queue>
    <queue-name>root.prod</queue-name>
    <params>
      <entry><key>user-limit-factor</key></entry>
    </params>
  </update-queue>
  <global-updates>
    <entry><key>yarn.scheduler.capacity.node-locality-delay</key><value>3</value></entry>
  </global-updates>
</sched-conf>
";
    assert_eq!(body.files[0].text, expected);
}

#[test]
fn a_scenario_from_nowhere_has_whole_files_only() {
    let text = "[preemption]\nenabled = true\n";
    let files = export(text, &[], Form::Xml).unwrap().files;
    assert!(files[0].text.contains("root.default.capacity") && files[1].name == "yarn-site-additions.xml");
    assert!(export(text, &[], Form::Patch).is_err() && export(text, &[], Form::Rest).is_err());
}
