use headroom_import::{Arrivals, Joined};
use headroom_scenario::merge::Source;

use crate::{replies, valid, xml};

fn named(files: &[(&str, &str)]) -> Vec<Source> {
    files.iter().map(|&(name, text)| Source { name: name.into(), text: text.into() }).collect()
}

fn after(earlier: &[(&str, &str)], edit: &str, files: &[(&str, &str)]) -> Joined {
    let first = Arrivals { files: named(earlier), ..Arrivals::default() }.import().report.scenario.unwrap();
    let scenario = format!("# Title\n{first}{edit}");
    Arrivals { scenario, originals: named(earlier), files: named(files), ..Arrivals::default() }.import()
}

#[test]
fn the_two_files_of_a_cluster_join_in_either_order() {
    let (site, queues) = (("a.xml", xml::SITE), ("b.xml", xml::SCHEDULER));
    for (first, second) in [(site, queues), (queues, site)] {
        let Joined { report, kept, .. } = after(&[first], "", &[second]);
        let scenario = valid(&report.scenario.unwrap());
        assert_eq!((scenario.settings.root.children[0].user_limit_factor, kept), (1.5, vec![0, 1]));
        assert!(scenario.nodes.iter().all(|node| node.size.memory == 32768));
    }
}

#[test]
fn a_second_queue_tree_starts_afresh() {
    let joined = after(&[("a.xml", xml::SITE), ("b.xml", xml::SCHEDULER)], "", &[("c.xml", xml::SCHEDULER)]);
    assert_eq!((joined.joins, joined.kept), (false, vec![2]));
}

#[test]
fn real_nodes_and_apps_replace_guessed_ones_and_edits_stay() {
    for edit in ["", "\n[preemption]\nenabled = true\n"] {
        let report = after(&[("s", replies::SCHEDULER)], edit, &[("n", replies::NODES), ("a", replies::APPS)]).report;
        let scenario = valid(&report.scenario.unwrap());
        assert_eq!((scenario.nodes.len(), scenario.racks.len(), scenario.apps.len()), (4, 2, 3));
        assert_eq!(scenario.settings.preemption.enabled, !edit.is_empty());
        assert_eq!(report.present.unwrap().waiting[0], (2, "dashboard-0004".into()));
    }
}

#[test]
fn a_problem_names_its_file_and_line() {
    let files = named(&[("some.xml", &xml::SCHEDULER.replace(">30<", ">lots<"))]);
    let first = Arrivals { files, ..Arrivals::default() }.import().report.problems.remove(0);
    assert_eq!((first.file.as_deref(), first.line), (Some("some.xml"), Some(10)));
}
