//! The commands other than `run` that are worth timing, each on a small and a large scenario.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use headroom_scheduler::Millis;
use headroom_sim::Simulation;

use crate::{load, workloads};

/// Each shape, and how many seeds and attempts it gets.
const SIZES: [(&str, u32, u32); 2] = [("small", 100, 2000), ("contended-lazy", 10, 100)];
const ASKED_AT: Millis = 20 * 60_000;
const VARIANT: &str = "[[variants]]\nname = \"Eager\"\nset.scheduler.lazy-preemption-enabled = false\n";
const RANGE: &str = "preemption.max_wait_before_kill=5000..20000 by 5000";
/// Every run meets it, so a search makes all its attempts.
const CLAIM: &str = "kills < 1000000";

/// Each one's name and the arguments of `headroom`, which exits with 0. Their input is written into `folder`.
pub fn lines(seed: u64, folder: &Path) -> Result<Vec<(String, Vec<String>)>> {
    let (shapes, mut lines) = (workloads::synthetic(seed), Vec::new());
    for (shape, seeds, attempts) in SIZES {
        let (_, text) = shapes.iter().find(|(name, _)| *name == shape).context("a shape is gone")?;
        let path = folder.join(format!("{shape}-with-variant.toml"));
        fs::write(&path, [text, VARIANT].concat())?;
        let (file, app, at) = (path.display().to_string(), waiting_app(text)?, format!("{ASKED_AT}ms"));
        let [seeds, attempts] = [seeds, attempts].map(|count| count.to_string());
        let commands: [(String, &[&str]); 7] = [
            ("why, without fixes".into(), &["why", &file, &app, "--at", &at, "--no-fixes"]),
            ("why".into(), &["why", &file, &app, "--at", &at]),
            ("compare".into(), &["compare", &file]),
            (format!("compare, {seeds} seeds"), &["compare", &file, "--seeds", &seeds]),
            (format!("sweep, 4 points of {seeds} seeds"), &["sweep", &file, "--vary", RANGE, "--seeds", &seeds]),
            ("test".into(), &["test", &file, "--expect", CLAIM, "--expect", "always, memory of queue q1 < 200%"]),
            (format!("search, {attempts} attempts"), &["search", &file, "--expect", CLAIM, "--attempts", &attempts]),
        ];
        for (name, arguments) in commands {
            lines.push((format!("{name}, on {shape}"), arguments.iter().map(ToString::to_string).collect()));
        }
    }
    Ok(lines)
}

/// The newest that waits for a container when the question is asked, so that there are fixes to try.
fn waiting_app(text: &str) -> Result<String> {
    let mut simulation = Simulation::new(load(text)?);
    while simulation.step_relayed(ASKED_AT, &mut ()) {}
    let state = simulation.state();
    let live = state.scenario.apps.ids().filter_map(|app| state.scheduler.app(app));
    let mut waiting = live.filter(|app| app.attempt.requests.iter().any(|request| request.pending > 0));
    Ok(state.scenario.apps[waiting.next_back().context("no app waits")?.id].name.clone())
}
