//! Each export holds the whole run, in a form that its readers accept.

use std::collections::BTreeMap;

use headroom_analysis::export::{Export, Format};
use headroom_proof::load;
use headroom_scheduler::{ContainerEvent, Decision};
use headroom_sim::{Simulation, log};
use serde_json::Value;

use crate::{decisions, random_scenarios};

/// Drains after every step, since the pieces must add up.
fn export(text: &str, format: Format) -> String {
    let scenario = load(text).unwrap();
    let (mut export, mut simulation, mut file) =
        (Export::new(&scenario, format), Simulation::new(scenario), String::new());
    while simulation.step_relayed(u64::MAX, &mut export) {
        export.drain(|piece| file += piece);
    }
    export.finish(simulation.state());
    export.drain(|piece| file + piece)
}

const AWKWARD: &str = r#"
nodes = [{}]
queues."root.default".capacity = 100
apps = [{ name = '=HYPERLINK("x","y\z")', user = "007", am = false, tasks = [{ duration = "1s" }] }]"#;

#[test]
fn the_slices_of_a_trace_begin_and_end_in_turn() {
    for (seed, text) in random_scenarios(30).chain([(0, AWKWARD.into())]) {
        let trace: Value = serde_json::from_str(&export(&text, Format::Perfetto)).unwrap();
        let (mut threads, mut granted) = (BTreeMap::new(), Vec::new());
        for event in trace["traceEvents"].as_array().unwrap() {
            let [process, thread, at] = ["pid", "tid", "ts"].map(|key| event[key].as_u64().unwrap());
            let (owner, is_open) = threads.entry(thread).or_insert((process, false));
            assert_eq!(*owner, process, "seed {seed}");
            match event["ph"].as_str().unwrap() {
                phase @ ("B" | "E") => {
                    assert_eq!(std::mem::replace(is_open, phase == "B"), phase == "E", "seed {seed}")
                }
                "C" => assert!(event["args"]["MB used"].is_i64()),
                phase => assert!(["M", "i"].contains(&phase) && event["name"].is_string()),
            }
            if event["ph"] == "B" && !event["name"].as_str().unwrap().ends_with("reserved") {
                granted.push(at);
            }
        }
        assert!(threads.values().all(|(_, is_open)| !is_open), "seed {seed}");
        let log = decisions(&text);
        let grants =
            log.iter().filter(|it| matches!(it.decision, Decision::Container(ContainerEvent::Allocate { .. }, _)));
        assert_eq!(granted, grants.map(|entry| entry.at * 1000).collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn json_lines_are_the_log_and_csv_has_a_row_for_each() {
    for (seed, text) in random_scenarios(10) {
        let lines = export(&text, Format::Jsonl);
        assert_eq!(lines, log::of(load(&text).unwrap()), "seed {seed}");
        assert_eq!(export(&text, Format::Csv).lines().count(), lines.lines().count() + 1, "seed {seed}");
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let table = export(AWKWARD, Format::Csv);
    assert_eq!(
        table.lines().next(),
        Some("t,event,app,queue,user,attempt,container,node,memory,vcores,execution,group,task")
    );
    let row = r#",allocate,"'=HYPERLINK(""x"",""y\z"")",root.default,'007,1,1,n1,1024,1,guaranteed,0,0"#;
    assert!(table.lines().any(|line| line.ends_with(row)), "{table}");
}
