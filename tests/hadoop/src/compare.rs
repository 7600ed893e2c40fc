//! `cargo xtask compare`: fresh random scenarios on Hadoop and on Headroom.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::{fs, panic};

use anyhow::{Result, anyhow, ensure};
use headroom_scheduler::Release;

use crate::difference::{first_difference, lines};
use crate::recordings::{self, Recording};
use crate::{generator, load, reference};

/// How many scenarios share one start of the JVM.
const BATCH: u64 = 2500;

/// How many candidates share one start of the JVM.
const SHRINK_BATCH: usize = 150;

/// Fails if any scenario differs. Those that do are left in `folder`, the first `shrink` of them cut down too.
///
/// With `keep`, all the scenarios are stored there with Hadoop's logs, for [`replay`].
pub fn run(release: Release, seeds: Range<u64>, shrink: usize, folder: &Path, keep: Option<&Path>) -> Result<()> {
    let (mut same, mut thrown, mut different) = (0, 0, Vec::new());
    let mut decisions: BTreeMap<String, u64> = BTreeMap::new();
    for first in seeds.clone().step_by(BATCH as usize) {
        let batch = first..seeds.end.min(first + BATCH);
        let scenarios: Vec<String> = batch.clone().map(|seed| generator::scenario_for(release, seed)).collect();
        let recordings = recordings::with_logs("seed", batch, &scenarios)?;
        if let Some(keep) = keep {
            fs::create_dir_all(keep)?;
            recordings::write(&keep.join(format!("{first}.jsonl.gz")), recordings.iter())?;
        }
        thrown += scenarios.len() - recordings.len();
        for recording in recordings {
            if is_same(&recording) {
                same += 1;
                lines(&recording.log).flatten().for_each(|line| *decisions.entry(line.event).or_default() += 1);
            } else {
                different.push(recording);
            }
        }
        println!(
            "seeds {}..{}: {same} the same, {} different, {thrown} on which Hadoop throws",
            seeds.start,
            first + scenarios.len() as u64,
            different.len()
        );
    }
    println!(
        "decisions compared: {}",
        decisions.iter().map(|(event, count)| format!("{count} {event}")).collect::<Vec<_>>().join(", ")
    );
    leave(&different, shrink, folder)
}

/// Compares again what an earlier run has kept, without Java.
pub fn replay(kept: &Path, folder: &Path) -> Result<()> {
    let (mut count, mut different) = (0, Vec::new());
    for entry in fs::read_dir(kept)? {
        let recordings = recordings::read(&entry?.path())?;
        count += recordings.len();
        different.extend(recordings.into_iter().filter(|recording| !is_same(recording)));
    }
    println!("{} the same, {} different", count - different.len(), different.len());
    leave(&different, 0, folder)
}

fn is_same(recording: &Recording) -> bool {
    let outcome = check(&recording.scenario, &recording.log);
    outcome.inspect_err(|difference| println!("{}: {difference}", recording.name)).is_ok()
}

fn leave(different: &[Recording], shrink: usize, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (position, Recording { name, scenario, log }) in different.iter().enumerate() {
        let seed = name.rsplit(' ').next().unwrap_or_default();
        fs::write(folder.join(format!("{seed}.toml")), scenario)?;
        fs::write(folder.join(format!("{seed}.jsonl")), log)?;
        if position < shrink {
            let file = folder.join(format!("{seed}-shrunk.toml"));
            fs::write(&file, headroom_scenario::edit::shrink(scenario, SHRINK_BATCH, &|_| true, differ)?)?;
            println!("shrunk to {}", file.display());
        }
    }
    ensure!(different.is_empty(), "the scenarios that differ are in {}", folder.display());
    Ok(())
}

/// Fails unless Headroom runs the scenario to the expected log.
pub fn check(text: &str, expected: &str) -> Result<()> {
    let scenario = load(text)?;
    let actual = panic::catch_unwind(|| headroom_sim::log::of(scenario)).map_err(|_| anyhow!("Headroom panics"))?;
    first_difference(expected, &actual)?.map_or(Ok(()), |difference| Err(anyhow!("{difference}")))
}

fn differ(scenarios: &[String]) -> Result<Vec<bool>> {
    let valid: Vec<String> = scenarios.iter().filter(|text| load(text).is_ok()).cloned().collect();
    let logs = if valid.is_empty() { Vec::new() } else { reference::logs(&valid)? };
    let logs: BTreeMap<&String, _> = valid.iter().zip(logs).collect();
    Ok(scenarios.iter().map(|text| matches!(logs.get(text), Some(Ok(log)) if check(text, log).is_err())).collect())
}
