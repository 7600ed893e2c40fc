//! Scripts for one node's queue, on Hadoop's `ContainerScheduler` and on Headroom's.

pub mod generator;
pub mod script;

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::recordings::{self, Recording};
use crate::{home, reference};

const RECORDINGS: &str = "node-scripts/random.jsonl.gz";

/// Fails unless Headroom plays the script to the expected output.
pub fn check(script: &str, expected: &str) -> Result<()> {
    let actual = script::play(script)?;
    let line = expected.lines().zip(actual.lines()).take_while(|(expected, actual)| expected == actual).count();
    let at = |text: &str| text.lines().nth(line).unwrap_or("the end").trim().to_owned();
    ensure!(actual == expected, "line {}: Hadoop has `{}`, Headroom `{}`", line + 1, at(expected), at(&actual));
    Ok(())
}

/// `cargo xtask compare-node`. Fails if any script differs, and leaves the first `shrink` in `folder`, cut down.
pub fn compare(seeds: Range<u64>, shrink: usize, folder: &Path) -> Result<()> {
    let scripts: Vec<String> = seeds.clone().map(generator::script).collect();
    let outputs = reference::node_outputs(&scripts)?;
    let mut different = 0;
    for ((seed, script), output) in seeds.clone().zip(&scripts).zip(&outputs) {
        let Err(difference) = check(script, output) else { continue };
        println!("seed {seed}: {difference}");
        different += 1;
        if different <= shrink {
            let file = folder.join(format!("{seed}-shrunk.txt"));
            fs::create_dir_all(folder)?;
            fs::write(&file, without_needless_lines(script, differ)?)?;
            println!("shrunk to {}", file.display());
        }
    }
    println!("seeds {seeds:?}: {} the same, {different} different", scripts.len() - different);
    let count = |word| outputs.iter().map(|output| output.matches(&format!("-> {word} ")).count()).sum::<usize>();
    let counts = script::DECISIONS.map(|word| format!("{} {word}", count(word)));
    println!("decisions compared: {}", counts.join(", "));
    ensure!(different == 0, "some scripts differ");
    Ok(())
}

fn differ(scripts: &[String]) -> Result<Vec<bool>> {
    let outputs = reference::node_outputs(scripts)?;
    Ok(scripts.iter().zip(outputs).map(|(script, output)| check(script, &output).is_err()).collect())
}

/// Takes commands out, in ever shorter runs, while the script `keeps` its property.
fn without_needless_lines(script: &str, keeps: impl Fn(&[String]) -> Result<Vec<bool>>) -> Result<String> {
    let mut best = script.to_owned();
    loop {
        let lines: Vec<&str> = best.split_inclusive('\n').collect();
        let runs = [32, 8, 3, 1].into_iter().flat_map(|length| (1..lines.len()).map(move |at| (at, at + length)));
        let candidates: Vec<String> =
            runs.filter_map(|(start, end)| Some([&lines[..start], lines.get(end..)?].concat().concat())).collect();
        match keeps(&candidates)?.iter().position(|&keeps| keeps) {
            Some(first) => best = candidates[first].clone(),
            None => return Ok(best),
        }
    }
}

/// Replaces the stored random scripts.
pub fn record(seeds: Range<u64>) -> Result<()> {
    let scripts: Vec<String> = seeds.clone().map(generator::script).collect();
    let outputs = reference::node_outputs(&scripts)?;
    let recording = |((seed, scenario), log)| Recording { name: format!("node script {seed}"), scenario, log };
    recordings::write(&home().join(RECORDINGS), seeds.zip(scripts).zip(outputs).map(recording))
}

pub fn random_recordings() -> Result<Vec<Recording>> {
    recordings::read(&home().join(RECORDINGS))
}

/// The cases in `node-scripts/`. Each is Hadoop's output, which replays as its own script.
pub fn cases() -> Result<Vec<Recording>> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(home().join("node-scripts"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "txt") {
            let text = fs::read_to_string(&path)?;
            cases.push(Recording { name: path.display().to_string(), scenario: text.clone(), log: text });
        }
    }
    Ok(cases)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_commands_that_matter_are_left() {
        let sheds = |script: &String| super::script::play(script).unwrap().contains("-> shed");
        let script = (0..).map(super::generator::script).find(sheds).unwrap();
        let shrunk = super::without_needless_lines(&script, |all| Ok(all.iter().map(sheds).collect())).unwrap();
        assert!(sheds(&shrunk) && shrunk.lines().count() <= 8 && script.lines().count() > 20, "{shrunk}");
    }
}
