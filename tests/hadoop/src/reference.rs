//! Running the Java driver.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Hadoop's log of each scenario, or what Hadoop threw.
pub fn logs(scenarios: &[String]) -> Result<Vec<Result<String, String>>> {
    let folder = tempfile::tempdir()?;
    let files: Vec<PathBuf> = (0..scenarios.len()).map(|index| folder.path().join(format!("{index}.toml"))).collect();
    files.iter().zip(scenarios).try_for_each(|(file, text)| fs::write(file, text))?;
    // A JVM holds only one release, and one list of custom resources.
    let mut batches: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
    for (file, text) in files.iter().zip(scenarios) {
        let scenario = crate::load(text).with_context(|| format!("this scenario does not load:\n{text}"))?;
        batches
            .entry((scenario.settings.release, scenario.settings.custom_resources.clone()))
            .or_default()
            .push(file.clone());
    }
    let mut errors = String::new();
    for batch in batches.values() {
        errors +=
            &String::from_utf8(driver("--record", batch).output().context("cannot start the Java driver")?.stderr)?;
    }
    let outcome = |file: &PathBuf| match fs::read_to_string(file.with_extension("jsonl")) {
        Ok(log) => Ok(Ok(log)),
        Err(_) => {
            let heading = format!("{}: ", file.display());
            let (_, trace) =
                errors.split_once(&heading).with_context(|| format!("the Java driver failed:\n{errors}"))?;
            Ok(Err(trace.lines().take(4).map(str::trim).collect::<Vec<_>>().join(" ")))
        }
    };
    files.iter().map(outcome).collect()
}

/// Hadoop's output for each node script.
pub fn node_outputs(scripts: &[String]) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let files: Vec<PathBuf> = (0..scripts.len()).map(|index| folder.path().join(format!("{index}.txt"))).collect();
    files.iter().zip(scripts).try_for_each(|(file, text)| fs::write(file, text))?;
    for batch in files.chunks(5000) {
        let output = driver("--node", batch).output().context("cannot start the Java driver")?;
        ensure!(output.status.success(), "the Java driver failed:\n{}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(files.iter().map(fs::read_to_string).collect::<Result<_, _>>()?)
}

/// Hadoop's verdict on each `capacity-scheduler.xml`, as a line of JSON.
pub fn verdicts(configurations: &[String]) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let files: Vec<PathBuf> =
        (0..configurations.len()).map(|index| folder.path().join(format!("{index}.xml"))).collect();
    files.iter().zip(configurations).try_for_each(|(file, text)| fs::write(file, text))?;
    let mut verdicts = Vec::new();
    for batch in files.chunks(1000) {
        let output = driver("--queues", batch).output().context("cannot start the Java driver")?;
        ensure!(output.status.success(), "the Java driver failed:\n{}", String::from_utf8_lossy(&output.stderr));
        verdicts.extend(String::from_utf8(output.stdout)?.lines().map(String::from));
    }
    ensure!(verdicts.len() == files.len(), "the Java driver gave {} verdicts on {} files", verdicts.len(), files.len());
    Ok(verdicts)
}

/// The seconds that each of `runs` runs takes in one JVM, without its start, the set-up or a log.
pub fn seconds(file: &Path, runs: usize) -> Result<Vec<f64>> {
    let output = driver("--time", &vec![file.to_owned(); runs]).output().context("cannot start the Java driver")?;
    ensure!(output.status.success(), "the Java driver failed:\n{}", String::from_utf8_lossy(&output.stderr));
    let time = |line: &str| serde_json::from_str::<serde_json::Value>(line)?["seconds"].as_f64().context("no time");
    String::from_utf8(output.stdout)?.lines().map(time).collect()
}

fn driver(mode: &str, files: &[PathBuf]) -> Command {
    let mut command = Command::new("bash");
    command.arg(crate::home().join("run")).arg(mode).args(files);
    command
}
