//! `cargo xtask bench`: every figure of docs/speed.md, as Markdown tables.

mod commands;
mod growth;
pub mod imports;
mod peer;
mod process;
mod refusals;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

pub use self::process::print_peak_memory;
use self::process::{Headroom, duration};
use crate::workloads;

const IMPORT_SIZES: [usize; 3] = [10, 1000, 10_000];

#[derive(clap::Args)]
pub struct Bench {
    /// The `headroom` binary
    #[arg(long)]
    binary: PathBuf,
    /// Other seeds give other inputs of the same shapes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also run this SWIM trace: its start, and its whole day
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// How much of the trace is its start
    #[arg(long, default_value_t = 1)]
    hours: i64,
    /// Print only these tables
    #[arg(long, value_delimiter = ',', value_name = "TABLE")]
    only: Vec<Table>,
    /// Run only the shapes with these names, beside Hadoop
    shapes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Table {
    Shapes,
    /// Takes Hadoop 20 minutes
    Day,
    Growth,
    Commands,
    Imports,
    Refusals,
    Api,
    Page,
}

impl Bench {
    /// Leaves the scenarios in `folder`.
    pub fn run(&self, folder: &Path) -> Result<()> {
        let headroom = Headroom(&self.binary);
        let trace = self.trace.as_ref().map(fs::read_to_string).transpose()?;
        let mut shapes = workloads::synthetic(self.seed);
        if let Some(trace) = &trace {
            shapes.push(("trace", workloads::swim(self.seed, trace, self.hours)?));
        }
        shapes.retain(|(name, _)| self.shapes.is_empty() || self.shapes.iter().any(|wanted| wanted == name));
        ensure!(!shapes.is_empty(), "no shape has such a name");
        // The page's table takes every scenario in its folder.
        let shapes = write(&folder.join("shapes"), shapes)?;

        if self.wants(Table::Shapes) {
            peer::print_shapes(headroom, &shapes)?;
        }
        if self.wants(Table::Growth) {
            growth::print(headroom, &write(folder, workloads::growing(self.seed))?)?;
        }
        if self.wants(Table::Commands) {
            commands::print(headroom, &commands::columns(self.seed, folder)?)?;
        }
        if self.wants(Table::Imports) {
            print_imports(headroom, folder)?;
        }
        if self.wants(Table::Refusals) {
            refusals::print(headroom, folder)?;
        }
        if self.wants(Table::Api) {
            commands::print_api(&commands::columns(self.seed, folder)?)?;
        }
        if self.wants(Table::Page) {
            self.print_page()?;
        }
        if let Some(trace) = trace.filter(|_| self.wants(Table::Day)) {
            let day = write(folder, vec![("day", workloads::swim(self.seed, &trace, 24)?)])?;
            peer::print_day(headroom, &day[0].1)?;
        }
        Ok(())
    }

    fn print_page(&self) -> Result<()> {
        let mut arguments = vec![Path::new("bench-page"), Path::new("--native"), &self.binary];
        arguments.extend(self.trace.iter().flat_map(|trace| [Path::new("--trace"), trace]));
        run_xtask(&arguments)
    }

    fn wants(&self, table: Table) -> bool {
        let is_default = self.shapes.is_empty() || table == Table::Shapes;
        if self.only.is_empty() { is_default } else { self.only.contains(&table) }
    }
}

/// A scenario's name and file.
type Shape = (&'static str, PathBuf);

fn write(folder: &Path, scenarios: Vec<(&'static str, String)>) -> Result<Vec<Shape>> {
    fs::create_dir_all(folder)?;
    let write = |(name, text)| {
        let file = folder.join(format!("{name}.toml"));
        fs::write(&file, text)?;
        Ok((name, file))
    };
    scenarios.into_iter().map(write).collect()
}

/// For a table that needs tools installed and something built first.
fn run_xtask(arguments: &[impl AsRef<OsStr>]) -> Result<()> {
    println!();
    ensure!(Command::new(env!("CARGO")).arg("xtask").args(arguments).status()?.success(), "a table could not be made");
    Ok(())
}

fn print_imports(headroom: Headroom<'_>, folder: &Path) -> Result<()> {
    let mut rows: Vec<String> = Vec::new();
    for size in IMPORT_SIZES {
        for (row, file) in imports::write(folder, size)?.iter().enumerate() {
            if rows.len() == row {
                rows.push(format!("| {} |", file.file_name().unwrap_or_default().display()));
            }
            rows[row] += &format!(" {} |", duration(headroom.seconds(&[Path::new("import"), file])?));
        }
    }
    println!(
        "\n| File | {} |\n|---|--:|--:|--:|\n{}",
        IMPORT_SIZES.map(|size| size.to_string()).join(" | "),
        rows.join("\n")
    );
    Ok(())
}
