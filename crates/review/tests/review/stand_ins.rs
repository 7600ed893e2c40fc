use headroom_review::expect::{Claim, judge};
use headroom_review::report::{self, Evidence, Material, Report};
use headroom_review::sweep::{Setup, Sweep};
use headroom_review::{Plan, Review, View};
use headroom_scenario::edit::privacy::for_sharing;
use headroom_scenario::edit::{Document, ghost};
use headroom_scenario::{Field, Section, link};

use crate::valid;

/// Each name has `zq` in it, and stands in every place that can hold one.
const PRIVATE: &str = r#"# Why Annzq waits
# Note: annzq's night load zq runs in rackzq.
# Stop at 0:10 on a1: reportzq is submitted by bo.zq.
imported-names = "replace"
duration = "3m"
seeds = 2
measures = ["wait of user annzq", "turnaround of app night load zq", "wait of queue bo_dot_zq"]
nodes = [{ count = 2, rack = "rackzq" }] # All of rackzq
ghost."yarn.scheduler.capacity.root.shared.user-settings.annzq.weight" = "1"

[hadoop]
"yarn.acl.enable" = true
"hadoop.user.group.static.mapping.overrides" = "annzq=opszq,devzq;cyzq="
"yarn.scheduler.queue-placement-rules.app-name" = "reportzq:%user"

[scheduler]
maximum-am-resource-percent = 0.5
queue-mappings = ["g:opszq:shared", "u:bo.zq:%user"]
user.annzq.max-parallel-apps = 1
mapping-rule-json = '{"rules": [{"type": "group", "matches": "qa\u007aq", "policy": "custom", "customPlacement": "root.bo_dot_zq"}]}'

[queues.root]
acl_submit_applications = " "
acl_administer_queue = "cyzq"

[queues."root.bo_dot_zq"]
capacity = 50
acl_submit_applications = "bo.zq"

[queues."root.shared"]
capacity = 50
acl_submit_applications = "dizq,cyzq devzq,Domain zq"
acl_application_max_priority = "[user=annzq,cyzq group=opszq max_priority=3]"

[queues."root.shared".user-settings.annzq]
weight = 0.5

[[apps]]
name = "night load zq"
user = "annzq"
blacklist = ["n2", "host7zq"]
tasks = [{ count = 9, duration = "40s", racks = ["rackzq"] }]

[[traces]]
jobs = '''
name | user | submit | count | duration
reportzq | bo.zq | 10s | 4 | 20s
'''

[[workloads]]
jobs = 2
user = ["cyzq", "annzq"]
queue = "shared"
tasks = [{ duration = "10s" }]

[[events]]
at = "25s"
kill-app = "reportzq"

[[events]]
at = "30s"
set.queues."root.shared"."user-settings.cyzq.weight" = 0.25

[[events]]
add-node.rack = "sparezq"

[[variants]]
name = "More for annzq"
set.apps."night load zq".tasks.0.count = 20
set.apps.reportzq.user = "cyzq"
set."yarn.scheduler.capacity.root.bo_dot_zq.acl_submit_applications" = "evezq"

[[expect]]
name = "annzq gets in"
that = ["ever, containers of user annzq >= 2", "after 9s, next allocation is reportzq #1"]

[sweep]
vary = ['apps."night load zq".user=annzq, dizq', 'queues."root.bo_dot_zq".user-limit-factor=1, 2']
goals = ["wait of app reportzq <= 5s"]
"#;

fn review(text: &str) -> Material {
    let plan = Plan::of_variants(text, [0, 1]).unwrap();
    let pairs = plan.runs().into_iter().map(|seed| plan.run(seed, &|_| ()).unwrap()).collect();
    Material { plan, pairs, source: Some(text.into()) }
}

#[test]
fn a_shared_scenario_has_no_name_and_all_its_parts_work() {
    let shared = for_sharing(PRIVATE);
    assert!(!shared.contains("zq") && !shared.contains("007a"), "{shared}");
    assert!(
        shared.starts_with("# Why u1 waits\n# Note: u1's app1 runs in rack2.\n# Stop at 0:10 on a1: app2 is"),
        "{shared}"
    );
    assert_eq!(for_sharing(&shared), shared);

    let claims = shared.lines().find_map(|line| line.strip_prefix("that = ")).unwrap().split('"').skip(1).step_by(2);
    let claims: Vec<Claim> = claims.map(|claim| claim.parse().unwrap()).collect();
    assert!(judge(&valid(&shared, 0).into(), &claims, &|_| ()).unwrap().iter().all(|verdict| verdict.is_met));
    let sweep = Sweep::new(&shared, &Setup::read(&shared).unwrap()).unwrap();
    assert_eq!(valid(&sweep.write_point(3, &shared).unwrap(), 0).users.first().unwrap(), "u4");
    valid(&ghost(&shared).unwrap().text, 0);
}

#[test]
fn names_stay_if_they_are_to_be_kept_or_were_not_imported() {
    let mut unmarked = Document::parse(PRIVATE).unwrap();
    unmarked.unset(&Field::new(Section::Top, "imported-names"));
    for text in [PRIVATE.replace("\"replace\"", "\"keep\""), unmarked.to_string()] {
        assert_eq!(for_sharing(&text), text);
    }
}

#[test]
fn a_report_has_no_name_and_its_link_gives_its_figures() {
    let Material { plan, pairs, source } = review(PRIVATE).for_sharing();
    let (shared, source) = (Review::new(plan, pairs), source.unwrap());
    let evidence = Evidence::gather(&shared.plan, shared.suspect()).unwrap();
    let report =
        Report { review: &shared, evidence: &evidence, base: "https://page/", source: Some((&source, View::first(2))) };
    let mut links = Vec::new();
    for text in [report.markdown(), report.html(), report::csv(&shared)] {
        for word in text.split(['(', ')', '"', '<', '>', ' ']) {
            let linked = word.starts_with("https://page/#").then(|| link::decode(word).unwrap().scenario);
            assert!(!linked.as_deref().unwrap_or(word).contains("zq"), "{word}");
            links.extend(linked);
        }
    }
    let again = review(links.iter().find(|text| text.contains("[[variants]]")).unwrap());
    assert_eq!(Review::new(again.plan, again.pairs).rows, shared.rows);
    let original = review(PRIVATE);
    let figures = |review: Review| review.rows.into_iter().map(|row| row.seeds).collect::<Vec<_>>();
    assert!(!shared.rows.is_empty());
    assert_eq!(figures(shared), figures(Review::new(original.plan, original.pairs)));
}
