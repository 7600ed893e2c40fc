//! What is said of a run that is over.

use std::io::{self, Write};

use headroom_analysis::findings::Finding;
use headroom_analysis::ghost::Contrast;
use headroom_analysis::units::{clock, count, grouped};
use headroom_analysis::{Measures, Summary};
use headroom_scheduler::{Millis, QueueId};
use headroom_sim::{Simulation, Status};
use serde_json::json;

use crate::terminal;

pub struct Report {
    pub simulation: Simulation,
    pub measures: Measures,
    pub findings: Vec<Finding>,
    /// When the run was forked, and what came of it.
    pub ghost: Option<(Millis, Vec<Contrast>)>,
}

pub fn print(report: &Report, out: &mut impl Write) -> io::Result<()> {
    print_summary(&report.simulation, &report.measures, out)?;
    print_findings(&report.findings, out)?;
    report.ghost.iter().try_for_each(|(at, rows)| print_ghost(*at, rows, out))
}

fn leaves(simulation: &Simulation, measures: &Measures) -> Vec<(String, Summary)> {
    let scheduler = simulation.state().scheduler;
    let leaves = scheduler.subtree(QueueId::ROOT).into_iter().filter(|&id| scheduler.queues()[id].is_leaf());
    leaves.map(|id| (scheduler.queues()[id].path.to_string(), measures.of_leaf(id, simulation.now()))).collect()
}

/// How many apps ended in each way, leaving out the ways in which none did.
fn outcomes(simulation: &Simulation) -> Vec<(&'static str, u64)> {
    let state = simulation.state();
    let words = [
        (Status::Finished, "finished"),
        (Status::Live, "unfinished"),
        (Status::Rejected, "rejected"),
        (Status::Failed, "failed"),
        (Status::Killed, "killed"),
        (Status::Unsubmitted, "unsubmitted"),
    ];
    let apps = |status| state.scenario.apps.ids().filter(|&app| state.status(app) == status).count() as u64;
    words.into_iter().map(|(status, word)| (word, apps(status))).filter(|&(_, apps)| apps > 0).collect()
}

pub fn print_json(report: &Report, problems: serde_json::Value, out: &mut impl Write) -> io::Result<()> {
    let Report { simulation, measures, findings, ghost } = report;
    let with = |summary: Summary, fields: Vec<(&str, serde_json::Value)>| {
        let mut object = json!(summary);
        fields.into_iter().for_each(|(key, value)| object[key] = value);
        object
    };
    let queues =
        leaves(simulation, measures).into_iter().map(|(path, summary)| with(summary, vec![("path", json!(path))]));
    let fields = vec![
        ("ok", json!(true)),
        ("problems", problems),
        ("end", json!(simulation.now())),
        ("apps", outcomes(simulation).into_iter().collect()),
        ("queues", queues.collect()),
        ("findings", findings.iter().map(|finding| json!(finding.plain())).collect()),
        ("ghost", ghost.iter().map(|(at, rows)| json!({ "at": at, "contrasts": rows })).next().into()),
    ];
    writeln!(out, "{}", with(measures.summary(simulation.now()), fields))
}

fn print_summary(simulation: &Simulation, measures: &Measures, out: &mut impl Write) -> io::Result<()> {
    let apps = count(simulation.state().scenario.apps.len() as u64, "app");
    let outcomes: Vec<_> =
        outcomes(simulation).iter().map(|(word, apps)| format!("{} {word}", grouped(*apps))).collect();
    let outcomes = if outcomes.is_empty() { String::new() } else { format!(": {}", outcomes.join(", ")) };
    writeln!(out, "The run ends at {}, with {apps}{outcomes}.\n", clock(simulation.now()))?;

    let on_nodes = if simulation.state().scenario.settings.has_node_queues() { 3 } else { 0 };
    let counts =
        &["Allocations", "Marks", "Killable", "Kills", "Wasted", "Evictions", "Pauses", "Refusals"][..5 + on_nodes];
    let headings = [&["Queue"], counts, &["Lost work", "Other lost work", "Starvation"]].concat();
    let row = |(name, it): (String, Summary)| {
        let counted = [
            it.allocations,
            it.marks,
            it.killable_events,
            it.kills,
            it.wasted_kills,
            it.evictions,
            it.pauses,
            it.refusals,
        ];
        let costs = [it.lost_work, it.other_lost_work, it.starvation].map(|cost| cost.round() as u64);
        [name].into_iter().chain(counted.into_iter().take(counts.len()).chain(costs).map(grouped)).collect()
    };
    let rows = leaves(simulation, measures).into_iter().chain([("all".into(), measures.summary(simulation.now()))]);
    writeln!(
        out,
        "{}\n\nKillable is a count of events, and Wasted of kills that served no one.\nWork and starvation are in GB·s.",
        terminal::figures(&headings, rows.map(row))
    )
}

fn print_findings(findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
    if !findings.is_empty() {
        writeln!(out, "\n{}:", count(findings.len() as u64, "finding"))?;
    }
    for Finding { kind, text, moment, cases, .. } in findings {
        let cases = if *cases > 1 { format!(", the first of {}", grouped(*cases)) } else { String::new() };
        writeln!(out, "\n{} (at {}{cases})\n  {text}", kind.title(), clock(moment.at))?;
        if let Some(mend) = kind.mend_override() {
            writeln!(out, "  Hadoop has no setting for this. To see it mended: --set {mend}")?;
        }
    }
    Ok(())
}

fn print_ghost(at: Millis, rows: &[Contrast], out: &mut impl Write) -> io::Result<()> {
    let rows = rows.iter().map(|row| vec![row.name.clone(), row.ghost.clone(), row.now.clone()]);
    writeln!(out, "\n{}", terminal::figures(&[&format!("Forked at {}", clock(at)), "Ghost", "Now"], rows))
}
