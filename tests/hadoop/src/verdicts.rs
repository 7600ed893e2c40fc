//! `cargo xtask compare-queues`: whether Hadoop and `headroom check` load the same files, to the same sizes.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use headroom_import::{Options, import};
use headroom_scenario::merge::Source;
use headroom_scenario::{Problem, load};
use serde_json::{Value, json};

use crate::recordings::{self, Recording};
use crate::{generator, home, reference};

/// Fails if any file differs. Those that do are left in `folder`.
pub fn compare(seeds: Range<u64>, folder: &Path) -> Result<()> {
    let (mut loaded, mut refused, mut different) = (0, 0, 0);
    fs::create_dir_all(folder)?;
    for Recording { name, scenario, log } in play(seeds)? {
        match check(&scenario, &log) {
            Ok(()) if serde_json::from_str::<Value>(&log)?["ok"] == true => loaded += 1,
            Ok(()) => refused += 1,
            Err(difference) => {
                println!("seed {name}: {difference}");
                fs::write(folder.join(format!("{name}.xml")), scenario)?;
                different += 1;
            }
        }
    }
    println!("{loaded} load to the same sizes, {refused} are refused by both, {different} different");
    ensure!(different == 0, "the files that differ are in {}", folder.display());
    Ok(())
}

pub fn record(seeds: Range<u64>) -> Result<()> {
    recordings::write(&stored(), play(seeds)?.into_iter())
}

/// The stored files, each with Hadoop's verdict.
pub fn recordings() -> Result<Vec<Recording>> {
    recordings::read(&stored())
}

fn stored() -> PathBuf {
    home().join("verdicts.jsonl.gz")
}

fn play(seeds: Range<u64>) -> Result<Vec<Recording>> {
    let files: Vec<String> = seeds.clone().map(generator::configuration).collect();
    let verdicts = reference::verdicts(&files)?;
    let recording = |((seed, scenario), log): ((u64, _), _)| Recording { name: seed.to_string(), scenario, log };
    Ok(seeds.zip(files).zip(verdicts).map(recording).collect())
}

/// Fails unless Headroom gives the file the verdict, a line of `run --queues`, and names a place for each refusal.
pub fn check(xml: &str, verdict: &str) -> Result<()> {
    let expected: Value = serde_json::from_str(verdict)?;
    match sizes(xml) {
        Ok(queues) => {
            ensure!(expected["ok"] == true, "only Hadoop refuses it: {}", expected["error"]);
            let theirs = expected["queues"].as_array().context("no queues")?;
            if let Some((ours, theirs)) = queues.iter().zip(theirs).find(|(ours, theirs)| ours != theirs) {
                anyhow::bail!("Hadoop has {theirs}, and Headroom {ours}");
            }
            ensure!(queues.len() == theirs.len(), "Hadoop has {} queues, and Headroom {}", theirs.len(), queues.len());
        }
        Err(error) => {
            ensure!(expected["ok"] == false, "only Headroom refuses it: {error}");
            ensure!(error.span.is_some() || error.message.contains("no queues"), "this has no line: {error}");
        }
    }
    Ok(())
}

/// As `headroom check` reads the file.
fn sizes(xml: &str) -> Result<Vec<Value>, Problem> {
    let imported = import(&[Source { name: "capacity-scheduler.xml".into(), text: xml.into() }], &Options::default());
    let merged = &imported.merged;
    let Some(loaded) = merged.text.as_deref().map(load) else {
        return Err(merged.problems.iter().map(|it| &it.problem).find(|it| it.is_error()).expect("an error").clone());
    };
    if imported.has_scheduler_file {
        loaded.supplied.refuse_queues()?;
    }
    let scenario = loaded.into_result().map_err(|mut problems| merged.place(problems.remove(0)).problem)?;
    Ok(scenario.queue_sizes().iter().map(|size| json!(size)).collect())
}
