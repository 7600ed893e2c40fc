//! `cargo xtask study`: the tables of docs/preset.md, as Markdown.

mod causes;
mod ratio;
mod tables;
mod workload;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use workload::{Seeds, Workload};

#[derive(Parser)]
#[command(bin_name = "cargo xtask study", about)]
struct Study {
    table: Table,
    /// contended-40, contended-120, contended-400, batch, interactive, ml, mixed, or the path of a SWIM trace
    #[arg(default_value = "contended-40")]
    workloads: Vec<PathBuf>,
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    seeds: u32,
    /// No seed from 9,000 up was used in tuning
    #[arg(long, default_value_t = 9000, value_parser = clap::value_parser!(u32).range(..=1_000_000_000))]
    first_seed: u32,
    /// An override for every run, as in workloads.0.hands-back=true. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// The preset against eager defaults
    Goal,
    /// Each cost by its cause
    Causes,
    /// The preset without each of its switches, against the whole preset
    Parts,
    /// Policies that break the rules
    Floor,
    /// Hadoop's own settings, and the best of a grid of them
    Hadoop,
}

fn main() -> Result<()> {
    let study = Study::parse();
    let seeds: Seeds = study.first_seed..study.first_seed + study.seeds;
    let named = |name: &PathBuf| Workload::named(name, &study.set).with_context(|| name.display().to_string());
    let workloads: Vec<_> = study.workloads.iter().map(named).collect::<Result<_>>()?;
    let print = match study.table {
        Table::Goal => return tables::goal(&workloads, &seeds),
        Table::Causes => causes::print,
        Table::Parts => tables::parts,
        Table::Floor => tables::floor,
        Table::Hadoop => tables::hadoop,
    };
    workloads.iter().try_for_each(|workload| print(workload, &seeds))
}
