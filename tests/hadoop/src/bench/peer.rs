//! Headroom beside Hadoop's own scheduler. A time counts only if the two logs are equal.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};

use super::Shape;
use super::process::{Headroom, duration};
use crate::difference::first_difference;
use crate::reference;

/// Hadoop runs until it has had this long to warm up, and at least twice.
const WARM_UP_SECONDS: f64 = 10.0;
const MOST_HADOOP_RUNS: usize = 40;

pub fn print_shapes(headroom: Headroom<'_>, shapes: &[Shape]) -> Result<()> {
    println!("| Shape | Decisions | Hadoop | Headroom | Ratio |\n|---|--:|--:|--:|--:|");
    let mut logarithms = 0.0;
    for (name, file) in shapes {
        let decisions = check_log(headroom, file, &hadoops_log(file)?)?;
        let (theirs, ours) = (warm_seconds(file)?, headroom.run_seconds(file)?);
        println!("| {name} | {decisions} | {} | {} | {:.0}× |", duration(theirs), duration(ours), theirs / ours);
        logarithms += (theirs / ours).ln();
    }
    println!("\nThe logs are equal. Geometric mean: {:.0}×", (logarithms / shapes.len() as f64).exp());
    Ok(())
}

/// Hadoop runs only once, so its time includes the JVM's start and the log.
pub fn print_day(headroom: Headroom<'_>, file: &Path) -> Result<()> {
    let started = Instant::now();
    let log = hadoops_log(file)?;
    let theirs = started.elapsed().as_secs_f64();
    let (decisions, ours) = (check_log(headroom, file, &log)?, headroom.run_seconds(file)?);
    let (ratio, memory) = (theirs / ours, headroom.run_megabytes(file)?);
    println!("\n| Trace | Decisions | Hadoop | Headroom | Ratio | Memory |\n|---|--:|--:|--:|--:|--:|");
    println!("| day | {decisions} | {} | {} | {ratio:.0}× | {memory:.0} MB |", duration(theirs), duration(ours));
    Ok(())
}

fn hadoops_log(file: &Path) -> Result<String> {
    reference::logs(&[fs::read_to_string(file)?])?.remove(0).map_err(|thrown| anyhow!("Hadoop throws {thrown}"))
}

/// Returns the number of decisions.
fn check_log(headroom: Headroom<'_>, file: &Path, expected: &str) -> Result<usize> {
    if let Some(difference) = first_difference(expected, &headroom.log(file)?)? {
        bail!("{}: {difference}", file.display());
    }
    Ok(expected.lines().count())
}

/// Hadoop's best run.
fn warm_seconds(file: &Path) -> Result<f64> {
    let best = |runs| Ok::<_, anyhow::Error>(reference::seconds(file, runs)?.into_iter().fold(f64::INFINITY, f64::min));
    let second = best(2)?;
    match ((WARM_UP_SECONDS / second) as usize).min(MOST_HADOOP_RUNS) {
        ..=2 => Ok(second),
        runs => Ok(best(runs)?.min(second)),
    }
}
