//! Random scenarios stored with Hadoop's logs, so that tests need no Java.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use headroom_scheduler::Release;
use serde::{Deserialize, Serialize};

use crate::{generator, home, reference};

/// One line of a file in `recordings/`. It holds its own scenario, so the generator is free to change.
#[derive(Debug, Serialize, Deserialize)]
pub struct Recording {
    pub name: String,
    pub scenario: String,
    pub log: String,
}

/// Writes `recordings/NAME.jsonl.gz`, leaving out the scenarios on which Hadoop throws.
pub fn record(name: &str, release: Release, seeds: Range<u64>) -> Result<()> {
    let scenarios: Vec<String> = seeds.clone().map(|seed| generator::scenario_for(release, seed)).collect();
    write(&home().join(format!("recordings/{name}.jsonl.gz")), with_logs(name, seeds, &scenarios)?.iter())
}

/// Runs the scenarios on Hadoop. Those on which it throws are printed and left out.
pub(crate) fn with_logs(name: &str, seeds: Range<u64>, scenarios: &[String]) -> Result<Vec<Recording>> {
    let recordings = seeds.zip(scenarios).zip(reference::logs(scenarios)?).filter_map(|((seed, scenario), log)| {
        let log = log.inspect_err(|exception| println!("seed {seed}: Hadoop throws {exception}")).ok()?;
        Some(Recording { name: format!("{name} {seed}"), scenario: scenario.clone(), log })
    });
    Ok(recordings.collect())
}

pub(crate) fn write(path: &Path, recordings: impl Iterator<Item = impl Serialize>) -> Result<()> {
    let mut file = GzEncoder::new(File::create(path)?, Compression::best());
    for recording in recordings {
        writeln!(file, "{}", serde_json::to_string(&recording)?)?;
    }
    file.finish()?;
    Ok(())
}

pub(crate) fn read(path: &Path) -> Result<Vec<Recording>> {
    let text = BufReader::new(GzDecoder::new(File::open(path)?));
    Ok(serde_json::Deserializer::from_reader(text).into_iter().collect::<Result<_, _>>()?)
}

/// Everything in `recordings/`.
pub fn random() -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for entry in fs::read_dir(home().join("recordings"))? {
        recordings.extend(read(&entry?.path())?);
    }
    Ok(recordings)
}

/// The scenarios in a folder of this crate, each with the log beside it.
pub fn written(folder: &str) -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for entry in fs::read_dir(home().join(folder))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let (scenario, log) = (fs::read_to_string(&path)?, fs::read_to_string(path.with_extension("jsonl"))?);
            recordings.push(Recording { name: path.display().to_string(), scenario, log });
        }
    }
    Ok(recordings)
}
