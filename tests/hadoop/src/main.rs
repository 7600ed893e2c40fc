//! The commands behind `cargo xtask compare`, `record` and `bench`.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use clap::{Args, Parser};
use headroom_proof::bench::{self, Bench};
use headroom_proof::{compare, generator, node, recordings, verdicts};
use headroom_scheduler::Release;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Run random scenarios on Hadoop and on Headroom, and shrink those that differ
    Compare {
        #[command(flatten)]
        of: Of,
        #[command(flatten)]
        batch: Batch,
        /// Shrink at most this many
        #[arg(long, default_value_t = 3)]
        shrink: usize,
        /// Store the scenarios with Hadoop's logs in this folder
        #[arg(long, value_name = "FOLDER")]
        keep: Option<PathBuf>,
    },
    /// Compare again what `compare --keep` has stored, without Java
    Replay { folder: PathBuf },
    /// Store random scenarios with Hadoop's logs, as recordings/NAME.jsonl.gz
    Record {
        name: String,
        #[command(flatten)]
        of: Of,
        #[command(flatten)]
        batch: Batch,
    },
    /// Play random scripts on one of Hadoop's nodes and on Headroom's, and shrink those that differ
    CompareNode {
        #[command(flatten)]
        batch: Batch,
        /// Shrink at most this many
        #[arg(long, default_value_t = 3)]
        shrink: usize,
    },
    /// Store random node scripts with Hadoop's output, as node-scripts/random.jsonl.gz
    RecordNode(Batch),
    /// Load random configurations, valid and not, in Hadoop and as `headroom check` does
    CompareQueues(Batch),
    /// Store random configurations with Hadoop's verdicts, as verdicts.jsonl.gz
    RecordQueues(Batch),
    /// Print one random scenario
    Generate {
        seed: u64,
        #[command(flatten)]
        of: Of,
    },
    /// Time `headroom run` beside Hadoop
    Bench(Bench),
    #[command(hide = true)]
    PeakMemory { status: i32, program: PathBuf, arguments: Vec<OsString> },
}

#[derive(Args)]
struct Of {
    /// Hadoop's release: 3.3, 3.4 or 3.5
    #[arg(long, default_value = "3.4", value_parser = |name: &str| Release::named(name).ok_or("it is 3.3, 3.4 or 3.5"))]
    release: Release,
}

#[derive(Args)]
struct Batch {
    #[arg(long, default_value_t = 200)]
    count: u64,
    /// The first seed; by default, one that has not been used
    #[arg(long)]
    seed: Option<u64>,
}

impl Batch {
    fn seeds(&self) -> Result<Range<u64>> {
        let first = self.seed.unwrap_or(SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis() as u64);
        Ok(first..first + self.count)
    }
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let target = headroom_proof::home().ancestors().nth(2).expect("the crate is in the workspace").join("target");
    match Command::parse() {
        Command::Compare { of, batch, shrink, keep } => {
            compare::run(of.release, batch.seeds()?, shrink, &target.join("differences"), keep.as_deref())?
        }
        Command::Replay { folder } => compare::replay(&folder, &target.join("differences"))?,
        Command::Record { name, of, batch } => recordings::record(&name, of.release, batch.seeds()?)?,
        Command::CompareNode { batch, shrink } => node::compare(batch.seeds()?, shrink, &target.join("differences"))?,
        Command::RecordNode(batch) => node::record(batch.seeds()?)?,
        Command::CompareQueues(batch) => verdicts::compare(batch.seeds()?, &target.join("differences"))?,
        Command::RecordQueues(batch) => verdicts::record(batch.seeds()?)?,
        Command::Generate { seed, of } => print!("{}", generator::scenario_for(of.release, seed)),
        Command::Bench(bench) => bench.run(&target.join("bench"))?,
        Command::PeakMemory { status, program, arguments } => bench::print_peak_memory(status, &program, &arguments)?,
    }
    Ok(())
}
