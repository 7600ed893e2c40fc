//! Random scenarios stored with Hadoop's logs, so that tests need no Java.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::ops::Range;

use anyhow::Result;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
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
pub fn record(name: &str, seeds: Range<u64>) -> Result<()> {
    let scenarios: Vec<String> = seeds.clone().map(generator::scenario).collect();
    let logs = reference::logs(&scenarios)?;
    let mut file =
        GzEncoder::new(File::create(home().join(format!("recordings/{name}.jsonl.gz")))?, Compression::best());
    for ((seed, scenario), log) in seeds.zip(scenarios).zip(logs) {
        match log {
            Ok(log) => writeln!(
                file,
                "{}",
                serde_json::to_string(&Recording { name: format!("{name} {seed}"), scenario, log })?
            )?,
            Err(exception) => println!("seed {seed}: Hadoop throws {exception}"),
        }
    }
    file.finish()?;
    Ok(())
}

/// Everything in `recordings/`.
pub fn random() -> Result<Vec<Recording>> {
    let mut recordings = Vec::new();
    for entry in fs::read_dir(home().join("recordings"))? {
        let text = BufReader::new(GzDecoder::new(File::open(entry?.path())?));
        for recording in serde_json::Deserializer::from_reader(text).into_iter() {
            recordings.push(recording?);
        }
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
