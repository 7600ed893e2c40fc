//! The commands other than a plain `run`, and the JavaScript API, each on a small and a large scenario.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use headroom_analysis::Recording;
use headroom_analysis::view::Moment;
use headroom_scheduler::Millis;
use serde_json::json;

use super::process::{Headroom, duration};
use super::{imports, run_xtask};
use crate::{load, workloads};

/// Each shape, and how many seeds, attempts and imported leaves it gets.
const SIZES: [(&str, u32, u32, usize); 2] = [("small", 100, 2000, 10), ("contended-lazy", 10, 100, 10_000)];
const ASKED_AT: Millis = 20 * 60_000;
const VARIANT: &str = "[[variants]]\nname = \"Eager\"\nset.scheduler.lazy-preemption-enabled = false\n";
const RANGE: &str = "preemption.max_wait_before_kill=5000..20000 by 5000";
const NODE_QUEUES: &str = "yarn.nodemanager.opportunistic-containers-max-queue-length=10";
/// Every run meets it, so a search makes all its attempts.
const CLAIM: &str = "kills < 1000000";

/// The input of one column.
pub(super) struct Column {
    shape: &'static str,
    /// It has a variant.
    file: PathBuf,
    app: String,
    configuration: PathBuf,
    seeds: u32,
    attempts: u32,
}

/// Writes their files into `folder`.
pub(super) fn columns(seed: u64, folder: &Path) -> Result<Vec<Column>> {
    let shapes = workloads::synthetic(seed);
    let column = |(shape, seeds, attempts, leaves)| {
        let (_, text) = shapes.iter().find(|(name, _)| *name == shape).context("a shape is gone")?;
        let folder = folder.join(shape);
        let configuration = imports::write(&folder, leaves)?.swap_remove(0);
        let file = folder.join("with-variant.toml");
        fs::write(&file, [text, VARIANT].concat())?;
        Ok(Column { shape, file, app: waiting_app(text)?, configuration, seeds, attempts })
    };
    SIZES.into_iter().map(column).collect()
}

pub(super) fn print(headroom: Headroom<'_>, columns: &[Column]) -> Result<()> {
    println!("\n| Command | Time |\n|---|--:|");
    for Column { shape, file, app, seeds, attempts, .. } in columns {
        let (file, at) = (file.display().to_string(), format!("{ASKED_AT}ms"));
        let [seeds, attempts] = [seeds, attempts].map(ToString::to_string);
        let commands: [(String, &[&str]); 10] = [
            ("run".into(), &["run", &file]),
            ("run, with the preset".into(), &["run", &file, "--set", "policy.preset=headroom"]),
            ("run, with node queues".into(), &["run", &file, "--set", NODE_QUEUES]),
            ("why, without fixes".into(), &["why", &file, app, "--at", &at, "--no-fixes"]),
            ("why".into(), &["why", &file, app, "--at", &at]),
            ("compare".into(), &["compare", &file]),
            (format!("compare, {seeds} seeds"), &["compare", &file, "--seeds", &seeds]),
            (format!("sweep, 4 points of {seeds} seeds"), &["sweep", &file, "--vary", RANGE, "--seeds", &seeds]),
            ("test".into(), &["test", &file, "--expect", CLAIM, "--expect", "always, memory of queue q1 < 200%"]),
            (format!("search, {attempts} attempts"), &["search", &file, "--expect", CLAIM, "--attempts", &attempts]),
        ];
        for (name, arguments) in commands {
            println!("| {name}, on {shape} | {} |", duration(headroom.seconds(arguments)?));
        }
    }
    Ok(())
}

pub(super) fn print_api(columns: &[Column]) -> Result<()> {
    let plain =
        |it: &Column| json!({ "shape": it.shape, "file": it.file, "app": it.app, "configuration": it.configuration });
    run_xtask(&["bench-api", &json!(columns.iter().map(plain).collect::<Vec<_>>()).to_string()])
}

/// Of those that wait when the question is asked, one with the most fixes to try.
fn waiting_app(text: &str) -> Result<String> {
    let scenario = load(text)?;
    let mut recording = Recording::new(scenario.clone());
    while !recording.extend(u64::MAX) {}
    let waits = recording.explain_waits(Moment::end_of(ASKED_AT));
    let most = waits.iter().max_by_key(|(.., why)| why.quest.as_ref().map_or(0, |quest| quest.leads.len()));
    Ok(scenario.apps[most.context("no app waits")?.0].name.clone())
}
