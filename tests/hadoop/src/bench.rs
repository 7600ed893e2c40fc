//! `cargo xtask bench`: the whole `headroom run` process beside Hadoop's warm scheduler.

pub mod commands;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, anyhow, bail, ensure};

use crate::difference::first_difference;
use crate::{reference, workloads};

const OUR_RUNS: usize = 9;
/// Hadoop runs until it has had this long to warm up, and at least twice.
const WARM_UP_SECONDS: f64 = 10.0;
const MOST_HADOOP_RUNS: usize = 40;

#[derive(clap::Args)]
pub struct Bench {
    /// The `headroom` binary
    #[arg(long)]
    binary: PathBuf,
    /// Other seeds give other inputs of the same shapes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also run the start of this SWIM trace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// How much of the trace to run
    #[arg(long, default_value_t = 1)]
    hours: i64,
    /// Run only the shapes with these names
    shapes: Vec<String>,
}

impl Bench {
    /// Leaves the scenarios in `folder`.
    pub fn run(&self, folder: &Path) -> Result<()> {
        let mut shapes = workloads::synthetic(self.seed);
        if let Some(trace) = &self.trace {
            shapes.push(("trace", workloads::swim(self.seed, &fs::read_to_string(trace)?, self.hours)?));
        }
        shapes.retain(|(name, _)| self.shapes.is_empty() || self.shapes.iter().any(|wanted| wanted == name));
        ensure!(!shapes.is_empty(), "no shape has such a name");
        fs::create_dir_all(folder)?;

        println!("| Shape | Decisions | Hadoop | Headroom | Ratio |\n|---|--:|--:|--:|--:|");
        let mut logarithms = 0.0;
        for (name, text) in &shapes {
            let file = folder.join(format!("{name}.toml"));
            fs::write(&file, text)?;
            let decisions = self.check_logs(&file, text)?;
            let (theirs, ours) = (hadoop_seconds(&file)?, self.seconds(&file)?);
            println!(
                "| {name} | {decisions} | {:.0} ms | {:.1} ms | {:.0}× |",
                theirs * 1e3,
                ours * 1e3,
                theirs / ours
            );
            logarithms += (theirs / ours).ln();
        }
        println!("\nThe logs are equal. Geometric mean: {:.0}×", (logarithms / shapes.len() as f64).exp());
        Ok(())
    }

    fn headroom(&self, file: &Path, options: &[&str]) -> Result<String> {
        let output = Command::new(&self.binary).arg("run").arg(file).args(options).output()?;
        ensure!(output.status.success(), "headroom failed:\n{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    /// Returns the number of decisions.
    fn check_logs(&self, file: &Path, text: &str) -> Result<usize> {
        let expected =
            reference::logs(&[text.to_owned()])?.remove(0).map_err(|thrown| anyhow!("Hadoop throws {thrown}"))?;
        if let Some(difference) = first_difference(&expected, &self.headroom(file, &["--log", "-"])?)? {
            bail!("{}: {difference}", file.display());
        }
        Ok(expected.lines().count())
    }

    /// The median run.
    fn seconds(&self, file: &Path) -> Result<f64> {
        let time = |_| {
            let started = Instant::now();
            self.headroom(file, &[]).map(|_| started.elapsed().as_secs_f64())
        };
        let mut times = (0..OUR_RUNS).map(time).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(times[OUR_RUNS / 2])
    }
}

/// Hadoop's best run.
fn hadoop_seconds(file: &Path) -> Result<f64> {
    let best = |runs| Ok::<_, anyhow::Error>(reference::seconds(file, runs)?.into_iter().fold(f64::INFINITY, f64::min));
    let second = best(2)?;
    match ((WARM_UP_SECONDS / second) as usize).min(MOST_HADOOP_RUNS) {
        ..=2 => Ok(second),
        runs => Ok(best(runs)?.min(second)),
    }
}
